//! What the catalogue needs from a system that has a rulebook.

use std::fmt;

use super::{CardFault, Face};

/// The parts of a game's rulebook that concern its cards and formats.
pub trait Playable: Send + Sync {
    /// The built-in formats, simplest first. A game without decks has none.
    fn formats(&self) -> &'static [&'static str];

    /// Checks a card against the game's effect vocabulary, and derives its text.
    fn card_text(&self, face: &Face) -> Result<String, CardFault>;
}

impl fmt::Debug for dyn Playable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Playable").finish_non_exhaustive()
    }
}
