//! The value of measures, amounts, conditions and limits for one deck.

use std::sync::Arc;

use chrono::NaiveDate;

use super::Line;
use super::card_rules::CardRules;
use super::compiled::Compiled;
use super::constraint::{
    AnchorSet, Constraint, Distinct, Grouping, Guard, Limit, Number, Sum, Tally, Term, Test, Weight,
};
use super::selector::Matcher;
use crate::catalogue::{CardIndex, Catalogue};
use crate::query::{FieldValue, ValueField};

/// The greatest [`CardRules::cost`] of a deck's cards together. Real decks stay under a thousand.
pub(crate) const MAX_CARD_RULES_COST: usize = 100_000;

/// One deck under one format.
#[derive(Debug)]
pub(crate) struct Evaluation<'a> {
    pub(crate) compiled: &'a Compiled,
    pub(crate) matcher: Matcher<'a>,
    /// The anchors of which the deck holds a card.
    held_anchors: AnchorSet,
    pub(crate) card_rules: Vec<(CardIndex, Arc<CardRules>)>,
    /// Whether some cards' rules were left out, for being past [`MAX_CARD_RULES_COST`].
    pub(crate) has_too_many_rules: bool,
}

/// One group of a limit's cards, and where it stands.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GroupTotal<'g> {
    /// Places among the deck's lines.
    pub(crate) lines: &'g [usize],
    /// The value of the `per` field.
    pub(crate) value: Option<&'g FieldValue<'g>>,
    pub(crate) actual: Number,
    pub(crate) min: Option<Number>,
    pub(crate) max: Option<Number>,
}

impl GroupTotal<'_> {
    pub(crate) fn keeps(&self, limit: &Limit) -> bool {
        self.min.is_none_or(|min| min <= self.actual)
            && self.max.is_none_or(|max| self.actual <= max)
            && limit
                .one_of
                .as_ref()
                .is_none_or(|totals| totals.iter().any(|total| Number::from(*total) == self.actual))
    }
}

impl<'a> Evaluation<'a> {
    /// The lines of one card are neighbours.
    pub(crate) fn new(compiled: &'a Compiled, catalogue: &'a Catalogue, lines: &'a [Line]) -> Self {
        let mut matcher = Matcher::new(catalogue, lines, Vec::new());
        let mut held_anchors = 0;
        for (index, anchor) in compiled.anchors.iter().enumerate() {
            let mut cards: Vec<_> =
                matcher.select(&anchor.of).ones().map(|place| lines[place].card).collect();
            cards.dedup();
            held_anchors |= AnchorSet::from(!cards.is_empty()) << index;
            matcher.anchors.push(cards);
        }
        let mut card_rules = Vec::new();
        let mut cost = 0;
        let may_have_rules = matcher.has_fan_cards || !compiled.cards_with_rules(catalogue).is_empty();
        let with_rules = if may_have_rules { lines } else { &[] };
        for card in with_rules.chunk_by(|left, right| left.card == right.card).map(|lines| lines[0].card) {
            if cost <= MAX_CARD_RULES_COST
                && let Some(rules) = compiled.rules_of(catalogue, card)
            {
                cost += rules.cost;
                card_rules.push((card, rules));
            }
        }
        Self { compiled, matcher, held_anchors, card_rules, has_too_many_rules: cost > MAX_CARD_RULES_COST }
    }

