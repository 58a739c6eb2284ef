//! Reading formats.

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::api::http::{
    Cursor, Limit, NoParams, Params, Routes, json_tagged_by_body, page_by_key, page_of, tag_of_resource,
};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;
use crate::service::catalogue::{FormatDetails, Listing, LoadedSystem};

pub fn routes(config: &mut Routes) {
    config.service(list_formats).service(get_format);
}

/// Deck rules, as data.
#[derive(Serialize, ToSchema)]
pub struct Format {
    /// A slug, `<system>.<slug>`, or `<author>~<slug>` for one made in someone else's system.
    id: String,
    #[serde(flatten)]
    #[schema(inline)]
    definition: FormatSpec,
    /// Null for a built-in format.
    #[schema(required)]
    owner: Option<String>,
    revision: u32,
    /// An archived format is left out of lists, and keeps working.
    archived: bool,
    /// Whether an admin keeps it private.
    taken_down: bool,
    /// The built-in format that this one is or extends, or else null. A system whose `play` is set needs one
    /// for a game. Any other plays each of its formats at an open table.
    #[schema(required)]
    playable_as: Option<&'static str>,
}

impl Format {
    pub(in crate::api) fn new(system: &LoadedSystem, format: &snapshot::Format) -> Self {
        system.format_details(format).into()
    }
}

impl From<FormatDetails> for Format {
    fn from(FormatDetails { format, owner, label, is_taken_down, playable_as }: FormatDetails) -> Self {
        Self {
            id: format.id.to_string(),
            definition: (*format.spec).clone(),
            owner: owner.map(|owner| owner.0),
            revision: format.revision,
            archived: label.is_archived,
            taken_down: is_taken_down,
            playable_as,
        }
    }
}

page_of!(FormatPage, Format);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct FormatParams {
    /// Only this system's formats.
    #[param(example = "naval")]
    system: Option<String>,
    /// Lists the caller's own archived formats instead.
    #[serde(default)]
    archived: bool,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

/// List formats
///
/// The public ones, the caller's own, and those of systems of which the caller is a member, by id.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])), params(FormatParams), responses(
    (status = 200, description = "The formats.", body = FormatPage),
    (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
))]
#[get("/formats")]
async fn list_formats(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    Params(params): Params<FormatParams>,
) -> Result<HttpResponse> {
    let listing = Listing { viewer: visitor.catalogue_viewer(), archived: params.archived };
    let listed = app.catalogues.formats(listing, params.system.as_deref()).await?;
    let total = Some(listed.len());
    let (listed, next_cursor) = page_by_key(listed, params.limit, &params.cursor, |(id, _)| id.clone())?;
    let items = app.catalogues.format_details(listed).await?.into_iter().map(Format::from).collect();
    json_tagged_by_body(&request, &FormatPage { items, next_cursor, total }, listing.viewer)
}

/// Read a format
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "ensign")),
    responses(
        (status = 200, description = "The format.", body = Format),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/formats/{id}")]
async fn get_format(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let details = app.catalogues.format(&id, viewer).await?;
    let revision = details.label.version;
    let body = Format::from(details);
    Ok(tag_of_resource(&body, revision, viewer)?.json(&request, &body))
}
