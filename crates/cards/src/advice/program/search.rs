//! Branch and bound: dives for a solution, then starts again from the most promising branch.

use std::collections::BTreeMap;

use super::simplex::{Relaxation, Simplex};
use super::{Demand, Program, Span};
use crate::advice::budget::{Budget, Spent};

/// How near a value has to be to an integer to count as one.
const TOLERANCE: f64 = 1e-6;

pub(in crate::advice) struct Outcome {
    /// The columns' values in the cheapest solution found.
    pub(in crate::advice) best: Option<Vec<i64>>,
    /// Whether it is certain that there is no cheaper one.
    pub(in crate::advice) proven: bool,
}

/// Looks for the cheapest solution, or for one cheaper than a `known` one.
pub(in crate::advice) fn minimise(
    program: &Program,
    known: Option<Vec<i64>>,
    budget: &mut Budget,
) -> Outcome {
    let Ok(simplex) = Simplex::new(program, budget) else { return Outcome { best: known, proven: false } };
    let weights: usize = program.columns.iter().map(|column| column.weights.len() + 4).sum();
    let spans: usize = program.demands.iter().map(|demand| demand.allowed.len() + 4).sum();
    let mut search = Search {
        program,
        simplex,
        spans: program.spans(),
        steps_per_branch: 8 * (weights + spans) + 20 * Budget::LOOKUP,
        open: BTreeMap::from([(i64::MIN, vec![Vec::new()])]),
        least_cost: known.as_ref().map_or(i64::MAX, |values| program.cost(values)),
        outcome: Outcome { best: known, proven: true },
    };
    let is_finished = search.run(budget).is_ok();
    Outcome { proven: is_finished && search.outcome.proven, ..search.outcome }
}

/// Variables, and the spans that they are confined to.
type Branch = Vec<(usize, Span)>;

struct Search<'a> {
    program: &'a Program,
    simplex: Simplex,
    spans: Vec<Span>,
    steps_per_branch: usize,
    /// The branches still to try, by the least that they can cost.
    open: BTreeMap<i64, Vec<Branch>>,
    least_cost: i64,
    outcome: Outcome,
}

impl Search<'_> {
    fn run(&mut self, budget: &mut Budget) -> Result<(), Spent> {
        while let Some(mut cheapest) = self.open.first_entry().filter(|open| *open.key() < self.least_cost) {
            match cheapest.get_mut().pop() {
                Some(branch) => self.dive(branch, budget)?,
                None => drop(cheapest.remove()),
            }
        }
        Ok(())
    }

    /// A dive is cut short, since one that keeps adding to an unreachable total would never end.
    fn dive(&mut self, mut branch: Branch, budget: &mut Budget) -> Result<(), Spent> {
        for depth_left in (0..2 * self.program.rows + 8).rev() {
            budget.spend(self.steps_per_branch + 16 * branch.len())?;
            let Some((floor, mut choices)) = self.explore(&branch, budget)? else { break };
            let next = if depth_left > 0 { choices.pop() } else { None };
            let siblings = choices.into_iter().map(|choice| [branch.as_slice(), &choice].concat());
            self.open.entry(floor).or_default().extend(siblings);
            let Some(next) = next else { break };
            branch.extend(next);
        }
        Ok(())
    }

    /// Unless the branch is settled: the least that it can cost, and the ways to split it, the best last.
    fn explore(&mut self, branch: &Branch, budget: &mut Budget) -> Result<Option<(i64, Vec<Branch>)>, Spent> {
        let program = self.program;
        let Some(spans) = self.confine(branch) else { return Ok(None) };
        let (values, prices) = match self.simplex.solve(&spans, budget)? {
            Relaxation::Optimal { values, prices } => (values, prices),
            Relaxation::Infeasible { prices } => {
                self.outcome.proven &= program.floor(&spans, &prices, false) > 0.0;
                return Ok(None);
            }
        };
        let columns = values.iter().zip(&program.columns);
        let rounded: Vec<_> =
            columns.map(|(value, column)| (value.round() as i64).clamp(0, column.max)).collect();
        if program.cost(&rounded) < self.least_cost && program.is_solved_by(&rounded) {
            (self.least_cost, self.outcome.best) = (program.cost(&rounded), Some(rounded));
        }
        let floor = program.floor(&spans, &prices, true);
        let floor = if floor.is_finite() { floor.ceil() as i64 } else { i64::MIN };
        if floor >= self.least_cost {
            return Ok(None);
        }
        let unmet = program.demands.iter().find_map(|demand| self.split_demand(demand, &values, &spans));
        let choices = unmet.or_else(|| self.split_fraction(&values, &spans));
        // With nothing to split on, rounding errors have kept the floor below the solution.
        self.outcome.proven &= choices.is_some();
        Ok(choices.map(|choices| (floor, choices)))
    }

    /// Each variable's span within a branch; `None` if one is empty.
    fn confine(&self, branch: &Branch) -> Option<Vec<Span>> {
        let mut spans = self.spans.clone();
        branch.iter().for_each(|(variable, span)| spans[*variable] = spans[*variable].within(*span));
        for Demand { row, allowed, when } in &self.program.demands {
            if when.iter().all(|trigger| spans[self.program.variable(*trigger)].min > 0) {
                let span = &mut spans[self.program.variable(*row)];
                let mut reachable =
                    allowed.iter().map(|other| other.within(*span)).filter(|span| !span.is_empty());
                let first = reachable.next()?;
                *span = Span { min: first.min, max: reachable.next_back().unwrap_or(first).max };
            }
        }
        spans.iter().all(|span| !span.is_empty()).then_some(spans)
    }

    /// A demand that is not met needs one of its triggers to be 0, or its total to fall, or to rise.
    fn split_demand(&self, demand: &Demand, values: &[f64], spans: &[Span]) -> Option<Vec<Branch>> {
        let value =
            |variable: usize| values[variable].clamp(spans[variable].min as f64, spans[variable].max as f64);
        let triggers = || demand.when.iter().map(|trigger| self.program.variable(*trigger));
        let row = self.program.variable(demand.row);
        let passed = demand.allowed.partition_point(|span| (span.max as f64) < value(row) - TOLERANCE);
        let (below, above) = (demand.allowed[..passed].last(), demand.allowed.get(passed));
        let is_met = above.is_some_and(|span| span.min as f64 <= value(row) + TOLERANCE);
        if is_met || triggers().any(|trigger| value(trigger) < TOLERANCE) {
            return None;
        }
        let escapes = triggers().map(|trigger| vec![(trigger, Span::at_most(0))]);
        let moves = [below.map(|span| Span::at_most(span.max)), above.map(|span| Span::at_least(span.min))];
        let triggered =
            |span| triggers().map(|trigger| (trigger, Span::at_least(1))).chain([(row, span)]).collect();
        Some(escapes.chain(moves.into_iter().flatten().map(triggered)).collect())
    }

    /// Rounding the dearer way is tried first, since paying more is what usually meets a demand.
    fn split_fraction(&self, values: &[f64], spans: &[Span]) -> Option<Vec<Branch>> {
        let (index, column) = self.program.columns.iter().enumerate().find(|(index, _)| {
            let (value, span) = (values[*index], spans[*index]);
            (span.min as f64..span.max as f64).contains(&value) && (value - value.round()).abs() > TOLERANCE
        })?;
        let below = values[index].floor() as i64;
        let (down, up) = (vec![(index, Span::at_most(below))], vec![(index, Span::at_least(below + 1))]);
        Some(if column.cost < 0 { vec![up, down] } else { vec![down, up] })
    }
}
