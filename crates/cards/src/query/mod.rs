//! The one query language, which serves both search and deck rules.

mod anchor;
mod comparison;
mod evaluate;
mod fields;
mod filter;
mod foreign;
mod parse;
mod printings;
mod punctuation;
mod search;
mod sort;
mod test_card;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use anchor::{MAX_ANCHOR_LENGTH, Relation, is_anchor_name};
pub(crate) use evaluate::Context;
pub use fields::{FIELDS, Field, PARTS};
pub(crate) use filter::Filter;
pub(crate) use parse::{depends_on_syntax, parse_rule};
pub(crate) use punctuation::unpunctuated_names;
pub use search::{Found, Search, SearchError};
pub(crate) use values::{FieldValue, ValueField};

use chrono::NaiveDate;

use crate::catalogue::{CardId, Key};

/// The longest search, in characters.
pub(crate) const MAX_SEARCH_LENGTH: usize = 500;
/// The longest query in a deck rule, in characters. A ban list makes a long one.
pub(crate) const MAX_RULE_LENGTH: usize = 10_000;
/// How deep brackets and negations may nest.
pub(crate) const MAX_DEPTH: usize = 16;
/// How many words one search, or one whole format, may look for in names and text.
pub const MAX_WORDS: usize = 64;
/// How many different formats one search may name with `legal:`.
pub(crate) const MAX_FORMATS: usize = 8;

/// Which version of the language a query is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// That of formats stored before there were anchors: `and`, `|` and `$` are plain text.
    Original,
    Current,
}

/// Why a query cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message} (at position {position})")]
pub struct QueryError {
    /// In characters, from 0.
    pub position: usize,
    pub message: String,
    /// The nearest field or value to a misspelt one.
    pub suggestion: Option<String>,
}

impl QueryError {
    pub(crate) fn new(position: usize, message: impl Into<String>) -> Self {
        Self { position, message: message.into(), suggestion: None }
    }

    pub(crate) fn suggesting(mut self, suggestion: Option<&str>) -> Self {
        if let Some(nearest) = suggestion {
            self.message += &format!(" Did you mean `{nearest}`?");
        }
        Self { suggestion: suggestion.map(str::to_owned), ..self }
    }
}

/// A query that has been checked against a system. Text in it is folded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Query {
    All(Vec<Query>),
    Any(Vec<Query>),
    Not(Box<Query>),
    Contains(Prose, String),
    Is(Prose, String),
    Id(String),
    Type(Key),
    Set(Key),
    /// A zone of the system, by index; `None` for a name that is no zone.
    Zone(Option<usize>),
    Legal {
        format: String,
        position: usize,
    },
    /// An attribute of the system, by index.
    Attribute(usize, Test),
    Number(Test),
    /// A test of a number or of a printing's attribute, put only to the printings in these sets, which are sorted.
    InSets(Arc<[Key]>, Box<Query>),
    /// The day of the card's first release.
    Release(RangeInclusive<NaiveDate>),
    Has(Part),
    /// Only a deck can answer it, so by itself it matches nothing.
    Anchored {
        anchor: String,
        relation: Relation,
        position: usize,
    },
}

/// Where words are looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prose {
    Name,
    Text,
    /// The ways to type a name without its punctuation: see [`unpunctuated_names`].
    UnpunctuatedName,
}

/// Something other than an attribute that a card may lack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Text,
    Back,
    Rulings,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Test {
    Equals(Key),
    Between(RangeInclusive<i64>),
    Contains(String),
    HasValue,
}

impl Test {
    fn passes(&self, key: &Key) -> bool {
        match self {
            Self::Equals(wanted) => key == wanted,
            Self::Between(range) => matches!(key, Key::Integer(number) if range.contains(number)),
            Self::Contains(part) => matches!(key, Key::Text(text) if text.contains(part)),
            Self::HasValue => true,
        }
    }
}

/// The id that `id:` names, in which the system's prefix may be left off.
pub(crate) fn full_id(system_id: &str, id: &str) -> CardId {
    if id.contains('.') { CardId::from(id) } else { CardId::new(system_id, id) }
}

impl Query {
    /// Visits each test, with whether it counts for a card (`true`) or, under a negation, against.
    pub(crate) fn each_test(&self, positive: bool, visit: &mut impl FnMut(&Query, bool)) {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.each_test(positive, visit))
            }
            Self::Not(inner) => inner.each_test(!positive, visit),
            Self::InSets(_, test) => visit(test, positive),
            test => visit(test, positive),
        }
    }

    pub(crate) fn mentions_zone(&self) -> bool {
        let mut found = false;
        self.each_test(true, &mut |test, _| found |= matches!(test, Self::Zone(_)));
        found
    }

    pub(crate) fn mentions_anchor(&self) -> bool {
        let mut found = false;
        self.each_test(true, &mut |test, _| found |= matches!(test, Self::Anchored { .. }));
        found
    }

    /// How many tests of any kind the query makes.
    pub(crate) fn tests(&self) -> usize {
        let mut tests = 0;
        self.each_test(true, &mut |_, _| tests += 1);
        tests
    }

    /// How many tests of attributes the query makes.
    pub(crate) fn comparisons(&self) -> usize {
        let mut comparisons = 0;
        self.each_test(true, &mut |test, _| {
            comparisons += usize::from(matches!(
                test,
                Self::Attribute(..) | Self::Number(_) | Self::Has(_) | Self::Anchored { .. }
            ))
        });
        comparisons
    }

    /// Makes the sets that are hidden match nothing, as if they did not exist.
    fn forget_sets(&mut self, is_hidden: &impl Fn(&str) -> bool) {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter_mut().for_each(|part| part.forget_sets(is_hidden))
            }
            Self::Not(inner) => inner.forget_sets(is_hidden),
            Self::Set(Key::Text(set)) if is_hidden(set) => *self = Self::Any(Vec::new()),
            _ => {}
        }
    }

    /// How many scans of a vocabulary the query takes.
    pub(crate) fn words(&self) -> usize {
        let mut scans = 0;
        self.each_test(true, &mut |test, _| {
            scans += match test {
                Self::Contains(_, words) | Self::Is(Prose::Text, words) => words.split(' ').count(),
                Self::Attribute(_, Test::Contains(_)) => 2,
                _ => 0,
            };
        });
        // A bare word is looked for in both name and text.
        scans.div_ceil(2)
    }
}
