//! JSON read one level at a time, which keeps order, repeated keys and places, and bounds memory.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// One level of a JSON value. What it holds is still source text.
#[derive(Debug)]
pub(crate) enum Shape<'a> {
    Null,
    /// A string, or a number or boolean as text.
    Scalar(String),
    Array(Vec<&'a RawValue>),
    Object(Vec<(String, &'a RawValue)>),
}

/// Whether a text opens as a JSON array or object does, rather than as `[3] Name` or `[Main]`.
pub(crate) fn is_likely(text: &str) -> bool {
    let mut letters = text[preamble(text)..].chars().filter(|letter| !letter.is_whitespace());
    matches!(
        (letters.next(), letters.next()),
        (Some('['), Some('{' | '"' | '[' | ']')) | (Some('{'), Some('"' | '}'))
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

/// Reads the outermost level, keeping at most `limit + 1` items so that the caller can see an excess.
pub(crate) fn shape(source: &str, limit: usize) -> Result<Shape<'_>, String> {
    let mut reader = serde_json::Deserializer::from_str(source);
    let shape = reader.deserialize_any(Level { limit }).and_then(|shape| reader.end().map(|()| shape));
    shape.map_err(|error| format!("The JSON is malformed: {error}."))
}

struct Level {
    limit: usize,
}

impl<'a> Visitor<'a> for Level {
    type Value = Shape<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Shape<'a>, E> {
        Ok(Shape::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Shape<'a>, E> {
        Ok(Shape::Scalar(flag.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Shape<'a>, E> {
        Ok(Shape::Scalar(number.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Shape<'a>, E> {
        Ok(Shape::Scalar(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Shape<'a>, E> {
        Ok(Shape::Scalar(number.to_string()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Shape<'a>, E> {
        Ok(Shape::Scalar(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<Shape<'a>, A::Error> {
        let items = std::iter::from_fn(|| array.next_element().transpose());
        let items = items.take(self.limit + 1).collect::<Result<_, _>>()?;
        while array.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Shape::Array(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Shape<'a>, A::Error> {
        let members = std::iter::from_fn(|| object.next_entry().transpose());
        let members = members.take(self.limit + 1).collect::<Result<_, _>>()?;
        while object.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        Ok(Shape::Object(members))
    }
}
