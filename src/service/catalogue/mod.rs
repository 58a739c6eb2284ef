//! The catalogue in memory. The database is the truth; reads are served from an immutable edition of each
//! system, which is swapped when the system's version moves.

mod changes;
mod history;
mod listing;
mod loaded;
mod pictures;
mod shelves;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

pub use changes::changed_since;
pub use history::{AsOf, as_of};
pub use listing::Listing;
pub use loaded::{LoadedSystem, unknown_format};
use parking_lot::RwLock;
pub use pictures::{Encoding, Picture};
use quarterdeck_cards::catalogue::Viewer;
use shelves::Shelves;
use tokio::sync::{Mutex, MutexGuard, Semaphore, mpsc};

use crate::error::{Error, Kind, Race, Result};
use crate::store::{Change, Database, Tx, catalogue};
use crate::time::{Timestamp, today};

/// How often a write is tried again because the catalogue moved under it.
pub(super) const ATTEMPTS: usize = 8;
/// How many bytes of large sheets may be arriving or waiting at once.
const INTAKE_BYTES: usize = 512 << 20;

pub struct CatalogueCache {
    database: Arc<Database>,
    shelves: RwLock<Shelves>,
    /// A system is loaded by one task at a time. Its lock is picked by a hash of its id.
    loading: [Mutex<()>; 32],
    /// Likewise for edits, which would otherwise be planned on each other's stale editions.
    editing: [Mutex<()>; 32],
    hasher: RandomState,
    pub(super) intake: Semaphore,
    pictures: pictures::Drawn,
    history: history::Recent,
}

impl CatalogueCache {
    pub(super) async fn start(
        database: &Arc<Database>,
        budget: usize,
        built_in: &[String],
    ) -> Result<Arc<Self>> {
        let library = Arc::new(Self {
            database: Arc::clone(database),
            shelves: RwLock::new(Shelves::new(budget)),
            loading: Default::default(),
            editing: Default::default(),
            hasher: RandomState::new(),
            intake: Semaphore::new(INTAKE_BYTES),
            pictures: pictures::Drawn::new(),
            history: history::Recent::default(),
        });
        let (sender, changes) = mpsc::unbounded_channel();
        database.on_change(move |change| {
            if matches!(change, Change::System(_) | Change::Anything) {
                sender.send(change.clone()).ok();
            }
        });
        for system in built_in {
            library.refresh(system).await?;
        }
        tokio::spawn(Arc::clone(&library).follow(changes));
        Ok(library)
    }

