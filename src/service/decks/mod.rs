//! Users' decks.

mod access;
mod reading;
mod saving;
mod unsaved;

use std::sync::Arc;

pub use access::{Opened, open, open_revision};
use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::{Judge, Verdict};
pub use reading::{Judged, judged, revisions, search};
pub use saving::{Draft, Fork, create, delete, fork, put_starter, restore, update};
pub use unsaved::Unsaved;

use super::AppState;
use super::catalogue::{LoadedSystem, unknown_format};
use crate::error::Result;
use crate::store::decks::Deck;

/// The edition that has a stored deck's format. Another node may have published it a moment ago.
async fn edition_of(app: &AppState, deck: &Deck) -> Result<Option<Arc<LoadedSystem>>> {
    app.catalogues.with_format(&deck.content.format).await
}

/// A stored deck is judged with what its owner can see, whoever is asking.
fn judge_of<'a>(edition: &'a LoadedSystem, deck: &'a Deck) -> Result<Judge<'a>> {
    let format = edition.format(&deck.content.format).ok_or_else(|| unknown_format(&deck.content.format))?;
    Ok(Judge { snapshot: edition, format, viewer: deck.owner.as_deref().into(), date: edition.date })
}

/// The verdict on a stored deck, which names no format that the viewer cannot see.
fn verdict_on(edition: &LoadedSystem, deck: &Deck, viewer: Viewer<'_>) -> Result<Verdict> {
    let mut verdict = judge_of(edition, deck)?.verdict(&deck.content.cards);
    if viewer.name() != deck.owner.as_deref() {
        verdict
            .legal_in
            .retain(|id| edition.format(id).is_some_and(|format| edition.can_see(format, viewer)));
    }
    Ok(verdict)
}
