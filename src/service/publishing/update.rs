//! A part of a definition that a save replaces or patches.

use quarterdeck_cards::json::FieldError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};

#[derive(Debug, Clone)]
pub enum Update<T> {
    Whole(T),
    /// A JSON Merge Patch. Null resets the part.
    Merged(Value),
}

impl<T: Default + Serialize + DeserializeOwned> Update<T> {
    pub(super) fn applied_to(self, current: &T, pointer: &str) -> Result<T> {
        match self {
            Self::Whole(whole) => Ok(whole),
            Self::Merged(Value::Null) => Ok(T::default()),
            Self::Merged(patch) => {
                let merged = merge(serde_json::to_value(current).map_err(Error::internal)?, patch);
                serde_path_to_error::deserialize(merged)
                    .map_err(|error| FieldError::from(error).within(pointer).into())
            }
        }
    }
}

/// RFC 7396.
fn merge(target: Value, patch: Value) -> Value {
    let Value::Object(changes) = patch else { return patch };
    let mut fields = if let Value::Object(fields) = target { fields } else { Default::default() };
    for (key, change) in changes {
        let current = fields.remove(&key).unwrap_or_default();
        if !change.is_null() {
            fields.insert(key, merge(current, change));
        }
    }
    Value::Object(fields)
}
