//! The times without service, which no clock counts.

use std::ops::Range;

use quarterdeck_games::engine::Seat;

use super::step::Progress;
use super::table::Table;
use crate::time::Timestamp;

/// Sorted, and not overlapping.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outages(Vec<Range<Timestamp>>);

impl Outages {
    /// These and some more, which may repeat or overlap them.
    pub(super) fn with(&self, mut all: Vec<Range<Timestamp>>) -> Self {
        all.extend_from_slice(&self.0);
        all.sort_by_key(|outage| outage.start);
        all.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Self(all)
    }

    /// When a seat loses on time, while its clock runs.
    pub fn deadline(&self, table: &Table, progress: &Progress, seat: Seat) -> Option<Timestamp> {
        let deadline = progress.deadline(seat)?;
        Some(self.extend(deadline - table.turn_time()?..deadline))
    }

    /// When the first running clock runs out.
    pub fn first_deadline(&self, table: &Table, progress: &Progress) -> Option<Timestamp> {
        progress.to_act.iter().filter_map(|seat| self.deadline(table, progress, seat)).min()
    }

    /// The end of a turn, if its clock stops during each outage.
    fn extend(&self, turn: Range<Timestamp>) -> Timestamp {
        let first = self.0.partition_point(|outage| outage.end <= turn.start);
        let mut end = turn.end;
        for outage in &self.0[first..] {
            if outage.start >= end {
                break;
            }
            end = end + outage.end.since(outage.start.max(turn.start));
        }
        end
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn at(second: u64) -> Timestamp {
        Timestamp::from(chrono::DateTime::UNIX_EPOCH) + Duration::from_secs(second)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_turn_ends_after_its_seconds_of_service(
            spans in prop::collection::vec((0..60u64, 1..10u64), 0..8),
            start in 0..60u64,
            seconds in 1..30u64,
        ) {
            let outages = spans.iter().fold(Outages::default(), |outages, (start, length)| {
                outages.with(vec![at(*start)..at(start + length)])
            });
            let is_served = |second: &u64| !spans.iter().any(|(start, length)| (*start..start + length).contains(second));
            let last_second = (start..).filter(is_served).nth(seconds as usize - 1).unwrap();
            prop_assert_eq!(outages.extend(at(start)..at(start + seconds)), at(last_second + 1));
        }
    }
}
