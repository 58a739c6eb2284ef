//! A format's constraints as an integer program over totals of the pool's slots.
//!
//! The program is a relaxation: it leaves out the rules of cards, and the limits on small groups such as one
//! name, that involve no slot in `exact`. So if its best answer is legal, no repair is shorter; and if not, the
//! slots that it used are made exact and it is solved again (lazy constraint generation).

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::anchors::{Choice, Profiles};
use super::linear::Linear;
use super::pool::Pool;
use super::program::Program;
use super::work::{TooMuchWork, WorkLimit};
use crate::catalogue::CardIndex;
use crate::deck::constraint::{AnchorSet, Constraint, Guard, Number, Sum, Tally, Term, Test};
use crate::deck::{LineSet, Matcher, Selector};

/// What is assumed of the repaired list's anchor cards.
#[derive(Clone, Copy)]
pub(super) enum Anchoring<'c> {
    Chosen(&'c Choice),
    /// Only that so many profiles are removed and added, at least. Rules that mention an anchor are left out.
    Changed {
        removed: usize,
        added: usize,
    },
}

/// A weighted total of slots.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Total {
    pub(super) weights: Vec<(usize, Number)>,
    /// With this, a slot counts once if it holds so many copies, and not for each copy.
    pub(super) threshold: Option<Number>,
}

/// No slot among some holds more than `limit` copies, wherever `truth` is 1.
pub(super) struct SlotLimit {
    pub(super) slots: Vec<usize>,
    pub(super) truth: Linear,
    pub(super) limit: Linear,
}

/// A constraint, with the card that carries it.
pub(super) type Carried<'m> = (&'m Constraint, Option<CardIndex>);

pub(super) struct Model<'m> {
    pub(super) pool: &'m Pool<'m>,
    pub(super) exact: &'m LineSet,
    /// The most copies that the repair adds. It keeps every total bounded.
    pub(super) max_added: u32,
    pub(super) matcher: Matcher<'m>,
    /// No legal list has more copies in a slot.
    pub(super) most: Vec<u32>,
    pub(super) program: Program,
    pub(super) totals: IndexMap<Total, Linear>,
    pub(super) slot_limits: Vec<SlotLimit>,
    /// `None` where rules that mention an anchor are left out.
    held_anchors: Option<AnchorSet>,
    /// The slots that each selector matches, by its address.
    selected: HashMap<*const Selector, LineSet>,
    /// Work done since it was last charged.
    pub(super) steps: usize,
}

impl<'m> Model<'m> {
    pub(super) fn new(
        pool: &'m Pool<'m>,
        profiles: &Profiles,
        anchoring: Anchoring,
        exact: &'m LineSet,
        max_added: u32,
        work: &mut WorkLimit,
    ) -> Result<Self, TooMuchWork> {
        let (anchors, held_anchors) = match anchoring {
            Anchoring::Chosen(choice) => {
                let anchors = profiles.anchor_cards(choice, pool);
                let bits = anchors
                    .iter()
                    .enumerate()
                    .map(|(index, cards)| AnchorSet::from(!cards.is_empty()) << index);
                let held = bits.sum();
                (anchors, Some(held))
            }
            Anchoring::Changed { .. } => (Vec::new(), None),
        };
        let mut model = Self {
            pool,
            exact,
            max_added,
            matcher: Matcher::new(pool.judge.catalogue(), &pool.slots, anchors),
            most: pool.slots.iter().map(|slot| slot.count + max_added).collect(),
            program: Program::default(),
            totals: IndexMap::new(),
            slot_limits: Vec::new(),
            held_anchors,
            selected: HashMap::new(),
            steps: pool.slots.len(),
        };
        if let Anchoring::Chosen(choice) = anchoring {
            let others = profiles.0.iter().filter(|profile| !profile.facts.is_subset(&choice.facts));
            others.flat_map(|profile| &profile.slots).for_each(|slot| model.most[*slot] = 0);
        }
        // The first pass only lowers `most`, with which the second can decide more conditions.
        for is_final in [false, true] {
            model.program = Program::default();
            model.totals.clear();
            model.add_constraints(is_final, work)?;
        }
        model.require_anchoring(profiles, anchoring);
        if pool.least.iter().zip(&model.most).any(|(least, most)| least > most) {
            model.program.require(Linear::TRUE, Linear::ZERO);
        }
        Ok(model)
    }