    pub(crate) fn catalogue(&self) -> &'a Catalogue {
        self.matcher.catalogue
    }

    pub(crate) fn lines(&self) -> &'a [Line] {
        self.matcher.lines
    }

    /// Roughly how many tests it takes to put every rule to one line.
    pub(crate) fn cost(&self) -> usize {
        self.compiled.terms + self.card_rules.iter().map(|(_, rules)| rules.cost).sum::<usize>()
    }

    /// The format's constraints and then the cards', of any date.
    pub(crate) fn constraints(&self) -> impl Iterator<Item = &Constraint> + Clone {
        self.compiled
            .constraints
            .iter()
            .chain(self.card_rules.iter().flat_map(|(_, rules)| &rules.constraints))
    }

    pub(crate) fn in_force(&self, date: NaiveDate) -> impl Iterator<Item = &Constraint> + Clone {
        self.constraints().filter(move |constraint| constraint.rule.is_in_force(date))
    }

    /// Whether the deck holds the constraint's anchors, and meets its conditions.
    pub(crate) fn applies(&self, constraint: &Constraint) -> bool {
        constraint.anchors & !self.held_anchors == 0 && self.holds(&constraint.guard)
    }

    pub(crate) fn holds(&self, guard: &Guard) -> bool {
        let all_pass = |tests: &Vec<Test>| tests.iter().all(|test| self.passes(test));
        all_pass(&guard.when) && !guard.unless.as_ref().is_some_and(all_pass)
    }

    fn passes(&self, test: &Test) -> bool {
        match test {
            Test::Holds(selector) => !self.matcher.select(selector).is_clear(),
            Test::Between { term, min, max } => {
                let value = self.term(term);
                min.is_none_or(|min| Number::from(min) <= value)
                    && max.is_none_or(|max| value <= Number::from(max))
            }
        }
    }

    pub(crate) fn sum(&self, sum: &Sum) -> Number {
        sum.constant + sum.terms.iter().map(|term| self.term(term)).sum::<Number>()
    }

    fn term(&self, term: &Term) -> Number {
        let matching = self.matcher.select(&term.of);
        if matching.is_clear() || !self.holds(&term.guard) {
            return 0;
        }
        self.tally(&term.tally, matching.ones()).div_euclid(term.every.into()) * Number::from(term.times)
    }

    fn tally(&self, tally: &Tally, lines: impl Iterator<Item = usize>) -> Number {
        if let Tally { weight: Weight::One, distinct: None } = tally {
            return lines.map(|place| u64::from(self.lines()[place].count)).sum::<u64>().into();
        }
        let mut total = 0;
        self.each_share(tally, lines, |_, share| total += share);
        total
    }

    /// Gives the parts of a tally, each with the line that it comes from. A distinct value comes from its
    /// heaviest card.
    pub(crate) fn each_share(
        &self,
        tally: &Tally,
        lines: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, Number),
    ) {
        let weight = |place: usize| tally.weight.of(self.catalogue(), self.lines()[place].card);
        let Some(distinct) = tally.distinct else {
            return lines
                .for_each(|place| visit(place, weight(place) * Number::from(self.lines()[place].count)));
        };
        self.each_counted_value(distinct, lines, |_, holders| {
            // `max_by_key` gives the last of equals.
            let heaviest =
                holders.iter().rev().map(|place| (*place, weight(*place))).max_by_key(|(_, weight)| *weight);
            heaviest.into_iter().for_each(|(place, weight)| visit(place, weight));
        });
    }

    /// Gives each value that enough copies hold, with their lines.
    pub(crate) fn each_counted_value(
        &self,
        Distinct { field, having }: Distinct,
        lines: impl Iterator<Item = usize>,
        mut visit: impl FnMut(&FieldValue, &[usize]),
    ) {
        self.matcher.each_value(field, lines, |value, holders| {
            if holders.iter().map(|place| i64::from(self.lines()[*place].count)).sum::<i64>() >= having {
                visit(value, holders);
            }
        });
    }

    /// Gives the total of each of a limit's groups, whether or not the limit applies.
    pub(crate) fn each_total(
        &self,
        constraint: &Constraint,
        limit: &Limit,
        mut visit: impl FnMut(GroupTotal),
    ) {
        let plus = self.sum(&limit.plus);
        let min = limit.min.as_ref().map(|min| self.sum(min));
        let max = limit.max.as_ref().map(|max| self.sum(max));
        self.matcher.each_group(
            &limit.grouping,
            self.matcher.select(&constraint.of).ones(),
            |value, lines| {
                let own_max =
                    |place: &usize| limit.own_max(self.catalogue(), self.lines()[*place].card).or(max);
                let max = if limit.max_from.is_some() { lines.iter().filter_map(own_max).min() } else { max };
                let actual = self.tally(&limit.tally, lines.iter().copied()) + plus;
                visit(GroupTotal { lines, value, actual, min, max });
            },
        );
    }

    pub(crate) fn keeps_limit(&self, constraint: &Constraint, limit: &Limit) -> bool {
        let mut is_kept = true;
        self.each_total(constraint, limit, |total| is_kept &= total.keeps(limit));
        is_kept
    }
}

impl Matcher<'_> {
    /// Gives each value of a field among some lines, with the lines that hold it.
    pub(crate) fn each_value(
        &self,
        field: ValueField,
        lines: impl Iterator<Item = usize>,
        visit: impl FnMut(&FieldValue, &[usize]),
    ) {
        let keyed = lines.flat_map(|place| self.values(field, place).map(move |value| (value, place)));
        each_key(self.gather(keyed), visit);
    }

    /// Sorts some lines into groups. With `per`, each comes with its value.
    pub(crate) fn each_group(
        &self,
        grouping: &Grouping,
        lines: impl Iterator<Item = usize>,
        mut visit: impl FnMut(Option<&FieldValue>, &[usize]),
    ) {
        match grouping {
            Grouping::Whole => visit(None, &self.gather(lines)),
            Grouping::Per(field) => self.each_value(*field, lines, |value, group| visit(Some(value), group)),
            // Nearly every format has this one, so it avoids building a list of values for each card.
            Grouping::Same(fields) if *fields == [ValueField::Name] => {
                let keyed = lines.map(|place| (self.catalogue.identity(self.lines[place].card), place));
                each_key(self.gather(keyed), |_, group| visit(None, group));
            }
            Grouping::Same(fields) => {
                let key = |place: usize| {
                    let fields = fields.iter().enumerate();
                    let mut key: Vec<_> = fields
                        .flat_map(|(index, field)| {
                            self.values(*field, place).map(move |value| (index, value))
                        })
                        .collect();
                    key.sort_unstable();
                    key.dedup();
                    key
                };
                each_key(lines.map(|place| (key(place), place)).collect(), |_, group| visit(None, group));
            }
        }
    }

    /// Collects about one item for each line. A bit set's iterator gives no size, so `collect` would grow often.
    fn gather<T>(&self, items: impl Iterator<Item = T>) -> Vec<T> {
        let mut gathered = Vec::with_capacity(self.lines.len());
        gathered.extend(items);
        gathered
    }

    fn values(&self, field: ValueField, place: usize) -> impl Iterator<Item = FieldValue<'_>> {
        field.values(self.catalogue, self.lines[place].card, self.lines[place].zone)
    }
}

/// Gives each key in order, with its lines in order.
fn each_key<K: Ord>(mut keyed: Vec<(K, usize)>, mut visit: impl FnMut(&K, &[usize])) {
    keyed.sort_unstable();
    let mut lines = Vec::new();
    for group in keyed.chunk_by(|left, right| left.0 == right.0) {
        lines.clear();
        lines.extend(group.iter().map(|(_, place)| *place));
        lines.dedup();
        visit(&group[0].0, &lines);
    }
}
