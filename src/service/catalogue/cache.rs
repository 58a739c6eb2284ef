//! Loads systems on demand, keeps them within a memory budget, and follows their changes.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use quarterdeck_cards::catalogue::{CardIndex, FormatId, SystemId, Viewer, author_of, system_of};
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};
use tokio::sync::{OwnedMutexGuard, Semaphore, mpsc};

use super::excerpts::ExcerptKey;
use super::other_nodes::Answers;
use super::{FormatDetails, LoadedSystem, unknown_format};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::keyed_mutex::KeyedMutex;
use crate::service::preemption::preemptible;
use crate::store::catalogue::{self, Fans, StoredSystem};
use crate::store::{Change, Connection, Database};
use crate::time::today;

/// Loading a whole system holds a database connection for long, and the other requests need some.
const LOADS_AT_ONCE: usize = 3;
const FORMATS_REMEMBERED: usize = 10_000;
/// Indexes are built once a system's cards have stayed the same for this long, and not after each of many uploads.
const SETTLING_TIME: Duration = Duration::from_millis(300);
const RETRY_DELAY: Duration = Duration::from_secs(1);

pub struct CatalogueCache {
    pub(super) database: Arc<Database>,
    systems: SystemCache<SystemId>,
    pub(super) excerpts: SystemCache<ExcerptKey>,
    system_by_format: Cache<FormatId, SystemId>,
    /// One task at a time loads or updates a system, so an older copy never replaces a newer one.
    updating: KeyedMutex<SystemId>,
    pub(super) loads: Semaphore,
    load_count: AtomicU64,
    pub(super) answers: Answers,
}

type SystemCache<K> = Cache<K, Arc<LoadedSystem>, ByMemory>;

#[derive(Clone)]
pub(super) struct ByMemory {
    budget: u64,
}

impl<K> Weighter<K, Arc<LoadedSystem>> for ByMemory {
    /// A system larger than the budget takes all of it. Refusing it would mean loading it for every request.
    fn weight(&self, _: &K, system: &Arc<LoadedSystem>) -> u64 {
        system.weight.min(self.budget * 9 / 10)
    }
}

fn system_cache<K: Eq + Hash>(budget: usize) -> Result<SystemCache<K>> {
    let budget = (budget as u64).max(1 << 10);
    // With one shard, a large system can use the whole budget.
    let options =
        OptionsBuilder::new().shards(1).estimated_items_capacity(1000).weight_capacity(budget).build();
    let options = options.map_err(Error::internal)?;
    Ok(Cache::with_options(
        options,
        ByMemory { budget },
        DefaultHashBuilder::default(),
        DefaultLifecycle::default(),
    ))
}

impl CatalogueCache {
    /// `budget` is in bytes, of which an eighth is for excerpts.
    pub(in crate::service) async fn start(
        database: &Arc<Database>,
        budget: usize,
        built_in: &[String],
    ) -> Result<Arc<Self>> {
        let cache = Arc::new(Self {
            database: Arc::clone(database),
            systems: system_cache(budget - budget / 8)?,
            excerpts: system_cache(budget / 8)?,
            system_by_format: Cache::new(FORMATS_REMEMBERED),
            updating: KeyedMutex::default(),
            loads: Semaphore::new(LOADS_AT_ONCE),
            load_count: AtomicU64::new(0),
            answers: Answers::default(),
        });
        let (sender, changes) = mpsc::unbounded_channel();
        database.on_change(move |change| {
            if matches!(
                change,
                Change::Layer(_) | Change::CatchUp { .. } | Change::CaughtUp { .. } | Change::Anything
            ) {
                sender.send(change.clone()).ok();
            }
        });
        tokio::spawn(Arc::clone(&cache).follow(changes));
        for system in built_in {
            cache.refresh(system).await?;
        }
        Ok(cache)
    }

    pub fn in_memory(&self) -> Vec<Arc<LoadedSystem>> {
        self.systems.iter().map(|(_, system)| system).collect()
    }

    /// Roughly how much of the budget is in use.
    pub fn bytes(&self) -> usize {
        (self.systems.weight() + self.excerpts.weight()) as usize
    }

    /// How often a whole system has been read from the database.
    pub fn load_count(&self) -> u64 {
        self.load_count.load(Ordering::Relaxed)
    }

