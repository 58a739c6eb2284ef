//! Personal tokens, and the apps that a user has let in.

use actix_web::http::header::{CacheControl, CacheDirective};
use actix_web::web::{Data, Json, Path};
use actix_web::{HttpResponse, delete, get, post};
use chrono::Datelike;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::{Validate, ValidationError};

use crate::api::http::{Body, Input, NoParams, PageParams, Params, Routes, page_by_key, page_of, rules};
use crate::auth::{Caller, Scope, Scopes, Secret};
use crate::error::Result;
use crate::ids::GrantId;
use crate::service::AppState;
use crate::service::accounts::grants::{self, GrantSummary};
use crate::time::Timestamp;

/// RFC 3339 has four digits for the year.
const LAST_YEAR: i32 = 9999;

pub fn routes(config: &mut Routes) {
    config
        .service(create_token)
        .service(list_tokens)
        .service(revoke_token)
        .service(list_apps)
        .service(revoke_app);
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "Backup script", "scopes": ["decks:read"]})))]
struct PersonalTokenInput {
    /// What it is for.
    #[validate(custom(function = rules::name))]
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    #[validate(length(min = 1, message = "A token needs at least one scope."))]
    #[schema(min_items = 1)]
    scopes: Vec<Scope>,
    /// A moment in the future. Without it the token lasts until it is revoked.
    #[validate(custom(function = check_expiry))]
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
}

impl Input for PersonalTokenInput {
    const ECHOED: &[&str] = &["id", "token", "created_at"];
}

fn check_expiry(expiry: &Timestamp) -> Result<(), ValidationError> {
    let is_in_range = *expiry > Timestamp::now() && expiry.date().year() <= LAST_YEAR;
    if is_in_range { Ok(()) } else { Err(rules::fault("This must be in the future, before the year 10000.")) }
}

/// A token for a user's own scripts. Its secret is not kept.
#[derive(Serialize, ToSchema)]
pub struct PersonalToken {
    id: GrantId,
    name: String,
    scopes: Vec<Scope>,
    created_at: Timestamp,
    /// Null if it lasts until it is revoked.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
}

page_of!(PersonalTokenPage, PersonalToken);

impl From<GrantSummary> for PersonalToken {
    fn from(GrantSummary { id, name, scopes, created_at, expires_at }: GrantSummary) -> Self {
        Self { id, name, scopes: scopes.iter().collect(), created_at, expires_at }
    }
}

#[derive(Serialize, ToSchema)]
struct NewPersonalToken {
    #[serde(flatten)]
    #[schema(inline)]
    listed: PersonalToken,
    /// Shown this once. Send it as `Authorization: Bearer <token>`.
    #[schema(value_type = String)]
    token: Secret,
}

/// An app that acts for the user through OAuth.
#[derive(Serialize, ToSchema)]
pub struct App {
    id: GrantId,
    /// The app's origin, or a native app's URI scheme.
    #[schema(examples("https://editor.example"))]
    client_id: String,
    scopes: Vec<Scope>,
    created_at: Timestamp,
    /// When its access ends unless it is used before then.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
}

page_of!(AppPage, App);

impl From<GrantSummary> for App {
    fn from(grant: GrantSummary) -> Self {
        let PersonalToken { id, name, scopes, created_at, expires_at } = grant.into();
        Self { id, client_id: name, scopes, created_at, expires_at }
    }
}

/// Create a personal token
#[utoipa::path(tag = "accounts", security(("password" = [])), request_body = PersonalTokenInput, responses(
    (status = 201, description = "The token, with its secret.", body = NewPersonalToken),
    (status = 403, description = "`password_sign_in_required`"),
    (status = 409, description = "`quota_exceeded`"),
))]
#[post("/tokens")]
async fn create_token(
    app: Data<AppState>,
    caller: Caller,
    _: NoParams,
    body: Result<Body<PersonalTokenInput>>,
) -> Result<HttpResponse> {
    caller.require_password_sign_in()?;
    let Body(PersonalTokenInput { name, scopes, expires_at }) = body?;
    let (grant, token) =
        grants::create_token(&app, caller, name, Scopes::from_iter(scopes), expires_at).await?;
    let created = NewPersonalToken { listed: grant.into(), token };
    Ok(HttpResponse::Created().insert_header(CacheControl(vec![CacheDirective::NoStore])).json(created))
}

/// List personal tokens
#[utoipa::path(tag = "accounts", security(("password" = [])), params(PageParams), responses(
    (status = 200, description = "Those that have not expired, oldest first.", body = PersonalTokenPage),
    (status = 403, description = "`password_sign_in_required`"),
))]
#[get("/tokens")]
async fn list_tokens(
    app: Data<AppState>,
    caller: Caller,
    Params(params): Params<PageParams>,
) -> Result<Json<PersonalTokenPage>> {
    let tokens: Vec<PersonalToken> =
        grants::tokens(&app, &caller).await?.into_iter().map(Into::into).collect();
    let total = Some(tokens.len());
    let (items, next_cursor) = page_by_key(tokens, params.limit, &params.cursor, |token| token.id.clone())?;
    Ok(Json(PersonalTokenPage { items, next_cursor, total }))
}

/// Revoke a personal token
#[utoipa::path(tag = "accounts", security(("password" = [])), params(("id" = String, Path)), responses(
    (status = 204, description = "It no longer works."),
    (status = 403, description = "`password_sign_in_required`"),
))]
#[delete("/tokens/{id}")]
async fn revoke_token(
    app: Data<AppState>,
    caller: Caller,
    id: Path<GrantId>,
    _: NoParams,
) -> Result<HttpResponse> {
    grants::revoke_token(&app, &caller, id.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// List granted apps
///
/// An app that was let in several times is listed once, with all the scopes that it holds.
#[utoipa::path(tag = "accounts", security(("password" = [])), params(PageParams), responses(
    (status = 200, description = "The apps, oldest first.", body = AppPage),
    (status = 403, description = "`password_sign_in_required`"),
))]
#[get("/me/apps")]
async fn list_apps(
    app: Data<AppState>,
    caller: Caller,
    Params(params): Params<PageParams>,
) -> Result<Json<AppPage>> {
    let apps: Vec<App> = grants::apps(&app, &caller).await?.into_iter().map(Into::into).collect();
    let total = Some(apps.len());
    let (items, next_cursor) = page_by_key(apps, params.limit, &params.cursor, |app| app.id.clone())?;
    Ok(Json(AppPage { items, next_cursor, total }))
}

/// Revoke an app's access
#[utoipa::path(tag = "accounts", security(("password" = [])), params(("id" = String, Path)), responses(
    (status = 204, description = "None of its tokens works any more."),
    (status = 403, description = "`password_sign_in_required`"),
))]
#[delete("/me/apps/{id}")]
async fn revoke_app(
    app: Data<AppState>,
    caller: Caller,
    id: Path<GrantId>,
    _: NoParams,
) -> Result<HttpResponse> {
    grants::revoke_app(&app, &caller, id.into_inner()).await?;
    Ok(HttpResponse::NoContent().finish())
}
