//! A deck's revisions, the differences between decks, and forks.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpRequest, HttpResponse, get, post};
use quarterdeck_cards::advice::Diff;
use quarterdeck_cards::catalogue::Visibility;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::deck_json::{Deck, DeckPage, created, ok, revised};
use crate::api::http::{
    Conditional, Cursor, Idempotent, Input, NoParams, PageParams, Params, Routes, requester, rules,
};
use crate::auth::{Caller, Scope, Visitor};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::decks::{self, Comparison, Fork};

pub fn routes(config: &mut Routes) {
    config
        .service(list_deck_revisions)
        .service(get_deck_revision)
        .service(restore_deck_revision)
        .service(diff_decks)
        .service(fork_deck);
}

/// List a deck's revisions
///
/// Others than the owner see only those saved while the deck was shared.
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), PageParams),
    responses((status = 200, description = "The deck at each revision, newest first.", body = DeckPage)),
)]
#[get("/decks/{id}/revisions")]
async fn list_deck_revisions(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(params): Params<PageParams>,
) -> Result<Json<DeckPage>> {
    let before = Cursor::key(&params.cursor)?;
    let (revisions, next) = decks::revisions(
        &app,
        &requester(&request, &visitor),
        &visitor,
        id.into_inner(),
        before,
        params.limit.0,
    )
    .await?;
    let items = revisions.into_iter().map(Into::into).collect();
    Ok(Json(DeckPage { items, next_cursor: next.as_ref().map(Cursor::after), total: None }))
}

/// Read one revision of a deck
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), ("revision" = i32, Path, example = 1)),
    responses((status = 200, description = "The deck as it was, with a verdict by today's cards.", body = Deck)),
)]
#[get("/decks/{id}/revisions/{revision}")]
async fn get_deck_revision(
    app: Data<AppState>,
    visitor: Visitor,
    path: Path<(DeckId, i32)>,
    _: NoParams,
) -> Result<HttpResponse> {
    let (id, revision) = path.into_inner();
    let deck = decks::open_revision(&app, &visitor, id, Some(revision), Scope::DecksRead).await?;
    decks::judged(&app, deck).await.map(ok)
}

/// Restore a revision of a deck
///
/// Saves it again as the newest revision, so nothing is lost. The deck's visibility does not change.
#[utoipa::path(tag = "decks", security(("bearer" = ["decks:write"])),
    params(
        ("id" = String, Path),
        ("revision" = i32, Path, example = 1),
        ("If-Match" = Option<String>, Header),
        ("Idempotency-Key" = Option<String>, Header),
    ),
    responses(
        (status = 200, description = "The new revision.", body = Deck),
        (status = 204, description = "Saved. The deck is private, and the token lacks `decks:read`."),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`private_cards` or `idempotency_key_reused`"),
    ),
)]
#[post("/decks/{id}/revisions/{revision}/restore")]
async fn restore_deck_revision(
    app: Data<AppState>,
    caller: Caller,
    path: Path<(DeckId, i32)>,
    Conditional(expected): Conditional,
    _: NoParams,
    request: Idempotent<Nothing>,
) -> Result<HttpResponse> {
    let (id, revision) = path.into_inner();
    let key = request.key(&caller.user);
    decks::restore(&app, caller, id, revision, expected, key).await.map(revised)
}

#[derive(Deserialize, Validate)]
#[serde(deny_unknown_fields)]
struct Nothing {}

impl Input for Nothing {}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct DiffParams {
    /// Another deck to start from, in place of this one.
    #[param(value_type = Option<String>, example = "ensign-wolf-pack")]
    against: Option<DeckId>,
    /// The revision to start from: by default the one before `to`, or the newest of `against`.
    from: Option<i32>,
    /// The revision of this deck to arrive at; by default its newest.
    to: Option<i32>,
}

/// What turns one list into another.
#[derive(Serialize, ToSchema)]
struct DeckDiff {
    /// Null where there is no earlier revision, so that every card is an addition.
    #[schema(required)]
    from: Option<DeckRevisionId>,
    to: DeckRevisionId,
    #[serde(flatten)]
    #[schema(inline)]
    changes: Diff,
}

#[derive(Serialize, ToSchema)]
struct DeckRevisionId {
    deck: DeckId,
    revision: i32,
}

/// Compare a deck with an earlier revision, or with another deck
#[utoipa::path(tag = "decks", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), DiffParams),
    responses((status = 200, description = "The cards to add and to remove.", body = DeckDiff)),
)]
#[get("/decks/{id}/diff")]
async fn diff_decks(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(params): Params<DiffParams>,
) -> Result<Json<DeckDiff>> {
    let from = match (params.against, params.from) {
        (None, None) => None,
        (other, revision) => Some((other.unwrap_or_else(|| id.clone()), revision)),
    };
    let to = (id.into_inner(), params.to);
    let Comparison { from, to, changes } =
        decks::compare(&app, &requester(&request, &visitor), &visitor, from, to).await?;
    Ok(Json(DeckDiff {
        changes,
        from: from.map(|from| DeckRevisionId { deck: from.id, revision: from.revision }),
        to: DeckRevisionId { deck: to.id, revision: to.revision },
    }))
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "My Iron Wall"})))]
struct ForkInput {
    /// By default the parent's.
    #[validate(custom(function = rules::name))]
    #[schema(min_length = 1, max_length = 200)]
    name: Option<String>,
    /// `private` by default.
    #[schema(nullable = false)]
    visibility: Option<Visibility>,
    /// The parent's revision to copy; by default its newest.
    revision: Option<i32>,
}

impl Input for ForkInput {}

/// Fork a deck
///
/// Copies any deck that the caller can see into a new one of their own.
#[utoipa::path(tag = "decks", security(("bearer" = ["decks:write"])), request_body = Option<ForkInput>,
    params(("id" = String, Path, example = "ensign-iron-wall"), ("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 201, description = "The new deck.", body = Deck),
        (status = 409, description = "`quota_exceeded`"),
    ),
)]
#[post("/decks/{id}/fork")]
async fn fork_deck(
    app: Data<AppState>,
    caller: Caller,
    id: Path<DeckId>,
    _: NoParams,
    request: Idempotent<ForkInput>,
) -> Result<HttpResponse> {
    let key = request.key(&caller.user);
    let ForkInput { name, visibility, revision } = request.body;
    decks::fork(&app, caller, id.into_inner(), Fork { revision, name, visibility }, key).await.map(created)
}
