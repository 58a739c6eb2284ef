//! Decks as callers read them: each with a verdict by today's cards.

use std::collections::BTreeMap;
use std::sync::Arc;

use quarterdeck_cards::catalogue::{CardId, SystemId, Viewer};
use quarterdeck_cards::deck::Verdict;

use super::access::{Opened, admit_in, open};
use crate::auth::{Caller, Scope, Visitor};
use crate::error::{Error, Race, Result};
use crate::ids::DeckId;
use crate::service::catalogue::LoadedSystem;
use crate::service::discovery::Conditions;
use crate::service::{AppState, Requester};
use crate::store::catalogue::Wanted;
use crate::store::decks::feed::{self, Position};
use crate::store::decks::{self, Deck};

/// A deck that is ready to be shown. Its `parent` is there only while that is public.
pub struct Judged {
    pub deck: Deck,
    pub verdict: Verdict,
    pub leaders: Vec<CardId>,
}

impl Judged {
    fn meets(&self, conditions: &Conditions) -> bool {
        conditions.is_legal.is_none_or(|is_legal| self.verdict.legal == is_legal)
            && conditions
                .leader
                .as_ref()
                .is_none_or(|wanted| self.leaders.iter().any(|leader| leader.as_str() == wanted))
    }
}

/// A page whose decks have more entries than this is judged on a worker pool, not on a request thread.
const MOST_ENTRIES_INLINE: usize = 3000;

impl Opened {
    /// Others than the deck's owner are told of no format that they cannot see.
    fn with_verdict(self) -> Result<Judged> {
        let system = &self.system;
        let (mut verdict, leaders) = self.judge()?.verdict_and_leaders(&self.deck.content.cards);
        if !self.is_own && self.deck.owner.is_some() {
            let is_shared = |format| system.can_see(format, Viewer::Stranger);
            verdict.legal_in.retain(|id| system.format(id).is_some_and(is_shared));
        }
        let leaders = leaders.into_iter().map(|card| system.catalogue().card(card).id.clone()).collect();
        Ok(Judged { deck: self.deck, verdict, leaders })
    }
}

pub async fn judged(app: &AppState, mut opened: Opened) -> Result<Judged> {
    hide_private_parents(app, std::slice::from_mut(&mut opened.deck)).await?;
    opened.with_verdict()
}

/// One page of a deck's revisions below `before`, newest first, and where the next one starts.
pub async fn revisions(
    app: &AppState,
    requester: &Requester,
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
    page(app, requester, visitor, found, limit, |deck| deck.revision).await
}

/// One page of a user's changes.
pub struct ChangePage {
    pub saved: Vec<Judged>,
    pub deleted: Vec<DeckId>,
    pub next: Position,
    pub has_more: bool,
}

/// The caller's decks that were saved or deleted after a position, or without one all of their decks.
pub async fn changed_since(
    app: &AppState,
    requester: &Requester,
    caller: Caller,
    since: Option<Position>,
    limit: usize,
) -> Result<ChangePage> {
    let owner = caller.require(Scope::DecksRead)?.clone();
    let changes = app.database.read(move |connection| feed::read(connection, &owner, since, limit)).await?;
    let feed::FeedPage { saved, deleted, next, has_more } = changes.ok_or_else(|| {
        let message = "The changes since this cursor are no longer known. Start again without `since`.";
        Error::field("unknown_cursor", "/since", message)
    })?;
    let count = saved.len();
    let (saved, _) = page(app, requester, &caller.into(), saved, limit, |_| ()).await?;
    // A list leaves out a deck whose format went while it was read. Here that would skip the deck for good.
    if saved.len() < count {
        return Err(Error::lost_race(Race::StaleVersion));
    }
    Ok(ChangePage { saved, deleted, next, has_more })
}

/// `found` holds one deck more than `limit` if there is a next page.
async fn page<C>(
    app: &AppState,
    requester: &Requester,
    visitor: &Visitor,
    mut found: Vec<Deck>,
    limit: usize,
    cursor: impl Fn(&Deck) -> C,
) -> Result<(Vec<Judged>, Option<C>)> {
    let has_more = found.len() > limit;
    found.truncate(limit);
    let next = found.last().filter(|_| has_more).map(cursor);
    Ok((judge_all(app, requester, visitor, found, Conditions::default()).await?, next))
}

/// Those of the decks that the visitor may see and that meet the conditions.
pub(super) async fn judge_all(
    app: &AppState,
    requester: &Requester,
    visitor: &Visitor,
    mut found: Vec<Deck>,
    conditions: Conditions,
) -> Result<Vec<Judged>> {
    hide_private_parents(app, &mut found).await?;
    let entries: usize = found.iter().map(|deck| deck.content.cards.entries().len()).sum();
    let admitted = admit_all(app, visitor, found).await?;
    let judge = move || {
        let mut shown = admitted.into_iter().map(Opened::with_verdict).collect::<Result<Vec<_>>>()?;
        shown.retain(|judged| judged.meets(&conditions));
        Ok(shown)
    };
    if entries <= MOST_ENTRIES_INLINE { judge() } else { app.advising.run(requester, judge).await }
}

/// Those of the decks that the visitor may see.
pub(in crate::service) async fn admit_all(
    app: &AppState,
    visitor: &Visitor,
    found: Vec<Deck>,
) -> Result<Vec<Opened>> {
    // A token without the scope lists decks as a stranger would.
    let visitor = Visitor(visitor.0.clone().filter(|caller| caller.with(Scope::DecksRead).is_some()));
    let systems = systems_of(app, &found).await?;
    let mut admitted = Vec::with_capacity(found.len());
    for deck in found {
        let system =
            systems.get(&deck.content.system).filter(|system| system.format(&deck.content.format).is_some());
        let Some(system) = system.cloned() else { continue };
        if let Some(opened) = admit_in(system, &visitor, deck, Scope::DecksRead)? {
            admitted.push(opened.into_last_seen(app).await?);
        }
    }
    Ok(admitted)
}

/// What judging the decks needs. Of a system that is not in memory, only their cards are read.
async fn systems_of(app: &AppState, decks: &[Deck]) -> Result<BTreeMap<SystemId, Arc<LoadedSystem>>> {
    let mut systems = BTreeMap::<SystemId, Arc<LoadedSystem>>::new();
    let mut unloaded = BTreeMap::<SystemId, Wanted>::new();
    for content in decks.iter().map(|deck| &deck.content) {
        if systems.get(&content.system).is_some_and(|system| system.format(&content.format).is_some()) {
            continue;
        }
        if unloaded.contains_key(&content.system) || app.catalogues.if_in_memory(&content.system).is_none() {
            let wanted = unloaded.entry(content.system.clone()).or_default();
            wanted.formats.insert(content.format.clone());
            wanted.cards.extend(content.cards.entries().iter().map(|entry| entry.card.clone()));
        } else if let Some(system) = app.catalogues.with_format(&content.format).await? {
            systems.insert(content.system.clone(), system);
        }
    }
    for excerpt in app.catalogues.excerpts(unloaded.into_iter().collect()).await? {
        systems.entry(excerpt.row.id.clone()).or_insert(excerpt);
    }
    Ok(systems)
}

async fn hide_private_parents(app: &AppState, forks: &mut [Deck]) -> Result<()> {
    let parents: Vec<_> = forks.iter().filter_map(|deck| deck.parent.clone()).collect();
    if !parents.is_empty() {
        let public = app.database.read(move |connection| decks::public_among(connection, &parents)).await?;
        forks.iter_mut().for_each(|deck| drop(deck.parent.take_if(|parent| !public.contains(parent))));
    }
    Ok(())
}
