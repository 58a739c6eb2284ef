//! Cards as pictures.

mod art;
mod choice;
mod links;
mod picture;
pub mod print;

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{Card, Viewer};
use quarterdeck_files::art::Side;
use serde::Deserialize;
use utoipa::IntoParams;

pub use self::choice::{ArtJson, Choice, PrintingJson};
pub use self::links::ExportEnvironment;
use self::picture::mark_immutable;
pub use self::picture::{Picture, PictureCache};
use crate::api::http::{Binary, Params, Routes};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::pictures::{Encoding, Size};
use crate::service::AppState;
use crate::service::picture_links::{self, Access};

pub fn routes(config: &mut Routes) {
    config.service(get_card_jpeg).service(get_card_svg).service(get_card_png).service(get_card_back);
    config.configure(art::routes).configure(print::routes);
}

/// Declares the parameters of a picture's route. Serde cannot both flatten fields and refuse unknown ones.
macro_rules! picture_params {
    ($name:ident { $($own:tt)* }) => {
        #[derive(Deserialize, IntoParams)]
        #[serde(deny_unknown_fields)]
        #[into_params(parameter_in = Query)]
        struct $name {
            /// Opens one private picture without a token. Exports for Tabletop Simulator and Cockatrice hold such keys.
            #[param(nullable = false)]
            key: Option<String>,
            /// Changes nothing in the answer. Give the card's `revision`, so that a program that keeps pictures by
            /// their address fetches an erratum.
            #[serde(rename = "v")]
            #[param(nullable = false)]
            _version: Option<u32>,
            $($own)*
        }
    };
}

macro_rules! card_picture_params {
    ($name:ident { $($own:tt)* }) => {
        picture_params!($name {
            /// The printing to show. By default, the newest that has art, or else the newest.
            #[param(nullable = false)]
            set: Option<String>,
            #[serde(default)]
            #[param(inline)]
            face: Side,
            /// From a `picture_url`. While it names the drawing that is sent, the answer can be cached for good.
            #[param(nullable = false)]
            stamp: Option<String>,
            $($own)*
        });
    };
}

picture_params!(BackParams {});
card_picture_params!(PictureParams {});
card_picture_params!(JpegParams {
    /// `small` is 336 x 469 pixels and at most 27 kB. `large` is 745 x 1040.
    #[serde(default)]
    #[param(inline)]
    size: Size,
});

/// The printing in `set`, or else the usual one.
fn choose<'a>(
    access: &'a Access,
    card: &'a Card,
    viewer: Viewer,
    set: Option<&str>,
    side: Side,
) -> Result<Choice<'a>> {
    let front = match set {
        Some(set) => {
            Choice::in_set(&access.system, card, viewer, set).ok_or_else(|| Error::not_found("printing"))?
        }
        None => Choice::usual(&access.system, card, viewer),
    };
    Ok(Choice { side, ..front })
}

async fn send_card(
    app: &AppState,
    request: &HttpRequest,
    visitor: &Visitor,
    id: &str,
    params: PictureParams,
    encoding: Encoding,
) -> Result<HttpResponse> {
    let (access, card) = picture_links::open_card(app, visitor, id, params.key.as_deref()).await?;
    let viewer = access.viewer(visitor);
    let choice = choose(&access, &card, viewer, params.set.as_deref(), params.face)?;
    let picture = Picture::of_card(choice, encoding)?;
    let is_stamped = params.stamp.is_some_and(|stamp| stamp == picture.stamp());
    let mut response = picture.send(app, request, visitor, viewer).await?;
    if is_stamped {
        mark_immutable(&mut response, choice.is_public());
    }
    Ok(response)
}

/// Draw a card as JPEG
///
/// The lightest form of a card that has art. Its corners are square.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval.harbor-sloop"), JpegParams),
    responses(
        (status = 200, description = "The card.", body = inline(Binary), content_type = "image/jpeg"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/cards/{id}/image.jpg")]
async fn get_card_jpeg(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(JpegParams { key, set, face, stamp, size, .. }): Params<JpegParams>,
) -> Result<HttpResponse> {
    let params = PictureParams { key, _version: None, set, face, stamp };
    send_card(&app, &request, &visitor, &id, params, Encoding::Jpeg(size)).await
}

/// Draw a card as SVG
///
/// It is drawn from the card's data and uploaded art, and holds its own fonts. A card's `image_url` plays no part.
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
    send_card(&app, &request, &visitor, &id, params, Encoding::Svg).await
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
    send_card(&app, &request, &visitor, &id, params, Encoding::Png).await
}

/// Draw the back of a system's cards
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval"), BackParams),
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
    Params(params): Params<BackParams>,
) -> Result<HttpResponse> {
    let access = picture_links::open_back(&app, &visitor, &id, params.key.as_deref()).await?;
    Picture::of_back(&access.system)?.send(&app, &request, &visitor, access.viewer(&visitor)).await
}
