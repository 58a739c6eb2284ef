//! A broken rule in a player's words. A sentence names cards and numbers, and never shows a query.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::Violation;
use super::allowances::Sharing;
use super::constraint::{Constraint, Grouping, Limit, Number, Test, Weight, reported};
use super::evaluation::{Evaluation, GroupTotal};
use super::selector::LineSet;
use crate::catalogue::CardIndex;
use crate::query::ValueField;
use crate::sorting::sort_by_number;
use crate::text::join_prose;

/// Past this, a sentence says how many more there are.
const MOST_NAMED: usize = 8;

impl Evaluation<'_> {
    pub(super) fn limit_violation(
        &self,
        constraint: &Constraint,
        limit: &Limit,
        total: &GroupTotal,
    ) -> Violation {
        let counted = self.counted_cards(limit, total);
        let cards = if counted.is_empty() { self.triggers(constraint) } else { counted.clone() };
        let violation = Violation {
            actual: reported(total.actual),
            min: total.min.map(reported),
            max: total.max.map(reported),
            one_of: limit.one_of.clone(),
            value: self.spelt_value(limit, total),
            ..self.violation(constraint, &cards)
        };
        let message = self.own_message(constraint, &violation, &cards).unwrap_or_else(|| {
            let cause = self.cause(constraint, false);
            let Violation { actual, max, .. } = violation;
            if let Grouping::Same(_) = limit.grouping {
                let copies = if actual == 1 { "copy" } else { "copies" };
                let max = max.unwrap_or(0).max(0);
                return format!("{}: {actual} {copies}, at most {max} allowed{cause}.", self.names(&cards));
            }
            let value = violation.value.as_ref().map(|value| format!(" ({value})")).unwrap_or_default();
            let standing = match max.filter(|max| actual > *max) {
                Some(max) => format!("{actual} of {max}{cause}{}", self.contributors(limit, total, &counted)),
                None => format!("{actual}, but it must be {}{cause}", requirement(&violation)),
            };
            format!("{}{value}: {standing}.", constraint.rule.label())
        });
        Violation { message, ..violation }
    }

    /// `None` if the allowances have room for all these lines. A rule that begins after `today` is a coming ban.
    pub(super) fn forbid_violation(
        &self,
        constraint: &Constraint,
        lines: &LineSet,
        sharing: &Sharing,
        today: NaiveDate,
    ) -> Option<Violation> {
        let excess = Some(sharing.excess_among(lines)).filter(|excess| *excess > 0)?;
        let contested: LineSet = lines.intersection(&sharing.contested).collect();
        let cards = self.cards_of(contested.ones());
        let violation =
            Violation { actual: reported(excess), max: Some(0), ..self.violation(constraint, &cards) };
        let coming = constraint.rule.from.filter(|from| *from > today);
        let message = match (self.own_message(constraint, &violation, &cards), coming) {
            (Some(message), Some(from)) => format!("From {from}: {message}"),
            (Some(message), None) => message,
            (None, _) => {
                let start = if coming.is_some() { "from" } else { "since" };
                let from = constraint.rule.from.map(|from| format!(" {start} {from}")).unwrap_or_default();
                let until = constraint.rule.until.map(|until| format!(" until {until}")).unwrap_or_default();
                let cause = self.cause(constraint, true);
                let names = self.names(&cards);
                let full =
                    sharing.allowances.iter().filter(|allowance| !allowance.matching.is_disjoint(&contested));
                match full.map(|allowance| reported(allowance.max).max(0)).sum::<i64>() {
                    0 => format!("{names}: not allowed in this format{cause}{from}{until}."),
                    room => format!("{names}: {excess} too many, with room for {room}{cause}{from}{until}."),
                }
            }
        };
        Some(Violation { message, ..violation })
    }

    fn violation(&self, constraint: &Constraint, cards: &[CardIndex]) -> Violation {
        Violation {
            code: constraint.rule.code.clone(),
            cards: cards.iter().map(|card| self.catalogue().card(*card).id.clone()).collect(),
            rule: Some(constraint.source.clone()),
            from: constraint.rule.from,
            until: constraint.rule.until,
            ..Violation::default()
        }
    }

    fn own_message(
        &self,
        constraint: &Constraint,
        violation: &Violation,
        cards: &[CardIndex],
    ) -> Option<String> {
        let number = |limit: Option<i64>| limit.map(|limit| limit.to_string()).unwrap_or_default();
        let filling = |name: &str| match name {
            "actual" => Some(violation.actual.to_string()),
            "min" => Some(number(violation.min)),
            "max" => Some(number(violation.max)),
            "value" => violation.value.clone(),
            "cards" => Some(self.names(cards)),
            _ => None,
        };
        // One pass, so that braces in a card's name stay text.
        let mut parts = constraint.rule.message.as_ref()?.split('{');
        let mut message = parts.next()?.to_owned();
        for part in parts {
            match part.split_once('}').and_then(|(name, rest)| Some((filling(name)?, rest))) {
                Some((filled, rest)) => message.extend([&filled, rest]),
                None => message.extend(["{", part]),
            }
        }
        Some(message)
    }

    /// The group's value of the `per` field, as a card spells it.
    pub(crate) fn spelt_value(&self, limit: &Limit, total: &GroupTotal) -> Option<String> {
        let Grouping::Per(field) = limit.grouping else { return None };
        let line = self.lines()[*total.lines.first()?];
        Some(field.spell(total.value?, self.catalogue(), line.card, line.zone))
    }

    /// What each card adds to a total, in the deck's order. A measure in `plus` is charged to the cards that
    /// it measures, unless it is divided. Cards that add nothing are left out.
    pub(crate) fn shares(&self, limit: &Limit, total: &GroupTotal) -> Vec<(CardIndex, Number)> {
        let mut by_line = BTreeMap::<usize, Number>::new();
        self.each_share(&limit.tally, total.lines.iter().copied(), |line, share| {
            *by_line.entry(line).or_default() += share
        });
        for term in limit.plus.terms.iter().filter(|term| term.every == 1 && self.holds(&term.guard)) {
            self.each_share(&term.tally, self.matcher.select(&term.of).ones(), |line, share| {
                *by_line.entry(line).or_default() += share * Number::from(term.times);
            });
        }
        self.by_card(by_line)
    }

    /// Adds up numbers that are given by line, in order, and leaves out the cards whose sum is 0.
    pub(crate) fn by_card(
        &self,
        by_line: impl IntoIterator<Item = (usize, Number)>,
    ) -> Vec<(CardIndex, Number)> {
        let mut by_card: Vec<(CardIndex, Number)> = Vec::new();
        for (line, number) in by_line {
            let card = self.lines()[line].card;
            match by_card.last_mut() {
                Some((last, sum)) if *last == card => *sum += number,
                _ => by_card.push((card, number)),
            }
        }
        by_card.retain(|(_, sum)| *sum != 0);
        by_card
    }

    /// The cards that make up a total; or, if none does, all that the rule is about.
    fn counted_cards(&self, limit: &Limit, total: &GroupTotal) -> Vec<CardIndex> {
        let mut lines = Vec::new();
        match limit.tally.distinct {
            Some(distinct) => {
                self.each_counted_value(distinct, total.lines.iter().copied(), |_, holders| {
                    lines.extend(holders)
                });
                lines.sort_unstable();
            }
            None => lines.extend(total.lines),
        }
        lines.retain(|line: &usize| limit.tally.weight.of(self.catalogue(), self.lines()[*line].card) != 0);
        self.cards_of(if lines.is_empty() { total.lines } else { &lines }.iter().copied())
    }

    /// The end of a sentence about too high a total: what it comes from.
    fn contributors(&self, limit: &Limit, total: &GroupTotal, counted: &[CardIndex]) -> String {
        let name = |card: CardIndex| &self.catalogue().card(card).face.name;
        let mut parts = Vec::new();
        match (&limit.tally.weight, limit.tally.distinct) {
            (Weight::One, Some(distinct)) if !matches!(distinct.field, ValueField::Name | ValueField::Id) => {
                let mut values = Vec::new();
                self.each_counted_value(distinct, total.lines.iter().copied(), |value, holders| {
                    let line = self.lines()[holders[0]];
                    let value = distinct.field.spell(value, self.catalogue(), line.card, line.zone);
                    values.push((self.cards_of(holders.iter().copied()), value));
                });
                // The value that the fewest cards hold is the likeliest mistake.
                sort_by_number(&mut values, |(cards, _)| cards.len() as i128);
                parts.extend(
                    values.iter().map(|(cards, value)| format!("{value} ({})", self.some_names(cards, 2))),
                );
            }
            // A deck that is too large has no card more at fault than another.
            (Weight::One, None) if counted.len() > MOST_NAMED && 2 * counted.len() > self.lines().len() => {}
            (Weight::One, _) => parts.extend(counted.iter().map(|card| name(*card).clone())),
            _ => {
                let mut shares = self.shares(limit, total);
                shares.retain(|(_, share)| *share > 0);
                sort_by_number(&mut shares, |(_, share)| -share);
                parts.extend(shares.iter().map(|(card, share)| format!("{} ({share})", name(*card))));
            }
        }
        parts.dedup();
        if parts.is_empty() { String::new() } else { format!(", from {}", shortened(&parts, MOST_NAMED)) }
    }

    /// The cards that made a rule apply: the one that carries it, or those that its `when` asks for.
    fn triggers(&self, constraint: &Constraint) -> Vec<CardIndex> {
        if let Some(card) = &constraint.source.card {
            return self.catalogue().index_of(card.as_str()).into_iter().collect();
        }
        let mut lines = LineSet::with_capacity(self.lines().len());
        for test in &constraint.guard.when {
            if let Test::Holds(selector) = test {
                lines.union_with(&self.matcher.select(selector));
            }
        }
        self.cards_of(lines.ones())
    }

    /// " with" the cards that made a rule apply. A bar names its anchors' cards if there are no others, while
    /// a total is clear without them.
    fn cause(&self, constraint: &Constraint, names_anchors: bool) -> String {
        let mut cards = self.triggers(constraint);
        let anchors =
            self.matcher.anchors.iter().enumerate().filter(|(index, _)| constraint.anchors >> index & 1 == 1);
        let anchor_cards: Vec<_> = anchors.flat_map(|(_, cards)| cards).copied().collect();
        if !names_anchors && constraint.source.card.is_none() {
            cards.retain(|card| !anchor_cards.contains(card));
        } else if cards.is_empty() {
            cards = anchor_cards;
        }
        if cards.is_empty() { String::new() } else { format!(" with {}", self.some_names(&cards, 3)) }
    }

    fn cards_of(&self, lines: impl Iterator<Item = usize>) -> Vec<CardIndex> {
        let mut cards: Vec<_> = lines.map(|line| self.lines()[line].card).collect();
        cards.dedup();
        cards
    }

    fn names(&self, cards: &[CardIndex]) -> String {
        self.some_names(cards, MOST_NAMED)
    }

    fn some_names(&self, cards: &[CardIndex], most: usize) -> String {
        let mut names: Vec<_> = cards.iter().map(|card| &self.catalogue().card(*card).face.name).collect();
        names.dedup();
        shortened(&names, most)
    }
}

