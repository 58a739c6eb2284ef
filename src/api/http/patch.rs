//! Fields of a JSON Merge Patch, for `#[serde(deserialize_with)]`. One that is left out stays `None`.

use serde::{Deserialize, Deserializer};
use utoipa::openapi::schema::{AdditionalProperties, Schema, SchemaType};
use utoipa::openapi::{RefOr, Type};

pub fn never_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

pub fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    field: D,
) -> Result<Option<T>, D::Error> {
    Option::deserialize(field).map(|value| Some(value.unwrap_or_default()))
}

/// The schema of a merge patch for a value. It may be null, and so may each key of an object, or be left out.
///
/// It has no defaults, since a generated client would send them.
pub fn merge_patch_schema(mut whole: RefOr<Schema>) -> RefOr<Schema> {
    allow_null_throughout(&mut whole);
    whole
}

fn allow_null_throughout(schema: &mut RefOr<Schema>) {
    let (kind, default) = match schema {
        RefOr::T(Schema::Object(object)) => {
            object.required.clear();
            object.properties.values_mut().for_each(allow_null_throughout);
            if let Some(AdditionalProperties::RefOr(value)) = object.additional_properties.as_deref_mut() {
                allow_null_throughout(value);
            }
            (&mut object.schema_type, &mut object.default)
        }
        RefOr::T(Schema::Array(array)) => (&mut array.schema_type, &mut array.default),
        _ => return,
    };
    *default = None;
    if let SchemaType::Type(only) = kind {
        *kind = SchemaType::from_iter([only.clone(), Type::Null]);
    }
}
