//! Parses a JSON body into its type, and points at every field that is at fault.

use std::fmt;
use std::marker::PhantomData;

use quarterdeck_cards::json::{FieldError, step};
use serde::de::value::MapAccessDeserializer;
use serde::de::{
    Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, IntoDeserializer, MapAccess,
    Visitor,
};
use serde_aux::serde_introspection::serde_introspect as fields_of;
use serde_json::Value;
use validator::{Validate, ValidationErrors, ValidationErrorsKind};

use crate::error::{Error, Kind, Result};

/// The type of a JSON body. It denies unknown fields.
pub trait Input: DeserializeOwned + Validate {
    /// The fields of a response that may be sent back as this body. Those that it lacks are ignored.
    const ECHOED: &[&str] = &[];
}

pub(super) fn parse<T: Input>(bytes: &[u8]) -> Result<T> {
    refuse_nul(bytes)?;
    // One check of the whole body is quicker than the parser's check of each string.
    let text = str::from_utf8(bytes).map_err(malformed)?;
    // Tracking the path doubles the cost, so only a body that is at fault is read that way.
    let Object::<T>(input) = serde_json::from_str(text).map_err(|error| {
        let mut json = serde_json::Deserializer::from_str(text);
        match serde_path_to_error::deserialize::<_, Object<T>>(&mut json) {
            Err(located) => explain(located, bytes),
            Ok(_) => malformed(error),
        }
    })?;
    input.validate().map_err(|errors| Error::from(field_errors(&errors)))?;
    Ok(input)
}

fn malformed(error: impl fmt::Display) -> Error {
    Error::new(Kind::Malformed, "malformed_json", format!("The body is not JSON: {error}."))
}

fn explain(error: serde_path_to_error::Error<serde_json::Error>, bytes: &[u8]) -> Error {
    // Parsing stopped at the first wrong field. Broken syntax further on is the more useful answer.
    if let Err(syntax) = serde_json::from_slice::<Value>(bytes) {
        return malformed(syntax);
    }
    let place = format!(" at line {} column {}", error.inner().line(), error.inner().column());
    let FieldError { pointer, message } = error.into();
    FieldError::new(pointer, message.trim_end_matches(&place)).into()
}

/// A JSON object read as `T`. On its own, serde would also read a struct from an array.
pub struct Object<T>(pub T);

impl<'de, T: Input> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(ObjectVisitor(PhantomData))
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: Input> Visitor<'de> for ObjectVisitor<T> {
    type Value = Object<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Object<T>, A::Error> {
        let is_ignored = |name: &str| T::ECHOED.contains(&name) && !fields_of::<T>().contains(&name);
        T::deserialize(MapAccessDeserializer::new(Filtered { fields, is_ignored })).map(Object)
    }
}

/// An object's fields, without the ignored ones.
struct Filtered<A> {
    fields: A,
    is_ignored: fn(&str) -> bool,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Filtered<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(name) = self.fields.next_key::<String>()? {
            if !(self.is_ignored)(&name) {
                return seed.deserialize(name.into_deserializer()).map(Some);
            }
            self.fields.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.fields.next_value_seed(seed)
    }
}

/// PostgreSQL cannot store NUL. JSON has one way to write it, so almost every body passes on a quick search.
fn refuse_nul(bytes: &[u8]) -> Result<()> {
    if memchr::memmem::find(bytes, br"\u0000").is_some()
        && let Some(pointer) = find_nul(&serde_json::from_slice(bytes).map_err(malformed)?)
    {
        return Err(FieldError::new(pointer, "Text may not hold NUL.").into());
    }
    Ok(())
}

fn find_nul(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => text.contains('\0').then(String::new),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some(format!("/{index}{}", find_nul(item)?)))
        }
        Value::Object(fields) => fields.iter().find_map(|(name, field)| {
            Some(step(name) + &if name.contains('\0') { String::new() } else { find_nul(field)? })
        }),
        _ => None,
    }
}

fn field_errors(errors: &ValidationErrors) -> Vec<FieldError> {
    let mut found = Vec::new();
    for (field, kind) in errors.errors() {
        let within = |faults: Vec<FieldError>, pointer: String| {
            faults.into_iter().map(move |fault| fault.within(&pointer))
        };
        match kind {
            ValidationErrorsKind::Field(faults) => {
                found.extend(faults.iter().map(|fault| FieldError::new(step(field), fault.to_string())));
            }
            ValidationErrorsKind::Struct(inner) => found.extend(within(field_errors(inner), step(field))),
            ValidationErrorsKind::List(items) => {
                for (index, inner) in items {
                    found.extend(within(field_errors(inner), format!("{}/{index}", step(field))));
                }
            }
        }
    }
    found.sort_by(|left, right| left.pointer.cmp(&right.pointer));
    found
}
