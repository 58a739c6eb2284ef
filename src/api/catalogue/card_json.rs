//! A card on the wire. What everyone sees of the system owner's cards is serialised once for each version.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use quarterdeck_cards::catalogue::{CardId, CardIndex, Face, Printing, Viewer};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;

use crate::error::{Error, Result};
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
    #[schema(value_type = Vec<Printing>)]
    printings: Vec<&'a Printing>,
    /// Whether no set holds the card any longer.
    withdrawn: bool,
    /// The system owner's formats that allow the card today.
    legal_in: Vec<&'a str>,
}

/// The bytes that were made from one version of a system owner's layer, each when it was first asked for.
pub(super) struct Rendered {
    /// Each card's JSON, by index.
    cards: Box<[OnceLock<Box<RawValue>>]>,
    /// The bulk download, in gzip.
    pub bulk: OnceLock<Arc<[u8]>>,
}

impl Rendered {
    pub(super) fn of(system: &LoadedSystem) -> Result<&Self> {
        let cards = || system.catalogue().cards_of(None).map(|_| OnceLock::new()).collect();
        system.attachment(|| Self { cards: cards(), bulk: OnceLock::new() })
    }
}

/// Writes a system's cards for one viewer.
pub struct CardWriter<'a> {
    edition: &'a LoadedSystem,
    viewer: Viewer<'a>,
    /// Whether the viewer sees formats or sets of the system's owner that others do not.
    sees_more: bool,
}

impl<'a> CardWriter<'a> {
    /// The viewer can see the system.
    pub fn new(edition: &'a LoadedSystem, viewer: Viewer<'a>) -> Self {
        let anyone = edition.anyone();
        let sees_more = viewer != anyone
            && viewer.is(edition.owner())
            && (edition.official_formats(viewer).count() > edition.official_formats(anyone).count()
                || edition.has_taken_down_sets(None));
        Self { edition, viewer, sees_more }
    }

    pub fn json(&self, position: CardIndex) -> Result<Cow<'a, RawValue>> {
        if self.sees_more || self.edition.catalogue().is_fan_card(position) {
            return self.write(position, self.viewer).map(Cow::Owned);
        }
        let slot = &Rendered::of(self.edition)?.cards[position.get()];
        let json = match slot.get() {
            Some(json) => json,
            None => self.write(position, self.edition.anyone()).map(|json| slot.get_or_init(|| json))?,
        };
        Ok(Cow::Borrowed(json))
    }

    pub fn each(&self, positions: impl IntoIterator<Item = CardIndex>) -> Result<Vec<Cow<'a, RawValue>>> {
        positions.into_iter().map(|position| self.json(position)).collect()
    }

    fn write(&self, position: CardIndex, viewer: Viewer<'_>) -> Result<Box<RawValue>> {
        let edition = self.edition;
        let catalogue = edition.catalogue();
        let card = catalogue.card(position);
        let is_visible = |printing: &&Printing| catalogue.visible_set(&printing.set, viewer).is_some();
        let printings: Vec<_> = card.printings.iter().filter(is_visible).collect();
        let allowing =
            edition.official_formats(viewer).filter(|format| edition.allows(format, position, edition.date));
        let card = Card {
            id: &card.id,
            system: catalogue.id(),
            face: &card.face,
            revision: card.revision,
            withdrawn: printings.is_empty(),
            printings,
            legal_in: allowing.map(|format| format.id.as_str()).collect(),
        };
        to_raw_value(&card).map_err(Error::internal)
    }
}
