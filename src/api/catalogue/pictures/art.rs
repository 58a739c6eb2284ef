//! Uploaded art, without a frame.

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_files::art::Side;
use serde::Deserialize;
use utoipa::IntoParams;

use super::choose;
use super::picture::mark_immutable;
use crate::api::http::{Binary, Params, Routes, Tag};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::pictures::Size;
use crate::service::catalogue::art_file;
use crate::service::{AppState, picture_links};

pub(super) fn routes(config: &mut Routes) {
    config.service(get_card_art);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ArtParams {
    /// The printing. By default, the newest that has art.
    #[param(nullable = false)]
    set: Option<String>,
    #[serde(default)]
    #[param(inline)]
    face: Side,
    /// `small` is at most 480 pixels on a side and 27 kB. `large` is at most 1,400 pixels on a side.
    #[serde(default)]
    #[param(inline)]
    size: Size,
    /// Asks for this very picture, so the answer can be cached for good. It is 404 once the art is replaced.
    #[param(nullable = false)]
    hash: Option<String>,
}

/// Read a printing's art
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path), ArtParams),
    responses(
        (status = 200, description = "The art.", body = inline(Binary), content_type = "image/jpeg"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/cards/{id}/art")]
async fn get_card_art(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(ArtParams { set, face, size, hash }): Params<ArtParams>,
) -> Result<HttpResponse> {
    let missing = || Error::not_found("art");
    let (access, card) = picture_links::open_card(&app, &visitor, &id, None).await?;
    let choice = choose(&access, &card, access.viewer(&visitor), set.as_deref(), face)?;
    let art =
        choice.art().filter(|art| hash.as_ref().is_none_or(|hash| *hash == art.hash)).ok_or_else(missing)?;
    let tag = Tag::of_body(format!("{} {size:?}", art.hash).as_bytes(), visitor.catalogue_viewer());
    let mut response = match tag.not_modified(&request) {
        Some(unchanged) => unchanged,
        None => {
            let file = art_file(&app, &choice.card.id, &art.hash, size).await?.ok_or_else(missing)?;
            tag.ok().content_type("image/jpeg").body(file)
        }
    };
    if hash.is_some() {
        mark_immutable(&mut response, choice.is_public());
    }
    Ok(response)
}
