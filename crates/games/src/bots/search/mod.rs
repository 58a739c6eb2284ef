//! Information-set tree search over redealt worlds.
//!
//! The most promising moves race by sequential halving: each is tried on the same worlds with the same
//! dice, so that luck cancels, and after each heat the worse half drops out. Under each grows one tree
//! of replies, shared by all worlds.

mod line;
mod tree;

use line::Explorer;
use tree::NodeId;

use super::lookahead::{self, WON};
use super::{Sight, Strategy};
use crate::engine::{Chance, Seeded};

struct Candidate {
    index: usize,
    node: NodeId,
    /// The sum of its one-ply value and of every line tried. All that remain have had as many.
    total: f64,
}

/// The index of the best of two or more moves.
pub(super) fn best<G: Strategy>(
    sight: &Sight<G>,
    moves: &[G::Move],
    chance: &mut dyn Chance,
) -> Option<usize> {
    let chance = &mut Seeded::from_chance(chance);
    let mut ranking = lookahead::rank(sight, moves, chance);
    let favourite = ranking.first()?;
    if favourite.value >= WON {
        return Some(favourite.index);
    }
    ranking.truncate(G::TUNING.breadth);

    let mut explorer = Explorer::<G>::new(sight.setup, sight.seat);
    let mut field: Vec<_> = ranking
        .iter()
        .map(|rated| Candidate { index: rated.index, node: explorer.plant(), total: rated.value.into() })
        .collect();
    let heats = field.len().next_power_of_two().ilog2();
    for heat in 1..=heats {
        let allowance = u64::from(G::TUNING.work) * u64::from(heat) / u64::from(heats);
        loop {
            let (world, luck) = (sight.world(chance), Seeded::from_chance(chance));
            for candidate in &mut field {
                let value = explorer.try_line(&world, &moves[candidate.index], candidate.node, luck.clone());
                candidate.total += f64::from(value);
            }
            if explorer.work() >= allowance {
                break;
            }
        }
        field.sort_by(|a, b| b.total.total_cmp(&a.total));
        field.truncate(field.len().div_ceil(2));
    }
    field.first().map(|winner| winner.index)
}
