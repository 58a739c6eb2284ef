//! A picture as a response: drawn on demand, and cached by all that it is drawn from.

use std::sync::Arc;
use std::time::Duration;

use actix_web::http::header::{self, HeaderValue};
use actix_web::web::{Bytes, Data};
use actix_web::{HttpRequest, HttpResponse};
use quarterdeck_cards::catalogue::{CardId, Viewer};
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::choice::{Choice, design_of, stamp};
use crate::api::http::{Tag, requester};
use crate::auth::Visitor;
use crate::error::{Error, Kind, Result};
use crate::pictures::{self, Design, Encoding, Subject};
use crate::service::catalogue::{LoadedSystem, art_file};
use crate::service::{AppState, Requester};

const CACHE_BYTES: u64 = 64 << 20;
const TYPICAL_BYTES: u64 = 50 << 10;
/// An SVG that is opened as a page may use its own styles, fonts and art, and nothing else.
const SVG_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:; sandbox";

type Fingerprint = ([u8; 32], Encoding);

#[derive(Clone)]
struct BySize;

impl Weighter<Fingerprint, Bytes> for BySize {
    fn weight(&self, _: &Fingerprint, file: &Bytes) -> u64 {
        file.len() as u64
    }
}

/// The pictures that this node drew lately.
pub struct PictureCache(Cache<Fingerprint, Bytes, BySize>);

impl Default for PictureCache {
    fn default() -> Self {
        Self(Cache::with_weighter((CACHE_BYTES / TYPICAL_BYTES) as usize, CACHE_BYTES, BySize))
    }
}

/// Lets a browser keep an answer for good. A shared cache asks again after an hour, so a take-down reaches it.
pub(super) fn mark_immutable(response: &mut HttpResponse, is_public: bool) {
    let caching = match is_public {
        true => "public, max-age=31536000, s-maxage=3600, immutable",
        false => "private, max-age=31536000, immutable",
    };
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static(caching));
}

/// A picture that has yet to be drawn.
pub struct Picture {
    design: Arc<Design>,
    /// `None` for the back that all cards share.
    subject: Option<(CardId, Subject)>,
    encoding: Encoding,
    /// It changes with an erratum or new art, and outlasts changes to other cards.
    fingerprint: [u8; 32],
}

impl Picture {
    /// Any revision of a card.
    pub fn of_card(choice: Choice, encoding: Encoding) -> Result<Self> {
        Self::new(choice.system, Some((choice.card.id.clone(), choice.subject()?)), encoding)
    }

    pub(super) fn of_back(system: &LoadedSystem) -> Result<Self> {
        Self::new(system, None, Encoding::Png)
    }

    fn new(system: &LoadedSystem, subject: Option<(CardId, Subject)>, encoding: Encoding) -> Result<Self> {
        let design = Arc::clone(design_of(system)?);
        let fingerprint = design.fingerprint(subject.as_ref().map(|(_, subject)| subject));
        Ok(Self { design, subject, encoding, fingerprint })
    }

    pub(super) fn stamp(&self) -> String {
        stamp(&self.fingerprint)
    }

    /// A 304, or the picture. Shared caches keep it only if `viewer` is a stranger.
    pub async fn send(
        self,
        app: &AppState,
        request: &HttpRequest,
        visitor: &Visitor,
        viewer: Viewer<'_>,
    ) -> Result<HttpResponse> {
        let fingerprint = (self.fingerprint, self.encoding);
        let tag = Tag::of_inputs(fingerprint, viewer);
        if let Some(unchanged) = tag.not_modified(request) {
            return Ok(unchanged);
        }
        let mut response = tag.ok();
        match self.encoding {
            Encoding::Svg => response
                .content_type("image/svg+xml")
                .insert_header((header::CONTENT_SECURITY_POLICY, SVG_POLICY)),
            Encoding::Png => response.content_type("image/png"),
            Encoding::Jpeg(_) => response.content_type("image/jpeg"),
        };
        let cache = request.app_data::<Data<PictureCache>>();
        let cache = cache.ok_or_else(|| Error::internal("the picture cache is not registered"))?;
        let draw = self.draw(app, requester(request, visitor));
        Ok(response.body(cache.0.get_or_insert_async(&fingerprint, draw).await?))
    }

    async fn draw(self, app: &AppState, requester: Requester) -> Result<Bytes> {
        let mut art = None;
        if let Some((card, Subject { art: Some(artwork), .. })) = &self.subject {
            let file = art_file(app, card, &artwork.hash, self.encoding.art_size()).await?;
            // Drawing the card without it would put a wrong picture in caches.
            let replaced =
                || Error::new(Kind::Unavailable, "busy", "The card's art has just changed. Try again.");
            art = Some(Arc::new(file.ok_or_else(|| replaced().retry_after(Duration::from_secs(1)))?));
        }
        let draw = move || {
            let drawn = match &self.subject {
                Some((_, subject)) => pictures::card(&self.design, subject, art.as_ref(), self.encoding),
                None => pictures::back(&self.design, self.encoding),
            };
            drawn.map(Bytes::from).map_err(Error::internal)
        };
        app.drawing.run(&requester, draw).await
    }
}