    /// A system, if it is in memory. This needs no database, so midnight passes during an outage too.
    pub fn if_in_memory(&self, id: &str) -> Option<Arc<LoadedSystem>> {
        let system = self.systems.get(id)?;
        if system.date == today() {
            return Some(system);
        }
        let updating = self.updating.try_lock(&system.row.id);
        let system = Arc::new(self.systems.peek(id)?.on(today()));
        if updating.is_some() {
            self.systems.insert(system.row.id.clone(), Arc::clone(&system));
        }
        Some(system)
    }

    /// A system, whoever can see it.
    pub async fn get(self: &Arc<Self>, id: &str) -> Result<Option<Arc<LoadedSystem>>> {
        match self.if_in_memory(id) {
            Some(system) => Ok(Some(system)),
            None => self.refresh(id).await,
        }
    }

    /// A system that the viewer can see.
    pub async fn system(self: &Arc<Self>, id: &str, viewer: Viewer<'_>) -> Result<Arc<LoadedSystem>> {
        self.get(id)
            .await?
            .filter(|system| system.is_visible_to(viewer))
            .ok_or_else(|| Error::not_found("system"))
    }

    /// A card that the viewer can see, with its system.
    pub async fn card(
        self: &Arc<Self>,
        id: &str,
        viewer: Viewer<'_>,
    ) -> Result<(Arc<LoadedSystem>, CardIndex)> {
        let system = self.get(system_of(id)).await?;
        let system = system.filter(|system| system.is_visible_to(viewer));
        let found = system.and_then(|system| system.catalogue().find(id, viewer).map(|card| (system, card)));
        found.ok_or_else(|| Error::not_found("card"))
    }

    /// A format that the viewer can see. A fan's own stays theirs to read in a system that has been hidden.
    pub async fn format(self: &Arc<Self>, id: &str, viewer: Viewer<'_>) -> Result<FormatDetails> {
        let missing = || Error::not_found("format");
        let system = self.with_format(id).await?.ok_or_else(missing)?;
        let format =
            system.format(id).filter(|format| viewer.is(author_of(id)) || system.can_see(format, viewer));
        format.map(|format| system.format_details(format)).ok_or_else(missing)
    }

    /// The system that has a format, whoever can see it.
    pub async fn with_format(self: &Arc<Self>, format: &str) -> Result<Option<Arc<LoadedSystem>>> {
        let has_format = |system: &Arc<LoadedSystem>| system.format(format).is_some();
        let remembered = self.system_by_format.get(format).and_then(|system| self.if_in_memory(&system));
        if let Some(system) = remembered.filter(has_format) {
            return Ok(Some(system));
        }
        let system = match self.systems.iter().map(|(_, system)| system).find(has_format) {
            Some(system) => self.get(&system.row.id).await?,
            None => {
                let id = format.to_owned();
                let stored = self.database.read(move |connection| catalogue::format_system(connection, &id));
                let Some(system) = stored.await? else { return Ok(None) };
                self.refresh_with(&system, author_of(format)).await?
            }
        };
        let system = system.filter(has_format);
        system.iter().for_each(|system| self.system_by_format.insert(format.into(), system.row.id.clone()));
        Ok(system)
    }

    /// The system of a format that a request names in its field `format`.
    pub async fn for_format(self: &Arc<Self>, format: &str) -> Result<Arc<LoadedSystem>> {
        self.with_format(format).await?.ok_or_else(|| unknown_format(format))
    }

    /// A system, with its owner's layer as the database has it now.
    pub async fn refresh(self: &Arc<Self>, id: &str) -> Result<Option<Arc<LoadedSystem>>> {
        self.refresh_with(id, None).await
    }

    /// A system, with every layer that a format draws on as the database has it now.
    pub async fn refresh_for_format(
        self: &Arc<Self>,
        id: &str,
        format: &str,
    ) -> Result<Option<Arc<LoadedSystem>>> {
        let mut fans = BTreeSet::from_iter(author_of(format).map(str::to_owned));
        loop {
            let Some(system) = self.refresh_with(id, fans.iter().map(String::as_str)).await? else {
                return Ok(None);
            };
            let refreshed = fans.len();
            let behind = system.format(format).map(|found| system.fans_behind(format, &found.spec));
            fans.extend(behind.into_iter().flatten().map(str::to_owned));
            if fans.len() == refreshed {
                return Ok(Some(system));
            }
        }
    }

