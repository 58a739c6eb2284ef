//! A rule in JSON: one flat object, so that an error can point at any field of it.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{Amount, Condition, KindName, Points, Rule, RuleKind, Severity, Summand, Total};

/// One deck rule. Which of the limits it takes depends on its `kind`.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "a rule")]
pub(super) struct RuleJson {
    kind: KindName,
    /// The code of the violation that breaking the rule gives.
    code: String,
    /// A query for the cards that the rule is about. Left out, it is every card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    of: Option<String>,
    /// The rule applies only to a deck for which this holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    when: Option<Condition>,
    /// The rule does not apply to a deck for which this holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unless: Option<Condition>,
    /// For `sum`: the integer attribute to add up. A mark, or no value, counts as 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attribute: Option<String>,
    /// For `sum`, in place of `attribute`: what a copy of each of up to 2,000 cards weighs, by card id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, i64>>))]
    points: Option<Points>,
    /// For `count` and `sum`: `name`, `id`, `type`, `zone` or an attribute. Each of its values counts once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    distinct: Option<String>,
    /// With `distinct`: only the values that at least this many copies hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    having: Option<i64>,
    /// For `count` and `sum`: a field, for each of whose values the limits hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    per: Option<String>,
    /// For `count` and `sum`: an amount that is added to the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plus: Option<Amount>,
    /// For `copies`: up to 16 fields that make two cards the same, in place of the name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    by: Option<Vec<String>>,
    /// For `count` and `sum`: the least total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    min: Option<Amount>,
    /// The greatest total, the most copies of one card, or the most copies that an `allow` exempts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max: Option<Amount>,
    /// For `count` and `sum`: the only totals allowed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    one_of: Option<Vec<i64>>,
    /// For `copies`: an integer attribute by which a card overrides `max`. Among cards that are the same,
    /// the lowest limit in the deck wins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_from: Option<String>,
    /// The first day on which the rule applies (UTC).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<NaiveDate>,
    /// The last day on which the rule applies (UTC).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    until: Option<NaiveDate>,
    /// Replaces the violation's sentence, in up to 500 characters. `{actual}`, `{min}`, `{max}`, `{value}` and
    /// `{cards}` are filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    severity: Option<Severity>,
}

/// Errors begin as serde's own do, from which [`crate::json::FieldError`] takes the field to point at.
impl TryFrom<RuleJson> for Rule {
    type Error = String;

    fn try_from(mut json: RuleJson) -> Result<Self, String> {
        let kind = json.take_kind();
        if let Some(field) = json.unused_field() {
            return Err(format!("unknown field `{field}`: this kind of rule does not take it"));
        }
        let RuleJson { code, of, when, unless, from, until, message, severity, .. } = json;
        Ok(Self { kind: kind?, code, of, when, unless, from, until, message, severity })
    }
}

impl RuleJson {
    /// Takes out the fields that belong to the rule's kind.
    fn take_kind(&mut self) -> Result<RuleKind, String> {
        Ok(match self.kind {
            KindName::Count => RuleKind::Count(self.take_total()?),
            KindName::Sum => {
                let total = self.take_total();
                let summand = match (self.attribute.take(), self.points.take()) {
                    (Some(attribute), None) => Summand::Attribute(attribute),
                    (None, Some(points)) => Summand::Points(points),
                    (None, None) => {
                        return Err("missing field `attribute`: a sum needs it or `points`".into());
                    }
                    _ => return Err("unknown field `points`: a sum takes it or `attribute`, not both".into()),
                };
                RuleKind::Sum(summand, total?)
            }
            KindName::Copies => match (self.by.take(), self.max.take(), self.max_from.take()) {
                (_, None, None) => return Err("missing field `max`: copies need it or `max_from`".into()),
                (by, max, max_from) => RuleKind::Copies { by, max, max_from },
            },
            KindName::Forbid => RuleKind::Forbid,
            KindName::Allow => RuleKind::Allow { max: self.max.take() },
        })
    }

    fn take_total(&mut self) -> Result<Total, String> {
        let total = Total {
            distinct: self.distinct.take(),
            having: self.having.take(),
            per: self.per.take(),
            plus: self.plus.take(),
            min: self.min.take(),
            max: self.max.take(),
            one_of: self.one_of.take(),
        };
        if total.min.is_none() && total.max.is_none() && total.one_of.is_none() {
            return Err("missing field `max`: a count or sum needs it, `min` or `one_of`".into());
        }
        Ok(total)
    }

    fn unused_field(&self) -> Option<&'static str> {
        let fields = [
            ("attribute", self.attribute.is_some()),
            ("points", self.points.is_some()),
            ("distinct", self.distinct.is_some()),
            ("having", self.having.is_some()),
            ("per", self.per.is_some()),
            ("plus", self.plus.is_some()),
            ("by", self.by.is_some()),
            ("min", self.min.is_some()),
            ("max", self.max.is_some()),
            ("one_of", self.one_of.is_some()),
            ("max_from", self.max_from.is_some()),
        ];
        fields.into_iter().find(|(_, is_left)| *is_left).map(|(field, _)| field)
    }

    fn with_total(self, Total { distinct, having, per, plus, min, max, one_of }: Total) -> Self {
        Self { distinct, having, per, plus, min, max, one_of, ..self }
    }
}

impl From<Rule> for RuleJson {
    fn from(Rule { kind, code, of, when, unless, from, until, message, severity }: Rule) -> Self {
        let common = Self {
            kind: kind.name(),
            code,
            of,
            when,
            unless,
            from,
            until,
            message,
            severity,
            ..Self::default()
        };
        match kind {
            RuleKind::Count(total) => common.with_total(total),
            RuleKind::Sum(Summand::Attribute(name), total) => {
                Self { attribute: Some(name), ..common.with_total(total) }
            }
            RuleKind::Sum(Summand::Points(points), total) => {
                Self { points: Some(points), ..common.with_total(total) }
            }
            RuleKind::Copies { by, max, max_from } => Self { by, max, max_from, ..common },
            RuleKind::Forbid => common,
            RuleKind::Allow { max } => Self { max, ..common },
        }
    }
}
