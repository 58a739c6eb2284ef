//! Cards as pictures.

use actix_web::http::header;
use actix_web::web::{Bytes, Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use utoipa_actix_web::service_config::ServiceConfig;

use crate::api::http::{Binary, NoParams, Tag, requester};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;
use crate::service::catalogue::{Encoding, Picture};

/// An SVG that is opened as a page may use its own styles and fonts, and nothing else.
const SVG_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; sandbox";

pub fn routes(config: &mut ServiceConfig) {
    config.service(get_card_svg).service(get_card_png).service(get_card_back);
}

pub(in crate::api) async fn send(
    app: &AppState,
    request: &HttpRequest,
    visitor: &Visitor,
    picture: Picture,
) -> Result<HttpResponse> {
    let tag = Tag::of_inputs(picture.fingerprint, visitor.catalogue_viewer());
    if let Some(unchanged) = tag.not_modified(request) {
        return Ok(unchanged);
    }
    let mut response = tag.ok();
    match picture.encoding {
        Encoding::Svg => response
            .content_type("image/svg+xml")
            .insert_header((header::CONTENT_SECURITY_POLICY, SVG_POLICY)),
        Encoding::Png => response.content_type("image/png"),
    };
    Ok(response.body(Bytes::from_owner(picture.file(app, &requester(request, visitor)).await?)))
}

async fn send_card(
    app: &AppState,
    request: &HttpRequest,
    visitor: &Visitor,
    id: &str,
    encoding: Encoding,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let (edition, position) = app.catalogues.card(id, viewer).await?;
    send(app, request, visitor, Picture::of_card(edition, position, viewer, encoding)?).await
}

/// Draw a card as SVG
///
/// It is drawn from the card's data, and holds its own fonts. A card's `image_url` plays no part.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval.harbor-sloop")),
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
    _: NoParams,
) -> Result<HttpResponse> {
    send_card(&app, &request, &visitor, &id, Encoding::Svg).await
}

/// Draw a card as PNG
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval.harbor-sloop")),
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
    _: NoParams,
) -> Result<HttpResponse> {
    send_card(&app, &request, &visitor, &id, Encoding::Png).await
}

/// Draw the back of a system's cards
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval")),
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
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let picture = Picture::of_back(app.catalogues.system(&id, viewer).await?)?;
    send(&app, &request, &visitor, picture).await
}
