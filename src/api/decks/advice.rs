//! Verdicts, repairs and stats. None of them stores anything.

use actix_web::HttpRequest;
use actix_web::web::{Data, Json, Path};
use actix_web::{get, post};
use quarterdeck_cards::advice::{self, Repair, Stats, StatsRequest};
use quarterdeck_cards::deck::{DeckList, Verdict};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;
use validator::Validate;

use super::deck_json::FIELDS;
use crate::api::http::{Body, Input, NoParams, Params, requester};
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::catalogue::{AsOf, Extent, Past};
use crate::service::decks::{self, Unsaved};

pub fn routes(config: &mut ServiceConfig) {
    config.service(validate_deck).service(repair_deck).service(get_list_stats).service(get_deck_stats);
}

/// A list that need not be saved. A whole deck may be sent; its other fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 4}]})))]
struct UnsavedList {
    format: String,
    cards: DeckList,
    /// Go by the cards and rules of a date (its end, in UTC) or of a time in RFC 3339, and not by today's.
    #[schema(value_type = Option<String>)]
    as_of: Option<AsOf>,
}

impl Input for UnsavedList {
    const ECHOED: &[&str] = FIELDS;
}

impl UnsavedList {
    async fn open(self, app: &AppState, visitor: &Visitor, extent: Extent) -> Result<(Unsaved, DeckList)> {
        let past = self.as_of.map(|as_of| Past { as_of, list: &self.cards, extent });
        Ok((Unsaved::open(app, visitor, self.format, past).await?, self.cards))
    }
}

/// Judge a list
///
/// Gives every violation at once. An illegal list is still a 200.
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), request_body = UnsavedList, responses(
    (status = 200, description = "The verdict.", body = Verdict),
    (status = 422, description = "`invalid_field` or `unknown_format`"),
))]
#[post("/decks/validate")]
async fn validate_deck(
    app: Data<AppState>,
    visitor: Visitor,
    _: NoParams,
    Body(body): Body<UnsavedList>,
) -> Result<Json<Verdict>> {
    let (unsaved, cards) = body.open(&app, &visitor, Extent::List).await?;
    Ok(Json(unsaved.judge()?.verdict(&cards)))
}

/// Make a list legal with the fewest changes
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), request_body = UnsavedList, responses(
    (status = 200, description = "The changes, and the list that results.", body = Repair),
    (status = 422, description = "`invalid_field` or `unknown_format`"),
))]
#[post("/decks/repair")]
async fn repair_deck(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    _: NoParams,
    Body(body): Body<UnsavedList>,
) -> Result<Json<Repair>> {
    let (unsaved, cards) = body.open(&app, &visitor, Extent::Pool).await?;
    app.advising
        .run(&requester(&request, &visitor), move || Ok(Json(advice::repair(&unsaved.judge()?, &cards))))
        .await
}

/// Get the curve, counts and draw odds of a list
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), params(StatsRequest), request_body = UnsavedList,
    responses(
        (status = 200, description = "The stats.", body = Stats),
        (status = 422, description = "`invalid_field` or `unknown_format`"),
    ),
)]
#[post("/decks/stats")]
async fn get_list_stats(
    app: Data<AppState>,
    visitor: Visitor,
    Params(asked): Params<StatsRequest>,
    Body(body): Body<UnsavedList>,
) -> Result<Json<Stats>> {
    let (unsaved, cards) = body.open(&app, &visitor, Extent::List).await?;
    advice::stats(&unsaved.judge()?, &cards, &asked).map(Json).map_err(Error::parameters)
}

/// Get the curve, counts and draw odds of a deck
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), StatsRequest),
    responses((status = 200, description = "The stats.", body = Stats)),
)]
#[get("/decks/{id}/stats")]
async fn get_deck_stats(
    app: Data<AppState>,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(asked): Params<StatsRequest>,
) -> Result<Json<Stats>> {
    let opened = decks::open(&app, &visitor, id.into_inner(), Scope::DecksRead).await?;
    advice::stats(&opened.judge()?, &opened.deck.content.cards, &asked).map(Json).map_err(Error::parameters)
}
