//! The decks of a deleted account: hidden at once, and deleted a little at a time.

use diesel::dsl::{exists, not};
use diesel::prelude::*;

use super::indexes;
use super::schema::{deck_revisions, deck_terms, decks};
use crate::error::{Kind, Result};
use crate::ids::{DeckId, Username};
use crate::store::accounts::users;
use crate::store::{Change, Tx};

const REVISIONS_AT_ONCE: i32 = 50;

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

/// Deletes the newest revisions of one of a user's decks, and the deck with its last. False once there are none.
pub fn delete_some_of(tx: &mut Tx, owner: &Username) -> Result<bool> {
    let own = decks::table.filter(decks::owner_id.eq(owner));
    let first = own.select((decks::id, decks::revision, decks::system_id, decks::is_public));
    let Some((id, newest, system, is_public)) =
        first.first::<(DeckId, i32, String, bool)>(&mut **tx).optional()?
    else {
        return Ok(false);
    };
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
    let kept = newest - REVISIONS_AT_ONCE;
    if kept > 0 {
        let later = deck_revisions::deck_id.eq(&id).and(deck_revisions::revision.gt(kept));
        diesel::delete(deck_revisions::table.filter(later)).execute(connection)?;
        diesel::update(decks::table.find(&id)).set(decks::revision.eq(kept)).execute(connection)?;
    } else {
        diesel::delete(decks::table.find(&id)).execute(connection)?;
    }
    Ok(true)
}
