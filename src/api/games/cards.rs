//! A game's cards, and their pictures, as the game pinned them.

use actix_web::http::header::{self, HeaderValue};
use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{CardId, Face};
use quarterdeck_games::engine::Seat;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::game_json::uncached;
use crate::api::catalogue::pictures::{Choice, Picture};
use crate::api::http::{Binary, Params};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::pictures::Encoding;
use crate::service::AppState;
use crate::service::games::GameViewer;
use crate::service::games::pinned_cards::{self, PinnedCard};

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_game_cards).service(get_game_card_svg).service(get_game_card_png);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct CardParams {
    /// One of the caller's seats. By default, the first.
    #[param(value_type = Option<u8>)]
    seat: Option<Seat>,
}

/// The cards of a game that the caller may know of.
#[derive(Serialize, ToSchema)]
struct GameCards {
    /// The version of the game. A later one may show more fan cards.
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
}

impl From<PinnedCard> for GameCard {
    fn from(PinnedCard { card, is_current }: PinnedCard) -> Self {
        let system = card.id.system().to_owned();
        Self { id: card.id, system, face: card.face, revision: card.revision, current: is_current }
    }
}

/// List a game's cards
///
/// As they were when the game started, whatever errata have come since: all of the system's own, the fan
/// cards in the caller's deck, and those that the game has shown to the caller.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])), params(("id" = String, Path), CardParams),
    responses(
        (status = 200, description = "The cards.", body = GameCards),
        (status = 403, description = "`not_your_seat`, `missing_scope` or `taken_down`"),
    ),
)]
#[get("/games/{id}/cards")]
async fn list_game_cards(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<GameId>,
    Params(CardParams { seat }): Params<CardParams>,
) -> Result<HttpResponse> {
    let pinned = pinned_cards::read(&app, &GameViewer { visitor, seat }, &id, None).await?;
    let items = pinned.cards.into_iter().map(GameCard::from).collect();
    Ok(uncached().json(GameCards { version: pinned.version, items }))
}

async fn send_picture(
    app: &AppState,
    request: &HttpRequest,
    viewer: GameViewer,
    (game, card): (GameId, CardId),
    encoding: Encoding,
) -> Result<HttpResponse> {
    let mut pinned = pinned_cards::read(app, &viewer, &game, Some(card)).await?;
    let mut card = pinned.cards.pop().ok_or_else(|| Error::not_found("card"))?.card;
    // A game pins no art. It shows today's, of the printings that the catalogue would show this viewer.
    let catalogue = pinned.system.catalogue();
    let reader = viewer.visitor.catalogue_viewer();
    if let Some(today) = catalogue.find(card.id.as_str(), reader) {
        card.printings.clone_from(&catalogue.card(today).printings);
    }
    let picture = Picture::of_card(Choice::usual(&pinned.system, &card, reader), encoding)?;
    let mut response = picture.send(app, request, &viewer.visitor, reader).await?;
    // That a card is in a game may be one seat's secret.
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache"));
    Ok(response)
}

/// Draw a game's card as SVG
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])),
    params(("id" = String, Path), ("card" = String, Path), CardParams),
    responses(
        (status = 200, description = "63 x 88 mm.", body = inline(Binary), content_type = "image/svg+xml"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
        (status = 403, description = "`not_your_seat`, `missing_scope` or `taken_down`"),
    ),
)]
#[get("/games/{id}/cards/{card}/image.svg")]
async fn get_game_card_svg(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    path: Path<(GameId, CardId)>,
    Params(CardParams { seat }): Params<CardParams>,
) -> Result<HttpResponse> {
    send_picture(&app, &request, GameViewer { visitor, seat }, path.into_inner(), Encoding::Svg).await
}

/// Draw a game's card as PNG
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])),
    params(("id" = String, Path), ("card" = String, Path), CardParams),
    responses(
        (status = 200, description = "745 x 1040 pixels: 300 dots an inch.", body = inline(Binary), content_type = "image/png"),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
        (status = 403, description = "`not_your_seat`, `missing_scope` or `taken_down`"),
    ),
)]
#[get("/games/{id}/cards/{card}/image.png")]
async fn get_game_card_png(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    path: Path<(GameId, CardId)>,
    Params(CardParams { seat }): Params<CardParams>,
) -> Result<HttpResponse> {
    send_picture(&app, &request, GameViewer { visitor, seat }, path.into_inner(), Encoding::Png).await
}
