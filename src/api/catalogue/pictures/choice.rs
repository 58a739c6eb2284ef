//! Which printing a picture shows, and the addresses that clients are given for it.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Card, Printing, Viewer};
use quarterdeck_files::art::{Fit, Side};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::PREFIX;
use crate::api::catalogue::card_json::CachedBytes;
use crate::error::{Error, Result};
use crate::pictures::{Artwork, Design, Subject};
use crate::service::catalogue::{Art, LoadedSystem};

pub(super) fn design_of(system: &LoadedSystem) -> Result<&Arc<Design>> {
    Ok(CachedBytes::of(system)?.design.get_or_init(|| Arc::new(Design::new(system.catalogue()))))
}

/// Names one drawing in an address, so that a cache can keep what the address gives for good.
pub(super) fn stamp(fingerprint: &[u8; 32]) -> String {
    fingerprint[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// One side of one printing of a card.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub system: &'a LoadedSystem,
    pub card: &'a Card,
    /// `None` for a card that is in no set that the viewer can see.
    pub printing: Option<&'a Printing>,
    pub side: Side,
}

impl<'a> Choice<'a> {
    /// The front of the newest printing that has art, or else of the newest, of those that the viewer can see.
    pub fn usual(system: &'a LoadedSystem, card: &'a Card, viewer: Viewer) -> Self {
        let visible = card
            .printings
            .iter()
            .filter(|printing| system.catalogue().visible_set(&printing.set, viewer).is_some());
        // Of equals, the last is taken.
        let printing =
            visible.max_by_key(|printing| system.art(&card.id, &printing.set, Side::Front).is_some());
        Self { system, card, printing, side: Side::Front }
    }

    /// The front of the printing in a set, if the viewer can see that.
    pub fn in_set(system: &'a LoadedSystem, card: &'a Card, viewer: Viewer, set: &str) -> Option<Self> {
        let printing = system.catalogue().visible_set(set, viewer).and(card.printing(set));
        printing.is_some().then_some(Self { system, card, printing, side: Side::Front })
    }

    /// The printing in `set` if the viewer can see one, or else the usual one.
    pub fn preferring(system: &'a LoadedSystem, card: &'a Card, viewer: Viewer, set: Option<&str>) -> Self {
        set.and_then(|set| Self::in_set(system, card, viewer, set))
            .unwrap_or_else(|| Self::usual(system, card, viewer))
    }

    pub fn art(&self) -> Option<&'a Art> {
        let exists = self.side == Side::Front || self.card.face.back.is_some();
        self.system.art(&self.card.id, &self.printing.filter(|_| exists)?.set, self.side)
    }

    pub fn subject(&self) -> Result<Subject> {
        let art = self.art().map(|art| Artwork {
            hash: art.hash.clone(),
            fit: art.fit,
            width: art.width,
            height: art.height,
        });
        Subject::new(design_of(self.system)?, self.card, self.printing, self.side, art)
            .ok_or_else(|| Error::not_found("back face"))
    }

    /// Whether a stranger can see it.
    pub fn is_public(&self) -> bool {
        let catalogue = self.system.catalogue();
        self.system.is_visible_to(Viewer::Stranger)
            && catalogue.find(self.card.id.as_str(), Viewer::Stranger).is_some()
            && self
                .printing
                .is_none_or(|printing| catalogue.visible_set(&printing.set, Viewer::Stranger).is_some())
    }

    /// The parameters that make this choice. A set's id needs no escaping.
    pub(super) fn query(&self) -> String {
        let set = self.printing.map(|printing| format!("set={}", printing.set));
        let face = (self.side == Side::Back).then(|| "face=back".to_owned());
        Vec::from_iter(set.into_iter().chain(face)).join("&")
    }

    pub(super) fn stamp(&self) -> Result<String> {
        Ok(stamp(&design_of(self.system)?.fingerprint(Some(&self.subject()?))))
    }

    pub fn art_json(&self) -> Result<Option<ArtJson<'a>>> {
        let Some(Art { hash, fit, width, height, .. }) = self.art() else { return Ok(None) };
        let card = format!("{PREFIX}/cards/{}", self.card.id);
        Ok(Some(ArtJson {
            hash,
            fit: *fit,
            width: *width,
            height: *height,
            url: format!("{card}/art?{}&hash={hash}", self.query()),
            picture_url: format!("{card}/image.jpg?{}&stamp={}", self.query(), self.stamp()?),
        }))
    }
}

/// Uploaded art. Its two addresses are paths on this server, whose answers can be cached for good. Add
/// `&size=small` to either for a grid of cards.
#[derive(Serialize, ToSchema)]
#[schema(as = Art)]
pub struct ArtJson<'a> {
    /// The SHA-256 of the file that was uploaded, in hexadecimal.
    hash: &'a str,
    fit: Fit,
    /// In pixels, as it is stored.
    width: u32,
    height: u32,
    /// The art alone.
    pub url: String,
    /// The whole card with this art.
    picture_url: String,
}

/// A card's place in a set. A change to it is no erratum.
#[derive(Serialize, ToSchema)]
#[schema(as = Printing)]
pub struct PrintingJson<'a> {
    #[serde(flatten)]
    #[schema(inline, value_type = Printing)]
    printing: &'a Printing,
    /// Left out if it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    art: Option<ArtJson<'a>>,
    /// The art of a two-faced card's back.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    back_art: Option<ArtJson<'a>>,
}

impl<'a> PrintingJson<'a> {
    pub fn new(system: &'a LoadedSystem, card: &'a Card, printing: &'a Printing) -> Result<Self> {
        let art = |side| Choice { system, card, printing: Some(printing), side }.art_json();
        Ok(Self { printing, art: art(Side::Front)?, back_art: art(Side::Back)? })
    }
}
