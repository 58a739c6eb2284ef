//! Reading sets.

use std::sync::Arc;

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use chrono::NaiveDate;
use quarterdeck_cards::catalogue::{self as rules, Viewer, Visibility};
use quarterdeck_files::sheet::{self, SheetKind};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::systems::ListParams;
use crate::api::http::{
    Binary, NoParams, Params, Routes, Tag, download, json_tagged_by_body, page_by_key, page_of, requester,
    tag_of_resource,
};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::catalogue::{Listing, LoadedSystem};

pub fn routes(config: &mut Routes) {
    config.service(list_sets).service(get_set).service(download_set);
}

/// A release of cards.
#[derive(Serialize, ToSchema)]
#[schema(as = CardSet)]
pub struct Set {
    /// `<author>~<slug>` for a fan set.
    id: String,
    system: String,
    name: String,
    description: String,
    /// Null for a built-in set.
    #[schema(required)]
    owner: Option<String>,
    /// The system owner's sets are public within their system.
    visibility: Visibility,
    /// An archived set is left out of lists, and its cards keep working.
    archived: bool,
    /// Whether an admin keeps it private.
    taken_down: bool,
    /// Until this day, in UTC, its new cards are spoilers. Null counts as released.
    #[schema(required)]
    released_on: Option<NaiveDate>,
    card_count: usize,
}

impl Set {
    pub(super) fn new(system: &LoadedSystem, set: &rules::Set) -> Self {
        let label = system.set_label(&set.id);
        Self {
            id: set.id.to_string(),
            system: system.row.id.to_string(),
            name: set.name.clone(),
            description: label.description,
            owner: system.owner_of(&set.id).map(str::to_owned),
            visibility: set.visibility,
            archived: label.is_archived,
            taken_down: system.is_set_taken_down(&set.id),
            released_on: set.released_on,
            card_count: system.catalogue().in_set(&set.id).len(),
        }
    }
}

page_of!(CardSetPage, Set);

/// List a system's sets
///
/// The owner's sets, public fan sets and the caller's own, oldest first.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval"), ListParams),
    responses(
        (status = 200, description = "The sets.", body = CardSetPage),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}/sets")]
async fn list_sets(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(params): Params<ListParams>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(&id, viewer).await?;
    let sets: Vec<_> = Listing { viewer, archived: params.archived }.sets(&system).collect();
    let total = Some(sets.len());
    let (sets, next_cursor) = page_by_key(sets, params.limit, &params.cursor, |set| set.id.clone())?;
    let items = sets.into_iter().map(|set| Set::new(&system, set)).collect();
    json_tagged_by_body(&request, &CardSetPage { items, next_cursor, total }, viewer)
}

async fn find_set(
    app: &AppState,
    (system, id): &(String, String),
    viewer: Viewer<'_>,
) -> Result<(Arc<LoadedSystem>, rules::Set)> {
    let system = app.catalogues.system(system, viewer).await?;
    let set = system.catalogue().visible_set(id, viewer).cloned();
    Ok((system, set.ok_or_else(|| Error::not_found("set"))?))
}

/// Read a set
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval"), ("set" = String, Path, example = "core")),
    responses(
        (status = 200, description = "The set. A search for `set:<id>` gives its cards.", body = Set),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}/sets/{set}")]
async fn get_set(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    path: Path<(String, String)>,
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let (system, set) = find_set(&app, &path, viewer).await?;
    let body = Set::new(&system, &set);
    let revision = system.version_of_set(&set.id).unwrap_or_default();
    Ok(tag_of_resource(&body, revision, viewer)?.json(&request, &body))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct SheetParams {
    /// The kind of file; `csv` by default.
    #[serde(rename = "as", default)]
    #[param(inline)]
    kind: SheetKind,
}

/// Download a set as a sheet
///
/// Uploading it again changes nothing.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval"), ("set" = String, Path, example = "core"), SheetParams),
    responses(
        (status = 200, description = "The sheet.", content(
            (inline(Binary) = "application/octet-stream"), ("application/*"), ("text/*"),
        )),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}/sets/{set}/sheet")]
async fn download_set(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    path: Path<(String, String)>,
    Params(SheetParams { kind }): Params<SheetParams>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let (system, rules::Set { id, name, .. }) = find_set(&app, &path, viewer).await?;
    let revision = system.version_of_set(&id).unwrap_or_default();
    let tag = Tag::of_inputs(&system.row, viewer).at_revision(revision);
    if let Some(unchanged) = tag.not_modified(&request) {
        return Ok(unchanged);
    }
    let system = system.with_private_values_for(viewer);
    let file = app
        .packing
        .run(&requester(&request, &visitor), move || Ok(sheet::write(system.catalogue(), &id, kind)))
        .await?;
    Ok(download(tag.ok(), &name, file))
}
