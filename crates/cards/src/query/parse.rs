//! Turns tokens into a query, checking each field and value against the system.

use std::collections::VecDeque;

use chrono::NaiveDate;

use super::anchor::{Relation, starts_anchor_name};
use super::comparison::Comparison;
use super::foreign::{ForeignTerm, as_text_hint, foreign_syntax};
use super::tokens::{Literal, Operator, Token, tokens};
use super::{MAX_DEPTH, MAX_RULE_LENGTH, MAX_SEARCH_LENGTH, Prose, Query, QueryError, Syntax};
use crate::catalogue::System;
use crate::text::fold;

/// A rule is stricter than a search: a typo in it would silently change which decks are legal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Search {
        today: NaiveDate,
        /// Whether it may name private attributes.
        sees_private: bool,
    },
    Rule,
}

/// Reads the query of a deck rule. An empty one matches every card.
pub(crate) fn parse_rule(text: &str, system: &System, syntax: Syntax) -> Result<Query, QueryError> {
    let (query, foreign) = parse(text, system, Usage::Rule, syntax)?;
    foreign.into_iter().next().map_or(Ok(query), |term| Err(term.error))
}

/// Reads a search, and lists the terms that look like another language's syntax.
pub(super) fn parse_search(
    text: &str,
    system: &System,
    usage: Usage,
) -> Result<(Query, Vec<ForeignTerm>), QueryError> {
    parse(text, system, usage, Syntax::Current)
}

/// Whether [`Syntax::Original`] and [`Syntax::Current`] may read a query differently.
pub(crate) fn depends_on_syntax(text: &str) -> bool {
    let is_special = |literal: &Literal| {
        let is_keyword = literal.is_keyword("and") || literal.is_keyword("not");
        is_keyword || anchor_in(literal).is_some() || foreign_syntax(literal).is_some()
    };
    let current = tokens(text, Syntax::Current);
    current != tokens(text, Syntax::Original)
        || current.iter().flatten().any(|(_, token)| match token {
            Token::Words(literals) | Token::Test { values: literals, .. } => literals.iter().any(is_special),
            _ => false,
        })
}

fn parse(
    text: &str,
    system: &System,
    usage: Usage,
    syntax: Syntax,
) -> Result<(Query, Vec<ForeignTerm>), QueryError> {
    let limit = if usage == Usage::Rule { MAX_RULE_LENGTH } else { MAX_SEARCH_LENGTH };
    if text.chars().nth(limit).is_some() {
        return Err(QueryError::new(limit, format!("A query has at most {limit} characters.")));
    }
    let end = text.chars().count();
    let tokens = tokens(text, syntax)?.into();
    let mut parser = Parser { tokens, end, system, usage, syntax, foreign: Vec::new() };
    if parser.tokens.is_empty() {
        return Ok((Query::All(Vec::new()), Vec::new()));
    }
    let mut query = parser.any(0)?;
    query.tie_to_sets(&Default::default(), system);
    match parser.tokens.pop_front() {
        Some((position, _)) => Err(QueryError::new(position, "This bracket was never opened.")),
        None => Ok((query, parser.foreign)),
    }
}

/// What follows the `$` of `$leader` or `$leader.allies`.
fn anchor_in(literal: &Literal) -> Option<&str> {
    literal.text.strip_prefix('$').filter(|rest| !literal.is_quoted && starts_anchor_name(rest))
}

/// One query stands for itself.
fn joined(mut parts: Vec<Query>, join: fn(Vec<Query>) -> Query) -> Query {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

struct Parser<'a> {
    tokens: VecDeque<(usize, Token)>,
    end: usize,
    system: &'a System,
    usage: Usage,
    syntax: Syntax,
    foreign: Vec<ForeignTerm>,
}

