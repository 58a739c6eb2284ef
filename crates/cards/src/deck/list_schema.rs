//! The OpenAPI schemas of a deck list, which state its limits.

use utoipa::openapi::schema::{AdditionalProperties, ArrayBuilder, ObjectBuilder, Type};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Count, DeckEntry, DeckList, Meta};

impl PartialSchema for Count {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(1)).maximum(Some(Self::MAX)).into()
    }
}

impl ToSchema for Count {}

impl PartialSchema for DeckList {
    fn schema() -> RefOr<Schema> {
        ArrayBuilder::new()
            .items(Ref::from_schema_name(DeckEntry::name()))
            .max_items(Some(Self::MAX_ENTRIES))
            .description(Some("The entries of a deck. Those for one card and zone add up. Those that differ in `printing` or \
                 `category` stay apart, and rules count them together."))
            .into()
    }
}

impl ToSchema for DeckList {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        schemas.push((DeckEntry::name().into(), DeckEntry::schema()));
        DeckEntry::schemas(schemas);
    }
}

impl PartialSchema for Meta {
    fn schema() -> RefOr<Schema> {
        let description = "An editor's own data, which is kept and never read: at most 64 KiB, nested 32 deep. \
            Whoever can see the deck can see it.";
        ObjectBuilder::new()
            .additional_properties(Some(AdditionalProperties::FreeForm(true)))
            .description(Some(description))
            .into()
    }
}

impl ToSchema for Meta {}
