//! What a seat or a spectator sees, built by listing what is visible.

use serde::Serialize;
use utoipa::ToSchema;

use super::board::Readiness;
use super::card::Kind;
use super::effects::{Flow, ability_text};
use super::grid::{Coordinates, ROWS, Space};
use super::reader::StateReader;
use super::setup::{CardIndex, Tier};
use super::state::{BASE_SLOTS, Phase};
use crate::engine::Seat;
use quarterdeck_cards::catalogue::CardId;

/// A naval game as one seat or a spectator sees it.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct View {
    pub tier: Tier,
    /// Counts both players' turns from 1. It is 0 while bases are placed.
    pub turn: u16,
    /// A round is one turn each.
    pub round: u16,
    pub phase: Phase,
    /// Whose turn it is. While there is a `choice`, the seat that has to make it.
    pub active_seat: Seat,
    /// Who took the first turn.
    pub first_seat: Seat,
    /// Who makes the choices of this round's environment card.
    pub priority_seat: Seat,
    /// Whether both seats draw from one deck, whose size both then show.
    pub shared_deck: bool,
    pub board: Board,
    /// By seat.
    pub players: Vec<Player>,
    pub environment: Environment,
    /// The space to be picked in the `setup` and `environment` phases.
    pub choice: Option<Choice>,
}

/// The grid. Each seat's port is its nearest row, and its cove its nearest two.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct Board {
    pub rows: u8,
    pub columns: u8,
    pub units: Vec<Unit>,
    /// Spaces that nothing can enter.
    pub blocked: Vec<Coordinates>,
    /// The way that vessels in the neutral row drift at the start of each turn.
    pub current: Option<Flow>,
}

/// A card on the board, with its numbers after every modifier. Null stands for what is face down.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct Unit {
    pub at: Coordinates,
    pub seat: Seat,
    pub card: Option<CardId>,
    /// The card's type.
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub rank: u8,
    pub face_down: bool,
    pub attack: Option<u16>,
    pub defense: Option<u16>,
    /// The unit is destroyed when this reaches its defense.
    pub damage: u16,
    pub movement: u16,
    /// Compass points as the owner sees them: `n` is toward the enemy, and `e` to the owner's right.
    pub arrows: Vec<&'static str>,
    /// The charges that it has left.
    pub energy: Option<u8>,
    /// The text of each ability, in the order that `use_ability` counts them.
    pub abilities: Vec<String>,
    pub readiness: Readiness,
    /// Whether it will be stalled in its owner's next turn.
    pub stalls_next_turn: bool,
}

/// One seat's port, stars and cards.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct Player {
    pub port_hp: u8,
    pub stars: Stars,
    pub hand_size: usize,
    pub deck_size: usize,
    /// Oldest first.
    pub discard: Vec<CardId>,
    /// For its owner only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand: Option<Vec<CardId>>,
    /// The craft that are not in play.
    pub support_deck: Vec<Reserve>,
    /// The base that the seat brought, whether or not it stands.
    pub base: Option<CardId>,
    /// The slots that its base has left, during the seat's own turn.
    pub base_slots: Option<u8>,
}

/// A seat's five stars. Those that are not face up pay for nothing.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct Stars {
    pub face_up: u8,
    pub ready: u8,
}

/// The copies of one craft in a support deck.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct Reserve {
    pub card: CardId,
    pub count: u32,
}

/// The environment cards, Alternate Rules included.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct Environment {
    pub deck_size: usize,
    /// Oldest first.
    pub in_play: Vec<Condition>,
    pub discard: Vec<CardId>,
}

/// An environment card in play.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct Condition {
    pub card: CardId,
    /// Counting this round. Null for the rest of the game.
    pub rounds_left: Option<u8>,
}

/// A space that a seat has to pick, with `place_base` or `choose`.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct Choice {
    pub seat: Seat,
    /// The base to be placed, or the environment card that asks.
    pub card: CardId,
    pub spaces: Vec<Coordinates>,
}

