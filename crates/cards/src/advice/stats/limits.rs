//! A list's totals beside the format's limits, for an editor to show as they change.

use serde::{Deserialize, Serialize};

use super::copies;
use crate::catalogue::{CardSet, Catalogue};
use crate::deck::{CompiledRule, Judge, Line, Rule, RuleKind, Severity};

/// The cards in one zone. The limits are those of the rules that count exactly this zone's cards, or that
/// forbid them all; each is left out where there is none.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct ZoneCount {
    pub(crate) zone: String,
    pub(crate) count: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) min: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) max: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) one_of: Option<Vec<i64>>,
}

/// One `count` or `sum` rule, and where the list stands against it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct RuleTotal {
    #[cfg_attr(feature = "openapi", schema(examples("deck_size")))]
    pub(crate) code: String,
    pub(crate) kind: RuleKind,
    pub(crate) severity: Severity,
    /// The query for the cards that are counted; left out for every card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) of: Option<String>,
    /// What a `sum` adds up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) attribute: Option<String>,
    /// The count or total that the list has.
    pub(crate) actual: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) min: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) max: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) one_of: Option<Vec<i64>>,
    /// False while the list holds no card that matches the rule's `when`.
    pub(crate) applies: bool,
    /// Whether the list keeps the rule, as it does one that does not apply.
    pub(crate) kept: bool,
}

pub(super) fn rule_totals(judge: &Judge, lines: &[Line]) -> Vec<RuleTotal> {
    let rules = judge.snapshot.compiled(judge.format).into_iter().flat_map(|compiled| &compiled.rules);
    let has_total = |rule: &Rule| matches!(rule.kind, RuleKind::Count | RuleKind::Sum);
    let total = |compiled: &CompiledRule| {
        let Rule { code, kind, severity, of, attribute, min, max, one_of, .. } = compiled.rule.clone();
        let actual = compiled.total(judge.catalogue(), lines);
        let (applies, kept) = (compiled.applies_to(judge.catalogue(), lines), judge.keeps(compiled, lines));
        RuleTotal { code, kind, severity, of, attribute, actual, min, max, one_of, applies, kept }
    };
    rules
        .filter(|CompiledRule { rule, .. }| has_total(rule) && rule.applies_on(judge.date))
        .map(total)
        .collect()
}

pub(super) fn zone_counts(judge: &Judge, lines: &[Line]) -> Vec<ZoneCount> {
    let catalogue = judge.catalogue();
    let unlimited = |(index, zone): (usize, &String)| {
        let count = copies(lines.iter().filter(|line| line.zone == index));
        ZoneCount { zone: zone.clone(), count, min: None, max: None, one_of: None }
    };
    let mut zones: Vec<_> = catalogue.system().zones.iter().enumerate().map(unlimited).collect();
    let Ok(compiled) = judge.snapshot.compiled(judge.format) else { return zones };

    let mut residents = vec![catalogue.no_cards(); zones.len()];
    for position in compiled.pool(catalogue).iter() {
        catalogue.zones_of(position).iter().for_each(|zone| residents[*zone].insert(position));
    }
    for rule in compiled.binding(judge.date).filter(|rule| rule.applies_to(catalogue, lines)) {
        for (index, zone) in zones.iter_mut().enumerate() {
            if is_about(catalogue, rule, index, &residents) {
                zone.narrow(&rule.rule);
            }
        }
    }
    zones
}

/// Judged by the cards that a rule matches, not by its wording: `type:star` is about a zone of stars.
fn is_about(
    catalogue: &Catalogue,
    CompiledRule { rule, of, .. }: &CompiledRule,
    zone: usize,
    residents: &[CardSet],
) -> bool {
    let covers = || {
        !residents[zone].is_empty() && residents[zone].iter().all(|card| of.contains(catalogue, card, zone))
    };
    let spares = |other: usize| {
        other == zone || !residents[other].iter().any(|card| of.contains(catalogue, card, other))
    };
    match rule.kind {
        RuleKind::Count => covers() && (0..residents.len()).all(spares),
        RuleKind::Forbid => covers(),
        RuleKind::Copies | RuleKind::Sum => false,
    }
}

impl ZoneCount {
    fn narrow(&mut self, rule: &Rule) {
        self.min = self.min.max(rule.min);
        self.max = self.max.into_iter().chain(rule.greatest()).min();
        match (&mut self.one_of, &rule.one_of) {
            (Some(totals), Some(others)) => totals.retain(|total| others.contains(total)),
            (totals @ None, others) => totals.clone_from(others),
            (Some(_), None) => {}
        }
    }
}
