//! What a format's legal public decks play.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpRequest, get, post};
use quarterdeck_cards::deck::DeckList;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::usage_json::{CardUsage, FormatUsage, Suggestion};
use crate::api::decks::DECK_FIELDS;
use crate::api::http::{Body, Input, Limit, NoParams, Params, Routes, requester};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::service::decks::Unsaved;
use crate::service::discovery::{self, Suggestions};
use crate::service::{AppState, collections};

pub fn routes(config: &mut Routes) {
    config.service(get_card_usage).service(get_format_usage);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct CardUsageParams {
    /// A format of the card's system.
    #[param(example = "ensign")]
    format: String,
    /// The most cards in `played_with`.
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
}

/// See how much a card is played, and with what
///
/// Only public decks that are legal today count, and an author's copies of one list count once. The counts may
/// trail a change by a few seconds.
#[utoipa::path(tag = "community", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval.harbor-sloop"), CardUsageParams),
    responses(
        (status = 200, description = "The counts.", body = CardUsage),
        (status = 422, description = "`unknown_format`"),
    ),
)]
#[get("/cards/{id}/usage")]
async fn get_card_usage(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(CardUsageParams { format, limit }): Params<CardUsageParams>,
) -> Result<Json<CardUsage>> {
    let viewer = visitor.catalogue_viewer();
    let (mut system, _) = app.catalogues.card(&id, viewer).await?;
    if system.format(&format).is_none() {
        // Another node may have only just made it.
        system = app
            .catalogues
            .with_format(&format)
            .await?
            .filter(|newer| newer.row.id == system.row.id)
            .unwrap_or(system);
    }
    system.judge(&format, viewer)?;
    discovery::card_usage(&app, &requester(&request, &visitor), &system, &format, &id, limit.0)
        .await
        .map(|usage| Json(usage.into()))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct FormatUsageParams {
    /// Lists only cards of this type in `cards`.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// The most cards in each list.
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
}

/// List a format's most played cards and leaders
///
/// Decks count as they do for a card's usage.
#[utoipa::path(tag = "community", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "ensign"), FormatUsageParams),
    responses((status = 200, description = "The counts.", body = FormatUsage)),
)]
#[get("/formats/{id}/usage")]
async fn get_format_usage(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(FormatUsageParams { kind, limit }): Params<FormatUsageParams>,
) -> Result<Json<FormatUsage>> {
    let system = app.catalogues.with_format(&id).await?;
    let system = system.filter(|system| system.judge(&id, visitor.catalogue_viewer()).is_ok());
    let system = system.ok_or_else(|| Error::not_found("format"))?;
    if kind.as_ref().is_some_and(|kind| !system.catalogue().system().types.contains_key(kind)) {
        return Err(Error::parameter("type", "The format's system has no such type."));
    }
    discovery::format_usage(&app, &requester(&request, &visitor), &system, &id, kind.as_deref(), limit.0)
        .await
        .map(|usage| Json(usage.into()))
}

/// A list to suggest cards for. A whole deck may be sent; its other fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 3}]})))]
struct SuggestionRequest {
    format: String,
    cards: DeckList,
    /// Gives only cards of which the caller's collection has a copy, or only the others. It needs `decks:read`.
    #[schema(nullable = false)]
    owned: Option<bool>,
    #[serde(default)]
    #[schema(inline)]
    limit: Limit,
}

impl Input for SuggestionRequest {
    const ECHOED: &[&str] = DECK_FIELDS;
}

#[derive(Serialize, ToSchema)]
struct SuggestionList {
    /// The most played first, and then by id.
    items: Vec<Suggestion>,
    /// How many similar decks they are drawn from: at most 50.
    of: usize,
}

/// Suggest cards for a list
///
/// These are cards that the most similar legal public decks of the format play, that are candidates for the list,
/// and that it does not hold. A list that has a leader is offered no other.
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), request_body = SuggestionRequest, responses(
    (status = 200, description = "The cards.", body = SuggestionList),
    (status = 422, description = "`invalid_field` or `unknown_format`"),
))]
#[post("/decks/suggestions")]
pub(super) async fn suggest_cards(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    _: NoParams,
    Body(SuggestionRequest { format, cards, owned, limit }): Body<SuggestionRequest>,
) -> Result<Json<SuggestionList>> {
    let unsaved = Unsaved::open(&app, &visitor, format, None).await?;
    let among = collections::cards_if(&app, &visitor, unsaved.snapshot(), owned).await?;
    let Suggestions { played, of } =
        discovery::suggest(&app, &requester(&request, &visitor), unsaved, cards, among).await?;
    Ok(Json(SuggestionList { items: played.into_iter().take(limit.0).map(Suggestion::from).collect(), of }))
}
