//! The dual simplex method, on a dense tableau, with every variable bounded on both sides.
//!
//! Such a tableau stays dual feasible whatever the bounds become, so one serves a whole search.

use super::{Program, Span};
use crate::advice::budget::{Budget, Spent};

/// Below this, a number in the tableau is rounding noise.
const NOISE: f64 = 1e-9;
/// How far a variable may stray from its bounds.
const TOLERANCE: f64 = 1e-7;
/// The steps that one pivot spends on each variable, besides those on the tableau's cells.
const STEPS_PER_VARIABLE: usize = 12;

/// The program without its demands, and with fractions allowed. `prices` are for [`Program::floor`].
pub(super) enum Relaxation {
    Optimal { values: Vec<f64>, prices: Vec<f64> },
    Infeasible { prices: Vec<f64> },
}

pub(super) struct Simplex {
    columns: usize,
    /// Each equation, times the variables, is 0.
    equations: Vec<Vec<f64>>,
    /// The variable that each equation is solved for.
    basis: Vec<usize>,
    reduced_costs: Vec<f64>,
    /// Which of its bounds each variable outside the basis rests on.
    at_max: Vec<bool>,
    /// Each variable is held in this unit, so that no weight exceeds 1.
    units: Vec<f64>,
}

impl Simplex {
    pub(super) fn new(program: &Program, budget: &mut Budget) -> Result<Self, Spent> {
        let (columns, variables) = (program.columns.len(), program.variable(program.rows));
        // Fresh memory is slow, and the price also keeps the tableau to a few megabytes.
        budget.spend(program.rows * variables * size_of::<f64>())?;
        let mut units = vec![1.0_f64; variables];
        for (row, weight) in program.columns.iter().flat_map(|column| &column.weights) {
            units[columns + row] = units[columns + row].max(weight.abs() as f64);
        }
        let mut equations = vec![vec![0.0; variables]; program.rows];
        let mut reduced_costs = vec![0.0; variables];
        for (index, column) in program.columns.iter().enumerate() {
            reduced_costs[index] = column.cost as f64;
            for (row, weight) in &column.weights {
                equations[*row][index] = -*weight as f64 / units[columns + row];
            }
        }
        equations.iter_mut().enumerate().for_each(|(row, equation)| equation[columns + row] = 1.0);
        let (basis, at_max) = ((columns..variables).collect(), vec![false; variables]);
        Ok(Self { columns, equations, basis, reduced_costs, at_max, units })
    }

    pub(super) fn solve(&mut self, spans: &[Span], budget: &mut Budget) -> Result<Relaxation, Spent> {
        let scaled = |(span, unit): (&Span, &f64)| (span.min as f64 / unit, span.max as f64 / unit);
        let bounds: Vec<_> = spans.iter().zip(&self.units).map(scaled).collect();
        for (at_max, cost) in self.at_max.iter_mut().zip(&self.reduced_costs) {
            *at_max = if cost.abs() > NOISE { *cost < 0.0 } else { *at_max };
        }
        loop {
            budget.spend((self.equations.len() + STEPS_PER_VARIABLE) * bounds.len())?;
            let values = self.values(&bounds, budget)?;
            let shortfall = |variable: &usize| {
                let (value, (min, max)) = (values[*variable], bounds[*variable]);
                (min - value).max(0.0) + (max - value).min(0.0)
            };
            let strays = self.basis.iter().map(shortfall).enumerate();
            let worst = strays.max_by(|left, right| left.1.abs().total_cmp(&right.1.abs()));
            let Some((row, shortfall)) = worst.filter(|(_, shortfall)| shortfall.abs() > TOLERANCE) else {
                let values = values.iter().zip(&self.units).map(|(value, unit)| value * unit).collect();
                return Ok(Relaxation::Optimal { values, prices: self.prices(&self.reduced_costs, 1.0) });
            };
            let Some(entering) = self.choose_entering(row, shortfall, &bounds, budget)? else {
                return Ok(Relaxation::Infeasible {
                    prices: self.prices(&self.equations[row], shortfall.signum()),
                });
            };
            self.at_max[self.basis[row]] = shortfall < 0.0;
            self.pivot(row, entering);
        }
    }

    fn prices(&self, equation: &[f64], sign: f64) -> Vec<f64> {
        let denoised = |factor: &f64| if factor.abs() > NOISE * NOISE.sqrt() { sign * factor } else { 0.0 };
        equation
            .iter()
            .zip(&self.units)
            .skip(self.columns)
            .map(|(factor, unit)| denoised(factor) / unit)
            .collect()
    }

    fn values(&self, bounds: &[(f64, f64)], budget: &mut Budget) -> Result<Vec<f64>, Spent> {
        let resting = |((min, max), at_max): (&(f64, f64), &bool)| if *at_max { *max } else { *min };
        let mut values: Vec<_> = bounds.iter().zip(&self.at_max).map(resting).collect();
        self.basis.iter().for_each(|variable| values[*variable] = 0.0);
        let nonzero: Vec<_> = values.iter().copied().enumerate().filter(|(_, value)| *value != 0.0).collect();
        budget.spend(self.equations.len() * nonzero.len())?;
        for (equation, variable) in self.equations.iter().zip(&self.basis) {
            values[*variable] = -nonzero.iter().map(|(other, value)| equation[*other] * value).sum::<f64>();
        }
        Ok(values)
    }

    /// Moves the cheapest variables to their other bound, until one can make up the rest of the shortfall.
    fn choose_entering(
        &mut self,
        row: usize,
        shortfall: f64,
        bounds: &[(f64, f64)],
        budget: &mut Budget,
    ) -> Result<Option<usize>, Spent> {
        let equation = &self.equations[row];
        let helps = |variable: &usize| {
            let direction = if self.at_max[*variable] { 1.0 } else { -1.0 };
            *variable != self.basis[row]
                && bounds[*variable].0 < bounds[*variable].1
                && direction * shortfall.signum() * equation[*variable] > NOISE
        };
        let priced = |variable: usize| {
            let (effect, cost) = (equation[variable].abs(), self.reduced_costs[variable].abs());
            (if cost > NOISE { cost / effect } else { 0.0 }, effect, variable)
        };
        let mut candidates: Vec<_> = (0..bounds.len()).filter(helps).map(priced).collect();
        budget.spend(candidates.len() * 4 * candidates.len().max(1).ilog2() as usize)?;
        // Among equals, the largest pivot is the most accurate.
        candidates.sort_by(|left, right| left.0.total_cmp(&right.0).then(right.1.total_cmp(&left.1)));
        let mut missing = shortfall.abs();
        for (_, effect, variable) in candidates {
            missing -= effect * (bounds[variable].1 - bounds[variable].0);
            if missing <= TOLERANCE {
                return Ok(Some(variable));
            }
            self.at_max[variable] = !self.at_max[variable];
        }
        Ok(None)
    }

    fn pivot(&mut self, row: usize, entering: usize) {
        let mut solved = std::mem::take(&mut self.equations[row]);
        let pivot = solved[entering];
        solved.iter_mut().for_each(|factor| *factor /= pivot);
        for equation in self.equations.iter_mut().chain([&mut self.reduced_costs]) {
            if let Some(multiple) = equation.get(entering).copied().filter(|multiple| *multiple != 0.0) {
                equation.iter_mut().zip(&solved).for_each(|(factor, other)| *factor -= multiple * other);
            }
        }
        (self.equations[row], self.basis[row]) = (solved, entering);
    }
}
