//! Finding decks.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, get};
use quarterdeck_cards::text::{MAX_NAME_LENGTH, check_prose};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::deck_json::DeckPage;
use crate::api::http::{Cursor, Limit, Params, requester};
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::Username;
use crate::service::AppState;
use crate::service::decks::{self, Filter, ListScope};

const MAX_CARDS: usize = 10;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_decks);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct DeckParams {
    /// The caller's own decks, of any visibility, in place of the public ones.
    #[serde(default)]
    mine: bool,
    /// Only the built-in decks, or none of them.
    starter: Option<bool>,
    system: Option<String>,
    format: Option<String>,
    /// A username.
    author: Option<String>,
    /// Up to ten card ids, separated by commas. A deck has to hold them all.
    card: Option<String>,
    tag: Option<String>,
    /// Words in the deck's name.
    #[param(max_length = 200)]
    q: Option<String>,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

/// Find decks
///
/// Public decks, or with `mine` the caller's own, most recently saved first. `total` is null.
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
    let scope = if params.mine {
        ListScope::Own(visitor.signed_in()?.require(Scope::DecksRead)?.clone())
    } else {
        ListScope::Public
    };
    let cards: Vec<_> =
        params.card.iter().flat_map(|ids| ids.split(',')).map(|id| id.trim().to_owned()).collect();
    if cards.len() > MAX_CARDS {
        return Err(Error::parameter("card", format!("Name at most {MAX_CARDS} cards.")));
    }
    check_prose(params.q.as_deref().unwrap_or_default(), MAX_NAME_LENGTH)
        .map_err(|cause| Error::parameter("q", cause))?;
    let filter = Filter {
        scope,
        is_starter: params.starter,
        author: params.author.map(|name| Username(name.to_ascii_lowercase())),
        system: params.system,
        format: params.format,
        words: params.q,
        cards,
        tags: params.tag.into_iter().collect(),
    };
    let (decks, next) = decks::search(
        &app,
        &requester(&request, &visitor),
        &visitor,
        filter,
        Cursor::key(&params.cursor)?,
        params.limit.0,
    )
    .await?;
    let items = decks.into_iter().map(Into::into).collect();
    Ok(Json(DeckPage { items, next_cursor: next.as_ref().map(Cursor::after), total: None }))
}
