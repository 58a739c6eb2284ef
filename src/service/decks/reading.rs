//! Decks as callers read them: each with a verdict by today's cards.

use quarterdeck_cards::deck::Verdict;

use super::access::{Opened, admit, open};
use super::verdict_on;
use crate::auth::{Scope, Visitor};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::store::decks::{self, Deck, Filter};
use crate::time::Timestamp;

/// A deck that is ready to be shown. Its `parent` is there only while that is public.
pub struct Judged {
    pub deck: Deck,
    pub verdict: Verdict,
}

pub async fn judged(app: &AppState, Opened { mut deck, edition, is_own }: Opened) -> Result<Judged> {
    hide_private_parents(app, std::slice::from_mut(&mut deck)).await?;
    Ok(Judged {
        verdict: verdict_on(&edition, &deck, deck.owner.as_deref().filter(|_| is_own).into())?,
        deck,
    })
}

/// One page of decks, and where the next one starts.
pub async fn search(
    app: &AppState,
    visitor: &Visitor,
    filter: Filter,
    after: Option<(Timestamp, DeckId)>,
    limit: usize,
) -> Result<(Vec<Judged>, Option<(Timestamp, DeckId)>)> {
    let found =
        app.database.read(move |connection| decks::search(connection, &filter, after, limit + 1)).await?;
    page(app, visitor, found, limit, |deck| (deck.updated_at, deck.id.clone())).await
}

/// One page of a deck's revisions below `before`, newest first, and where the next one starts.
pub async fn revisions(
    app: &AppState,
    visitor: &Visitor,
    id: DeckId,
    before: Option<i32>,
    limit: usize,
) -> Result<(Vec<Judged>, Option<i32>)> {
    let Opened { is_own, deck, .. } = open(app, visitor, id.clone(), Scope::DecksRead).await?;
    let newest = before.map_or(deck.revision, |before| before.saturating_sub(1));
    let found = app
        .database
        .read(move |connection| decks::revisions(connection, &id, newest, !is_own, limit + 1))
        .await?;
    page(app, visitor, found, limit, |deck| deck.revision).await
}

/// `found` holds one deck more than `limit` if there is a next page.
async fn page<C>(
    app: &AppState,
    visitor: &Visitor,
    mut found: Vec<Deck>,
    limit: usize,
    cursor: impl Fn(&Deck) -> C,
) -> Result<(Vec<Judged>, Option<C>)> {
    let has_more = found.len() > limit;
    found.truncate(limit);
    let next = found.last().filter(|_| has_more).map(cursor);
    hide_private_parents(app, &mut found).await?;
    // A token without the scope lists decks as a stranger would.
    let visitor = Visitor(visitor.0.clone().filter(|caller| caller.with(Scope::DecksRead).is_some()));
    let mut shown = Vec::with_capacity(found.len());
    for deck in found {
        if let Some(Opened { deck, edition, is_own }) = admit(app, &visitor, deck, Scope::DecksRead).await? {
            shown.push(Judged {
                verdict: verdict_on(&edition, &deck, deck.owner.as_deref().filter(|_| is_own).into())?,
                deck,
            });
        }
    }
    Ok((shown, next))
}

async fn hide_private_parents(app: &AppState, forks: &mut [Deck]) -> Result<()> {
    let parents: Vec<_> = forks.iter().filter_map(|deck| deck.parent.clone()).collect();
    if !parents.is_empty() {
        let public = app.database.read(move |connection| decks::public_among(connection, &parents)).await?;
        forks.iter_mut().for_each(|deck| drop(deck.parent.take_if(|parent| !public.contains(parent))));
    }
    Ok(())
}
