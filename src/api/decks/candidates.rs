//! The cards that a deck may take.

use std::borrow::Cow;

use actix_web::http::header::ContentType;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, post};
use quarterdeck_cards::advice::{self, Costs};
use quarterdeck_cards::catalogue::{CardSet, Viewer};
use quarterdeck_cards::deck::DeckList;
use quarterdeck_cards::query::Search;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;
use validator::Validate;

use super::advice::run_advice;
use super::deck_json::FIELDS;
use crate::api::catalogue::card_json::{Card, CardWriter};
use crate::api::catalogue::cards::{card_at, page_json, run_search};
use crate::api::http::{Body, Cursor, Input, Limit, NoParams, Routes};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::catalogue::LoadedSystem;
use crate::service::{AppState, collections};

pub fn routes(config: &mut Routes) {
    config.service(list_candidates);
}

/// A list, and a search among the cards that it may take. A whole deck may be sent; its other fields are
/// ignored.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"format": "ensign", "cards": [], "q": "type:ship rank<=2"})))]
struct CandidateSearch {
    format: String,
    cards: DeckList,
    /// A query, as in `GET /cards`.
    #[schema(max_length = 500)]
    q: Option<String>,
    /// Up to three fields, separated by commas, each with `-` for descending. The default is `name`.
    sort: Option<String>,
    #[serde(default)]
    #[schema(inline)]
    limit: Limit,
    #[schema(value_type = Option<String>)]
    cursor: Option<Cursor>,
    /// Gives only cards that may be in this zone, and tries them there instead of in their default one.
    zone: Option<String>,
    /// Gives only cards of which the caller's collection has a copy, or only the others. It needs `decks:read`.
    #[schema(nullable = false)]
    owned: Option<bool>,
    /// Whether to work out `costs`.
    #[serde(default)]
    costs: bool,
    /// Adds `types` to the answer.
    #[serde(default)]
    types: bool,
}

impl Input for CandidateSearch {
    const ECHOED: &[&str] = FIELDS;
}

/// One page of the cards that a list may take.
#[derive(Serialize, ToSchema)]
struct CandidatePage<'a> {
    #[schema(value_type = Vec<Card>)]
    items: Vec<Cow<'a, RawValue>>,
    /// Pass it as `cursor` to get the next page; null on the last.
    #[schema(required, value_type = Option<String>)]
    next_cursor: Option<Cursor>,
    /// How many candidates match.
    total: usize,
    /// Only if asked for. By card id and then by code, what one more copy would add to the list's budgets.
    /// Budgets of one code are added up, and a code that is left out costs 0. A card that is left out was not
    /// worked out; ask for a smaller page.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, BTreeMap<String, i64>>>, nullable = false)]
    costs: Option<Costs>,
    /// Only if asked for. The types of which there is a candidate, whatever `q` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    types: Option<Vec<String>>,
}

/// Search the cards that a list may take
///
/// A candidate is a card of the format's pool that no `forbid` would bar from this list, given its anchors and
/// allowances. Counts, sums, copy limits and warnings exclude no card.
#[utoipa::path(tag = "workshop", security((), ("bearer" = ["catalogue:read"])), request_body = CandidateSearch, responses(
    (status = 200, description = "The matching candidates.", body = CandidatePage),
    (status = 400, description = "`invalid_query`, with its `position` and perhaps a `suggestion`; or `invalid_parameter`"),
    (status = 422, description = "`invalid_field` or `unknown_format`"),
))]
#[post("/decks/candidates")]
async fn list_candidates(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    _: NoParams,
    Body(search): Body<CandidateSearch>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.for_format(&search.format).await?;
    let is_quick = system.judge(&search.format, viewer)?.is_quick(&search.cards) && !search.costs;
    let among = collections::cards_if(&app, &visitor, system.snapshot(), search.owned).await?;
    let viewer = viewer.name().map(str::to_owned);
    let page = move || search.page(&system, viewer.as_deref().into(), among.as_ref());
    let json = run_advice(&app, &request, &visitor, is_quick, page).await?;
    Ok(HttpResponse::Ok().insert_header(ContentType::json()).body(json))
}

impl CandidateSearch {
    fn page(&self, system: &LoadedSystem, viewer: Viewer, among: Option<&CardSet>) -> Result<Vec<u8>> {
        let judge = system.judge(&self.format, viewer)?;
        let catalogue = judge.catalogue();
        let zone = self.zone.as_ref().map(|zone| catalogue.system().require_zone(zone)).transpose()?;
        let search = Search {
            query: self.q.as_deref().unwrap_or_default(),
            sort: self.sort.as_deref().unwrap_or_default(),
            after: card_at(&self.cursor, system, viewer)?,
            limit: self.limit.0,
            viewer,
        };
        let mut candidates = judge.candidate_cards(&self.cards, zone);
        among.into_iter().for_each(|among| candidates.intersect_with(among));
        let (found, next_cursor) = run_search(system, &search, Some(&candidates))?;
        let page = CandidatePage {
            next_cursor,
            total: found.total,
            costs: self.costs.then(|| advice::costs(&judge, &self.cards, &found.cards, zone)),
            types: self.types.then(|| judge.candidate_types(&self.cards, zone)),
            items: CardWriter::new(system, viewer).each(found.cards)?,
        };
        page_json(&page, &page.items)
    }
}
