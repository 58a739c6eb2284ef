//! Each budget's use, each card's share of it, and what one more copy of a card would cost.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::catalogue::{CardId, CardIndex};
use crate::deck::constraint::{Constraint, Effect, Number, reported};
use crate::deck::{DeckList, Evaluation, Judge, KindName, Line, RuleSource, Severity, Sharings};

/// The most budgets that are listed. Only a `per` over a field with very many values reaches it.
const MAX_BUDGETS: usize = 500;

/// A rule that applies to the list and that cards use up: a `sum`, or a `count` or `allow` with a `max`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DeckBudget))]
pub(crate) struct Budget {
    #[cfg_attr(feature = "openapi", schema(examples("influence")))]
    pub(crate) code: String,
    /// The code as a verdict says it.
    #[cfg_attr(feature = "openapi", schema(examples("Influence")))]
    pub(crate) label: String,
    pub(crate) kind: KindName,
    pub(crate) severity: Severity,
    pub(crate) rule: RuleSource,
    /// For a rule with `per`, which has a budget for each value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) value: Option<String>,
    /// How much the list uses.
    pub(crate) actual: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) min: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) max: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) one_of: Option<Vec<i64>>,
    pub(crate) kept: bool,
    /// The cards that add to it. Their shares add up to `actual`, but for plain numbers and measures with
    /// `every` in the rule's `plus`.
    pub(crate) cards: Vec<Share>,
}

/// What all the copies of one card add to a budget, after any discount.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = BudgetShare))]
pub(crate) struct Share {
    pub(crate) card: CardId,
    pub(crate) share: i64,
}

/// For each card, what one more copy would add to the budgets of each code. Zeros are left out.
pub type Costs = BTreeMap<CardId, BTreeMap<String, i64>>;

fn is_budget(constraint: &Constraint) -> bool {
    match (constraint.rule.kind.name(), &constraint.effect) {
        (KindName::Sum, _) | (_, Effect::Allow(Some(_))) => true,
        (KindName::Count, Effect::Limit(limit)) => limit.max.is_some(),
        _ => false,
    }
}

pub(super) fn budgets(deck: &Evaluation, date: NaiveDate) -> Vec<Budget> {
    let mut budgets = Vec::new();
    let mut sharings = Sharings::default();
    for constraint in
        deck.in_force(date).filter(|constraint| is_budget(constraint) && deck.applies(constraint))
    {
        match constraint.limit() {
            Some(limit) => deck.each_total(constraint, limit, |total| {
                if budgets.len() < MAX_BUDGETS {
                    budgets.push(Budget {
                        value: deck.spelt_value(limit, &total),
                        min: total.min.map(reported),
                        max: total.max.map(reported),
                        one_of: limit.one_of.clone(),
                        kept: total.keeps(limit),
                        ..Budget::new(deck, constraint, total.actual, deck.shares(limit, &total))
                    });
                }
            }),
            None if budgets.len() < MAX_BUDGETS => {
                budgets.extend(allowance_budget(deck, constraint, &mut sharings, date))
            }
            None => {}
        }
    }
    budgets
}

/// The copies that an allowance exempts, and those in excess that it would if it had room.
fn allowance_budget<'e>(
    deck: &'e Evaluation,
    allowance: &'e Constraint,
    sharings: &mut Sharings<'e>,
    date: NaiveDate,
) -> Option<Budget> {
    let sharing = sharings.get(deck, &allowance.rule.code, Severity::Violation, date);
    let allowance = sharing.allowances.iter().find(|other| std::ptr::eq(other.constraint, allowance))?;
    let copies = |line: usize| Number::from(allowance.taken.get(&line).unwrap_or(&0) + sharing.excess[line]);
    let shares = deck.by_card(allowance.matching.ones().map(|line| (line, copies(line))));
    let actual = shares.iter().map(|(_, share)| share).sum();
    Some(Budget {
        max: Some(reported(allowance.max)),
        kept: actual <= allowance.max.max(0),
        ..Budget::new(deck, allowance.constraint, actual, shares)
    })
}

impl Budget {
    fn new(
        deck: &Evaluation,
        constraint: &Constraint,
        actual: Number,
        shares: Vec<(CardIndex, Number)>,
    ) -> Self {
        let share =
            |(card, share)| Share { card: deck.catalogue().card(card).id.clone(), share: reported(share) };
        Self {
            code: constraint.rule.code.clone(),
            label: constraint.rule.label(),
            kind: constraint.rule.kind.name(),
            severity: constraint.rule.severity(),
            rule: constraint.source.clone(),
            value: None,
            actual: reported(actual),
            min: None,
            max: None,
            one_of: None,
            kept: true,
            cards: shares.into_iter().map(share).collect(),
        }
    }
}

/// What one more copy of each card would add to a list's budgets, in `zone` or else its default zone. A very
/// large list under very many rules gets the costs of the first cards only.
pub fn costs(judge: &Judge, list: &DeckList, cards: &[CardIndex], zone: Option<usize>) -> Costs {
    const MAX_TESTS: usize = 30_000_000;
    let catalogue = judge.catalogue();
    let Ok(compiled) = judge.compiled() else { return Costs::new() };
    let used = |lines: &[Line]| {
        let deck = Evaluation::new(compiled, catalogue, lines);
        // A rule with `per` has no budget until a card matches it.
        let applying = deck
            .in_force(judge.date)
            .filter(|rule| is_budget(rule) && rule.limit().is_some() && deck.applies(rule));
        let mut used: BTreeMap<String, i64> = applying.map(|rule| (rule.rule.code.clone(), 0)).collect();
        for budget in budgets(&deck, judge.date) {
            *used.entry(budget.code).or_default() += budget.actual;
        }
        used
    };
    let lines = judge.resolve(list).lines;
    let before = used(&lines);
    let tests = (lines.len() + 1) * (Evaluation::new(compiled, catalogue, &lines).cost() + 1);
    let cost = |card: &CardIndex| {
        let mut lines = lines.clone();
        let place = lines.partition_point(|line| catalogue.compare(line.card, *card).is_lt());
        lines.insert(
            place,
            Line { card: *card, zone: zone.unwrap_or(catalogue.zones_of(*card)[0]), count: 1 },
        );
        // A budget that the card itself brings into force, as a leader does, is no cost of the card.
        let added =
            used(&lines).into_iter().filter_map(|(code, after)| Some((after - before.get(&code)?, code)));
        (
            catalogue.card(*card).id.clone(),
            added.filter(|(cost, _)| *cost != 0).map(|(cost, code)| (code, cost)).collect(),
        )
    };
    cards.iter().take(MAX_TESTS / tests).map(cost).collect()
}
