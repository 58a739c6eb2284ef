//! How a printing's own values are stored.
//!
//! A card may have been stored before one of its attributes came to belong to printings. The value is then on its
//! face, and holds for each printing that does not say otherwise.

use std::collections::BTreeMap;

use quarterdeck_cards::catalogue::{Face, Printing, Ruling, SetId, System, Value};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::store::{from_json, to_json};

#[derive(Serialize, Deserialize)]
struct Details {
    /// Null says that the printing has no value, whatever the face holds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    attributes: BTreeMap<String, Option<Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    image_url: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rulings: Vec<Ruling>,
}

/// A printing as it is stored.
#[derive(Debug)]
pub(super) struct StoredPrinting {
    pub set: SetId,
    pub number: Option<String>,
    /// JSON; `None` in a row from before printings had values of their own.
    pub details: Option<String>,
}

impl StoredPrinting {
    pub(super) fn new(printing: Printing, system: &System) -> Result<Self> {
        let Printing { set, number, attributes, image_url, rulings } = printing;
        let blanks = system.per_printing().map(|name| (name.clone(), None));
        let values = attributes.into_iter().map(|(name, value)| (name, Some(value)));
        let details = Details { attributes: blanks.chain(values).collect(), image_url, rulings };
        Ok(Self { set, number, details: Some(to_json(&details)?) })
    }

    /// The printing, with what it takes from the card's stored face.
    pub(super) fn read(&self, face: &Face, system: &System) -> Result<Printing> {
        let Details { mut attributes, image_url, rulings } = match &self.details {
            Some(json) => from_json(json)?,
            None => Details {
                attributes: BTreeMap::new(),
                image_url: face.image_url.clone(),
                rulings: Vec::new(),
            },
        };
        for name in system.per_printing() {
            attributes.entry(name.clone()).or_insert_with(|| face.attributes.get(name).cloned());
        }
        let attributes = attributes.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        Ok(Printing { set: self.set.clone(), number: self.number.clone(), attributes, image_url, rulings })
    }
}

/// Takes off a stored face what its printings now hold. A withdrawn card keeps it, having no printing.
pub(super) fn tidy_face(face: &mut Face, printings: &[Printing], system: &System) {
    if !printings.is_empty() {
        face.attributes.retain(|name, _| !system.field(name).per_printing);
        face.image_url = Printing::newest_image_url(printings.iter());
    }
}
