//! Moves as clients write them, and as the rules hold them once checked.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::board::{Board, BoardIndex, Spot};
use super::cards::{Card, Theater};
use super::setup::Setup;
use quarterdeck_cards::catalogue::CardId;

/// A turn is one of `deploy`, `improvise` and `withdraw`. The rest answer the view's `pending`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    /// Plays a card from hand face up, to its own theater unless an ability allows another.
    Deploy { card: CardId, theater: Theater },
    /// Plays a card from hand face down, to any theater.
    Improvise { card: CardId, theater: Theater },
    /// Gives up this battle, though not the war.
    Withdraw {},
    /// Turns over an uncovered card.
    Flip { at: Spot },
    /// Plays the card just taken from the deck face down.
    Reinforce { theater: Theater },
    /// Moves one of your cards to the top of your pile in another theater.
    Transport { at: Spot, theater: Theater },
    /// Takes one of your face-down cards back into your hand. You must then play a card.
    Redeploy { at: Spot },
    /// Leaves an optional ability unused.
    Decline {},
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Move {
    Play { card: Card, theater: Theater, face_down: bool },
    Withdraw,
    Flip(BoardIndex),
    Reinforce(Theater),
    Transport(BoardIndex, Theater),
    Redeploy(BoardIndex),
    Decline,
}

impl Move {
    pub(super) fn action(self, setup: &Setup, board: &Board) -> Action {
        match self {
            Self::Play { card, theater, face_down: false } => {
                Action::Deploy { card: setup.id(card), theater }
            }
            Self::Play { card, theater, face_down: true } => {
                Action::Improvise { card: setup.id(card), theater }
            }
            Self::Withdraw => Action::Withdraw {},
            Self::Flip(place) => Action::Flip { at: board.spot(place) },
            Self::Reinforce(theater) => Action::Reinforce { theater },
            Self::Transport(place, theater) => Action::Transport { at: board.spot(place), theater },
            Self::Redeploy(place) => Action::Redeploy { at: board.spot(place) },
            Self::Decline => Action::Decline {},
        }
    }
}
