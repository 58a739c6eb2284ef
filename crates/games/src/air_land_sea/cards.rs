//! The cards, and the vocabulary of their abilities.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use quarterdeck_cards::catalogue::{CardFault, Face};

pub(super) const CARDS: usize = 18;
/// Keeps the total of any theater within a byte.
const MAX_NUMBER: u8 = 9;

/// A theater, and the type of the cards that belong there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Theater {
    Air,
    Land,
    Sea,
}

impl Theater {
    pub(super) const ALL: [Theater; 3] = [Theater::Air, Theater::Land, Theater::Sea];

    fn name(self) -> &'static str {
        ["Air", "Land", "Sea"][self as usize]
    }
}

impl fmt::Display for Theater {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Ability {
    // Instant.
    DeployNextAnywhere {},
    Flip { reach: Reach },
    EachFlipsOwn {},
    PlayFromDeck {},
    MoveOwn {},
    ReturnAndPlay {},
    // Ongoing.
    BolsterAdjacent { strength: u8 },
    DeployAnywhere { max_strength: u8 },
    SetCoveredStrength { strength: u8 },
    SetFaceDownStrength { strength: u8 },
    DestroyFaceDownPlays {},
    DestroyCrowdingPlays { cards: u8 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reach {
    Adjacent,
    Anywhere,
}

impl Ability {
    pub(super) fn is_instant(self) -> bool {
        matches!(
            self,
            Self::DeployNextAnywhere {}
                | Self::Flip { .. }
                | Self::EachFlipsOwn {}
                | Self::PlayFromDeck {}
                | Self::MoveOwn {}
                | Self::ReturnAndPlay {}
        )
    }

    fn number(self) -> Option<u8> {
        match self {
            Self::BolsterAdjacent { strength: number }
            | Self::DeployAnywhere { max_strength: number }
            | Self::SetCoveredStrength { strength: number }
            | Self::SetFaceDownStrength { strength: number }
            | Self::DestroyCrowdingPlays { cards: number } => Some(number),
            _ => None,
        }
    }

    pub(super) fn text(self) -> String {
        let effect = match self {
            Self::DeployNextAnywhere {} => "Your next play in this battle may go face up in any theater.",
            Self::Flip { reach: Reach::Adjacent } => {
                "Turn over one uncovered card, of either side, in a theater next to this one."
            }
            Self::Flip { reach: Reach::Anywhere } => {
                "Turn over one uncovered card, of either side, anywhere."
            }
            Self::EachFlipsOwn {} => "Each player turns over an uncovered card of their own, you first.",
            Self::PlayFromDeck {} => {
                "Take the deck's top card and play it face down in a theater next to this one."
            }
            Self::MoveOwn {} => "You may shift a card of yours to another theater.",
            Self::ReturnAndPlay {} => {
                "You may take back a face-down card of yours, and must then play a card at once."
            }
            Self::BolsterAdjacent { strength } => {
                &format!("Your side is {strength} stronger in every theater next to this one.")
            }
            Self::DeployAnywhere { max_strength } => &format!(
                "Your cards with a printed strength of up to {max_strength} may go face up in any theater."
            ),
            Self::SetCoveredStrength { strength } => {
                &format!("Each card beneath this one has strength {strength}.")
            }
            Self::SetFaceDownStrength { strength } => {
                &format!("Each face-down card of yours has strength {strength}.")
            }
            Self::DestroyFaceDownPlays {} => {
                "A card that either player plays face down is destroyed at once."
            }
            Self::DestroyCrowdingPlays { cards } => &format!(
                "A card that either player plays next to this theater is destroyed at once if {cards} or more cards were already there."
            ),
        };
        format!("{}: {effect}", if self.is_instant() { "Instant" } else { "Ongoing" })
    }
}

/// What the rules read on a card.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct CardRules {
    pub(super) theater: Theater,
    pub(super) strength: u8,
    pub(super) ability: Option<Ability>,
}

impl CardRules {
    pub(super) fn read(face: &Face) -> Result<Self, CardFault> {
        let theater =
            Theater::ALL.into_iter().find(|theater| theater.name().eq_ignore_ascii_case(&face.kind));
        let theater = theater.ok_or_else(|| CardFault::new("type", "A card's type is air, land or sea."))?;
        let ability = match face.effects::<Vec<Ability>>()?[..] {
            [] => None,
            [ability] => Some(ability),
            _ => return Err(CardFault::new("effects", "A card has at most one ability.")),
        };
        if ability.and_then(Ability::number).is_some_and(|number| !(1..=MAX_NUMBER).contains(&number)) {
            return Err(CardFault::new("effects", format!("An ability's number is from 1 to {MAX_NUMBER}.")));
        }
        Ok(Self { theater, strength: face.required("strength", 1..=MAX_NUMBER)?, ability })
    }
}

/// A card, by its index in the setup.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Card(pub(super) u8);

impl Card {
    pub(super) fn all() -> [Card; CARDS] {
        std::array::from_fn(|index| Card(index as u8))
    }
}

/// A set of cards. A hand is one, so its order gives nothing away.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Cards(u32);

impl Cards {
    pub(super) fn contains(self, card: Card) -> bool {
        self.0 & 1 << card.0 != 0
    }

    pub(super) fn insert(&mut self, card: Card) {
        self.0 |= 1 << card.0;
    }

    pub(super) fn remove(&mut self, card: Card) {
        self.0 &= !(1 << card.0);
    }

    pub(super) fn without(self, others: Cards) -> Cards {
        Cards(self.0 & !others.0)
    }

    pub(super) fn count(self) -> u8 {
        self.0.count_ones() as u8
    }

    pub(super) fn iter(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || {
            let card = (self.0 != 0).then(|| Card(self.0.trailing_zeros() as u8))?;
            self.remove(card);
            Some(card)
        })
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        Cards(cards.into_iter().fold(0, |bits, card| bits | 1 << card.0))
    }
}
