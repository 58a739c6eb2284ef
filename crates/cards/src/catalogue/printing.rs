//! What belongs to a card's place in one set, and when a card is released.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{Card, CardIndex, CardSet, Catalogue, Face, SetId, System, Value};
use crate::sorting::sort_by_number;

/// utoipa takes any type called `Value` for arbitrary JSON.
#[cfg(feature = "openapi")]
type AttributeValue = Value;

/// A card's place in a set. A change to it is no erratum.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Printing {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub set: SetId,
    /// The collector number, as printed.
    pub number: Option<String>,
    /// The system's `per_printing` attributes. Left out if the printing has none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, AttributeValue>))]
    pub attributes: BTreeMap<String, Value>,
    /// The designer's own picture of this printing. The server never fetches it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image_url: Option<String>,
    /// The rulings in this set's sheet. Readers get those of all of a card's sets as one list.
    #[serde(skip)]
    pub rulings: Vec<Ruling>,
}

/// An answer to a question about a card.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    pub date: NaiveDate,
    pub text: String,
}

impl Ruling {
    /// The rulings of some printings, each once, oldest first.
    pub fn of<'a>(printings: impl IntoIterator<Item = &'a Printing>) -> Vec<&'a Self> {
        let mut rulings: Vec<_> = printings.into_iter().flat_map(|printing| &printing.rulings).collect();
        let mut seen = std::collections::BTreeSet::new();
        rulings.retain(|ruling| seen.insert(*ruling));
        sort_by_number(&mut rulings, |ruling| ruling.date.to_epoch_days().into());
        rulings
    }
}

impl Printing {
    /// A printing with nothing of its own.
    pub fn of(set: &str) -> Self {
        Self { set: set.into(), ..Self::default() }
    }

    /// Whether it has values that a card's face can hold too.
    pub fn has_values(&self) -> bool {
        !self.attributes.is_empty() || self.image_url.is_some()
    }

    /// The picture of the newest of some printings that has one.
    pub fn newest_image_url<'a>(printings: impl DoubleEndedIterator<Item = &'a Self>) -> Option<String> {
        printings.rev().find_map(|printing| printing.image_url.clone())
    }
}

impl System {
    /// The attributes that belong to a printing.
    pub fn per_printing(&self) -> impl Iterator<Item = &String> {
        self.fields.iter().filter(|(_, options)| options.per_printing).map(|(name, _)| name)
    }
}

impl Card {
    pub fn printing(&self, set: &str) -> Option<&Printing> {
        self.printings.iter().find(|printing| printing.set == set)
    }

    /// An attribute's value on the face, and then in each printing, newest first.
    pub fn values(&self, attribute: &str) -> impl Iterator<Item = &Value> {
        let printed = self.printings.iter().rev().filter_map(|printing| printing.attributes.get(attribute));
        self.face.attributes.get(attribute).into_iter().chain(printed)
    }

    /// An attribute's value on the face, or else in the newest printing that has one.
    pub fn value(&self, attribute: &str) -> Option<&Value> {
        self.values(attribute).next()
    }

    /// The face with the values of its printing in a set. For `None`, or a set that lacks it, the newest.
    pub fn face_in(&self, set: Option<&str>) -> Face {
        let mut face = self.face.clone();
        if let Some(printing) = set.and_then(|set| self.printing(set)).or(self.printings.last()) {
            face.attributes.extend(printing.attributes.clone());
            face.image_url.clone_from(&printing.image_url);
        }
        face
    }
}

impl Catalogue {
    /// The first day on which a set has the card. `None` if one of its sets has no date, or it has no set.
    pub fn released_on(&self, card: CardIndex) -> Option<NaiveDate> {
        let printings = self.card(card).printings.iter();
        // `None` is less than any date.
        printings.map(|printing| self.set(&printing.set)?.released_on).min().flatten()
    }

    /// Whether all of a card's sets are still to be released on a date.
    pub fn is_spoiler(&self, card: CardIndex, date: NaiveDate) -> bool {
        self.released_on(card).is_some_and(|day| day > date)
    }

    /// Every author's spoilers on a date.
    pub fn spoilers(&self, date: NaiveDate) -> CardSet {
        let unreleased = self.sets().filter(|set| set.released_on.is_some_and(|day| day > date));
        let cards = unreleased.flat_map(|set| self.in_set(&set.id));
        cards.filter(|card| self.is_spoiler(*card, date)).collect()
    }
}
