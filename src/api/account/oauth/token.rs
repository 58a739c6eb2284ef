//! The endpoints that an app calls itself: to get tokens and to revoke them.

use actix_web::http::{StatusCode, header};
use actix_web::web::{Data, Payload};
use actix_web::{HttpRequest, HttpResponse, HttpResponseBuilder, post};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::read_form;
use crate::api::http::{Problem, Routes};
use crate::auth::oauth::{Client, challenge_of, oauth_error, scopes};
use crate::auth::{ACCESS_TOKEN_LIFETIME, Secret};
use crate::error::{Error, Kind, Result};
use crate::service::AppState;
use crate::service::accounts::oauth::{self, CodeParameters};
use crate::service::accounts::sessions::Tokens;

pub fn routes(config: &mut Routes) {
    config.service(issue_oauth_tokens).service(revoke_oauth_token);
}

#[derive(Deserialize, ToSchema)]
struct OauthTokenRequest {
    /// `authorization_code` or `refresh_token`.
    #[schema(examples("authorization_code"))]
    grant_type: String,
    /// As in the authorization request.
    #[serde(default)]
    client_id: String,
    /// With `authorization_code`. It works once, within two minutes.
    #[serde(default)]
    #[schema(value_type = String)]
    code: Secret,
    /// With `authorization_code`: exactly as in the authorization request.
    #[serde(default)]
    redirect_uri: String,
    /// With `authorization_code`.
    #[serde(default)]
    #[schema(value_type = String)]
    code_verifier: Secret,
    /// With `refresh_token`. It works once, within 30 days.
    #[serde(default)]
    #[schema(value_type = String)]
    refresh_token: Secret,
    /// With `refresh_token`: fewer scopes for the new access token.
    #[serde(default)]
    scope: String,
}

#[derive(Serialize, ToSchema)]
struct OauthTokens {
    #[schema(value_type = String)]
    access_token: Secret,
    #[schema(value_type = String)]
    refresh_token: Secret,
    #[schema(examples("Bearer"))]
    token_type: &'static str,
    /// The seconds for which the access token lasts.
    expires_in: u64,
    /// What it may do, with spaces between.
    scope: String,
}

#[derive(Deserialize, ToSchema)]
struct OauthRevocation {
    /// A refresh token, or an access token that has not expired.
    #[schema(value_type = String)]
    token: Secret,
    #[serde(default)]
    client_id: String,
}

/// An error, by RFC 6749.
#[derive(Serialize, ToSchema)]
struct OauthError {
    #[schema(examples("invalid_grant"))]
    error: &'static str,
    error_description: String,
}

/// Get an app's tokens
///
/// Trades a code or a refresh token for a new pair. A code that is redeemed twice ends the access that
/// it gave, and so does a spent refresh token that comes again after more than a minute. A retry within
/// the minute gets the same new refresh token.
#[utoipa::path(tag = "accounts",
    request_body(content = OauthTokenRequest, content_type = "application/x-www-form-urlencoded"),
    responses(
        (status = 200, description = "New tokens.", body = OauthTokens),
        (status = 400, description = "`invalid_request`, `invalid_client`, `invalid_grant`, `invalid_scope` or `unsupported_grant_type`", body = OauthError),
        (status = 429, description = "`rate_limited`", body = Problem, content_type = "application/problem+json"),
        (status = 503, description = "`database_unavailable`", body = Problem, content_type = "application/problem+json"),
    ),
)]
#[post("/oauth/token")]
async fn issue_oauth_tokens(
    app: Data<AppState>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse> {
    let issued = async { exchange(&app, &request, read_form(&request, payload).await?).await };
    issued.await.map_or_else(error_response, |Tokens { access_token, refresh_token, scopes }| {
        let expires_in = ACCESS_TOKEN_LIFETIME.as_secs();
        let scope = scopes.to_string();
        let tokens = OauthTokens { access_token, refresh_token, token_type: "Bearer", expires_in, scope };
        Ok(uncached(StatusCode::OK).json(tokens))
    })
}

async fn exchange(app: &AppState, request: &HttpRequest, form: OauthTokenRequest) -> Result<Tokens> {
    let client = client_of(request, &form.client_id)?;
    match form.grant_type.as_str() {
        "authorization_code" => {
            let client = client.ok_or_else(|| missing("client_id"))?;
            require("code", form.code.expose())?;
            require("redirect_uri", &form.redirect_uri)?;
            require("code_verifier", form.code_verifier.expose())?;
            let challenge = challenge_of(&form.code_verifier)?;
            oauth::redeem(
                app,
                form.code,
                CodeParameters { client, redirect_uri: form.redirect_uri, challenge },
            )
            .await
        }
        "refresh_token" => {
            require("refresh_token", form.refresh_token.expose())?;
            oauth::refresh(app, form.refresh_token, client, scopes(&form.scope)?).await
        }
        "" => Err(missing("grant_type")),
        _ => Err(oauth_error(
            "unsupported_grant_type",
            "grant_type must be authorization_code or refresh_token.",
        )),
    }
}

/// Give up an app's access
///
/// Either token ends both. One that is unknown or has ended already is no error.
#[utoipa::path(tag = "accounts",
    request_body(content = OauthRevocation, content_type = "application/x-www-form-urlencoded"),
    responses(
        (status = 200, description = "The token no longer works."),
        (status = 400, description = "`invalid_request`, `invalid_client`, `invalid_grant` or `unsupported_token_type`", body = OauthError),
        (status = 429, description = "`rate_limited`", body = Problem, content_type = "application/problem+json"),
        (status = 503, description = "`database_unavailable`", body = Problem, content_type = "application/problem+json"),
    ),
)]
#[post("/oauth/revoke")]
async fn revoke_oauth_token(
    app: Data<AppState>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse> {
    let revoked = async {
        let OauthRevocation { token, client_id } = read_form(&request, payload).await?;
        require("token", token.expose())?;
        oauth::revoke(&app, token, client_of(&request, &client_id)?).await
    };
    revoked.await.map_or_else(error_response, |()| Ok(uncached(StatusCode::OK).finish()))
}

/// The client that a request names. Some libraries name it by Basic authentication even with no secret.
fn client_of(request: &HttpRequest, client_id: &str) -> Result<Option<Client>> {
    let from_header = || {
        let encoded = request.headers().get(header::AUTHORIZATION)?.as_bytes().strip_prefix(b"Basic ")?;
        let credentials = BASE64_STANDARD.decode(encoded).ok()?;
        let (name, _) = form_urlencoded::parse(credentials.strip_suffix(b":")?).next()?;
        Some(name.into_owned())
    };
    let named = if client_id.is_empty() { from_header() } else { Some(client_id.to_owned()) };
    named.as_deref().map(Client::parse).transpose()
}

fn require(name: &str, value: &str) -> Result<()> {
    if value.is_empty() { Err(missing(name)) } else { Ok(()) }
}

fn missing(name: &str) -> Error {
    oauth_error("invalid_request", format!("{name} is missing."))
}

/// OAuth has no codes here for the server's own failures, so those stay problems.
fn error_response(error: Error) -> Result<HttpResponse> {
    if error.kind != Kind::Malformed {
        return Err(error);
    }
    let body = OauthError { error: error.code, error_description: error.detail.clone() };
    Ok(uncached(StatusCode::BAD_REQUEST).json(body))
}

fn uncached(status: StatusCode) -> HttpResponseBuilder {
    let mut response = HttpResponse::build(status);
    response.insert_header((header::CACHE_CONTROL, "no-store")).insert_header((header::PRAGMA, "no-cache"));
    response
}
