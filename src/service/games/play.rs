//! Makes a move: judged in memory, then stored if the game is still at the version that it was judged on.

use std::sync::Arc;

use quarterdeck_cards::json;
use quarterdeck_games::engine::{Refusal, Seat, Seats};
use quarterdeck_games::referee::Rejection;
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::moment::{self, current};
use super::{Moment, Onlooker, progression};
use crate::error::{Error, Kind, Result};
use crate::service::AppState;
use crate::store::games::{self, GameId, Move};
use crate::store::idempotency::{self, Key};

/// How often a move is judged again because another was stored first.
const ATTEMPTS: usize = 8;

/// A move, with the version of the view on which it was made.
pub struct Attempt {
    pub version: i64,
    pub action: Value,
}

/// The action that every system has.
#[derive(Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Resign {
    /// Gives up the game. It is allowed out of turn, and never listed.
    Resign {},
}

/// The game just after the move, with the seat that made it. A repeated request gets the same.
pub async fn act(
    app: &AppState,
    player: &Onlooker,
    id: &GameId,
    attempt: &Attempt,
    key: Option<Key>,
) -> Result<(Arc<Moment>, Option<Seat>)> {
    // A move that fits what this node remembers needs no read: the write checks the version anyway.
    let mut remembered = app.games.recent.get(id);
    let mut attempts = 0;
    let moment = loop {
        let is_guess = remembered.is_some();
        let before = match remembered.take() {
            Some(before) => before,
            None => current(app, id).await?,
        };
        attempts += 1;
        match try_on(app, player, &before, attempt, key.as_ref()).await {
            Ok(after) => break after,
            Err(error) if error.kind == Kind::Unavailable => return Err(error),
            Err(error) if is_guess || (error.is_lost_race() && attempts < ATTEMPTS) => {}
            Err(error) => break repeated(app, id, key).await?.ok_or(error)?,
        }
    };
    let seat = moment.step.action.as_ref().map(|made| made.seat);
    Ok((moment, seat))
}

async fn try_on(
    app: &AppState,
    player: &Onlooker,
    before: &Moment,
    attempt: &Attempt,
    key: Option<&Key>,
) -> Result<Arc<Moment>> {
    let seat = player.player(before)?;
    // A late move loses on time, even if no node has looked at the clock yet.
    if call_time(app, before).await? {
        return Err(stale(before.step.version + 1));
    }
    let newest = before.step.version;
    let oldest = before.step.progress.seats.get(seat.index()).map_or(newest, |standing| standing.fresh_since);
    if !(i64::from(oldest)..=i64::from(newest)).contains(&attempt.version) {
        return Err(stale(newest));
    }
    let after = apply(before, Move { seat, action: attempt.action.clone() })?;
    match store(app, before, after, key.cloned()).await? {
        Some(after) => Ok(after),
        None => repeated(app, &before.table.id, key.cloned()).await?.ok_or_else(|| stale(newest)),
    }
}

fn stale(newest: i32) -> Error {
    let detail = format!("The game has changed, and is now at version {newest}. Read it again.");
    Error::new(Kind::Conflict, "stale_version", detail)
}

fn refused(Refusal { code, message }: Refusal) -> Error {
    Error::new(Kind::Invalid, code, message)
}

/// The game after a move, if the rules allow it.
pub(super) fn apply(before: &Moment, made: Move) -> Result<Moment> {
    let table = &before.table;
    if before.is_finished() {
        return Err(refused(Refusal::game_over()));
    }
    let Some(position) = &before.position else {
        return Err(Error::new(Kind::Invalid, "game_not_started", "The table is still waiting for players."));
    };
    let Move { seat, action } = made.clone();
    if action["type"] == "resign" {
        json::from_value::<Resign>(&action).map_err(|fault| fault.within("/action"))?;
        let step = progression::resignation(table, &before.step, Seats::only(seat))?;
        return before.at(games::Step { action: Some(made), ..step });
    }
    let mut step =
        games::Step { action: Some(made), ..progression::following(table, Some(&before.step), [])? };
    let position = progression::play_out(table, &mut step, |chance| {
        position.play(seat, &action, chance).map_err(|rejection| match rejection {
            Rejection::Malformed(fault) => fault.within("/action").into(),
            Rejection::Refused(refusal) => refused(refusal),
            Rejection::Corrupt(corrupt) => corrupt.into(),
        })
    })?;
    Ok(Moment::new(Arc::clone(table), step, before.prepared.clone(), Some(position)))
}

/// Ends the game if a clock has run out, and says whether it has.
pub(super) async fn call_time(app: &AppState, before: &Moment) -> Result<bool> {
    let Some(step) = progression::timeout(&before.table, &before.step)? else { return Ok(false) };
    store(app, before, before.at(step)?, None).await.map(|_| true)
}

/// `None` if the key has been used, and so nothing was stored.
pub(super) async fn store(
    app: &AppState,
    before: &Moment,
    after: Moment,
    key: Option<Key>,
) -> Result<Option<Arc<Moment>>> {
    let was = before.step.progress.status;
    let stored = app.database.write(move |tx| {
        let mut is_new = false;
        idempotency::once(tx, key.as_ref(), |tx| {
            is_new = true;
            games::append(tx, &after.table, was, &after.step).map(|()| after.step.version)
        })?;
        Ok(is_new.then_some(after))
    });
    Ok(stored.await?.map(|after| app.games.stored(after)))
}

/// The game just after the move that a key has already made.
async fn repeated(app: &AppState, id: &GameId, key: Option<Key>) -> Result<Option<Arc<Moment>>> {
    let Some(key) = key else { return Ok(None) };
    let (id, known) = (id.clone(), app.games.recent.get(id));
    let found = app.database.read(move |connection| {
        let Some(version) = idempotency::earlier(connection, &key)? else { return Ok(None) };
        let step = moment::step(connection, &id, version)?;
        Ok(Some(Arc::new(moment::load(connection, &id, known)?.at(step)?)))
    });
    found.await
}
