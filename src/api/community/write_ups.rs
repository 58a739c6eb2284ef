//! A deck's description as HTML.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpRequest, get, post};
use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::deck::DeckList;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::api::decks::DECK_FIELDS;
use crate::api::http::{Body, Input, NoParams, Params, Routes, requester, rules};
use crate::auth::{Scope, Visitor};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::community::markdown::Rendered;
use crate::service::community::write_ups::Renderer;
use crate::service::{AppState, decks};

pub fn routes(config: &mut Routes) {
    config.service(get_write_up).service(preview_write_up);
}

/// Markdown as HTML.
#[derive(Serialize, ToSchema)]
struct WriteUp {
    /// Safe to show as it is: it holds no script, style or image. A link to a card has the address `/cards/{id}`.
    html: String,
    /// The cards that it links to.
    cards: Vec<CardId>,
    /// The names in `[[ ]]` that are no card that the caller can see. They stay as they were written.
    unknown_cards: Vec<String>,
}

impl From<Rendered> for WriteUp {
    fn from(Rendered { html, cards, unknown_cards }: Rendered) -> Self {
        Self { html, cards: Vec::from_iter(cards), unknown_cards: Vec::from_iter(unknown_cards) }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct WriteUpParams {
    /// The deck's revision; the newest if left out.
    #[param(nullable = false)]
    revision: Option<i32>,
}

/// Read a deck's write-up
///
/// That is its `description`, read as Markdown. `[[Name]]`, `[[Name|label]]` and `[[id]]` link to a card.
#[utoipa::path(tag = "community", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), WriteUpParams),
    responses((status = 200, description = "The HTML, and the cards that it links to.", body = WriteUp)),
)]
#[get("/decks/{id}/write-up")]
async fn get_write_up(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(WriteUpParams { revision }): Params<WriteUpParams>,
) -> Result<Json<WriteUp>> {
    let mut opened =
        decks::open_revision(&app, &visitor, id.into_inner(), revision, Scope::DecksRead).await?;
    let text = std::mem::take(&mut opened.deck.content.description);
    let renderer = Renderer::for_deck(opened, &visitor);
    app.advising
        .run(&requester(&request, &visitor), move || {
            renderer.render(&text).map(|rendered| Json(rendered.into()))
        })
        .await
}

/// A description to preview. A whole deck may be sent; its other fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"format": "ensign", "description": "Open with **[[Harbor Sloop]]**."})))]
struct WriteUpInput {
    format: String,
    #[validate(custom(function = rules::description))]
    #[schema(max_length = 10000)]
    description: String,
    /// Of several cards with one name, a link names the one that is in this list.
    #[serde(default)]
    cards: DeckList,
}

impl Input for WriteUpInput {
    const ECHOED: &[&str] = DECK_FIELDS;
}

/// Preview a write-up
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), request_body = WriteUpInput, responses(
    (status = 200, description = "The HTML, and the cards that it links to.", body = WriteUp),
    (status = 422, description = "`invalid_field` or `unknown_format`"),
))]
#[post("/decks/write-up")]
async fn preview_write_up(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    _: NoParams,
    Body(WriteUpInput { format, description, cards }): Body<WriteUpInput>,
) -> Result<Json<WriteUp>> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.for_format(&format).await?;
    system.judge(&format, viewer)?;
    let renderer = Renderer::new(system, &format, cards, viewer);
    app.advising
        .run(&requester(&request, &visitor), move || {
            renderer.render(&description).map(|rendered| Json(rendered.into()))
        })
        .await
}
