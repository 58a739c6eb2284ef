//! Information-set tree search over redealt worlds.
//!
//! The most promising moves are compared by sequential halving: after each round the worse half is dropped.
//! All are tried on the same worlds with the same dice (common random numbers), which reduces variance.
//! Each has one tree of replies, shared by all worlds.

mod line;
mod tree;

use line::Explorer;
use tree::NodeId;

use super::lookahead::{self, WON};
use super::{PlayerKnowledge, Strategy};
use crate::engine::{Chance, Seeded};

struct Candidate {
    index: usize,
    node: NodeId,
    /// The sum of its one-ply value and of every line tried. All that remain have had as many.
    total: f64,
}

/// The index of the best of two or more moves.
pub(super) fn best<G: Strategy>(
    knowledge: &PlayerKnowledge<G>,
    moves: &[G::Move],
    chance: &mut dyn Chance,
) -> Option<usize> {
    let chance = &mut Seeded::from_chance(chance);
    let mut ranking = lookahead::rank(knowledge, moves, chance);
    let best_at_once = ranking.first()?;
    if best_at_once.value >= WON {
        return Some(best_at_once.index);
    }
    ranking.truncate(G::EFFORT.breadth);

    let mut explorer = Explorer::<G>::new(knowledge.setup, knowledge.seat);
    let mut candidates: Vec<_> = ranking
        .iter()
        .map(|rated| Candidate { index: rated.index, node: explorer.add_node(), total: rated.value.into() })
        .collect();
    let rounds = candidates.len().next_power_of_two().ilog2();
    for round in 1..=rounds {
        let budget = u64::from(G::EFFORT.work) * u64::from(round) / u64::from(rounds);
        loop {
            let world = knowledge.world(chance);
            let rng = Seeded::from_chance(chance);
            for candidate in &mut candidates {
                let value = explorer.try_line(&world, &moves[candidate.index], candidate.node, rng.clone());
                candidate.total += f64::from(value);
            }
            if explorer.work() >= budget {
                break;
            }
        }
        candidates.sort_by(|a, b| b.total.total_cmp(&a.total));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    candidates.first().map(|winner| winner.index)
}
