//! The one rule for who may see a deck. Viewing, exporting, stats, diffs, forks and seating all go by it.

use std::sync::Arc;

use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::snapshot::Format;

use super::judge_of;
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::catalogue::{self, LoadedSystem};
use crate::store::decks::{self, Content, Deck};

/// A revision of a deck that the caller may see.
pub struct Opened {
    pub deck: Deck,
    pub system: Arc<LoadedSystem>,
    /// Whether the caller sees it as its owner, and so sees its whole history.
    pub is_own: bool,
}

impl Opened {
    pub fn judge(&self) -> Result<Judge<'_>> {
        judge_of(&self.system, &self.deck)
    }

    /// The deck's format, if the visitor may read it and the deck's cards in full. An owner may after they have been
    /// hidden, but not after an admin has taken them down.
    pub fn format_for(&self, visitor: &Visitor) -> Result<&Format> {
        let id = &self.deck.content.format;
        let is_kept = !self.system.is_moderated(id);
        let may_see = |format: &&Format| is_kept || self.system.can_see(format, visitor.catalogue_viewer());
        let format = self.system.format(id).filter(may_see).ok_or_else(|| Error::not_found("format"))?;
        if !self.system.can_see(format, Viewer::Stranger) {
            visitor.signed_in()?.require(Scope::CatalogueRead)?;
        }
        Ok(format)
    }

    /// Keeps from the deck's owner whatever has changed since its format was hidden from them.
    pub(super) async fn into_last_seen(self, app: &AppState) -> Result<Self> {
        let owner = self.deck.owner.as_deref();
        let Content { format, cards, .. } = &self.deck.content;
        let system = catalogue::as_last_seen(app, self.system, owner, format, cards).await?;
        Ok(Self { system, ..self })
    }
}

/// Why others could not be shown this content, if they could not.
pub(super) fn obstacle_to_sharing(system: &LoadedSystem, content: &Content) -> Option<String> {
    if !system.format(&content.format).is_some_and(|format| system.can_see(format, Viewer::Stranger)) {
        return Some(format!("its format `{}` or that format's system is private", content.format));
    }
    let mut cards = content.cards.entries().iter().map(|entry| &entry.card);
    let private = cards.find(|card| {
        (card.author().is_some() || system.has_taken_down_sets(None))
            && system.catalogue().find(card.as_str(), Viewer::Stranger).is_none()
    });
    private.map(|card| format!("it holds the private card {card}"))
}

/// `scope` is what a token needs to see its own user's private decks for the purpose at hand.
async fn admit(app: &AppState, visitor: &Visitor, deck: Deck, scope: Scope) -> Result<Option<Opened>> {
    let is_owner = visitor.0.as_ref().is_some_and(|caller| deck.owner.as_ref() == Some(&caller.user));
    if !is_owner && !deck.content.visibility.is_shared() {
        return Ok(None);
    }
    match app.catalogues.with_format(&deck.content.format).await? {
        Some(system) => match admit_in(system, visitor, deck, scope)? {
            Some(opened) => opened.into_last_seen(app).await.map(Some),
            None => Ok(None),
        },
        None => Ok(None),
    }
}

/// The system has at least the deck's format and cards.
pub(super) fn admit_in(
    system: Arc<LoadedSystem>,
    visitor: &Visitor,
    deck: Deck,
    scope: Scope,
) -> Result<Option<Opened>> {
    let owner = visitor.0.as_ref().filter(|caller| deck.owner.as_ref() == Some(&caller.user));
    let is_shared =
        deck.content.visibility.is_shared() && obstacle_to_sharing(&system, &deck.content).is_none();
    let is_own = match owner {
        Some(owner) if is_shared => owner.with(scope).is_some(),
        Some(owner) => owner.require(scope).map(|_| true)?,
        None => false,
    };
    Ok((is_own || is_shared).then_some(Opened { deck, system, is_own }))
}

/// A deck's newest revision.
pub async fn open(app: &AppState, visitor: &Visitor, id: DeckId, scope: Scope) -> Result<Opened> {
    let missing = || Error::not_found("deck");
    let deck =
        app.database.read(move |connection| decks::find(connection, &id)).await?.ok_or_else(missing)?;
    admit(app, visitor, deck, scope).await?.ok_or_else(missing)
}

/// One revision, or the newest. Others see only those saved while the deck was shared, and only while it is.
pub async fn open_revision(
    app: &AppState,
    visitor: &Visitor,
    id: DeckId,
    revision: Option<i32>,
    scope: Scope,
) -> Result<Opened> {
    let newest = open(app, visitor, id.clone(), scope).await?;
    let Some(revision) = revision.filter(|revision| *revision != newest.deck.revision) else {
        return Ok(newest);
    };
    let missing = || Error::not_found("revision");
    let found =
        app.database.read(move |connection| decks::revisions(connection, &id, revision, false, 1)).await?;
    let deck = found.into_iter().find(|deck| deck.revision == revision).ok_or_else(missing)?;
    admit(app, visitor, deck, scope).await?.ok_or_else(missing)
}
