//! The decks in an account's export, a page at a time.

use crate::auth::Caller;
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::store::accounts;
use crate::store::decks::{self, Deck};

/// How many of a deck's revisions an export holds in memory.
const REVISIONS_AT_ONCE: usize = 100;

/// Starts an export, with the ids of the caller's decks.
pub async fn begin(app: &AppState, caller: &Caller) -> Result<Vec<DeckId>> {
    let user = caller.require_password_sign_in()?.clone();
    app.limits.count_export(&user)?;
    app.database.read(move |connection| accounts::deck_ids_of(connection, &user)).await
}

/// Some revisions of a deck that [`begin`] named, from `newest` down.
pub async fn revisions(app: &AppState, deck: DeckId, newest: i32) -> Result<Vec<Deck>> {
    app.database
        .read(move |connection| decks::revisions(connection, &deck, newest, false, REVISIONS_AT_ONCE))
        .await
}
