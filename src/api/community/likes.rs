//! Liking a deck.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpResponse, delete, get, put};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::http::{NoParams, Routes};
use crate::auth::Caller;
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::community::likes;

pub fn routes(config: &mut Routes) {
    config.service(get_like).service(like_deck).service(unlike_deck);
}

#[derive(Serialize, ToSchema)]
struct Like {
    liked: bool,
}

/// See whether you like a deck
#[utoipa::path(tag = "community", security(("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall")),
    responses((status = 200, description = "Whether the caller does.", body = Like)),
)]
#[get("/decks/{id}/like")]
async fn get_like(app: Data<AppState>, caller: Caller, id: Path<DeckId>, _: NoParams) -> Result<Json<Like>> {
    Ok(Json(Like { liked: likes::is_liked(&app, caller, id.into_inner()).await? }))
}

/// Like a deck
///
/// A user counts once in the deck's `likes`, however often this is sent. Nobody is told who likes a deck.
#[utoipa::path(tag = "community", security(("bearer" = ["decks:write"])),
    params(("id" = String, Path, example = "ensign-iron-wall")),
    responses(
        (status = 204, description = "The caller likes it."),
        (status = 409, description = "`deck_private` or `quota_exceeded`"),
    ),
)]
#[put("/decks/{id}/like")]
async fn like_deck(
    app: Data<AppState>,
    caller: Caller,
    id: Path<DeckId>,
    _: NoParams,
) -> Result<HttpResponse> {
    likes::like(&app, caller, id.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Undo a like
#[utoipa::path(tag = "community", security(("bearer" = ["decks:write"])),
    params(("id" = String, Path, example = "ensign-iron-wall")),
    responses((status = 204, description = "The caller does not like it.")),
)]
#[delete("/decks/{id}/like")]
async fn unlike_deck(
    app: Data<AppState>,
    caller: Caller,
    id: Path<DeckId>,
    _: NoParams,
) -> Result<HttpResponse> {
    likes::unlike(&app, caller, id.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}
