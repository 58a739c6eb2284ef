//! What a seat or a spectator sees.

use quarterdeck_cards::catalogue::CardId;
use serde::Serialize;
use utoipa::ToSchema;

use super::action::Point;
use super::setup::{CopyId, Place, PlaceId, PlaceKind, SeatPlaces, Setup};
use super::state::{Counter, Ending, Handle, Piece, Request, Stack, State, TableCard, is_default};
use super::viewers::Viewers;
use crate::engine::{Seat, Seats};

#[derive(Serialize, ToSchema)]
pub(super) struct View {
    /// In order of `id`, from 0. The list is the same throughout a game.
    places: Vec<PlaceView>,
    /// By seat.
    players: Vec<PlayerView>,
    turn: TurnView,
    phases: Vec<String>,
    opening_hand: u16,
    /// The move that `undo` would take back.
    #[schema(required)]
    undo: Option<UndoView>,
    #[schema(required)]
    proposal: Option<ProposalView>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Place)]
struct PlaceView {
    id: PlaceId,
    kind: PlaceKind,
    /// Null for a shared one.
    #[schema(required)]
    seat: Option<Seat>,
    name: String,
    face_up: bool,
    count: usize,
    /// On the table, every card. Elsewhere those that the viewer sees, top first.
    cards: Vec<CardView>,
    /// Who is looking at cards of a face-down pile or of another's hand.
    looking: Seats,
}

/// A card or token. Whatever is false, empty or zero is left out.
#[derive(Serialize, ToSchema)]
#[schema(as = Card)]
struct CardView {
    handle: Handle,
    /// Left out if the viewer does not see it, and for a token that has only a name.
    #[serde(skip_serializing_if = "is_default")]
    #[schema(nullable = false)]
    card: Option<CardId>,
    /// The seat whose deck held it. Left out if the viewer does not see it, and for a token.
    #[serde(skip_serializing_if = "is_default")]
    #[schema(nullable = false)]
    owner: Option<Seat>,
    /// In a face-down pile: how many cards lie above it.
    #[serde(skip_serializing_if = "is_default")]
    position: usize,
    /// Only on the table.
    #[serde(skip_serializing_if = "is_default")]
    #[schema(nullable = false)]
    at: Option<Point>,
    #[serde(skip_serializing_if = "is_default")]
    face_down: bool,
    /// Whether it shows its back face.
    #[serde(skip_serializing_if = "is_default")]
    back: bool,
    #[serde(skip_serializing_if = "is_default")]
    degrees: u16,
    #[serde(skip_serializing_if = "is_default")]
    #[schema(nullable = false)]
    attached_to: Option<Handle>,
    #[serde(skip_serializing_if = "is_default")]
    counters: Vec<Counter>,
    #[serde(skip_serializing_if = "is_default")]
    token: bool,
    /// Of a token that copies no card.
    #[serde(skip_serializing_if = "is_default")]
    #[schema(nullable = false)]
    name: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Player)]
struct PlayerView {
    places: SeatPlaces,
    counters: Vec<Counter>,
    /// Whether the seat has resigned or run out of time. Its cards stay where they were.
    has_left: bool,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Turn)]
struct TurnView {
    /// Counted from 1.
    number: u32,
    seat: Seat,
    /// An index into `phases`, if there are any.
    phase: u8,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Undo)]
struct UndoView {
    /// How many versions of the game have come since.
    versions_ago: u32,
    needs_consent: bool,
}

/// What one seat has asked the others to agree to. Play goes on meanwhile.
#[derive(Serialize, ToSchema)]
#[schema(as = Proposal)]
struct ProposalView {
    seat: Seat,
    request: RequestView,
    waiting_for: Seats,
}

#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = Request)]
enum RequestView {
    Undo { versions_ago: u32 },
    Result { winners: Seats },
    Restart,
}

