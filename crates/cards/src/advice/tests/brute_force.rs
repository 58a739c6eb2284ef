//! Repair against a search of every short sequence of changes, on small random formats.

use super::{changes, checked_repair_keeping, size};
use crate::advice::Repair;
use crate::catalogue::CardId;
use crate::deck::tests::random::{Dice, World, list};
use crate::deck::{Evaluation, Judge, Line};
use crate::testing::judge;

const CARDS: usize = 4;
const DEPTH: u32 = 5;

struct Exhaustive<'a> {
    judge: Judge<'a>,
    /// Every card in every zone that it may be in, empty ones included.
    lines: Vec<Line>,
    /// The cards of which no copy may be removed.
    locked: Vec<CardId>,
}

impl<'a> Exhaustive<'a> {
    fn new(judge: Judge<'a>, held: &[Line], locked: Vec<CardId>) -> Self {
        let catalogue = judge.catalogue();
        let lines = catalogue.cards_of(None).flat_map(|card| {
            catalogue.zones_of(card).iter().map(move |zone| {
                let held = held.iter().find(|line| (line.card, line.zone) == (card, *zone));
                Line { card, zone: *zone, count: held.map_or(0, |line| line.count) }
            })
        });
        Self { judge, lines: lines.collect(), locked }
    }

    /// The fewest changes to a legal list, and the fewest removals among them.
    fn shortest(&mut self) -> Option<(u32, u32)> {
        (0..=DEPTH).find_map(|changes| Some((changes, self.fewest_removals(0, changes)?)))
    }

    /// The fewest removals in any legal list that is exactly `changes` away, in the lines from `first` on.
    fn fewest_removals(&mut self, first: usize, changes: u32) -> Option<u32> {
        let catalogue = self.judge.catalogue();
        if changes == 0 {
            let lines: Vec<_> = self.lines.iter().filter(|line| line.count > 0).copied().collect();
            return Evaluation::new(self.judge.compiled().unwrap(), catalogue, &lines)
                .is_legal(self.judge.date)
                .then_some(0);
        }
        let Line { card, count: held, .. } = *self.lines.get(first)?;
        let least =
            if self.locked.contains(&catalogue.card(card).id) { held } else { held.saturating_sub(changes) };
        let outcomes = (least..=held + changes).filter_map(|count| {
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

fn removes_any(repair: &Repair, cards: &[CardId]) -> bool {
    repair.remove.entries().iter().any(|entry| cards.contains(&entry.card))
}

#[test]
fn repair_is_as_short_as_brute_force_among_those_that_keep_what_they_must() {
    let seeds = std::env::var("QUARTERDECK_TEST_SEEDS").map_or(900, |seeds| seeds.parse().unwrap());
    let mut lengths = [0; DEPTH as usize + 1];
    let mut anchors_given_up = 0;
    for seed in 0..seeds {
        let dice = &mut Dice::new(seed);
        let world = World::new(dice, CARDS, 1 + seed as usize % 4);
        let judge = judge(&world.snapshot, "standard");
        let list = list(&world.entries(dice, 4, usize::MAX));
        let keep: Vec<_> =
            list.entries().iter().filter(|_| dice.one_in(8)).map(|entry| entry.card.clone()).collect();
        let repair = checked_repair_keeping(&judge, &list, &keep);

        let held = judge.resolve(&list).lines;
        let anchors =
            Evaluation::new(judge.compiled().unwrap(), judge.catalogue(), &held).matcher.anchors.concat();
        let anchors: Vec<_> =
            anchors.into_iter().map(|card| judge.catalogue().card(card).id.clone()).collect();
        let mut shortest = Exhaustive::new(judge, &held, [keep.clone(), anchors.clone()].concat()).shortest();
        if removes_any(&repair, &anchors) || !repair.verdict.legal {
            assert_eq!(shortest, None, "seed {seed}: the anchors could have stayed");
            shortest = Exhaustive::new(judge, &held, keep).shortest();
            anchors_given_up += usize::from(repair.verdict.legal);
        }
        match shortest {
            Some((fewest, removals)) => {
                assert_eq!((changes(&repair), repair.minimal), (fewest, true), "seed {seed}");
                // With anchors, a tie goes first to leaving them as they are.
                let has_anchors = !judge.compiled().unwrap().anchors.is_empty();
                assert!(has_anchors || size(&repair.remove) == removals, "seed {seed}");
                lengths[fewest as usize] += 1;
            }
            None => assert!(!repair.verdict.legal || changes(&repair) > DEPTH, "seed {seed}"),
        }
    }
    assert!(
        lengths.iter().all(|repairs| *repairs > 10) && anchors_given_up > 10,
        "{lengths:?}, {anchors_given_up}"
    );
}
