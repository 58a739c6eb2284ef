//! The only kind of deck that can be seated.

use std::sync::Arc;

use crate::catalogue::Card;

/// A list that a format has found legal, with the card revisions by which it was judged.
#[derive(Debug, Clone)]
pub struct LegalDeck {
    pub(super) entries: Vec<LegalEntry>,
}

/// The copies of one card in one zone of a legal deck.
#[derive(Debug, Clone)]
pub struct LegalEntry {
    pub card: Arc<Card>,
    pub zone: String,
    pub count: u32,
}

impl LegalDeck {
    /// In order of card id, so that the order of a list never changes a game.
    pub fn entries(&self) -> &[LegalEntry] {
        &self.entries
    }
}
