//! An editor's own data about a deck.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

/// A JSON object that is kept and never read. It is held as text, so its numbers and the order of its keys
/// come back as they were sent.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Box<RawValue>")]
pub struct Meta(Box<RawValue>);

type Members = IndexMap<String, Box<RawValue>>;

impl Meta {
    /// Not counting white space between values.
    pub const MAX_BYTES: usize = 64 << 10;
    pub const MAX_DEPTH: usize = 32;

    pub fn is_empty(&self) -> bool {
        self.0.get() == "{}"
    }

    /// Applies a JSON Merge Patch (RFC 7396), so that each editor can change its own keys alone.
    ///
    /// ```
    /// use quarterdeck_cards::deck::Meta;
    ///
    /// let meta: Meta = serde_json::from_str(r#"{"mine": {"view": "grid", "zoom": 2}, "theirs": 1.50}"#)?;
    /// let patch = serde_json::from_str(r#"{"mine": {"zoom": null, "sort": ["cost"]}}"#)?;
    /// let patched = serde_json::to_string(&meta.patched(&patch)?)?;
    /// assert_eq!(patched, r#"{"mine":{"view":"grid","sort":["cost"]},"theirs":1.50}"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn patched(&self, patch: &Self) -> Result<Self, String> {
        merge(Some(&self.0), &patch.0).map_err(|error| error.to_string())?.try_into()
    }
}

fn merge(target: Option<&RawValue>, patch: &RawValue) -> serde_json::Result<Box<RawValue>> {
    if !is_object(patch) {
        return Ok(patch.to_owned());
    }
    let target = target.filter(|target| is_object(target)).map_or("{}", RawValue::get);
    let mut members: Members = serde_json::from_str(target)?;
    let changes: Members = serde_json::from_str(patch.get())?;
    let is_removal = |change: &RawValue| change.get() == "null";
    members.retain(|key, _| !changes.get(key).is_some_and(|change| is_removal(change)));
    for (key, change) in changes.into_iter().filter(|(_, change)| !is_removal(change)) {
        let merged = merge(members.get(&key).map(AsRef::as_ref), &change)?;
        members.insert(key, merged);
    }
    to_raw_value(&members)
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

/// Valid JSON without its white space, and how deep it nests.
fn compact(json: &str) -> (String, usize) {
    let mut kept = String::with_capacity(json.len());
    let mut is_in_string = false;
    let mut is_escaped = false;
    let mut depth = 0;
    let mut deepest = 0;
    for letter in json.chars() {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            '{' | '[' => depth += 1,
            '}' | ']' => depth -= 1,
            ' ' | '\t' | '\n' | '\r' => continue,
            _ => {}
        }
        deepest = deepest.max(depth);
        kept.push(letter);
    }
    (kept, deepest)
}

impl TryFrom<Box<RawValue>> for Meta {
    type Error = String;

    fn try_from(value: Box<RawValue>) -> Result<Self, String> {
        if !is_object(&value) {
            return Err("`meta` is a JSON object.".to_owned());
        }
        let (text, depth) = compact(value.get());
        if text.len() > Self::MAX_BYTES {
            return Err(format!("`meta` is at most {} KiB of JSON.", Self::MAX_BYTES >> 10));
        }
        if depth > Self::MAX_DEPTH {
            return Err(format!("`meta` nests at most {} deep.", Self::MAX_DEPTH));
        }
        // Half a surrogate pair, or a number such as 1e999, would stop other readers of the deck.
        serde_json::from_str::<serde_json::Value>(&text)
            .and_then(|_| RawValue::from_string(text))
            .map(Self)
            .map_err(|error| format!("`meta` holds JSON that not every program can read: {error}."))
    }
}

impl Default for Meta {
    fn default() -> Self {
        // An empty map always serialises.
        Self(to_raw_value(&Members::new()).unwrap_or_default())
    }
}

impl PartialEq for Meta {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl Eq for Meta {}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Result<String, String> {
        let meta: Meta = serde_json::from_str(json).map_err(|error| error.to_string())?;
        Ok(serde_json::to_string(&meta).unwrap())
    }

    #[test]
    fn only_white_space_between_values_is_lost() {
        let sent = "{ \"z\" : [ 123456789012345678901234567890, 0.10 ],\n\t\"a \\\" [{\\\\\": \" b \" }";
        assert_eq!(read(sent).unwrap(), r#"{"z":[123456789012345678901234567890,0.10],"a \" [{\\":" b "}"#);
    }

    #[test]
    fn what_is_not_a_small_object_is_refused_with_its_cause() {
        let nested = |depth: usize| format!("{{\"a\":{}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
        let sized = |bytes: usize| format!("{{\"a\":\"{}\"}}", "x".repeat(bytes - 8));
        assert!(read(&nested(32)).is_ok() && read(&sized(65_536)).is_ok());
        for (json, cause) in [
            ("[]".to_owned(), "a JSON object"),
            (nested(33), "32 deep"),
            (sized(65_537), "64 KiB"),
            (r#"{"a": "\ud800"}"#.to_owned(), "not every program"),
        ] {
            assert!(read(&json).unwrap_err().contains(cause), "{cause}");
        }
    }
}
