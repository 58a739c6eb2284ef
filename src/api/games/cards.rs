//! A game's cards, and their pictures, as the game pinned them.

use actix_web::http::header::{self, HeaderValue};
use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{CardId, Face, Viewer};
use quarterdeck_files::art::Side;
use quarterdeck_games::engine::Seat;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::game_json::uncached;
use crate::api::catalogue::pictures::{Choice, Picture};
use crate::api::http::{Binary, Params, Routes};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::pictures::{Encoding, Size};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::service::games::GameViewer;
use crate::service::games::pinned_cards::{self, PinnedCard, PinnedCards};

pub fn routes(config: &mut Routes) {
    config
        .service(list_game_cards)
        .service(get_game_card_svg)
        .service(get_game_card_png)
        .service(get_game_card_jpeg);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListParams {
    /// One of the caller's seats. By default the first, so pass the `seat` of the game that you read.
    #[param(value_type = Option<u8>)]
    seat: Option<Seat>,
    /// Only these cards: their ids, with commas between them.
    #[param(nullable = false)]
    ids: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct PictureParams {
    /// One of the caller's seats. By default the first, so pass the `seat` of the game that you read.
    #[param(value_type = Option<u8>)]
    seat: Option<Seat>,
    #[serde(default)]
    #[param(inline)]
    face: Side,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct JpegParams {
    /// One of the caller's seats. By default the first, so pass the `seat` of the game that you read.
    #[param(value_type = Option<u8>)]
    seat: Option<Seat>,
    #[serde(default)]
    #[param(inline)]
    face: Side,
    /// `small` is 336 x 469 pixels and at most 27 kB. `large` is 745 x 1040.
    #[serde(default)]
    #[param(inline)]
    size: Size,
}

/// The cards of a game that the caller may know of.
#[derive(Serialize, ToSchema)]
struct GameCards {
    /// The version of the game. A later one may show more cards.
    version: i32,
    /// In order of id. Empty until play begins.
    items: Vec<GameCard>,
}

/// A card, at the revision that a game plays with.
#[derive(Serialize, ToSchema)]
struct GameCard {
    id: CardId,
    system: String,
    #[serde(flatten)]
    #[schema(inline)]
    face: Face,
    revision: u32,
    /// Whether anyone can get this same revision, and its picture, from the catalogue today.
    current: bool,
    /// Whether its picture shows uploaded art, and so is far lighter as a JPEG than as an SVG.
    has_art: bool,
}

impl GameCard {
    fn new(PinnedCard { card, is_current }: PinnedCard, system: &LoadedSystem, reader: Viewer) -> Self {
        let has_art = Choice::usual(system, &card, reader).art().is_some();
        let system = card.id.system().to_owned();
        Self { id: card.id, system, face: card.face, revision: card.revision, current: is_current, has_art }
    }
}

/// List a game's cards
///
/// As they were when the game started, whatever errata have come since: those in the caller's deck, and
/// those that the game has shown to the caller. A built-in system's own cards are all listed, and at an open table
/// the system's tokens.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])), params(("id" = String, Path), ListParams),
    responses(
        (status = 200, description = "The cards.", body = GameCards),
        (status = 403, description = "`not_your_seat`, `missing_scope`, `not_a_member` or `taken_down`"),
    ),
)]
#[get("/games/{id}/cards")]
async fn list_game_cards(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<GameId>,
    Params(ListParams { seat, ids }): Params<ListParams>,
) -> Result<HttpResponse> {
    let viewer = GameViewer { visitor, seat };
    let wanted = ids.map(|ids| ids.split(',').map(CardId::from).collect());
    let PinnedCards { system, version, cards } = pinned_cards::read(&app, &viewer, &id, wanted).await?;
    let describe = |card| Some(GameCard::new(card, system.as_ref()?, viewer.visitor.catalogue_viewer()));
    Ok(uncached().json(GameCards { version, items: cards.into_iter().filter_map(describe).collect() }))
}

async fn send_picture(
    app: &AppState,
    request: &HttpRequest,
    viewer: GameViewer,
    (game, card): (GameId, CardId),
    side: Side,
    encoding: Encoding,
) -> Result<HttpResponse> {
    let mut pinned = pinned_cards::read(app, &viewer, &game, Some([card].into())).await?;
    let (system, pinned) = pinned.system.zip(pinned.cards.pop()).ok_or_else(|| Error::not_found("card"))?;
    let reader = viewer.visitor.catalogue_viewer();
    let picture =
        Picture::of_card(Choice { side, ..Choice::usual(&system, &pinned.card, reader) }, encoding)?;
    let mut response = picture.send(app, request, &viewer.visitor, reader).await?;
    // That a card is in a game may be one seat's secret.
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache"));
    Ok(response)
}

/// Draw a game's card as SVG
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])),
    params(("id" = String, Path), ("card" = String, Path), PictureParams),
    responses(
        (status = 200, description = "63 x 88 mm.", body = inline(Binary), content_type = "image/svg+xml"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
        (status = 403, description = "`not_your_seat`, `missing_scope`, `not_a_member` or `taken_down`"),
    ),
)]
#[get("/games/{id}/cards/{card}/image.svg")]
async fn get_game_card_svg(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    path: Path<(GameId, CardId)>,
    Params(PictureParams { seat, face }): Params<PictureParams>,
) -> Result<HttpResponse> {
    send_picture(&app, &request, GameViewer { visitor, seat }, path.into_inner(), face, Encoding::Svg).await
}

/// Draw a game's card as PNG
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])),
    params(("id" = String, Path), ("card" = String, Path), PictureParams),
    responses(
        (status = 200, description = "745 x 1040 pixels: 300 dots an inch.", body = inline(Binary), content_type = "image/png"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
        (status = 403, description = "`not_your_seat`, `missing_scope`, `not_a_member` or `taken_down`"),
    ),
)]
#[get("/games/{id}/cards/{card}/image.png")]
async fn get_game_card_png(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    path: Path<(GameId, CardId)>,
    Params(PictureParams { seat, face }): Params<PictureParams>,
) -> Result<HttpResponse> {
    send_picture(&app, &request, GameViewer { visitor, seat }, path.into_inner(), face, Encoding::Png).await
}

/// Draw a game's card as JPEG
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])),
    params(("id" = String, Path), ("card" = String, Path), JpegParams),
    responses(
        (status = 200, description = "The card, with square corners.", body = inline(Binary), content_type = "image/jpeg"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
        (status = 403, description = "`not_your_seat`, `missing_scope`, `not_a_member` or `taken_down`"),
    ),
)]
#[get("/games/{id}/cards/{card}/image.jpg")]
async fn get_game_card_jpeg(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    path: Path<(GameId, CardId)>,
    Params(JpegParams { seat, face, size }): Params<JpegParams>,
) -> Result<HttpResponse> {
    send_picture(&app, &request, GameViewer { visitor, seat }, path.into_inner(), face, Encoding::Jpeg(size))
        .await
}
