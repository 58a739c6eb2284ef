//! Users' decks.

mod access;
mod changes;
mod reading;
mod saving;
mod unsaved;

pub use access::{Opened, open, open_revision};
pub use changes::DeckChanges;
use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::{Judge, Verdict};
pub use reading::{Judged, judged, revisions, search};
pub use saving::{Fork, Revised, create, delete, fork, put_starter, restore, set_taken_down, update};
pub use unsaved::Unsaved;

use super::catalogue::{LoadedSystem, unknown_format};
use crate::error::Result;
pub use crate::store::decks::{Content, Deck, Filter, ListScope};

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