    /// Reloads the systems in memory as they change. Readers keep the old edition meanwhile.
    async fn follow(self: Arc<Self>, mut changes: mpsc::UnboundedReceiver<Change>) {
        while let Some(change) = changes.recv().await {
            let is_touched =
                |system: &String| !matches!(&change, Change::System(changed) if changed != system);
            let touched: Vec<_> =
                self.in_memory().iter().map(|edition| edition.row.id.clone()).filter(is_touched).collect();
            for system in touched {
                while let Err(error) = self.refresh(&system).await {
                    tracing::warn!(%error, system, "a changed system was not reloaded");
                    if error.kind != Kind::Unavailable {
                        break;
                    }
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            }
        }
    }

    pub fn in_memory(&self) -> Vec<Arc<LoadedSystem>> {
        self.shelves.read().editions().cloned().collect()
    }

    /// A system, whoever can see it.
    pub async fn get(&self, system: &str) -> Result<Option<Arc<LoadedSystem>>> {
        let now = Timestamp::now();
        let shelved = self.shelves.read().get(system, now);
        match shelved {
            Some(edition) => Ok(Some(self.dated(edition, now))),
            None => self.refresh(system).await,
        }
    }

    /// A system that the viewer can see.
    pub async fn system(&self, system: &str, viewer: Viewer<'_>) -> Result<Arc<LoadedSystem>> {
        self.get(system)
            .await?
            .filter(|edition| edition.is_visible_to(viewer))
            .ok_or_else(|| Error::not_found("system"))
    }

    /// The system that has a format, whoever can see it.
    pub async fn with_format(&self, format: &str) -> Result<Option<Arc<LoadedSystem>>> {
        let now = Timestamp::now();
        let shelved = self.shelves.read().with_format(format, now);
        if let Some(edition) = shelved {
            return Ok(Some(self.dated(edition, now)));
        }
        let format = format.to_owned();
        match self.database.read(move |connection| catalogue::format_system(connection, &format)).await? {
            Some(system) => self.refresh(&system).await,
            None => Ok(None),
        }
    }

    /// The system of a format that a request names in its field `format`.
    pub async fn for_format(&self, format: &str) -> Result<Arc<LoadedSystem>> {
        self.with_format(format).await?.ok_or_else(|| unknown_format(format))
    }

    /// The edition for today. That needs no database, so midnight passes during an outage too.
    fn dated(&self, edition: Arc<LoadedSystem>, now: Timestamp) -> Arc<LoadedSystem> {
        if edition.date == now.date() {
            return edition;
        }
        let (redated, weight) = (Arc::new(edition.on(now.date())), edition.weight());
        let mut shelves = self.shelves.write();
        if shelves.get(&edition.row.id, now).is_some_and(|shelved| Arc::ptr_eq(&shelved, &edition)) {
            shelves.put(Arc::clone(&redated), weight);
        }
        redated
    }

    async fn lock<'a>(&self, locks: &'a [Mutex<()>], system: &str) -> MutexGuard<'a, ()> {
        locks[self.hasher.hash_one(system) as usize % locks.len()].lock().await
    }

    /// Waits for this node's other edits of a system to end.
    pub(super) async fn turn_to_edit(&self, system: &str) -> MutexGuard<'_, ()> {
        self.lock(&self.editing, system).await
    }

    /// A system as the database has it now.
    pub async fn refresh(&self, system: &str) -> Result<Option<Arc<LoadedSystem>>> {
        let _loading = self.lock(&self.loading, system).await;
        let (id, now) = (system.to_owned(), Timestamp::now());
        let shelved = self.shelves.read().get(system, now);
        let Some(row) = self.database.read(move |connection| catalogue::system(connection, &id)).await?
        else {
            if shelved.is_some() {
                self.shelves.write().remove(system);
            }
            return Ok(None);
        };
        if let Some(current) = shelved.filter(|edition| edition.row == row) {
            return Ok(Some(self.dated(current, now)));
        }
        let loaded = self.database.read(move |connection| {
            let snapshot = catalogue::load(connection, &row)?;
            let labels = catalogue::labels(connection, &row.id)?;
            let edition = LoadedSystem::new(row, snapshot, labels, today());
            Ok((edition.weight(), Arc::new(edition)))
        });
        let (weight, edition) = loaded.await?;
        let displaced = self.shelves.write().put(Arc::clone(&edition), weight);
        discard(displaced);
        Ok(Some(edition))
    }

    /// Runs a transaction that relies on a system's cards and rules, and never on stale ones: if the
    /// database is ahead of `edition`, it loads the newer one and tries again.
    pub async fn write_on<T: Send + 'static>(
        &self,
        mut edition: Arc<LoadedSystem>,
        work: impl Fn(&mut Tx, &LoadedSystem) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let work = Arc::new(work);
        for _ in 0..ATTEMPTS {
            let (work, assumed) = (Arc::clone(&work), Arc::clone(&edition));
            let attempt = self.database.write(move |tx| {
                let is_current = catalogue::system(tx, &assumed.row.id)?.as_ref() == Some(&assumed.row);
                is_current.then(|| work(tx, &assumed)).transpose()
            });
            if let Some(outcome) = attempt.await? {
                return Ok(outcome);
            }
            edition = self.refresh(&edition.row.id).await?.ok_or_else(|| Error::not_found("system"))?;
        }
        Err(keeps_changing())
    }
}

pub(super) fn keeps_changing() -> Error {
    Error::lost_race(Race::StaleVersion)
}

/// Freeing a large catalogue takes long enough to stall a request thread.
pub(super) fn discard(large: impl Send + 'static) {
    tokio::task::spawn_blocking(move || drop(large));
}
