//! Looking one move ahead: the whole of the greedy bot, and the search's first impression of a move.

use super::{Sight, Strategy};
use crate::engine::{Chance, Events, Seat, Seeded};

/// The value of a game that is won. No unfinished game reaches it.
pub(super) const WON: f32 = 1.0;
/// Keeps appraisals clear of real results, so that a win is taken and a loss put off.
const DOUBT: f32 = 1.0 / 64.0;

/// What a world is worth to `seat`, from 0 to [`WON`].
pub(super) fn value<G: Strategy>(setup: &G::Setup, world: &G::State, seat: Seat) -> f32 {
    match G::outcome(setup, world) {
        None => DOUBT + (WON - 2.0 * DOUBT) * G::appraise(setup, world, seat),
        Some(outcome) if outcome.winners.contains(seat) => WON,
        Some(outcome) if outcome.winners.is_empty() && !G::COOPERATIVE => WON / 2.0,
        Some(_) => 0.0,
    }
}

/// What a world is worth to `seat` once it has made a move. Moves that are compared share their `dice`.
pub(super) fn value_after<G: Strategy>(
    setup: &G::Setup,
    world: &G::State,
    seat: Seat,
    chosen: &G::Move,
    dice: &Seeded,
) -> f32 {
    let mut next = world.clone();
    G::apply(setup, &mut next, seat, chosen, &mut dice.clone(), &mut Events::ignored());
    value::<G>(setup, &next, seat)
}

/// A move, by its place among the choices, and what it seems to be worth.
pub(super) struct Rated {
    pub(super) index: usize,
    pub(super) value: f32,
}

/// Rates each move on the same few worlds. The best comes first, and equals in random order.
pub(super) fn rank<G: Strategy>(sight: &Sight<G>, moves: &[G::Move], chance: &mut dyn Chance) -> Vec<Rated> {
    let mut ranking: Vec<_> = (0..moves.len()).map(|index| Rated { index, value: 0.0 }).collect();
    for _ in 0..G::TUNING.worlds {
        let (world, dice) = (sight.world(chance), Seeded::from_chance(chance));
        for (rated, chosen) in ranking.iter_mut().zip(moves) {
            rated.value += value_after::<G>(sight.setup, &world, sight.seat, chosen, &dice);
        }
    }
    ranking.iter_mut().for_each(|rated| rated.value /= G::TUNING.worlds as f32);
    chance.shuffle(&mut ranking);
    ranking.sort_by(|a, b| b.value.total_cmp(&a.value));
    ranking
}
