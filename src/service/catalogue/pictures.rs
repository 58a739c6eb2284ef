//! Cards' pictures, drawn on demand and kept for a while.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Card, CardIndex, Viewer};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use sha2::{Digest, Sha256};

use super::LoadedSystem;
use crate::error::{Error, Result};
use crate::pictures;
use crate::service::{AppState, Requester};

const CACHE_BYTES: u64 = 64 << 20;
const TYPICAL_BYTES: u64 = 200 << 10;

type Fingerprint = [u8; 32];

#[derive(Clone)]
struct BySize;

impl Weighter<Fingerprint, Arc<[u8]>> for BySize {
    fn weight(&self, _: &Fingerprint, file: &Arc<[u8]>) -> u64 {
        file.len() as u64
    }
}

pub(super) struct Drawn(Cache<Fingerprint, Arc<[u8]>, BySize>);

impl Drawn {
    pub(super) fn new() -> Self {
        Self(Cache::with_weighter((CACHE_BYTES / TYPICAL_BYTES) as usize, CACHE_BYTES, BySize))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Svg,
    Png,
}

/// A picture that has yet to be drawn.
pub struct Picture {
    edition: Arc<LoadedSystem>,
    /// `None` for the back.
    card: Option<Card>,
    pub encoding: Encoding,
    /// Of all that is drawn from, so that it outlasts changes to other cards.
    pub fingerprint: Fingerprint,
}

impl Picture {
    pub fn of_card(
        edition: Arc<LoadedSystem>,
        position: CardIndex,
        viewer: Viewer<'_>,
        encoding: Encoding,
    ) -> Result<Self> {
        let catalogue = edition.catalogue();
        let mut card = Card::clone(&catalogue.card(position));
        card.printings.retain(|printing| catalogue.visible_set(&printing.set, viewer).is_some());
        Self::new(edition, Some(card), encoding)
    }

    /// For a revision that a game has pinned.
    pub fn of_revision(system: Arc<LoadedSystem>, card: Card, encoding: Encoding) -> Result<Self> {
        Self::new(system, Some(card), encoding)
    }

    pub fn of_back(edition: Arc<LoadedSystem>) -> Result<Self> {
        Self::new(edition, None, Encoding::Png)
    }

    fn new(edition: Arc<LoadedSystem>, card: Option<Card>, encoding: Encoding) -> Result<Self> {
        let printed = card.as_ref().map(|card| (&card.id, card.revision, &card.face, &card.printings));
        let inputs = serde_json::to_vec(&(edition.catalogue().system(), printed, encoding as u8));
        let fingerprint = Sha256::digest(inputs.map_err(Error::internal)?).into();
        Ok(Self { edition, card, encoding, fingerprint })
    }

    pub async fn file(self, app: &AppState, requester: &Requester) -> Result<Arc<[u8]>> {
        let fingerprint = self.fingerprint;
        let draw = app.drawing.run(requester, move || self.draw().map(Arc::from));
        app.catalogues.pictures.0.get_or_insert_async(&fingerprint, draw).await
    }

    fn draw(&self) -> Result<Vec<u8>> {
        let catalogue = self.edition.catalogue();
        let svg = match &self.card {
            Some(card) => pictures::svg(catalogue.id(), catalogue.system(), card),
            None => pictures::back_svg(catalogue.system()),
        };
        match self.encoding {
            Encoding::Svg => Ok(svg.into_bytes()),
            Encoding::Png => pictures::png(&svg).map_err(Error::internal),
        }
    }
}
