//! Searching and reading cards.

use std::borrow::Cow;

use actix_web::http::header::ContentType;
use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse, get};
use quarterdeck_cards::catalogue::{CardId, CardIndex, CardSet, Face, Viewer};
use quarterdeck_cards::query::{Found, QueryError, Search, SearchError};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::card_json::{Card, CardWriter};
use crate::api::http::{
    Cursor, Limit, NoParams, PageParams, Params, Routes, Tag, json_tagged_by_body, page_by_key, page_of,
};
use crate::auth::Visitor;
use crate::built_in::DEFAULT_SYSTEM;
use crate::error::{Error, Evidence, Kind, Result};
use crate::service::catalogue::{self, LoadedSystem};
use crate::service::{AppState, collections};
use crate::time::Timestamp;

pub fn routes(config: &mut Routes) {
    config.service(search_cards).service(get_card).service(list_card_revisions);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct SearchParams {
    /// The system to search; `naval` if left out.
    #[param(example = "naval")]
    system: Option<String>,
    /// Bare words, `"phrases"`, `field:value`, `= != < <= > >=`, `~=` for a part, `has:field`, `-` for not, `or` and brackets.
    #[serde(default)]
    #[param(example = "type:ship rank<=2", max_length = 500)]
    q: String,
    /// Up to three fields, such as `release,set,number`, each with `-` for descending. The default is `name`.
    #[serde(default)]
    #[param(example = "-attack")]
    sort: String,
    /// Only cards of which the caller's collection has a copy, or only the others. It needs `decks:read`.
    owned: Option<bool>,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

/// One page of cards.
#[derive(Serialize, ToSchema)]
pub struct CardPage<'a> {
    /// The system that was searched, which is `naval` if the request named none.
    pub system: &'a str,
    #[schema(value_type = Vec<Card>)]
    pub items: Vec<Cow<'a, RawValue>>,
    /// Pass it as `cursor` to get the next page; null on the last.
    #[schema(required, value_type = Option<String>)]
    pub next_cursor: Option<Cursor>,
    /// How many cards match.
    pub total: usize,
}

/// Growing a buffer to a page's size would cost as much as the search.
pub fn page_json(page: &impl Serialize, cards: &[Cow<RawValue>]) -> Result<Vec<u8>> {
    let mut json = Vec::with_capacity(cards.iter().map(|card| card.get().len() + 1).sum::<usize>() + 256);
    serde_json::to_writer(&mut json, page).map_err(Error::internal)?;
    Ok(json)
}

/// Search a system's cards
///
/// The whole query is first tried as a name, so a pasted name finds its card, at the top. Fan cards and
/// withdrawn ones appear only where the query asks for them with `set:`, `id:` or `legal:`.
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])), params(SearchParams), responses(
    (status = 200, description = "The matching cards.", body = CardPage),
    (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    (status = 400, description = "`invalid_query`, with its `position` and perhaps a `suggestion`; or `invalid_parameter`"),
    (status = 404, description = "`not_found`: there is no such system"),
))]
#[get("/cards")]
async fn search_cards(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    Params(params): Params<SearchParams>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let system = app.catalogues.system(params.system.as_deref().unwrap_or(DEFAULT_SYSTEM), viewer).await?;
    let system = system.with_private_values_for(viewer);
    let search = Search {
        query: &params.q,
        sort: &params.sort,
        after: card_at(&params.cursor, &system, viewer)?,
        limit: params.limit.0,
        viewer,
    };
    let among = collections::cards_if(&app, &visitor, system.snapshot(), params.owned).await?;
    let (found, next_cursor) = run_search(&system, &search, among.as_ref())?;
    let tag = tag_of(&system, &found.cards, found.total, viewer)?;
    if let Some(unchanged) = tag.not_modified(&request) {
        return Ok(unchanged);
    }
    let items = CardWriter::new(&system, viewer).each(found.cards)?;
    let page = CardPage { system: &system.row.id, items, next_cursor, total: found.total };
    Ok(tag.ok().insert_header(ContentType::json()).body(page_json(&page, &page.items)?))
}

