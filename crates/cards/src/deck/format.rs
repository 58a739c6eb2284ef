//! A format as its designer writes it.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::catalogue::{FormatId, SetId, SystemId, Visibility};

/// Deck rules, as data.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", schema(as = FormatDefinition))]
pub struct FormatSpec {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub system: SystemId,
    pub name: String,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub description: String,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub visibility: Visibility,
    /// A format whose rules and pool this one takes over and adds to.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub extends: Option<FormatId>,
    /// Fan sets that join the system owner's sets in the pool.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub sets: Vec<SetId>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub rules: Vec<Rule>,
}

impl FormatSpec {
    /// Inherited ones included.
    pub(crate) const MAX_RULES: usize = 200;
    /// Tests of attributes, in all of a format's queries together. Each may read the whole catalogue.
    pub(crate) const MAX_COMPARISONS: usize = 500;
    pub const MAX_SETS: usize = 100;
    /// How many formats a chain of `extends` may hold.
    pub const MAX_ANCESTRY: usize = 8;

    /// A format with no name and no rules.
    pub fn empty(system: SystemId) -> Self {
        Self {
            system,
            name: String::new(),
            description: String::new(),
            visibility: Visibility::default(),
            extends: None,
            sets: Vec::new(),
            rules: Vec::new(),
        }
    }

    /// This earlier revision with the dated rules of a later one, since those say for themselves when
    /// they held.
    pub fn with_dated_rules_of(mut self, later: &FormatSpec) -> Self {
        let undated = |rule: &Rule| Rule { from: None, until: None, message: None, ..rule.clone() };
        let dated: Vec<_> =
            later.rules.iter().filter(|rule| rule.from.is_some() || rule.until.is_some()).collect();
        self.rules.retain(|rule| dated.iter().all(|newer| undated(newer) != undated(rule)));
        self.rules.extend(dated.into_iter().cloned());
        self.rules.truncate(Self::MAX_RULES);
        self
    }
}

/// One deck rule. Which of the limits it takes depends on its `kind`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub(crate) kind: RuleKind,
    /// The code of the violation that breaking the rule gives.
    pub(crate) code: String,
    /// A query for the cards that the rule is about. Left out, it is every card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) of: Option<String>,
    /// A query; the rule applies only to decks that hold a matching card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) when: Option<String>,
    /// For `sum`: the integer attribute to add up. A mark, or no value, counts as 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) attribute: Option<String>,
    /// For `count` and `sum`: the least total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) min: Option<i64>,
    /// For `count` and `sum`: the greatest total. For `copies`: the most copies of one name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) max: Option<i64>,
    /// For `count` and `sum`: the only totals allowed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) one_of: Option<Vec<i64>>,
    /// For `copies`: an integer attribute by which a card overrides `max`. Among cards of one name in the
    /// deck, the lowest limit wins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) max_from: Option<String>,
    /// The first day on which the rule applies (UTC).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<NaiveDate>,
    /// The last day on which the rule applies (UTC).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<NaiveDate>,
    /// Replaces the violation's sentence. `{actual}`, `{min}`, `{max}` and `{cards}` are filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    #[serde(default, skip_serializing_if = "Severity::is_violation")]
    pub(crate) severity: Severity,
}

impl Rule {
    pub(crate) const MAX_CODE_LENGTH: usize = 60;
    pub(crate) const MAX_MESSAGE_LENGTH: usize = 500;
    pub(crate) const MAX_ONE_OF: usize = 100;

    pub(crate) fn applies_on(&self, date: NaiveDate) -> bool {
        self.from.is_none_or(|from| from <= date) && self.until.is_none_or(|until| date <= until)
    }

    /// The greatest total, for a rule that has one total.
    pub(crate) fn greatest(&self) -> Option<i64> {
        if self.kind == RuleKind::Forbid { Some(0) } else { self.max }
    }

    /// Whether a total keeps the rule. `max` is given, since a card may set its own.
    pub(crate) fn admits(&self, total: i64, max: Option<i64>) -> bool {
        self.min.is_none_or(|min| min <= total)
            && max.is_none_or(|max| total <= max)
            && self.one_of.as_ref().is_none_or(|totals| totals.contains(&total))
    }
}

/// `count` limits how many cards match, `copies` how many of one name, and `sum` the total of an
/// attribute; `forbid` allows none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum RuleKind {
    Count,
    Copies,
    Sum,
    Forbid,
}

/// Breaking a rule is a `violation` by default. A `warning` leaves the deck legal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    #[default]
    Violation,
    Warning,
}

impl Severity {
    pub(crate) fn is_violation(&self) -> bool {
        *self == Self::Violation
    }
}
