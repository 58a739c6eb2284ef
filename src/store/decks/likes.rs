//! Who likes which deck. Each deck's row keeps the count.

use diesel::dsl::exists;
use diesel::prelude::*;

use super::schema::{deck_likes, decks};
use crate::error::Result;
use crate::ids::{DeckId, Username};
use crate::store::{Change, Connection, Tx};
use crate::time::Timestamp;

pub fn contains(connection: &mut Connection, deck: &DeckId, user: &Username) -> Result<bool> {
    Ok(diesel::select(exists(deck_likes::table.find((deck, user)))).get_result(connection)?)
}

pub fn count_by(connection: &mut Connection, user: &Username) -> Result<i64> {
    Ok(deck_likes::table.filter(deck_likes::user_id.eq(user)).count().get_result(connection)?)
}

/// Oldest first.
pub fn all_by(connection: &mut Connection, user: &Username) -> Result<Vec<(DeckId, Timestamp)>> {
    let likes = deck_likes::table.filter(deck_likes::user_id.eq(user));
    let ordered = likes.order((deck_likes::created_at, deck_likes::deck_id));
    Ok(ordered.select((deck_likes::deck_id, deck_likes::created_at)).load(connection)?)
}

/// The caller holds the deck's lock, and has seen that there is no such like.
pub fn insert(tx: &mut Tx, deck: &DeckId, user: &Username) -> Result<()> {
    let row = (
        deck_likes::deck_id.eq(deck),
        deck_likes::user_id.eq(user),
        deck_likes::created_at.eq(Timestamp::now()),
    );
    diesel::insert_into(deck_likes::table).values(row).execute(&mut **tx)?;
    add_to_count(tx, deck, 1)
}

/// False if there was no such like.
pub fn delete(tx: &mut Tx, deck: &DeckId, user: &Username) -> Result<bool> {
    tx.lock(deck)?;
    let existed = diesel::delete(deck_likes::table.find((deck, user))).execute(&mut **tx)? == 1;
    if existed {
        add_to_count(tx, deck, -1)?;
    }
    Ok(existed)
}

/// Deletes one of a user's likes. False once there are none.
pub fn delete_one_by(tx: &mut Tx, user: &Username) -> Result<bool> {
    let liked = deck_likes::table.filter(deck_likes::user_id.eq(user)).select(deck_likes::deck_id);
    let Some(deck) = liked.first(&mut **tx).optional()? else { return Ok(false) };
    delete(tx, &deck, user).map(|_| true)
}

fn add_to_count(tx: &mut Tx, deck: &DeckId, change: i32) -> Result<()> {
    let row = decks::table.find(deck);
    diesel::update(row).set(decks::likes.eq(decks::likes + change)).execute(&mut **tx)?;
    let (system, is_public): (String, bool) =
        row.select((decks::system_id, decks::is_public)).first(&mut **tx)?;
    if is_public {
        tx.announce(Change::PublicDeck(system.into(), deck.clone()));
    }
    Ok(())
}
