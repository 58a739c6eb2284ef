//! The `forbid` and `allow` rules of one code in the model: a flow of forbidden copies into allowances.

use std::collections::BTreeMap;

use super::linear::Linear;
use super::model::{Carried, Model};
use super::work::{TooMuchWork, WorkLimit};
use crate::deck::constraint::Effect;

/// The rules that match a slot and that may apply, by index.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Matched {
    forbids: Vec<usize>,
    allowances: Vec<usize>,
}

struct Allowance {
    applies: Linear,
    /// 0 where it does not apply; `None` for no limit.
    room: Option<Linear>,
    taken: Linear,
}

impl Model<'_> {
    /// Before the final pass, it only empties the slots that are always barred.
    pub(super) fn add_forbids(
        &mut self,
        rules: &[Carried],
        is_final: bool,
        work: &mut WorkLimit,
    ) -> Result<(), TooMuchWork> {
        // An allowance that is left out might exempt any card.
        if rules.iter().any(|(constraint, _)| constraint.is_allowance() && self.is_undecided(constraint)) {
            return Ok(());
        }
        let mut by_slot = BTreeMap::<usize, Matched>::new();
        let mut forbids = Vec::new();
        for carried @ (constraint, _) in rules.iter().filter(|(constraint, _)| constraint.is_forbid()) {
            let applies = self.applies(*carried);
            if applies != Linear::FALSE {
                let slots = self.select(&constraint.of);
                self.steps += slots.len() * WorkLimit::LOOKUP;
                slots
                    .into_iter()
                    .for_each(|slot| by_slot.entry(slot).or_default().forbids.push(forbids.len()));
                forbids.push(applies);
            }
            work.spend(std::mem::take(&mut self.steps))?;
        }
        let mut allowances = Vec::new();
        for carried @ (constraint, _) in rules.iter().filter(|_| !forbids.is_empty()) {
            let Effect::Allow(max) = &constraint.effect else { continue };
            let applies = self.applies(*carried);
            if applies != Linear::FALSE {
                for slot in self.select(&constraint.of) {
                    by_slot.entry(slot).and_modify(|matched| matched.allowances.push(allowances.len()));
                }
                let room = max.as_ref().map(|max| {
                    let max = self.sum(max);
                    let room = self.program.positive_part(max);
                    self.program.product(&applies, room)
                });
                allowances.push(Allowance { applies, room, taken: Linear::ZERO });
            }
            work.spend(std::mem::take(&mut self.steps))?;
        }

        let mut cells = BTreeMap::<Matched, Vec<usize>>::new();
        by_slot.into_iter().for_each(|(slot, matched)| cells.entry(matched).or_default().push(slot));
        for (matched, slots) in cells {
            let is_forbidden =
                self.program.any(matched.forbids.iter().map(|forbid| forbids[*forbid].clone()));
            if is_final {
                self.add_cell(is_forbidden, slots, &matched.allowances, &mut allowances);
                self.program.check_size()?;
            } else if is_forbidden == Linear::TRUE && matched.allowances.is_empty() {
                slots.into_iter().for_each(|slot| self.most[slot] = 0);
            }
        }
        for Allowance { room, taken, .. } in allowances {
            room.into_iter().for_each(|room| self.program.require(taken.clone(), room));
        }
        Ok(())
    }

    /// Where slots that the same rules match are forbidden, their copies all flow into allowances.
    fn add_cell(
        &mut self,
        is_forbidden: Linear,
        slots: Vec<usize>,
        matching: &[usize],
        allowances: &mut [Allowance],
    ) {
        let (limited, unlimited): (Vec<usize>, Vec<usize>) =
            matching.iter().partition(|index| allowances[**index].room.is_some());
        let is_exempt =
            self.program.any(unlimited.into_iter().map(|index| allowances[index].applies.clone()));
        let needs_room = self.program.all([is_forbidden, is_exempt.negated()]);
        if needs_room == Linear::FALSE {
            return;
        }
        let copies = self.copies(slots);
        let mut placed = Linear::ZERO;
        for index in limited {
            let flow = self.program.variable(0, self.program.bounds(&copies).max);
            allowances[index].taken = std::mem::take(&mut allowances[index].taken) + flow.clone();
            placed = placed + flow;
        }
        self.program.require_if(&needs_room, copies, placed);
    }
}
