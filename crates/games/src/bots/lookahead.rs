//! One-ply lookahead. The greedy bot plays its best move, and the search uses its values as priors.

use super::{PlayerKnowledge, Strategy};
use crate::engine::{Chance, Events, Seat, Seeded};

/// The value of a game that is won. No unfinished game reaches it.
pub(super) const WON: f32 = 1.0;
/// Keeps evaluations clear of real results, so that a win is taken and a loss put off.
const MARGIN: f32 = 1.0 / 64.0;

/// What a world is worth to `seat`, from 0 to [`WON`].
pub(super) fn value<G: Strategy>(setup: &G::Setup, world: &G::State, seat: Seat) -> f32 {
    result_or::<G>(setup, world, seat, || G::evaluate(setup, world, seat))
}

fn result_or<G: Strategy>(setup: &G::Setup, world: &G::State, seat: Seat, evaluate: impl Fn() -> f32) -> f32 {
    match G::outcome(setup, world) {
        None => MARGIN + (WON - 2.0 * MARGIN) * evaluate(),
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
    result_or::<G>(setup, &next, seat, || G::evaluate_move(setup, world, &next, seat, dice))
}

/// A move, by its index among the choices, and what it seems to be worth.
pub(super) struct Rated {
    pub(super) index: usize,
    pub(super) value: f32,
}

/// Rates each move on the same few worlds. The best comes first, and equals in random order.
pub(super) fn rank<G: Strategy>(
    knowledge: &PlayerKnowledge<G>,
    moves: &[G::Move],
    chance: &mut dyn Chance,
) -> Vec<Rated> {
    let mut ranking: Vec<_> = (0..moves.len()).map(|index| Rated { index, value: 0.0 }).collect();
    let mut worlds = 0;
    while worlds < G::EFFORT.worlds {
        let world = knowledge.world(chance);
        let dice = Seeded::from_chance(chance);
        for (rated, chosen) in ranking.iter_mut().zip(moves) {
            rated.value += value_after::<G>(knowledge.setup, &world, knowledge.seat, chosen, &dice);
        }
        worlds += 1;
        if !G::needs_many_worlds(&world, knowledge.seat, moves) {
            break;
        }
    }
    ranking.iter_mut().for_each(|rated| rated.value /= worlds as f32);
    let best_first = |a: &Rated, b: &Rated| b.value.total_cmp(&a.value);
    if G::EFFORT.paired {
        // The best moves are shuffled first, so the others have no say in which of them is played.
        ranking.sort_by(best_first);
        ranking.chunk_by_mut(|a, b| a.value == b.value).for_each(|equals| chance.shuffle(equals));
    } else {
        chance.shuffle(&mut ranking);
        ranking.sort_by(best_first);
    }
    ranking
}
