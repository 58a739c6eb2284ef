//! What surrounds every request: rate limits, CORS, the log and the metrics, and problem JSON for whatever no
//! handler answers.

use std::time::Instant;

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::http::{Method, StatusCode};
use actix_web::middleware::Next;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, ResponseError};

use super::caller::count_request;
use super::{Metrics, log};
use crate::api::openapi::Served;
use crate::error::{Error, Kind};

/// CORS is open to every origin. That is safe because only bearer tokens sign a request in, never cookies.
const ON_EVERY_RESPONSE: [(HeaderName, HeaderValue); 3] = [
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*")),
    (
        header::ACCESS_CONTROL_EXPOSE_HEADERS,
        HeaderValue::from_static("ETag, Location, Retry-After, Content-Disposition, X-Request-Id"),
    ),
    (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
];

/// Never limited, so that a flood cannot make a load balancer take the node for dead.
const PROBES: [&str; 2] = ["/healthz", "/readyz"];

/// Marks the answer to a path that is no route, which the router would name after the web app's catch-all.
struct NoRoute;

pub async fn envelope(request: ServiceRequest, next: Next<BoxBody>) -> actix_web::Result<ServiceResponse> {
    let started = Instant::now();
    let mut response = if request.method() == Method::OPTIONS {
        request.into_response(preflight())
    } else if !PROBES.contains(&request.path())
        && let Err(refusal) = count_request(request.request()).await
    {
        request.error_response(refusal)
    } else if request.uri().path().contains("%00") {
        // No id holds NUL, and PostgreSQL refuses even to look for one.
        request.error_response(Error::not_found("resource"))
    } else {
        as_problem(next.call(request).await?)
    };
    let id = log::request_id(response.request());
    let (route, elapsed) = (route_of(&response), started.elapsed());
    log::answered(&response, &id, &route, elapsed);
    if let Some(metrics) = response.request().app_data::<Data<Metrics>>() {
        metrics.observe(route, response.request().method(), response.status(), elapsed);
    }
    response.headers_mut().insert(log::REQUEST_ID, id);
    for (name, value) in ON_EVERY_RESPONSE {
        response.headers_mut().insert(name, value);
    }
    Ok(response)
}

/// The pattern of the route, such as `/api/v1/decks/{id}`.
fn route_of(response: &ServiceResponse) -> String {
    let is_routed = !response.response().extensions().contains::<NoRoute>();
    is_routed.then(|| response.request().match_pattern()).flatten().unwrap_or_else(|| "none".to_owned())
}

fn preflight() -> HttpResponse {
    HttpResponse::NoContent()
        .insert_header((header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE"))
        .insert_header((
            header::ACCESS_CONTROL_ALLOW_HEADERS,
            "Authorization, Content-Type, Idempotency-Key, If-Match, If-None-Match, Last-Event-ID, *",
        ))
        .insert_header((header::ACCESS_CONTROL_MAX_AGE, 86_400))
        .finish()
}

/// Rewrites the framework's own errors, which are plain text.
fn as_problem(response: ServiceResponse) -> ServiceResponse {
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
        StatusCode::METHOD_NOT_ALLOWED => method_not_allowed("GET"),
        status if status.is_client_error() => Error::new(Kind::Malformed, "malformed_request", cause),
        _ => Error::internal(cause),
    };
    response.error_response(problem)
}

/// Answers a request that no route took.
pub async fn unrouted(request: HttpRequest, document: Data<Served>) -> HttpResponse {
    let Some(allowed) = document.methods_of(request.path()) else {
        let mut response =
            Error::new(Kind::NotFound, "not_found", "There is no such route. See /docs.").error_response();
        response.extensions_mut().insert(NoRoute);
        return response;
    };
    let mut response = method_not_allowed(allowed).error_response();
    if let Ok(allowed) = HeaderValue::from_str(allowed) {
        response.headers_mut().insert(header::ALLOW, allowed);
    }
    response
}

fn method_not_allowed(allowed: &str) -> Error {
    Error::new(Kind::MethodNotAllowed, "method_not_allowed", format!("This route takes only {allowed}."))
}
