//! Registering, and signing in and out.

use std::ops::RangeInclusive;

use actix_web::http::header::{CacheControl, CacheDirective};
use actix_web::web::Data;
use actix_web::{HttpResponse, HttpResponseBuilder, post};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::{Validate, ValidationError};

use crate::api::http::rules::fault;
use crate::api::http::{Address, Body, Input, NoParams, Routes};
use crate::auth::{ACCESS_TOKEN_LIFETIME, Secret, Visitor, password};
use crate::error::Result;
use crate::ids::Username;
use crate::service::AppState;
use crate::service::accounts::sessions::{self, Tokens};
use crate::service::accounts::sign_in;

const USERNAME_LENGTHS: RangeInclusive<usize> = 2..=40;

pub fn routes(config: &mut Routes) {
    config.service(register).service(log_in).service(refresh_tokens).service(log_out);
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"username": "alice", "password": "correct horse battery"})))]
struct Registration {
    /// Letters, digits, `_` and `-`. It is kept in lower case, and never reissued.
    #[validate(custom(function = check_username))]
    #[schema(pattern = "^[A-Za-z0-9][A-Za-z0-9_-]{1,39}$")]
    username: String,
    #[validate(custom(function = check_password))]
    #[schema(value_type = String, format = Password, min_length = 8, max_length = 1024)]
    password: Secret,
}

impl Input for Registration {}

fn check_username(name: &str) -> Result<(), ValidationError> {
    let is_well_formed = USERNAME_LENGTHS.contains(&name.len())
        && name.starts_with(|letter: char| letter.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    let (min, max) = USERNAME_LENGTHS.into_inner();
    let message =
        format!("A username is {min} to {max} of a-z, 0-9, `_` and `-`, and starts with a letter or digit.");
    if is_well_formed { Ok(()) } else { Err(fault(message)) }
}

pub(super) fn check_password(password: &Secret) -> Result<(), ValidationError> {
    let min = password::MIN_LENGTH;
    let max = password::MAX_LENGTH;
    let is_allowed = (min..=max).contains(&password.expose().chars().count());
    if is_allowed { Ok(()) } else { Err(fault(format!("A password has {min} to {max} characters."))) }
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"username": "alice", "password": "correct horse battery"})))]
struct Credentials {
    username: String,
    #[schema(value_type = String, format = Password)]
    password: Secret,
}

impl Input for Credentials {}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
struct Refresh {
    #[schema(value_type = String)]
    refresh_token: Secret,
}

impl Input for Refresh {
    const ECHOED: &[&str] = &["access_token", "token_type", "expires_in"];
}

#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
struct Logout {
    /// Needed only when no access token is sent.
    #[schema(value_type = Option<String>)]
    refresh_token: Option<Secret>,
}

impl Input for Logout {
    const ECHOED: &[&str] = Refresh::ECHOED;
}

#[derive(Serialize, ToSchema)]
struct TokenPair {
    /// Send it as `Authorization: Bearer <token>`.
    #[schema(value_type = String)]
    access_token: Secret,
    /// Good for one refresh, within 30 days.
    #[schema(value_type = String)]
    refresh_token: Secret,
    #[schema(examples("Bearer"))]
    token_type: &'static str,
    /// The seconds for which the access token lasts.
    expires_in: u64,
}

fn issue(mut response: HttpResponseBuilder, tokens: Tokens) -> HttpResponse {
    let pair = TokenPair {
        access_token: tokens.access_token,
        refresh_token: tokens.refresh_token,
        token_type: "Bearer",
        expires_in: ACCESS_TOKEN_LIFETIME.as_secs(),
    };
    response.insert_header(CacheControl(vec![CacheDirective::NoStore])).json(pair)
}

/// Create an account, and sign in
#[utoipa::path(tag = "accounts", request_body = Registration, responses(
    (status = 201, description = "The account's first tokens.", body = TokenPair),
    (status = 409, description = "`username_taken`"),
))]
#[post("/auth/register")]
async fn register(
    app: Data<AppState>,
    Address(from): Address,
    _: NoParams,
    Body(body): Body<Registration>,
) -> Result<HttpResponse> {
    let tokens =
        sign_in::register(&app, Username(body.username.to_ascii_lowercase()), body.password, from).await?;
    Ok(issue(HttpResponse::Created(), tokens))
}

/// Sign in with a password
///
/// After ten wrong passwords the answer is 429 for a while, whether or not the user exists.
#[utoipa::path(tag = "accounts", request_body = Credentials, responses(
    (status = 200, description = "New tokens.", body = TokenPair),
    (status = 401, description = "`invalid_credentials`, whether or not the user exists"),
    (status = 403, description = "`account_suspended`"),
))]
#[post("/auth/login")]
async fn log_in(
    app: Data<AppState>,
    Address(from): Address,
    _: NoParams,
    Body(body): Body<Credentials>,
) -> Result<HttpResponse> {
    let tokens =
        sign_in::log_in(&app, Username(body.username.to_ascii_lowercase()), body.password, from).await?;
    Ok(issue(HttpResponse::Ok(), tokens))
}

/// Trade a refresh token for new tokens
///
/// A refresh token works once. A retry within a minute gets the same new refresh token, unless that has been
/// spent too. A spent one that comes again later counts as stolen, and the whole sign-in ends.
#[utoipa::path(tag = "accounts", request_body = Refresh, responses(
    (status = 200, description = "New tokens.", body = TokenPair),
    (status = 401, description = "`invalid_token`"),
))]
#[post("/auth/refresh")]
async fn refresh_tokens(app: Data<AppState>, _: NoParams, Body(body): Body<Refresh>) -> Result<HttpResponse> {
    Ok(issue(HttpResponse::Ok(), sessions::refresh(&app, body.refresh_token).await?))
}

/// Sign out
///
/// Ends the sign-in that the access token, or the refresh token in the body, belongs to. Both of its
/// tokens stop working at once.
#[utoipa::path(tag = "accounts", security((), ("bearer" = [])), request_body = Option<Logout>, responses(
    (status = 204, description = "Signed out."),
))]
#[post("/auth/logout")]
async fn log_out(
    app: Data<AppState>,
    visitor: Result<Visitor>,
    _: NoParams,
    Body(body): Body<Logout>,
) -> Result<HttpResponse> {
    let caller = visitor.and_then(|visitor| visitor.signed_in().cloned());
    match (body.refresh_token, caller) {
        (None, caller) => sessions::end(&app, caller?).await?,
        // An access token that has expired must not keep a client from signing out.
        (Some(token), caller) => {
            sessions::end_by_token(&app, token).await?;
            if let Ok(caller) = caller {
                sessions::end(&app, caller).await?;
            }
        }
    }
    Ok(HttpResponse::NoContent().finish())
}
