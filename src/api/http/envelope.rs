//! What surrounds every request: CORS, and problem JSON for whatever no handler answers.

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::http::{Method, StatusCode};
use actix_web::middleware::Next;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, ResponseError};

use crate::api::openapi::Served;
use crate::error::{Error, Kind};

/// CORS is open to every origin. That is safe because only bearer tokens sign a request in, never cookies.
const ON_EVERY_RESPONSE: [(HeaderName, HeaderValue); 3] = [
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*")),
    (
        header::ACCESS_CONTROL_EXPOSE_HEADERS,
        HeaderValue::from_static("ETag, Location, Retry-After, Content-Disposition"),
    ),
    (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
];

pub async fn envelope(request: ServiceRequest, next: Next<BoxBody>) -> actix_web::Result<ServiceResponse> {
    let mut response = if request.method() == Method::OPTIONS {
        request.into_response(preflight())
    } else if request.uri().path().contains("%00") {
        // No id holds NUL, and PostgreSQL refuses even to look for one.
        request.error_response(Error::not_found("resource"))
    } else {
        as_problem(next.call(request).await?)
    };
    for (name, value) in ON_EVERY_RESPONSE {
        response.headers_mut().insert(name, value);
    }
    Ok(response)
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

/// Logs the cause of our own errors, and rewrites the framework's, which are plain text.
fn as_problem(response: ServiceResponse) -> ServiceResponse {
    if !(response.status().is_client_error() || response.status().is_server_error()) {
        return response;
    }
    let error = response.response().error();
    if let Some(cause) = error.and_then(|error| error.as_error::<Error>()?.cause.as_ref()) {
        tracing::error!(cause, path = response.request().path(), "a request failed");
    }
    let media_type = response.headers().get(header::CONTENT_TYPE);
    if media_type.is_some_and(|media_type| media_type.as_bytes().ends_with(b"json")) {
        return response;
    }
    let cause = error.map(ToString::to_string).unwrap_or_default();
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
        return Error::new(Kind::NotFound, "not_found", "There is no such route. See /docs.")
            .error_response();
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
