//! An integer program with logic on top, solved by `microlp`. It knows nothing of cards.
//!
//! Conditions use the big-M method, with each M taken from the variables' bounds. Whatever the bounds already
//! decide is folded to a constant, and never reaches the solver.

use std::collections::HashMap;

use microlp::{ComparisonOp, Error, OptimizationDirection, Problem, SolveOptions};

use super::linear::{Linear, Variable};
use super::work::{TooMuchWork, WorkLimit};
use crate::deck::constraint::Number;

/// The node limit does not cover the first relaxation, so a program's size has a limit of its own.
const MAX_ROWS: usize = 2500;
const MAX_VARIABLES: usize = 8000;
const MAX_COEFFICIENTS: usize = 100_000;
/// The solver's floating point is trusted for a proof only up to this coefficient.
const MAX_TRUSTED_COEFFICIENT: Number = 10_000_000;
/// Roughly the steps that a node of branch and bound spends on each coefficient, row and variable.
const STEPS_PER_NODE: usize = 25;

/// The integers from `min` to `max`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) min: Number,
    pub(super) max: Number,
}

#[derive(Debug, Default)]
pub(super) struct Program {
    bounds: Vec<Bounds>,
    /// Each expression is compared with 0.
    rows: Vec<(Linear, ComparisonOp)>,
    /// The truth that an expression is at least 0, for each that has been asked about.
    truths: HashMap<Linear, Linear>,
    is_contradictory: bool,
}

#[derive(Debug)]
pub(super) struct Outcome {
    /// Each variable's value in the best solution found.
    pub(super) values: Option<Vec<Number>>,
    /// Whether there is no better one or, without values, none at all.
    pub(super) is_proven: bool,
}

impl Program {
    pub(super) fn variable(&mut self, min: Number, max: Number) -> Linear {
        self.is_contradictory |= min > max;
        if min >= max {
            return Linear::constant(min);
        }
        self.bounds.push(Bounds { min, max });
        Linear::variable(self.bounds.len() - 1)
    }

    pub(super) fn bounds(&self, expression: &Linear) -> Bounds {
        let mut sum = Bounds { min: expression.constant, max: expression.constant };
        for (variable, factor) in &expression.terms {
            let Bounds { min, max } = self.bounds[*variable];
            sum.min += (factor * min).min(factor * max);
            sum.max += (factor * min).max(factor * max);
        }
        sum
    }

    pub(super) fn is_contradictory(&self) -> bool {
        self.is_contradictory
    }

    pub(super) fn check_size(&self) -> Result<(), TooMuchWork> {
        if self.rows.len() <= MAX_ROWS && self.bounds.len() <= MAX_VARIABLES {
            Ok(())
        } else {
            Err(TooMuchWork)
        }
    }

    /// For each variable, whether some row mentions it.
    pub(super) fn used_variables(&self) -> Vec<bool> {
        let mut is_used = vec![false; self.bounds.len()];
        self.rows
            .iter()
            .flat_map(|(row, _)| row.terms.keys())
            .for_each(|variable: &Variable| is_used[*variable] = true);
        is_used
    }

    /// Demands `left <= right`.
    pub(super) fn require(&mut self, left: Linear, right: Linear) {
        self.require_if(&Linear::TRUE, left, right);
    }

    /// Demands `left <= right` wherever a truth is 1.
    pub(super) fn require_if(&mut self, truth: &Linear, left: Linear, right: Linear) {
        let excess = left - right;
        let Bounds { min, max } = self.bounds(&excess);
        match truth.as_constant() {
            _ if max <= 0 => {}
            Some(0) => {}
            Some(_) if min > 0 => self.is_contradictory = true,
            None if min > 0 => self.rows.push((truth.clone(), ComparisonOp::Le)),
            _ => self.rows.push((excess - truth.negated() * max, ComparisonOp::Le)),
        }
    }

    pub(super) fn require_equal(&mut self, left: Linear, right: Linear) {
        let difference = left - right;
        match difference.as_constant() {
            Some(constant) => self.is_contradictory |= constant != 0,
            None => self.rows.push((difference, ComparisonOp::Eq)),
        }
    }

    /// Demands that an expression is one of some numbers wherever a truth is 1.
    pub(super) fn require_one_of(&mut self, truth: &Linear, expression: &Linear, numbers: &[i64]) {
        let Bounds { min, max } = self.bounds(expression);
        let mut picks = Linear::ZERO;
        let mut picked = Linear::ZERO;
        for number in
            numbers.iter().map(|number| Number::from(*number)).filter(|number| (min..=max).contains(number))
        {
            let pick = self.variable(0, 1);
            picked = picked + pick.clone() * number;
            picks = picks + pick;
        }
        self.require_equal(picks, truth.clone());
        self.require_if(truth, expression.clone(), picked.clone());
        self.require_if(truth, picked, expression.clone());
    }

