//! Turns a system's bulk download back into the snapshot that it was written from.

use chrono::NaiveDate;
use quarterdeck_cards::catalogue::{
    Card, CardFault, CardId, Catalogue, Face, FormatId, Playable, Printing, Ruling, Set, SetId, System,
    SystemId, Visibility,
};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::{Format, Snapshot};
use serde::Deserialize;

use crate::failure::Failure;

#[derive(Deserialize)]
struct Bulk {
    version: u64,
    system: BulkSystem,
    sets: Vec<BulkSet>,
    formats: Vec<BulkFormat>,
    items: Vec<BulkCard>,
}

#[derive(Deserialize)]
struct BulkSystem {
    id: SystemId,
    play: Option<Play>,
    #[serde(flatten)]
    definition: System,
}

#[derive(Deserialize)]
struct Play {
    formats: Vec<String>,
}

#[derive(Deserialize)]
struct BulkSet {
    id: SetId,
    name: String,
    released_on: Option<NaiveDate>,
}

#[derive(Deserialize)]
struct BulkFormat {
    id: FormatId,
    revision: u32,
    #[serde(flatten)]
    spec: FormatSpec,
}

#[derive(Deserialize)]
struct BulkCard {
    id: CardId,
    revision: u32,
    printings: Vec<Printing>,
    #[serde(default)]
    rulings: Vec<Ruling>,
    #[serde(flatten)]
    face: Face,
}

impl From<BulkCard> for Card {
    fn from(BulkCard { id, revision, mut printings, rulings, face }: BulkCard) -> Self {
        // The catalogue keeps rulings by printing, and the file does not say which.
        if let Some(first) = printings.first_mut() {
            first.rulings = rulings;
        }
        Self { id, revision, face, printings }
    }
}

/// A game without its rulebook. The catalogue lists the game's own formats first.
struct Game(&'static [&'static str]);

impl Playable for Game {
    fn formats(&self) -> &'static [&'static str] {
        self.0
    }

    fn card_text(&self, face: &Face) -> Result<String, CardFault> {
        Ok(face.text.clone())
    }
}

impl Play {
    /// An instance loads one system, so this leaks only once.
    fn leak(self) -> &'static dyn Playable {
        let formats: Vec<_> = self.formats.into_iter().map(|id| &*id.leak()).collect();
        Box::leak(Box::new(Game(formats.leak())))
    }
}

/// Whoever has the file could see all that is in it, so all of it is public here.
pub fn read(json: &[u8]) -> Result<Snapshot, Failure> {
    let Bulk { version, system, sets, formats, items } = serde_json::from_slice(json).map_err(|error| {
        Failure::new("invalid_bulk", format!("This is no bulk download of a system: {error}."))
    })?;
    let visibility = Visibility::Public;
    let sets =
        sets.into_iter().map(|BulkSet { id, name, released_on }| Set { id, name, visibility, released_on });
    let cards = items.into_iter().map(Card::from);
    let formats = formats.into_iter().map(|BulkFormat { id, revision, spec }| {
        Format::new(id, revision, FormatSpec { visibility, ..spec })
    });
    let definition = System { visibility, ..system.definition };
    let catalogue = Catalogue::new(system.id, definition, sets.collect(), cards.collect(), |_| false);
    Ok(Snapshot::new(version, None, catalogue.with_game(system.play.map(Play::leak)), formats.collect()))
}
