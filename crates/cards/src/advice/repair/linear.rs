//! Linear expressions with integer coefficients.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use crate::deck::constraint::Number;

/// An unknown of a [`Program`](super::program::Program), by index.
pub(super) type Variable = usize;

/// A constant plus multiples of variables. One that stands for a truth is 0 or 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Linear {
    pub(super) constant: Number,
    /// No coefficient is 0.
    pub(super) terms: BTreeMap<Variable, Number>,
}

impl Linear {
    pub(super) const ZERO: Self = Self::constant(0);
    pub(super) const FALSE: Self = Self::constant(0);
    pub(super) const TRUE: Self = Self::constant(1);

    pub(super) const fn constant(constant: Number) -> Self {
        Self { constant, terms: BTreeMap::new() }
    }

    pub(super) fn variable(variable: Variable) -> Self {
        Self { constant: 0, terms: [(variable, 1)].into() }
    }

    pub(super) fn as_constant(&self) -> Option<Number> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The opposite of a truth.
    pub(super) fn negated(&self) -> Self {
        Self::TRUE - self.clone()
    }

    pub(super) fn value(&self, values: &[Number]) -> Number {
        self.constant + self.terms.iter().map(|(variable, factor)| factor * values[*variable]).sum::<Number>()
    }
}

impl Add for Linear {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.constant += other.constant;
        for (variable, factor) in other.terms {
            let sum = self.terms.entry(variable).or_default();
            *sum += factor;
            if *sum == 0 {
                self.terms.remove(&variable);
            }
        }
        self
    }
}

impl Add<Number> for Linear {
    type Output = Self;

    fn add(self, number: Number) -> Self {
        Self { constant: self.constant + number, ..self }
    }
}

impl Sub for Linear {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

impl Mul<Number> for Linear {
    type Output = Self;

    fn mul(mut self, factor: Number) -> Self {
        if factor == 0 {
            return Self::ZERO;
        }
        self.constant *= factor;
        self.terms.values_mut().for_each(|coefficient| *coefficient *= factor);
        self
    }
}

impl std::iter::Sum for Linear {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}
