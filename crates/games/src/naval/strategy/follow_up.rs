//! What a move prepares. A boost, a second action, damage short of sinking and readied stars are worth
//! nothing by themselves, so each is valued by the best move that can follow it in the same turn.

use super::lead;
use crate::engine::{Events, Rulebook, Seat, Seeded};
use crate::naval::Naval;
use crate::naval::action::Move;
use crate::naval::board::Readiness;
use crate::naval::grid::{Space, Spaces};
use crate::naval::setup::Setup;
use crate::naval::state::{Phase, State};

/// Below 1, so that a move which needs no preparing is made without it.
const LATER: f32 = 0.95;
/// More than any lead in units and cards.
const VICTORY: f32 = 1000.0;
const TYPICAL_CHOICES: usize = 64;

/// What `seat` can gain next, thanks to the move that led from `before` to `after`.
pub(super) fn gain(setup: &Setup, before: &State, after: &State, seat: Seat, dice: &Seeded) -> f32 {
    let prepared = prepared_units(before, after, seat);
    let stars_before = before.player(seat).stars_ready;
    if after.decider != seat || (prepared.is_empty() && after.player(seat).stars_ready <= stars_before) {
        return 0.0;
    }
    let planner = Planner { setup, seat, dice };
    let at_once = planner.best_gain(after, |next| match *next {
        Move::Launch { card, .. } | Move::Play { card, .. } | Move::Deploy { card, .. }
            if setup[card].rank > stars_before =>
        {
            true
        }
        _ => prepared.into_iter().any(|at| involves(next, at)),
    });
    if after.phase != Phase::Launch || prepared.is_empty() {
        return LATER * at_once;
    }
    // The Move phase comes either way, so only what the card adds to it counts.
    let with_card = planner.after(after, Move::EndPhase);
    let without_card = planner.after(before, Move::EndPhase);
    let added = |at| {
        let best = |state| planner.best_gain(state, |next| involves(next, at));
        best(&with_card) - best(&without_card)
    };
    LATER * at_once.max(prepared.map(added).sum())
}

/// Whether a move is made by the unit at `at`, or aimed at it.
pub(super) fn involves(chosen: &Move, at: Space) -> bool {
    match *chosen {
        Move::Sail { from, to } | Move::Attack { from, to } => from == at || to == at,
        Move::StrikePort { from } => from == at,
        Move::UseAbility { from, target, .. } => from == at || target == Some(at),
        Move::Play { target, .. } => target == Some(at),
        Move::Launch { to, .. } => to == at,
        _ => false,
    }
}

/// The seat's units that the move made stronger or ready, and the enemy's that it made weaker.
fn prepared_units(before: &State, after: &State, seat: Seat) -> Spaces {
    let is_prepared = |at: &Space| {
        let old = &before.board[*at];
        let new = &after.board[*at];
        let is_same_unit = old.card == new.card && old.seat == new.seat;
        let is_modified = old.boost != new.boost || old.refit != new.refit;
        let is_rallied = old.readiness == Readiness::Acted && new.readiness == Readiness::Ready;
        is_same_unit && (is_modified || if new.seat == seat { is_rallied } else { new.damage > old.damage })
    };
    (before.board.occupied() & after.board.occupied()).filter(is_prepared).collect()
}

struct Planner<'a> {
    setup: &'a Setup,
    seat: Seat,
    dice: &'a Seeded,
}

impl Planner<'_> {
    fn after(&self, state: &State, chosen: Move) -> State {
        let mut next = state.clone();
        Naval::apply(
            self.setup,
            &mut next,
            self.seat,
            &chosen,
            &mut self.dice.clone(),
            &mut Events::ignored(),
        );
        next
    }

    /// The most that one of the wanted moves adds to the seat's lead, and 0 if none adds anything.
    fn best_gain(&self, state: &State, is_wanted: impl Fn(&Move) -> bool) -> f32 {
        let mut moves = Vec::with_capacity(TYPICAL_CHOICES);
        Naval::choices(self.setup, state, self.seat, &mut moves);
        // A fallback matters only if the attack fails, and then the first move prepared nothing.
        moves.retain(|next| is_wanted(next) && !matches!(next, Move::Launch { fallback: Some(_), .. }));
        if moves.is_empty() {
            return 0.0;
        }
        let now = lead(self.setup, state, self.seat);
        let gain = |chosen| {
            let next = self.after(state, chosen);
            match next.outcome() {
                Some(outcome) if outcome.winners.contains(self.seat) => VICTORY,
                Some(_) => 0.0,
                None => lead(self.setup, &next, self.seat) - now,
            }
        };
        moves.into_iter().map(gain).fold(0.0, f32::max)
    }
}
