//! What never changes during a war: its options and its cards.

use std::ops::Index;
use std::sync::Arc;

use quarterdeck_cards::catalogue::{self, CardFault, CardId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cards::{CARDS, Card, CardRules};
use super::war::Scoring;
use crate::engine::SetupError;

/// What the creator of a war may choose.
#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    pub(super) scoring: Scoring,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) scoring: Scoring,
    /// By theater and then by strength, the order in which hands are shown.
    cards: [PinnedCard; CARDS],
}

#[derive(Debug, Serialize, Deserialize)]
struct PinnedCard {
    id: CardId,
    name: String,
    printed: CardRules,
}

impl Setup {
    pub(super) fn new(pool: &[Arc<catalogue::Card>], scoring: Scoring) -> Result<Self, SetupError> {
        let pin = |card: &Arc<catalogue::Card>| {
            Ok(PinnedCard {
                id: card.id.clone(),
                name: card.face.name.clone(),
                printed: CardRules::read(&card.face)?,
            })
        };
        let mut cards = pool.iter().map(pin).collect::<Result<Vec<_>, CardFault>>()?;
        cards.sort_by_key(|card| (card.printed.theater as u8, card.printed.strength));
        let miscounted =
            |_| SetupError::seats(format!("The game needs {CARDS} cards in print, not {}.", pool.len()));
        Ok(Self { scoring, cards: cards.try_into().map_err(miscounted)? })
    }

    pub(super) fn id(&self, card: Card) -> CardId {
        self.cards[usize::from(card.0)].id.clone()
    }

    pub(super) fn find(&self, id: &CardId) -> Option<Card> {
        self.cards.iter().position(|card| card.id == *id).map(|index| Card(index as u8))
    }

    /// As `Ambush (Land 2)`, since three cards share a name.
    pub(super) fn title(&self, id: &CardId) -> String {
        match self.cards.iter().find(|card| card.id == *id) {
            Some(PinnedCard { name, printed, .. }) => {
                format!("{name} ({} {})", printed.theater, printed.strength)
            }
            None => id.to_string(),
        }
    }
}

impl Index<Card> for Setup {
    type Output = CardRules;

    fn index(&self, card: Card) -> &CardRules {
        &self.cards[usize::from(card.0)].printed
    }
}
