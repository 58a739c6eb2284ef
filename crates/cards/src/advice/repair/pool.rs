//! Every slot that the repaired list could fill. A slot is one card in one zone.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::work::WorkLimit;
use crate::catalogue::CardIndex;
use crate::deck::constraint::Constraint;
use crate::deck::{CardRules, Compiled, Evaluation, Judge, Line, LineSet};

#[derive(Clone)]
pub(super) struct Pool<'a> {
    pub(super) judge: Judge<'a>,
    pub(super) compiled: &'a Compiled,
    /// In order of card and zone. Each count is that of the player's list, and most are 0.
    pub(super) slots: Vec<Line>,
    /// The copies that each slot has to hold.
    pub(super) least: Vec<u32>,
    /// The rules of the cards that have any.
    pub(super) card_rules: BTreeMap<CardIndex, Arc<CardRules>>,
    /// False for a sample, from which nothing can be proven.
    pub(super) is_whole: bool,
}

impl<'a> Pool<'a> {
    /// `None` if a line in `locked` has no slot, so that no legal list holds it.
    pub(super) fn new(
        judge: Judge<'a>,
        compiled: &'a Compiled,
        held: &[Line],
        locked: &[Line],
    ) -> Option<Self> {
        let catalogue = judge.catalogue();
        let mut slots = Vec::new();
        let mut card_rules = BTreeMap::new();
        for card in compiled
            .pool(catalogue, judge.date)
            .iter()
            .filter(|card| catalogue.is_visible(*card, judge.viewer))
        {
            let rules = compiled.rules_of(catalogue, card);
            if rules.as_ref().is_none_or(|rules| rules.defect.is_none()) {
                card_rules.extend(rules.map(|rules| (card, rules)));
                slots.extend(catalogue.zones_of(card).iter().map(|zone| Line {
                    card,
                    zone: *zone,
                    count: 0,
                }));
            }
        }
        slots.sort_by_key(|slot| (slot.card, slot.zone));
        slots.dedup();
        let least = vec![0; slots.len()];
        let mut pool = Self { judge, compiled, slots, least, card_rules, is_whole: true };
        for line in held {
            if let Some(slot) = pool.slot_of(line) {
                pool.slots[slot].count = line.count;
            }
        }
        for line in locked {
            let slot = pool.slot_of(line)?;
            pool.least[slot] = pool.least[slot].max(line.count);
        }
        Some(pool)
    }

    pub(super) fn slot_of(&self, line: &Line) -> Option<usize> {
        self.slots.binary_search_by_key(&(line.card, line.zone), |slot| (slot.card, slot.zone)).ok()
    }

    pub(super) fn slots_of(&self, card: CardIndex) -> std::ops::Range<usize> {
        self.slots.partition_point(|slot| slot.card < card)
            ..self.slots.partition_point(|slot| slot.card <= card)
    }

    /// The slots that the player's list fills.
    pub(super) fn in_use(&self) -> LineSet {
        let mut in_use = LineSet::with_capacity(self.slots.len());
        in_use.extend(
            (0..self.slots.len()).filter(|slot| self.slots[*slot].count > 0 || self.least[*slot] > 0),
        );
        in_use
    }

    /// The locked slots, up to `size` of the player's, and about `size` others that are evenly spaced within
    /// each type and zone. A repair removes the player's copies in the slots that are left out.
    pub(super) fn sample(&self, size: usize) -> Self {
        let stratum = |slot: &Line| (&self.judge.catalogue().card(slot.card).face.kind, slot.zone);
        let mut sizes = HashMap::<_, usize>::new();
        self.slots.iter().for_each(|slot| *sizes.entry(stratum(slot)).or_default() += 1);
        let share = size.div_ceil(sizes.len().max(1));
        let held: Vec<_> = self.in_use().ones().collect();
        let mut chosen = LineSet::with_capacity(self.slots.len());
        chosen.extend(held.iter().copied().step_by(held.len().div_ceil(size).max(1)));
        chosen.extend(held.iter().copied().filter(|slot| self.least[*slot] > 0));
        let mut seen = HashMap::<_, usize>::new();
        let is_sampled = |index: &usize| {
            let stratum = stratum(&self.slots[*index]);
            let seen = seen.entry(stratum).or_default();
            *seen += 1;
            chosen[*index] || (*seen - 1).is_multiple_of(sizes[&stratum].div_ceil(share))
        };
        let sampled: Vec<_> = (0..self.slots.len()).filter(is_sampled).collect();
        let mut sample = Self {
            slots: sampled.iter().map(|index| self.slots[*index]).collect(),
            least: sampled.iter().map(|index| self.least[*index]).collect(),
            card_rules: BTreeMap::new(),
            is_whole: self.is_whole && sampled.len() == self.slots.len(),
            ..*self
        };
        let rules = sample
            .slots
            .iter()
            .filter_map(|slot| Some((slot.card, Arc::clone(self.card_rules.get(&slot.card)?))));
        sample.card_rules = rules.collect();
        sample
    }

    /// Today's rules of the format, which a legal list keeps.
    pub(super) fn format_constraints(&self) -> impl Iterator<Item = &'a Constraint> + Clone + use<'a> {
        self.compiled
            .in_force(self.judge.date)
            .filter(|constraint| constraint.is_binding() || constraint.is_allowance())
    }

    /// How many tests it takes to put those rules to one slot.
    pub(super) fn tests_per_slot(&self) -> usize {
        // A query without anchors is one test, however long it is.
        let tests = |constraint: &Constraint| 1 + constraint.size.measures;
        self.format_constraints().map(tests).sum::<usize>() + self.compiled.anchors.len() + 1
    }

    pub(super) fn steps_to_judge(&self, lines: &[Line]) -> usize {
        let on_cards =
            lines.iter().filter_map(|line| self.card_rules.get(&line.card)).map(|rules| rules.cost);
        (lines.len() + 8) * (2 * self.tests_per_slot() + 8 * on_cards.sum::<usize>()) * WorkLimit::MATCH
    }

    /// The list that has these counts in the slots.
    pub(super) fn lines(&self, counts: &[u32]) -> Vec<Line> {
        let filled = self.slots.iter().zip(counts).filter(|(_, count)| **count > 0);
        filled.map(|(slot, count)| Line { count: *count, ..*slot }).collect()
    }

    pub(super) fn evaluate<'l>(&self, lines: &'l [Line]) -> Evaluation<'l>
    where
        'a: 'l,
    {
        Evaluation::new(self.compiled, self.judge.catalogue(), lines)
    }
}
