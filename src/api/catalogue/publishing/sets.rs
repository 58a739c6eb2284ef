//! Uploading a sheet, and changing or deleting its set.

use actix_web::http::header::ContentLength;
use actix_web::web::{Data, Path, Payload};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, delete, patch, put};
use chrono::NaiveDate;
use indexmap::IndexMap;
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_files::{Charset, sheet};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::upload_report::UploadReport;
use super::{saved, with_body};
use crate::api::catalogue::sets::Set;
use crate::api::http::patch::{never_null, null_as_default};
use crate::api::http::{Binary, Body, Conditional, Input, NoParams, Params, Routes, read_bytes, rules};
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::publishing::sets::{self, SetChanges, SetTarget};
use crate::service::publishing::uploads::{self, Upload};
use crate::service::publishing::{Details, Publisher, Saved};

pub fn routes(config: &mut Routes) {
    config.service(upload_set).service(patch_set).service(delete_set);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct UploadParams {
    /// Reports what would happen, and stores nothing.
    #[serde(default)]
    dry_run: bool,
    /// Lets the sheet give a card's name to another id. Decks keep their ids, and so come to hold other cards.
    #[serde(default)]
    allow_moves: bool,
    /// Lets the sheet put a reprinted card back as it was before another set's sheet revised it.
    #[serde(default)]
    allow_reverts: bool,
    /// The set's name; at first, its id. Left out, it stays as it is.
    #[param(min_length = 1, max_length = 200)]
    name: Option<String>,
    /// For a fan set, which is `private` at first. Left out, it stays as it is.
    #[param(inline, nullable = false)]
    visibility: Option<Visibility>,
    /// The set's release date. Left out, it stays as it is.
    #[param(nullable = false)]
    released_on: Option<NaiveDate>,
    /// The file's encoding by its WHATWG label, such as `windows-1252`. Left out, it is UTF-8. A byte-order
    /// mark overrides it.
    #[serde(default)]
    #[param(value_type = Option<String>, nullable = false)]
    charset: Charset,
    /// The workbook's worksheet to read, or `*` for all. Left out, it is the first that has a header.
    #[param(nullable = false)]
    worksheet: Option<String>,
    /// A JSON object of headers, each with the column that it stands for or `""` to leave it out. It adds to the
    /// system's `sheet.columns`.
    #[param(nullable = false, example = r#"{"Mana": "cost"}"#)]
    columns: Option<String>,
}

/// Reads the parameter `columns`.
pub(super) fn column_map(json: Option<String>) -> Result<IndexMap<String, String>> {
    serde_json::from_str(json.as_deref().unwrap_or("{}"))
        .map_err(|_| Error::parameter("columns", r#"Give a JSON object of texts, such as {"Mana": "cost"}."#))
}

/// Upload a set
///
/// The set comes to hold exactly the sheet's cards; one bad cell refuses all of it. The columns are `name`,
/// `type` unless the system has one only, and optionally `id`, `text`, `number`, `image_url`, `deck_rules`, `formerly`,
/// `rulings`, each attribute, `back_name` and the like, and in a playable system `effects`. Any other is skipped, unless it
/// is a near miss of one of those. A row without an id keeps the card of its name, or the card that it renames.
///
/// In someone else's system the set's id is `<your name>~<slug>`, and a bare slug is given that
/// prefix.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])),
    params(("id" = String, Path, example = "tidewater"), ("set" = String, Path, example = "core"), UploadParams,
        ("If-Match" = Option<String>, Header), ("If-None-Match" = Option<String>, Header)),
    request_body(description = "CSV, TSV, XLSX or a JSON array of flat objects, told apart by content; at most 64 MiB.", content(
        (inline(Binary) = "application/octet-stream", example = "name,type,cost\nReef Guard,unit,2\n"),
    )),
    responses(
        (status = 200, description = "The set was replaced, or this was a dry run.", body = UploadReport),
        (status = 201, description = "The set is new.", body = UploadReport),
        (status = 409, description = "`in_use`, `quota_exceeded` or `conflict`"),
        (status = 422, description = "`invalid_sheet`, with `cells` by row and column; `invalid_encoding`; `names_moved`; `sheets_disagree`; or `invalid_field`"),
    ),
)]
#[put("/systems/{id}/sets/{set}")]
async fn upload_set(
    app: Data<AppState>,
    request: HttpRequest,
    caller: Caller,
    path: Path<(String, String)>,
    Params(params): Params<UploadParams>,
    Conditional(expected): Conditional,
    payload: Payload,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let (system, set) = path.into_inner();
    let UploadParams {
        dry_run,
        allow_moves,
        allow_reverts,
        name,
        visibility,
        released_on,
        charset,
        worksheet,
        columns,
    } = params;
    let columns = column_map(columns)?;
    let _room = uploads::make_room(&app, &publisher, request.get_header::<ContentLength>().map(usize::from))?;
    let sheet = read_bytes(&request, payload, sheet::MAX_BYTES).await?.into();
    let upload = Upload {
        target: SetTarget::find(&app, publisher, &system, &set, expected).await?,
        changes: SetChanges {
            details: Details { name, visibility, ..Details::default() },
            released_on: released_on.map(Some),
        },
        sheet,
        charset,
        worksheet,
        columns,
        allows_moves: allow_moves,
        allows_reverts: allow_reverts,
        is_dry_run: dry_run,
    };
    let uploaded = uploads::upload(&app, upload).await?;
    let revision = uploaded.set_version.unwrap_or_default();
    let report = UploadReport::new(uploaded, dry_run);
    if dry_run {
        return Ok(HttpResponse::Ok().json(report));
    }
    let path = format!("/systems/{system}/sets/{}", report.id);
    Ok(saved(&caller, report.created, &path, &report.id, revision)?.json(report))
}

/// A JSON Merge Patch; null resets a field that has a default.
#[derive(Default, Deserialize, Validate, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(examples(json!({"name": "Core Set"})))]
struct CardSetPatch {
    #[serde(deserialize_with = "never_null")]
    #[schema(nullable = false, min_length = 1, max_length = 200)]
    name: Option<String>,
    #[serde(deserialize_with = "null_as_default")]
    #[validate(custom(function = rules::description))]
    #[schema(max_length = 10000)]
    description: Option<String>,
    /// Only a fan set's can change.
    #[serde(deserialize_with = "null_as_default")]
    visibility: Option<Visibility>,
    #[serde(deserialize_with = "null_as_default")]
    archived: Option<bool>,
    /// Until this day, in UTC, the set's new cards are spoilers. Null for none, which counts as released.
    #[serde(deserialize_with = "never_null")]
    #[schema(value_type = Option<NaiveDate>)]
    released_on: Option<Option<NaiveDate>>,
}

impl Input for CardSetPatch {
    const ECHOED: &[&str] = &["id", "system", "owner", "card_count", "taken_down"];
}

/// Rename, date, share or archive a set
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])), request_body = CardSetPatch,
    params(("id" = String, Path, example = "tidewater"), ("set" = String, Path, example = "core"), ("If-Match" = Option<String>, Header)),
    responses(
        (status = 200, description = "The set.", body = Set),
        (status = 204, description = "Done. The set is private, and the token lacks `catalogue:read`."),
        (status = 409, description = "`in_use`: others rely on it, so it cannot be made private; or `conflict`"),
    ),
)]
#[patch("/systems/{id}/sets/{set}")]
async fn patch_set(
    app: Data<AppState>,
    caller: Caller,
    path: Path<(String, String)>,
    Conditional(expected): Conditional,
    _: NoParams,
    body: Result<Body<CardSetPatch>>,
) -> Result<HttpResponse> {
    let publisher = Publisher::new(&app, &caller)?;
    let (system, set) = path.into_inner();
    let CardSetPatch { name, description, visibility, archived, released_on } = body?.0;
    let changes = SetChanges { details: Details { name, description, visibility, archived }, released_on };
    let target = SetTarget::find(&app, publisher, &system, &set, expected).await?;
    let Saved { id, may_be_shown, system, .. } = sets::patch(&app, target, changes).await?;
    let body = Set::new(&system, system.catalogue().set(&id).ok_or_else(|| Error::not_found("set"))?);
    let path = format!("/systems/{}/sets/{id}", system.row.id);
    let response = saved(&caller, false, &path, &body, system.version_of_set(&id).unwrap_or_default())?;
    Ok(with_body(response, &body, may_be_shown))
}

/// Delete a set
///
/// Its cards that no other set holds are withdrawn.
#[utoipa::path(tag = "publishing", security(("bearer" = ["catalogue:write"])),
    params(("id" = String, Path, example = "tidewater"), ("set" = String, Path, example = "core"), ("If-Match" = Option<String>, Header)),
    responses(
        (status = 204, description = "It is gone."),
        (status = 409, description = "`in_use`: other people's decks hold its cards, or a format names it; or `conflict`"),
    ),
)]
#[delete("/systems/{id}/sets/{set}")]
async fn delete_set(
    app: Data<AppState>,
    caller: Caller,
    path: Path<(String, String)>,
    Conditional(expected): Conditional,
    _: NoParams,
) -> Result<HttpResponse> {
    let (system, set) = path.into_inner();
    let target = SetTarget::find(&app, Publisher::to_delete(&caller)?, &system, &set, expected).await?;
    sets::delete(&app, target).await?;
    Ok(HttpResponse::NoContent().finish())
}
