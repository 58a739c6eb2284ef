//! Syntax from other search languages, which would otherwise be taken for text and silently find nothing.

use super::tokens::Literal;
use super::{Query, QueryError};

/// A term that looks like syntax that this language lacks. It was read as plain text.
#[derive(Debug)]
pub(super) struct ForeignTerm {
    pub(super) as_text: Query,
    pub(super) error: QueryError,
}

/// What to tell someone who typed this, if it looks like another language's syntax.
pub(super) fn foreign_syntax(literal: &Literal) -> Option<QueryError> {
    let text = literal.text.as_str();
    let has_word = text.contains(char::is_alphanumeric);
    let cause = match text {
        _ if literal.is_quoted => return None,
        "&" | "&&" => "To ask for both, write `and` or nothing between the terms.",
        _ if text.starts_with('/') && text.len() > 1 && text != "//" => {
            "Regular expressions are not supported. Use words, \"a phrase\" or `a|b`."
        }
        _ if text.contains('*') && has_word => {
            "Wildcards are not supported. A word, `name:` and `text:` already match any part."
        }
        _ if text.starts_with('!') && text.len() > 1 => {
            "`!` is not supported. Use `-` for not, and `name=` for a whole name."
        }
        _ if text.starts_with(['=', '<', '>', '~']) && has_word => {
            "The operators are `:`, `=`, `!=`, `~=`, `<`, `<=`, `>` and `>=`."
        }
        _ if text.starts_with(['\'', '‘']) && has_word => "A phrase goes in double quotes.",
        _ => return None,
    };
    Some(as_text_hint(literal, cause))
}

pub(super) fn as_text_hint(literal: &Literal, cause: &str) -> QueryError {
    QueryError::new(literal.position, format!("{cause} To look for this very text, put it in double quotes."))
}
