//! Advice on a list: how to make it legal, what it holds, and how it differs from another.
//!
//! Like the validator, it works from a format's rules and knows nothing of any one game.

mod diff;
mod repair;
mod stats;
#[cfg(test)]
mod tests;

pub use diff::{Diff, diff};
pub use repair::{Popular, Repair, repair, repair_toward};
pub use stats::{Costs, Stats, StatsRequest, costs, stats};

use crate::catalogue::{AttributeKind, System};

/// The attribute that a system's curve is drawn over unless another is asked for.
fn curve_attribute(system: &System) -> Option<&str> {
    let integers = system
        .attributes
        .iter()
        .filter(|(name, kind)| **kind == AttributeKind::Integer && !system.is_private(name));
    let customary =
        |name: &&str| ["rank", "cost"].iter().position(|usual| usual == name).unwrap_or(usize::MAX);
    integers.map(|(name, _)| name.as_str()).min_by_key(customary)
}
