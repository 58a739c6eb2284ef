//! The authorization endpoint, where a user allows or denies an app's access.

use actix_web::http::{StatusCode, header};
use actix_web::web::{Data, Payload};
use actix_web::{HttpRequest, HttpResponse, ResponseError, get, post};
use serde::Deserialize;
use url::Url;
use utoipa::{IntoParams, ToSchema};

use super::page::{self, Consent};
use super::{parse, read_form};
use crate::api::http::{Address, Problem, PublicUrl, Routes};
use crate::auth::oauth::{self, Client, oauth_error};
use crate::auth::{Scope, Scopes, Secret};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::accounts::oauth::CodeParameters;
use crate::service::{AppState, accounts};

const MAX_STATE_BYTES: usize = 2048;

pub fn routes(config: &mut Routes) {
    config.service(show_consent_page).service(answer_consent_page);
}

#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
struct Parameters {
    /// Always `code`.
    #[serde(default)]
    #[param(required = true, example = "code")]
    response_type: String,
    /// The app's https or loopback origin, or a native app's private-use URI scheme, such as `com.example.app`.
    /// A loopback origin without a port may redirect to any port.
    #[serde(default)]
    #[param(required = true, example = "http://127.0.0.1")]
    client_id: String,
    /// A URL on that origin or in that scheme. `https://example.com` may also use the scheme `com.example`.
    #[serde(default)]
    #[param(required = true, example = "http://127.0.0.1/callback")]
    redirect_uri: String,
    /// Scopes with spaces between; by default `decks:read`.
    #[serde(default)]
    scope: String,
    /// Returned to the app as it is.
    #[serde(default)]
    #[param(max_length = 2048)]
    state: String,
    /// The SHA-256 digest of the PKCE verifier, in Base64url without padding.
    #[serde(default)]
    #[param(required = true, example = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM")]
    code_challenge: String,
    /// Always `S256`.
    #[serde(default)]
    #[param(required = true, example = "S256")]
    code_challenge_method: String,
}

#[derive(Deserialize, ToSchema)]
struct ConsentForm {
    #[serde(flatten)]
    #[schema(inline)]
    parameters: Parameters,
    #[serde(default)]
    username: String,
    #[serde(default)]
    #[schema(value_type = String, format = Password)]
    password: Secret,
    /// `allow`, the default, or `deny`.
    #[serde(default)]
    decision: String,
}

/// A request whose redirect URI has been checked, so that answers may be sent there.
struct Authorization {
    parameters: Parameters,
    client: Client,
    redirect: Url,
    issuer: PublicUrl,
}

impl Authorization {
    fn new(parameters: Parameters, issuer: PublicUrl) -> Result<Self> {
        let client = Client::parse(&parameters.client_id)?;
        let redirect = client.redirect(&parameters.redirect_uri)?;
        // A browser would alter line breaks on their way through the form.
        if parameters.state.len() > MAX_STATE_BYTES || parameters.state.contains(char::is_control) {
            let description = format!("state must be at most {MAX_STATE_BYTES} bytes of printable text.");
            return Err(oauth_error("invalid_request", description));
        }
        Ok(Self { parameters, client, redirect, issuer })
    }

    /// What the app asks for, if the rest of its request is in order.
    fn scopes(&self) -> Result<Scopes> {
        let Parameters { response_type, code_challenge, code_challenge_method, scope, .. } = &self.parameters;
        if response_type != "code" {
            let code = if response_type.is_empty() { "invalid_request" } else { "unsupported_response_type" };
            return Err(oauth_error(code, "response_type must be code."));
        }
        oauth::check_challenge(code_challenge, code_challenge_method)?;
        Ok(oauth::scopes(scope)?.unwrap_or(Scopes::from_iter([Scope::DecksRead])))
    }

    fn consent<'a>(&'a self, scopes: Scopes, username: &'a str) -> Consent<'a> {
        let Parameters {
            response_type,
            client_id,
            redirect_uri,
            scope,
            state,
            code_challenge,
            code_challenge_method,
        } = &self.parameters;
        let hidden = vec![
            ("response_type", response_type),
            ("client_id", client_id),
            ("redirect_uri", redirect_uri),
            ("scope", scope),
            ("state", state),
            ("code_challenge", code_challenge),
            ("code_challenge_method", code_challenge_method),
        ];
        Consent { client: &self.client, redirect: &self.redirect, scopes, hidden, username }
    }

