//! Writing a format.

use actix_web::web::{Data, Path};
use actix_web::{HttpResponse, delete, patch, put};
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::deck::Rule;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;
use validator::Validate;

use super::saved;
use crate::api::catalogue::formats::Format;
use crate::api::http::patch::{never_null, null_as_default};
use crate::api::http::{Body, Input, NoParams};
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::publishing::formats::{self, Draft};
use crate::service::publishing::{Details, Publisher, Saved};

const READ_ONLY: &[&str] = &["id", "owner", "revision", "playable_as"];

pub fn routes(config: &mut ServiceConfig) {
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
    #[schema(max_items = 200)]
    rules: Option<Vec<Rule>>,
}

impl Input for FormatInput {
    const ECHOED: &[&str] = READ_ONLY;
}

/// A JSON Merge Patch. `sets` and `rules` are replaced whole; null resets a field that has a default.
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
    rules: Option<Vec<Rule>>,
}

impl Input for FormatPatch {
    const ECHOED: &[&str] = READ_ONLY;
}

fn answer(Saved { id, is_new, edition }: Saved) -> Result<HttpResponse> {
    let format = edition.format(&id).ok_or_else(|| Error::not_found("format"))?;
    Ok(saved(is_new, &format!("/formats/{id}"), &Format::new(&edition, format)))
}

/// Create or replace a format
///
/// In someone else's system its id is `<your name>~<slug>`, and a bare slug is given that prefix. Optional
/// fields that are left out keep their values.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), request_body = FormatInput,
    params(("id" = String, Path, example = "no-fire-ships")),
    responses(
        (status = 200, description = "The format, replaced.", body = Format),
        (status = 201, description = "The new format.", body = Format),
        (status = 409, description = "`in_use`, `quota_exceeded` or `conflict`"),
        (status = 422, description = "`invalid_field` or `unknown_system`"),
    ),
)]
#[put("/formats/{id}")]
async fn put_format(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    _: NoParams,
    body: Result<Body<FormatInput>>,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let FormatInput { system, name, description, visibility, archived, extends, sets, rules } = body?.0;
    let details = Details { name: Some(name), description, visibility, archived };
    let draft = Draft { system: Some(system), details, extends, sets, rules };
    answer(formats::put(&app, publisher, id.into_inner(), draft).await?)
}

/// Change part of a format
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), request_body = FormatPatch,
    params(("id" = String, Path, example = "no-fire-ships")),
    responses(
        (status = 200, description = "The format.", body = Format),
        (status = 409, description = "`in_use`: others rely on it, so it cannot be made private; or `conflict`"),
    ),
)]
#[patch("/formats/{id}")]
async fn patch_format(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    _: NoParams,
    body: Result<Body<FormatPatch>>,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let FormatPatch { system, name, description, visibility, archived, extends, sets, rules } = body?.0;
    let draft =
        Draft { system, details: Details { name, description, visibility, archived }, extends, sets, rules };
    answer(formats::patch(&app, publisher, id.into_inner(), draft).await?)
}

/// Delete a format
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])),
    params(("id" = String, Path, example = "no-fire-ships")),
    responses(
        (status = 204, description = "It is gone."),
        (status = 409, description = "`in_use`: a deck is in it, or a format extends it; or `conflict`"),
    ),
)]
#[delete("/formats/{id}")]
async fn delete_format(
    app: Data<AppState>,
    caller: Caller,
    id: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    formats::delete(&app, Publisher::to_delete(&caller)?, id.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}
