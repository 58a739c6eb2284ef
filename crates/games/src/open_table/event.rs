//! What happened in a move.

use quarterdeck_cards::catalogue::CardId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::setup::{PlaceId, Setup};
use super::state::{Piece, is_default};
use super::viewers::Viewers;
use crate::engine::{Seat, Seats};

/// `seat` is the seat that acted. Sliding a card on the table and sorting a hand are not logged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Event {
    /// `seat` is whose turn it is.
    TurnBegan {
        seat: Seat,
        number: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        passed_by: Option<Seat>,
    },
    PhaseSet {
        seat: Seat,
        phase: u8,
    },
    Drew {
        seat: Seat,
        from: PlaceId,
        cards: Cards,
    },
    Mulliganed {
        seat: Seat,
        returned: usize,
    },
    Shuffled {
        seat: Seat,
        place: PlaceId,
    },
    Moved {
        seat: Seat,
        from: PlaceId,
        to: PlaceId,
        cards: Cards,
        #[serde(default, skip_serializing_if = "is_default")]
        picked: Option<Picked>,
        /// Where in a pile: 0 is the top, and -1 the bottom.
        #[serde(default, skip_serializing_if = "is_default")]
        position: Option<i16>,
        /// Whether they landed face down on the table.
        #[serde(default, skip_serializing_if = "is_default")]
        face_down: bool,
    },
    Flipped {
        seat: Seat,
        cards: Cards,
        face_down: bool,
    },
    TurnedOver {
        seat: Seat,
        cards: Cards,
        back: bool,
    },
    Rotated {
        seat: Seat,
        cards: Cards,
        degrees: u16,
    },
    Attached {
        seat: Seat,
        cards: Cards,
        to: Cards,
    },
    Detached {
        seat: Seat,
        cards: Cards,
    },
    Looked {
        seat: Seat,
        pile: PlaceId,
        count: usize,
    },
    Searched {
        seat: Seat,
        pile: PlaceId,
    },
    Peeked {
        seat: Seat,
        count: usize,
    },
    StoppedLooking {
        seat: Seat,
        place: PlaceId,
    },
    /// Without `to`, to everyone.
    Revealed {
        seat: Seat,
        from: PlaceId,
        cards: Cards,
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<Seat>,
    },
    CardCounterChanged {
        seat: Seat,
        cards: Cards,
        name: String,
        amount: i32,
    },
    SeatCounterChanged {
        seat: Seat,
        of: Seat,
        name: String,
        amount: i32,
        value: i32,
    },
    TokensCreated {
        seat: Seat,
        cards: Cards,
    },
    TokensRemoved {
        seat: Seat,
        cards: Cards,
    },
    Rolled {
        seat: Seat,
        sides: u16,
        results: Vec<u16>,
    },
    CoinsTossed {
        seat: Seat,
        heads: Vec<bool>,
    },
    Said {
        seat: Seat,
        message: String,
    },
    UndoProposed {
        seat: Seat,
    },
    Undone {
        seat: Seat,
    },
    ResultProposed {
        seat: Seat,
        winners: Seats,
    },
    RestartProposed {
        seat: Seat,
    },
    Accepted {
        seat: Seat,
    },
    Declined {
        seat: Seat,
    },
    /// What the proposal was about has changed.
    ProposalLapsed,
}

/// How cards were taken without being named.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Picked {
    Top,
    Bottom,
    AtRandom,
}

/// Some cards, of which the reader is told those that it may know. They are sorted, since their order may be secret.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub(super) struct Cards {
    pub(super) count: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ids: Vec<CardId>,
    /// The names of tokens that copy no card.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) tokens: Vec<String>,
}

/// A card that an event is about, with who is told what it is.
pub(super) type Mention = (Piece, Viewers);

impl Cards {
    pub(super) fn new(setup: &Setup, mentions: &[Mention], viewer: Option<Seat>) -> Self {
        let mut cards = Self { count: mentions.len(), ..Self::default() };
        for (piece, _) in mentions.iter().filter(|(_, told)| told.includes(viewer)) {
            match piece {
                Piece::NamedToken(name) => cards.tokens.push(name.clone()),
                _ => cards.ids.extend(piece.card(setup).map(|card| setup[card].id.clone())),
            }
        }
        cards.ids.sort();
        cards.tokens.sort();
        cards
    }
}
