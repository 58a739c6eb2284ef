//! Counts of what is played, on the wire.

use quarterdeck_cards::catalogue::CardId;
use serde::Serialize;
use utoipa::ToSchema;

use crate::service::discovery::{self, DeckCount, Played};

/// A card, and the number of decks that play it.
#[derive(Serialize, ToSchema)]
struct CardTally {
    card: CardId,
    decks: u64,
}

fn tallies(counts: Vec<DeckCount>) -> Vec<CardTally> {
    counts.into_iter().map(|DeckCount { card, decks }| CardTally { card, decks }).collect()
}

/// How much a card is played in one format.
#[derive(Serialize, ToSchema)]
pub(super) struct CardUsage {
    /// How many of the format's legal public decks hold it, in any zone.
    decks: u64,
    /// How many legal public decks the format has.
    of: u64,
    /// The other cards of those that hold it, the most frequent first, and then by id.
    played_with: Vec<CardTally>,
}

impl From<discovery::CardUsage> for CardUsage {
    fn from(discovery::CardUsage { decks, of, played_with }: discovery::CardUsage) -> Self {
        Self { decks, of, played_with: tallies(played_with) }
    }
}

/// What is played most in one format.
#[derive(Serialize, ToSchema)]
pub(super) struct FormatUsage {
    /// How many legal public decks the format has.
    of: u64,
    /// The most played first, and then by id.
    cards: Vec<CardTally>,
    /// Likewise, by the decks that each leads.
    leaders: Vec<CardTally>,
}

impl From<discovery::FormatUsage> for FormatUsage {
    fn from(discovery::FormatUsage { of, cards, leaders }: discovery::FormatUsage) -> Self {
        Self { of, cards: tallies(cards), leaders: tallies(leaders) }
    }
}

/// A card that decks like a list play.
#[derive(Serialize, ToSchema)]
pub(super) struct Suggestion {
    card: CardId,
    /// How many of the similar decks hold it.
    decks: usize,
    /// How many copies those hold, on average.
    copies: u32,
}

impl From<Played> for Suggestion {
    fn from(Played { card, decks, copies, .. }: Played) -> Self {
        Self { card, decks, copies }
    }
}
