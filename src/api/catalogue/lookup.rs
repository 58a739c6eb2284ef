//! Finding cards by name or id, for editors.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, get, post};
use quarterdeck_cards::catalogue::system_of;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;
use validator::Validate;

use super::card_json::{Card, CardWriter};
use super::cards::CardPage;
use crate::api::http::{Body, Input, Limit, NoParams, Params, Tag};
use crate::auth::Visitor;
use crate::built_in::DEFAULT_SYSTEM;
use crate::error::{Error, Result};
use crate::service::AppState;

const SUGGESTIONS: usize = 20;
const MAX_TYPED_LENGTH: usize = 500;
/// Each may have to be loaded.
const MAX_SYSTEMS: usize = 20;
/// A name finds all of its namesakes, of which there can be any number.
const MAX_FOUND: usize = 10_000;

pub fn routes(config: &mut ServiceConfig) {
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
    let home = app.catalogues.system(body.system.as_deref().unwrap_or(DEFAULT_SYSTEM), viewer).await?;
    let home = home.with_private_values_for(viewer);
    let system_ids: BTreeSet<_> = body.ids.iter().map(|id| system_of(id)).collect();
    if system_ids.len() > MAX_SYSTEMS {
        return Err(Error::field(
            "invalid_field",
            "/ids",
            format!("Ask of at most {MAX_SYSTEMS} systems at once."),
        ));
    }
    let mut systems = BTreeMap::new();
    for id in system_ids {
        let system = app.catalogues.get(id).await?.filter(|system| system.is_visible_to(viewer));
        systems.extend(system.map(|system| (id, system.with_private_values_for(viewer))));
    }
    let by_id = body.ids.iter().map(|id| {
        let found = systems
            .get(system_of(id))
            .and_then(|system| Some((system, system.catalogue().find(id, viewer)?)));
        (id, Vec::from_iter(found))
    });
    let by_name = body.names.iter().map(|name| {
        let official = home.catalogue().named(name).filter(|index| home.catalogue().is_official(*index));
        (name, official.map(|index| (&home, index)).collect())
    });
    let mut found = FoundCards { items: Vec::new(), not_found: Vec::new() };
    let mut seen = HashSet::new();
    let mut matches = 0;
    for (wanted, cards) in by_id.chain(by_name) {
        matches += cards.len();
        if matches > MAX_FOUND {
            let message = format!("These names find more than {MAX_FOUND} cards. Search instead.");
            return Err(Error::field("invalid_field", "/names", message));
        } else if cards.is_empty() {
            found.not_found.push(wanted);
        }
        for (system, index) in cards {
            if seen.insert(&system.catalogue().card(index).id) {
                found.items.push(CardWriter::new(system, viewer).json(index)?);
            }
        }
    }
    Ok(HttpResponse::Ok().json(found))
}
