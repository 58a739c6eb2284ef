//! Cursor pagination, which every list uses.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{IntoParams, PartialSchema, ToSchema};

use crate::error::{Error, Result};

/// Declares a page of items, under a name of its own for generated clients.
macro_rules! page_of {
    ($name:ident, $item:ty) => {
        /// One page of a list.
        #[derive(serde::Serialize, utoipa::ToSchema)]
        pub struct $name {
            pub items: Vec<$item>,
            /// Pass it as `cursor` to get the next page; null on the last.
            #[schema(required, value_type = Option<String>)]
            pub next_cursor: Option<$crate::api::http::Cursor>,
            /// How many items all pages hold; null where that is not counted.
            #[schema(required)]
            pub total: Option<usize>,
        }
    };
}
pub(in crate::api) use page_of;

/// How many items a page holds.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct Limit(pub usize);

impl Limit {
    const DEFAULT: usize = 50;
    const MAX: usize = 500;
}

impl Default for Limit {
    fn default() -> Self {
        Self(Self::DEFAULT)
    }
}

impl TryFrom<i64> for Limit {
    type Error = String;

    fn try_from(limit: i64) -> Result<Self, String> {
        let allowed = usize::try_from(limit).ok().filter(|limit| (1..=Self::MAX).contains(limit));
        allowed.map(Self).ok_or_else(|| format!("A page holds from 1 to {} items.", Self::MAX))
    }
}

impl PartialSchema for Limit {
    fn schema() -> RefOr<Schema> {
        let integer = ObjectBuilder::new().schema_type(Type::Integer).default(Some(Self::DEFAULT.into()));
        integer.minimum(Some(1)).maximum(Some(Self::MAX)).into()
    }
}

impl ToSchema for Limit {}

/// The sort key of the last item of a page, opaque to clients.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cursor(String);

impl Cursor {
    pub fn after(key: &impl Serialize) -> Self {
        Self(BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(key).unwrap_or_default()))
    }

    /// The key in a cursor, if one was given.
    pub fn key<K: DeserializeOwned>(cursor: &Option<Self>) -> Result<Option<K>> {
        let decode = |Self(text): &Self| {
            let json = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(text).ok()?).ok()?;
            serde_json::from_str(&json).ok().filter(|_| !json.contains(r"\u0000"))
        };
        cursor.as_ref().map(|cursor| decode(cursor).ok_or_else(Self::invalid)).transpose()
    }

    pub fn invalid() -> Error {
        Error::parameter("cursor", "This is no `next_cursor` of this list.")
    }
}

/// The parameters of a list that has no filters.
#[derive(Debug, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PageParams {
    #[serde(default)]
    #[param(inline)]
    pub limit: Limit,
    #[param(value_type = Option<String>)]
    pub cursor: Option<Cursor>,
}

/// Takes one page from a whole list, in which each item has a key of its own.
pub fn page_by_key<T, K: Serialize + DeserializeOwned + PartialEq>(
    mut items: Vec<T>,
    Limit(limit): Limit,
    cursor: &Option<Cursor>,
    key: impl Fn(&T) -> K,
) -> Result<(Vec<T>, Option<Cursor>)> {
    if let Some((last, seen)) = Cursor::key::<(K, usize)>(cursor)? {
        // If the last item has gone meanwhile, its successor has taken its place.
        let start =
            items.iter().position(|item| key(item) == last).map_or(seen.saturating_sub(1), |place| place + 1);
        return Ok(first_page(items.split_off(start.min(items.len())), start, limit, key));
    }
    Ok(first_page(items, 0, limit, key))
}

fn first_page<T, K: Serialize>(
    items: Vec<T>,
    start: usize,
    limit: usize,
    key: impl Fn(&T) -> K,
) -> (Vec<T>, Option<Cursor>) {
    split_page(items, limit, |last| (key(last), start + limit))
}

/// Takes one page from items that were read with one more than `limit`, to learn whether there is another.
pub fn split_page<T, K: Serialize>(
    mut items: Vec<T>,
    limit: usize,
    key: impl Fn(&T) -> K,
) -> (Vec<T>, Option<Cursor>) {
    let next = (items.len() > limit).then(|| Cursor::after(&key(&items[limit - 1])));
    items.truncate(limit);
    (items, next)
}
