//! Reading formats.

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_rules::deck::FormatSpec;
use quarterdeck_rules::snapshot;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use crate::api::http::{Cursor, Limit, NoParams, Params, Tag, page_by_key, page_of};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::service::Node;
use crate::service::library::Edition;
use crate::store::catalogue;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_formats).service(get_format);
}

/// Deck rules, as data.
#[derive(Serialize, ToSchema)]
pub struct Format {
    /// `<author>~<slug>` for one made in someone else's system.
    id: String,
    #[serde(flatten)]
    #[schema(inline)]
    definition: FormatSpec,
    /// Null for a built-in format.
    #[schema(required)]
    owner: Option<String>,
    revision: u32,
    /// The built-in format that this one is or extends; null if games cannot be played in it.
    #[schema(required)]
    playable_as: Option<&'static str>,
}

impl Format {
    pub(super) fn new(edition: &Edition, format: &snapshot::Format) -> Self {
        Self {
            id: format.id.clone(),
            definition: format.spec.clone(),
            owner: edition.owner_of(&format.id).map(str::to_owned),
            revision: format.revision,
            playable_as: edition.playable_as(format),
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
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

/// List formats
///
/// The public ones, and the caller's own, by id.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])), params(FormatParams), responses(
    (status = 200, description = "The formats.", body = FormatPage),
    (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
))]
#[get("/formats")]
async fn list_formats(
    node: Data<Node>,
    request: HttpRequest,
    visitor: Visitor,
    Params(params): Params<FormatParams>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer().map(str::to_owned);
    let mut rows = node
        .database
        .read(move |connection| catalogue::visible_formats(connection, viewer.as_deref()))
        .await?;
    rows.retain(|(_, system)| params.system.as_ref().is_none_or(|wanted| wanted == system));
    let total = Some(rows.len());
    let (rows, next_cursor) = page_by_key(rows, params.limit, &params.cursor, |(id, _)| id.clone())?;
    let mut items = Vec::new();
    for (id, _) in rows {
        let edition = node.library.with_format(&id).await?;
        items.extend(edition.and_then(|edition| Some(Format::new(&edition, edition.format(&id)?))));
    }
    let revisions: Vec<_> = items.iter().map(|format| (&format.id, format.revision)).collect();
    Ok(Tag::of_inputs((revisions, total), visitor.catalogue_viewer())
        .json(&request, &FormatPage { items, next_cursor, total }))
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
    node: Data<Node>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    let (viewer, missing) = (visitor.catalogue_viewer(), || Error::not_found("format"));
    let edition = node.library.with_format(&id).await?.ok_or_else(missing)?;
    let format = edition.format(&id).filter(|format| edition.can_see(format, viewer)).ok_or_else(missing)?;
    Ok(Tag::of(&edition, viewer).json(&request, &Format::new(&edition, format)))
}
