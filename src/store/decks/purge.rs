//! Deleting decks. Each is hidden at once, and its rows go a little at a time.

use diesel::dsl::{exists, max, not, sql};
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::schema::{deck_revisions, deck_terms, decks};
use super::{Deck, announce_if_public, feed, indexes};
use crate::error::{Kind, Result};
use crate::ids::{DeckId, Username};
use crate::store::accounts::users;
use crate::store::{Change, Connection, Tx, stored_bytes};

const REVISIONS_AT_ONCE: i32 = 50;
/// The newest revision of a deck that has been deleted. There is no such revision, so no read finds the deck.
pub(super) const DELETED: i32 = 0;

allow_tables_to_appear_in_same_query!(users, decks);
allow_tables_to_appear_in_same_query!(users, deck_revisions);
allow_tables_to_appear_in_same_query!(users, deck_terms);

/// A condition that leaves out the decks of deleted accounts.
#[diesel::dsl::auto_type]
pub(super) fn has_live_owner() -> _ {
    not(exists(
        users::table.filter(users::id.nullable().eq(decks::owner_id).and(users::password_hash.is_null())),
    ))
}

/// Deletes a deck, and says whether rows are left for [`erase_some`]. The caller holds the deck's lock.
pub fn delete(tx: &mut Tx, deck: &Deck) -> Result<bool> {
    announce_if_public(tx, &deck.id, &deck.content);
    let connection = &mut **tx;
    let revisions = deck_revisions::table.filter(deck_revisions::deck_id.eq(&deck.id));
    let bytes: i64 =
        revisions.select(sql::<BigInt>("coalesce(sum(octet_length(content)), 0)")).first(connection)?;
    indexes::remove(connection, deck)?;
    hide(connection, &deck.id)?;
    let has_more = erase_some(connection, &deck.id)?;
    stored_bytes::add(connection, deck.owner.as_ref(), -bytes)?;
    feed::record(connection, deck, true)?;
    Ok(has_more)
}

fn hide(connection: &mut Connection, id: &DeckId) -> Result<()> {
    let hidden = (decks::revision.eq(DELETED), decks::is_public.eq(false));
    diesel::update(decks::table.find(id)).set(hidden).execute(connection)?;
    Ok(())
}

/// Erases the newest revisions of a hidden deck, and the deck with its last. False once it is gone. The caller
/// holds the deck's lock.
pub fn erase_some(connection: &mut Connection, id: &DeckId) -> Result<bool> {
    let revisions = deck_revisions::table.filter(deck_revisions::deck_id.eq(id));
    let newest: Option<i32> = revisions.select(max(deck_revisions::revision)).first(connection)?;
    let kept = newest.unwrap_or_default() - REVISIONS_AT_ONCE;
    if kept > 0 {
        diesel::delete(revisions.filter(deck_revisions::revision.gt(kept))).execute(connection)?;
    } else {
        diesel::delete(decks::table.find(id)).execute(connection)?;
    }
    Ok(kept > 0)
}

/// Erases some of one deck of a deleted account. False once there are none.
pub fn delete_some_of(tx: &mut Tx, owner: &Username) -> Result<bool> {
    let own = decks::table.filter(decks::owner_id.eq(owner));
    let first = own.select((decks::id, decks::revision, decks::system_id, decks::is_public));
    let Some((id, newest, system, is_public)) =
        first.first::<(DeckId, i32, String, bool)>(&mut **tx).optional()?
    else {
        return Ok(false);
    };
    tx.lock(&id)?;
    if is_public {
        tx.announce(Change::PublicDeck(system.into(), id.clone()));
    }
    let connection = &mut **tx;
    // One corrupt deck must not keep an account from being deleted.
    match super::revisions(connection, &id, newest, false, 1) {
        Err(error) if error.kind == Kind::Internal => {
            tracing::error!(%error, deck = %id, "a deck cannot be read")
        }
        read => read?.iter().try_for_each(|deck| indexes::remove(connection, deck))?,
    }
    hide(connection, &id)?;
    erase_some(connection, &id).map(|_| true)
}
