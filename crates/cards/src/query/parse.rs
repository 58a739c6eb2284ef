//! Turns tokens into a query, checking each field and value against the system.

use std::iter::Peekable;
use std::vec;

use super::fields::{FIELDS, Target};
use super::tokens::{Operator, Token, tokens};
use super::{MAX_DEPTH, MAX_RULE_LENGTH, MAX_SEARCH_LENGTH, Prose, Query, QueryError, Test};
use crate::catalogue::{AttributeKind, Key, System, Value};
use crate::text::{fold, nearest};

/// A rule is stricter than a search: a typo in it would silently change which decks are legal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Search,
    Rule,
}

/// Reads a query. An empty one matches every card.
pub(crate) fn parse(text: &str, system: &System, usage: Usage) -> Result<Query, QueryError> {
    let limit = if usage == Usage::Search { MAX_SEARCH_LENGTH } else { MAX_RULE_LENGTH };
    if text.chars().nth(limit).is_some() {
        return Err(QueryError::new(limit, format!("A query has at most {limit} characters.")));
    }
    let end = text.chars().count();
    let mut parser = Parser { tokens: tokens(text)?.into_iter().peekable(), end, system, usage };
    if parser.tokens.peek().is_none() {
        return Ok(Query::All(Vec::new()));
    }
    let query = parser.any(0)?;
    match parser.tokens.next() {
        Some((position, _)) => Err(QueryError::new(position, "This bracket was never opened.")),
        None => Ok(query),
    }
}

struct Parser<'a> {
    tokens: Peekable<vec::IntoIter<(usize, Token)>>,
    end: usize,
    system: &'a System,
    usage: Usage,
}

/// `field`, operator and value, as typed.
struct Comparison {
    field: String,
    operator: Operator,
    value: String,
    position: usize,
    value_position: usize,
}

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Result<Query, QueryError> {
        let mut options = vec![self.all(depth)?];
        while self.tokens.next_if(|(_, token)| *token == Token::Or).is_some() {
            options.push(self.all(depth)?);
        }
        Ok(if options.len() == 1 { options.remove(0) } else { Query::Any(options) })
    }

    fn all(&mut self, depth: usize) -> Result<Query, QueryError> {
        let mut terms = vec![self.term(depth)?];
        while self.tokens.peek().is_some_and(|(_, token)| !matches!(token, Token::Or | Token::Close)) {
            terms.push(self.term(depth)?);
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { Query::All(terms) })
    }

    fn term(&mut self, depth: usize) -> Result<Query, QueryError> {
        let missing =
            |position| QueryError::new(position, "A word, a phrase or `field:value` is missing here.");
        let (position, token) = self.tokens.next().ok_or_else(|| missing(self.end))?;
        match token {
            Token::Or | Token::Close => Err(missing(position)),
            Token::Not | Token::Open if depth == MAX_DEPTH => Err(QueryError::new(
                position,
                format!("Brackets and negations nest at most {MAX_DEPTH} deep."),
            )),
            Token::Not => Ok(Query::Not(Box::new(self.term(depth + 1)?))),
            Token::Open => {
                let inner = self.any(depth + 1)?;
                self.tokens
                    .next()
                    .map(|_| inner)
                    .ok_or_else(|| QueryError::new(position, "This bracket is never closed."))
            }
            Token::Words(words) => Ok(Query::Any(
                [Prose::Name, Prose::Text].map(|prose| Query::Contains(prose, fold(&words))).into(),
            )),
            Token::Test { field, operator, value, value_position } => self.comparison(&Comparison {
                field: fold(&field),
                operator,
                value: fold(&value),
                position,
                value_position,
            }),
        }
    }

    fn comparison(&self, comparison: &Comparison) -> Result<Query, QueryError> {
        let Comparison { field, position, .. } = comparison;
        if let Some(known) = FIELDS.iter().find(|known| known.name == field) {
            return self.card_field(known.target, comparison);
        }
        if let Some((index, _, kind)) = self.system.attributes.get_full(field) {
            return comparison.attribute(index, *kind);
        }
        let fields =
            FIELDS.iter().map(|known| known.name).chain(self.system.attributes.keys().map(String::as_str));
        Err(QueryError::new(*position, format!("There is no field `{field}`."))
            .suggesting(nearest(field, fields)))
    }

    fn card_field(&self, target: Target, comparison: &Comparison) -> Result<Query, QueryError> {
        let Comparison { operator, value, position, .. } = comparison;
        let is_equality = comparison.is_equality()?;
        let query = match target {
            Target::Name | Target::Text => {
                let prose = if target == Target::Name { Prose::Name } else { Prose::Text };
                if *operator == Operator::Colon {
                    Query::Contains(prose, value.clone())
                } else {
                    Query::Is(prose, value.clone())
                }
            }
            Target::Id => Query::Id(value.clone()),
            Target::Set => Query::Set(Key::text(value)),
            Target::Type => {
                self.label(comparison, self.system.types.keys())?;
                Query::Type(Key::text(value))
            }
            Target::Zone => Query::Zone(self.label(comparison, self.system.zones.iter())?),
            Target::Legal if self.usage == Usage::Rule => {
                return Err(QueryError::new(*position, "A deck rule cannot use `legal`."));
            }
            Target::Legal => Query::Legal { format: value.clone(), position: comparison.value_position },
        };
        Ok(if is_equality { query } else { Query::Not(Box::new(query)) })
    }

    /// The index of the type or zone that a comparison names.
    fn label<'a>(
        &self,
        comparison: &Comparison,
        labels: impl Iterator<Item = &'a String> + Clone,
    ) -> Result<Option<usize>, QueryError> {
        let Comparison { field, value, .. } = comparison;
        match labels.clone().position(|label| fold(label) == *value) {
            None if self.usage == Usage::Rule => Err(comparison
                .bad_value(format!("The system has no {field} `{value}`."))
                .suggesting(nearest(value, labels.map(String::as_str)))),
            found => Ok(found),
        }
    }
}

