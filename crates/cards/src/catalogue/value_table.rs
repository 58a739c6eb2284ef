//! Each card's value of one attribute, in a dense table.
//!
//! Deck rules read one attribute of many cards. Going through each card's own map would miss the
//! processor's cache several times for each.

use std::collections::BTreeMap;

use super::{CardIndex, Catalogue, Printing, Value, Viewer};

#[derive(Debug)]
pub(super) struct ValueTable {
    distinct: Vec<Option<Value>>,
    /// Indexes into `distinct`, in the order of the layer's cards.
    by_card: Vec<u32>,
}

impl ValueTable {
    pub(super) fn new<'a>(values: impl Iterator<Item = Option<&'a Value>>) -> Self {
        let mut table = Self { distinct: Vec::new(), by_card: Vec::new() };
        let mut known = BTreeMap::new();
        for value in values {
            let index = known.entry(value).or_insert_with(|| {
                table.distinct.push(value.cloned());
                table.distinct.len() as u32 - 1
            });
            table.by_card.push(*index);
        }
        table
    }

    fn get(&self, offset: usize) -> Option<&Value> {
        self.distinct[self.by_card[offset] as usize].as_ref()
    }
}

impl Catalogue {
    /// A card's value of an attribute, which is an index into the system's.
    pub(crate) fn value(&self, card: CardIndex, attribute: usize) -> Option<&Value> {
        if self.is_fan_card(card) {
            self.shared_values(card, attribute).next()
        } else {
            self.indexes().values(attribute).get(card.get())
        }
    }

    /// A card's value on its face, and then in each printing that all who see the card see, newest first.
    pub(crate) fn shared_values(&self, index: CardIndex, attribute: usize) -> impl Iterator<Item = &Value> {
        let name = self.system.attributes.get_index(attribute).map_or("", |(name, _)| name);
        let card = self.card(index);
        let printings = card.printings.iter().rev();
        let shared = printings.filter(move |printing| self.shows_printing(index, printing, Viewer::Stranger));
        card.face
            .attributes
            .get(name)
            .into_iter()
            .chain(shared.filter_map(move |printing| printing.attributes.get(name)))
    }

    /// For a viewer who sees the card. Only a fan's shared card can have a printing that is more private than it is.
    pub(crate) fn shows_printing(&self, card: CardIndex, printing: &Printing, viewer: Viewer) -> bool {
        !self.is_fan_card(card)
            || self.is_private(card)
            || self.set(&printing.set).is_none_or(|set| self.shows_set(set, viewer))
    }

    /// `None` for a card that lacks the attribute, or has a mark in place of a number.
    pub(crate) fn integer(&self, card: CardIndex, attribute: usize) -> Option<i64> {
        match self.value(card, attribute)? {
            Value::Integer(number) => Some(*number),
            _ => None,
        }
    }
}
