//! Liking a deck. Liking it twice, or undoing a like that is not there, changes nothing.

use super::lock_shared_deck;
use crate::auth::{Caller, Scope};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::quotas::{Quota, Quotas};
use crate::service::{AppState, decks};
use crate::store::decks::likes;

const LIKES: Quota = Quota { of: "likes for each user", most: 10_000 };

pub async fn is_liked(app: &AppState, caller: Caller, id: DeckId) -> Result<bool> {
    let user = caller.require(Scope::DecksRead)?.clone();
    decks::open(app, &caller.into(), id.clone(), Scope::DecksRead).await?;
    app.database.read(move |connection| likes::contains(connection, &id, &user)).await
}

pub async fn like(app: &AppState, caller: Caller, id: DeckId) -> Result<()> {
    let user = caller.require(Scope::DecksWrite)?.clone();
    app.limits.count_like(&user)?;
    decks::open(app, &caller.into(), id.clone(), Scope::DecksWrite).await?;
    let quotas = Quotas::of(&app.settings);
    let written = app.database.write(move |tx| {
        lock_shared_deck(tx, &user, &id)?;
        if likes::contains(tx, &id, &user)? {
            return Ok(());
        }
        quotas.check(LIKES, || likes::count_by(tx, &user))?;
        likes::insert(tx, &id, &user)
    });
    written.await
}

/// A like can be undone even if the deck has since been made private.
pub async fn unlike(app: &AppState, caller: Caller, id: DeckId) -> Result<()> {
    let user = caller.require(Scope::DecksWrite)?.clone();
    let deck = id.clone();
    if !app.database.write(move |tx| likes::delete(tx, &deck, &user)).await? {
        decks::open(app, &caller.into(), id, Scope::DecksWrite).await?;
    }
    Ok(())
}
