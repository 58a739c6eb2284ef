//! How bots judge a position. Worth is counted in points of attack or defense.

use super::Naval;
use super::card::{Blueprint, Kind};
use super::grid::{ROWS, Space};
use super::setup::Setup;
use super::state::{PORT_HP, Phase, State};
use crate::bots::Strategy;
use crate::catalogue::CardId;
use crate::engine::Seat;

/// The lead at which a seat is taken to win three games in four.
const CLEAR_LEAD: f32 = 70.0;
const CARD_IN_HAND: f32 = 7.0;

impl Strategy for Naval {
    fn appraise(setup: &Setup, state: &State, seat: Seat) -> f32 {
        let lead = worth(setup, state, seat) - worth(setup, state, seat.opponent());
        0.5 + 0.5 * lead / (CLEAR_LEAD + lead.abs())
    }

    fn first_player(_: &Setup, state: &State) -> Seat {
        state.first
    }

    fn drawn(setup: &Setup, state: &State, seat: Seat) -> Vec<CardId> {
        let (player, board) = (state.player(seat), &state.board);
        let in_play = board.held_by(seat).map(|at| &board[at].card);
        let mut cards: Vec<_> = player.hand.iter().chain(&player.discard).chain(in_play).copied().collect();
        cards.sort_unstable();
        cards.dedup();
        cards.into_iter().filter(|card| setup[*card].kind.is_drawn()).map(|card| setup.id(card)).collect()
    }
}

fn worth(setup: &Setup, state: &State, seat: Seat) -> f32 {
    let player = state.player(seat);
    // The draw of each turn is taken off again, or ending a turn would look like a gift to the opponent.
    let begun = state.turn - u16::from(state.phase == Phase::Environment);
    let turns = if seat == state.first { begun.div_ceil(2) } else { begun / 2 };
    let cards = CARD_IN_HAND * (player.hand.len() as f32 - f32::from(turns));
    let lost = f32::from(PORT_HP - player.port_hp);
    let units: f32 = state.board.held_by(seat).map(|at| unit_worth(setup, state, at)).sum();
    cards + units - lost * (0.7 + lost / 150.0)
}

fn unit_worth(setup: &Setup, state: &State, at: Space) -> f32 {
    let piece = &state.board[at];
    let card: &Blueprint = &setup[piece.card];
    let attack = (f32::from(card.attack) + f32::from(piece.refit.attack)).max(0.0);
    let hull = if card.kind.has_hull() { f32::from(piece.damage) } else { 0.0 };
    let defense = f32::from(card.defense) + f32::from(piece.refit.defense) - hull;
    let text = 2.0 * card.effects.len() as f32 + f32::from(card.energy - piece.energy_spent);
    let body = CARD_IN_HAND + text + 0.5 * (attack + defense);
    if card.kind == Kind::Base || card.kind == Kind::Fortification {
        return body;
    }
    body + attack * 0.8 * f32::from(at.depth(piece.seat)) / f32::from(ROWS - 1)
}
