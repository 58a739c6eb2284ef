//! A card on the wire. What everyone sees of the system owner's cards is serialised once for each version.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use quarterdeck_cards::catalogue::{CardId, CardIndex, Face, Printing, Ruling, Viewer};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;

use super::pictures::PrintingJson;
use crate::error::{Error, Result};
use crate::pictures::Design;
use crate::service::catalogue::LoadedSystem;

/// A card, at its newest revision.
#[derive(Serialize, ToSchema)]
pub struct Card<'a> {
    #[schema(value_type = CardId)]
    id: &'a CardId,
    system: &'a str,
    #[serde(flatten)]
    #[schema(inline, value_type = Face)]
    face: &'a Face,
    /// Counts from 1; an erratum makes the next.
    revision: u32,
    /// The sets that hold the card, oldest first.
    printings: Vec<PrintingJson<'a>>,
    /// Whether no set holds the card any longer.
    withdrawn: bool,
    /// Whether all of its sets are still to be released. Left out if false.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    spoiler: bool,
    /// Oldest first. Left out if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false, value_type = Vec<Ruling>)]
    rulings: Vec<&'a Ruling>,
    /// The system owner's formats that allow the card today.
    legal_in: Vec<&'a str>,
}

/// The bytes that were made from one version of a system owner's layer, each when it was first asked for.
pub(super) struct CachedBytes {
    /// Each card's JSON, by index.
    cards: Box<[OnceLock<Box<RawValue>>]>,
    /// The bulk download, in gzip.
    pub bulk: OnceLock<Arc<[u8]>>,
    pub design: OnceLock<Arc<Design>>,
}

impl CachedBytes {
    pub(super) fn of(system: &LoadedSystem) -> Result<&Self> {
        let cards = || system.catalogue().cards_of(None).map(|_| OnceLock::new()).collect();
        system.attachment(|| Self { cards: cards(), bulk: OnceLock::new(), design: OnceLock::new() })
    }
}

/// Writes a system's cards for one viewer.
pub struct CardWriter<'a> {
    system: &'a LoadedSystem,
    viewer: Viewer<'a>,
    /// Whether the viewer sees formats or sets of the system's owner that others do not.
    sees_more: bool,
}

impl<'a> CardWriter<'a> {
    /// The viewer can see the system.
    pub fn new(system: &'a LoadedSystem, viewer: Viewer<'a>) -> Self {
        let anyone = system.anyone();
        let sees_more = system.catalogue().role_of(viewer).is_some()
            && (system.official_formats(viewer).count() > system.official_formats(anyone).count()
                || system.has_taken_down_sets(None));
        Self { system, viewer, sees_more }
    }

    /// For a viewer who keeps a few cards of a system that has been hidden.
    pub fn unshared(system: &'a LoadedSystem, viewer: Viewer<'a>) -> Self {
        Self { system, viewer, sees_more: true }
    }

    pub fn json(&self, index: CardIndex) -> Result<Cow<'a, RawValue>> {
        if self.sees_more || self.system.catalogue().is_fan_card(index) {
            return self.write(index, self.viewer).map(Cow::Owned);
        }
        let slot = &CachedBytes::of(self.system)?.cards[index.get()];
        let json = match slot.get() {
            Some(json) => json,
            None => self.write(index, self.system.anyone()).map(|json| slot.get_or_init(|| json))?,
        };
        Ok(Cow::Borrowed(json))
    }

    pub fn each(&self, indexes: impl IntoIterator<Item = CardIndex>) -> Result<Vec<Cow<'a, RawValue>>> {
        indexes.into_iter().map(|index| self.json(index)).collect()
    }

    fn write(&self, index: CardIndex, viewer: Viewer<'_>) -> Result<Box<RawValue>> {
        let system = self.system;
        let catalogue = system.catalogue();
        let card = catalogue.card(index);
        let is_visible = |printing: &&Printing| catalogue.visible_set(&printing.set, viewer).is_some();
        let printings: Vec<_> = card.printings.iter().filter(is_visible).collect();
        let mut face = Cow::Borrowed(&card.face);
        if printings.len() < card.printings.len() {
            face.to_mut().image_url = Printing::newest_image_url(printings.iter().copied());
        }
        let allowing =
            system.official_formats(viewer).filter(|format| system.allows(format, index, system.date));
        let card = Card {
            id: &card.id,
            system: catalogue.id(),
            face: &face,
            revision: card.revision,
            withdrawn: printings.is_empty(),
            spoiler: catalogue.is_spoiler(index, system.date),
            rulings: Ruling::of(printings.iter().copied()),
            printings: printings
                .iter()
                .map(|printing| PrintingJson::new(system, card, printing))
                .collect::<Result<_>>()?,
            legal_in: allowing.map(|format| format.id.as_str()).collect(),
        };
        to_raw_value(&card).map_err(Error::internal)
    }
}
