//! Reads JSON so that every error points at the field at fault.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_path_to_error::{Error, Segment};

/// A field of a request that is at fault.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[error("{pointer}: {message}")]
pub struct FieldError {
    /// A JSON pointer into the body, or `/name` for the query parameter of that name.
    #[cfg_attr(feature = "openapi", schema(examples("/cards/0/count")))]
    pub pointer: String,
    pub message: String,
}

impl FieldError {
    pub fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), message: message.into() }
    }

    /// The same fault, seen from the document that holds this one at `pointer`.
    pub fn within(self, pointer: &str) -> Self {
        Self { pointer: format!("{pointer}{}", self.pointer), ..self }
    }
}

impl<E: std::fmt::Display> From<Error<E>> for FieldError {
    fn from(error: Error<E>) -> Self {
        let mut pointer = String::new();
        for segment in error.path() {
            match segment {
                Segment::Seq { index } => pointer += &format!("/{index}"),
                Segment::Map { key } => pointer += &step(key),
                Segment::Enum { .. } | Segment::Unknown => {}
            }
        }
        let message = error.inner().to_string();
        // Serde stops at the object when a field is missing, and inside tagged enums; the message names it.
        let named =
            ["missing field `", "unknown field `"].iter().find_map(|start| message.strip_prefix(start));
        if let Some((field, _)) = named.and_then(|rest| rest.split_once('`'))
            && !pointer.ends_with(&step(field))
        {
            pointer += &step(field);
        }
        Self { pointer, message }
    }
}

/// One step of a JSON pointer.
pub fn step(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

pub fn from_value<T: DeserializeOwned>(value: &serde_json::Value) -> Result<T, FieldError> {
    Ok(serde_path_to_error::deserialize(value)?)
}

pub fn from_slice<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FieldError> {
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let value = serde_path_to_error::deserialize(&mut reader)?;
    reader.end().map_err(|trailing| FieldError::new("", trailing.to_string()))?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Entry {
        #[serde(rename = "count")]
        _count: u8,
    }

    #[test]
    fn errors_point_at_wrong_missing_and_unknown_fields() {
        let pointer = |json: &str| from_slice::<Vec<Entry>>(json.as_bytes()).unwrap_err().pointer;
        assert_eq!(pointer(r#"[{"count": 1}, {"count": -1}]"#), "/1/count");
        assert_eq!(pointer("[{}]"), "/0/count");
        assert_eq!(pointer(r#"[{"a/b": 1}]"#), "/0/a~1b");
        assert_eq!(pointer("[] trailing"), "");
    }
}