    /// The redirect URI with an answer, the app's `state`, and the issuer by RFC 9207.
    fn callback_url(&self, answer: &[(&str, &str)]) -> Url {
        let state = Some(("state", &self.parameters.state)).filter(|(_, state)| !state.is_empty());
        let mut url = self.redirect.clone();
        url.query_pairs_mut().extend_pairs(answer).extend_pairs(state).append_pair("iss", &self.issuer.0);
        url
    }

    fn error_callback_url(&self, error: &Error) -> Url {
        self.callback_url(&[("error", error.code), ("error_description", &error.detail)])
    }

    /// Any site can be a client, so redirecting unasked would make this an open redirector (RFC 9700, 4.11.2).
    /// The user gets a link instead, unless it leads to a loopback address.
    fn refuse(&self, error: &Error) -> HttpResponse {
        let back = self.error_callback_url(error);
        if oauth::is_loopback(&back) { redirect(&back) } else { page::error_page(error, Some(&back)) }
    }
}

/// 303, because after a 307 the browser would post the password to the app.
fn redirect(to: &Url) -> HttpResponse {
    page::secured_response(StatusCode::SEE_OTHER).insert_header((header::LOCATION, to.as_str())).finish()
}

/// Ask a user to let an app in
///
/// Send the user's browser here. It returns to `redirect_uri` with `code` or `error`, and with `state`
/// and `iss`. No app needs to be registered.
#[utoipa::path(tag = "accounts", params(Parameters), responses(
    (status = 200, description = "The consent page.", body = String, content_type = "text/html"),
    (status = 303, description = "A faulty request from a loopback app goes back to it with `error`."),
    (status = 400, description = "A page that says what is at fault.", body = String, content_type = "text/html"),
    (status = 429, description = "`rate_limited`", body = Problem, content_type = "application/problem+json"),
))]
#[get("/oauth/authorize")]
async fn show_consent_page(request: HttpRequest, issuer: PublicUrl) -> HttpResponse {
    let parameters = parse(request.query_string().as_bytes());
    match parameters.and_then(|parameters| Authorization::new(parameters, issuer)) {
        Ok(authorization) => match authorization.scopes() {
            Ok(scopes) => authorization.consent(scopes, "").page(StatusCode::OK, None),
            Err(error) => authorization.refuse(&error),
        },
        Err(error) => page::error_page(&error, None),
    }
}

/// Answer the consent page
///
/// The page's own form posts here. An app never does, since it must not see the password.
#[utoipa::path(tag = "accounts",
    request_body(content = ConsentForm, content_type = "application/x-www-form-urlencoded"),
    responses(
        (status = 303, description = "Back to the app, with `code` or `error`."),
        (status = 400, description = "A page that says what is at fault.", body = String, content_type = "text/html"),
        (status = 403, description = "The page again: the sign-in failed.", body = String, content_type = "text/html"),
        (status = 429, description = "Too many wrong passwords, or requests.",
            content((String = "text/html"), (Problem = "application/problem+json"))),
        (status = 503, description = "`database_unavailable` or `busy`", body = Problem, content_type = "application/problem+json"),
    ),
)]
#[post("/oauth/authorize")]
async fn answer_consent_page(
    app: Data<AppState>,
    request: HttpRequest,
    payload: Payload,
    issuer: PublicUrl,
    Address(from): Address,
) -> Result<HttpResponse> {
    let ConsentForm { parameters, username, password, decision } = match read_form(&request, payload).await {
        Ok(form) => form,
        Err(error) => return Ok(page::error_page(&error, None)),
    };
    let authorization = match Authorization::new(parameters, issuer) {
        Ok(authorization) => authorization,
        Err(error) => return Ok(page::error_page(&error, None)),
    };
    let scopes = match authorization.scopes() {
        Ok(scopes) => scopes,
        Err(error) => return Ok(authorization.refuse(&error)),
    };
    if !matches!(decision.as_str(), "allow" | "") {
        return Ok(redirect(
            &authorization.error_callback_url(&oauth_error("access_denied", "The user said no.")),
        ));
    }
    let code_parameters = CodeParameters {
        client: authorization.client.clone(),
        redirect_uri: authorization.parameters.redirect_uri.clone(),
        challenge: authorization.parameters.code_challenge.clone(),
    };
    let user = Username(username.trim().to_ascii_lowercase());
    match accounts::oauth::authorize(&app, code_parameters, scopes, user, password, from).await {
        Ok(code) => Ok(redirect(&authorization.callback_url(&[("code", code.expose())]))),
        Err(error) if error.status_code().is_server_error() => Err(error),
        Err(error) => {
            let status =
                if error.kind == Kind::TooManyRequests { error.status_code() } else { StatusCode::FORBIDDEN };
            Ok(authorization.consent(scopes, &username).page(status, Some(&error)))
        }
    }
}
