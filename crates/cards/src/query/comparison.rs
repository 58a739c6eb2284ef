//! What one `field:value` asks, checked against the system.

use std::ops::RangeInclusive;

use chrono::NaiveDate;

use super::fields::{FIELDS, Field, PARTS, Target};
use super::parse::Usage;
use super::printings::days_of;
use super::tokens::Operator;
use super::{Part, Prose, Query, QueryError, Test};
use crate::catalogue::{AttributeKind, Key, System, Value};
use crate::text::{fold, nearest};

/// `field`, operator and value, folded.
pub(super) struct Comparison {
    /// By its name, not by an alias.
    pub(super) field: String,
    pub(super) operator: Operator,
    pub(super) value: String,
    pub(super) position: usize,
    pub(super) value_position: usize,
}

/// Whether a search or a rule may name an attribute.
pub(super) fn check_usable(attribute: &str, system: &System, usage: Usage) -> Result<(), String> {
    match usage {
        Usage::Search { sees_private: true, .. } => Ok(()),
        _ => system.check_public(attribute),
    }
}

impl Comparison {
    /// The name that an alias stands for. A system's own attributes and aliases win.
    pub(super) fn field_named(typed: &str, system: &System) -> String {
        let attribute = system.attribute_named(typed).map(|(_, name)| name);
        attribute.or_else(|| Field::named(typed).map(|field| field.name)).unwrap_or(typed).to_owned()
    }

    pub(super) fn query(&self, system: &System, usage: Usage) -> Result<Query, QueryError> {
        let Self { field, position, .. } = self;
        if let Some((index, _, kind)) = system.attributes.get_full(field) {
            check_usable(field, system, usage).map_err(|message| QueryError::new(*position, message))?;
            return self.attribute(index, *kind);
        }
        if let Some(known) = Field::named(field) {
            return self.card_field(known.target, system, usage);
        }
        let fields =
            FIELDS.iter().map(|known| known.name).chain(system.attributes.keys().map(String::as_str));
        Err(QueryError::new(*position, format!("There is no field `{field}`."))
            .suggesting(nearest(field, fields)))
    }

    fn card_field(&self, target: Target, system: &System, usage: Usage) -> Result<Query, QueryError> {
        let Self { field, operator, value, position, .. } = self;
        let prose = if target == Target::Name { Prose::Name } else { Prose::Text };
        let query = match (target, usage) {
            // They change from day to day, or without any change to a card.
            (Target::Legal | Target::Release | Target::Is, Usage::Rule) => {
                return Err(QueryError::new(*position, format!("A deck rule cannot use `{field}`.")));
            }
            (Target::Name | Target::Text, _) if matches!(operator, Operator::Colon | Operator::Contains) => {
                return self.check_value().map(|()| Query::Contains(prose, value.clone()));
            }
            (Target::Number, _) => return self.number(),
            (Target::Release, _) => return self.release(),
            (Target::Name | Target::Text, _) => Query::Is(prose, value.clone()),
            (Target::Id, _) => Query::Id(value.clone()),
            (Target::Set, _) => Query::Set(Key::text(value)),
            (Target::Type, _) => {
                self.label(system.types.keys(), usage).map(|_| Query::Type(Key::text(value)))?
            }
            (Target::Zone, _) => Query::Zone(self.label(system.zones.iter(), usage)?),
            (Target::Legal, _) => Query::Legal { format: value.clone(), position: self.value_position },
            (Target::Has, _) => self.has(system, usage)?,
            (Target::Is, Usage::Search { today, .. }) if value == "spoiler" => {
                Query::Release(today.succ_opt().unwrap_or(today)..=NaiveDate::MAX)
            }
            (Target::Is, _) => return Err(self.bad_value("`is` takes `spoiler`.".to_owned())),
        };
        Ok(if self.is_equality()? { query } else { Query::Not(Box::new(query)) })
    }

