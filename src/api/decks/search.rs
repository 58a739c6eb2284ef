//! Finding decks.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpRequest, get};
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_prose};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::deck_json::DeckPage;
use crate::api::http::{Cursor, Limit, PageParams, Params, Routes, requester, same_variants};
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::{DeckId, Username};
use crate::service::AppState;
use crate::service::decks::{self, Filter, ListScope, Sort, SortKey};
use crate::service::discovery::Conditions;

const MAX_CARDS: usize = 10;
const SIMILAR_DECKS: usize = 10;

pub fn routes(config: &mut Routes) {
    config.service(list_decks).service(list_deck_forks).service(list_similar_decks);
}

/// The order of a list of decks, greatest first. Decks with as many likes go by `created`.
#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum DeckSort {
    #[default]
    Updated,
    Created,
    Likes,
}

same_variants!(DeckSort, Sort: Updated, Created, Likes);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct DeckParams {
    /// The caller's own decks, of any visibility, in place of the public ones.
    #[serde(default)]
    mine: bool,
    /// The shared decks that the caller likes, in place of the public ones.
    #[serde(default)]
    liked: bool,
    /// Only the built-in decks, or none of them.
    starter: Option<bool>,
    system: Option<String>,
    format: Option<String>,
    /// A username.
    author: Option<String>,
    /// Up to ten card ids, separated by commas. A deck has to hold them all.
    card: Option<String>,
    /// Up to ten card ids, separated by commas. A deck has to hold none of them.
    without: Option<String>,
    /// A card id that has to be among the deck's `leaders`.
    leader: Option<String>,
    /// Only the decks that are legal today, or only the others.
    legal: Option<bool>,
    tag: Option<String>,
    /// Words in the deck's name.
    #[param(max_length = 200)]
    q: Option<String>,
    /// `updated` by default.
    #[serde(default)]
    #[param(inline)]
    sort: DeckSort,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

/// Find decks
///
/// Public decks, or with `mine` the caller's own, the greatest of `sort` first. `total` is null. A page may be short
/// or empty and still have a `next_cursor`, as when few of all systems' decks are `legal`.
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])), params(DeckParams), responses(
    (status = 200, description = "The decks, each with its verdict.", body = DeckPage),
))]
#[get("/decks")]
async fn list_decks(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    Params(params): Params<DeckParams>,
) -> Result<Json<DeckPage>> {
    let user = || visitor.signed_in()?.require(Scope::DecksRead).cloned();
    let scope = match (params.mine, params.liked) {
        (true, true) => return Err(Error::parameter("liked", "It cannot be given beside `mine`.")),
        (true, false) => ListScope::Own(user()?),
        (false, true) => ListScope::Liked(user()?),
        (false, false) => ListScope::Public,
    };
    check_prose(params.q.as_deref().unwrap_or_default(), MAX_NAME_LENGTH)
        .map_err(|cause| Error::parameter("q", cause))?;
    let filter = Filter {
        scope,
        is_starter: params.starter,
        author: params.author.map(|name| Username(name.to_ascii_lowercase())),
        system: params.system,
        format: params.format,
        words: params.q,
        cards: card_ids("card", params.card)?,
        without: card_ids("without", params.without)?,
        tags: params.tag.into_iter().collect(),
        sort: params.sort.into(),
    };
    let conditions = Conditions { is_legal: params.legal, leader: params.leader };
    let page = PageParams { limit: params.limit, cursor: params.cursor };
    find(&app, &request, &visitor, filter, conditions, page).await
}

fn card_ids(parameter: &str, list: Option<String>) -> Result<Vec<String>> {
    let cards: Vec<_> = list.iter().flat_map(|ids| ids.split(',')).map(|id| id.trim().to_owned()).collect();
    if cards.len() > MAX_CARDS {
        return Err(Error::parameter(parameter, format!("Name at most {MAX_CARDS} cards.")));
    }
    Ok(cards)
}

async fn find(
    app: &AppState,
    request: &HttpRequest,
    visitor: &Visitor,
    filter: Filter,
    conditions: Conditions,
    PageParams { limit, cursor }: PageParams,
) -> Result<Json<DeckPage>> {
    let sort = filter.sort;
    let after = match Cursor::key::<(Sort, SortKey)>(&cursor)? {
        Some((other, _)) if other != sort => return Err(Cursor::invalid()),
        after => after.map(|(_, key)| key),
    };
    let requester = requester(request, visitor);
    let (decks, next) = decks::search(app, &requester, visitor, filter, conditions, after, limit.0).await?;
    let items = decks.into_iter().map(Into::into).collect();
    Ok(Json(DeckPage { items, next_cursor: next.map(|key| Cursor::after(&(sort, key))), total: None }))
}

/// List a deck's public forks
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), PageParams),
    responses((status = 200, description = "The most recently saved first.", body = DeckPage)),
)]
#[get("/decks/{id}/forks")]
async fn list_deck_forks(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(page): Params<PageParams>,
) -> Result<Json<DeckPage>> {
    let filter = Filter { scope: ListScope::Forks(id.into_inner()), ..Filter::default() };
    find(&app, &request, &visitor, filter, Conditions::default(), page).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct SimilarParams {
    /// The most decks to give; 10 if left out.
    #[param(value_type = Option<usize>, minimum = 1, maximum = 500)]
    limit: Option<Limit>,
}

/// Find decks like a deck
///
/// The legal public decks of its format that have the greatest share of their cards in common with it. Its author's
/// copies of it are left out.
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), SimilarParams),
    responses((status = 200, description = "The nearest first, in one page.", body = DeckPage)),
)]
#[get("/decks/{id}/similar")]
async fn list_similar_decks(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(SimilarParams { limit }): Params<SimilarParams>,
) -> Result<Json<DeckPage>> {
    let limit = limit.map_or(SIMILAR_DECKS, |limit| limit.0);
    let decks =
        decks::similar(&app, &requester(&request, &visitor), &visitor, id.into_inner(), limit).await?;
    Ok(Json(DeckPage { total: None, items: decks.into_iter().map(Into::into).collect(), next_cursor: None }))
}
