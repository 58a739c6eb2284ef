//! How bots evaluate a state. Worth is counted in points of attack or defense.

mod follow_up;

use super::Naval;
use super::action::Move;
use super::card::Kind;
use super::effects::{Effect, Order, Trigger};
use super::grid::Space;
use super::setup::Setup;
use super::state::{PORT_HP, Phase, State};
use crate::bots::{Effort, Strategy};
use crate::engine::{Seat, Seeded};
use quarterdeck_cards::catalogue::CardId;

/// The lead at which a seat is taken to win three games in four.
const CLEAR_LEAD: f32 = 70.0;
const CARD_IN_HAND: f32 = 7.0;
/// A card that replaces itself is worth playing with stars that are left over.
const CARD_DRAWN: f32 = 0.5;
/// What a base is worth beyond its numbers, for the card that it can draw each turn.
const BASE_SLOTS: f32 = 25.0;
/// The share of a port strike that a vessel is already worth, from its own port to the enemy's.
const THREAT_BY_DEPTH: [f32; 5] = [0.0, 0.15, 0.3, 0.5, 0.9];

impl Strategy for Naval {
    const EFFORT: Effort = Effort { paired: true, ..Effort::DEFAULT };

    fn evaluate(setup: &Setup, state: &State, seat: Seat) -> f32 {
        chance_to_win(lead(setup, state, seat))
    }

    fn evaluate_move(setup: &Setup, before: &State, after: &State, seat: Seat, dice: &Seeded) -> f32 {
        let lead = lead(setup, after, seat);
        if after.turn != before.turn {
            return chance_to_win(lead);
        }
        let deck = |state: &State| state.player(setup.deck_holder(seat)).deck.len();
        let drawn = if deck(after) < deck(before) { CARD_DRAWN } else { 0.0 };
        chance_to_win(lead + drawn + follow_up::gain(setup, before, after, seat, dice))
    }

    /// Hidden cards matter to a battle with a face-down fortification, and to the next environment card.
    fn needs_many_worlds(world: &State, seat: Seat, moves: &[Move]) -> bool {
        let mut hidden = world.board.held_by(seat.opponent()).filter(|at| world.board[*at].face_down);
        let ends_round = world.phase == Phase::Move && seat != world.first;
        (ends_round && !world.environment.deck.is_empty())
            || hidden.any(|at| moves.iter().any(|chosen| follow_up::involves(chosen, at)))
    }

    fn deck_cards(setup: &Setup, seat: Seat) -> Vec<CardId> {
        setup.deck_cards(seat)
    }

    fn with_blanks(setup: &Setup, seat: Seat, card: &CardId) -> Option<Setup> {
        setup.with_blanks(seat, card)
    }

    fn first_player(_: &Setup, state: &State) -> Seat {
        state.first
    }

    fn turn(_: &Setup, state: &State) -> u32 {
        state.turn.into()
    }

    fn drawn(setup: &Setup, state: &State, seat: Seat) -> Vec<CardId> {
        let player = state.player(seat);
        let board = &state.board;
        let in_play = board.held_by(seat).map(|at| &board[at].card);
        let mut cards: Vec<_> = player.hand.iter().chain(&player.discard).chain(in_play).copied().collect();
        cards.sort_unstable();
        cards.dedup();
        cards.into_iter().filter(|card| setup[*card].kind.is_drawn()).map(|card| setup.id(card)).collect()
    }
}

fn chance_to_win(lead: f32) -> f32 {
    0.5 + 0.5 * lead / (CLEAR_LEAD + lead.abs())
}

fn lead(setup: &Setup, state: &State, seat: Seat) -> f32 {
    worth(setup, state, seat) - worth(setup, state, seat.opponent())
}

fn worth(setup: &Setup, state: &State, seat: Seat) -> f32 {
    let player = state.player(seat);
    // The draw of each turn is taken off again, or ending a turn would look like a gift to the opponent.
    let begun = state.turn - u16::from(state.phase == Phase::Environment);
    let turns = if seat == state.first { begun.div_ceil(2) } else { begun / 2 };
    let cards = CARD_IN_HAND * (player.hand.len() as f32 - f32::from(turns));
    let lost = f32::from(PORT_HP - player.port_hp);
    let units: f32 = state.board.held_by(seat).map(|at| unit_worth(setup, state, at)).sum();
    // A port's last points are worth the most.
    cards + units - lost * (0.7 + lost / 150.0)
}

fn unit_worth(setup: &Setup, state: &State, at: Space) -> f32 {
    let piece = &state.board[at];
    let card = &setup[piece.card];
    let attack = (f32::from(card.attack) + f32::from(piece.refit.attack)).max(0.0);
    // Other damage is gone by the end of the turn.
    let holes = if card.kind.has_hull() { f32::from(piece.damage) } else { 0.0 };
    let defense = f32::from(card.defense) + f32::from(piece.refit.defense) - holes;
    let text: f32 = card.effects.iter().map(|effect| effect_worth(effect, piece.face_down)).sum();
    let secrecy = if piece.face_down { 1.0 } else { 0.0 };
    let charges = f32::from(card.energy - piece.energy_spent);
    let body = CARD_IN_HAND + 0.5 * (attack + defense) + text + secrecy + charges;
    if !card.kind.is_vessel() {
        return body + if card.kind == Kind::Base { BASE_SLOTS } else { 0.0 };
    }
    let speed = 2.0 * (f32::from(card.movement) + f32::from(piece.refit.movement)).clamp(0.0, 3.0);
    let threat = attack + f32::from(card.keywords().siege) + 2.0;
    let depth = at.depth(piece.seat);
    let useful_depth = if card.obeys(Order::StrikePort) { depth } else { depth.min(2) };
    // A stalled vessel is a turn further from its next strike.
    let useful_depth = useful_depth.saturating_sub(piece.stalls.into());
    body + speed + threat * THREAT_BY_DEPTH[usize::from(useful_depth)]
}

fn effect_worth(effect: &Effect, face_down: bool) -> f32 {
    match *effect {
        Effect::Ambush { amount } if face_down => 0.3 * f32::from(amount),
        Effect::Armor { amount } => 0.6 * f32::from(amount),
        Effect::Ram { amount } => 0.3 * f32::from(amount),
        _ if face_down => 0.0,
        Effect::Aura { .. } | Effect::Ability(_) | Effect::Trigger { when: Trigger::TurnStart, .. } => 4.0,
        Effect::Trigger { when: Trigger::PortStrike | Trigger::Victory, .. } => 2.0,
        _ => 0.0,
    }
}
