//! A user's games, for exporting or deleting the account.

use quarterdeck_games::engine::{Seat, Seats};

use super::chat::{self, ChatMessage};
use super::game::{self, GameAtVersion};
use super::listing::{self, GameQuery, ListedGame};
use super::step::{Status, Step};
use super::table::{Occupant, Table};
use super::{progression, seating, storage};
use crate::auth::{Caller, Visitor};
use crate::error::{Kind, Result};
use crate::ids::{GameId, Username};
use crate::service::AppState;
use crate::store::Tx;
use crate::store::games;

/// How many of a game's steps are deleted at once.
const STEPS_AT_ONCE: usize = 100;

/// How many games an export holds in memory.
const GAMES_AT_ONCE: usize = 100;

/// Gives each of the caller's games, newest first.
pub async fn each_game(
    app: &AppState,
    caller: &Caller,
    mut visit: impl AsyncFnMut(ListedGame) -> Result<()>,
) -> Result<()> {
    let visitor = Visitor::from(caller.clone());
    let mut after = None;
    loop {
        let own = GameQuery { is_own: true, ..GameQuery::default() };
        let (games, next) = listing::list(app, &visitor, own, after, GAMES_AT_ONCE).await?;
        for game in games {
            visit(game).await?;
        }
        if next.is_none() {
            return Ok(());
        }
        after = next;
    }
}

/// What a user said in a game, oldest first.
pub async fn messages_of(app: &AppState, user: &Username, table: Table) -> Result<Vec<ChatMessage>> {
    let user = user.clone();
    app.database.read(move |connection| chat::messages_of(connection, &table, &user)).await
}

/// Does one small step of removing a deleted user from the games with a status. False once there are none.
///
/// A game in which no other user has a part is deleted. The user leaves or resigns any other, which stays
/// for the rest of its members, without what the user said in it.
pub fn delete_some_user_data(tx: &mut Tx, user: &Username, status: Status) -> Result<bool> {
    let Some(id) = games::ids_of(tx, user, status.name(), 1)?.pop() else { return Ok(false) };
    games::lock(tx, &id)?;
    // The store already hides a game whose members have all deleted their accounts.
    if games::version(tx, &id)?.is_none() {
        games::delete_in_part(tx, &id, STEPS_AT_ONCE)?;
    } else if withdraw(tx, &id, user)? {
        games::delete_member(tx, &id, user)?;
    }
    Ok(true)
}

/// False if it has to be called again.
fn withdraw(tx: &mut Tx, id: &GameId, user: &Username) -> Result<bool> {
    let (table, step) = match storage::table_and_newest_step(tx, id) {
        // One corrupt game must not keep an account from being deleted.
        Err(error) if error.kind == Kind::Internal => {
            tracing::error!(%error, game = %id, "a game cannot be left");
            return Ok(true);
        }
        found => found?,
    };
    if chat::erase_some(tx, &table, user)? {
        return Ok(false);
    }
    match step.progress.status {
        Status::Waiting if table.creator == *user => drop(seating::cancel(table, &step, user)?.store(tx)?),
        Status::Waiting => drop(seating::leave(table, &step, user)?.store(tx)?),
        Status::Active => resign(tx, &table, &step, user)?,
        Status::Finished => {}
    }
    let (mut table, _) = storage::table_and_newest_step(tx, id)?;
    // The names of the user's decks go too, those that were lent to bots included.
    for seat in &mut table.seats {
        match &seat.occupant {
            Occupant::User(seated) if seated == user => seat.deck = None,
            Occupant::Bot(_) => drop(seat.deck.take_if(|deck| deck.owner.as_ref() == Some(user))),
            _ => {}
        }
    }
    storage::save_table(tx, &table).map(|()| true)
}

fn resign(tx: &mut Tx, table: &Table, step: &Step, user: &Username) -> Result<()> {
    let game = match game::load(tx, &table.id, None) {
        Err(error) if error.kind == Kind::Internal => None,
        loaded => Some(loaded?),
    };
    let state = game.as_deref().and_then(GameAtVersion::state);
    let is_playing = |seat: &Seat| state.is_none_or(|state| !state.forfeited().contains(*seat));
    let seats: Seats = table.seats_of(user).iter().filter(is_playing).collect();
    if seats.is_empty() {
        return Ok(());
    }
    storage::append(tx, table, &step.progress, &progression::resignation(table, step, state, seats)?)
}
