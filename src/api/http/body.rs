//! Reads request bodies, within a size and a time.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use actix_web::body::{BodyStream, SizedStream, to_bytes_limited};
use actix_web::dev::Payload;
use actix_web::error::PayloadError;
use actix_web::http::header::ContentLength;
use actix_web::web::{self, Bytes};
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures_util::future::LocalBoxFuture;
use futures_util::{Stream, StreamExt};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::json::{Input, parse};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::IdempotencyKey;

const MAX_JSON_BYTES: usize = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const MAX_KEY_LENGTH: usize = 255;
/// A body gets this long, and a second more for every `MIN_BYTES_PER_SECOND` that it may hold.
const TIMEOUT: Duration = Duration::from_secs(10);
const MIN_BYTES_PER_SECOND: usize = 128 << 10;

/// A JSON object that has been read and validated. No body at all reads as `{}`.
pub struct Body<T>(pub T);

/// A [`Body`], for a request that honours `Idempotency-Key`.
pub struct Idempotent<T> {
    pub body: T,
    key: Option<KeyHeader>,
}

/// The `Idempotency-Key` header, with a digest of the request that carried it.
#[derive(Clone)]
struct KeyHeader {
    name: String,
    fingerprint: String,
}

impl<T> Idempotent<T> {
    pub fn key(&self, user: &Username) -> Option<IdempotencyKey> {
        self.key.clone().map(|KeyHeader { name, fingerprint }| IdempotencyKey {
            user: user.clone(),
            name,
            fingerprint,
        })
    }
}

impl<T: Input> FromRequest for Body<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let request = request.clone();
        let payload = payload.take();
        Box::pin(async move { parse(&read_json(&request, payload).await?).map(Self) })
    }
}

impl<T: Input> FromRequest for Idempotent<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let request = request.clone();
        let payload = payload.take();
        Box::pin(async move {
            let bytes = read_json(&request, payload).await?;
            Ok(Self { body: parse(&bytes)?, key: idempotency_key(&request, &bytes)? })
        })
    }
}

fn idempotency_key(request: &HttpRequest, body: &[u8]) -> Result<Option<KeyHeader>> {
    let Some(name) = request.headers().get("idempotency-key") else { return Ok(None) };
    let name =
        name.to_str().ok().filter(|name| (1..=MAX_KEY_LENGTH).contains(&name.len())).ok_or_else(|| {
            Error::parameter(
                "Idempotency-Key",
                format!("A key is 1 to {MAX_KEY_LENGTH} printable ASCII characters."),
            )
        })?;
    // Through `Value`, so that a retry may order its fields and space its JSON differently.
    let canonical =
        format!("{} {}", request.uri(), serde_json::from_slice::<Value>(body).unwrap_or_default());
    let fingerprint = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(canonical));
    Ok(Some(KeyHeader { name: name.to_owned(), fingerprint }))
}

/// Reads a body of at most `limit` bytes. One that declares more is refused unread.
pub async fn read_bytes(
    request: &HttpRequest,
    payload: impl Stream<Item = Result<Bytes, PayloadError>> + 'static,
    limit: usize,
) -> Result<Bytes> {
    let declared = request.get_header::<ContentLength>().map(usize::from);
    let read = async {
        match declared {
            Some(length) => to_bytes_limited(SizedStream::new(length as u64, payload), limit).await,
            None => to_bytes_limited(BodyStream::new(payload), limit).await,
        }
    };
    tokio::time::timeout(time_for(declared.unwrap_or(limit).min(limit)), read)
        .await
        .map_err(|_| too_slow())?
        .map_err(|_| too_large(limit))?
        .map_err(malformed)
}

/// Reads a body of at most `limit` bytes into a temporary file, which has no name and goes when it is dropped.
pub async fn read_to_file(request: &HttpRequest, mut payload: web::Payload, limit: usize) -> Result<File> {
    const BUFFER_BYTES: usize = 1 << 20;
    if request.get_header::<ContentLength>().is_some_and(|declared| usize::from(declared) > limit) {
        return Err(too_large(limit));
    }
    let no_room = |cause| {
        tracing::error!(%cause, "a temporary file cannot be written");
        Error::new(Kind::Unavailable, "busy", "The server has no room for this upload just now.")
            .retry_after(TIMEOUT)
    };
    let began = tokio::time::Instant::now();
    let mut file = tempfile::tempfile().map_err(no_room)?;
    let mut received = 0;
    let mut buffer = Vec::new();
    loop {
        // The time grows with what has arrived, so a stalled sender does not get that of the whole body.
        let chunk = tokio::time::timeout_at(began + time_for(received), payload.next()).await;
        let chunk = chunk.map_err(|_| too_slow())?.transpose().map_err(malformed)?;
        received += chunk.as_ref().map_or(0, Bytes::len);
        if received > limit {
            return Err(too_large(limit));
        }
        buffer.extend_from_slice(chunk.as_deref().unwrap_or_default());
        if buffer.len() >= BUFFER_BYTES || chunk.is_none() {
            let full = std::mem::take(&mut buffer);
            let write = web::block(move || file.write_all(&full).map(|()| file));
            file = write.await.map_err(Error::internal)?.map_err(no_room)?;
        }
        if chunk.is_none() {
            return Ok(file);
        }
    }
}

fn time_for(bytes: usize) -> Duration {
    TIMEOUT + Duration::from_secs((bytes / MIN_BYTES_PER_SECOND) as u64)
}

fn too_slow() -> Error {
    Error::new(Kind::Malformed, "body_too_slow", "The body took too long to arrive.")
}

fn too_large(limit: usize) -> Error {
    Error::new(Kind::TooLarge, "body_too_large", format!("This body has at most {limit} bytes."))
}

fn malformed(error: PayloadError) -> Error {
    Error::new(Kind::Malformed, "malformed_request", error.to_string())
}

async fn read_json(request: &HttpRequest, payload: Payload) -> Result<Bytes> {
    let bytes = read_bytes(request, payload, MAX_JSON_BYTES).await?;
    let media_type = request.content_type();
    if bytes.is_empty() {
        Ok("{}".into())
    } else if media_type.is_empty() || media_type.to_ascii_lowercase().ends_with("json") {
        Ok(bytes.slice_ref(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes)))
    } else {
        let detail = format!("Send `Content-Type: application/json`, not {media_type}.");
        Err(Error::new(Kind::UnsupportedMediaType, "unsupported_media_type", detail))
    }
}
