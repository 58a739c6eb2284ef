//! Terms that compare a card with a deck's anchor cards, such as `faction:$leader`.

use super::values::{FieldValue, ValueField};
use crate::catalogue::{AttributeKind, CardIndex, CardSet, Catalogue, Key, System};

/// The longest name of an anchor.
pub(crate) const MAX_ANCHOR_LENGTH: usize = 40;

/// How a card's values are compared with those of an anchor's cards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Relation {
    /// The field of the card that is tested.
    pub(crate) field: ValueField,
    pub(crate) anchor_field: ValueField,
    /// Whether all of the card's values have to be among the anchor's, and not just one.
    pub(crate) is_subset: bool,
    /// Whether either field differs by printing. As in any query, every printing counts.
    reads_printings: bool,
}

/// A letter or `_`, and then letters, digits, `_` or `-`. So `$5` is a price, and no anchor.
pub(crate) fn is_anchor_name(name: &str) -> bool {
    name.len() <= MAX_ANCHOR_LENGTH
        && starts_anchor_name(name)
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

pub(super) fn starts_anchor_name(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
}

impl Relation {
    pub(super) fn new(
        field: &str,
        anchor_field: &str,
        is_subset: bool,
        system: &System,
    ) -> Result<Self, String> {
        let side = |name: &str| {
            let side = ValueField::named(name, system)?;
            let holds_text = matches!(side.kind(system), Some(AttributeKind::Text | AttributeKind::List));
            if matches!(side, ValueField::Id | ValueField::Zone) {
                Err(format!(
                    "`{name}` cannot be compared with an anchor. Use `name`, `type` or an attribute."
                ))
            } else if is_subset && !holds_text {
                Err(format!(
                    "With an anchor, `<=` takes only text and list attributes, and `{name}` is neither."
                ))
            } else {
                Ok(side)
            }
        };
        let (field, anchor_field) = match (side(field)?, side(anchor_field)?) {
            (ValueField::Name, ValueField::Name) => (ValueField::Name, ValueField::Name),
            (ValueField::Name, other) => (ValueField::FoldedName, other),
            (other, ValueField::Name) => (other, ValueField::FoldedName),
            sides => sides,
        };
        let reads_printings = field.is_per_printing(system) || anchor_field.is_per_printing(system);
        Ok(Self { field, anchor_field, is_subset, reads_printings })
    }

    /// The values that the anchor's cards hold, sorted.
    pub(crate) fn anchor_values<'a>(
        self,
        catalogue: &'a Catalogue,
        anchor: &[CardIndex],
    ) -> Vec<FieldValue<'a>> {
        let mut values = Vec::new();
        for card in anchor {
            match self.reads_printings {
                true => values.extend(self.anchor_field.printed_values(catalogue, *card)),
                false => values.extend(self.anchor_field.values(catalogue, *card, 0)),
            }
        }
        values.sort_unstable();
        values.dedup();
        values
    }

    pub(crate) fn holds(self, catalogue: &Catalogue, card: CardIndex, anchor_values: &[FieldValue]) -> bool {
        match self.reads_printings {
            true => self.holds_for(self.field.printed_values(catalogue, card).into_iter(), anchor_values),
            false => self.holds_for(self.field.values(catalogue, card, 0), anchor_values),
        }
    }

    fn holds_for<'a>(
        self,
        mut values: impl Iterator<Item = FieldValue<'a>>,
        anchor_values: &[FieldValue],
    ) -> bool {
        let is_shared = |value: FieldValue| anchor_values.binary_search(&value).is_ok();
        if self.is_subset { values.all(is_shared) } else { values.any(is_shared) }
    }

    /// The system owner's cards for which the relation holds, from the indexes.
    pub(crate) fn cards(self, catalogue: &Catalogue, anchor_values: &[FieldValue]) -> CardSet {
        let mut cards = catalogue.no_cards();
        let column = match self.field {
            ValueField::Attribute(index) => catalogue.indexes().attribute(index),
            ValueField::Type => catalogue.indexes().types(),
            _ => {
                let named = anchor_values.iter().flat_map(|value| catalogue.named_by(None, &value.to_text()));
                cards.extend(named.filter(|card| self.holds(catalogue, *card, anchor_values)));
                return cards;
            }
        };
        let kind = self.field.kind(catalogue.system());
        let mut keys: Vec<_> = anchor_values.iter().filter_map(|value| index_key(value, kind)).collect();
        if self.is_subset {
            keys.sort_unstable();
            column.add_where(|key| keys.binary_search(key).is_err(), &mut cards);
            cards.0.toggle_range(..);
        } else {
            keys.iter().for_each(|key| column.add_equal(key, &mut cards));
        }
        cards
    }
}

/// The key under which a field of this kind would hold a value.
fn index_key(value: &FieldValue, kind: Option<AttributeKind>) -> Option<Key> {
    match (kind, value) {
        (Some(AttributeKind::Integer), FieldValue::Integer(number)) => Some(Key::Integer(*number)),
        (Some(AttributeKind::Integer), FieldValue::Text(_)) => None,
        (Some(AttributeKind::Boolean), _) => value.to_text().parse().ok().map(Key::Boolean),
        _ => Some(Key::Text(value.to_text().into())),
    }
}