impl Comparison {
    fn bad_value(&self, message: String) -> QueryError {
        QueryError::new(self.value_position, message)
    }

    /// Whether the operator asks for a match or a mismatch; an ordering is refused.
    fn is_equality(&self) -> Result<bool, QueryError> {
        let field = &self.field;
        match self.operator {
            _ if self.value.is_empty() => {
                Err(self.bad_value(format!("`{field}` needs a value right after its operator.")))
            }
            Operator::Colon | Operator::Equal => Ok(true),
            Operator::NotEqual => Ok(false),
            _ => Err(QueryError::new(
                self.position,
                format!("Only numbers have an order; use `{field}:{}`.", self.value),
            )),
        }
    }

    fn attribute(&self, index: usize, kind: AttributeKind) -> Result<Query, QueryError> {
        let Self { field, value, .. } = self;
        let test = |test| Query::Attribute(index, test);
        let key = match kind {
            AttributeKind::Integer if let Ok(number) = value.parse::<i64>() => {
                let (below, above) =
                    (i64::MIN..=number.saturating_sub(1), number.saturating_add(1)..=i64::MAX);
                return Ok(match self.operator {
                    Operator::Colon | Operator::Equal => test(Test::Between(number..=number)),
                    Operator::NotEqual => {
                        Query::Any(vec![test(Test::Between(below)), test(Test::Between(above))])
                    }
                    Operator::Less => test(Test::Between(below)),
                    Operator::AtMost => test(Test::Between(i64::MIN..=number)),
                    Operator::Greater => test(Test::Between(above)),
                    Operator::AtLeast => test(Test::Between(number..=i64::MAX)),
                });
            }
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
        let equals = test(Test::Equals(key));
        Ok(if self.is_equality()? {
            equals
        } else {
            Query::All(vec![test(Test::HasValue), Query::Not(Box::new(equals))])
        })
    }
}
