//! How bots evaluate a war. A withdrawal needs no rule of its own: it is chosen when the score that it
//! leaves is worth more than the gamble on the battle.

use super::AirLandSea;
use super::action::Move;
use super::board::FACE_DOWN_STRENGTH;
use super::setup::Setup;
use super::state::{Pending, State, Step};
use super::war::{BattleEnd, Scoring};
use crate::bots::{Effort, Strategy};
use crate::engine::{Chance, Seat};

/// By the points that a seat and its opponent still need, the seat's chance of the war.
type Odds = [[f32; LONGEST_WAR + 1]; LONGEST_WAR + 1];
const LONGEST_WAR: usize = Scoring::Extended.target() as usize;

/// From a rough guess at how often a battle is worth 2, 3, 4 and 6 points.
static FULL_ODDS: Odds = odds(&[(2, 0.15), (3, 0.25), (4, 0.2), (6, 0.4)]);
static BEGINNER_ODDS: Odds = odds(&[(1, 1.0)]);

/// A card in hand with an ability counts as at least this strong.
const ABLE_CARD: u8 = 4;
/// The share of a card's strength above a face-down one's that is expected to reach its own theater.
const HOME_SHARE: f32 = 0.7;
/// How far, squared, each card yet to be played may swing a theater.
const SWING_PER_CARD: f32 = 3.0;

/// The odds if every battle to come is even, and is worth so many points so often.
const fn odds(stakes: &[(usize, f32)]) -> Odds {
    let mut odds = [[0.0; LONGEST_WAR + 1]; LONGEST_WAR + 1];
    odds[0] = [1.0; LONGEST_WAR + 1];
    let mut cell = 0;
    while cell < LONGEST_WAR * LONGEST_WAR * stakes.len() {
        let ((points, share), pair) = (stakes[cell % stakes.len()], cell / stakes.len());
        let mine = pair / LONGEST_WAR + 1;
        let theirs = pair % LONGEST_WAR + 1;
        let won = odds[mine.saturating_sub(points)][theirs];
        let lost = odds[mine][theirs.saturating_sub(points)];
        odds[mine][theirs] += share * (won + lost) / 2.0;
        cell += 1;
    }
    odds
}

/// The chance that `seat` would take two theaters if the battle were played out.
fn battle_chance(setup: &Setup, state: &State, seat: Seat) -> f32 {
    let mut expected = state.board.strengths(setup).totals.map(|sides| sides.map(f32::from));
    let mut spread_evenly = [0.0; 2];
    for side in Seat::all(2) {
        for card in state.hands[side].iter().map(|card| setup[card]) {
            let worth = f32::from(card.strength.max(if card.ability.is_some() { ABLE_CARD } else { 0 }));
            let at_home = (worth - f32::from(FACE_DOWN_STRENGTH)) * HOME_SHARE;
            expected[card.theater as usize][side] += at_home;
            spread_evenly[side] += (worth - at_home) / 3.0;
        }
    }
    // An ability under way is worth about a face-down card, unless that card is back in hand already.
    if let Some(Pending { seat: chooser, step, .. }) = state.pending
        && step != Step::Play
    {
        spread_evenly[chooser] += f32::from(FACE_DOWN_STRENGTH) / 3.0;
    }
    let to_come = state.hands[0].count() + state.hands[1].count() + u8::from(state.pending.is_some());
    let swing = f32::from(to_come) * SWING_PER_CARD;
    let edge = spread_evenly[seat] - spread_evenly[seat.opponent()]
        + if seat == state.first_player { 0.5 } else { -0.5 };
    let [a, b, c] = expected.map(|sides| {
        let lead = sides[seat] - sides[seat.opponent()] + edge;
        0.5 + 0.5 * lead / (lead * lead + swing).sqrt().max(f32::EPSILON)
    });
    a * b + a * c + b * c - 2.0 * a * b * c
}

impl Strategy for AirLandSea {
    const EFFORT: Effort =
        Effort { worlds: 8, work: 400_000, breadth: 32, horizon: 1, rollout_sample: 1, ..Effort::DEFAULT };

    fn evaluate(setup: &Setup, state: &State, seat: Seat) -> f32 {
        let odds = if setup.scoring == Scoring::Beginner { &BEGINNER_ODDS } else { &FULL_ODDS };
        let after = |gained: u8, conceded: u8| {
            let needs = |side: Seat, points| {
                usize::from(setup.scoring.target().saturating_sub(state.scores[side] + points))
            };
            odds[needs(seat, gained)][needs(seat.opponent(), conceded)]
        };
        // A new deal is ignored, or its luck would count for the move that ended the last battle.
        if state.board.cards.is_empty() {
            return after(0, 0);
        }
        let chance = battle_chance(setup, state, seat);
        let stake = setup.scoring.points(state, BattleEnd::PlayedOut);
        (chance * after(stake, 0) + (1.0 - chance) * after(0, stake)).clamp(0.0, 1.0)
    }

    fn first_player(_: &Setup, state: &State) -> Seat {
        if state.battle % 2 == 1 { state.first_player } else { state.first_player.opponent() }
    }

    fn turn(_: &Setup, state: &State) -> u32 {
        state.battle.into()
    }

    /// Never withdraws, and mostly plays face up.
    fn rollout_move(_: &Setup, _: &State, _: Seat, moves: &[Move], chance: &mut dyn Chance) -> Option<usize> {
        let count = moves.len() - usize::from(moves.last() == Some(&Move::Withdraw));
        let mut index = chance.index(count);
        for _ in 0..3 {
            if matches!(moves[index], Move::Play { face_down: true, .. }) {
                index = chance.index(count);
            }
        }
        Some(index)
    }
}
