//! Loads a system's index on demand, and brings it up to date before each use.
//!
//! The work is done in short steps whose progress stays in the index. So others get their turns at the database
//! and the worker pool, and a request that is dropped loses nothing.

use std::collections::{HashMap, HashSet};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quarterdeck_cards::catalogue::{FormatId, SystemId, Viewer};
use tokio::sync::OwnedMutexGuard;

use super::index::DeckIndex;
use super::judged::Rules;
use crate::error::{Error, Result};
use crate::ids::DeckId;
use crate::service::catalogue::LoadedSystem;
use crate::service::{AppState, Requester};
use crate::store::decks::public;
use crate::store::{Change, Connection, Database};
use crate::time::Timestamp;

const DECKS_IN_A_STEP: usize = 1000;
const JUDGING_STEP: Duration = Duration::from_millis(5);
/// How often an index takes in changes by itself, so that no reader finds many.
const CATCH_UP_INTERVAL: Duration = Duration::from_secs(2);
/// An index that nobody has used for this long leaves memory.
const LIFETIME: Duration = Duration::from_hours(1);

/// The indexes that this node holds.
#[derive(Default)]
pub struct DeckIndexes(Mutex<HashMap<SystemId, Held>>);

struct Held {
    index: Arc<tokio::sync::Mutex<IndexState>>,
    /// The decks that have changed since the index last looked.
    changed: HashSet<DeckId>,
    used_at: Instant,
}

/// An index, and what it has yet to read.
#[derive(Default)]
struct IndexState {
    index: DeckIndex,
    is_loaded: bool,
    /// The last deck that has been loaded.
    loaded_to: Option<(Timestamp, DeckId)>,
    changed: Vec<DeckId>,
}

/// An index that is up to date. Others wait for it until this is dropped.
pub(super) struct OpenIndex(OwnedMutexGuard<IndexState>);

/// The formats whose decks have to be judged.
pub(super) enum Formats {
    None,
    One(FormatId),
    All,
}

impl DeckIndexes {
    pub(in crate::service) fn new(database: &Database) -> Arc<Self> {
        let indexes = Arc::new(Self::default());
        let listening = Arc::clone(&indexes);
        database.on_change(move |change| match change {
            Change::PublicDeck(system, deck) => {
                if let Some(held) = listening.0.lock().get_mut(system) {
                    held.changed.insert(deck.clone());
                }
            }
            Change::Anything => listening.0.lock().clear(),
            _ => {}
        });
        indexes
    }

    /// From now on, the system's changes are noted.
    fn hold(&self, system: &str) -> Arc<tokio::sync::Mutex<IndexState>> {
        let mut all = self.0.lock();
        let empty = || Held { index: Arc::default(), changed: HashSet::new(), used_at: Instant::now() };
        let held = all.entry(system.into()).or_insert_with(empty);
        held.used_at = Instant::now();
        Arc::clone(&held.index)
    }

    async fn catch_up(
        &self,
        database: &Database,
        system: &str,
        index: Arc<tokio::sync::Mutex<IndexState>>,
    ) -> Result<OwnedMutexGuard<IndexState>> {
        let mut following = Arc::clone(&index).lock_owned().await;
        // An index that has been dropped meanwhile must not take the changes of its successor.
        if let Some(held) = self.0.lock().get_mut(system).filter(|held| Arc::ptr_eq(&held.index, &index)) {
            following.changed.extend(std::mem::take(&mut held.changed));
        }
        while !following.is_loaded || !following.changed.is_empty() {
            let system = system.to_owned();
            following = database
                .read(move |connection| following.step(connection, &system).map(|()| following))
                .await?;
        }
        Ok(following)
    }
}

impl IndexState {
    fn step(&mut self, connection: &mut Connection, system: &str) -> Result<()> {
        if self.is_loaded { self.read_changed(connection, system) } else { self.load(connection, system) }
    }

    fn load(&mut self, connection: &mut Connection, system: &str) -> Result<()> {
        let decks = public::of_system(connection, system, self.loaded_to.as_ref(), DECKS_IN_A_STEP)?;
        self.is_loaded = decks.len() < DECKS_IN_A_STEP;
        self.loaded_to = decks.last().map(|deck| (deck.updated_at, deck.id.clone()));
        decks.into_iter().for_each(|deck| self.index.put(deck));
        if self.is_loaded {
            self.index.sort();
        }
        Ok(())
    }

    fn read_changed(&mut self, connection: &mut Connection, system: &str) -> Result<()> {
        let first = self.changed.len().saturating_sub(DECKS_IN_A_STEP);
        let mut decks = public::by_ids(connection, &self.changed[first..])?;
        let mut gone: HashSet<_> = self.changed.drain(first..).collect();
        decks.retain(|deck| deck.content.system == system);
        decks.sort_by_key(|deck| deck.updated_at);
        for deck in decks {
            gone.remove(&deck.id);
            self.index.put(deck);
        }
        for id in &gone {
            self.index.remove(id);
        }
        Ok(())
    }
}

/// The index of a system that exists, with the decks of some formats judged by today's rules.
pub(super) async fn open(
    app: &AppState,
    requester: &Requester,
    system: &str,
    formats: Formats,
) -> Result<OpenIndex> {
    let indexes = &app.deck_indexes;
    let mut open = OpenIndex(indexes.catch_up(&app.database, system, indexes.hold(system)).await?);
    let formats = match formats {
        Formats::None => return Ok(open),
        Formats::One(format) => vec![format],
        Formats::All => open.formats.keys().cloned().collect(),
    };
    // After the wait for the index, so that an older catalogue never replaces a newer one's verdicts.
    let system = app.catalogues.get(system).await?.ok_or_else(|| Error::not_found("system"))?;
    for format in formats {
        let mut has_unjudged =
            open.formats.get_mut(&format).is_some_and(|decks| decks.set_rules(rules_of(&system, &format)));
        while has_unjudged {
            let system = Arc::clone(&system);
            let format = format.clone();
            let step = move || {
                let judge = system.judge(&format, Viewer::Stranger).ok();
                Ok((open.judge_some(&format, judge.as_ref(), JUDGING_STEP), open))
            };
            (has_unjudged, open) = app.judging.run(requester, step).await?;
        }
    }
    Ok(open)
}

fn rules_of(system: &LoadedSystem, format: &str) -> Rules {
    let fans = system.format(format).map(|found| system.fans_behind(format, &found.spec)).unwrap_or_default();
    Rules {
        system: system.row.clone(),
        fan_versions: fans.into_iter().map(|fan| system.layer_version(Some(fan))).collect(),
        date: system.date,
    }
}

/// Never returns.
pub async fn keep_current(app: &AppState) {
    loop {
        tokio::time::sleep(CATCH_UP_INTERVAL).await;
        let behind: Vec<_> = {
            let mut all = app.deck_indexes.0.lock();
            all.retain(|_, held| held.used_at.elapsed() < LIFETIME);
            let behind = all.iter().filter(|(_, held)| !held.changed.is_empty());
            behind.map(|(system, held)| (system.clone(), Arc::clone(&held.index))).collect()
        };
        for (system, index) in behind {
            if let Err(error) = app.deck_indexes.catch_up(&app.database, &system, index).await {
                tracing::debug!(%error, %system, "an index of decks is left for its next reader");
            }
        }
    }
}

impl Deref for OpenIndex {
    type Target = DeckIndex;

    fn deref(&self) -> &DeckIndex {
        &self.0.index
    }
}

impl DerefMut for OpenIndex {
    fn deref_mut(&mut self) -> &mut DeckIndex {
        &mut self.0.index
    }
}
