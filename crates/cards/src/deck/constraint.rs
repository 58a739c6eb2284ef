//! The one form to which every rule is lowered. The validator, repair, candidates and stats read only this.
//!
//! `count`, `sum` and `copies` all become a [`Limit`]. Queries are parsed, and names become indexes.

use std::collections::HashMap;

use super::selector::Selector;
use super::{Rule, RuleSource, Severity};
use crate::catalogue::{CardId, CardIndex, Catalogue};
use crate::query::ValueField;

/// A total. Weights, counts and `times` are each bounded, so no total overflows it.
pub(crate) type Number = i128;

/// A bit for each of a format's anchors.
pub(crate) type AnchorSet = u32;

#[derive(Debug)]
pub(crate) struct Constraint {
    /// As it was written: its code, dates, severity and message.
    pub(crate) rule: Rule,
    pub(crate) source: RuleSource,
    /// The anchors that it mentions anywhere. It applies only while the deck holds a card of each.
    pub(crate) anchors: AnchorSet,
    pub(crate) guard: Guard,
    pub(crate) of: Selector,
    pub(crate) effect: Effect,
    pub(crate) size: Size,
}

#[derive(Debug)]
pub(crate) enum Effect {
    Limit(Box<Limit>),
    Forbid,
    /// Exempts cards from the `Forbid`s of the same code, up to a number of copies.
    Allow(Option<Sum>),
}

/// Bounds on a tally of each group of the matching cards.
#[derive(Debug, Default)]
pub(crate) struct Limit {
    pub(crate) grouping: Grouping,
    pub(crate) tally: Tally,
    pub(crate) plus: Sum,
    pub(crate) min: Option<Sum>,
    pub(crate) max: Option<Sum>,
    pub(crate) one_of: Option<Vec<i64>>,
    /// An attribute by which a card overrides `max`. The lowest limit in a group wins.
    pub(crate) max_from: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) enum Grouping {
    /// One group, even if no card matches.
    #[default]
    Whole,
    /// A group for each value of a field. A card is in as many groups as it has values.
    Per(ValueField),
    /// A group for each kind of card, where two are of one kind if they agree in all these fields.
    Same(Vec<ValueField>),
}

/// How cards become a number.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(crate) weight: Weight,
    pub(crate) distinct: Option<Distinct>,
}

#[derive(Debug, Default)]
pub(crate) enum Weight {
    #[default]
    One,
    /// An integer attribute of the system, by index.
    Attribute(usize),
    Points(HashMap<CardId, i64>),
}

/// Each value of a field counts once, if at least `having` copies hold it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Distinct {
    pub(crate) field: ValueField,
    pub(crate) having: i64,
}

/// An amount, with its nested lists flattened.
#[derive(Debug, Default)]
pub(crate) struct Sum {
    pub(crate) constant: Number,
    pub(crate) terms: Vec<Term>,
}

/// A measure: `floor(tally / every) * times`, or 0 where its guard fails.
#[derive(Debug)]
pub(crate) struct Term {
    pub(crate) of: Selector,
    pub(crate) tally: Tally,
    pub(crate) every: i64,
    pub(crate) times: i64,
    pub(crate) guard: Guard,
}

/// It holds if all of `when` pass, and not all of `unless`.
#[derive(Debug, Default)]
pub(crate) struct Guard {
    pub(crate) when: Vec<Test>,
    pub(crate) unless: Option<Vec<Test>>,
}

#[derive(Debug)]
pub(crate) enum Test {
    /// The deck holds a match.
    Holds(Selector),
    Between {
        term: Term,
        min: Option<i64>,
        max: Option<i64>,
    },
}

/// What a rule costs to evaluate, in the units that formats are limited in.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Size {
    pub(crate) rules: usize,
    pub(crate) words: usize,
    pub(crate) comparisons: usize,
    pub(crate) measures: usize,
    /// Terms of any kind, in all its queries.
    pub(crate) terms: usize,
}

impl Size {
    /// Roughly how many tests it takes to put the rule to one card.
    pub(crate) fn cost(&self) -> usize {
        self.rules + self.measures + self.terms
    }
}

impl Constraint {
    pub(crate) fn is_binding(&self) -> bool {
        self.rule.severity() == Severity::Violation
    }

    pub(crate) fn is_forbid(&self) -> bool {
        matches!(self.effect, Effect::Forbid)
    }

    pub(crate) fn is_allowance(&self) -> bool {
        matches!(self.effect, Effect::Allow(_))
    }

    pub(crate) fn limit(&self) -> Option<&Limit> {
        match &self.effect {
            Effect::Limit(limit) => Some(limit),
            Effect::Forbid | Effect::Allow(_) => None,
        }
    }
}

impl Limit {
    /// The limit that a card sets in place of `max`.
    pub(crate) fn own_max(&self, catalogue: &Catalogue, card: CardIndex) -> Option<Number> {
        catalogue.integer(card, self.max_from?).map(Number::from)
    }

    /// Whether the total is just the number of matching copies.
    pub(crate) fn counts_copies(&self) -> bool {
        matches!(self.tally, Tally { weight: Weight::One, distinct: None })
            && self.plus.as_constant() == Some(0)
    }
}

impl Weight {
    pub(crate) fn of(&self, catalogue: &Catalogue, card: CardIndex) -> Number {
        let weight = match self {
            Self::One => Some(1),
            Self::Attribute(attribute) => catalogue.integer(card, *attribute),
            Self::Points(points) => points.get(&catalogue.card(card).id).copied(),
        };
        weight.unwrap_or(0).into()
    }
}

impl Sum {
    pub(crate) fn as_constant(&self) -> Option<Number> {
        self.terms.is_empty().then_some(self.constant)
    }
}

/// A total as the API gives it: within the integers that JavaScript holds exactly.
pub(crate) fn reported(number: Number) -> i64 {
    const GREATEST: Number = (1 << 53) - 1;
    number.clamp(-GREATEST, GREATEST) as i64
}
