//! Reads request bodies: within a size, strictly, and with every fault pointed at.

use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::BytesMut;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use quarterdeck_cards::json::{self, FieldError, step};
use serde::de::DeserializeOwned;
use serde_aux::serde_introspection::serde_introspect as fields_of;
use serde_json::Value;
use sha2::{Digest, Sha256};
use validator::{Validate, ValidationErrors, ValidationErrorsKind};

use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::store::idempotency::Key;

const MAX_JSON_BYTES: usize = 1 << 20;
const MAX_KEY_LENGTH: usize = 255;
/// A body gets this long, and a second more for every `SLOWEST_BYTES_A_SECOND` that it may hold.
const TIMEOUT: Duration = Duration::from_secs(10);
const SLOWEST_BYTES_A_SECOND: usize = 128 << 10;

/// The type of a JSON body. It denies unknown fields.
pub trait Input: DeserializeOwned + Validate {
    /// The fields of a response that may be sent back as this body. Those that it lacks are ignored.
    const ECHOED: &[&str] = &[];
}

/// A JSON object that has been read and validated. No body at all reads as `{}`.
pub struct Body<T>(pub T);

/// A [`Body`], for a request that honours `Idempotency-Key`.
pub struct Idempotent<T> {
    pub body: T,
    /// The key's name, and a digest of the request.
    key: Option<(String, String)>,
}

impl<T> Idempotent<T> {
    pub fn key(&self, user: &Username) -> Option<Key> {
        self.key.clone().map(|(name, fingerprint)| Key { user: user.clone(), name, fingerprint })
    }
}

impl<T: Input> FromRequest for Body<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move { parse(&read_json(&request, payload).await?).map(Self) })
    }
}

impl<T: Input> FromRequest for Idempotent<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let bytes = read_json(&request, payload).await?;
            Ok(Self { body: parse(&bytes)?, key: idempotency_key(&request, &bytes)? })
        })
    }
}

fn idempotency_key(request: &HttpRequest, body: &[u8]) -> Result<Option<(String, String)>> {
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
    Ok(Some((name.to_owned(), BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(canonical)))))
}

/// Reads a body of at most `limit` bytes. One that declares more is refused unread.
pub async fn read_bytes<S, E>(request: &HttpRequest, mut payload: S, limit: usize) -> Result<BytesMut>
where
    S: futures_util::Stream<Item = Result<actix_web::web::Bytes, E>> + Unpin,
    E: ToString,
{
    let too_large =
        || Error::new(Kind::TooLarge, "body_too_large", format!("This body has at most {limit} bytes."));
    let declared =
        request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    if declared.is_some_and(|length: usize| length > limit) {
        return Err(too_large());
    }
    let read = async {
        let mut bytes = BytesMut::new();
        while let Some(chunk) = payload.next().await {
            let chunk =
                chunk.map_err(|error| Error::new(Kind::Malformed, "malformed_request", error.to_string()))?;
            if bytes.len() + chunk.len() > limit {
                return Err(too_large());
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    };
    let patience = TIMEOUT + Duration::from_secs((declared.unwrap_or(limit) / SLOWEST_BYTES_A_SECOND) as u64);
    let too_slow = |_| Error::new(Kind::Malformed, "body_too_slow", "The body took too long to arrive.");
    tokio::time::timeout(patience, read).await.map_err(too_slow)?
}

async fn read_json(request: &HttpRequest, payload: Payload) -> Result<BytesMut> {
    let bytes = read_bytes(request, payload, MAX_JSON_BYTES).await?;
    let media_type = request.content_type();
    if bytes.is_empty() {
        Ok("{}".into())
    } else if media_type.is_empty() || media_type.to_ascii_lowercase().ends_with("json") {
        Ok(bytes)
    } else {
        let detail = format!("Send `Content-Type: application/json`, not {media_type}.");
        Err(Error::new(Kind::UnsupportedMediaType, "unsupported_media_type", detail))
    }
}

fn parse<T: Input>(bytes: &[u8]) -> Result<T> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let is_plain =
        bytes.trim_ascii_start().starts_with(b"{") && memchr::memmem::find(bytes, br"\u0000").is_none();
    let input: T = match serde_json::from_slice(bytes) {
        Ok(input) if is_plain => input,
        _ => parse_carefully(bytes)?,
    };
    input.validate().map_err(|errors| Error::from(field_errors(&errors)))?;
    Ok(input)
}

/// The slower way, which sets read-only fields aside and finds what is at fault.
fn parse_carefully<T: Input>(bytes: &[u8]) -> Result<T> {
    let malformed =
        |error| Error::new(Kind::Malformed, "malformed_json", format!("The body is not JSON: {error}."));
    let mut value: Value = serde_json::from_slice(bytes).map_err(malformed)?;
    let fields =
        value.as_object_mut().ok_or_else(|| FieldError::new("", "The body must be a JSON object."))?;
    let taken = fields_of::<T>();
    fields.retain(|field, _| taken.contains(&field.as_str()) || !T::ECHOED.contains(&field.as_str()));
    match find_nul(&value) {
        Some(pointer) => Err(FieldError::new(pointer, "Text may not hold NUL.").into()),
        None => Ok(json::from_value(&value)?),
    }
}

fn find_nul(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => text.contains('\0').then(String::new),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some(format!("/{index}{}", find_nul(item)?)))
        }
        Value::Object(fields) => fields.iter().find_map(|(name, field)| {
            Some(step(name) + &if name.contains('\0') { String::new() } else { find_nul(field)? })
        }),
        _ => None,
    }
}

fn field_errors(errors: &ValidationErrors) -> Vec<FieldError> {
    let mut found = Vec::new();
    for (field, kind) in errors.errors() {
        let within = |faults: Vec<FieldError>, pointer: String| {
            faults.into_iter().map(move |fault| fault.within(&pointer))
        };
        match kind {
            ValidationErrorsKind::Field(faults) => {
                found.extend(faults.iter().map(|fault| FieldError::new(step(field), fault.to_string())));
            }
            ValidationErrorsKind::Struct(inner) => found.extend(within(field_errors(inner), step(field))),
            ValidationErrorsKind::List(items) => {
                for (index, inner) in items {
                    found.extend(within(field_errors(inner), format!("{}/{index}", step(field))));
                }
            }
        }
    }
    found.sort_by(|left, right| left.pointer.cmp(&right.pointer));
    found
}
