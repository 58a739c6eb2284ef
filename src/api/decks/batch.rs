//! Verdicts on many lists in one request.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, post};
use quarterdeck_cards::deck::{DeckList, Verdict};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::Validate;

use super::deck_json::FIELDS;
use crate::api::http::{Body, Input, NoParams, Object, Problem, Routes, requester};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;
use crate::service::decks::batch;

pub fn routes(config: &mut Routes) {
    config.service(validate_decks);
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"lists": [
    {"format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 4}]},
    {"format": "captain", "cards": []},
]})))]
struct ListBatch {
    /// In the formats of up to 20 systems.
    #[schema(value_type = Vec<BatchList>, max_items = 500)]
    lists: Vec<Object<BatchList>>,
}

impl Input for ListBatch {}

/// A list to judge. A whole deck may be sent; its other fields are ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
struct BatchList {
    format: String,
    cards: DeckList,
}

impl Input for BatchList {
    const ECHOED: &[&str] = FIELDS;
}

#[derive(Serialize, ToSchema)]
struct BatchVerdicts {
    /// One for each list, in order.
    items: Vec<BatchVerdict>,
}

/// What `POST /decks/validate` would answer for one list. It has one of the two fields.
#[derive(Serialize, ToSchema)]
struct BatchVerdict {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    verdict: Option<Verdict>,
    /// Why the list was not judged: `unknown_format`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    problem: Option<Problem>,
}

/// Judge many lists
///
/// A list whose format is unknown gets a `problem`, and the others still get their verdicts.
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), request_body = ListBatch, responses(
    (status = 200, description = "The verdicts.", body = BatchVerdicts),
))]
#[post("/decks/validate/batch")]
async fn validate_decks(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    _: NoParams,
    Body(ListBatch { lists }): Body<ListBatch>,
) -> Result<Json<BatchVerdicts>> {
    let lists = lists.into_iter().map(|Object(list)| (list.format, list.cards)).collect();
    let outcomes = batch::judge(&app, &requester(&request, &visitor), &visitor, lists).await?;
    let item = |outcome: Result<Verdict>| BatchVerdict {
        problem: outcome.as_ref().err().map(Problem::from),
        verdict: outcome.ok(),
    };
    Ok(Json(BatchVerdicts { items: outcomes.into_iter().map(item).collect() }))
}