/// The last card of the page before.
pub fn card_at(cursor: &Option<Cursor>, system: &LoadedSystem, viewer: Viewer) -> Result<Option<CardIndex>> {
    let id = Cursor::key::<String>(cursor)?;
    id.map(|id| system.catalogue().find(&id, viewer).ok_or_else(Cursor::invalid)).transpose()
}

/// One page, and the cursor of the next.
pub fn run_search(
    system: &LoadedSystem,
    search: &Search,
    among: Option<&CardSet>,
) -> Result<(Found, Option<Cursor>)> {
    let found = system.search_among(search, among, system.date).map_err(|error| match error {
        SearchError::Query(error) => query_error("invalid_query", "q", error),
        SearchError::Sort(error) => query_error("invalid_parameter", "sort", error),
    })?;
    let last = found.cards.last().filter(|_| found.has_more);
    let next_cursor = last.map(|last| Cursor::after(&system.catalogue().card(*last).id));
    Ok((found, next_cursor))
}

pub fn query_error(code: &'static str, parameter: &str, error: QueryError) -> Error {
    let problem = Error::field(code, format!("/{parameter}"), error.to_string()).of_kind(Kind::Malformed);
    let evidence =
        Evidence { position: Some(error.position), suggestion: error.suggestion, ..problem.evidence.clone() };
    problem.with(evidence)
}

/// The tag of an answer that holds these cards. A fan's edit moves it only if it changes the answer.
fn tag_of(system: &LoadedSystem, cards: &[CardIndex], total: usize, viewer: Viewer<'_>) -> Result<Tag> {
    let (fan_cards, official): (Vec<_>, Vec<_>) =
        cards.iter().partition(|card| system.catalogue().is_fan_card(**card));
    let fan_cards = CardWriter::new(system, viewer).each(fan_cards)?;
    let fan_cards: Vec<_> = fan_cards.iter().map(|json| json.get()).collect();
    Ok(Tag::of_inputs((&system.row, system.date, total, official, fan_cards), viewer))
}

/// Read a card
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval.harbor-sloop")),
    responses(
        (status = 200, description = "The card, even if it has been withdrawn.", body = Card),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/cards/{id}")]
async fn get_card(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    _: NoParams,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let (system, index) = app.catalogues.card(&id, viewer).await?;
    let system = system.with_private_values_for(viewer);
    let tag = tag_of(&system, &[index], 1, viewer)?;
    let json = CardWriter::new(&system, viewer).json(index)?;
    Ok(tag
        .not_modified(&request)
        .unwrap_or_else(|| tag.ok().insert_header(ContentType::json()).body(json.get().to_owned())))
}

/// What a card said from one moment on.
#[derive(Serialize, ToSchema)]
pub struct CardRevision {
    id: CardId,
    revision: i32,
    #[serde(flatten)]
    #[schema(inline)]
    face: Face,
    /// The version of the system that brought the revision; for a fan card, that of its author's work there.
    catalogue_version: i64,
    created_at: Timestamp,
}

page_of!(CardRevisionPage, CardRevision);

/// List a card's revisions
#[utoipa::path(tag = "catalogue", security((), ("bearer" = ["catalogue:read"])),
    params(("id" = String, Path, example = "naval.harbor-sloop"), PageParams),
    responses(
        (status = 200, description = "Newest first.", body = CardRevisionPage),
        (status = 304, description = "Nothing has changed since the ETag in `If-None-Match`."),
    ),
)]
#[get("/cards/{id}/revisions")]
async fn list_card_revisions(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<String>,
    Params(PageParams { limit, cursor }): Params<PageParams>,
) -> Result<HttpResponse> {
    let viewer = visitor.catalogue_viewer();
    let (system, _) = app.catalogues.card(&id, viewer).await?;
    let system = system.with_private_values_for(viewer);
    let card = CardId::from(id.as_str());
    let revisions =
        catalogue::card_revisions(&app, system, card.clone()).await?.into_iter().map(|revision| {
            CardRevision {
                id: card.clone(),
                revision: revision.number,
                face: revision.content,
                catalogue_version: revision.version,
                created_at: revision.created_at,
            }
        });
    let total = Some(revisions.len());
    let (items, next_cursor) = page_by_key(revisions.collect(), limit, &cursor, |item| item.revision)?;
    json_tagged_by_body(&request, &CardRevisionPage { items, next_cursor, total }, viewer)
}
