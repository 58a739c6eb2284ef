//! The three theaters, the cards in them, and what those add up to.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cards::{Ability, CARDS, Card, Theater};
use super::setup::Setup;
use crate::engine::Seat;

pub(super) const FACE_DOWN_STRENGTH: u8 = 2;

/// A card on the table, named by where it lies, so that a face-down one stays unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Spot {
    /// Whose side it is on.
    pub(super) seat: Seat,
    pub(super) theater: Theater,
    /// Its place in that pile, from 0 at the bottom.
    pub(super) index: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Placed {
    pub(super) card: Card,
    pub(super) seat: Seat,
    pub(super) theater: Theater,
    pub(super) face_down: bool,
}

impl Placed {
    fn shares_pile(&self, other: &Placed) -> bool {
        self.seat == other.seat && self.theater == other.theater
    }

    /// The ability, if it is showing.
    fn ability(&self, setup: &Setup) -> Option<Ability> {
        if self.face_down { None } else { setup[self.card].ability }
    }
}

/// An index into [`Board::cards`].
pub(super) type BoardIndex = usize;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Board {
    /// From left to right.
    pub(super) row: [Theater; 3],
    /// In order of arrival, so that each covers the earlier ones of its side and theater.
    pub(super) cards: ArrayVec<Placed, CARDS>,
}

/// What the cards count for, with every ongoing ability applied.
#[derive(Default)]
pub(super) struct Strengths {
    /// By place.
    pub(super) cards: [u8; CARDS],
    /// By theater and seat, what comes from the theaters next door.
    pub(super) support: [[u8; 2]; 3],
    /// By theater and seat, support included.
    pub(super) totals: [[u8; 2]; 3],
}

impl Strengths {
    /// The stronger side. The first player wins a tie, and so an empty theater.
    pub(super) fn controller(&self, theater: Theater, first_player: Seat) -> Seat {
        let totals = self.totals[theater as usize];
        let second_player = first_player.opponent();
        if totals[second_player] > totals[first_player] { second_player } else { first_player }
    }
}

impl Board {
    pub(super) fn are_adjacent(&self, a: Theater, b: Theater) -> bool {
        a != b && (a == self.row[1] || b == self.row[1])
    }

    pub(super) fn neighbours(&self, theater: Theater) -> impl Iterator<Item = Theater> {
        self.row.into_iter().filter(move |other| self.are_adjacent(theater, *other))
    }

    pub(super) fn is_covered(&self, place: BoardIndex) -> bool {
        self.cards[place + 1..].iter().any(|later| later.shares_pile(&self.cards[place]))
    }

    /// From the bottom up.
    pub(super) fn pile(&self, seat: Seat, theater: Theater) -> impl Iterator<Item = BoardIndex> {
        (0..self.cards.len())
            .filter(move |&place| self.cards[place].seat == seat && self.cards[place].theater == theater)
    }

    pub(super) fn spot(&self, place: BoardIndex) -> Spot {
        let placed = self.cards[place];
        let index = self.cards[..place].iter().filter(|earlier| earlier.shares_pile(&placed)).count() as u8;
        Spot { seat: placed.seat, theater: placed.theater, index }
    }

    pub(super) fn place(&self, spot: Spot) -> Option<BoardIndex> {
        self.pile(spot.seat, spot.theater).nth(spot.index.into())
    }

    /// The face-up cards that have an ability, covered or not.
    fn abilities(&self, setup: &Setup) -> impl Iterator<Item = (&Placed, Ability)> {
        self.cards.iter().filter_map(move |placed| Some((placed, placed.ability(setup)?)))
    }

    /// The greatest printed strength that `seat` may deploy to any theater; 0 for none.
    pub(super) fn free_deploy_limit(&self, setup: &Setup, seat: Seat) -> u8 {
        let limits = self.abilities(setup).map(|(placed, ability)| match ability {
            Ability::DeployAnywhere { max_strength } if placed.seat == seat => max_strength,
            _ => 0,
        });
        limits.max().unwrap_or(0)
    }

    /// The card that would destroy a play into `theater`.
    pub(super) fn destroyer(&self, setup: &Setup, theater: Theater, face_down: bool) -> Option<Card> {
        let occupants = || self.cards.iter().filter(|placed| placed.theater == theater).count();
        let destroyer = self.abilities(setup).find(|(placed, ability)| match *ability {
            Ability::DestroyFaceDownPlays {} => face_down,
            Ability::DestroyCrowdingPlays { cards } => {
                self.are_adjacent(placed.theater, theater) && occupants() >= cards.into()
            }
            _ => false,
        });
        destroyer.map(|(placed, _)| placed.card)
    }

    pub(super) fn strengths(&self, setup: &Setup) -> Strengths {
        let mut strengths = Strengths::default();
        let mut face_down = [FACE_DOWN_STRENGTH; 2];
        for (placed, ability) in self.abilities(setup) {
            match ability {
                Ability::SetFaceDownStrength { strength } => face_down[placed.seat] = strength,
                Ability::BolsterAdjacent { strength } => {
                    for theater in self.neighbours(placed.theater) {
                        strengths.support[theater as usize][placed.seat] += strength;
                    }
                }
                _ => {}
            }
        }
        strengths.totals = strengths.support;
        // From the top down, so that a cover is met before the cards beneath it.
        let mut covers = [[None; 2]; 3];
        for (place, placed) in self.cards.iter().enumerate().rev() {
            let cover = &mut covers[placed.theater as usize][placed.seat];
            let own = if placed.face_down { face_down[placed.seat] } else { setup[placed.card].strength };
            strengths.cards[place] = cover.unwrap_or(own);
            strengths.totals[placed.theater as usize][placed.seat] += strengths.cards[place];
            if let Some(Ability::SetCoveredStrength { strength }) = placed.ability(setup) {
                cover.get_or_insert(strength);
            }
        }
        strengths
    }
}