    /// The index of the type or zone that it names.
    fn label<'a>(
        &self,
        labels: impl Iterator<Item = &'a String> + Clone,
        usage: Usage,
    ) -> Result<Option<usize>, QueryError> {
        let Self { field, value, .. } = self;
        self.is_equality()?;
        match labels.clone().position(|label| fold(label) == *value) {
            None if usage == Usage::Rule => Err(self
                .bad_value(format!("The system has no {field} `{value}`."))
                .suggesting(nearest(value, labels.map(String::as_str)))),
            found => Ok(found),
        }
    }

    fn has(&self, system: &System, usage: Usage) -> Result<Query, QueryError> {
        self.check_value()?;
        let field = Self::field_named(&self.value, system);
        if let Some(index) = system.attributes.get_index_of(&field) {
            check_usable(&field, system, usage).map_err(|message| self.bad_value(message))?;
            return Ok(Query::Attribute(index, Test::HasValue));
        }
        match field.as_str() {
            "text" => Ok(Query::Has(Part::Text)),
            "number" => Ok(Query::Number(Test::HasValue)),
            "back" => Ok(Query::Has(Part::Back)),
            "rulings" => Ok(Query::Has(Part::Rulings)),
            _ => Err(self
                .bad_value("`has` takes an attribute, `text`, `number`, `back` or `rulings`.".to_owned())
                .suggesting(nearest(&field, system.attributes.keys().map(String::as_str).chain(PARTS)))),
        }
    }

    fn number(&self) -> Result<Query, QueryError> {
        let is_ordering = !matches!(
            self.operator,
            Operator::Colon | Operator::Equal | Operator::NotEqual | Operator::Contains
        );
        match self.value.parse() {
            Ok(number) if is_ordering => self.integer(number, Query::Number),
            _ => self.exact(Key::number(&self.value), Query::Number),
        }
    }

    fn release(&self) -> Result<Query, QueryError> {
        let days = days_of(&self.value).ok_or_else(|| {
            self.bad_value("`release` takes a date such as 2027-03-01, or a year.".to_owned())
        })?;
        let (first, last) = days.into_inner();
        let before = NaiveDate::MIN..=first.pred_opt().unwrap_or(first);
        let after = last.succ_opt().unwrap_or(last)..=NaiveDate::MAX;
        self.ordered(before, first..=last, after, Query::Release)
    }

    fn attribute(&self, index: usize, kind: AttributeKind) -> Result<Query, QueryError> {
        let Self { field, value, .. } = self;
        let test = |test| Query::Attribute(index, test);
        let key = match kind {
            AttributeKind::Text | AttributeKind::List if self.operator == Operator::Contains => {
                return self.check_value().map(|()| test(Test::Contains(value.clone())));
            }
            AttributeKind::Integer if let Ok(number) = value.parse() => return self.integer(number, test),
            AttributeKind::Integer if !Value::MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(value)) => {
                return Err(self
                    .bad_value(format!("`{field}` takes a whole number, or one of the marks X, * and -.")));
            }
            AttributeKind::Boolean => Key::Boolean(
                Value::boolean(value)
                    .ok_or_else(|| self.bad_value(format!("`{field}` takes `true` or `false`.")))?,
            ),
            _ => Key::text(value),
        };
        self.exact(key, test)
    }

    fn exact(&self, key: Key, test: impl Fn(Test) -> Query) -> Result<Query, QueryError> {
        let equals = test(Test::Equals(key));
        Ok(if self.is_equality()? {
            equals
        } else {
            Query::All(vec![test(Test::HasValue), Query::Not(Box::new(equals))])
        })
    }

    fn integer(&self, number: i64, test: impl Fn(Test) -> Query) -> Result<Query, QueryError> {
        let below = i64::MIN..=number.saturating_sub(1);
        let above = number.saturating_add(1)..=i64::MAX;
        self.ordered(below, number..=number, above, |range| test(Test::Between(range)))
    }

    /// The ranges are those below the value, at it and above it.
    fn ordered<T: Copy>(
        &self,
        below: RangeInclusive<T>,
        at: RangeInclusive<T>,
        above: RangeInclusive<T>,
        within: impl Fn(RangeInclusive<T>) -> Query,
    ) -> Result<Query, QueryError> {
        Ok(match self.operator {
            Operator::Colon | Operator::Equal => within(at),
            Operator::NotEqual => Query::Any(vec![within(below), within(above)]),
            Operator::Less => within(below),
            Operator::AtMost => within(*below.start()..=*at.end()),
            Operator::Greater => within(above),
            Operator::AtLeast => within(*at.start()..=*above.end()),
            Operator::Contains => return Err(self.has_no_parts()),
        })
    }

    /// Whether the operator asks for a match or a mismatch; any other is refused.
    fn is_equality(&self) -> Result<bool, QueryError> {
        let Self { field, value, .. } = self;
        self.check_value()?;
        match self.operator {
            Operator::Colon | Operator::Equal => Ok(true),
            Operator::NotEqual => Ok(false),
            Operator::Contains => Err(self.has_no_parts()),
            _ => Err(QueryError::new(
                self.position,
                format!("Only numbers have an order; use `{field}:{value}`."),
            )),
        }
    }

    fn check_value(&self) -> Result<(), QueryError> {
        if self.value.is_empty() {
            return Err(self.bad_value(format!("`{}` needs a value right after its operator.", self.field)));
        }
        Ok(())
    }

    fn has_no_parts(&self) -> QueryError {
        let message = format!("`~=` is for text and list attributes; use `{}:{}`.", self.field, self.value);
        QueryError::new(self.position, message)
    }

    fn bad_value(&self, message: String) -> QueryError {
        QueryError::new(self.value_position, message)
    }
}
