//! A format as its designer writes it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Rule;
use crate::catalogue::{FormatId, SetId, SystemId, Visibility};
use crate::json::FieldError;
use crate::query::{Syntax, depends_on_syntax};

/// Queries for some of a deck's cards, by the name under which rules refer to them.
pub type Anchors = IndexMap<String, String>;

/// Deck rules, as data.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Whether spoilers are barred: cards whose sets are all still to be released. A format that extends this one
    /// bars them too. Left out if false.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub released_only: bool,
    /// Names for some of a deck's cards, each with a query: `{"leader": "zone:leader"}` lets a rule say
    /// `faction:$leader`.
    // `None` also marks a format whose queries are in the original syntax: see `newly_written`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, String>>))]
    pub anchors: Option<Anchors>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub rules: Vec<Rule>,
}

impl FormatSpec {
    /// In force on any one day, inherited ones included.
    pub(crate) const MAX_RULES_IN_FORCE: usize = 200;
    /// Of all days together, inherited ones included.
    pub const MAX_RULES: usize = 2000;
    /// Measures and conditions in force on any one day.
    pub(crate) const MAX_MEASURES: usize = 2000;
    /// Tests of attributes in force on any one day. Each may read the whole catalogue.
    pub(crate) const MAX_COMPARISONS: usize = 500;
    /// Inherited ones included.
    pub(crate) const MAX_ANCHORS: usize = 32;
    pub const MAX_SETS: usize = 100;
    /// How many formats a chain of `extends` may hold.
    pub const MAX_ANCESTRY: usize = 8;

    /// A format with no name and no rules.
    pub fn empty(system: SystemId) -> Self {
        Self { system, ..Self::default() }
    }

    /// A format that was written just now, and not read from storage.
    ///
    /// In a format that was stored before there were anchors, `and`, `|` and `$` are plain text, and stay
    /// so. A new format that uses them is told apart by having `anchors`, even if that is empty.
    pub fn newly_written(mut self) -> Self {
        if self.rules.iter().any(|rule| rule.any_query(&depends_on_syntax)) {
            self.anchors.get_or_insert_default();
        }
        self
    }

    /// This format as an edit of a stored one. A query that did not change keeps its meaning, so the edit is
    /// refused if one of them needs the original syntax and something new needs the current one.
    pub fn replacing(self, stored: &Self) -> Result<Self, FieldError> {
        let is_stored = |query: &str| stored.rules.iter().any(|rule| rule.any_query(&|old| old == query));
        let needs_original =
            |query: &str| stored.syntax() == Syntax::Original && depends_on_syntax(query) && is_stored(query);
        let Some(kept) = self.rules.iter().position(|rule| rule.any_query(&needs_original)) else {
            return Ok(self.newly_written());
        };
        let needs_current = |query: &str| depends_on_syntax(query) && !is_stored(query);
        if self.anchors().next().is_some() || self.rules.iter().any(|rule| rule.any_query(&needs_current)) {
            let message = "This rule was saved when `and`, `not`, `|` and `$` were plain text, and this edit would \
                           give them a meaning. Put that text in quotes, or rewrite the rule.";
            return Err(FieldError::new(format!("/rules/{kept}"), message));
        }
        Ok(Self { anchors: None, ..self })
    }

    pub(crate) fn syntax(&self) -> Syntax {
        if self.anchors.is_some() { Syntax::Current } else { Syntax::Original }
    }

    /// The format's own anchors, each with its query.
    pub(crate) fn anchors(&self) -> impl Iterator<Item = (&String, &String)> {
        self.anchors.iter().flatten()
    }

    /// This earlier revision with the dated rules of a later one, since those say for themselves when
    /// they held.
    pub fn with_dated_rules_of(mut self, later: &FormatSpec) -> Self {
        let undated = |rule: &Rule| Rule {
            from: None,
            until: None,
            message: None,
            severity: Some(rule.severity()),
            ..rule.clone()
        };
        let dated = || later.rules.iter().filter(|rule| rule.from.is_some() || rule.until.is_some());
        let superseded: Vec<_> = dated().map(undated).collect();
        self.rules.retain(|rule| !superseded.contains(&undated(rule)));
        self.rules.extend(dated().cloned());
        if later.anchors.is_some() && dated().any(|rule| rule.any_query(&depends_on_syntax)) {
            let anchors = self.anchors.get_or_insert_default();
            for (name, query) in later.anchors() {
                anchors.entry(name.clone()).or_insert_with(|| query.clone());
            }
        }
        self
    }
}
