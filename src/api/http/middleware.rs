//! What happens around every handler. `server.rs` gives the order.

use std::time::Instant;

use actix_cors::Cors;
use actix_web::body::{BodySize, BodyStream, BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::http::header::{self, HeaderValue};
use actix_web::middleware::Next;
use actix_web::web::{Bytes, Data};
use futures_util::stream;

use super::caller::{bearer_token, count_request};
use super::unrouted::{as_problem, route_of};
use super::{Metrics, compression, log};
use crate::error::Error;

/// Never rate-limited, so that a flood cannot make a load balancer mark the node as down.
const PROBES: [&str; 2] = ["/healthz", "/readyz"];
const PREFLIGHT_MAX_AGE_SECONDS: usize = 86_400;

/// Logs and measures a request, answers HEAD as GET, compresses, and adds the headers that every answer has.
pub async fn finish_response(
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let started = Instant::now();
    let method = request.method().clone();
    if method == Method::HEAD {
        // The connection remembers the real method, and leaves the body out.
        request.head_mut().method = Method::GET;
    }
    let mut response = compression::apply(next.call(request).await?.map_into_boxed_body());
    if method == Method::HEAD && response.response().body().size() == BodySize::Stream {
        // The connection would still read the stream to its end, and an event stream has none.
        let nothing = BodyStream::new(stream::empty::<Result<Bytes, Error>>());
        response = response.map_body(|_, _| nothing.boxed());
    }

    let id = log::request_id(response.request());
    let route = route_of(&response);
    let elapsed = started.elapsed();
    log::answered(&response, &method, &id, &route, elapsed);
    if let Some(metrics) = response.request().app_data::<Data<Metrics>>() {
        metrics.observe(route, &method, response.status(), elapsed);
    }

    restrict_caching(&mut response);
    let headers = response.headers_mut();
    headers.insert(log::REQUEST_ID, id);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // Sent even without `Origin`, so that one cached answer serves every origin.
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    Ok(response)
}

/// No cache keeps an answer unless its handler allows that, and no shared cache keeps one made for a token.
fn restrict_caching(response: &mut ServiceResponse) {
    let chosen = response.headers().get(header::CACHE_CONTROL).and_then(|value| value.to_str().ok());
    let restricted = match chosen {
        None => None,
        Some(chosen) if chosen.contains("private") || chosen.contains("no-store") => return,
        Some(_) if bearer_token(response.request()).is_none() => return,
        Some(chosen) => {
            HeaderValue::try_from(format!("private, {}", chosen.trim_start_matches("public, "))).ok()
        }
    };
    let value = restricted.unwrap_or(HeaderValue::from_static("private, no-store"));
    response.headers_mut().insert(header::CACHE_CONTROL, value);
}

/// Open to every origin. That is safe because only bearer tokens sign a request in, never cookies.
pub fn cors() -> Cors {
    Cors::default()
        .allow_any_origin()
        .send_wildcard()
        .disable_vary_header()
        .allow_any_method()
        .allow_any_header()
        .expose_headers([
            header::CONTENT_DISPOSITION,
            header::ETAG,
            header::LOCATION,
            header::RETRY_AFTER,
            header::WWW_AUTHENTICATE,
            log::REQUEST_ID,
        ])
        .max_age(PREFLIGHT_MAX_AGE_SECONDS)
}

/// Applies the rate limits before the handler, and turns the framework's own errors into problem JSON after it.
pub async fn check_request(
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    if !PROBES.contains(&request.path())
        && let Err(error) = count_request(request.request()).await
    {
        return Ok(request.error_response(error));
    }
    // The router has decoded the path once, and the extractors decode it again.
    let path = request.match_info().as_str();
    if path.contains('\0') || path.contains("%00") {
        // No id holds NUL, and PostgreSQL refuses even to look for one.
        return Ok(request.error_response(Error::not_found("resource")));
    }
    Ok(as_problem(next.call(request).await?))
}
