//! `count`, `sum` and `copies` rules in the model.

use std::collections::BTreeMap;

use super::linear::Linear;
use super::model::{Carried, Model, SlotLimit};
use super::work::{TooMuchWork, WorkLimit};
use crate::deck::constraint::{Grouping, Limit, Number};

/// A group of more slots than this is modelled from the start, since any answer is likely to touch it.
const LARGEST_LAZY_GROUP: usize = 12;
/// So are all of a rule's groups, if it has no more than this many.
const MOST_EAGER_GROUPS: usize = 32;

/// A limit's bounds in the model.
struct Sides {
    plus: Linear,
    min: Option<Linear>,
    max: Option<Linear>,
}

impl Model<'_> {
    /// Lowers `most` by a limit that always applies, and whose total only grows as copies are added.
    pub(super) fn tighten(&mut self, carried @ (constraint, _): Carried, limit: &Limit) {
        let has_max = limit.max.is_some() || limit.max_from.is_some() || limit.one_of.is_some();
        if !has_max || limit.tally.distinct.is_some() || self.applies(carried) != Linear::TRUE {
            return;
        }
        let slots = self.select(&constraint.of);
        let weights: Vec<_> = slots.iter().map(|slot| self.weight(&limit.tally, *slot)).collect();
        if weights.iter().any(|weight| *weight < 0) {
            return;
        }
        let Sides { plus, max, .. } = self.sides(limit);
        let greatest_listed = limit.one_of.iter().flatten().max().map(|total| Number::from(*total));
        let max = max.map(|max| self.program.bounds(&max).max).into_iter().chain(greatest_listed).min();
        let least_plus = self.program.bounds(&plus).min;
        let least = |slot: usize| Number::from(self.pool.least[slot]);
        let locked: Number = slots.iter().zip(&weights).map(|(slot, weight)| least(*slot) * weight).sum();
        self.steps += slots.len() * WorkLimit::LOOKUP;
        for (slot, weight) in slots.into_iter().zip(weights).filter(|(_, weight)| *weight > 0) {
            let line = self.pool.slots[slot];
            let others = match limit.grouping {
                Grouping::Whole => locked - least(slot) * weight,
                Grouping::Per(field)
                    if field.values(self.matcher.catalogue, line.card, line.zone).next().is_none() =>
                {
                    continue;
                }
                Grouping::Per(_) | Grouping::Same(_) => 0,
            };
            if let Some(max) = limit.own_max(self.matcher.catalogue, line.card).or(max) {
                let room = (max - least_plus - others) / weight;
                self.most[slot] = room.clamp(0, self.most[slot].into()) as u32;
            }
        }
    }

    pub(super) fn add_limit(
        &mut self,
        carried @ (constraint, _): Carried,
        limit: &Limit,
    ) -> Result<(), TooMuchWork> {
        let applies = self.applies(carried);
        if applies == Linear::FALSE {
            return Ok(());
        }
        let slots = self.select(&constraint.of);
        let sides = self.sides(limit);
        if let Grouping::Same(_) = limit.grouping {
            self.limit_each_slot(&applies, limit, &sides, &slots);
        }
        let mut groups = Vec::new();
        self.steps += slots.len() * WorkLimit::LOOKUP;
        self.matcher.each_group(&limit.grouping, slots.into_iter(), |_, group| {
            if group.len() > 1 || !matches!(limit.grouping, Grouping::Same(_)) {
                groups.push(group.to_vec());
            }
        });
        if groups.len() > MOST_EAGER_GROUPS {
            groups.retain(|group| {
                group.len() > LARGEST_LAZY_GROUP || group.iter().any(|slot| self.exact[*slot])
            });
        }
        for group in groups {
            self.limit_group(&applies, limit, &sides, &group);
            self.program.check_size()?;
        }
        Ok(())
    }

    fn sides(&mut self, limit: &Limit) -> Sides {
        Sides {
            plus: self.sum(&limit.plus),
            min: limit.min.as_ref().map(|min| self.sum(min)),
            max: limit.max.as_ref().map(|max| self.sum(max)),
        }
    }

    /// Slots by the greatest total that they set: their own, or else the rule's.
    fn by_max(&self, limit: &Limit, sides: &Sides, slots: &[usize]) -> Vec<(Linear, Vec<usize>)> {
        let mut by_own = BTreeMap::<_, Vec<usize>>::new();
        for slot in slots {
            by_own
                .entry(limit.own_max(self.matcher.catalogue, self.pool.slots[*slot].card))
                .or_default()
                .push(*slot);
        }
        let max = |own: Option<Number>| own.map(Linear::constant).or_else(|| sides.max.clone());
        by_own.into_iter().filter_map(|(own, slots)| Some((max(own)?, slots))).collect()
    }

    /// A copy limit holds for each slot alone, whatever else has its name.
    fn limit_each_slot(&mut self, applies: &Linear, limit: &Limit, sides: &Sides, slots: &[usize]) {
        for (max, mut slots) in self.by_max(limit, sides, slots) {
            let lowest = self.program.bounds(&max).min;
            slots.retain(|slot| Number::from(self.most[*slot]) > lowest);
            if !slots.is_empty() {
                let limit = self.program.positive_part(max);
                self.slot_limits.push(SlotLimit { slots, truth: applies.clone(), limit });
            }
        }
    }

    fn limit_group(&mut self, applies: &Linear, limit: &Limit, sides: &Sides, group: &[usize]) {
        let total = self.tally(&limit.tally, group) + sides.plus.clone();
        let is_whole = matches!(limit.grouping, Grouping::Whole);
        if sides.min.is_some() || limit.one_of.is_some() {
            let binds = if is_whole { applies.clone() } else { self.while_held(applies, group) };
            if let Some(min) = &sides.min {
                self.program.require_if(&binds, min.clone(), total.clone());
            }
            if let Some(totals) = &limit.one_of {
                self.program.require_one_of(&binds, &total, totals);
            }
        }
        if is_whole {
            sides.max.iter().for_each(|max| self.program.require_if(applies, total.clone(), max.clone()));
            return;
        }
        // A card's own limit binds its group only while the list holds that card.
        for (max, setters) in self.by_max(limit, sides, group) {
            let passes_when_empty = self.program.bounds(&(max.clone() - sides.plus.clone())).min >= 0;
            let always_binds = setters.len() == group.len() && passes_when_empty;
            let binds = if always_binds { applies.clone() } else { self.while_held(applies, &setters) };
            self.program.require_if(&binds, total.clone(), max);
        }
    }

    fn while_held(&mut self, truth: &Linear, slots: &[usize]) -> Linear {
        let is_held = self.holds_any(slots.iter().copied());
        self.program.all([truth.clone(), is_held])
    }
}
