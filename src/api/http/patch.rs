//! Fields of a JSON Merge Patch, for `#[serde(deserialize_with)]`. One that is left out stays `None`.

use serde::{Deserialize, Deserializer};

pub fn never_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

pub fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    field: D,
) -> Result<Option<T>, D::Error> {
    Option::deserialize(field).map(|value| Some(value.unwrap_or_default()))
}
