//! Finding cards by name or id, for editors.

use std::borrow::Cow;

use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, get, post};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::card_json::{Card, CardWriter};
use super::cards::CardPage;
use crate::api::http::{Body, Input, Limit, NoParams, Params, Routes, Tag};
use crate::auth::Visitor;
use crate::built_in::DEFAULT_SYSTEM;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::catalogue::{Lookup, look_up};

const SUGGESTIONS: usize = 20;
const MAX_TYPED_LENGTH: usize = 500;

pub fn routes(config: &mut Routes) {
    config.service(autocomplete_cards).service(look_up_cards);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct AutocompleteParams {
    /// `naval` if left out.
    #[param(example = "naval")]
    system: Option<String>,
    /// What has been typed so far.
    #[serde(default)]
    #[param(example = "harbr", max_length = 500)]
    q: String,
    /// The most suggestions to give; 20 if left out.
    #[param(value_type = Option<usize>, minimum = 1, maximum = 500)]
    limit: Option<Limit>,
}

/// Complete a card's name
///
/// Matches any part of a word, and forgives a typo from four letters on. Fan cards and withdrawn ones are
/// left out.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])), params(AutocompleteParams), responses(
    (status = 200, description = "The best matches first, in one page.", body = CardPage),
    (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    (status = 404, description = "`not_found`: there is no such system"),
))]
#[get("/cards/autocomplete")]
async fn autocomplete_cards(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    Params(AutocompleteParams { system, q, limit }): Params<AutocompleteParams>,
) -> Result<HttpResponse> {
    if q.chars().count() > MAX_TYPED_LENGTH {
        return Err(Error::parameter("q", format!("This is longer than {MAX_TYPED_LENGTH} characters.")));
    }
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(system.as_deref().unwrap_or(DEFAULT_SYSTEM), viewer).await?;
    let system = system.with_private_values_for(viewer);
    let indexes = system.names().complete(&q, limit.map_or(SUGGESTIONS, |limit| limit.0));
    let items = CardWriter::new(&system, viewer).each(indexes)?;
    Ok(Tag::of(&system, viewer)
        .json(&request, &CardPage { system: &system.row.id, total: items.len(), next_cursor: None, items }))
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"system": "naval", "ids": ["naval.harbor-sloop"], "names": ["gun punt"]})))]
struct CardLookup {
    /// Where `names` are looked up; `naval` if left out.
    system: Option<String>,
    /// Of any cards that the caller can see, in up to 20 systems.
    #[serde(default)]
    #[validate(length(max = 1000, message = "Give at most 1000."))]
    #[schema(max_items = 1000)]
    ids: Vec<String>,
    /// Whole names; case and accents do not matter. Each finds all of the system owner's cards in print
    /// that have it.
    #[serde(default)]
    #[validate(length(max = 1000, message = "Give at most 1000."))]
    #[schema(max_items = 1000)]
    names: Vec<String>,
}

impl Input for CardLookup {}

#[derive(Serialize, ToSchema)]
struct FoundCards<'a> {
    /// Each card once, in the order asked: `ids`, then `names`.
    #[schema(value_type = Vec<Card>)]
    items: Vec<Cow<'a, RawValue>>,
    /// The ids and names that found nothing, as they were sent.
    not_found: Vec<&'a str>,
}

/// Look up many cards by id or name
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])), request_body = CardLookup, responses(
    (status = 200, description = "What was found, and what was not.", body = FoundCards),
    (status = 404, description = "`not_found`: there is no such system"),
))]
#[post("/cards/lookup")]
async fn look_up_cards(
    app: Data<AppState>,
    visitor: Visitor,
    _: NoParams,
    Body(body): Body<CardLookup>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let home = body.system.as_deref().unwrap_or(DEFAULT_SYSTEM);
    let Lookup { cards, not_found } = look_up(&app, viewer, home, &body.ids, &body.names).await?;
    let items = cards.iter().map(|(system, index)| CardWriter::new(system, viewer).json(*index));
    Ok(HttpResponse::Ok().json(FoundCards { items: items.collect::<Result<_>>()?, not_found }))
}