impl View {
    pub fn new(reader: StateReader, viewer: Option<Seat>) -> Self {
        let StateReader { setup, state, .. } = reader;
        let in_play = &state.environment.in_play;
        Self {
            tier: setup.tier,
            turn: state.turn,
            round: state.round(),
            phase: state.phase,
            active_seat: state.decider,
            first_seat: state.first,
            priority_seat: state.priority(),
            shared_deck: setup.shared_deck,
            board: Board {
                rows: ROWS,
                columns: setup.width,
                units: state.board.occupied().map(|at| Unit::new(reader, at, viewer)).collect(),
                blocked: in_play.iter().filter_map(|played| played.blocked).map(Coordinates::from).collect(),
                current: in_play.iter().rev().find_map(|played| setup[played.card].current()),
            },
            players: Seat::all(2).map(|seat| Player::new(reader, seat, viewer)).collect(),
            environment: Environment {
                deck_size: state.environment.deck.len(),
                in_play: in_play
                    .iter()
                    .map(|played| Condition { card: setup.id(played.card), rounds_left: played.rounds_left })
                    .collect(),
                discard: ids(reader, &state.environment.discard),
            },
            choice: Choice::new(reader),
        }
    }
}

fn ids(reader: StateReader, cards: &[CardIndex]) -> Vec<CardId> {
    cards.iter().map(|card| reader.setup.id(*card)).collect()
}

impl Unit {
    fn new(reader: StateReader, at: Space, viewer: Option<Seat>) -> Self {
        let piece = &reader.state.board[at];
        let card = reader.card_at(at);
        let numbers = reader.numbers(at);
        let known = !piece.face_down || viewer == Some(piece.seat);
        Self {
            at: at.into(),
            seat: piece.seat,
            card: known.then(|| reader.setup.id(piece.card)),
            kind: card.kind.name(),
            rank: card.rank,
            face_down: piece.face_down,
            attack: known.then_some(numbers.attack),
            defense: known.then_some(numbers.defense),
            damage: piece.damage,
            movement: numbers.movement,
            arrows: card.arrows.names().collect(),
            energy: known.then_some(card.energy - piece.energy_spent),
            abilities: card
                .abilities()
                .filter(|_| known)
                .map(|ability| ability_text(card, ability))
                .collect(),
            readiness: piece.readiness,
            stalls_next_turn: piece.stalls,
        }
    }
}

impl Player {
    fn new(reader: StateReader, seat: Seat, viewer: Option<Seat>) -> Self {
        let StateReader { setup, state, .. } = reader;
        let player = state.player(seat);
        let has_turn = state.decider == seat && matches!(state.phase, Phase::Launch | Phase::Move);
        let slots = |base| if reader.is_crewed(base) { BASE_SLOTS - state.used.base_slots } else { 0 };
        Self {
            port_hp: player.port_hp,
            stars: Stars { face_up: player.stars_face_up, ready: player.stars_ready },
            hand_size: player.hand.len(),
            deck_size: state.player(setup.deck_holder(seat)).deck.len(),
            discard: ids(reader, &player.discard),
            hand: (viewer == Some(seat)).then(|| ids(reader, &player.hand)),
            support_deck: reader
                .support_deck(seat)
                .map(|(card, count)| Reserve { card: setup.id(card), count })
                .collect(),
            base: setup.fleets[seat.index()].base.map(|card| setup.id(card)),
            base_slots: reader.find(seat, Kind::Base).filter(|_| has_turn).map(slots),
        }
    }
}

impl Choice {
    fn new(reader: StateReader) -> Option<Self> {
        let StateReader { setup, state, .. } = reader;
        let card = match state.phase {
            _ if state.is_over() => return None,
            Phase::Setup => setup.fleets[state.decider.index()].base?,
            Phase::Environment => state.environment.in_play[state.environment.pending()?].card,
            Phase::Launch | Phase::Move => return None,
        };
        let spaces = reader.pending_choices().map(Coordinates::from).collect();
        Some(Self { seat: state.decider, card: setup.id(card), spaces })
    }
}
