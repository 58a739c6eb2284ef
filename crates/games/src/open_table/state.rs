//! The full state of a table, secrets included. Its `_at` fields hold values of [`State::moves`].

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::setup::{CopyId, PinnedId, PlaceId, Setup};
use super::viewers::Viewers;
use crate::engine::{Chance, Outcome, Seat, Seats};

/// Names a card in an action. A card keeps it while it is on the table, and may get a new one elsewhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub(super) struct Handle(pub u32);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    /// How many moves and forfeits there have been.
    pub(super) moves: u32,
    /// By place. That of a part of the table stays empty.
    pub(super) stacks: Vec<Stack>,
    pub(super) table: BTreeMap<Handle, TableCard>,
    pub(super) players: Vec<Player>,
    pub(super) turn: Turn,
    /// By pinned card: who brought it or has been shown it. An undo does not take that back.
    pub(super) known_to: Vec<Viewers>,
    pub(super) proposal: Option<Proposal>,
    pub(super) ending: Option<Ending>,
}

/// A pile or a hand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Stack {
    /// Top first.
    pub(super) cards: Vec<StackCard>,
    /// When cards last came, went or changed places.
    pub(super) changed_at: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredCard", into = "StoredCard")]
pub(super) struct StackCard {
    pub(super) copy: CopyId,
    /// Set exactly while someone sees it.
    pub(super) handle: Option<Handle>,
    pub(super) seen_by: Viewers,
}

/// Most of a table's cards lie unseen, and each of those is stored as one number.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredCard {
    Unseen(CopyId),
    Seen(CopyId, Handle, Viewers),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct TableCard {
    pub(super) piece: Piece,
    /// The part of the table, and so who controls it.
    pub(super) place: PlaceId,
    pub(super) at: (u16, u16),
    pub(super) seen_by: Viewers,
    /// When it last moved or turned. Counters add up in any order, so they do not count.
    pub(super) changed_at: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_face_down: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) shows_back: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) degrees: u16,
    /// A card on the table that is not itself attached.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) host: Option<Handle>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) counters: Vec<Counter>,
}

/// What a thing on the table is. A token is always face up, and is gone once it leaves the table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Piece {
    Copy(CopyId),
    CardToken(PinnedId),
    NamedToken(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub(super) struct Counter {
    pub(super) name: String,
    pub(super) value: i32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Player {
    pub(super) counters: Vec<Counter>,
    pub(super) has_left: bool,
    pub(super) moves_made: u32,
    /// When the player last saw or showed something hidden. Undoing a move from before that needs consent.
    pub(super) saw_at: u32,
    /// The moves that can still be undone, oldest first.
    pub(super) undoable: Vec<Arc<Before>>,
    /// When the player last made or undid such a move.
    pub(super) acted_at: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Turn {
    /// Counted from 1.
    pub(super) number: u32,
    pub(super) seat: Seat,
    pub(super) phase: u8,
    pub(super) changed_at: u32,
}

/// All that one move changed, as it was before.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Before {
    pub(super) made_at: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) stacks: BTreeMap<PlaceId, Vec<StackCard>>,
    /// `None` for a card that was not on the table.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) table: BTreeMap<Handle, Option<TableCard>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) counters: Option<(Seat, Vec<Counter>)>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) turn: Option<Turn>,
}

/// What one seat has asked the others to agree to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Proposal {
    pub(super) seat: Seat,
    pub(super) request: Request,
    pub(super) waiting_for: Seats,
    pub(super) made_at: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Request {
    /// Of the move that was made then.
    Undo {
        made_at: u32,
    },
    End(Ending),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Ending {
    Agreed {
        winners: Seats,
    },
    Restarted,
    /// The one seat that is left wins, if there is one.
    Forfeited {
        winners: Seats,
    },
}

/// A card that a seat can name.
#[derive(Clone, Copy)]
pub(super) struct LocatedCard<'a> {
    pub(super) place: PlaceId,
    pub(super) seen_by: Viewers,
    pub(super) card: Option<PinnedId>,
    pub(super) on_table: Option<&'a TableCard>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Handle {
    /// Random, since a serial number would tell when a card was drawn.
    pub(super) fn random(chance: &mut dyn Chance) -> Self {
        Self(chance.below(i32::MAX as u32))
    }
}

impl State {
    /// Any card on the table, or one elsewhere that `seat` sees.
    pub(super) fn find(&self, setup: &Setup, handle: Handle, seat: Seat) -> Option<LocatedCard<'_>> {
        if let Some(card) = self.table.get(&handle) {
            let pinned = card.piece.card(setup);
            return Some(LocatedCard {
                place: card.place,
                seen_by: card.seen_by,
                card: pinned,
                on_table: Some(card),
            });
        }
        let (place, index) = self.find_in_stacks(handle)?;
        let StackCard { copy, seen_by, .. } = self[place].cards[index];
        let found = LocatedCard { place, seen_by, card: Some(setup[copy].card), on_table: None };
        seen_by.includes(Some(seat)).then_some(found)
    }

    pub(super) fn find_in_stacks(&self, handle: Handle) -> Option<(PlaceId, usize)> {
        (0..=u8::MAX).map(PlaceId).zip(&self.stacks).find_map(|(place, stack)| {
            Some((place, stack.cards.iter().position(|card| card.handle == Some(handle))?))
        })
    }

    pub(super) fn seats_where(&self, is_wanted: impl Fn(&Player) -> bool) -> Seats {
        Seat::all(self.players.len()).filter(|seat| is_wanted(&self[*seat])).collect()
    }

    pub(super) fn playing(&self) -> Seats {
        self.seats_where(|player| !player.has_left)
    }

    /// The first seat after this one, round the table, that is still playing.
    pub(super) fn seat_after(&self, seat: Seat) -> Seat {
        let playing = self.playing();
        playing.iter().find(|other| *other > seat).or(playing.first()).unwrap_or(seat)
    }

    /// The seats whose consent `seat` needs to undo a move.
    pub(super) fn must_consent(&self, seat: Seat, to: &Before) -> Seats {
        if self[seat].saw_at >= to.made_at { self.playing().without(seat) } else { Seats::NONE }
    }
}

