//! The units in play, and where they stand.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::card::is_default;
use super::effects::Modifier;
use super::grid::{Space, Spaces};
use super::setup::CardIndex;
use crate::engine::Seat;

/// Whether a unit still has its action.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Readiness {
    #[default]
    Ready,
    /// It came into play since its owner's last Reset.
    Arrived,
    Acted,
    /// A card has cost it this turn.
    Stalled,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Piece {
    pub card: CardIndex,
    pub seat: Seat,
    #[serde(skip_serializing_if = "is_default")]
    pub readiness: Readiness,
    #[serde(skip_serializing_if = "is_default")]
    pub face_down: bool,
    /// Whether it loses its owner's next turn.
    #[serde(skip_serializing_if = "is_default")]
    pub stalls: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub damage: u16,
    #[serde(skip_serializing_if = "is_default")]
    pub energy_spent: u8,
    /// Ends with the turn.
    #[serde(skip_serializing_if = "is_default")]
    pub boost: Modifier,
    /// Stays while the unit does.
    #[serde(skip_serializing_if = "is_default")]
    pub refit: Modifier,
}

impl Piece {
    pub fn new(card: CardIndex, seat: Seat) -> Self {
        Self { card, seat, readiness: Readiness::Arrived, ..Self::default() }
    }
}

/// Indexing is for occupied spaces; a vacant one holds a blank piece.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<(Space, Piece)>", into = "Vec<(Space, Piece)>")]
pub(super) struct Board {
    pieces: [Piece; Space::COUNT],
    held: [Spaces; 2],
}

impl Default for Board {
    fn default() -> Self {
        Self { pieces: [Piece::default(); Space::COUNT], held: [Spaces::NONE; 2] }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.occupied().map(|at| (at, &self[at]))).finish()
    }
}

impl Board {
    pub fn held_by(&self, seat: Seat) -> Spaces {
        self.held[seat.index()]
    }

    pub fn occupied(&self) -> Spaces {
        self.held[0] | self.held[1]
    }

    pub fn put(&mut self, at: Space, piece: Piece) {
        self[at] = piece;
        self.held[piece.seat.index()] = self.held_by(piece.seat) | at;
    }

    pub fn take(&mut self, at: Space) -> Piece {
        self.held = self.held.map(|held| held - at);
        std::mem::take(&mut self[at])
    }
}

impl Index<Space> for Board {
    type Output = Piece;

    fn index(&self, at: Space) -> &Piece {
        &self.pieces[at.index()]
    }
}

impl IndexMut<Space> for Board {
    fn index_mut(&mut self, at: Space) -> &mut Piece {
        &mut self.pieces[at.index()]
    }
}

impl From<Vec<(Space, Piece)>> for Board {
    fn from(pieces: Vec<(Space, Piece)>) -> Self {
        let mut board = Self::default();
        pieces.into_iter().for_each(|(at, piece)| board.put(at, piece));
        board
    }
}

impl From<Board> for Vec<(Space, Piece)> {
    fn from(board: Board) -> Self {
        board.occupied().map(|at| (at, board[at])).collect()
    }
}