fn requirement(violation: &Violation) -> String {
    let range = match (violation.min, violation.max) {
        (Some(min), Some(max)) if min == max => Some(format!("exactly {min}")),
        (Some(min), Some(max)) => Some(format!("{min} to {max}")),
        (Some(min), None) => Some(format!("at least {min}")),
        (None, Some(max)) => Some(format!("at most {max}")),
        (None, None) => None,
    };
    let totals = violation.one_of.as_ref().map(|totals| {
        // Of a long list, the totals nearest to the deck's are the useful ones.
        let mut nearest = totals.clone();
        sort_by_number(&mut nearest, |total| total.abs_diff(violation.actual).into());
        nearest.truncate(MOST_NAMED);
        nearest.sort_unstable();
        let list = join_prose(&nearest.iter().map(i64::to_string).collect::<Vec<_>>(), "or");
        if nearest.len() < totals.len() { format!("a total such as {list}") } else { list }
    });
    totals.into_iter().chain(range).collect::<Vec<_>>().join(", and ")
}

/// `a, b and c`, or `a, b and 5 more`.
fn shortened(items: &[impl AsRef<str>], most: usize) -> String {
    match items.split_at_checked(most) {
        Some((first, rest)) if !rest.is_empty() => {
            let first: Vec<_> = first.iter().map(AsRef::as_ref).collect();
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => join_prose(items, "and"),
    }
}
