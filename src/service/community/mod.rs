//! What people do around shared decks: write-ups, likes, comments and reports.

pub mod comments;
pub mod likes;
pub mod markdown;
pub mod reports;
pub mod write_ups;

use super::AppState;
use crate::auth::Caller;
use crate::error::{Error, Kind, Result};
use crate::ids::{DeckId, Username};
use crate::service::accounts::hold_account;
use crate::store::decks::public::{self, FormatTotal};
use crate::store::decks::{self, Deck};
use crate::store::{self, Tx, accounts};
use crate::time::Timestamp;

/// A shared deck that a user adds to. The locks keep what is added from outliving the deck or the account.
fn lock_shared_deck(tx: &mut Tx, user: &Username, id: &DeckId) -> Result<Deck> {
    hold_account(tx, user)?;
    tx.lock(id)?;
    match decks::find(tx, id)? {
        Some(deck) if deck.content.visibility.is_shared() => Ok(deck),
        Some(deck) if deck.owner.as_ref() == Some(user) => {
            Err(Error::new(Kind::Conflict, "deck_private", "Only a shared deck takes likes and comments."))
        }
        _ => Err(Error::not_found("deck")),
    }
}

/// An author's public decks, counted by format.
pub async fn totals_of(app: &AppState, author: Username) -> Result<Vec<FormatTotal>> {
    let read = app.database.read(move |connection| {
        accounts::user(connection, &author)?.ok_or_else(|| Error::not_found("user"))?;
        public::totals_of(connection, &author)
    });
    read.await
}

/// What a user has added, for the account's export.
pub struct Contributions {
    pub likes: Vec<(DeckId, Timestamp)>,
    pub comments: Vec<comments::Comment>,
    pub reports: Vec<reports::Report>,
}

pub async fn contributions_of(app: &AppState, caller: &Caller) -> Result<Contributions> {
    let user = caller.require_password_sign_in()?.clone();
    let read = app.database.read(move |connection| {
        Ok(Contributions {
            likes: decks::likes::all_by(connection, &user)?,
            comments: decks::comments::all_by(connection, &user)?,
            reports: store::reports::all_by(connection, &user)?,
        })
    });
    read.await
}

/// One step of deleting an account. False once nothing is left.
pub(super) fn delete_some_user_data(tx: &mut Tx, user: &Username) -> Result<bool> {
    Ok(decks::comments::delete_one_by(tx, user)?
        || decks::likes::delete_one_by(tx, user)?
        || store::reports::delete_some_of(tx, user)?)
}
