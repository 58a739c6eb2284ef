//! Shares the copies that `forbid` rules match among the `allow` rules of the same code.
//!
//! Allowances may overlap, so this is a maximum flow from lines to allowances, found by augmenting paths.

use std::collections::{BTreeMap, VecDeque};

use chrono::NaiveDate;

use super::Severity;
use super::constraint::{Constraint, Effect, Number};
use super::evaluation::Evaluation;
use super::selector::LineSet;

/// The outcome for the `forbid` rules of one code and severity.
#[derive(Debug)]
pub(crate) struct Sharing<'c> {
    /// For each line, the forbidden copies that no allowance has room for.
    pub(crate) excess: Vec<u32>,
    /// The lines that are in excess in some best way of sharing. Removing a copy from any of them helps.
    pub(crate) contested: LineSet,
    /// The allowances that have a `max`.
    pub(crate) allowances: Vec<Allowance<'c>>,
}

#[derive(Debug)]
pub(crate) struct Allowance<'c> {
    pub(crate) constraint: &'c Constraint,
    pub(crate) max: Number,
    /// The forbidden lines that it could take.
    pub(crate) matching: LineSet,
    /// The copies that it exempts, by line.
    pub(crate) taken: BTreeMap<usize, u32>,
    room: u32,
}

impl Evaluation<'_> {
    /// The lines that a `forbid` matches, if it applies and there are any.
    pub(crate) fn forbidden_by(&self, forbid: &Constraint) -> Option<LineSet> {
        Some(self.matcher.select(&forbid.of)).filter(|lines| !lines.is_clear() && self.applies(forbid))
    }

    /// The `allow` rules of a code that apply to the deck, each with its `max`.
    pub(crate) fn allowances(
        &self,
        code: &str,
        date: NaiveDate,
    ) -> impl Iterator<Item = (&Constraint, Option<Number>)> {
        self.in_force(date).filter_map(move |constraint| match &constraint.effect {
            Effect::Allow(max) if constraint.rule.code == code && self.applies(constraint) => {
                Some((constraint, max.as_ref().map(|max| self.sum(max))))
            }
            _ => None,
        })
    }

    pub(crate) fn share_out(&self, code: &str, severity: Severity, date: NaiveDate) -> Sharing<'_> {
        let mut forbidden = LineSet::with_capacity(self.lines().len());
        for forbid in self.in_force(date) {
            if forbid.is_forbid() && forbid.rule.code == code && forbid.rule.severity() == severity {
                self.forbidden_by(forbid).inspect(|lines| forbidden.union_with(lines));
            }
        }
        let mut allowances = Vec::new();
        for (constraint, max) in self.allowances(code, date) {
            let matching = self.matcher.select(&constraint.of);
            match max {
                None => forbidden.difference_with(&matching),
                Some(max) => {
                    let room = max.clamp(0, u32::MAX.into()) as u32;
                    allowances.push(Allowance { constraint, max, matching, taken: BTreeMap::new(), room });
                }
            }
        }
        allowances.iter_mut().for_each(|allowance| allowance.matching.intersect_with(&forbidden));
        let copies = self
            .lines()
            .iter()
            .enumerate()
            .map(|(place, line)| if forbidden[place] { line.count } else { 0 });
        if allowances.is_empty() {
            return Sharing { excess: copies.collect(), contested: forbidden, allowances };
        }
        let contested = LineSet::with_capacity(self.lines().len());
        let mut sharing = Sharing { excess: copies.collect(), contested, allowances };
        for line in forbidden.ones() {
            while sharing.excess[line] > 0 && sharing.augment(line) {}
        }
        sharing
    }
}

impl Sharing<'_> {
    /// Finds room for more copies of a line, by breadth-first search, moving other lines' copies where that
    /// helps. If there is none, every line that the search reached is contested, and stays so.
    fn augment(&mut self, start: usize) -> bool {
        // For each allowance that is reached: the line that would enter it.
        let mut entering = vec![None; self.allowances.len()];
        // For each line that is reached: the allowance that it would leave.
        let mut leaving = BTreeMap::from([(start, None)]);
        let mut queue = VecDeque::from([start]);
        while let Some(line) = queue.pop_front() {
            for (index, allowance) in self.allowances.iter().enumerate() {
                if entering[index].is_some() || !allowance.matching[line] {
                    continue;
                }
                entering[index] = Some(line);
                if allowance.room > 0 {
                    self.shift(start, index, &entering, &leaving);
                    return true;
                }
                for other in allowance.taken.keys().filter(|other| !self.contested[**other]) {
                    leaving.entry(*other).or_insert_with(|| {
                        queue.push_back(*other);
                        Some(index)
                    });
                }
            }
        }
        self.contested.extend(leaving.into_keys());
        false
    }

    /// Moves as many copies as fit along the path from the line `start` to the allowance `end`.
    fn shift(
        &mut self,
        start: usize,
        end: usize,
        entering: &[Option<usize>],
        leaving: &BTreeMap<usize, Option<usize>>,
    ) {
        let step_into = |allowance: usize| entering[allowance].map(|line| (line, leaving[&line], allowance));
        let path: Vec<_> =
            std::iter::successors(step_into(end), |(_, from, _)| step_into((*from)?)).collect();
        let movable = path.iter().filter_map(|(line, from, _)| Some(self.allowances[(*from)?].taken[line]));
        let copies = movable.fold(self.excess[start].min(self.allowances[end].room), u32::min);
        for (line, from, to) in path {
            *self.allowances[to].taken.entry(line).or_default() += copies;
            if let Some(from) = from {
                let taken = &mut self.allowances[from].taken;
                taken.entry(line).and_modify(|held| *held -= copies);
                taken.retain(|_, held| *held > 0);
            }
        }
        self.excess[start] -= copies;
        self.allowances[end].room -= copies;
    }

    /// The copies in excess among some lines.
    pub(crate) fn excess_among(&self, lines: &LineSet) -> Number {
        lines.ones().map(|line| Number::from(self.excess[line])).sum()
    }
}

/// Each sharing is worked out once, however many `forbid` rules have its code.
#[derive(Default)]
pub(crate) struct Sharings<'e>(BTreeMap<(&'e str, Severity, NaiveDate), Sharing<'e>>);

impl<'e> Sharings<'e> {
    pub(crate) fn get(
        &mut self,
        deck: &'e Evaluation,
        code: &'e str,
        severity: Severity,
        date: NaiveDate,
    ) -> &Sharing<'e> {
        self.0.entry((code, severity, date)).or_insert_with(|| deck.share_out(code, severity, date))
    }
}
