//! ETags: `If-None-Match` on catalogue reads, and `If-Match` on deck writes.

use std::future::{Ready, ready};
use std::hash::{DefaultHasher, Hash, Hasher};

use actix_web::dev::Payload;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::{FromRequest, HttpRequest, HttpResponse, HttpResponseBuilder};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::service::catalogue::LoadedSystem;
use crate::service::decks::Expected;

/// The tags that a conditional header lists, without quotes or `W/`.
fn listed(request: &HttpRequest, name: HeaderName) -> impl Iterator<Item = &str> {
    let tags =
        request.headers().get_all(name).flat_map(|value| value.to_str().unwrap_or_default().split(','));
    tags.map(|tag| tag.trim().trim_start_matches("W/").trim_matches('"'))
}

/// The ETag of a catalogue read, made from what the answer depends on, so that a 304 costs nothing.
pub struct Tag {
    digest: String,
    is_personal: bool,
}

impl Tag {
    /// For whatever one system's edition says to one viewer.
    pub fn of(edition: &LoadedSystem, viewer: Option<&str>) -> Self {
        Self::of_inputs((edition.row.version, edition.row.updated_at, edition.date), viewer)
    }

    pub fn of_inputs(inputs: impl Hash, viewer: Option<&str>) -> Self {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), inputs, viewer).hash(&mut hasher);
        Self { digest: format!("\"{:016x}\"", hasher.finish()), is_personal: viewer.is_some() }
    }

    /// The 304 that the request has earned, if it has.
    pub fn not_modified(&self, request: &HttpRequest) -> Option<HttpResponse> {
        let is_held = listed(request, header::IF_NONE_MATCH)
            .any(|tag| tag == "*" || tag == self.digest.trim_matches('"'));
        is_held.then(|| self.mark(HttpResponse::NotModified()).finish())
    }

    /// A 200 that carries the tag.
    pub fn ok(&self) -> HttpResponseBuilder {
        self.mark(HttpResponse::Ok())
    }

    pub fn json(&self, request: &HttpRequest, body: &impl Serialize) -> HttpResponse {
        self.not_modified(request).unwrap_or_else(|| self.ok().json(body))
    }

    fn mark(&self, mut response: HttpResponseBuilder) -> HttpResponseBuilder {
        let caching = if self.is_personal { "private, no-cache" } else { "no-cache" };
        response.insert_header((header::CACHE_CONTROL, HeaderValue::from_static(caching)));
        response.insert_header((header::ETAG, self.digest.as_str()));
        response
    }
}

/// The revisions that `If-Match` names. A tag that is no revision matches none.
pub struct IfMatch(pub Expected);

impl FromRequest for IfMatch {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let tags: Vec<_> = listed(request, header::IF_MATCH).collect();
        let is_conditional = !tags.is_empty() && !tags.contains(&"*");
        ready(Ok(Self(Expected(
            is_conditional.then(|| tags.iter().filter_map(|tag| tag.parse().ok()).collect()),
        ))))
    }
}
