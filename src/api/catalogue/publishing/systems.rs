//! Writing a system.

use actix_web::web::{Data, Path};
use actix_web::{HttpResponse, delete, patch, put};
use indexmap::IndexMap;
use quarterdeck_cards::catalogue::{
    AttributeKind, FieldOptions, Frame, SheetLayout, Symbol, Symbols, TableDefinition, Visibility, Zones,
};
use serde::{Deserialize, Serialize};
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Ref, Schema, SchemaType, Type};
use utoipa::{PartialSchema, ToSchema};
use validator::Validate;

use super::{SaveParams, saved, with_body};
use crate::api::catalogue::systems::System;
use crate::api::http::patch::{merge_patch_schema, never_null, null_as_default};
use crate::api::http::{Body, Conditional, Input, NoParams, Params, Routes};
use crate::auth::Caller;
use crate::error::Result;
use crate::service::AppState;
use crate::service::publishing::appearance::AppearanceChanges;
use crate::service::publishing::systems::{
    self, Entries, FieldChanges, SystemChanges, SystemPreview, SystemSave,
};
use crate::service::publishing::{Details, Publisher, Saved, Update};

const READ_ONLY: &[&str] = &[
    "id",
    "owner",
    "version",
    "updated_at",
    "play",
    "taken_down",
    "created",
    "dry_run",
    "decks_made_illegal",
];

pub fn routes(config: &mut Routes) {
    config.service(put_system).service(patch_system).service(delete_system);
}

/// A system to save. One that was read can be sent back whole; its read-only fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "name": "Tidewater", "zones": ["main", "relics"], "types": {"unit": "main", "spell": "main", "relic": "relics"},
    "attributes": {"cost": "integer", "faction": "text", "traits": "list", "unique": "boolean", "limit": "integer"},
})))]
struct SystemInput {
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    #[schema(max_length = 10000)]
    description: Option<String>,
    /// `private` at first.
    #[schema(nullable = false)]
    visibility: Option<Visibility>,
    archived: Option<bool>,
    /// The parts of a deck. Cards are drawn from the first.
    #[schema(min_items = 1, max_items = 16)]
    zones: Vec<String>,
    /// Each card type, with its zone, or its zones with the default first.
    #[schema(value_type = BTreeMap<String, Zones>)]
    types: IndexMap<String, Zones>,
    /// What cards carry besides a name, a type and text.
    #[schema(value_type = Option<BTreeMap<String, AttributeKind>>)]
    attributes: Option<IndexMap<String, AttributeKind>>,
    /// More about some of the attributes: labels, aliases, and where each belongs and shows.
    #[schema(value_type = Option<BTreeMap<String, FieldOptions>>)]
    fields: Option<IndexMap<String, FieldOptions>>,
    /// How many cards a player starts with: the default for draw odds and for an open table's deal. 0 tells
    /// an editor to show no odds.
    #[schema(maximum = 100)]
    opening_hand: Option<u32>,
    /// How its sheets differ from the plain form.
    #[schema(nullable = false)]
    sheet: Option<SheetLayout>,
    /// What is shown in place of codes such as `[coin]` in the cards' text.
    #[schema(value_type = Option<BTreeMap<String, Symbol>>)]
    symbols: Option<Symbols>,
    /// What colours a card's frame. With null, each type has a colour.
    #[serde(default, deserialize_with = "never_null")]
    frame: Option<Option<Frame>>,
    /// How the game is set up at an open table.
    #[schema(nullable = false)]
    table: Option<TableDefinition>,
}

impl From<SystemInput> for SystemChanges {
    fn from(input: SystemInput) -> Self {
        let SystemInput {
            name,
            description,
            visibility,
            archived,
            zones,
            types,
            attributes,
            fields,
            opening_hand,
            sheet,
            symbols,
            frame,
            table,
        } = input;
        Self {
            details: Details { name: Some(name), description, visibility, archived },
            zones: Some(zones),
            types: Some(Entries::Whole(types)),
            attributes: attributes.map(Entries::Whole),
            opening_hand: opening_hand.map(Some),
            sheet,
            appearance: AppearanceChanges {
                symbols: symbols.map(Update::Whole),
                frame: frame.map(Update::Whole),
            },
            table: table.map(Update::Whole),
            fields: fields.map(|fields| {
                Entries::Whole(fields.into_iter().map(|(name, options)| (name, options.into())).collect())
            }),
        }
    }
}

impl Input for SystemInput {
    const ECHOED: &[&str] = READ_ONLY;
}

