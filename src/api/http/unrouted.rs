//! Problem JSON for requests that reach no handler.

use actix_web::dev::ServiceResponse;
use actix_web::http::StatusCode;
use actix_web::http::header::{self, HeaderValue};
use actix_web::{HttpRequest, HttpResponse, ResponseError};

use crate::api::openapi::ServedDocument;
use crate::error::{Error, Kind, Result};

/// Marks the answer to a path that is no route, which the router would name after the web app's catch-all.
struct NoRoute;

/// The pattern of the route, such as `/api/v1/decks/{id}`.
pub(super) fn route_of(response: &ServiceResponse) -> String {
    let is_routed = !response.response().extensions().contains::<NoRoute>();
    is_routed.then(|| response.request().match_pattern()).flatten().unwrap_or_else(|| "none".to_owned())
}

/// Rewrites the framework's own errors, which are plain text.
pub(super) fn as_problem(response: ServiceResponse) -> ServiceResponse {
    if !(response.status().is_client_error() || response.status().is_server_error()) {
        return response;
    }
    let media_type = response.headers().get(header::CONTENT_TYPE).map_or(&[][..], HeaderValue::as_bytes);
    if media_type.ends_with(b"json") || media_type.starts_with(b"text/html") {
        return response;
    }
    let cause = response.response().error().map(ToString::to_string).unwrap_or_default();
    let problem = match response.status() {
        StatusCode::NOT_FOUND => Error::not_found("resource"),
        StatusCode::METHOD_NOT_ALLOWED => method_not_allowed("GET, HEAD"),
        status if status.is_client_error() => Error::new(Kind::Malformed, "malformed_request", cause),
        _ => Error::internal(cause),
    };
    response.error_response(problem)
}

/// Answers a request that no route took.
pub async fn unrouted(request: HttpRequest) -> Result<HttpResponse> {
    let Some(allowed) = ServedDocument::get()?.methods_of(request.path()) else {
        let mut response =
            Error::new(Kind::NotFound, "not_found", "There is no such route. See /docs.").error_response();
        response.extensions_mut().insert(NoRoute);
        return Ok(response);
    };
    let mut response = method_not_allowed(allowed).error_response();
    if let Ok(allowed) = HeaderValue::from_str(allowed) {
        response.headers_mut().insert(header::ALLOW, allowed);
    }
    Ok(response)
}

fn method_not_allowed(allowed: &str) -> Error {
    Error::new(Kind::MethodNotAllowed, "method_not_allowed", format!("This route takes only {allowed}."))
}
