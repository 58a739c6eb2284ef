//! Cards as pictures.

mod links;
mod picture;

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{Card, Viewer};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

pub use self::links::ExportEnvironment;
pub use self::picture::{Picture, PictureCache};
use crate::api::http::{Binary, Params};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::ids::Username;
use crate::pictures::Encoding;
use crate::service::{AppState, picture_links};

pub fn routes(config: &mut ServiceConfig) {
    config.service(get_card_svg).service(get_card_png).service(get_card_back);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct PictureParams {
    /// Opens one private picture without a token. Exports for Tabletop Simulator and Cockatrice hold such keys.
    #[param(nullable = false)]
    key: Option<String>,
    /// Changes nothing in the answer. Give the card's `revision`, so that a program that keeps pictures by
    /// their address fetches an erratum.
    #[serde(rename = "v")]
    #[param(nullable = false)]
    _version: Option<u32>,
}

/// The user who signed the link, or else the visitor.
fn viewer<'a>(issuer: &'a Option<Username>, visitor: &'a Visitor) -> Viewer<'a> {
    issuer.as_deref().map_or(visitor.catalogue_viewer(), Viewer::User)
}

async fn send_card(
    app: &AppState,
    request: &HttpRequest,
    visitor: &Visitor,
    id: &str,
    key: Option<String>,
    encoding: Encoding,
) -> Result<HttpResponse> {
    let missing = || Error::not_found("card");
    let system =
        app.catalogues.get(id.split_once('.').map_or("", |(system, _)| system)).await?.ok_or_else(missing)?;
    let catalogue = system.catalogue();
    let index = catalogue.index_of(id).ok_or_else(missing)?;
    let mut card = Card::clone(catalogue.card(index));
    let issuer = picture_links::issuer(app, key.as_deref(), &system, Some(&card)).await?;
    let viewer = viewer(&issuer, visitor);
    if !system.is_visible_to(viewer) || !catalogue.is_visible(index, viewer) {
        return Err(missing());
    }
    card.printings.retain(|printing| catalogue.visible_set(&printing.set, viewer).is_some());
    Picture::of_card(catalogue.system(), card, encoding).send(app, request, visitor, viewer).await
}

/// Draw a card as SVG
///
/// It is drawn from the card's data, and holds its own fonts. A card's `image_url` plays no part.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval.harbor-sloop"), PictureParams),
    responses(
        (status = 200, description = "63 x 88 mm.", body = inline(Binary), content_type = "image/svg+xml"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/cards/{id}/image.svg")]
async fn get_card_svg(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(params): Params<PictureParams>,
) -> Result<HttpResponse> {
    send_card(&app, &request, &visitor, &id, params.key, Encoding::Svg).await
}

/// Draw a card as PNG
///
/// Letters that our font lacks are drawn in the server's own fonts.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval.harbor-sloop"), PictureParams),
    responses(
        (status = 200, description = "745 x 1040 pixels: 300 dots an inch.", body = inline(Binary), content_type = "image/png"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/cards/{id}/image.png")]
async fn get_card_png(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(params): Params<PictureParams>,
) -> Result<HttpResponse> {
    send_card(&app, &request, &visitor, &id, params.key, Encoding::Png).await
}

/// Draw the back of a system's cards
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval"), PictureParams),
    responses(
        (status = 200, description = "The size of a card's PNG.", body = inline(Binary), content_type = "image/png"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/systems/{id}/back.png")]
async fn get_card_back(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(params): Params<PictureParams>,
) -> Result<HttpResponse> {
    let missing = || Error::not_found("system");
    let system = app.catalogues.get(&id).await?.ok_or_else(missing)?;
    let issuer = picture_links::issuer(&app, params.key.as_deref(), &system, None).await?;
    let viewer = viewer(&issuer, &visitor);
    if !system.is_visible_to(viewer) {
        return Err(missing());
    }
    Picture::of_back(system.catalogue().system()).send(&app, &request, &visitor, viewer).await
}
