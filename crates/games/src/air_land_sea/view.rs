//! What a seat or a spectator sees.

use serde::Serialize;
use utoipa::ToSchema;

use super::board::Strengths;
use super::cards::Theater;
use super::setup::Setup;
use super::state::{self, State, Step};
use super::war::{BattleEnd, BattleResult, Scoring};
use crate::engine::Seat;
use quarterdeck_cards::catalogue::CardId;

/// A war of Air, Land & Sea. Once it is over, its last battle stays on the table.
#[derive(Debug, Serialize, ToSchema)]
pub(super) struct View {
    /// Each seat's points.
    scores: Vec<u8>,
    scoring: Scoring,
    /// The points that win the war.
    target: u8,
    /// Counts from 1.
    battle: u8,
    /// Who began this battle, and wins its ties.
    first_player: Seat,
    /// Whose turn it is. A `pending` choice may be the other seat's.
    active_seat: Seat,
    /// From left to right. The two ends are not adjacent.
    theaters: Vec<Front>,
    /// By seat.
    players: Vec<Player>,
    deck_size: u8,
    /// The ability that waits for a choice.
    #[schema(required)]
    pending: Option<Pending>,
    /// The cards whose instant abilities come after it, in order.
    queue: Vec<CardId>,
    /// How the latest finished battle ended.
    #[schema(required)]
    last_battle: Option<BattleResult>,
}

/// A theater and the cards in it.
#[derive(Debug, Serialize, ToSchema)]
struct Front {
    theater: Theater,
    /// Who would take it if the battle ended now.
    controller: Seat,
    /// By seat.
    sides: Vec<Side>,
}

/// One seat's part of a theater.
#[derive(Debug, Serialize, ToSchema)]
struct Side {
    /// The total, `support` included.
    strength: u8,
    /// What abilities in the theaters next door add.
    support: u8,
    /// From the bottom up: a spot's `index` is a place in this list, and only the last is uncovered.
    cards: Vec<TableCard>,
}

/// A card in a theater.
#[derive(Debug, Serialize, ToSchema)]
struct TableCard {
    /// Null while it is face down, for all but its owner.
    #[schema(required)]
    card: Option<CardId>,
    face_down: bool,
    /// What it counts for now.
    strength: u8,
}

/// What a seat holds.
#[derive(Debug, Serialize, ToSchema)]
struct Player {
    hand_size: u8,
    /// There for its owner only.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    hand: Option<Vec<CardId>>,
    /// Whether the seat's next play may go face up in any theater.
    air_drop: bool,
    /// What the opponent would score if the seat withdrew with this hand.
    withdrawal_points: u8,
}

/// An ability that waits for a choice.
#[derive(Debug, Serialize, ToSchema)]
struct Pending {
    /// Who chooses.
    seat: Seat,
    /// The card whose ability it is.
    source: CardId,
    choice: Choice,
    /// Whether `decline` is allowed.
    optional: bool,
    /// For `reinforce`, the card taken from the deck. Null for all but the chooser.
    #[schema(required)]
    card: Option<CardId>,
}

/// The action that answers an ability. `play` asks for `deploy` or `improvise`.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Choice {
    Flip,
    Reinforce,
    Transport,
    Redeploy,
    Play,
}

impl View {
    pub(super) fn new(setup: &Setup, state: &State, viewer: Option<Seat>) -> Self {
        let strengths = state.board.strengths(setup);
        let front = |theater| Front {
            theater,
            controller: strengths.controller(theater, state.first_player),
            sides: Seat::all(2)
                .map(|seat| Side::new(setup, state, &strengths, theater, seat, viewer))
                .collect(),
        };
        let player = |seat: Seat| Player {
            hand_size: state.hands[seat].count(),
            hand: (viewer == Some(seat))
                .then(|| state.hands[seat].iter().map(|card| setup.id(card)).collect()),
            air_drop: state.air_drops[seat],
            withdrawal_points: setup.scoring.points(state, BattleEnd::Withdrawal(seat)),
        };
        Self {
            scores: state.scores.into(),
            scoring: setup.scoring,
            target: setup.scoring.target(),
            battle: state.battle,
            first_player: state.first_player,
            active_seat: state.active,
            theaters: state.board.row.map(front).into(),
            players: Seat::all(2).map(player).collect(),
            deck_size: state.deck.len() as u8,
            pending: state.pending.map(|pending| Pending::new(setup, pending, viewer)),
            queue: state.queue.iter().map(|card| setup.id(*card)).collect(),
            last_battle: state.last_battle,
        }
    }
}

impl Side {
    fn new(
        setup: &Setup,
        state: &State,
        strengths: &Strengths,
        theater: Theater,
        seat: Seat,
        viewer: Option<Seat>,
    ) -> Self {
        let cards = state.board.pile(seat, theater).map(|place| {
            let placed = state.board.cards[place];
            let card = (!placed.face_down || viewer == Some(seat)).then(|| setup.id(placed.card));
            TableCard { card, face_down: placed.face_down, strength: strengths.cards[place] }
        });
        Self {
            strength: strengths.totals[theater as usize][seat],
            support: strengths.support[theater as usize][seat],
            cards: cards.collect(),
        }
    }
}

impl Pending {
    fn new(setup: &Setup, pending: state::Pending, viewer: Option<Seat>) -> Self {
        let (choice, drawn) = match pending.step {
            Step::Flip { .. } | Step::FlipOwn { .. } => (Choice::Flip, None),
            Step::Reinforce { drawn, .. } => (Choice::Reinforce, Some(drawn)),
            Step::Transport => (Choice::Transport, None),
            Step::Redeploy => (Choice::Redeploy, None),
            Step::Play => (Choice::Play, None),
        };
        Self {
            seat: pending.seat,
            source: setup.id(pending.source),
            optional: matches!(choice, Choice::Transport | Choice::Redeploy),
            choice,
            card: drawn.filter(|_| viewer == Some(pending.seat)).map(|card| setup.id(card)),
        }
    }
}