    /// A system, with its owner's layer and these fans' as the database has them now.
    pub async fn refresh_with<'a>(
        self: &Arc<Self>,
        id: &str,
        fans: impl IntoIterator<Item = &'a str>,
    ) -> Result<Option<Arc<LoadedSystem>>> {
        let fans = Fans::Only(fans.into_iter().map(|fan| Username(fan.to_owned())).collect());
        let id = SystemId::from(id);
        let updating = self.updating.lock(&id).await;
        self.update(id, fans, updating).await
    }

    async fn update(
        self: &Arc<Self>,
        id: SystemId,
        fans: Fans,
        updating: OwnedMutexGuard<()>,
    ) -> Result<Option<Arc<LoadedSystem>>> {
        let held = self.if_in_memory(&id);
        let _load = if held.is_none() { self.turn_to_load(&id).await? } else { None };
        let cache = Arc::clone(self);
        // The lock goes with the work, which runs to its end even if this request is dropped.
        let updated = self.database.read(move |connection| {
            let _updating = updating;
            match held {
                Some(held) => cache.catch_up(connection, held, &fans),
                None => cache.load(connection, &id),
            }
        });
        updated.await
    }

    /// A request for a system that does not exist waits for no turn.
    async fn turn_to_load(&self, id: &SystemId) -> Result<Option<tokio::sync::SemaphorePermit<'_>>> {
        let id = id.clone();
        match self.database.read(move |connection| catalogue::system(connection, &id)).await? {
            Some(_) => self.loads.acquire().await.map(Some).map_err(Error::internal),
            None => Ok(None),
        }
    }

    fn load(&self, connection: &mut Connection, id: &str) -> Result<Option<Arc<LoadedSystem>>> {
        let Some(stored) = StoredSystem::load(connection, id)? else { return Ok(None) };
        let system = Arc::new(LoadedSystem::whole(stored));
        self.load_count.fetch_add(1, Ordering::Relaxed);
        system.build_indexes();
        self.systems.insert(system.row.id.clone(), Arc::clone(&system));
        Ok(Some(system))
    }

    fn catch_up(
        self: &Arc<Self>,
        connection: &mut Connection,
        held: Arc<LoadedSystem>,
        fans: &Fans,
    ) -> Result<Option<Arc<LoadedSystem>>> {
        if held.is_current(connection, fans)? {
            return Ok(Some(held));
        }
        let Some(stored) = held.caught_up(connection, fans)? else {
            self.systems.remove(&held.row.id);
            self.excerpts.retain(|_, excerpt| excerpt.row.id != held.row.id);
            return Ok(None);
        };
        let system = Arc::new(held.succeeded_by(stored));
        self.systems.insert(system.row.id.clone(), Arc::clone(&system));
        if system.row != held.row {
            tokio::spawn(Arc::clone(self).index_once_settled(system.row.id.clone(), system.row.version));
        }
        Ok(Some(system))
    }

    async fn index_once_settled(self: Arc<Self>, id: SystemId, version: i64) {
        tokio::time::sleep(SETTLING_TIME).await;
        if let Some(system) = self.systems.peek(&id).filter(|system| system.row.version == version) {
            tokio::task::spawn_blocking(move || preemptible(|| system.build_indexes()));
        }
    }

    /// Each system is updated by a task of its own, so a large one delays no other.
    async fn follow(self: Arc<Self>, mut changes: mpsc::UnboundedReceiver<Change>) {
        while let Some(change) = changes.recv().await {
            let cache = Arc::clone(&self);
            match change {
                Change::Layer(layer) => {
                    tokio::spawn(cache.follow_one(layer.system, Fans::Only(layer.fan.into_iter().collect())));
                }
                Change::CatchUp { layer, token } => {
                    tokio::spawn(cache.catch_up_and_answer(layer, token));
                }
                Change::CaughtUp { token } => self.answers.count(&token),
                _ => {
                    tokio::spawn(cache.follow_all());
                }
            }
        }
    }

    async fn follow_all(self: Arc<Self>) {
        // A system that is being loaded may have missed a change too.
        let mut systems = BTreeSet::from_iter(self.updating.keys());
        systems.extend(self.systems.iter().map(|(id, _)| id));
        for system in systems {
            Arc::clone(&self).follow_one(system, Fans::All).await;
        }
    }

    /// Readers keep the old copy meanwhile.
    pub(super) async fn follow_one(self: Arc<Self>, id: SystemId, fans: Fans) {
        loop {
            let updating = self.updating.lock(&id).await;
            if !self.systems.contains_key(&id) {
                return;
            }
            let Err(error) = self.update(id.clone(), fans.clone(), updating).await else { return };
            tracing::warn!(%error, system = %id, "a changed system was not reloaded");
            if error.kind != Kind::Unavailable {
                return;
            }
            tokio::time::sleep(RETRY_DELAY).await;
        }
    }
}
