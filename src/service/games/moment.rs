//! A game at one version, read back into something that its referee can play.

use std::sync::{Arc, OnceLock};

use quarterdeck_games::engine::Seat;
use quarterdeck_games::referee;
use quarterdeck_games::referee::{Position, Prepared, Referee};

use crate::error::{Error, Result};
use crate::service::AppState;
use crate::store::Connection;
use crate::store::games::{self, GameId, Status, Step, Table};

pub struct Moment {
    /// As it is now, whatever the step's version.
    pub table: Arc<Table>,
    pub step: Step,
    /// `None` until play begins.
    pub(super) prepared: Option<Arc<dyn Prepared>>,
    pub(super) position: Option<Arc<dyn Position>>,
    /// What a stream sends to a spectator and then to each seat, written once for all who listen.
    messages: Box<[OnceLock<Arc<[u8]>>]>,
}

impl Moment {
    pub(super) fn new(
        table: Arc<Table>,
        step: Step,
        prepared: Option<Arc<dyn Prepared>>,
        position: Option<Arc<dyn Position>>,
    ) -> Self {
        let messages = (0..=table.places.len()).map(|_| OnceLock::new()).collect();
        Self { table, step, prepared, position, messages }
    }

    /// Another step of the same game.
    pub(super) fn at(&self, step: Step) -> Result<Self> {
        Self::resumed(Arc::clone(&self.table), self.prepared.clone(), step)
    }

    fn resumed(table: Arc<Table>, prepared: Option<Arc<dyn Prepared>>, step: Step) -> Result<Self> {
        let position = match (&prepared, &step.state) {
            (_, None) => None,
            (Some(prepared), Some(state)) => Some(Arc::clone(prepared).resume(state)?.into()),
            (None, Some(_)) => return Err(Error::internal("a game has a state but no pinned cards")),
        };
        Ok(Self::new(table, step, prepared, position))
    }

    /// The position, from the start of play.
    pub fn position(&self) -> Option<&dyn Position> {
        self.position.as_deref()
    }

    pub fn is_finished(&self) -> bool {
        self.step.progress.status == Status::Finished
    }

    pub fn message(
        &self,
        viewer: Option<Seat>,
        write: impl FnOnce() -> Result<Arc<[u8]>>,
    ) -> Result<Arc<[u8]>> {
        let slot = &self.messages[viewer.map_or(0, |seat| seat.index() + 1)];
        match slot.get() {
            Some(message) => Ok(Arc::clone(message)),
            None => write().map(|message| Arc::clone(slot.get_or_init(|| message))),
        }
    }
}

pub(in crate::service) fn referee_of(system: &str) -> Result<&'static dyn Referee> {
    referee(system).ok_or_else(|| Error::internal(format!("the system {system} has no referee")))
}

fn version(connection: &mut Connection, id: &GameId) -> Result<i32> {
    games::version(connection, id)?.ok_or_else(|| Error::not_found("game"))
}

/// The step that has a version which the game has reached.
pub(super) fn step(connection: &mut Connection, id: &GameId, version: i32) -> Result<Step> {
    let found = games::steps(connection, id, version - 1, 1)?.pop().filter(|step| step.version == version);
    found.ok_or_else(|| Error::internal(format!("a game lacks its step {version}")))
}

/// A game's table and newest step, which can be read even if its cards or state cannot.
pub(super) fn head(connection: &mut Connection, id: &GameId) -> Result<(Table, Step)> {
    let version = version(connection, id)?;
    // The table is read last, so that it is never older than the step.
    let step = step(connection, id, version)?;
    Ok((games::table(connection, id)?.ok_or_else(|| Error::not_found("game"))?, step))
}

/// A game as the database has it. What `known` shares with it is not read again.
pub(super) fn load(
    connection: &mut Connection,
    id: &GameId,
    known: Option<Arc<Moment>>,
) -> Result<Arc<Moment>> {
    if let Some(known) = known {
        let version = version(connection, id)?;
        if version == known.step.version {
            return Ok(known);
        } else if known.prepared.is_some() {
            return known.at(step(connection, id, version)?).map(Arc::new);
        }
    }
    let (table, step) = head(connection, id)?;
    let setup = if step.state.is_some() { games::setup(connection, id)? } else { None };
    let referee = referee_of(&table.contest.system)?;
    let prepared = setup.map(|setup| referee.load(&setup)).transpose()?;
    Moment::resumed(Arc::new(table), prepared, step).map(Arc::new)
}

/// A game as it stands. The version is always asked for, since another node may have moved it just now.
pub(super) async fn current(app: &AppState, id: &GameId) -> Result<Arc<Moment>> {
    let (known, wanted) = (app.games.recent.get(id), id.clone());
    let known_version = known.as_ref().map(|known| known.step.version);
    let moment = app.database.read(move |connection| load(connection, &wanted, known)).await?;
    if known_version != Some(moment.step.version) {
        app.games.recent.insert(id.clone(), Arc::clone(&moment));
    }
    Ok(moment)
}

/// Up to `limit` moments after the version `after`, and none later than `newest`.
pub(super) async fn between(
    app: &AppState,
    after: i32,
    newest: &Arc<Moment>,
    limit: usize,
) -> Result<Vec<Arc<Moment>>> {
    let limit = limit.min(usize::try_from(newest.step.version.saturating_sub(after)).unwrap_or(0));
    if limit == 0 {
        return Ok(Vec::new());
    } else if after == newest.step.version - 1 {
        return Ok(vec![Arc::clone(newest)]);
    }
    let newest = Arc::clone(newest);
    let moments = app.database.read(move |connection| {
        let steps = games::steps(connection, &newest.table.id, after, limit)?;
        if steps.is_empty() {
            return Err(Error::not_found("game"));
        }
        steps.into_iter().map(|step| newest.at(step).map(Arc::new)).collect()
    });
    moments.await
}
