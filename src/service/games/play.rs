//! Makes a move, with optimistic concurrency: it is judged in memory, and stored if the game is still at
//! the version that it was judged on. A move that loses that race is made again under the game's lock.

use std::sync::Arc;

use quarterdeck_games::engine::{Refusal, Seat, Seats};
use quarterdeck_games::referee::Rejection;
use serde_json::{Value, json};

use super::access::GameViewer;
use super::game::{self, GameAtVersion, current};
use super::reading::VisibleGame;
use super::step::{Move, Step};
use super::{bots, clocks, progression, storage};
use crate::error::{Error, Kind, Race, Result};
use crate::ids::GameId;
use crate::service::AppState;
use crate::store::games;
use crate::store::idempotency::{self, Key};

/// How often a write is planned again because another was stored first.
pub(super) const ATTEMPTS: usize = 8;

/// A move, with the version of the view on which it was chosen.
#[derive(Clone)]
pub struct MoveRequest {
    pub version: i64,
    pub action: Action,
}

#[derive(Clone)]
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
    // A resignation always takes the lock, since it could lose to a quick bot again and again.
    let mut takes_lock = matches!(request.action, Action::Resign);
    let game = loop {
        let may_be_stale = cached.is_some();
        let before = match cached.take() {
            Some(before) => before,
            None => current(app, id).await?,
        };
        attempts += 1;
        match try_move(app, player, before, request, key.as_ref(), takes_lock).await {
            Ok(after) => break after,
            Err(error) if error.kind == Kind::Unavailable => return Err(error),
            Err(error) if error.is_lost_race() && attempts < ATTEMPTS => takes_lock = true,
            Err(_) if may_be_stale => {}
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
    takes_lock: bool,
) -> Result<Arc<GameAtVersion>> {
    let seat = player.playing_seat(&before)?;
    let newest = before.step.version;
    // A late move loses on time, even if no job has looked at the clock yet.
    if clocks::expire_if_due(app, &before).await? {
        return Err(Error::lost_race(Race::StaleVersion));
    }
    let id = before.table.id.clone();
    let stored = if takes_lock {
        make_locked(app, before, seat, request.clone(), key.cloned()).await?
    } else {
        store(app, &before, make(&before, seat, request)?, key.cloned()).await?
    };
    match stored {
        Some(after) => Ok(after),
        None => earlier_answer(app, &id, key.cloned()).await?.ok_or_else(|| stale(newest)),
    }
}

/// The game after a request, if it is neither stale nor against the rules.
fn make(before: &GameAtVersion, seat: Seat, request: &MoveRequest) -> Result<GameAtVersion> {
    if !is_fresh(before, seat, request) {
        return Err(stale(before.step.version));
    }
    match &request.action {
        Action::Resign => resign(before, seat),
        Action::Rules(action) => apply(before, Move { seat, action: action.clone() }),
    }
}

fn is_fresh(game: &GameAtVersion, seat: Seat, request: &MoveRequest) -> bool {
    let Step { version: newest, progress, .. } = &game.step;
    let Some(version) = i32::try_from(request.version).ok().filter(|version| (1..=*newest).contains(version))
    else {
        return false;
    };
    let Some((seat_progress, state)) = progress.seats.get(seat.index()).zip(game.state()) else {
        return version == *newest;
    };
    match &request.action {
        // Resigning means the same whatever has happened since.
        Action::Resign => true,
        Action::Rules(action) => {
            version >= seat_progress.fresh_since
                || state.is_unaffected(seat, action, newest.abs_diff(version))
        }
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
    let state = progression::run_rules(&table, before.step.state.as_ref(), &mut step, |chance| {
        state.play(chosen.seat, &chosen.action, chance).map_err(|rejection| match rejection {
            Rejection::Malformed(fault) => fault.within("/action").into(),
            Rejection::Refused(refusal) => refused(refusal),
            Rejection::CorruptData(corrupt) => corrupt.into(),
        })
    })?;
    Ok(GameAtVersion { table, step, setup: before.setup.clone(), state: Some(state) })
}

fn resign(before: &GameAtVersion, seat: Seat) -> Result<GameAtVersion> {
    if before.is_finished() {
        return Err(refused(Refusal::game_over()));
    }
    let state = before.state().ok_or_else(not_started)?;
    if state.forfeited().contains(seat) {
        return Err(Error::new(Kind::Invalid, "seat_has_left", "This seat has already left the game."));
    }
    before.at(Step {
        action: Some(Move { seat, action: json!({"type": "resign"}) }),
        ..progression::resignation(&before.table, &before.step, Some(state), Seats::only(seat))?
    })
}

/// Makes a move on the game as it stands once its lock is held. `None` if the key has been used.
async fn make_locked(
    app: &AppState,
    cached: Arc<GameAtVersion>,
    seat: Seat,
    request: MoveRequest,
    key: Option<Key>,
) -> Result<Option<Arc<GameAtVersion>>> {
    let made = app.database.write(move |tx| {
        let mut made = None;
        idempotency::once(tx, key.as_ref(), |tx| {
            let id = cached.table.id.clone();
            games::lock(tx, &id)?;
            let before = game::load(tx, &id, Some(cached))?;
            let after = make(&before, seat, &request)?;
            storage::append(tx, &after.table, &before.step.progress, &after.step)?;
            Ok(made.insert(after).step.version)
        })?;
        Ok(made)
    });
    Ok(made.await?.map(|game| after_commit(app, game)))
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
