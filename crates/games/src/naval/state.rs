//! The full state of a game, secrets included. It is flat, so that copying it allocates nothing.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::board::Board;
use super::card::is_default;
use super::grid::Space;
use super::setup::CardIndex;
use crate::engine::{Outcome, Seat};

pub(super) const PORT_HP: u8 = 100;
pub(super) const STARS: u8 = 5;
pub(super) const BASE_SLOTS: u8 = 3;
pub(super) const MAX_DECK: usize = 60;
pub(super) const MAX_ENVIRONMENTS: usize = 10;

/// No card is ever added to a deck's own, so any pile has room for all that can reach it.
pub(super) type Pile = ArrayVec<CardIndex, MAX_DECK>;

/// What the game is waiting for. Reset and Draw happen by themselves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    /// A base is to be placed, before the first turn.
    #[default]
    Setup,
    /// The priority player is to make an environment card's choice.
    Environment,
    Launch,
    Move,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct State {
    /// Counts both players' turns from 1, and is 0 during setup.
    pub turn: u16,
    pub first: Seat,
    pub phase: Phase,
    /// The seat that the game waits for.
    pub decider: Seat,
    pub players: [Player; 2],
    pub board: Board,
    #[serde(default, skip_serializing_if = "is_default")]
    pub environment: Environment,
    #[serde(default, skip_serializing_if = "is_default")]
    pub used: Allowances,
    /// Whether a player could not make the draw of their turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decked_out: bool,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Player {
    pub port_hp: u8,
    pub stars_face_up: u8,
    pub stars_ready: u8,
    /// Sorted, so that it tells nothing of the order of draws and copies lie together.
    pub hand: Pile,
    /// The top card is last.
    pub deck: Pile,
    pub discard: Pile,
}

/// A bot clones the state for each move that it tries, and `ArrayVec` would clone a pile card by card.
impl Clone for Player {
    #[inline]
    fn clone(&self) -> Self {
        let copy = |pile: &Pile| {
            let mut copy = Pile::new();
            // Both have the same capacity, so it fits.
            let _ = copy.try_extend_from_slice(pile);
            copy
        };
        Self { hand: copy(&self.hand), deck: copy(&self.deck), discard: copy(&self.discard), ..*self }
    }
}

impl Player {
    pub fn add_to_hand(&mut self, card: CardIndex) {
        self.hand.insert(self.hand.partition_point(|held| *held < card), card);
    }

    pub fn remove_from_hand(&mut self, card: CardIndex) {
        if let Ok(place) = self.hand.binary_search(&card) {
            self.hand.remove(place);
        }
    }
}

/// How much has been used of what is limited in each turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Allowances {
    pub base_slots: u8,
    pub base_battle: bool,
    pub base_draw: bool,
    pub stars_readied: u8,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Environment {
    /// The top card is last.
    pub deck: ArrayVec<CardIndex, MAX_ENVIRONMENTS>,
    /// Oldest first.
    pub in_play: ArrayVec<Condition, MAX_ENVIRONMENTS>,
    pub discard: ArrayVec<CardIndex, MAX_ENVIRONMENTS>,
}

impl Environment {
    /// The place in `in_play` of the next card that has yet to take effect.
    pub fn pending(&self) -> Option<usize> {
        self.in_play.iter().position(|condition| condition.pending)
    }
}

/// An environment card in play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Condition {
    pub card: CardIndex,
    /// Counting this round; `None` for the rest of the game.
    pub rounds_left: Option<u8>,
    pub blocked: Option<Space>,
    pub pending: bool,
}

impl State {
    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    pub fn player_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.players[seat.index()]
    }

    pub fn round(&self) -> u16 {
        self.turn.div_ceil(2)
    }

    /// Whose turn it is, or is about to be.
    pub fn active(&self) -> Seat {
        self.alternating(self.turn)
    }

    pub fn priority(&self) -> Seat {
        self.alternating(self.round())
    }

    fn alternating(&self, count: u16) -> Seat {
        if count.saturating_sub(1).is_multiple_of(2) { self.first } else { self.first.opponent() }
    }

    pub fn is_over(&self) -> bool {
        self.decked_out || self.players.iter().any(|player| player.port_hp == 0)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let leads = |seat: &Seat| self.player(*seat).port_hp > self.player(seat.opponent()).port_hp;
        self.is_over().then(|| Outcome {
            winners: Seat::all(2).filter(leads).collect(),
            reason: if self.decked_out { "deck_out" } else { "port_destroyed" },
        })
    }
}