/// A JSON Merge Patch. Null removes a type or an attribute, and resets a field that has a default.
#[derive(Default, Deserialize, Validate, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"visibility": "public", "attributes": {"rarity": "text"}})))]
struct SystemPatch {
    #[serde(deserialize_with = "never_null")]
    #[schema(nullable = false, min_length = 1, max_length = 200)]
    name: Option<String>,
    #[serde(deserialize_with = "null_as_default")]
    #[schema(max_length = 10000)]
    description: Option<String>,
    #[serde(deserialize_with = "null_as_default")]
    visibility: Option<Visibility>,
    #[serde(deserialize_with = "null_as_default")]
    archived: Option<bool>,
    #[serde(deserialize_with = "never_null")]
    #[schema(nullable = false)]
    zones: Option<Vec<String>>,
    #[serde(deserialize_with = "never_null")]
    #[schema(schema_with = type_changes)]
    types: Option<IndexMap<String, Option<Zones>>>,
    #[serde(deserialize_with = "never_null")]
    #[schema(schema_with = attribute_changes)]
    attributes: Option<Option<IndexMap<String, Option<AttributeKind>>>>,
    #[serde(deserialize_with = "never_null")]
    #[schema(schema_with = field_changes)]
    fields: Option<Option<IndexMap<String, Option<FieldPatch>>>>,
    #[serde(deserialize_with = "never_null")]
    #[schema(maximum = 100)]
    opening_hand: Option<Option<u32>>,
    /// It is replaced whole.
    #[serde(deserialize_with = "null_as_default")]
    sheet: Option<SheetLayout>,
    #[serde(deserialize_with = "never_null")]
    #[schema(schema_with = symbols_changes)]
    symbols: Option<serde_json::Value>,
    #[serde(deserialize_with = "never_null")]
    #[schema(schema_with = frame_changes)]
    frame: Option<serde_json::Value>,
    #[serde(deserialize_with = "never_null")]
    #[schema(schema_with = table_changes)]
    table: Option<serde_json::Value>,
}

/// Changes to one attribute's options. Null resets one.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct FieldPatch {
    #[serde(deserialize_with = "never_null")]
    label: Option<Option<String>>,
    #[serde(deserialize_with = "null_as_default")]
    aliases: Option<Vec<String>>,
    #[serde(deserialize_with = "null_as_default")]
    per_printing: Option<bool>,
    #[serde(deserialize_with = "never_null")]
    on_face: Option<Option<bool>>,
    #[serde(deserialize_with = "null_as_default")]
    private: Option<bool>,
}

impl From<FieldPatch> for FieldChanges {
    fn from(FieldPatch { label, aliases, per_printing, on_face, private }: FieldPatch) -> Self {
        Self { label, aliases, per_printing, on_face: on_face.map(|shown| shown.unwrap_or(true)), private }
    }
}

impl From<SystemPatch> for SystemChanges {
    fn from(patch: SystemPatch) -> Self {
        let SystemPatch {
            name,
            description,
            visibility,
            archived,
            zones,
            types,
            attributes,
            fields,
            opening_hand,
            sheet,
            symbols,
            frame,
            table,
        } = patch;
        Self {
            details: Details { name, description, visibility, archived },
            zones,
            types: types.map(Entries::Merged),
            appearance: AppearanceChanges {
                symbols: symbols.map(Update::Merged),
                frame: frame.map(Update::Merged),
            },
            table: table.map(Update::Merged),
            attributes: attributes
                .map(|patch| patch.map_or(Entries::Whole(IndexMap::new()), Entries::Merged)),
            opening_hand,
            sheet,
            fields: fields.map(|patch| match patch {
                None => Entries::Whole(IndexMap::new()),
                Some(patch) => Entries::Merged(
                    patch.into_iter().map(|(name, patch)| (name, patch.map(Into::into))).collect(),
                ),
            }),
        }
    }
}

impl Input for SystemPatch {
    const ECHOED: &[&str] = READ_ONLY;
}

/// The derive cannot describe a map whose values may be null.
fn changes_to<T: ToSchema>() -> ObjectBuilder {
    let removal = ObjectBuilder::new().schema_type(Type::Null);
    let change = OneOfBuilder::new().item(Ref::from_schema_name(T::name())).item(removal);
    ObjectBuilder::new().additional_properties(Some(Schema::OneOf(change.build())))
}

fn symbols_changes() -> RefOr<Schema> {
    merge_patch_schema(ObjectBuilder::new().additional_properties(Some(Symbol::schema())).into())
}

fn frame_changes() -> RefOr<Schema> {
    merge_patch_schema(Frame::schema())
}