impl Parser<'_> {
    fn peek(&self, ahead: usize) -> Option<&Token> {
        self.tokens.get(ahead).map(|(_, token)| token)
    }

    fn starts_term(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|token| !matches!(token, Token::Or | Token::Close))
    }

    fn is_at_keyword(&self, keyword: &str) -> bool {
        self.syntax == Syntax::Current
            && matches!(self.peek(0), Some(Token::Words(words)) if words.len() == 1 && words[0].is_keyword(keyword))
    }

    fn any(&mut self, depth: usize) -> Result<Query, QueryError> {
        let mut options = vec![self.all(depth)?];
        while self.peek(0) == Some(&Token::Or) {
            self.tokens.pop_front();
            options.push(self.all(depth)?);
        }
        Ok(joined(options, Query::Any))
    }

    fn all(&mut self, depth: usize) -> Result<Query, QueryError> {
        let mut terms = vec![self.term(depth)?];
        while self.starts_term(0) {
            let follows_word =
                matches!(terms.last(), Some(Query::Any(both)) if matches!(both[0], Query::Contains(..)));
            // At the end of a half-typed name, as in `Fire and`, it is still a word.
            if self.is_at_keyword("and")
                && (self.starts_term(1) || !follows_word || self.usage == Usage::Rule)
            {
                self.tokens.pop_front();
            }
            terms.push(self.term(depth)?);
        }
        Ok(joined(terms, Query::All))
    }

    fn term(&mut self, depth: usize) -> Result<Query, QueryError> {
        let missing =
            |position| QueryError::new(position, "A word, a phrase or `field:value` is missing here.");
        let is_negation =
            self.is_at_keyword("not") && matches!(self.peek(1), Some(Token::Open | Token::Test { .. }));
        let (position, token) = self.tokens.pop_front().ok_or_else(|| missing(self.end))?;
        match token {
            Token::Or | Token::Close => Err(missing(position)),
            Token::Not | Token::Open if depth == MAX_DEPTH => Err(QueryError::new(
                position,
                format!("Brackets and negations nest at most {MAX_DEPTH} deep."),
            )),
            Token::Not => Ok(Query::Not(Box::new(self.term(depth + 1)?))),
            Token::Open => {
                let inner = self.any(depth + 1)?;
                let closed = self.tokens.pop_front().map(|_| inner);
                closed.ok_or_else(|| QueryError::new(position, "This bracket is never closed."))
            }
            Token::Words(words) if is_negation => {
                Err(as_text_hint(&words[0], "`not` is not supported. Put `-` right before the term."))
            }
            Token::Words(words) => Ok(joined(words.iter().map(|word| self.word(word)).collect(), Query::Any)),
            Token::Test { field, operator, values } => {
                let tests = values.iter().map(|value| self.test(&field, operator, value, position));
                let tests = tests.collect::<Result<_, _>>()?;
                Ok(joined(tests, if operator == Operator::NotEqual { Query::All } else { Query::Any }))
            }
        }
    }

    fn word(&mut self, word: &Literal) -> Query {
        let query = Query::Any(
            [Prose::Name, Prose::Text].map(|prose| Query::Contains(prose, fold(&word.text))).into(),
        );
        let lone_anchor = anchor_in(word).filter(|_| self.usage == Usage::Rule).map(|anchor| {
            as_text_hint(word, &format!("An anchor needs a field before it, as in `name:${anchor}`."))
        });
        let lone_tilde = || {
            let (field, _) =
                word.text.split_once('~').filter(|_| !word.is_quoted && self.usage != Usage::Rule)?;
            self.system.attribute_named(&fold(field))?;
            Some(as_text_hint(word, &format!("For a part of a value, write `{field}~=`.")))
        };
        self.note_foreign(&query, lone_anchor.or_else(|| foreign_syntax(word)).or_else(lone_tilde));
        query
    }

    fn note_foreign(&mut self, as_text: &Query, error: Option<QueryError>) {
        let error = error.filter(|_| self.syntax == Syntax::Current);
        self.foreign.extend(error.map(|error| ForeignTerm { as_text: as_text.clone(), error }));
    }

    fn test(
        &mut self,
        field: &str,
        operator: Operator,
        value: &Literal,
        position: usize,
    ) -> Result<Query, QueryError> {
        let mut comparison = Comparison {
            field: Comparison::field_named(&fold(field), self.system),
            operator,
            value: fold(&value.text),
            position,
            value_position: value.position,
        };
        let anchor = anchor_in(value).filter(|_| self.syntax == Syntax::Current);
        let foreign = match (anchor, self.usage) {
            (Some(anchor), Usage::Rule) => return self.anchor_term(&comparison, anchor),
            (Some(_), Usage::Search { .. }) => {
                Some(as_text_hint(value, "Only a format's rules can use an anchor."))
            }
            (None, Usage::Search { .. })
                if !value.is_quoted && value.text.contains(',') && self.is_exact(&comparison) =>
            {
                Some(as_text_hint(value, "For any of several values, write `a|b`."))
            }
            (None, _) => foreign_syntax(value),
        };
        let query = match (self.comparison(&comparison), &foreign) {
            (Err(_), Some(foreign)) if anchor.is_some() => return Err(foreign.clone()),
            (query, _) => query?,
        };
        if foreign.is_some() {
            if operator == Operator::NotEqual {
                comparison.operator = Operator::Equal;
            }
            self.note_foreign(&self.comparison(&comparison)?, foreign);
        }
        Ok(query)
    }

    /// Whether the field holds labels, in which a comma is unusual.
    fn is_exact(&self, comparison: &Comparison) -> bool {
        !matches!(comparison.field.as_str(), "name" | "text") && comparison.operator != Operator::Contains
    }

    fn anchor_term(&self, comparison: &Comparison, anchor: &str) -> Result<Query, QueryError> {
        let Comparison { field, operator, position, value_position, .. } = comparison;
        let is_subset = match operator {
            Operator::Colon | Operator::Equal => false,
            Operator::AtMost => true,
            _ => {
                let message =
                    format!("An anchor takes `:` or `<=`. For the opposite, write `-{field}:${anchor}`.");
                return Err(QueryError::new(*position, message));
            }
        };
        let (anchor, anchor_field) = anchor.split_once('.').unwrap_or((anchor, field));
        let relation = Relation::new(field, anchor_field, is_subset, self.system)
            .map_err(|message| QueryError::new(*position, message))?;
        Ok(Query::Anchored { anchor: anchor.to_ascii_lowercase(), relation, position: *value_position })
    }

    fn comparison(&self, comparison: &Comparison) -> Result<Query, QueryError> {
        comparison.query(self.system, self.usage)
    }
}