    /// The truth of `expression >= least`.
    pub(super) fn at_least(&mut self, expression: Linear, least: Number) -> Linear {
        let surplus = expression + -least;
        match self.bounds(&surplus) {
            Bounds { min: 0.., .. } => return Linear::TRUE,
            Bounds { max: ..0, .. } => return Linear::FALSE,
            Bounds { min: -1, max: 0 } => return surplus + 1,
            _ => {}
        }
        if let Some(known) = self.truths.get(&surplus) {
            return known.clone();
        }
        let truth = self.variable(0, 1);
        self.require_if(&truth, Linear::ZERO, surplus.clone());
        self.require_if(&truth.negated(), surplus.clone(), Linear::constant(-1));
        self.truths.insert(surplus, truth.clone());
        truth
    }

    pub(super) fn all(&mut self, truths: impl IntoIterator<Item = Linear>) -> Linear {
        let mut open = Vec::new();
        for truth in truths {
            match truth.as_constant() {
                Some(0) => return Linear::FALSE,
                Some(_) => {}
                None => open.push(truth),
            }
        }
        if open.len() <= 1 {
            return open.pop().unwrap_or(Linear::TRUE);
        }
        let all = self.variable(0, 1);
        open.iter().for_each(|truth| self.require(all.clone(), truth.clone()));
        self.require(all.negated(), open.iter().map(Linear::negated).sum());
        all
    }

    pub(super) fn any(&mut self, truths: impl IntoIterator<Item = Linear>) -> Linear {
        self.all(truths.into_iter().map(|truth| truth.negated())).negated()
    }

    /// An expression where a truth is 1, and 0 elsewhere.
    pub(super) fn product(&mut self, truth: &Linear, expression: Linear) -> Linear {
        if let Some(truth) = truth.as_constant() {
            return expression * truth;
        }
        if let Some(constant) = expression.as_constant() {
            return truth.clone() * constant;
        }
        // The McCormick envelope, which is exact where one factor is 0 or 1.
        let Bounds { min, max } = self.bounds(&expression);
        let product = self.variable(min.min(0), max.max(0));
        self.require(truth.clone() * min, product.clone());
        self.require(product.clone(), truth.clone() * max);
        self.require(expression.clone() - truth.negated() * max, product.clone());
        self.require(product.clone(), expression - truth.negated() * min);
        product
    }

    /// The greater of an expression and 0.
    pub(super) fn positive_part(&mut self, expression: Linear) -> Linear {
        let is_positive = self.at_least(expression.clone(), 0);
        self.product(&is_positive, expression)
    }

    /// An expression divided by a positive number, rounding down.
    pub(super) fn quotient(&mut self, expression: Linear, divisor: Number) -> Linear {
        if divisor == 1 {
            return expression;
        }
        let Bounds { min, max } = self.bounds(&expression);
        let quotient = self.variable(min.div_euclid(divisor), max.div_euclid(divisor));
        self.require(quotient.clone() * divisor, expression.clone());
        self.require(expression, quotient.clone() * divisor + (divisor - 1));
        quotient
    }

    pub(super) fn minimise(&self, objective: &Linear, work: &mut WorkLimit) -> Result<Outcome, TooMuchWork> {
        if self.is_contradictory || self.bounds.is_empty() {
            return Ok(Outcome { values: (!self.is_contradictory).then(Vec::new), is_proven: true });
        }
        let coefficients = || self.rows.iter().flat_map(|(row, _)| row.terms.values());
        if coefficients().count() > MAX_COEFFICIENTS {
            return Err(TooMuchWork);
        }
        self.check_size()?;
        let is_trusted = coefficients().all(|factor| factor.abs() <= MAX_TRUSTED_COEFFICIENT);
        let steps_per_node = STEPS_PER_NODE * (coefficients().count() + self.rows.len() + self.bounds.len());
        // Presolving and the first relaxation.
        work.spend(10 * steps_per_node)?;

        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let add_variable = |(index, Bounds { min, max }): (usize, &Bounds)| {
            let cost = objective.terms.get(&index).copied().unwrap_or(0);
            problem.add_integer_var(cost as f64, (*min as f64, *max as f64))
        };
        let variables: Vec<_> = self.bounds.iter().enumerate().map(add_variable).collect();
        for (row, comparison) in &self.rows {
            let terms: Vec<_> =
                row.terms.iter().map(|(index, factor)| (variables[*index], *factor as f64)).collect();
            problem.add_constraint(terms.as_slice(), *comparison, -row.constant as f64);
        }
        let mut options = SolveOptions::default();
        // One hard program leaves work for the others.
        let node_limit = work.left() / steps_per_node / 2;
        options.node_limit = Some(node_limit as u64);
        options.int_tol = 1e-8;
        let (outcome, nodes) = match problem.solve_with(options) {
            Ok(solved) => {
                let values = solved.solution().map(|solution| {
                    variables.iter().map(|variable| solution.var_value(*variable).round() as Number).collect()
                });
                (
                    Outcome { values, is_proven: solved.is_optimal() && is_trusted },
                    solved.stats().nodes_solved as usize,
                )
            }
            // An error does not say how much work went before it.
            Err(error) => (
                Outcome { values: None, is_proven: matches!(error, Error::Infeasible) && is_trusted },
                node_limit / 32,
            ),
        };
        work.spend(nodes * steps_per_node).ok();
        Ok(outcome)
    }
}
