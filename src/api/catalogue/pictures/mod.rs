//! Cards as pictures.

mod art;
mod choice;
mod links;
mod picture;
pub mod print;

use std::sync::Arc;

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{Card, Viewer, system_of};
use quarterdeck_files::art::Side;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

pub use self::choice::{ArtJson, Choice, PrintingJson};
pub use self::links::ExportEnvironment;
use self::picture::mark_immutable;
pub use self::picture::{Picture, PictureCache};
use crate::api::http::{Binary, Params};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::ids::Username;
use crate::pictures::{Encoding, Size};
use crate::service::catalogue::LoadedSystem;
use crate::service::{AppState, picture_links};

pub fn routes(config: &mut ServiceConfig) {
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

/// The user who signed the link, or else the visitor.
fn viewer<'a>(issuer: &'a Option<Username>, visitor: &'a Visitor) -> Viewer<'a> {
    issuer.as_deref().map_or(visitor.catalogue_viewer(), Viewer::User)
}

/// A card that a request may see pictures of.
struct OpenedCard {
    system: Arc<LoadedSystem>,
    card: Card,
    issuer: Option<Username>,
}

impl OpenedCard {
    async fn open(app: &AppState, visitor: &Visitor, id: &str, key: Option<&str>) -> Result<Self> {
        let missing = || Error::not_found("card");
        let system = app.catalogues.get(system_of(id)).await?.ok_or_else(missing)?;
        let catalogue = system.catalogue();
        let index = catalogue.index_of(id).ok_or_else(missing)?;
        let mut card = Card::clone(catalogue.card(index));
        let issuer = picture_links::issuer(app, key, &system, Some(&card)).await?;
        let viewer = viewer(&issuer, visitor);
        if !system.is_visible_to(viewer) || !catalogue.is_visible(index, viewer) {
            return Err(missing());
        }
        // Its owner still sees a set that an admin took down, but a link does not show it.
        card.printings.retain(|printing| issuer.is_none() || !system.is_set_taken_down(&printing.set));
        Ok(Self { system, card, issuer })
    }

    fn choose(&self, visitor: &Visitor, set: Option<&str>, side: Side) -> Result<Choice<'_>> {
        let viewer = viewer(&self.issuer, visitor);
        let front = match set {
            Some(set) => Choice::in_set(&self.system, &self.card, viewer, set)
                .ok_or_else(|| Error::not_found("printing"))?,
            None => Choice::usual(&self.system, &self.card, viewer),
        };
        Ok(Choice { side, ..front })
    }
}

async fn send_card(
    app: &AppState,
    request: &HttpRequest,
    visitor: &Visitor,
    id: &str,
    params: PictureParams,
    encoding: Encoding,
) -> Result<HttpResponse> {
    let opened = OpenedCard::open(app, visitor, id, params.key.as_deref()).await?;
    let choice = opened.choose(visitor, params.set.as_deref(), params.face)?;
    let picture = Picture::of_card(choice, encoding)?;
    let is_stamped = params.stamp.is_some_and(|stamp| stamp == picture.stamp());
    let mut response = picture.send(app, request, visitor, viewer(&opened.issuer, visitor)).await?;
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
    let missing = || Error::not_found("system");
    let system = app.catalogues.get(&id).await?.ok_or_else(missing)?;
    let issuer = picture_links::issuer(&app, params.key.as_deref(), &system, None).await?;
    let viewer = viewer(&issuer, &visitor);
    if !system.is_visible_to(viewer) {
        return Err(missing());
    }
    Picture::of_back(&system)?.send(&app, &request, &visitor, viewer).await
}
