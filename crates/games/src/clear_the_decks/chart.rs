//! The enemy ship chart.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A class of enemy ship, smallest first. The Corvette's figures are ours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Class {
    #[default]
    Cutter,
    Ketch,
    Sloop,
    Schooner,
    Brig,
    Corvette,
}

pub(super) struct Line {
    pub stacks: usize,
    /// Light, medium and heavy guns.
    pub gun_deck: [usize; 3],
    /// For one to four seats: the guns, crew, events and structures that are dealt onto the stacks.
    assembly: [[usize; 4]; 4],
}

#[rustfmt::skip]
const CHART: [Line; 6] = [
    Line { stacks: 2, gun_deck: [15,  0,  0], assembly: [[ 5, 2, 2, 3], [ 7, 3, 2,  4], [ 9, 3, 2,  6], [11, 3, 2,  8]] },
    Line { stacks: 2, gun_deck: [10, 10,  0], assembly: [[ 7, 4, 2, 3], [ 9, 4, 2,  5], [10, 4, 3,  7], [12, 4, 4,  8]] },
    Line { stacks: 3, gun_deck: [10, 10,  0], assembly: [[ 6, 3, 2, 4], [ 9, 4, 3,  5], [14, 5, 3,  8], [15, 6, 4,  8]] },
    Line { stacks: 3, gun_deck: [15, 10,  0], assembly: [[ 7, 4, 3, 4], [10, 6, 3,  5], [15, 6, 3,  9], [16, 6, 4, 10]] },
    Line { stacks: 3, gun_deck: [10, 10, 10], assembly: [[11, 5, 3, 5], [13, 6, 3,  8], [18, 6, 4, 11], [18, 6, 5, 13]] },
    Line { stacks: 4, gun_deck: [10, 15, 10], assembly: [[12, 5, 4, 7], [16, 6, 4, 10], [20, 6, 5, 13], [22, 6, 5, 15]] },
];

impl Class {
    pub(super) fn line(self) -> &'static Line {
        &CHART[self as usize]
    }
}

impl Line {
    pub(super) fn assembly(&self, seats: usize) -> [usize; 4] {
        self.assembly[seats - 1]
    }
}
