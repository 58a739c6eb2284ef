//! From battle to battle: dealing, scoring and the end of the war.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::board::Board;
use super::cards::{Card, Cards, Theater};
use super::event::Event;
use super::setup::Setup;
use super::state::{InDeck, State};
use crate::engine::{Audience, Chance, Events, Seat};

const HAND_SIZE: usize = 6;
/// What a withdrawal gives the opponent, by the cards left in hand: the first player's, then the second's.
const WITHDRAWAL_POINTS: [[u8; HAND_SIZE + 1]; 2] = [[6, 4, 3, 3, 2, 2, 2], [6, 6, 4, 3, 3, 2, 2]];

/// How a war is won. `standard` is to 12 points and `extended` to 18, with 6 for a battle that is played
/// out and fewer for an early withdrawal. `beginner` is to 3, with 1 for any battle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scoring {
    #[default]
    Standard,
    Extended,
    Beginner,
}

impl Scoring {
    pub(super) const fn target(self) -> u8 {
        match self {
            Self::Standard => 12,
            Self::Extended => 18,
            Self::Beginner => 3,
        }
    }

    /// What the winner of the current battle would score if it ended so.
    pub(super) fn points(self, state: &State, end: BattleEnd) -> u8 {
        match end {
            _ if self == Self::Beginner => 1,
            BattleEnd::PlayedOut => 6,
            BattleEnd::Withdrawal(seat) => {
                // A card that has just come back to hand is about to be played again.
                let held = usize::from(state.hands[seat].count()).min(HAND_SIZE);
                WITHDRAWAL_POINTS[usize::from(seat != state.first_player)][held]
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum BattleEnd {
    PlayedOut,
    Withdrawal(Seat),
}

/// How a battle ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub(super) struct BattleResult {
    /// Counts from 1.
    pub(super) battle: u8,
    pub(super) winner: Seat,
    /// What the winner scored.
    pub(super) points: u8,
    /// Whether the loser withdrew, in which case the theaters decided nothing.
    pub(super) withdrawal: bool,
    /// From left to right, as they stood at the end.
    pub(super) theaters: [TheaterResult; 3],
}

/// How a theater stood when a battle ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub(super) struct TheaterResult {
    pub(super) theater: Theater,
    /// By seat.
    #[schema(value_type = Vec<u8>, min_items = 2, max_items = 2)]
    pub(super) strengths: [u8; 2],
    pub(super) controller: Seat,
}

pub(super) fn start(setup: &Setup, chance: &mut dyn Chance, events: &mut Events<Event>) -> State {
    let mut row = Theater::ALL;
    chance.shuffle(&mut row);
    let first_player = Seat(chance.below(2) as u8);
    deal(setup, 1, row, first_player, chance, events)
}

/// A battle about to begin, in a war without a score.
fn deal(
    setup: &Setup,
    battle: u8,
    row: [Theater; 3],
    first_player: Seat,
    chance: &mut dyn Chance,
    events: &mut Events<Event>,
) -> State {
    let mut cards = Card::all();
    chance.shuffle(&mut cards);
    let hands: [Cards; 2] =
        [0, 1].map(|seat| cards[seat * HAND_SIZE..][..HAND_SIZE].iter().copied().collect());
    events.public(|| Event::BattleStarted { battle, theaters: row, first_player });
    for seat in Seat::all(2) {
        let cards = || hands[seat].iter().map(|card| setup.id(card)).collect();
        events.tell(Audience::Only(seat), || Event::Dealt { seat, cards: cards() });
    }
    State {
        scores: [0; 2],
        victor: None,
        last_battle: None,
        battle,
        first_player,
        active: first_player,
        board: Board { row, cards: ArrayVec::new() },
        hands,
        deck: cards[2 * HAND_SIZE..].iter().map(|&card| InDeck { card, lost_by: None }).collect(),
        air_drops: [false; 2],
        pending: None,
        queue: ArrayVec::new(),
        exposed: Cards::default(),
    }
}

/// Scores the battle and deals the next. The last battle of a war stays on the table.
pub(super) fn end_battle(
    setup: &Setup,
    state: &mut State,
    end: BattleEnd,
    chance: &mut dyn Chance,
    events: &mut Events<Event>,
) {
    let result = judge(setup, state, end);
    if let BattleEnd::Withdrawal(seat) = end {
        events.public(|| Event::Withdrew { seat, hand_size: state.hands[seat].count() });
    }
    events.public(|| Event::BattleEnded { result });
    state.scores[result.winner] += result.points;
    state.last_battle = Some(result);
    if state.scores[result.winner] >= setup.scoring.target() {
        state.victor = Some(result.winner);
        return events.public(|| Event::WarEnded { winner: result.winner, scores: state.scores });
    }
    let [left, middle, right] = state.board.row;
    let next =
        deal(setup, state.battle + 1, [right, left, middle], state.first_player.opponent(), chance, events);
    *state = State { scores: state.scores, last_battle: state.last_battle, ..next };
}

fn judge(setup: &Setup, state: &State, end: BattleEnd) -> BattleResult {
    let strengths = state.board.strengths(setup);
    let theaters = state.board.row.map(|theater| TheaterResult {
        theater,
        strengths: strengths.totals[theater as usize],
        controller: strengths.controller(theater, state.first_player),
    });
    let [left, middle, right] = theaters.map(|theater| theater.controller);
    let winner = match end {
        BattleEnd::Withdrawal(seat) => seat.opponent(),
        // If each seat has one of the outer theaters, the middle one decides.
        BattleEnd::PlayedOut if left == right => left,
        BattleEnd::PlayedOut => middle,
    };
    let points = setup.scoring.points(state, end);
    BattleResult { battle: state.battle, winner, points, withdrawal: end != BattleEnd::PlayedOut, theaters }
}
