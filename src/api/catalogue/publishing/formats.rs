//! Writing a format.

use actix_web::web::{Data, Path};
use actix_web::{HttpResponse, delete, patch, put};
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::deck::{Anchors, FormatWarning, Rule};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::Validate;

use super::{SaveParams, saved, with_body};
use crate::api::catalogue::formats::Format;
use crate::api::http::patch::{never_null, null_as_default};
use crate::api::http::{Body, Conditional, Input, NoParams, Params, Routes};
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::publishing::formats::{self, FormatChanges, FormatPreview, FormatSave};
use crate::service::publishing::{Details, Publisher, Saved};

const READ_ONLY: &[&str] = &[
    "id",
    "owner",
    "revision",
    "playable_as",
    "taken_down",
    "warnings",
    "created",
    "dry_run",
    "decks_made_illegal",
];

pub fn routes(config: &mut Routes) {
    config.service(put_format).service(patch_format).service(delete_format);
}

/// A format to save. One that was read can be sent back whole; its read-only fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "system": "naval", "name": "No fire ships", "extends": "ensign",
    "rules": [{"kind": "forbid", "code": "banned", "of": "id:naval.fire-ship"}],
})))]
struct FormatInput {
    /// It cannot change.
    system: String,
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    #[schema(max_length = 10000)]
    description: Option<String>,
    /// `private` at first.
    #[schema(nullable = false)]
    visibility: Option<Visibility>,
    archived: Option<bool>,
    /// A format whose rules and pool this one takes over and adds to; null for none.
    #[serde(default, deserialize_with = "never_null")]
    #[schema(value_type = Option<String>)]
    extends: Option<Option<String>>,
    /// Fan sets that join the system owner's sets in the pool.
    #[schema(max_items = 100)]
    sets: Option<Vec<String>>,
    /// Whether spoilers are barred: cards whose sets are all still to be released.
    released_only: Option<bool>,
    /// Names for some of a deck's cards, each with a query: `{"leader": "zone:leader"}` lets a rule say
    /// `faction:$leader`. Null for none.
    #[serde(default, deserialize_with = "never_null")]
    #[schema(value_type = Option<BTreeMap<String, String>>)]
    anchors: Option<Option<Anchors>>,
    /// At most 2,000, of which 200 may be in force on any one day, inherited ones included.
    rules: Option<Vec<Rule>>,
}

impl Input for FormatInput {
    const ECHOED: &[&str] = READ_ONLY;
}

/// A JSON Merge Patch. `sets`, `anchors` and `rules` are replaced whole; null resets a field that has a default.
#[derive(Default, Deserialize, Validate, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"visibility": "public"})))]
struct FormatPatch {
    /// It cannot change.
    #[serde(deserialize_with = "never_null")]
    #[schema(nullable = false)]
    system: Option<String>,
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
    #[schema(value_type = Option<String>)]
    extends: Option<Option<String>>,
    #[serde(deserialize_with = "null_as_default")]
    sets: Option<Vec<String>>,
    #[serde(deserialize_with = "null_as_default")]
    released_only: Option<bool>,
    #[serde(deserialize_with = "never_null")]
    #[schema(value_type = Option<BTreeMap<String, String>>)]
    anchors: Option<Option<Anchors>>,
    /// At most 2,000, of which 200 may be in force on any one day, inherited ones included.
    #[serde(deserialize_with = "null_as_default")]
    rules: Option<Vec<Rule>>,
}

impl Input for FormatPatch {
    const ECHOED: &[&str] = READ_ONLY;
}

/// A format that was saved, or that a dry run would save.
#[derive(Serialize, ToSchema)]
struct SavedFormat {
    #[serde(flatten)]
    #[schema(inline)]
    format: Format,
    /// Whether the format is new.
    created: bool,
    dry_run: bool,
    /// In a dry run: how many stored decks, anyone's, are legal now and would not be.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    decks_made_illegal: Option<usize>,
    /// What is probably a mistake, such as an `id:` that matches no card.
    warnings: Vec<FormatWarning>,
}

