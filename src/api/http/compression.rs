//! Compresses large text answers with gzip.
//!
//! The ETag stays as it is, because clients send it back in `If-Match`. `Vary` keeps the two forms apart in
//! caches, and no route serves ranges, which would need a tag for each form.

use actix_http::encoding::Encoder;
use actix_web::body::{BodySize, MessageBody};
use actix_web::dev::ServiceResponse;
use actix_web::http::header::{self, AcceptEncoding, ContentEncoding, Encoding, HeaderValue};
use actix_web::{HttpMessage, HttpRequest};

/// A smaller answer fits in one packet anyway.
const MIN_BYTES: u64 = 1024;

pub fn accepts_gzip(request: &HttpRequest) -> bool {
    let offered = [Encoding::gzip(), Encoding::identity()];
    let chosen =
        request.get_header::<AcceptEncoding>().and_then(|accepted| accepted.negotiate(offered.iter()));
    chosen == Some(Encoding::gzip())
}

/// Event streams are left alone: each would hold a compressor for hours, and proxies buffer compressed ones.
pub(super) fn is_compressible(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default();
    let is_text = essence.starts_with("text/") || essence.ends_with("json") || essence.ends_with("xml");
    is_text && essence != "text/event-stream"
}

/// Unlike actix-web's `Compress`, this skips small answers and event streams.
pub(super) fn apply(mut response: ServiceResponse) -> ServiceResponse {
    let is_large = match response.response().body().size() {
        BodySize::None => false,
        BodySize::Sized(bytes) => bytes >= MIN_BYTES,
        BodySize::Stream => true,
    };
    let headers = response.headers();
    let media_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    if !is_large || !media_type.is_some_and(is_compressible) {
        return response;
    }
    if !headers.contains_key(header::CONTENT_ENCODING) && accepts_gzip(response.request()) {
        return response.map_body(|head, body| Encoder::response(ContentEncoding::Gzip, head, body).boxed());
    }
    if !headers.get_all(header::VARY).any(|value| value.as_bytes().eq_ignore_ascii_case(b"accept-encoding")) {
        response.headers_mut().append(header::VARY, HeaderValue::from_static("accept-encoding"));
    }
    response
}
