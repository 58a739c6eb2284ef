//! Measures, amounts and conditions: the numbers and tests that a rule takes from the deck.
//!
//! They are read by hand, since `#[serde(untagged)]` would hide which field of a nested measure is at fault.

use std::fmt;

use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// What a copy of each card weighs, by card id.
pub(crate) type Points = IndexMap<String, i64>;

/// A number taken from the deck. In a condition it has `min`, `max` or both; in an amount it has neither.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = RuleMeasure))]
#[serde(deny_unknown_fields)]
pub(crate) struct Measure {
    /// A query for the cards measured. Left out, it is every card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) of: Option<String>,
    /// An integer attribute that gives a copy's weight. A mark, or no value, weighs 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) attribute: Option<String>,
    /// A copy's weight by card id, in place of `attribute`. With neither, a copy weighs 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, i64>>))]
    pub(crate) points: Option<Points>,
    /// `name`, `id`, `type`, `zone` or an attribute. Each of its values counts once, as its heaviest card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) distinct: Option<String>,
    /// With `distinct`: only the values that at least this many copies hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) having: Option<i64>,
    /// The total is divided by this, rounding down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) every: Option<i64>,
    /// The total is then multiplied by this, which may be negative.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) times: Option<i64>,
    /// Where this fails, the measure is 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(no_recursion))]
    pub(crate) when: Option<Condition>,
    /// Where this holds, the measure is 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(no_recursion))]
    pub(crate) unless: Option<Condition>,
    /// In a condition: the least value for which it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) min: Option<i64>,
    /// In a condition: the greatest value for which it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) max: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Amount {
    Number(i64),
    Measure(Box<Measure>),
    Sum(Vec<Amount>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Condition {
    /// The deck holds a match.
    Query(String),
    Measure(Box<Measure>),
    All(Vec<Condition>),
}

impl Measure {
    fn any_query(&self, test: &impl Fn(&str) -> bool) -> bool {
        self.of.as_deref().is_some_and(test)
            || self.when.iter().chain(&self.unless).any(|condition| condition.any_query(test))
    }
}

impl Amount {
    pub(super) fn any_query(&self, test: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Measure(measure) => measure.any_query(test),
            Self::Sum(amounts) => amounts.iter().any(|amount| amount.any_query(test)),
        }
    }
}

impl Condition {
    pub(super) fn any_query(&self, test: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Query(query) => test(query),
            Self::Measure(measure) => measure.any_query(test),
            Self::All(conditions) => conditions.iter().any(|condition| condition.any_query(test)),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AmountVisitor)
    }
}

struct AmountVisitor;

impl<'de> Visitor<'de> for AmountVisitor {
    type Value = Amount;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an amount: a whole number, a measure or a list of amounts")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Amount, E> {
        Ok(Amount::Number(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Amount, E> {
        let too_large = |_| E::invalid_value(Unexpected::Unsigned(number), &"a smaller number");
        i64::try_from(number).map(Amount::Number).map_err(too_large)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Amount, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(fields)).map(Amount::Measure)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Amount, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Amount::Sum)
    }
}

impl<'de> Deserialize<'de> for Condition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ConditionVisitor)
    }
}

struct ConditionVisitor;

impl<'de> Visitor<'de> for ConditionVisitor {
    type Value = Condition;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a condition: a query, a measure with `min` or `max`, or a list of conditions")
    }

    fn visit_str<E: de::Error>(self, query: &str) -> Result<Condition, E> {
        Ok(Condition::Query(query.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Condition, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(fields)).map(Condition::Measure)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Condition, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Condition::All)
    }
}
