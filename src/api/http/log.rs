//! The request log. It names routes and never URLs, since a query or an unlisted deck's id is a secret.

use std::time::Duration;

use actix_web::HttpRequest;
use actix_web::dev::ServiceResponse;
use actix_web::http::Method;
use actix_web::http::header::{HeaderName, HeaderValue};

use super::Address;
use crate::error::Error;

pub(super) const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_ID_LENGTH: usize = 64;
const SLOW: Duration = Duration::from_secs(1);

/// The id that a proxy or the client gave the request, if it is safe to log, or else a new one.
pub(super) fn request_id(request: &HttpRequest) -> HeaderValue {
    let is_plain = |id: &&HeaderValue| {
        (1..=MAX_ID_LENGTH).contains(&id.len())
            && id.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
    };
    request
        .headers()
        .get(REQUEST_ID)
        .filter(is_plain)
        .cloned()
        .unwrap_or_else(|| rand::random::<u64>().into())
}

/// The server's own failures are errors and slow answers are warnings. The rest shows at debug.
pub(super) fn answered(
    response: &ServiceResponse,
    method: &Method,
    id: &HeaderValue,
    route: &str,
    elapsed: Duration,
) {
    let request = response.request();
    let error = response.response().error().and_then(|error| error.as_error::<Error>());
    // An event's level has to be a constant. Its fields are worked out only if it is written.
    macro_rules! log {
        ($level:ident, $message:literal) => {
            tracing::$level!(
                request_id = id.to_str().ok(),
                method = method.as_str(),
                route,
                status = response.status().as_u16(),
                milliseconds = elapsed.as_micros() as f64 / 1000.0,
                address = %Address::of(request).0,
                code = error.map(|error| error.code),
                cause = error.and_then(|error| error.cause.as_deref()),
                $message
            )
        };
    }
    let asks_to_wait = || request.query_string().split('&').any(|pair| pair.starts_with("wait="));
    if response.status().is_server_error() {
        log!(error, "a request failed");
    } else if elapsed >= SLOW && !asks_to_wait() {
        log!(warn, "a request was slow");
    } else {
        log!(debug, "a request was answered");
    }
}
