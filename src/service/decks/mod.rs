//! Users' decks.

mod access;
pub mod batch;
mod changes;
mod comparing;
mod deleting;
mod finding;
mod importing;
mod reading;
mod saving;
mod unsaved;

pub use access::{Opened, open, open_revision};
pub use changes::{DeckChanges, MetaChange};
pub use comparing::{Comparison, compare};
pub use deleting::{EraseDeck, delete};
pub use finding::{search, similar};
pub use importing::import;
use quarterdeck_cards::deck::Judge;
pub(super) use reading::admit_all;
pub use reading::{ChangePage, Judged, changed_since, judged, revisions};
pub use saving::{Fork, Revised, create, fork, put_starter, restore, set_taken_down, update};
pub use unsaved::Unsaved;

use super::catalogue::{LoadedSystem, unknown_format};
use crate::error::Result;
pub use crate::store::decks::feed::Position;
pub use crate::store::decks::{Content, Deck, Filter, ListScope, Sort, SortKey};

/// A stored deck is judged with what its owner can see, whoever is asking.
fn judge_of<'a>(system: &'a LoadedSystem, deck: &'a Deck) -> Result<Judge<'a>> {
    let format = system.format(&deck.content.format).ok_or_else(|| unknown_format(&deck.content.format))?;
    Ok(Judge { snapshot: system, format, viewer: deck.owner.as_deref().into(), date: system.date })
}
