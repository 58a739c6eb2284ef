//! A deck rule as its designer writes it. It reads back as it was written.

mod amount;
mod json;
#[cfg(feature = "openapi")]
mod schema;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

pub(crate) use amount::{Amount, Condition, Measure, Points};
use json::RuleJson;

/// One deck rule: what every kind has, and its [`RuleKind`].
///
/// ```
/// use quarterdeck_cards::deck::Rule;
///
/// let written = r#"{"kind":"count","code":"inks","distinct":"ink","max":2}"#;
/// let rule: Rule = serde_json::from_str(written)?;
/// assert_eq!(serde_json::to_string(&rule)?, written);
/// assert!(serde_json::from_str::<Rule>(r#"{"kind":"forbid","code":"banned","max":2}"#).is_err());
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "RuleJson", into = "RuleJson")]
pub struct Rule {
    pub(crate) kind: RuleKind,
    pub(crate) code: String,
    pub(crate) of: Option<String>,
    pub(crate) when: Option<Condition>,
    pub(crate) unless: Option<Condition>,
    pub from: Option<NaiveDate>,
    pub until: Option<NaiveDate>,
    pub(crate) message: Option<String>,
    pub(crate) severity: Option<Severity>,
}

/// What a rule demands of the cards that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum RuleKind {
    Count(Total),
    Sum(Summand, Total),
    Copies { by: Option<Vec<String>>, max: Option<Amount>, max_from: Option<String> },
    Forbid,
    Allow { max: Option<Amount> },
}

/// What a `sum` adds up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Summand {
    Attribute(String),
    Points(Points),
}

/// How a `count` or `sum` is taken, and its limits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Total {
    pub(crate) distinct: Option<String>,
    pub(crate) having: Option<i64>,
    pub(crate) per: Option<String>,
    pub(crate) plus: Option<Amount>,
    pub(crate) min: Option<Amount>,
    pub(crate) max: Option<Amount>,
    pub(crate) one_of: Option<Vec<i64>>,
}

/// `count` limits how many cards match, `copies` how many of one card, and `sum` the total of an attribute or
/// of points. `forbid` allows none, and `allow` makes an exception to that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = RuleKind))]
#[serde(rename_all = "snake_case")]
pub(crate) enum KindName {
    #[default]
    Count,
    Copies,
    Sum,
    Forbid,
    Allow,
}

/// Breaking a rule is a `violation` by default. A `warning` leaves the deck legal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    #[default]
    Violation,
    Warning,
}

impl RuleKind {
    pub(crate) fn name(&self) -> KindName {
        match self {
            Self::Count(_) => KindName::Count,
            Self::Sum(..) => KindName::Sum,
            Self::Copies { .. } => KindName::Copies,
            Self::Forbid => KindName::Forbid,
            Self::Allow { .. } => KindName::Allow,
        }
    }
}

impl Rule {
    pub(crate) const MAX_CODE_LENGTH: usize = 60;
    pub(crate) const MAX_MESSAGE_LENGTH: usize = 500;
    pub(crate) const MAX_ONE_OF: usize = 100;
    pub(crate) const MAX_BY: usize = 16;
    pub(crate) const MAX_POINTS: usize = 2000;
    /// Each list and each measure is one level.
    pub(crate) const MAX_NESTING: usize = 20;

    pub(crate) fn is_in_force(&self, date: NaiveDate) -> bool {
        self.from.is_none_or(|from| from <= date) && self.until.is_none_or(|until| date <= until)
    }

    pub(crate) fn severity(&self) -> Severity {
        self.severity.unwrap_or_default()
    }

    /// The code as a heading: `deck_size` is "Deck size".
    pub(crate) fn label(&self) -> String {
        let mut label = self.code.replace(['_', '-'], " ");
        if let Some(first) = label.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        label
    }

    /// Whether any query in the rule, however deep, passes a test.
    pub(crate) fn any_query(&self, test: &impl Fn(&str) -> bool) -> bool {
        let amounts = match &self.kind {
            RuleKind::Count(total) | RuleKind::Sum(_, total) => vec![&total.plus, &total.min, &total.max],
            RuleKind::Copies { max, .. } | RuleKind::Allow { max } => vec![max],
            RuleKind::Forbid => Vec::new(),
        };
        self.of.as_deref().is_some_and(test)
            || self.when.iter().chain(&self.unless).any(|condition| condition.any_query(test))
            || amounts.into_iter().flatten().any(|amount| amount.any_query(test))
    }
}
