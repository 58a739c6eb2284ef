//! Moves as clients write them.

use quarterdeck_cards::catalogue::CardId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::setup::PlaceId;
use super::state::{Handle, is_default};
use crate::engine::Seat;

/// The centre of a card, in thousandths of its part of the table, from the corner at its player's far left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Point {
    #[schema(maximum = 1000)]
    pub(super) x: u16,
    #[schema(maximum = 1000)]
    pub(super) y: u16,
}

impl Point {
    pub(super) const MAX: u16 = 1000;
}

/// Any seat may act at any time. It may handle the cards that it sees, and any card in its own places and the
/// shared ones.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    /// Takes cards from the top of a pile into the hand, or as many as are left.
    Draw {
        /// 1 by default.
        #[serde(default = "one")]
        #[schema(minimum = 1, maximum = 3000)]
        count: u16,
        /// By default, the seat's `draw_pile`.
        #[serde(default, skip_serializing_if = "is_default")]
        from: Option<PlaceId>,
    },
    /// Shuffles the hand into the draw pile, and draws a new one.
    Mulligan {
        /// By default the opening hand, or where there is none, as many as were in the hand.
        #[serde(default, skip_serializing_if = "is_default")]
        count: Option<u16>,
    },
    /// Shuffles a pile or the hand. Whoever was looking at it stops.
    Shuffle {
        place: PlaceId,
    },
    /// Moves cards to a place, or within it. A token that leaves the table is gone.
    Move {
        cards: Vec<Handle>,
        to: PlaceId,
        /// In a pile or a hand: 0 is the top, 1 is below it, and -1 is the bottom. The first card ends up highest.
        /// By default the top of a pile, and the end of a hand.
        #[serde(default, skip_serializing_if = "is_default")]
        position: Option<i16>,
        /// On the table: a point for each card. One without a point takes a free spot.
        #[serde(default, skip_serializing_if = "is_default")]
        at: Vec<Point>,
        /// On the table. By default a card that is there stays as it is, and any other lands face up.
        #[serde(default, skip_serializing_if = "is_default")]
        face_down: Option<bool>,
    },
    /// As `move`, for the top cards of a pile, or for cards of the hand picked at random. It moves as many as
    /// there are.
    MoveFrom {
        from: PlaceId,
        /// 1 by default.
        #[serde(default = "one")]
        #[schema(minimum = 1, maximum = 3000)]
        count: u16,
        /// Takes them from the bottom instead.
        #[serde(default, skip_serializing_if = "is_default")]
        bottom: bool,
        to: PlaceId,
        #[serde(default, skip_serializing_if = "is_default")]
        position: Option<i16>,
        #[serde(default, skip_serializing_if = "is_default")]
        at: Vec<Point>,
        #[serde(default, skip_serializing_if = "is_default")]
        face_down: Option<bool>,
    },
    /// Gives control of cards to a seat, by moving them to its part of the table.
    HandOver {
        cards: Vec<Handle>,
        to: Seat,
    },
    /// Turns cards on the table face down, or face up.
    Flip {
        cards: Vec<Handle>,
        face_down: bool,
    },
    /// Turns two-faced cards on the table to their back face, or to their front.
    TurnOver {
        cards: Vec<Handle>,
        back: bool,
    },
    /// Sets how far cards on the table are turned clockwise.
    Rotate {
        cards: Vec<Handle>,
        /// 0, 90, 180 or 270.
        degrees: u16,
    },
    /// Attaches cards on the table to another, or without `to` detaches them.
    Attach {
        cards: Vec<Handle>,
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<Handle>,
    },
    /// Shows the seat the top cards of a pile. To reorder them, `move` them to the same pile.
    Look {
        pile: PlaceId,
        #[schema(minimum = 1, maximum = 3000)]
        count: u16,
    },
    /// Shows the seat a whole pile.
    Search {
        pile: PlaceId,
    },
    /// Shows the seat face-down cards on the table.
    Peek {
        cards: Vec<Handle>,
    },
    /// Ends the seat's sight of a pile or a hand. In a place of its own, it ends everyone else's too.
    StopLooking {
        place: PlaceId,
    },
    /// Shows cards that the seat sees to one seat, or without `to` to everyone.
    Reveal {
        cards: Vec<Handle>,
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<Seat>,
    },
    /// Shows the top cards of a pile, or without `count` a whole pile or hand, to one seat or to everyone.
    RevealFrom {
        from: PlaceId,
        #[serde(default, skip_serializing_if = "is_default")]
        count: Option<u16>,
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<Seat>,
    },
    /// Adds to a counter on each of some cards on the table. A negative amount takes away.
    ChangeCardCounter {
        cards: Vec<Handle>,
        name: String,
        amount: i32,
    },
    /// Adds to a counter of any seat.
    ChangeSeatCounter {
        seat: Seat,
        name: String,
        amount: i32,
    },
    /// Puts tokens on the seat's part of the table. Give either `name` or `card`.
    CreateToken {
        #[serde(default, skip_serializing_if = "is_default")]
        name: Option<String>,
        /// Any of the game's cards that the seat knows of, which the tokens are copies of.
        #[serde(default, skip_serializing_if = "is_default")]
        card: Option<CardId>,
        /// 1 by default.
        #[serde(default = "one")]
        #[schema(minimum = 1, maximum = 50)]
        count: u16,
        #[serde(default, skip_serializing_if = "is_default")]
        at: Vec<Point>,
    },
    Roll {
        #[schema(minimum = 2, maximum = 1000)]
        sides: u16,
        /// 1 by default.
        #[serde(default = "one")]
        #[schema(minimum = 1, maximum = 50)]
        count: u16,
    },
    TossCoin {
        /// 1 by default.
        #[serde(default = "one")]
        #[schema(minimum = 1, maximum = 50)]
        count: u16,
    },
    /// Starts the next turn, which by default is the next seat's.
    PassTurn {
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<Seat>,
    },
    SetPhase {
        /// An index into the view's `phases`.
        phase: u8,
    },
    /// Says one line to everyone, spectators included.
    Chat {
        #[schema(max_length = 500)]
        message: String,
    },
    /// Takes back the seat's last move. Once something hidden has been seen, it asks the others first.
    Undo {},
    /// Asks the others to end the game. With no winners it is a draw.
    ProposeResult {
        winners: Vec<Seat>,
    },
    /// Asks the others to end the game without a result, so that a rematch can start with the latest cards.
    ProposeRestart {},
    Accept {},
    /// Turns the proposal down, or withdraws one's own.
    Decline {},
}

fn one() -> u16 {
    1
}
