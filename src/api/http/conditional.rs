//! Conditional requests: ETags and `If-None-Match` on reads, and preconditions on writes.
//!
//! An ETag is `"digest"`, `"revision"` or `"revision.digest"`. A read compares the whole of it. A write
//! compares only the revision, so that neither a new binary nor an unrelated change fails an `If-Match`.

use std::fmt::Display;
use std::future::{Ready, ready};
use std::hash::{DefaultHasher, Hash, Hasher};

use actix_web::dev::Payload;
use actix_web::http::header::{self, ContentType, ETag, EntityTag, HeaderValue, IfMatch, IfNoneMatch};
use actix_web::{FromRequest, HttpMessage, HttpRequest, HttpResponse, HttpResponseBuilder};
use quarterdeck_cards::catalogue::Viewer;
use serde::Serialize;

use super::build_id::build_id;
use crate::error::{Error, Result};
use crate::service::Precondition;
use crate::service::catalogue::LoadedSystem;

/// The ETag of a read.
pub struct Tag {
    tag: EntityTag,
    is_private: bool,
}

impl Tag {
    /// For an answer made only from a system owner's layer.
    pub fn of(system: &LoadedSystem, viewer: Viewer<'_>) -> Self {
        Self::of_inputs((&system.row, system.date), viewer)
    }

    /// Made from all that the answer depends on, so that a 304 is sent without building the answer.
    /// The build is one of the inputs, since a new binary may answer differently.
    pub fn of_inputs(inputs: impl Hash, viewer: Viewer<'_>) -> Self {
        Self::hashed((build_id(), inputs, viewer), viewer)
    }

    /// Made from the answer itself, for one whose inputs are hard to list. It outlasts a new binary.
    pub fn of_body(body: &[u8], viewer: Viewer<'_>) -> Self {
        Self::hashed(body, viewer)
    }

    fn hashed(value: impl Hash, viewer: Viewer<'_>) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self {
            tag: EntityTag::new_strong(format!("{:016x}", hasher.finish())),
            is_private: viewer != Viewer::Stranger,
        }
    }

    /// Makes the tag good for `If-Match` too. The revision is letters and digits, and is the value that
    /// the write passes to [`Precondition::check`].
    pub fn at_revision(mut self, revision: impl Display) -> Self {
        self.tag.set_tag(format!("{revision}.{}", self.tag.tag()));
        self
    }

    /// A 304, if the client already holds this answer.
    pub fn not_modified(&self, request: &HttpRequest) -> Option<HttpResponse> {
        let is_held = match request.get_header()? {
            IfNoneMatch::Any => true,
            IfNoneMatch::Items(held) => held.iter().any(|held| as_issued(held) == self.tag.tag()),
        };
        is_held.then(|| self.mark(HttpResponse::NotModified()).finish())
    }

    /// A 200 that carries the tag.
    pub fn ok(&self) -> HttpResponseBuilder {
        self.mark(HttpResponse::Ok())
    }

    /// A 304, or a 200 with `body` as JSON.
    pub fn json(&self, request: &HttpRequest, body: &impl Serialize) -> HttpResponse {
        self.not_modified(request).unwrap_or_else(|| self.ok().json(body))
    }

    /// Puts the tag on any response, such as the answer to a write.
    pub fn mark(&self, mut response: HttpResponseBuilder) -> HttpResponseBuilder {
        let caching = if self.is_private { "private, no-cache" } else { "no-cache" };
        response.insert_header((header::CACHE_CONTROL, HeaderValue::from_static(caching)));
        response.insert_header(ETag(self.tag.clone()));
        response
    }
}

/// The tag of a stored thing: its JSON's digest, and its revision for `If-Match`.
pub fn tag_of_resource(body: &impl Serialize, revision: i64, viewer: Viewer<'_>) -> Result<Tag> {
    Ok(Tag::of_body(&serde_json::to_vec(body).map_err(Error::internal)?, viewer).at_revision(revision))
}

/// A 304, or a 200 with `body` as JSON, tagged by its own bytes.
pub fn json_tagged_by_body(
    request: &HttpRequest,
    body: &impl Serialize,
    viewer: Viewer<'_>,
) -> Result<HttpResponse> {
    let json = serde_json::to_vec(body).map_err(Error::internal)?;
    let tag = Tag::of_body(&json, viewer);
    Ok(tag.not_modified(request).unwrap_or_else(|| tag.ok().insert_header(ContentType::json()).body(json)))
}

/// A tag as we issued it. Proxies that compress an answer mark its tag weak, or append `-gzip` or the like.
fn as_issued(tag: &EntityTag) -> &str {
    tag.tag().split(['-', ';', ':', '+']).next().unwrap_or_default()
}

fn revision_of(tag: &EntityTag) -> String {
    as_issued(tag).split('.').next().unwrap_or_default().to_owned()
}

/// Extracts `If-Match` and `If-None-Match: *`. A value that is no ETag matches nothing.
pub struct Conditional(pub Precondition);

impl FromRequest for Conditional {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let must_be_absent = request.get_header() == Some(IfNoneMatch::Any);
        ready(match (request.get_header(), must_be_absent) {
            (None, false) => Ok(Self(Precondition::None)),
            (None, true) => Ok(Self(Precondition::Absent)),
            (Some(IfMatch::Any), false) => Ok(Self(Precondition::Exists)),
            (Some(IfMatch::Items(tags)), false) => {
                Ok(Self(Precondition::Revisions(tags.iter().map(revision_of).collect())))
            }
            (Some(_), true) => Err(Error::parameter("If-None-Match", "It cannot be `*` beside `If-Match`.")),
        })
    }
}
