//! Every place that a card can take in the repaired list, and what the rules make of it.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::advice::budget::Budget;
use crate::catalogue::CardIndex;
use crate::deck::{Compiled, CompiledRule, Count, DeckList, Judge, Line, RuleKind};

/// The most cards that a list can hold.
pub(super) const MOST_CARDS: u32 = Count::MAX * DeckList::MAX_ENTRIES as u32;
/// Classes times rows. A larger program would spend its whole budget on a few pivots.
const MOST_CELLS: usize = 200_000;

/// One card in one zone.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slot {
    pub(super) position: CardIndex,
    pub(super) zone: usize,
    /// The first position with this card's name.
    pub(super) name: CardIndex,
    pub(super) class: usize,
    /// The copies in the player's list.
    pub(super) held: u32,
    /// No legal list has more copies.
    pub(super) most: u32,
    /// A list that has no more than this in any slot keeps every `copies` rule.
    pub(super) safe: u32,
}

impl Slot {
    pub(super) fn line(&self, count: u32) -> Line {
        Line { name: self.name, position: self.position, zone: self.zone, count }
    }

    pub(super) fn count_in(&self, lines: &[Line]) -> u32 {
        Line::count_of(lines, self.position, self.zone)
    }
}

/// A binding rule, and the rows that hold its total and the number of cards that meet its `when`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tracked<'a> {
    pub(super) compiled: &'a CompiledRule,
    /// `None` for `copies`, which has a total for each name.
    pub(super) total: Option<usize>,
    pub(super) trigger: Option<usize>,
}

