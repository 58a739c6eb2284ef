//! Comments on a deck.

use actix_web::web::{Data, Json, Path};
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, post};
use quarterdeck_cards::text::{check_prose, fold};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::{Validate, ValidationError};

use crate::api::http::{
    Body, Cursor, Idempotent, Input, NoParams, PageParams, Params, Routes, page_of, requester, rules,
};
use crate::auth::{Caller, Scope, Visitor};
use crate::error::Result;
use crate::ids::{CommentId, DeckId, Username};
use crate::service::AppState;
use crate::service::community::comments::{self, Page, Shown};
use crate::time::Timestamp;

const MAX_LENGTH: usize = 4000;

pub fn routes(config: &mut Routes) {
    config
        .service(list_comments)
        .service(post_comment)
        .service(change_comment_settings)
        .service(delete_comment);
}

#[derive(Serialize, ToSchema)]
pub struct Comment {
    id: CommentId,
    deck: DeckId,
    author: Username,
    /// In Markdown, as it was written.
    text: String,
    /// As in a write-up, but without tables.
    html: String,
    created_at: Timestamp,
}

page_of!(CommentPage, Comment);

impl From<Shown> for Comment {
    fn from((comment, html): Shown) -> Self {
        let comments::Comment { id, deck_id, author_id, body, created_at } = comment;
        Self { id, deck: deck_id, author: author_id, text: body, html, created_at }
    }
}

/// List a deck's comments
#[utoipa::path(tag = "community", security((), ("bearer" = ["decks:read"])),
    params(("id" = String, Path, example = "ensign-iron-wall"), PageParams),
    responses((status = 200, description = "Oldest first.", body = CommentPage)),
)]
#[get("/decks/{id}/comments")]
async fn list_comments(
    app: Data<AppState>,
    request: HttpRequest,
    visitor: Visitor,
    id: Path<DeckId>,
    Params(PageParams { limit, cursor }): Params<PageParams>,
) -> Result<Json<CommentPage>> {
    let requester = requester(&request, &visitor);
    let Page { comments, has_more, total } =
        comments::list(&app, &requester, &visitor, id.into_inner(), Cursor::key(&cursor)?, limit.0).await?;
    let next_cursor =
        comments.last().filter(|_| has_more).map(|(last, _)| Cursor::after(&(last.created_at, &last.id)));
    Ok(Json(CommentPage {
        items: comments.into_iter().map(Into::into).collect(),
        next_cursor,
        total: Some(total),
    }))
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"text": "Have you tried [[Gun Brig]]?"})))]
struct CommentInput {
    /// Markdown, with `[[Card]]` links.
    #[validate(custom(function = check_text))]
    #[schema(min_length = 1, max_length = 4000)]
    text: String,
}

impl Input for CommentInput {}

pub(super) fn check_text(text: &str) -> Result<(), ValidationError> {
    check_prose(text, MAX_LENGTH).map_err(rules::fault)?;
    if fold(text).is_empty() { Err(rules::fault("This must not be blank.")) } else { Ok(()) }
}

/// Comment on a deck
#[utoipa::path(tag = "community", security(("bearer" = ["decks:write"])), request_body = CommentInput,
    params(("id" = String, Path, example = "ensign-iron-wall"), ("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 201, description = "The comment.", body = Comment),
        (status = 409, description = "`comments_closed`, `deck_private` or `quota_exceeded`"),
    ),
)]
#[post("/decks/{id}/comments")]
async fn post_comment(
    app: Data<AppState>,
    caller: Caller,
    id: Path<DeckId>,
    _: NoParams,
    request: Result<Idempotent<CommentInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::DecksWrite)?;
    let request = request?;
    let key = request.key(user);
    let comment = comments::post(&app, caller, id.into_inner(), request.body.text, key).await?;
    Ok(HttpResponse::Created().json(Comment::from(comment)))
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"closed": true})))]
struct CommentSettings {
    /// Whether new comments are refused.
    closed: bool,
}

impl Input for CommentSettings {}

/// Turn a deck's comments off or on
///
/// Those that it has stay. This makes no revision of the deck.
#[utoipa::path(tag = "community", security(("bearer" = ["decks:write"])),
    request_body(content((CommentSettings = "application/merge-patch+json"))),
    params(("id" = String, Path)),
    responses((status = 204, description = "Done. The deck's `comments_closed` shows it.")),
)]
#[patch("/decks/{id}/comments")]
async fn change_comment_settings(
    app: Data<AppState>,
    caller: Caller,
    id: Path<DeckId>,
    _: NoParams,
    body: Result<Body<CommentSettings>>,
) -> Result<HttpResponse> {
    caller.require(Scope::DecksWrite)?;
    comments::set_closed(&app, caller, id.into_inner(), body?.0.closed).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Delete a comment
///
/// Its author may, and so may the deck's author and an admin.
#[utoipa::path(tag = "community", security(("bearer" = ["decks:write"])),
    params(("id" = String, Path), ("comment" = String, Path)),
    responses((status = 204, description = "Deleted.")),
)]
#[delete("/decks/{id}/comments/{comment}")]
async fn delete_comment(
    app: Data<AppState>,
    caller: Caller,
    path: Path<(DeckId, CommentId)>,
    _: NoParams,
) -> Result<HttpResponse> {
    let (deck, comment) = path.into_inner();
    comments::delete(&app, caller, deck, comment).await?;
    Ok(HttpResponse::NoContent().finish())
}
