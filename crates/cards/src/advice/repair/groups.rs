//! Solves a model. Slots that it cannot tell apart share one variable, whose copies are then dealt out to them.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;

use super::linear::Linear;
use super::model::{Model, SlotLimit};
use super::work::{TooMuchWork, WorkLimit};
use crate::deck::constraint::Number;
use crate::sorting::sort_by_number;

/// What to minimise, among the repairs that beat the best so far.
#[derive(Debug, Clone, Copy)]
pub(super) enum Goal {
    FewestChanges { below: Option<u32> },
    FewestRemovals { changes: u32, below: u32 },
}

/// A solution of a model. Changes leave out the copies that have no slot, which every repair removes.
pub(super) struct Answer {
    /// For each slot, as are `most` and `group`.
    pub(super) counts: Vec<u32>,
    pub(super) most: Vec<u32>,
    pub(super) group: Vec<usize>,
    pub(super) changes: u32,
    pub(super) removals: u32,
}

/// All that the model knows of a slot.
#[derive(Default, PartialEq, Eq, Hash)]
struct Signature {
    /// An exact slot is a group of its own.
    exact: Option<usize>,
    most: u32,
    /// Its weight in each total, by index.
    weights: Vec<(usize, Number)>,
    slot_limits: Vec<usize>,
}

struct Group {
    slots: Vec<usize>,
    signature: Signature,
    kept: Linear,
    added: Linear,
    /// For each threshold of its totals, how many of its slots hold that many copies.
    reaching: BTreeMap<Number, Linear>,
}

impl Group {
    fn copies(&self) -> Linear {
        self.kept.clone() + self.added.clone()
    }
}

