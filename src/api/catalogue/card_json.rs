//! A card on the wire. What strangers see is serialised once for each edition.

use std::borrow::Cow;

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

/// Writes an edition's cards for one viewer.
pub struct CardWriter<'a> {
    edition: &'a LoadedSystem,
    viewer: Viewer<'a>,
    sees_private_formats: bool,
}

impl<'a> CardWriter<'a> {
    /// The viewer can see the system.
    pub fn new(edition: &'a LoadedSystem, viewer: Viewer<'a>) -> Self {
        let anyone = edition.anyone();
        let sees_private_formats = viewer != anyone
            && edition.official_formats(viewer).count() > edition.official_formats(anyone).count();
        Self { edition, viewer, sees_private_formats }
    }

    pub fn json(&self, position: CardIndex) -> Result<Cow<'a, RawValue>> {
        let is_author = || self.viewer.is(self.edition.catalogue().card(position).id.author());
        if self.sees_private_formats || is_author() || self.edition.catalogue().is_fan_card(position) {
            return self.write(position, self.viewer).map(Cow::Owned);
        }
        self.edition.card_json(position, || self.write(position, self.edition.anyone())).map(Cow::Borrowed)
    }

    pub fn each(&self, positions: impl IntoIterator<Item = CardIndex>) -> Result<Vec<Cow<'a, RawValue>>> {
        positions.into_iter().map(|position| self.json(position)).collect()
    }

    fn write(&self, position: CardIndex, viewer: Viewer<'_>) -> Result<Box<RawValue>> {
        let (edition, catalogue) = (self.edition, self.edition.catalogue());
        let card = &catalogue.card(position);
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
