//! A repair as an integer program: how many copies each group of slots keeps, and how many it gains.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::{MOST_CARDS, Slot, Survey, Tracked};
use crate::advice::budget::{Budget, Spent};
use crate::advice::program::{Column, Demand, Outcome, Program, Span, minimise};
use crate::catalogue::CardIndex;
use crate::deck::Rule;

/// A safe model proves nothing, so among more groups than this it adds cards from a sample only.
const MOST_SAFE_GROUPS: usize = 2000;

/// How `copies` rules limit the slots of the names that are not spelt out.
#[derive(Debug, Clone, Copy)]
pub(super) enum Caps {
    /// As if no other slot had the same name, and no other card met a `when`.
    Hopeful,
    /// So that the rules are kept whatever else the list holds.
    Safe,
}

impl Caps {
    fn of(self, slot: &Slot) -> u32 {
        match self {
            Self::Hopeful => slot.most,
            Self::Safe => slot.safe,
        }
    }
}

/// Slots that are interchangeable in the program.
#[derive(Default)]
struct Group {
    slots: Vec<usize>,
    weights: Vec<(usize, i64)>,
}

pub(super) struct Model<'a> {
    survey: &'a Survey<'a>,
    caps: Caps,
    groups: Vec<Group>,
    /// A copy added costs 1 and a copy kept costs -1, which is the number of changes less a constant.
    program: Program,
    /// The group of each column.
    owners: Vec<usize>,
}

impl<'a> Model<'a> {
    /// Each slot of a name in `spelt_out` is a group of its own, under the exact `copies` rules.
    pub(super) fn new(
        survey: &'a Survey,
        caps: Caps,
        spelt_out: &BTreeSet<CardIndex>,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        budget.spend(survey.slots.len() * Budget::LOOKUP / 2 + survey.classes.len() * 2 * Budget::LOOKUP)?;
        let demand = |rule: &Tracked| {
            let when = rule.trigger.into_iter().collect();
            Some(Demand { row: rule.total?, allowed: allowed_totals(&rule.compiled.rule), when })
        };
        let demands = survey.rules.iter().filter_map(demand).collect();
        let program =
            Program { columns: Vec::new(), rows: survey.rows, demands, most_units: MOST_CARDS.into() };
        let groups =
            survey.classes.iter().map(|weights| Group { slots: Vec::new(), weights: weights.clone() });
        let mut model = Self { survey, caps, groups: groups.collect(), program, owners: Vec::new() };

        let mut start = 0;
        for namesakes in survey.slots.chunk_by(|left, right| left.name == right.name) {
            let slots = (start..).zip(namesakes);
            start += namesakes.len();
            if spelt_out.contains(&namesakes[0].name) {
                budget.spend(namesakes.len() * (survey.rules.len() + 1) * 4 * Budget::LOOKUP)?;
                model.spell_out(slots.collect());
            } else {
                slots.for_each(|(index, slot)| model.groups[slot.class].slots.push(index));
            }
        }
        model.add_columns();
        Ok(model)
    }

    fn spell_out(&mut self, namesakes: Vec<(usize, &Slot)>) {
        let (survey, first_group) = (self.survey, self.groups.len());
        let alone = |(index, slot): &(usize, &Slot)| Group {
            slots: vec![*index],
            weights: survey.classes[slot.class].clone(),
        };
        self.groups.extend(namesakes.iter().map(alone));
        for Tracked { compiled, trigger, .. } in survey.rules.iter().filter(|rule| rule.total.is_none()) {
            let mut by_limit = BTreeMap::<Option<i64>, Vec<usize>>::new();
            for (group, (_, slot)) in (first_group..).zip(&namesakes) {
                if compiled.of.contains(survey.judge.catalogue(), slot.position, slot.zone) {
                    let limit = compiled.copy_limit(survey.judge.catalogue(), slot.position);
                    by_limit.entry(limit).or_default().push(group);
                }
            }
            let row = self.count(by_limit.values().flatten());
            for (limit, groups) in by_limit.iter().filter_map(|(limit, groups)| Some(((*limit)?, groups))) {
                // A card's own limit binds its namesakes only while the list holds it.
                let is_held = (by_limit.len() > 1).then(|| self.count(groups));
                let when = trigger.iter().copied().chain(is_held).collect();
                self.program.demands.push(Demand { row, allowed: vec![Span::at_most(limit.max(0))], when });
            }
        }
    }

