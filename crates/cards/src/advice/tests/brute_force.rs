//! Repair against a search of every short sequence of changes, on small random formats.

use super::{changes, checked_repair, size};
use crate::deck::tests::random::{Dice, World, list};
use crate::deck::{Compiled, Judge, Line};
use crate::testing::judge;

const DEPTH: u32 = 6;

struct Exhaustive<'a> {
    judge: Judge<'a>,
    compiled: &'a Compiled,
    /// Every card in every zone that it may be in, empty ones included.
    lines: Vec<Line>,
}

impl Exhaustive<'_> {
    /// The fewest removals in any legal list that is exactly `changes` away, in the lines from `first` on.
    fn fewest_removals(&mut self, first: usize, changes: u32) -> Option<u32> {
        if changes == 0 {
            let lines: Vec<_> = self.lines.iter().filter(|line| line.count > 0).copied().collect();
            return self.judge.is_legal(self.compiled, &lines).then_some(0);
        }
        let held = self.lines.get(first)?.count;
        let outcomes = (held.saturating_sub(changes)..=held + changes).filter_map(|count| {
            self.lines[first].count = count;
            Some(
                self.fewest_removals(first + 1, changes - count.abs_diff(held))? + held.saturating_sub(count),
            )
        });
        let fewest = outcomes.min();
        self.lines[first].count = held;
        fewest
    }
}

#[test]
fn repair_is_as_short_as_brute_force_and_removes_as_few() {
    let (mut compared, mut long) = (0, 0);
    for seed in 0..700 {
        let dice = &mut Dice::new(seed);
        let world = World::new(dice, 4, 2 + seed as usize % 4);
        let (judge, mut entries) = (judge(&world.snapshot, "standard"), world.entries(dice, 4, 15));
        let repair = checked_repair(&judge, &list(&entries));

        // Unknown cards and wrong zones have to go, whatever else is done.
        let written = size(&list(&entries));
        entries.retain(|(card, zone, _)| {
            *card < 4 && zone.is_none_or(|zone| world.zones(*card).contains(&zone))
        });
        let (forced, held) = (written - size(&list(&entries)), judge.resolve(&list(&entries)).lines);
        let lines = judge.catalogue().cards_of(None).flat_map(|position| {
            let line = |zone: &usize| Line {
                name: judge.catalogue().first_namesake(position),
                position,
                zone: *zone,
                count: Line::count_of(&held, position, *zone),
            };
            judge.catalogue().zones_of(position).iter().map(line).collect::<Vec<_>>()
        });
        let compiled = world.snapshot.compiled(judge.format).unwrap();
        let mut search = Exhaustive { judge, compiled, lines: lines.collect() };
        match (0..=DEPTH).find_map(|changes| Some((changes, search.fewest_removals(0, changes)?))) {
            Some((fewest, removals)) => {
                assert!(repair.minimal, "seed {seed}");
                assert_eq!(
                    (changes(&repair), size(&repair.remove)),
                    (forced + fewest, forced + removals),
                    "seed {seed}"
                );
                compared += 1;
                long += usize::from(fewest >= 3);
            }
            None => assert!(!repair.verdict.legal || changes(&repair) > forced + DEPTH, "seed {seed}"),
        }
    }
    assert!(compared > 350 && long > 100, "{compared} repairs were compared, and {long} were long");
}