    fn require_anchoring(&mut self, profiles: &Profiles, anchoring: Anchoring) {
        match anchoring {
            Anchoring::Chosen(choice) => {
                let mut givers = BTreeMap::<usize, Vec<usize>>::new();
                for profile in profiles.0.iter().filter(|profile| profile.facts.is_subset(&choice.facts)) {
                    profile
                        .facts
                        .iter()
                        .for_each(|fact| givers.entry(*fact).or_default().extend(&profile.slots));
                }
                for slots in givers.into_values() {
                    let copies = self.copies(slots);
                    self.program.require(Linear::constant(1), copies);
                }
            }
            Anchoring::Changed { removed, added } => {
                let (held, others): (Vec<_>, Vec<_>) = profiles.0.iter().partition(|profile| profile.is_held);
                let new_copies = self.copies(others.iter().flat_map(|profile| &profile.slots).copied());
                self.program.require(Linear::constant(added as Number), new_copies);
                let gone =
                    held.iter().map(|profile| self.holds_any(profile.slots.iter().copied()).negated()).sum();
                self.program.require(Linear::constant(removed as Number), gone);
            }
        }
    }

    /// The format's constraints, and those of each available card that is exact or that may allow others.
    fn constraints(&self) -> Vec<Carried<'m>> {
        let pool = self.pool;
        let mut constraints: Vec<_> =
            pool.format_constraints().map(|constraint| (constraint, None)).collect();
        for (card, rules) in &pool.card_rules {
            let slots = pool.slots_of(*card);
            if slots.clone().any(|slot| self.most[slot] > 0) {
                let is_exact = self.exact.contains_any_in_range(slots);
                let needed = rules.constraints.iter().filter(|constraint| {
                    constraint.rule.is_in_force(pool.judge.date)
                        && (constraint.is_allowance() || (is_exact && constraint.is_binding()))
                });
                constraints.extend(needed.map(|constraint| (constraint, Some(*card))));
            }
        }
        constraints
    }

    fn add_constraints(&mut self, is_final: bool, work: &mut WorkLimit) -> Result<(), TooMuchWork> {
        let mut by_code = BTreeMap::<&str, Vec<Carried>>::new();
        for carried @ (constraint, _) in self.constraints() {
            match constraint.limit() {
                Some(limit) if is_final => self.add_limit(carried, limit)?,
                Some(limit) => self.tighten(carried, limit),
                None => by_code.entry(&constraint.rule.code).or_default().push(carried),
            }
            work.spend(std::mem::take(&mut self.steps))?;
        }
        for rules in by_code.into_values() {
            self.add_forbids(&rules, is_final, work)?;
        }
        Ok(())
    }

    /// Whether a constraint depends on anchors of which nothing is assumed.
    pub(super) fn is_undecided(&self, constraint: &Constraint) -> bool {
        constraint.anchors != 0 && self.held_anchors.is_none()
    }

    /// The truth that a constraint applies. One that is undecided does not.
    pub(super) fn applies(&mut self, (constraint, carrier): Carried) -> Linear {
        if constraint.anchors & !self.held_anchors.unwrap_or(0) != 0 {
            return Linear::FALSE;
        }
        let is_carried = carrier.map_or(Linear::TRUE, |card| self.holds_any(self.pool.slots_of(card)));
        if is_carried == Linear::FALSE {
            return is_carried;
        }
        let guard = self.guard(&constraint.guard);
        self.program.all([is_carried, guard])
    }

    /// The matching slots that can hold a copy.
    pub(super) fn select(&mut self, selector: &Selector) -> Vec<usize> {
        let matching = self.selected.entry(selector).or_insert_with(|| {
            self.steps += self.pool.slots.len() * WorkLimit::MATCH;
            self.matcher.select(selector)
        });
        let slots: Vec<_> = matching.ones().filter(|slot| self.most[*slot] > 0).collect();
        self.steps += slots.len() * WorkLimit::MATCH;
        slots
    }

    fn guard(&mut self, guard: &Guard) -> Linear {
        let when = self.all_pass(&guard.when);
        match &guard.unless {
            Some(tests) if when != Linear::FALSE => {
                let unless = self.all_pass(tests);
                self.program.all([when, unless.negated()])
            }
            _ => when,
        }
    }

    fn all_pass(&mut self, tests: &[Test]) -> Linear {
        let mut truths = Vec::new();
        for test in tests {
            match test {
                Test::Holds(selector) => {
                    let slots = self.select(selector);
                    truths.push(self.holds_any(slots));
                }
                Test::Between { term, min, max } => {
                    let value = self.term(term);
                    truths.extend(min.map(|min| self.program.at_least(value.clone(), min.into())));
                    truths
                        .extend(max.map(|max| self.program.at_least(value, Number::from(max) + 1).negated()));
                }
            }
        }
        self.program.all(truths)
    }

    pub(super) fn sum(&mut self, sum: &Sum) -> Linear {
        sum.terms.iter().map(|term| self.term(term)).sum::<Linear>() + sum.constant
    }

    fn term(&mut self, term: &Term) -> Linear {
        let slots = self.select(&term.of);
        let guard = if slots.is_empty() { Linear::FALSE } else { self.guard(&term.guard) };
        if guard == Linear::FALSE {
            return Linear::ZERO;
        }
        let tally = self.tally(&term.tally, &slots);
        let quotient = self.program.quotient(tally, term.every.into());
        self.program.product(&guard, quotient) * term.times.into()
    }

    pub(super) fn weight(&self, tally: &Tally, slot: usize) -> Number {
        tally.weight.of(self.matcher.catalogue, self.pool.slots[slot].card)
    }

    pub(super) fn tally(&mut self, tally: &Tally, slots: &[usize]) -> Linear {
        self.steps += slots.len() * WorkLimit::LOOKUP / 2;
        let Some(distinct) = tally.distinct else {
            return self.total(slots.iter().map(|slot| (*slot, self.weight(tally, *slot))).collect(), None);
        };
        // A value that only one slot has needs no variable of its own.
        let mut alone = BTreeMap::<usize, Number>::new();
        let mut shared = Vec::new();
        self.matcher.each_value(distinct.field, slots.iter().copied(), |_, holders| match holders {
            [slot] => *alone.entry(*slot).or_default() += self.weight(tally, *slot),
            _ => shared.push(holders.to_vec()),
        });
        let having = Number::from(distinct.having);
        let mut total = self.total(alone.into_iter().collect(), Some(having));
        // A program that is past its size is never solved, so the rest of it is not built.
        for holders in shared {
            if self.program.check_size().is_ok() {
                total = total + self.heaviest(tally, holders, having);
            }
        }
        total
    }

    /// The greatest weight among those of some slots that are filled, if they hold `having` copies in all.
    fn heaviest(&mut self, tally: &Tally, slots: Vec<usize>, having: Number) -> Linear {
        let mut weighed: Vec<_> = slots.iter().map(|slot| (self.weight(tally, *slot), *slot)).collect();
        weighed.sort_unstable();
        if weighed.iter().all(|(weight, _)| *weight == 0) {
            return Linear::ZERO;
        }
        let copies = self.copies(slots);
        let counts = self.program.at_least(copies, having);
        let mut heaviest = counts.clone() * weighed[0].0;
        for step in (1..weighed.len()).filter(|step| weighed[*step].0 > weighed[step - 1].0) {
            if self.program.check_size().is_ok() {
                let is_heavier = self.holds_any(weighed[step..].iter().map(|(_, slot)| *slot));
                let rise = weighed[step].0 - weighed[step - 1].0;
                heaviest = heaviest + self.program.all([counts.clone(), is_heavier]) * rise;
            }
        }
        heaviest
    }

    pub(super) fn copies(&mut self, slots: impl IntoIterator<Item = usize>) -> Linear {
        self.total(slots.into_iter().map(|slot| (slot, 1)).collect(), None)
    }

    pub(super) fn holds_any(&mut self, slots: impl IntoIterator<Item = usize>) -> Linear {
        let copies = self.copies(slots);
        self.program.at_least(copies, 1)
    }

    /// A variable for a total, which `groups` later ties to the slots.
    fn total(&mut self, mut weights: Vec<(usize, Number)>, threshold: Option<Number>) -> Linear {
        weights.retain(|(slot, weight)| {
            *weight != 0 && Number::from(self.most[*slot]) >= threshold.unwrap_or(1)
        });
        weights.sort_unstable();
        self.steps += weights.len() * WorkLimit::LOOKUP / 2;
        let total = Total { weights, threshold };
        if let Some(known) = self.totals.get(&total) {
            return known.clone();
        }
        let variable = self.program.variable(-self.greatest(&total, -1), self.greatest(&total, 1));
        self.totals.insert(total, variable.clone());
        variable
    }

    /// The most that a total times `sign` can be.
    fn greatest(&self, total: &Total, sign: Number) -> Number {
        let units = |copies: u32| {
            total.threshold.map_or(copies.into(), |least| Number::from(Number::from(copies) >= least))
        };
        let mut without_additions = 0;
        let mut all_additions = 0;
        let mut heaviest = 0;
        for (slot, weight) in total.weights.iter().map(|(slot, weight)| (*slot, weight * sign)) {
            let most = self.most[slot];
            if weight < 0 {
                without_additions += weight * units(self.pool.least[slot].min(most));
            } else {
                let held = units(self.pool.slots[slot].count.min(most));
                without_additions += weight * held;
                all_additions += weight * (units(most) - held);
                heaviest = heaviest.max(weight);
            }
        }
        without_additions + all_additions.min(heaviest * Number::from(self.max_added))
    }
}