    /// A new row that counts the copies in some groups.
    fn count<'g>(&mut self, groups: impl IntoIterator<Item = &'g usize>) -> usize {
        let row = self.program.add_row();
        groups.into_iter().for_each(|group| self.groups[*group].weights.push((row, 1)));
        row
    }

    fn add_columns(&mut self) {
        let stride = match self.caps {
            Caps::Hopeful => 1,
            Caps::Safe => self.groups.len().div_ceil(MOST_SAFE_GROUPS),
        };
        for (index, Group { slots, weights }) in self.groups.iter().enumerate() {
            let slots = slots.iter().map(|slot| &self.survey.slots[*slot]);
            let room: i64 = slots.clone().map(|slot| i64::from(self.caps.of(slot))).sum();
            let kept: i64 = slots.map(|slot| i64::from(slot.held.min(self.caps.of(slot)))).sum();
            let may_grow = kept > 0 || index.is_multiple_of(stride);
            let spare = if may_grow { (room - kept).min(MOST_CARDS.into()) } else { 0 };
            for (cost, max) in [(-1, kept), (1, spare)] {
                if max > 0 {
                    self.program.columns.push(Column { cost, max, weights: weights.clone() });
                    self.owners.push(index);
                }
            }
        }
    }

    /// Each slot's count in the shortest repair found, and whether it is proven the shortest in this model.
    pub(super) fn solve(mut self, budget: &mut Budget) -> Option<(Vec<u32>, bool)> {
        let Outcome { best, proven } = minimise(&self.program, None, budget);
        let values = self.keep_most(best?, budget)?;
        let mut totals = vec![0; self.groups.len()];
        self.owners.iter().zip(values).for_each(|(group, value)| totals[*group] += value as u32);
        let mut counts = vec![0; self.survey.slots.len()];
        self.groups.iter().zip(totals).for_each(|(group, total)| self.deal(group, total, &mut counts));
        Some((counts, proven))
    }

    /// Among the solutions that cost no more than this one, one that keeps the most copies.
    fn keep_most(&mut self, values: Vec<i64>, budget: &mut Budget) -> Option<Vec<i64>> {
        let program = &mut self.program;
        if program.columns.iter().zip(&values).all(|(column, value)| column.cost > 0 || *value == column.max)
        {
            return Some(values);
        }
        let (allowed, row) = (vec![Span::at_most(program.cost(&values))], program.add_row());
        program.demands.push(Demand { row, allowed, when: Vec::new() });
        for column in &mut program.columns {
            column.weights.push((row, column.cost));
            column.cost = column.cost.min(0);
        }
        minimise(program, Some(values), budget).best
    }

    /// Deals a group's copies to its slots: those held before new ones, and safe ones before the rest.
    fn deal(&self, group: &Group, mut left: u32, counts: &mut [u32]) {
        for (only_held, caps) in
            [(true, Caps::Safe), (true, self.caps), (false, Caps::Safe), (false, self.caps)]
        {
            for &index in &group.slots {
                let slot = &self.survey.slots[index];
                let level = if only_held { caps.of(slot).min(slot.held) } else { caps.of(slot) };
                let dealt = level.saturating_sub(counts[index]).min(left);
                counts[index] += dealt;
                left -= dealt;
            }
        }
    }
}

fn allowed_totals(rule: &Rule) -> Vec<Span> {
    let Some(totals) = &rule.one_of else {
        return vec![Span { min: rule.min.unwrap_or(i64::MIN), max: rule.greatest().unwrap_or(i64::MAX) }];
    };
    let totals: BTreeSet<i64> =
        totals.iter().copied().filter(|total| rule.admits(*total, rule.max)).collect();
    totals.into_iter().map(|total| Span { min: total, max: total }).collect()
}
