//! A picture as a response: drawn on demand, and cached by all that it is drawn from.

use actix_web::http::header;
use actix_web::web::{Bytes, Data};
use actix_web::{HttpRequest, HttpResponse};
use quarterdeck_cards::catalogue::{Card, System, Viewer};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use sha2::{Digest, Sha256};

use crate::api::http::{Tag, requester};
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::pictures::{self, Encoding};
use crate::service::AppState;

const CACHE_BYTES: u64 = 64 << 20;
const TYPICAL_BYTES: u64 = 200 << 10;
/// An SVG that is opened as a page may use its own styles and fonts, and nothing else.
const SVG_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; sandbox";

type Fingerprint = [u8; 32];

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

/// A picture that has yet to be drawn.
pub struct Picture {
    system: System,
    /// `None` for the back.
    card: Option<Card>,
    encoding: Encoding,
}

impl Picture {
    /// Any revision of a card. Its printings are drawn, so pass only those that the viewer can see.
    pub fn of_card(system: &System, card: Card, encoding: Encoding) -> Self {
        Self { system: system.clone(), card: Some(card), encoding }
    }

    pub(super) fn of_back(system: &System) -> Self {
        Self { system: system.clone(), card: None, encoding: Encoding::Png }
    }

    /// A 304, or the picture. Shared caches keep it only if `viewer` is a stranger.
    pub async fn send(
        self,
        app: &AppState,
        request: &HttpRequest,
        visitor: &Visitor,
        viewer: Viewer<'_>,
    ) -> Result<HttpResponse> {
        let fingerprint = self.fingerprint()?;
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
        };
        let cache = request.app_data::<Data<PictureCache>>();
        let cache = cache.ok_or_else(|| Error::internal("the picture cache is not registered"))?;
        let requester = requester(request, visitor);
        let draw = app.drawing.run(&requester, move || self.draw());
        Ok(response.body(cache.0.get_or_insert_async(&fingerprint, draw).await?))
    }

    /// It changes with an erratum, and outlasts changes to other cards.
    fn fingerprint(&self) -> Result<Fingerprint> {
        let printed = self.card.as_ref().map(|card| (&card.id, &card.face, &card.printings));
        let inputs = serde_json::to_vec(&(&self.system, printed, self.encoding as u8));
        Ok(Sha256::digest(inputs.map_err(Error::internal)?).into())
    }

    fn draw(&self) -> Result<Bytes> {
        let drawn = match &self.card {
            Some(card) => pictures::card(card.id.system(), &self.system, card, self.encoding),
            None => pictures::back(&self.system, self.encoding),
        };
        drawn.map(Bytes::from).map_err(Error::internal)
    }
}
