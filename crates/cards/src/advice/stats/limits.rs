//! A list's totals beside the format's limits, for an editor to show as they change.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::copies;
use crate::catalogue::{CardId, CardSet};
use crate::deck::constraint::{Constraint, Effect, Grouping, Limit, Weight, reported};
use crate::deck::{Evaluation, GroupTotal, Judge, KindName, Line, Selector, Severity};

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

/// One `count` or `sum` rule, and where the list stands against it. With `per`, it is a value that breaks the
/// rule, or else the one with the greatest total.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct RuleTotal {
    #[cfg_attr(feature = "openapi", schema(examples("deck_size")))]
    pub(crate) code: String,
    pub(crate) kind: KindName,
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
    /// False while the list lacks one of the rule's anchors, or does not meet its `when` and `unless`.
    pub(crate) applies: bool,
    /// Whether the list keeps the rule, as it does one that does not apply.
    pub(crate) kept: bool,
}

/// One of the format's anchors, inherited ones included.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DeckAnchor))]
pub(crate) struct AnchorCards {
    #[cfg_attr(feature = "openapi", schema(examples("leader")))]
    pub(crate) name: String,
    /// Its query.
    pub(crate) of: String,
    /// The zone in which a card has to be to match; left out if there is more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) zone: Option<String>,
    /// The list's cards that match. While there are none, the rules that mention the anchor do not apply.
    pub(crate) cards: Vec<CardId>,
}

pub(super) fn rule_totals(deck: &Evaluation, date: NaiveDate) -> Vec<RuleTotal> {
    let total = |constraint: &Constraint| {
        let limit = constraint.limit().filter(|limit| !matches!(limit.grouping, Grouping::Same(_)))?;
        let mut worst = None;
        deck.each_total(constraint, limit, |total: GroupTotal| {
            worst = worst.max(Some((!total.keeps(limit), total.actual)))
        });
        let (is_broken, actual) = worst.unwrap_or_default();
        let applies = deck.applies(constraint);
        let (min, max) = bounds(deck, limit);
        Some(RuleTotal {
            code: constraint.rule.code.clone(),
            kind: constraint.rule.kind.name(),
            severity: constraint.rule.severity(),
            of: constraint.rule.of.clone(),
            attribute: match limit.tally.weight {
                Weight::Attribute(index) => Some(deck.catalogue().system().attributes.keys()[index].clone()),
                _ => None,
            },
            actual: reported(actual),
            min,
            max,
            one_of: limit.one_of.clone(),
            applies,
            kept: !(applies && is_broken),
        })
    };
    deck.in_force(date).filter_map(total).collect()
}

fn bounds(deck: &Evaluation, limit: &Limit) -> (Option<i64>, Option<i64>) {
    [&limit.min, &limit.max].map(|amount| amount.as_ref().map(|amount| reported(deck.sum(amount)))).into()
}

/// For each zone, the cards of the pool that may be in it.
pub(super) struct CardsByZone(Vec<CardSet>);

impl CardsByZone {
    pub(super) fn new(judge: &Judge) -> Self {
        let catalogue = judge.catalogue();
        let mut zones = vec![catalogue.no_cards(); catalogue.system().zones.len()];
        for card in judge.pool().iter() {
            catalogue.zones_of(card).iter().for_each(|zone| zones[*zone].insert(card));
        }
        Self(zones)
    }

    /// The zones in which a selector matches some card, each with whether it matches every card.
    fn zones_matching(&self, deck: &Evaluation, selector: &Selector) -> Vec<(usize, bool)> {
        let matching = self
            .0
            .iter()
            .enumerate()
            .map(|(zone, cards)| (zone, deck.matcher.select_cards(selector, cards, zone)));
        matching
            .filter(|(_, cards)| !cards.is_empty())
            .map(|(zone, cards)| (zone, self.0[zone].is_subset(&cards)))
            .collect()
    }
}

pub(super) fn anchor_cards(deck: &Evaluation, by_zone: &CardsByZone) -> Vec<AnchorCards> {
    let catalogue = deck.catalogue();
    let anchors = deck.compiled.anchors.iter().zip(&deck.matcher.anchors);
    let described = anchors.map(|(anchor, cards)| AnchorCards {
        name: anchor.name.clone(),
        of: anchor.query.clone(),
        zone: match by_zone.zones_matching(deck, &anchor.of)[..] {
            [(zone, _)] => Some(catalogue.system().zones[zone].clone()),
            _ => None,
        },
        cards: cards.iter().map(|card| catalogue.card(*card).id.clone()).collect(),
    });
    described.collect()
}

pub(super) fn zone_counts(judge: &Judge, lines: &[Line]) -> Vec<ZoneCount> {
    let count = |(index, zone): (usize, &String)| {
        let count = copies(lines.iter().filter(|line| line.zone == index));
        ZoneCount { zone: zone.clone(), count, min: None, max: None, one_of: None }
    };
    judge.catalogue().system().zones.iter().enumerate().map(count).collect()
}

/// A rule is about a zone by the cards that it matches, and not by its wording: `type:star` is about a zone
/// of stars.
pub(super) fn add_zone_limits(
    zones: &mut [ZoneCount],
    deck: &Evaluation,
    by_zone: &CardsByZone,
    date: NaiveDate,
) {
    for constraint in
        deck.in_force(date).filter(|constraint| constraint.is_binding() && deck.applies(constraint))
    {
        match &constraint.effect {
            Effect::Limit(limit) if limit.counts_copies() && matches!(limit.grouping, Grouping::Whole) => {
                if let [(zone, true)] = by_zone.zones_matching(deck, &constraint.of)[..] {
                    zones[zone].narrow(bounds(deck, limit), &limit.one_of);
                }
            }
            Effect::Forbid if deck.allowances(&constraint.rule.code, date).next().is_none() => {
                let covered = by_zone
                    .zones_matching(deck, &constraint.of)
                    .into_iter()
                    .filter(|(_, is_covered)| *is_covered);
                covered.for_each(|(zone, _)| zones[zone].narrow((None, Some(0)), &None));
            }
            _ => {}
        }
    }
}

impl ZoneCount {
    fn narrow(&mut self, (min, max): (Option<i64>, Option<i64>), one_of: &Option<Vec<i64>>) {
        self.min = self.min.max(min);
        self.max = self.max.into_iter().chain(max).min();
        match (&mut self.one_of, one_of) {
            (Some(totals), Some(others)) => totals.retain(|total| others.contains(total)),
            (totals @ None, others) => totals.clone_from(others),
            (Some(_), None) => {}
        }
    }
}
