//! Verdicts on many lists in one request.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, post};
use quarterdeck_cards::deck::{DeckList, Verdict};
use quarterdeck_cards::json::FieldError;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;
use validator::Validate;

use super::deck_json::FIELDS;
use crate::api::http::{Body, Input, NoParams, Object, Problem, requester};
use crate::auth::Visitor;
use crate::error::{Error, Kind, Result};
use crate::service::AppState;
use crate::service::decks::Unsaved;

const MAX_LISTS: usize = 500;
/// Each may have to be loaded.
const MAX_SYSTEMS: usize = 20;
/// Violations and warnings in one answer, which bounds its size.
const MAX_VIOLATIONS: usize = 100_000;
/// How many lists are judged before another user's work gets a turn.
const LISTS_IN_A_TURN: usize = 25;

pub fn routes(config: &mut ServiceConfig) {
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
    if lists.len() > MAX_LISTS {
        return Err(too_much(format!("Send at most {MAX_LISTS} lists at once.")));
    }
    let requester = requester(&request, &visitor);
    let mut waiting = with_formats(&app, &visitor, lists).await?.into_iter();
    let mut items = Vec::with_capacity(waiting.len());
    let mut violations = 0;
    while waiting.len() > 0 {
        let turn: Vec<_> = waiting.by_ref().take(LISTS_IN_A_TURN).collect();
        let judged: Vec<_> =
            app.advising.run(&requester, move || turn.into_iter().map(judge).collect()).await?;
        let verdicts = judged.iter().filter_map(|item| item.verdict.as_ref());
        violations +=
            verdicts.map(|verdict| verdict.violations.len() + verdict.warnings.len()).sum::<usize>();
        if violations > MAX_VIOLATIONS {
            return Err(too_much(format!(
                "These lists have over {MAX_VIOLATIONS} violations. Send fewer at once."
            )));
        }
        items.extend(judged);
    }
    Ok(Json(BatchVerdicts { items }))
}

/// A list, and its format or why it has none.
type Task = (DeckList, Result<Arc<Unsaved>>);

/// Opens each format once, so that its lists are judged by one version of the catalogue.
async fn with_formats(app: &AppState, visitor: &Visitor, lists: Vec<Object<BatchList>>) -> Result<Vec<Task>> {
    let mut formats = HashMap::new();
    let mut systems = HashSet::new();
    let mut tasks = Vec::with_capacity(lists.len());
    for Object(BatchList { format, cards }) in lists {
        if !formats.contains_key(&format) {
            let opened = Unsaved::open(app, visitor, format.clone(), None).await;
            match &opened {
                Ok(unsaved) => drop(systems.insert(unsaved.judge()?.catalogue().id().clone())),
                Err(error) if error.kind == Kind::Invalid => {}
                Err(error) => return Err(error.clone()),
            }
            if systems.len() > MAX_SYSTEMS {
                return Err(too_much(format!("Send lists of at most {MAX_SYSTEMS} systems at once.")));
            }
            formats.insert(format.clone(), opened.map(Arc::new));
        }
        tasks.push((cards, formats[&format].clone()));
    }
    Ok(tasks)
}

fn judge((cards, format): Task) -> Result<BatchVerdict> {
    Ok(match format {
        Ok(format) => BatchVerdict { verdict: Some(format.judge()?.verdict(&cards)), problem: None },
        Err(error) => BatchVerdict { verdict: None, problem: Some(Problem::from(&error)) },
    })
}

fn too_much(message: String) -> Error {
    FieldError::new("/lists", message).into()
}