pub(super) struct Survey<'a> {
    pub(super) judge: Judge<'a>,
    pub(super) compiled: &'a Compiled,
    pub(super) rules: Vec<Tracked<'a>>,
    pub(super) rows: usize,
    /// In the order of lines. Those that no legal list can fill are left out.
    pub(super) slots: Vec<Slot>,
    /// What one copy adds to each row. Only `copies` rules can tell the slots of one class apart.
    pub(super) classes: IndexSet<Vec<(usize, i64)>>,
    /// False if the budget ran out before every card of the pool was looked at.
    pub(super) is_complete: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        judge: Judge<'a>,
        compiled: &'a Compiled,
        list: &DeckList,
        budget: &mut Budget,
    ) -> Self {
        let mut rows = 0..;
        let track = |compiled: &'a CompiledRule| Tracked {
            compiled,
            total: (compiled.rule.kind != RuleKind::Copies).then(|| rows.next()).flatten(),
            trigger: compiled.when.as_ref().and_then(|_| rows.next()),
        };
        let rules: Vec<_> = compiled.binding(judge.date).map(track).collect();
        let steps_per_slot =
            2 * Budget::LOOKUP + rules.iter().map(|rule| steps(rule.compiled)).sum::<usize>();
        let (slots, classes) = (Vec::new(), IndexSet::new());
        let mut survey = Self { judge, compiled, rules, rows: rows.start, slots, classes, is_complete: true };

        let (catalogue, held, mut weights) = (judge.catalogue(), well_placed(&judge, list), Vec::new());
        let mut limits = Vec::new();
        let mut pool: Vec<_> = compiled
            .pool(catalogue)
            .iter()
            .filter(|card| catalogue.is_visible(*card, judge.viewer))
            .map(|card| (catalogue.first_namesake(card), card))
            .collect();
        pool.sort_unstable();
        for (name, position) in pool {
            for zone in
                (0..catalogue.system().zones.len()).filter(|zone| catalogue.zones_of(position).contains(zone))
            {
                let line = Line { name, position, zone, count: Line::count_of(&held, position, zone) };
                if budget.spend(steps_per_slot).is_err() && line.count == 0 {
                    survey.is_complete = false;
                } else {
                    limits.extend(survey.add_slot(line, &mut weights));
                }
            }
        }
        survey.share_limits(&limits);
        survey
    }

    /// Returns the lowest limit that any `copies` rule can put on the new slot's name on its account.
    fn add_slot(
        &mut self,
        Line { name, position, zone, count }: Line,
        weights: &mut Vec<(usize, i64)>,
    ) -> Option<u32> {
        let catalogue = self.judge.catalogue();
        let (mut most, mut lowest) = (MOST_CARDS, MOST_CARDS);
        weights.clear();
        for Tracked { compiled, total, trigger } in &self.rules {
            let triggers = compiled.when.as_ref().is_none_or(|when| when.contains(catalogue, position, zone));
            weights.extend(trigger.filter(|_| triggers).map(|row| (row, 1)));
            if !compiled.of.contains(catalogue, position, zone) {
                continue;
            }
            if let Some(row) = total {
                weights.push((*row, compiled.weight(catalogue, position)));
                if triggers && compiled.rule.kind == RuleKind::Forbid {
                    return None;
                }
            } else if let Some(limit) = compiled.copy_limit(catalogue, position) {
                let limit = limit.clamp(0, MOST_CARDS.into()) as u32;
                (most, lowest) = (if triggers { most.min(limit) } else { most }, lowest.min(limit));
            }
        }
        if most == 0 {
            return None;
        }
        let class = match self.classes.get_index_of(weights) {
            Some(class) => class,
            None if count > 0 || self.classes.len() * self.rows < MOST_CELLS => {
                self.classes.insert_full(weights.clone()).0
            }
            None => {
                self.is_complete = false;
                return None;
            }
        };
        self.slots.push(Slot { position, zone, name, class, held: count, most, safe: 0 });
        Some(lowest)
    }

    /// Shares each name's lowest limit among its slots: first to the copies held, and the rest to one slot.
    /// Names take turns in which slot that is, so that every zone gets some.
    fn share_limits(&mut self, limits: &[u32]) {
        let mut start = 0;
        for namesakes in self.slots.chunk_by_mut(|left, right| left.name == right.name) {
            let mut spare = limits[start..][..namesakes.len()].iter().copied().min().unwrap_or(0);
            start += namesakes.len();
            for slot in namesakes.iter_mut() {
                slot.safe = slot.held.min(spare);
                spare -= slot.safe;
            }
            let favoured = namesakes.iter().position(|slot| slot.held > 0);
            namesakes[favoured.unwrap_or(namesakes[0].name.get() % namesakes.len())].safe += spare;
        }
    }

    /// The list that has these counts in the slots.
    pub(super) fn lines(&self, counts: &[u32]) -> Vec<Line> {
        self.slots
            .iter()
            .zip(counts)
            .filter(|(_, count)| **count > 0)
            .map(|(slot, count)| slot.line(*count))
            .collect()
    }

    /// The copies added and removed, leaving out those that every repair removes for want of a slot.
    pub(super) fn changes(&self, counts: &[u32]) -> u64 {
        self.slots.iter().zip(counts).map(|(slot, count)| u64::from(slot.held.abs_diff(*count))).sum()
    }

    /// The names that break a `copies` rule.
    pub(super) fn crowded_names(&self, counts: &[u32], budget: &mut Budget) -> BTreeSet<CardIndex> {
        let (catalogue, lines) = (self.judge.catalogue(), self.lines(counts));
        // An answer that has been paid for is always checked; an empty budget then ends the search.
        budget.spend(self.steps_to_judge(&lines)).ok();
        let copies = self.rules.iter().filter(|rule| rule.total.is_none());
        let breaches = copies.flat_map(|rule| self.judge.breaches(rule.compiled, &lines));
        breaches.map(|breach| catalogue.first_namesake(breach.among[0].position)).collect()
    }

    pub(super) fn steps_to_judge(&self, lines: &[Line]) -> usize {
        (lines.len() + 4) * self.compiled.rules.iter().map(steps).sum::<usize>()
    }
}

/// What it costs to put one rule to one card.
fn steps(CompiledRule { rule, when, .. }: &CompiledRule) -> usize {
    let lookups = usize::from(rule.attribute.is_some() || rule.max_from.is_some());
    let matches = if rule.kind == RuleKind::Copies { 3 } else { 1 } + usize::from(when.is_some());
    matches * Budget::MATCH + lookups * Budget::LOOKUP
}

/// The list without the entries that name a wrong zone, which every repair has to remove.
fn well_placed(judge: &Judge, list: &DeckList) -> Vec<Line> {
    let catalogue = judge.catalogue();
    let entries = list.entries().iter().filter(|entry| {
        let allowed = catalogue.find(entry.card.as_str(), judge.viewer).map(|card| catalogue.zones_of(card));
        let is_allowed = |zone| allowed.is_some_and(|allowed| allowed.contains(&zone));
        entry.zone.as_ref().is_none_or(|zone| catalogue.system().zone(zone).is_some_and(is_allowed))
    });
    judge.resolve(&DeckList::try_from(entries.cloned().collect::<Vec<_>>()).unwrap_or_default()).lines
}