fn answer(caller: &Caller, (save, warnings): (Saved, Vec<FormatWarning>)) -> Result<HttpResponse> {
    let Saved { id, is_new, may_be_shown, system } = save;
    let details = system.format_details(system.format(&id).ok_or_else(|| Error::not_found("format"))?);
    let revision = details.label.version;
    let format = Format::from(details);
    let response = saved(caller, is_new, &format!("/formats/{id}"), &format, revision)?;
    let body = SavedFormat { format, created: is_new, dry_run: false, decks_made_illegal: None, warnings };
    Ok(with_body(response, &body, may_be_shown))
}

fn preview(preview: FormatPreview) -> HttpResponse {
    let body = SavedFormat {
        format: preview.details.into(),
        created: preview.is_new,
        dry_run: true,
        decks_made_illegal: Some(preview.decks_made_illegal),
        warnings: preview.warnings,
    };
    with_body(HttpResponse::Ok(), &body, preview.may_be_shown)
}

/// Create or replace a format
///
/// In someone else's system its id is `<your name>~<slug>`, and a bare slug is given that prefix. Optional
/// fields that are left out keep their values.
///
/// A bare id is first come for the whole server. Only the system's maintainers can take `<system>.<slug>`.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), request_body = FormatInput,
    params(("id" = String, Path, example = "no-fire-ships"), SaveParams, ("If-Match" = Option<String>, Header), ("If-None-Match" = Option<String>, Header)),
    responses(
        (status = 200, description = "The format was replaced, or this was a dry run.", body = SavedFormat),
        (status = 201, description = "The new format.", body = SavedFormat),
        (status = 204, description = "Done. The token lacks `catalogue:read`, and the answer would hold private content that it did not send."),
        (status = 409, description = "`in_use`, `quota_exceeded` or `conflict`"),
        (status = 422, description = "`invalid_field` or `unknown_system`"),
    ),
)]
#[put("/formats/{id}")]
async fn put_format(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    Params(SaveParams { dry_run }): Params<SaveParams>,
    Conditional(expected): Conditional,
    body: Result<Body<FormatInput>>,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let FormatInput {
        system,
        name,
        description,
        visibility,
        archived,
        extends,
        sets,
        released_only,
        anchors,
        rules,
    } = body?.0;
    let details = Details { name: Some(name), description, visibility, archived };
    let changes =
        FormatChanges { system: Some(system), details, extends, sets, released_only, anchors, rules };
    let save = FormatSave::put(&app, publisher, &id, changes, expected).await?;
    if dry_run { save.dry_run(&app).await.map(preview) } else { answer(&caller, save.commit(&app).await?) }
}

/// Change part of a format
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), request_body = FormatPatch,
    params(("id" = String, Path, example = "no-fire-ships"), ("If-Match" = Option<String>, Header)),
    responses(
        (status = 200, description = "The format.", body = SavedFormat),
        (status = 204, description = "Done. The token lacks `catalogue:read`, and the answer would hold private content that it did not send."),
        (status = 409, description = "`in_use`: others rely on it, so it cannot be made private; or `conflict`"),
    ),
)]
#[patch("/formats/{id}")]
async fn patch_format(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    Conditional(expected): Conditional,
    _: NoParams,
    body: Result<Body<FormatPatch>>,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let FormatPatch {
        system,
        name,
        description,
        visibility,
        archived,
        extends,
        sets,
        released_only,
        anchors,
        rules,
    } = body?.0;
    let details = Details { name, description, visibility, archived };
    let changes = FormatChanges { system, details, extends, sets, released_only, anchors, rules };
    answer(&caller, FormatSave::patch(&app, publisher, &id, changes, expected).await?.commit(&app).await?)
}

/// Delete a format
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])),
    params(("id" = String, Path, example = "no-fire-ships"), ("If-Match" = Option<String>, Header)),
    responses(
        (status = 204, description = "It is gone."),
        (status = 409, description = "`in_use`: a deck or a waiting table is in it, or a format extends it; or `conflict`"),
    ),
)]
#[delete("/formats/{id}")]
async fn delete_format(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    Conditional(expected): Conditional,
    _: NoParams,
) -> Result<HttpResponse> {
    formats::delete(&app, Publisher::to_delete(&caller)?, &id, expected).await?;
    Ok(HttpResponse::NoContent().finish())
}
