//! The full state of a war, secrets included.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::board::{Board, BoardIndex};
use super::cards::{CARDS, Card, Cards, Theater};
use super::war::BattleResult;
use crate::engine::Seat;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    pub(super) scores: [u8; 2],
    pub(super) victor: Option<Seat>,
    pub(super) last_battle: Option<BattleResult>,
    /// Counts from 1.
    pub(super) battle: u8,
    pub(super) first_player: Seat,
    /// Whose turn it is, even while the other seat makes a choice.
    pub(super) active: Seat,
    pub(super) board: Board,
    pub(super) hands: [Cards; 2],
    /// The top card is last.
    pub(super) deck: ArrayVec<InDeck, CARDS>,
    /// By seat, whether its next play may go face up in any theater.
    pub(super) air_drops: [bool; 2],
    pub(super) pending: Option<Pending>,
    /// Face-up cards whose instant abilities have yet to begin, oldest first.
    pub(super) queue: ArrayVec<Card, CARDS>,
    /// Cards that have been face up and that anyone watching could still point to. No rule reads this:
    /// it lets bots remember what a person would.
    pub(super) exposed: Cards,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct InDeck {
    pub(super) card: Card,
    /// For a destroyed card, the seat that played it and so knows it.
    pub(super) lost_by: Option<Seat>,
}

/// An ability that has begun and waits for a choice.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Pending {
    pub(super) seat: Seat,
    pub(super) source: Card,
    pub(super) step: Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Flip {
        next_to: Option<Theater>,
    },
    FlipOwn {
        opponent_follows: bool,
    },
    Reinforce {
        drawn: Card,
        next_to: Theater,
    },
    Transport,
    Redeploy,
    /// The play that follows a card's return to hand.
    Play,
}

impl Pending {
    /// Whether the card at `place` can be chosen, leaving aside whether it is covered.
    pub(super) fn reaches(&self, board: &Board, place: BoardIndex) -> bool {
        let placed = board.cards[place];
        match self.step {
            Step::Flip { next_to } => {
                next_to.is_none_or(|theater| board.are_adjacent(theater, placed.theater))
            }
            Step::FlipOwn { .. } | Step::Transport => placed.seat == self.seat,
            Step::Redeploy => placed.seat == self.seat && placed.face_down,
            Step::Reinforce { .. } | Step::Play => false,
        }
    }

    /// The cards on the table that can be chosen.
    pub(super) fn targets(&self, board: &Board) -> impl Iterator<Item = BoardIndex> {
        let flips = matches!(self.step, Step::Flip { .. } | Step::FlipOwn { .. });
        (0..board.cards.len())
            .filter(move |&place| self.reaches(board, place) && !(flips && board.is_covered(place)))
    }
}

impl State {
    /// The seat that the war waits for.
    pub(super) fn decider(&self) -> Option<Seat> {
        self.victor.is_none().then(|| self.pending.map_or(self.active, |pending| pending.seat))
    }
}