fn table_changes() -> RefOr<Schema> {
    merge_patch_schema(TableDefinition::schema())
}

fn type_changes() -> ObjectBuilder {
    changes_to::<Zones>()
}

fn attribute_changes() -> ObjectBuilder {
    changes_to::<AttributeKind>().schema_type(SchemaType::from_iter([Type::Object, Type::Null]))
}

fn field_changes() -> ObjectBuilder {
    let removal = ObjectBuilder::new().schema_type(Type::Null);
    let change = OneOfBuilder::new().item(FieldPatch::schema()).item(removal);
    ObjectBuilder::new()
        .additional_properties(Some(Schema::OneOf(change.build())))
        .schema_type(SchemaType::from_iter([Type::Object, Type::Null]))
}

/// A system that was saved, or that a dry run would save.
#[derive(Serialize, ToSchema)]
struct SavedSystem {
    #[serde(flatten)]
    #[schema(inline)]
    system: System,
    /// Whether the system is new.
    created: bool,
    dry_run: bool,
    /// In a dry run: how many stored decks, anyone's, are legal now and would not be.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    decks_made_illegal: Option<usize>,
}

fn answer(caller: &Caller, Saved { id, is_new, may_be_shown, system }: Saved) -> Result<HttpResponse> {
    let body = SavedSystem {
        system: System::of(&system),
        created: is_new,
        dry_run: false,
        decks_made_illegal: None,
    };
    let response = saved(caller, is_new, &format!("/systems/{id}"), &body.system, system.row.version)?;
    Ok(with_body(response, &body, may_be_shown))
}

fn preview(preview: SystemPreview) -> HttpResponse {
    let body = SavedSystem {
        system: System::new(preview.row, preview.definition),
        created: preview.is_new,
        dry_run: true,
        decks_made_illegal: Some(preview.decks_made_illegal),
    };
    with_body(HttpResponse::Ok(), &body, preview.may_be_shown)
}

/// Create or replace a system
///
/// Optional fields that are left out keep their values. A new definition must still fit the owner's cards
/// and formats.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), request_body = SystemInput,
    params(("id" = String, Path, example = "tidewater"), SaveParams, ("If-Match" = Option<String>, Header), ("If-None-Match" = Option<String>, Header)),
    responses(
        (status = 200, description = "The system was replaced, or this was a dry run.", body = SavedSystem),
        (status = 201, description = "The new system.", body = SavedSystem),
        (status = 204, description = "Done. The token lacks `catalogue:read`, and the answer would hold private content that it did not send."),
        (status = 409, description = "`id_retired`, `quota_exceeded` or `conflict`"),
    ),
)]
#[put("/systems/{id}")]
async fn put_system(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    Params(SaveParams { dry_run }): Params<SaveParams>,
    Conditional(expected): Conditional,
    body: Result<Body<SystemInput>>,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let changes = body?.0.into();
    let save = SystemSave { publisher, id: id.into_inner(), changes, expected };
    if dry_run { save.dry_run(&app).await.map(preview) } else { answer(&caller, save.put(&app).await?) }
}

/// Change part of a system
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), request_body = SystemPatch,
    params(("id" = String, Path, example = "tidewater"), ("If-Match" = Option<String>, Header)),
    responses(
        (status = 200, description = "The system.", body = SavedSystem),
        (status = 204, description = "Done. The token lacks `catalogue:read`, and the answer would hold private content that it did not send."),
        (status = 409, description = "`quota_exceeded` or `conflict`"),
    ),
)]
#[patch("/systems/{id}")]
async fn patch_system(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    Conditional(expected): Conditional,
    _: NoParams,
    body: Result<Body<SystemPatch>>,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let changes = body?.0.into();
    let save = SystemSave { publisher, id: id.into_inner(), changes, expected };
    answer(&caller, save.patch(&app).await?)
}

/// Delete a system
///
/// Its sets, cards and formats go with it. If it had cards, its id can never be used again.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])),
    params(("id" = String, Path, example = "tidewater"), ("If-Match" = Option<String>, Header)),
    responses(
        (status = 204, description = "It is gone."),
        (status = 409, description = "`in_use`: it has decks, or other people's sets or formats; or `conflict`"),
    ),
)]
#[delete("/systems/{id}")]
async fn delete_system(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    Conditional(expected): Conditional,
    _: NoParams,
) -> Result<HttpResponse> {
    systems::delete(&app, Publisher::to_delete(&caller)?, &id, expected).await?;
    Ok(HttpResponse::NoContent().finish())
}