impl View {
    pub(super) fn new(setup: &Setup, state: &State, viewer: Option<Seat>) -> Self {
        let place = |(id, place)| PlaceView::new(setup, id, place, &state[id], viewer);
        let mut places: Vec<_> = setup.numbered_places().map(place).collect();
        for (handle, card) in &state.table {
            let place = &mut places[usize::from(card.place.0)];
            place.count += 1;
            place.cards.push(CardView::on_table(setup, *handle, card, viewer));
        }
        let players = state.players.iter().zip(&setup.seats).map(|(player, places)| PlayerView {
            places: *places,
            counters: player.counters.clone(),
            has_left: player.has_left,
        });
        let undo = viewer.and_then(|seat| {
            let last = state[seat].undoable.last()?;
            let needs_consent = !state.must_consent(seat, last).is_empty();
            Some(UndoView { versions_ago: state.moves - last.made_at, needs_consent })
        });
        let proposal = state.proposal.map(|proposal| ProposalView {
            seat: proposal.seat,
            request: match proposal.request {
                Request::Undo { made_at } => RequestView::Undo { versions_ago: state.moves - made_at },
                Request::End(Ending::Restarted) => RequestView::Restart,
                Request::End(ending) => RequestView::Result { winners: ending.outcome().winners },
            },
            waiting_for: proposal.waiting_for,
        });
        Self {
            places,
            players: players.collect(),
            turn: TurnView { number: state.turn.number, seat: state.turn.seat, phase: state.turn.phase },
            phases: setup.phases.clone(),
            opening_hand: setup.opening_hand,
            undo,
            proposal,
        }
    }
}

impl PlaceView {
    fn new(setup: &Setup, id: PlaceId, place: &Place, stack: &Stack, viewer: Option<Seat>) -> Self {
        let has_positions = place.kind == PlaceKind::Pile && !place.is_face_up;
        let mut looking = Viewers::NOBODY;
        let mut cards = Vec::new();
        for (position, card) in stack.cards.iter().enumerate() {
            looking |= card.seen_by;
            if let Some(handle) = card.handle.filter(|_| card.seen_by.includes(viewer)) {
                let position = if has_positions { position } else { 0 };
                cards.push(CardView { position, ..CardView::of_copy(setup, handle, card.copy) });
            }
        }
        // The order of another's hand would tell when each card was drawn.
        if place.kind == PlaceKind::Hand && place.seat != viewer {
            cards.sort_by_key(|card| card.handle);
        }
        Self {
            id,
            kind: place.kind,
            seat: place.seat,
            name: place.name.clone(),
            face_up: place.is_face_up,
            count: stack.cards.len(),
            cards,
            looking: (looking - place.viewers()).seats(setup.seats.len()),
        }
    }
}

impl CardView {
    fn unknown(handle: Handle) -> Self {
        Self {
            handle,
            card: None,
            owner: None,
            position: 0,
            at: None,
            face_down: false,
            back: false,
            degrees: 0,
            attached_to: None,
            counters: Vec::new(),
            token: false,
            name: None,
        }
    }

    fn of_copy(setup: &Setup, handle: Handle, copy: CopyId) -> Self {
        let copy = setup[copy];
        Self { card: Some(setup[copy.card].id.clone()), owner: Some(copy.owner), ..Self::unknown(handle) }
    }

    fn on_table(setup: &Setup, handle: Handle, card: &TableCard, viewer: Option<Seat>) -> Self {
        let identity = match &card.piece {
            _ if !card.seen_by.includes(viewer) => Self::unknown(handle),
            Piece::Copy(copy) => Self::of_copy(setup, handle, *copy),
            Piece::CardToken(card) => Self { card: Some(setup[*card].id.clone()), ..Self::unknown(handle) },
            Piece::NamedToken(name) => Self { name: Some(name.clone()), ..Self::unknown(handle) },
        };
        Self {
            at: Some(Point { x: card.at.0, y: card.at.1 }),
            face_down: card.is_face_down,
            back: card.shows_back,
            degrees: card.degrees,
            attached_to: card.host,
            counters: card.counters.clone(),
            token: card.piece.is_token(),
            ..identity
        }
    }
}
