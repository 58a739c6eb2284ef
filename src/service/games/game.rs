//! A game at one version, in a form that its referee can play.

use std::sync::Arc;

use quarterdeck_games::referee::{GameSetup, GameState};

use super::step::{Status, Step};
use super::storage;
use super::table::Table;
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::service::AppState;
use crate::store::{Connection, games};

pub struct GameAtVersion {
    /// As it is now, whatever the step's version.
    pub table: Arc<Table>,
    pub step: Step,
    /// `None` until play begins, as is `state`.
    pub(super) setup: Option<Arc<dyn GameSetup>>,
    pub(super) state: Option<Arc<dyn GameState>>,
}

impl GameAtVersion {
    pub(super) fn unstarted(table: Table, step: Step) -> Self {
        Self { table: Arc::new(table), step, setup: None, state: None }
    }

    /// Another step of the same game.
    pub(super) fn at(&self, step: Step) -> Result<Self> {
        Self::decode(Arc::clone(&self.table), self.setup.clone(), step)
    }

    fn decode(table: Arc<Table>, setup: Option<Arc<dyn GameSetup>>, step: Step) -> Result<Self> {
        let state = match (&setup, &step.state) {
            (_, None) => None,
            (Some(setup), Some(state)) => Some(Arc::clone(setup).resume(&state.bytes)?.into()),
            (None, Some(_)) => return Err(Error::internal("a game has a state but no pinned cards")),
        };
        Ok(Self { table, step, setup, state })
    }

    pub fn state(&self) -> Option<&dyn GameState> {
        self.state.as_deref()
    }

    pub fn is_finished(&self) -> bool {
        self.step.progress.status == Status::Finished
    }
}

/// A game as the database has it. What `cached` shares with it is not read again.
pub(super) fn load(
    connection: &mut Connection,
    id: &GameId,
    cached: Option<Arc<GameAtVersion>>,
) -> Result<Arc<GameAtVersion>> {
    if let Some(cached) = cached {
        let version = storage::version(connection, id)?;
        if version == cached.step.version {
            return Ok(cached);
        } else if cached.setup.is_some() {
            return cached.at(storage::step(connection, id, version)?).map(Arc::new);
        }
    }
    let (table, step) = storage::table_and_newest_step(connection, id)?;
    let saved = if step.state.is_some() { games::setup(connection, id)? } else { None };
    let referee = table.config.referee()?;
    let setup = saved.map(|saved| referee.load(&saved)).transpose()?;
    GameAtVersion::decode(Arc::new(table), setup, step).map(Arc::new)
}

/// A game as it stands. Its version is always read, since another node may have moved it just now.
pub(super) async fn current(app: &AppState, id: &GameId) -> Result<Arc<GameAtVersion>> {
    let cached = app.games.recent.get(id);
    let cached_version = cached.as_ref().map(|cached| cached.step.version);
    let wanted = id.clone();
    let game = app.database.read(move |connection| load(connection, &wanted, cached)).await?;
    if cached_version != Some(game.step.version) {
        app.games.recent.insert(id.clone(), Arc::clone(&game));
    }
    Ok(game)
}

/// Up to `limit` versions after the version `after`, and none later than `newest`.
pub(super) async fn versions_after(
    app: &AppState,
    after: i32,
    newest: &Arc<GameAtVersion>,
    limit: usize,
) -> Result<Vec<Arc<GameAtVersion>>> {
    let limit = limit.min(usize::try_from(newest.step.version.saturating_sub(after)).unwrap_or(0));
    if limit == 0 {
        return Ok(Vec::new());
    } else if after == newest.step.version - 1 {
        return Ok(vec![Arc::clone(newest)]);
    }
    let newest = Arc::clone(newest);
    let versions = app.database.read(move |connection| {
        let steps = storage::steps(connection, &newest.table.id, after, limit)?;
        if steps.is_empty() {
            return Err(Error::not_found("game"));
        }
        steps.into_iter().map(|step| newest.at(step).map(Arc::new)).collect()
    });
    versions.await
}