impl Model<'_> {
    /// The best answer found, and whether it is proven that the model has no better one.
    pub(super) fn solve(
        mut self,
        goal: Goal,
        work: &mut WorkLimit,
    ) -> Result<(Option<Answer>, bool), TooMuchWork> {
        let surplus =
            self.pool.slots.iter().zip(&self.most).map(|(slot, most)| slot.count.saturating_sub(*most));
        let below = match goal {
            Goal::FewestChanges { below } => below,
            Goal::FewestRemovals { below, .. } => Some(below),
        };
        // The copies that have to go may be too many already.
        if self.program.is_contradictory() || below.is_some_and(|below| surplus.sum::<u32>() >= below) {
            return Ok((None, true));
        }
        let groups = self.add_groups(work)?;
        let held: Number = self.pool.slots.iter().map(|slot| Number::from(slot.count)).sum();
        let added: Linear = groups.iter().map(|group| group.added.clone()).sum();
        let removed = Linear::constant(held) - groups.iter().map(|group| group.kept.clone()).sum();
        let changes = added.clone() + removed.clone();
        self.program.require(added, Linear::constant(self.max_added.into()));
        let objective = match goal {
            Goal::FewestChanges { .. } => changes,
            Goal::FewestRemovals { changes: most, .. } => {
                self.program.require(changes, Linear::constant(most.into()));
                removed
            }
        };
        if let Some(below) = below {
            self.program.require(objective.clone() + 1, Linear::constant(below.into()));
        }
        let outcome = self.program.minimise(&objective, work)?;
        Ok((outcome.values.map(|values| self.answer(&groups, &values)), outcome.is_proven))
    }

    /// Groups the slots, and ties each total that the program uses to the groups.
    fn add_groups(&mut self, work: &mut WorkLimit) -> Result<Vec<Group>, TooMuchWork> {
        let mut is_used = self.program.used_variables();
        for SlotLimit { truth, limit, .. } in &self.slot_limits {
            truth.terms.keys().chain(limit.terms.keys()).for_each(|variable| is_used[*variable] = true);
        }
        let mut totals = std::mem::take(&mut self.totals);
        totals.retain(|_, variable| variable.terms.keys().any(|variable| is_used[*variable]));
        let cells: usize = totals.keys().map(|total| total.weights.len()).sum();
        work.spend((cells + 4 * self.most.len()) * WorkLimit::LOOKUP / 2)?;

        let blank = |(slot, most): (usize, &u32)| Signature {
            exact: self.exact[slot].then_some(slot),
            most: *most,
            ..Signature::default()
        };
        let mut signatures: Vec<_> = self.most.iter().enumerate().map(blank).collect();
        for (index, total) in totals.keys().enumerate() {
            total.weights.iter().for_each(|(slot, weight)| signatures[*slot].weights.push((index, *weight)));
        }
        for (index, limit) in self.slot_limits.iter().enumerate() {
            limit.slots.iter().for_each(|slot| signatures[*slot].slot_limits.push(index));
        }
        let mut alike = IndexMap::<Signature, Vec<usize>>::new();
        for (slot, signature) in
            signatures.into_iter().enumerate().filter(|(_, signature)| signature.most > 0)
        {
            alike.entry(signature).or_default().push(slot);
        }

        let thresholds: Vec<_> = totals.keys().map(|total| total.threshold).collect();
        let mut sums = vec![Linear::ZERO; totals.len()];
        let mut groups = Vec::new();
        for (signature, slots) in alike {
            let group = self.add_group(signature, slots, &thresholds);
            for (total, weight) in &group.signature.weights {
                let units =
                    thresholds[*total].map_or_else(|| group.copies(), |least| group.reaching[&least].clone());
                sums[*total] = std::mem::take(&mut sums[*total]) + units * *weight;
            }
            groups.push(group);
            self.program.check_size()?;
        }
        totals.into_values().zip(sums).for_each(|(variable, sum)| self.program.require_equal(variable, sum));
        Ok(groups)
    }

    /// Only an exact slot has copies that are held or locked.
    fn add_group(&mut self, signature: Signature, slots: Vec<usize>, thresholds: &[Option<Number>]) -> Group {
        let size = slots.len() as Number;
        let most = Number::from(signature.most);
        let held = Number::from(self.pool.slots[slots[0]].count).min(most);
        let least = Number::from(self.pool.least[slots[0]]);
        let kept = self.program.variable(least.min(held), held);
        let added =
            self.program.variable((least - held).max(0), (size * most - held).min(self.max_added.into()));
        let mut group = Group { slots, signature, kept, added, reaching: BTreeMap::new() };

        for index in &group.signature.slot_limits {
            let SlotLimit { truth, limit, .. } = &self.slot_limits[*index];
            self.program.require_if(truth, group.copies(), limit.clone() * size);
        }
        let most_filled = size.min(self.program.bounds(&group.copies()).max);
        for threshold in group.signature.weights.iter().filter_map(|(total, _)| thresholds[*total]) {
            group.reaching.entry(threshold).or_insert_with(|| self.program.variable(0, most_filled));
        }
        if !group.reaching.is_empty() {
            self.tie_thresholds(&group, size, most);
        }
        group
    }

    /// A slot holds at least the highest threshold that it reaches, and less than the next.
    fn tie_thresholds(&mut self, group: &Group, size: Number, most: Number) {
        let steps: Vec<_> =
            std::iter::once(0).chain(group.reaching.keys().copied()).chain([most + 1]).collect();
        let mut fewest = Linear::ZERO;
        let mut greatest = Linear::constant(size * (steps[1] - 1));
        let mut reaching_lower = Linear::constant(size);
        for (reaching, around) in group.reaching.values().zip(steps.windows(3)) {
            self.program.require(reaching.clone(), reaching_lower);
            fewest = fewest + reaching.clone() * (around[1] - around[0]);
            greatest = greatest + reaching.clone() * (around[2] - around[1]);
            reaching_lower = reaching.clone();
        }
        self.program.require(fewest, group.copies());
        self.program.require(group.copies(), greatest);
    }

    fn answer(self, groups: &[Group], values: &[Number]) -> Answer {
        let slots = &self.pool.slots;
        let mut counts = vec![0; slots.len()];
        let mut group_of = vec![0; slots.len()];
        let mut used_names = HashSet::new();
        let name = |slot: usize| self.matcher.catalogue.identity(slots[slot].card);
        for (index, group) in groups.iter().enumerate() {
            group.slots.iter().for_each(|slot| group_of[*slot] = index);
            if group.copies().value(values) > 0 {
                // The model knows nothing of these slots' own rules and namesakes, so those with neither go first.
                let mut order = group.slots.clone();
                sort_by_number(&mut order, |slot| {
                    let has_rules = self.pool.card_rules.contains_key(&slots[*slot].card);
                    i128::from(has_rules || used_names.contains(name(*slot)))
                });
                for (slot, count) in
                    order.into_iter().zip(self.deal(group, values)).filter(|(_, count)| *count > 0)
                {
                    counts[slot] = count as u32;
                    used_names.insert(name(slot));
                }
            }
        }
        let pairs = || slots.iter().map(|slot| slot.count).zip(counts.iter().copied());
        let changes = pairs().map(|(held, count)| held.abs_diff(count)).sum();
        let removals = pairs().map(|(held, count)| held.saturating_sub(count)).sum();
        Answer { counts, most: self.most, group: group_of, changes, removals }
    }

    /// The copies for each of a group's slots: first what its thresholds need, and then as few slots as will do.
    fn deal(&self, group: &Group, values: &[Number]) -> Vec<Number> {
        let limits = group.signature.slot_limits.iter().map(|index| &self.slot_limits[*index]);
        let limits =
            limits.filter(|limit| limit.truth.value(values) == 1).map(|limit| limit.limit.value(values));
        let mut ceilings = vec![limits.fold(group.signature.most.into(), Number::min); group.slots.len()];
        let mut counts = vec![0; group.slots.len()];
        for (threshold, reaching) in &group.reaching {
            let reaching = reaching.value(values).clamp(0, counts.len() as Number) as usize;
            counts[..reaching].fill(*threshold);
            ceilings[reaching..].iter_mut().for_each(|ceiling| *ceiling = (*ceiling).min(threshold - 1));
        }
        let mut left = group.copies().value(values) - counts.iter().sum::<Number>();
        for (count, ceiling) in counts.iter_mut().zip(ceilings) {
            let dealt = left.min(ceiling - *count).max(0);
            *count += dealt;
            left -= dealt;
        }
        counts[0] += left.max(0);
        counts
    }
}
