//! JSON read one level at a time. Nested values stay source text, which bounds memory and keeps their places.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Debug, thiserror::Error)]
pub(crate) enum JsonError {
    #[error("The JSON is malformed: {0}.")]
    Malformed(#[from] serde_json::Error),
    #[error("This holds more than {0} items.")]
    TooLong(usize),
}

/// The keys and values of an object, in order. A repeated key comes twice.
pub(crate) type Members<'a> = Vec<(String, &'a RawValue)>;

/// Whether a text opens as a JSON array or object does, rather than as `[3] Name`, `[[Name]]` or `[Main]`.
pub(crate) fn is_likely(text: &str) -> bool {
    let mut letters = text[preamble(text)..].chars().filter(|letter| !letter.is_whitespace());
    matches!(
        (letters.next(), letters.next(), letters.next()),
        (Some('['), Some('{' | '"' | ']'), _)
            | (Some('['), Some('['), Some('{' | '"'))
            | (Some('{'), Some('"' | '}'), _)
    )
}

/// The length of the blank and `//` lines at the top.
fn preamble(text: &str) -> usize {
    let is_skipped = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with("//");
    text.split_inclusive('\n').take_while(is_skipped).map(str::len).sum()
}

/// The text without comments at its top, and with the same line numbers.
pub(crate) fn uncommented(text: &str) -> Cow<'_, str> {
    match text.split_at(preamble(text)) {
        ("", _) => text.into(),
        (top, body) => top.matches('\n').chain([body]).collect::<String>().into(),
    }
}

/// The items of an array of at most `limit`.
pub(crate) fn array(source: &str, limit: usize) -> Result<Vec<&RawValue>, JsonError> {
    // `IgnoredAny` has no size, so this counts the items without storing them.
    if serde_json::from_str::<Vec<IgnoredAny>>(source)?.len() > limit {
        return Err(JsonError::TooLong(limit));
    }
    Ok(serde_json::from_str(source)?)
}

/// The members of an object of at most `limit`.
pub(crate) fn object(source: &str, limit: usize) -> Result<Members<'_>, JsonError> {
    let mut reader = serde_json::Deserializer::from_str(source);
    let members = reader.deserialize_map(MembersVisitor { limit })?;
    reader.end()?;
    if members.len() > limit { Err(JsonError::TooLong(limit)) } else { Ok(members) }
}

/// A string, number or boolean as text. `null` is empty, and an array or object is its source.
pub(crate) fn text(value: &RawValue) -> Result<Cow<'_, str>, JsonError> {
    if is_nested(value) {
        return Ok(value.get().into());
    }
    Ok(match serde_json::from_str(value.get())? {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        // A float prints as `3` where JSON says `3.0`.
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string().into(),
        _ => value.get().into(),
    })
}

pub(crate) fn is_nested(value: &RawValue) -> bool {
    value.get().starts_with(['[', '{'])
}

/// A map would drop a repeated key without a word. This keeps one member past the limit, to show the excess.
struct MembersVisitor {
    limit: usize,
}

impl<'a> Visitor<'a> for MembersVisitor {
    type Value = Members<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Members<'a>, A::Error> {
        let members = std::iter::from_fn(|| object.next_entry().transpose());
        let members = members.take(self.limit + 1).collect::<Result<_, _>>()?;
        while object.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        Ok(members)
    }
}
