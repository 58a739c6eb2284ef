//! A small integer program, solved by branch and bound. It knows nothing of cards.
//!
//! The solver crates stop by the clock and trust their floating point. This one stops after a counted amount
//! of work, checks each solution in integers, and proves each bound by weak duality with its rounding
//! errors allowed for, so an inexact simplex can cost it a proof but never give it a false one.

mod search;
mod simplex;

pub(super) use search::{Outcome, minimise};

/// The integers from `min` to `max`; none if `max` is the lesser.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) min: i64,
    pub(super) max: i64,
}

impl Span {
    pub(super) fn at_least(min: i64) -> Self {
        Self { min, max: i64::MAX }
    }

    pub(super) fn at_most(max: i64) -> Self {
        Self { min: i64::MIN, max }
    }

    fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    fn is_empty(self) -> bool {
        self.max < self.min
    }

    fn contains(self, value: i64) -> bool {
        (self.min..=self.max).contains(&value)
    }
}

/// An unknown, from 0 to `max`.
#[derive(Debug, Clone)]
pub(super) struct Column {
    pub(super) cost: i64,
    pub(super) max: i64,
    /// `(row, weight)`: each unit adds the weight to that row's total.
    pub(super) weights: Vec<(usize, i64)>,
}

/// A row's total has to lie in one of the `allowed` spans, if every row in `when` is above 0.
#[derive(Debug, Clone)]
pub(super) struct Demand {
    pub(super) row: usize,
    /// Ascending, and none empty.
    pub(super) allowed: Vec<Span>,
    /// Rows with no negative weight.
    pub(super) when: Vec<usize>,
}

/// Its *variables* are the columns and then the rows' totals.
#[derive(Debug, Clone)]
pub(super) struct Program {
    pub(super) columns: Vec<Column>,
    pub(super) rows: usize,
    pub(super) demands: Vec<Demand>,
    /// No solution's columns add up to more.
    pub(super) most_units: i64,
}

impl Program {
    pub(super) fn add_row(&mut self) -> usize {
        self.rows += 1;
        self.rows - 1
    }

    pub(super) fn cost(&self, values: &[i64]) -> i64 {
        self.columns.iter().zip(values).map(|(column, value)| column.cost * value).sum()
    }

    fn variable(&self, row: usize) -> usize {
        self.columns.len() + row
    }

    /// What each variable can be before any demand is made.
    fn spans(&self) -> Vec<Span> {
        let mut rows = vec![Span { min: 0, max: 0 }; self.rows];
        for (row, weight) in self.columns.iter().flat_map(|column| &column.weights) {
            let (span, extreme) = (&mut rows[*row], weight.saturating_mul(self.most_units));
            *span = Span { min: span.min.min(extreme), max: span.max.max(extreme) };
        }
        self.columns.iter().map(|column| Span { min: 0, max: column.max }).chain(rows).collect()
    }

    fn is_solved_by(&self, values: &[i64]) -> bool {
        let mut totals = vec![0_i64; self.rows];
        for (column, value) in self.columns.iter().zip(values).filter(|(_, value)| **value != 0) {
            for (row, weight) in &column.weights {
                totals[*row] = totals[*row].saturating_add(weight.saturating_mul(*value));
            }
        }
        self.demands.iter().all(|Demand { row, allowed, when }| {
            when.iter().any(|trigger| totals[*trigger] == 0)
                || allowed.iter().any(|span| span.contains(totals[*row]))
        })
    }

    /// A number that `costs · values` cannot be below within `spans`, whatever the rows' `prices` are.
    /// With the costs left out, a result above 0 shows that there is no solution at all.
    fn floor(&self, spans: &[Span], prices: &[f64], with_costs: bool) -> f64 {
        // Far above the relative error of a sum of as many terms as a program can have.
        const SLACK: f64 = 1e-10;
        const COLUMN_SLACK: f64 = 1e-12;
        let reduced = self.columns.iter().map(|column| {
            let cost = if with_costs { column.cost as f64 } else { 0.0 };
            let terms = column.weights.iter().map(|(row, weight)| -prices[*row] * *weight as f64);
            terms.fold(cost, |sum, term| sum + term - COLUMN_SLACK * term.abs())
        });
        let least = |(price, span): (f64, &Span)| (price * span.min as f64).min(price * span.max as f64);
        reduced
            .chain(prices.iter().copied())
            .zip(spans)
            .map(least)
            .map(|term| term - SLACK * term.abs())
            .sum()
    }
}
