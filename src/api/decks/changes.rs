//! The feed by which an editor keeps its copy of a user's decks in step.

use actix_web::http::header;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, get};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::deck_json::Deck;
use crate::api::http::{Cursor, Limit, Params, Routes, requester};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Result};
use crate::ids::{DeckId, Username};
use crate::service::AppState;
use crate::service::decks::{self, ChangePage, Position};

const DEFAULT_LIMIT: usize = 200;

pub fn routes(config: &mut Routes) {
    config.service(list_deck_changes);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct FeedParams {
    /// The `cursor` of the last answer. Left out, the answer is all of the caller's decks.
    #[param(value_type = Option<String>)]
    since: Option<Cursor>,
    /// The most decks and deletions to give; 200 if left out.
    #[param(value_type = Option<usize>, minimum = 1, maximum = 500)]
    limit: Option<Limit>,
}

/// What has happened to the caller's decks since a cursor.
#[derive(Serialize, ToSchema)]
struct DeckChanges {
    /// The decks that were created or saved, each once, as they are now.
    items: Vec<Deck>,
    /// The ids of the decks that were deleted.
    deleted: Vec<DeckId>,
    /// Store it with the decks, and pass it as `since` next time.
    #[schema(value_type = String)]
    cursor: Cursor,
    /// Whether more changes are waiting. If so, ask again at once.
    more: bool,
}

/// List what has changed in the caller's decks
///
/// It misses no save or deletion, whatever is written meanwhile and on whichever node. `verdict`, `leaders`,
/// `likes`, `comments` and `comments_closed` change without a save, and bring no deck here.
#[utoipa::path(tag = "decks", security(("bearer" = ["decks:read"])), params(FeedParams), responses(
    (status = 200, description = "The changes, oldest first.", body = DeckChanges),
    (status = 409, description = "`conflict`: ask again"),
    (status = 422, description = "`unknown_cursor`: start again without `since`"),
))]
#[get("/decks/changes")]
async fn list_deck_changes(
    app: Data<AppState>,
    request: HttpRequest,
    caller: Caller,
    Params(FeedParams { since, limit }): Params<FeedParams>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::DecksRead)?.clone();
    let since = position(&since, &user)?;
    let requester = requester(&request, &caller.clone().into());
    let limit = limit.map_or(DEFAULT_LIMIT, |limit| limit.0);
    let ChangePage { saved, deleted, next, has_more } =
        decks::changed_since(&app, &requester, caller, since, limit).await?;
    let changes = DeckChanges {
        items: saved.into_iter().map(Into::into).collect(),
        deleted,
        cursor: Cursor::after(&(user, next)),
        more: has_more,
    };
    Ok(HttpResponse::Ok().insert_header((header::CACHE_CONTROL, "no-store")).json(changes))
}

/// A cursor names its user, so that an editor that changes accounts cannot skip decks unawares.
fn position(since: &Option<Cursor>, user: &Username) -> Result<Option<Position>> {
    match Cursor::key::<(Username, Position)>(since) {
        Ok(None) => Ok(None),
        Ok(Some((owner, position))) if owner == *user => Ok(Some(position)),
        _ => Err(Error::parameter("since", "This is no `cursor` of this user's changes.")),
    }
}
