//! Makes a move, with optimistic concurrency: it is judged in memory, and stored if the game is still at
//! the version that it was judged on.

use std::sync::Arc;

use quarterdeck_games::engine::{Refusal, Seat, Seats};
use quarterdeck_games::referee::Rejection;
use serde_json::{Value, json};

use super::access::GameViewer;
use super::game::{self, GameAtVersion, current};
use super::reading::VisibleGame;
use super::step::{Move, Status, Step};
use super::{bots, clocks, progression, storage};
use crate::error::{Error, Kind, Result};
use crate::ids::GameId;
use crate::service::AppState;
use crate::store::games;
use crate::store::idempotency::{self, Key};

/// How often a write is planned again because another was stored first.
pub(super) const ATTEMPTS: usize = 8;

/// A move, with the version of the view on which it was chosen.
pub struct MoveRequest {
    pub version: i64,
    pub action: Action,
}

pub enum Action {
    Resign,
    /// For the game's referee.
    Rules(Value),
}

/// The game just after the move, from the seat that made it. A repeated request gets the same.
pub async fn act(
    app: &AppState,
    player: &GameViewer,
    id: &GameId,
    request: &MoveRequest,
    key: Option<Key>,
) -> Result<VisibleGame> {
    // The first attempt uses the cached game and saves a read. The write checks the version anyway.
    let mut cached = app.games.recent.get(id);
    let mut attempts = 0;
    let game = loop {
        let may_be_stale = cached.is_some();
        let before = match cached.take() {
            Some(before) => before,
            None => current(app, id).await?,
        };
        attempts += 1;
        match try_move(app, player, before, request, key.as_ref()).await {
            Ok(after) => break after,
            Err(error) if error.kind == Kind::Unavailable => return Err(error),
            Err(error) if may_be_stale || (error.is_lost_race() && attempts < ATTEMPTS) => {}
            Err(error) => break earlier_answer(app, id, key).await?.ok_or(error)?,
        }
    };
    let seat = game.step.action.as_ref().map(|action| action.seat);
    Ok(VisibleGame { game, seat, rematch: None })
}

async fn try_move(
    app: &AppState,
    player: &GameViewer,
    before: Arc<GameAtVersion>,
    request: &MoveRequest,
    key: Option<&Key>,
) -> Result<Arc<GameAtVersion>> {
    let seat = player.playing_seat(&before)?;
    let newest = before.step.version;
    // A late move loses on time, even if no job has looked at the clock yet.
    if clocks::expire_if_due(app, &before).await? {
        return Err(stale(newest + 1));
    }
    let progress = &before.step.progress;
    let oldest = match request.action {
        // Resigning means the same whatever has happened since.
        Action::Resign if progress.status == Status::Active => 1,
        _ => progress.seats.get(seat.index()).map_or(newest, |seat| seat.fresh_since),
    };
    if !(i64::from(oldest)..=i64::from(newest)).contains(&request.version) {
        return Err(stale(newest));
    }
    let id = before.table.id.clone();
    let stored = match &request.action {
        Action::Resign => resign(app, before, seat, key.cloned()).await?,
        Action::Rules(action) => {
            let after = apply(&before, Move { seat, action: action.clone() })?;
            store(app, &before, after, key.cloned()).await?
        }
    };
    match stored {
        Some(after) => Ok(after),
        None => earlier_answer(app, &id, key.cloned()).await?.ok_or_else(|| stale(newest)),
    }
}

fn stale(newest: i32) -> Error {
    let detail = format!("The game has changed, and is now at version {newest}. Read it again.");
    Error::new(Kind::Conflict, "stale_version", detail)
}

fn refused(Refusal { code, message }: Refusal) -> Error {
    Error::new(Kind::Invalid, code, message)
}

fn not_started() -> Error {
    Error::new(Kind::Invalid, "game_not_started", "The table is still waiting for players.")
}

/// The game after a move, if the rules allow it.
pub(super) fn apply(before: &GameAtVersion, chosen: Move) -> Result<GameAtVersion> {
    if before.is_finished() {
        return Err(refused(Refusal::game_over()));
    }
    let state = before.state().ok_or_else(not_started)?;
    let table = Arc::clone(&before.table);
    let mut step = progression::next_step(&table, Some(&before.step), [])?;
    step.action = Some(chosen.clone());
    let state = progression::run_rules(&table, &mut step, |chance| {
        state.play(chosen.seat, &chosen.action, chance).map_err(|rejection| match rejection {
            Rejection::Malformed(fault) => fault.within("/action").into(),
            Rejection::Refused(refusal) => refused(refusal),
            Rejection::CorruptData(corrupt) => corrupt.into(),
        })
    })?;
    Ok(GameAtVersion { table, step, setup: before.setup.clone(), state: Some(state) })
}

/// Takes the game's lock, since an optimistic write could lose to a quick bot again and again.
/// `None` if the key has been used.
async fn resign(
    app: &AppState,
    cached: Arc<GameAtVersion>,
    seat: Seat,
    key: Option<Key>,
) -> Result<Option<Arc<GameAtVersion>>> {
    let resigned = app.database.write(move |tx| {
        let mut resigned = None;
        idempotency::once(tx, key.as_ref(), |tx| {
            let id = cached.table.id.clone();
            games::lock(tx, &id)?;
            let before = game::load(tx, &id, Some(cached))?;
            match before.step.progress.status {
                Status::Waiting => return Err(not_started()),
                Status::Finished => return Err(refused(Refusal::game_over())),
                Status::Active => {}
            }
            let step = Step {
                action: Some(Move { seat, action: json!({"type": "resign"}) }),
                ..progression::resignation(&before.table, &before.step, Seats::only(seat))?
            };
            storage::append(tx, &before.table, &before.step.progress, &step)?;
            Ok(resigned.insert(before.at(step)?).step.version)
        })?;
        Ok(resigned)
    });
    Ok(resigned.await?.map(|game| after_commit(app, game)))
}

/// `None` if the key has been used, and so nothing was stored.
pub(super) async fn store(
    app: &AppState,
    before: &GameAtVersion,
    after: GameAtVersion,
    key: Option<Key>,
) -> Result<Option<Arc<GameAtVersion>>> {
    let before = before.step.progress.clone();
    let stored = app.database.write(move |tx| {
        let mut is_new = false;
        idempotency::once(tx, key.as_ref(), |tx| {
            is_new = true;
            storage::append(tx, &after.table, &before, &after.step)?;
            Ok(after.step.version)
        })?;
        Ok(is_new.then_some(after))
    });
    Ok(stored.await?.map(|after| after_commit(app, after)))
}

/// Caches a version that this node has just stored, and lets a bot answer it.
pub(super) fn after_commit(app: &AppState, game: GameAtVersion) -> Arc<GameAtVersion> {
    let game = Arc::new(game);
    app.games.recent.insert(game.table.id.clone(), Arc::clone(&game));
    bots::answer(app, &game);
    game
}

/// The game just after the move that a key has already made.
async fn earlier_answer(app: &AppState, id: &GameId, key: Option<Key>) -> Result<Option<Arc<GameAtVersion>>> {
    let Some(key) = key else { return Ok(None) };
    let cached = app.games.recent.get(id);
    let id = id.clone();
    let found = app.database.read(move |connection| {
        let Some(version) = idempotency::earlier(connection, &key)? else { return Ok(None) };
        let step = storage::step(connection, &id, version)?;
        Ok(Some(Arc::new(game::load(connection, &id, cached)?.at(step)?)))
    });
    found.await
}
