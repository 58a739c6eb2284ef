//! OAuth 2 for public clients: the authorization code grant with PKCE. It follows its RFCs and not the API's
//! conventions, so bodies are forms, unknown parameters are ignored and errors have OAuth's shape.

mod authorize;
mod page;
mod token;

use actix_web::web::{Json, Payload};
use actix_web::{HttpMessage, HttpRequest, get};
use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use crate::api::http::{PublicUrl, Routes, read_bytes};
use crate::auth::Scope;
use crate::auth::oauth::oauth_error;
use crate::error::Result;

const MAX_FORM_BYTES: usize = 32 << 10;
const FORM: &str = "application/x-www-form-urlencoded";

pub fn routes(config: &mut Routes) {
    config.service(get_oauth_metadata).configure(authorize::routes).configure(token::routes);
}

/// Reads a query string or a form. A parameter that comes twice is an error.
fn parse<T: DeserializeOwned>(encoded: &[u8]) -> Result<T> {
    if form_urlencoded::parse(encoded).any(|(_, value)| value.contains('\0')) {
        return Err(oauth_error("invalid_request", "A parameter holds NUL."));
    }
    serde_urlencoded::from_bytes(encoded)
        .map_err(|error| oauth_error("invalid_request", format!("The parameters are at fault: {error}.")))
}

async fn read_form<T: DeserializeOwned>(request: &HttpRequest, payload: Payload) -> Result<T> {
    let bytes = read_bytes(request, payload, MAX_FORM_BYTES).await;
    let bytes = bytes.map_err(|error| oauth_error("invalid_request", &*error.detail))?;
    if !request.content_type().eq_ignore_ascii_case(FORM) {
        return Err(oauth_error("invalid_request", format!("Send the parameters as {FORM}.")));
    }
    parse(&bytes)
}

/// Authorization server metadata, by RFC 8414.
#[derive(Serialize, ToSchema)]
struct OauthMetadata {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    revocation_endpoint: String,
    service_documentation: String,
    scopes_supported: Vec<Scope>,
    response_types_supported: Vec<&'static str>,
    response_modes_supported: Vec<&'static str>,
    grant_types_supported: Vec<&'static str>,
    code_challenge_methods_supported: Vec<&'static str>,
    token_endpoint_auth_methods_supported: Vec<&'static str>,
    revocation_endpoint_auth_methods_supported: Vec<&'static str>,
    authorization_response_iss_parameter_supported: bool,
}

/// Find the OAuth endpoints
#[utoipa::path(tag = "accounts", responses(
    (status = 200, description = "What an OAuth client library needs to know.", body = OauthMetadata),
))]
#[get("/.well-known/oauth-authorization-server")]
async fn get_oauth_metadata(PublicUrl(issuer): PublicUrl) -> Json<OauthMetadata> {
    Json(OauthMetadata {
        authorization_endpoint: format!("{issuer}/oauth/authorize"),
        token_endpoint: format!("{issuer}/oauth/token"),
        revocation_endpoint: format!("{issuer}/oauth/revoke"),
        service_documentation: format!("{issuer}/docs"),
        issuer,
        scopes_supported: Scope::ALL.into(),
        response_types_supported: vec!["code"],
        response_modes_supported: vec!["query"],
        grant_types_supported: vec!["authorization_code", "refresh_token"],
        code_challenge_methods_supported: vec!["S256"],
        token_endpoint_auth_methods_supported: vec!["none"],
        revocation_endpoint_auth_methods_supported: vec!["none"],
        authorization_response_iss_parameter_supported: true,
    })
}