impl Piece {
    pub(super) fn card(&self, setup: &Setup) -> Option<PinnedId> {
        match self {
            Self::Copy(copy) => Some(setup[*copy].card),
            Self::CardToken(card) => Some(*card),
            Self::NamedToken(_) => None,
        }
    }

    pub(super) fn is_token(&self) -> bool {
        !matches!(self, Self::Copy(_))
    }
}

impl Counter {
    /// `life` is the counter `Life`.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }
}

impl StackCard {
    pub(super) fn unseen(copy: CopyId) -> Self {
        Self { copy, handle: None, seen_by: Viewers::NOBODY }
    }
}

impl Before {
    pub(super) fn is_empty(&self) -> bool {
        self.stacks.is_empty() && self.table.is_empty() && self.counters.is_none() && self.turn.is_none()
    }

    /// Whether two moves changed any of the same things.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let counted = |before: &Self| before.counters.as_ref().map(|(seat, _)| *seat);
        self.stacks.keys().any(|place| other.stacks.contains_key(place))
            || self.table.keys().any(|handle| other.table.contains_key(handle))
            || (counted(self).is_some() && counted(self) == counted(other))
            || (self.turn.is_some() && other.turn.is_some())
    }
}

impl Ending {
    pub(super) fn outcome(self) -> Outcome {
        match self {
            Self::Agreed { winners } => Outcome { winners, reason: "agreed" },
            Self::Restarted => Outcome { winners: Seats::NONE, reason: "restarted" },
            Self::Forfeited { winners } => Outcome { winners, reason: "resigned" },
        }
    }
}

impl From<StoredCard> for StackCard {
    fn from(stored: StoredCard) -> Self {
        match stored {
            StoredCard::Unseen(copy) => Self::unseen(copy),
            StoredCard::Seen(copy, handle, seen_by) => Self { copy, handle: Some(handle), seen_by },
        }
    }
}

impl From<StackCard> for StoredCard {
    fn from(StackCard { copy, handle, seen_by }: StackCard) -> Self {
        handle.map_or(Self::Unseen(copy), |handle| Self::Seen(copy, handle, seen_by))
    }
}

impl Index<PlaceId> for State {
    type Output = Stack;

    fn index(&self, place: PlaceId) -> &Stack {
        &self.stacks[usize::from(place.0)]
    }
}

impl IndexMut<PlaceId> for State {
    fn index_mut(&mut self, place: PlaceId) -> &mut Stack {
        &mut self.stacks[usize::from(place.0)]
    }
}

impl Index<Seat> for State {
    type Output = Player;

    fn index(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }
}

impl IndexMut<Seat> for State {
    fn index_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.players[seat.index()]
    }
}
