//! A card's values for a field, as deck rules compare and count them.

use std::borrow::Cow;

use crate::catalogue::{AttributeKind, CardIndex, Catalogue, System, Value};
use crate::text::{fold, nearest};

/// What `distinct`, `per`, `by` and either side of an anchor term may name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ValueField {
    /// The name as it decides whether two cards are one, accents included.
    Name,
    /// The name as it is found, to compare with another field's text.
    FoldedName,
    Id,
    Type,
    Zone,
    /// An attribute of the system, by index.
    Attribute(usize),
}

/// One value, in the form that is compared. Text that spells a number equals that number.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum FieldValue<'a> {
    Integer(i64),
    Text(Cow<'a, str>),
}

impl<'a> FieldValue<'a> {
    pub(super) fn of_text(text: &'a str) -> Self {
        let is_folded = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'));
        Self::of_folded(if is_folded { Cow::Borrowed(text) } else { Cow::Owned(fold(text)) })
    }

    fn of_folded(text: Cow<'a, str>) -> Self {
        match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => Self::Integer(number),
            _ => Self::Text(text),
        }
    }

    pub(super) fn to_text(&self) -> Cow<'_, str> {
        match self {
            Self::Integer(number) => number.to_string().into(),
            Self::Text(text) => Cow::Borrowed(text),
        }
    }
}

impl ValueField {
    const OF_EVERY_CARD: [(&str, Self); 4] =
        [("name", Self::Name), ("id", Self::Id), ("type", Self::Type), ("zone", Self::Zone)];

    pub(crate) fn named(name: &str, system: &System) -> Result<Self, String> {
        let attributes = system.attributes.keys().enumerate();
        let attributes = attributes.map(|(index, name)| (name.as_str(), Self::Attribute(index)));
        let fields = Self::OF_EVERY_CARD.into_iter().chain(attributes);
        let name = fold(name);
        let name = system.attribute_named(&name).map_or(name.clone(), |(_, name)| name.to_owned());
        system.check_public(&name)?;
        fields.clone().find(|(known, _)| *known == name).map(|(_, field)| field).ok_or_else(|| {
            let hint = nearest(&name, fields.map(|(known, _)| known));
            let hint = hint.map(|known| format!(" Did you mean `{known}`?")).unwrap_or_default();
            format!("`{name}` is not `name`, `id`, `type`, `zone` or an attribute.{hint}")
        })
    }

    pub(super) fn kind(self, system: &System) -> Option<AttributeKind> {
        match self {
            Self::Attribute(index) => Some(system.attributes[index]),
            _ => None,
        }
    }

    /// The card's values when it is in a zone. A list gives each item, perhaps twice, and a mark gives none.
    pub(crate) fn values(self, catalogue: &Catalogue, card: CardIndex, zone: usize) -> FieldValues<'_> {
        let single = match self {
            Self::Name => FieldValue::Text(catalogue.identity(card).into()),
            Self::FoldedName => FieldValue::of_folded(catalogue.folded_name(card).into()),
            Self::Id => FieldValue::Text(catalogue.card(card).id.as_str().into()),
            Self::Type => FieldValue::of_text(&catalogue.card(card).face.kind),
            Self::Zone => FieldValue::Integer(zone as i64),
            Self::Attribute(index) => return Self::parts_of(catalogue, index, catalogue.value(card, index)),
        };
        FieldValues { single: Some(single), items: [].iter() }
    }

    /// What [`values`](Self::values) gives, for each printing of the card and not only the newest.
    pub(super) fn printed_values(self, catalogue: &Catalogue, card: CardIndex) -> Vec<FieldValue<'_>> {
        let Self::Attribute(index) = self else { return self.values(catalogue, card, 0).collect() };
        catalogue
            .shared_values(card, index)
            .flat_map(|value| Self::parts_of(catalogue, index, Some(value)))
            .collect()
    }

    pub(super) fn is_per_printing(self, system: &System) -> bool {
        let Self::Attribute(index) = self else { return false };
        system.attributes.get_index(index).is_some_and(|(name, _)| system.field(name).per_printing)
    }

    fn parts_of<'a>(catalogue: &Catalogue, attribute: usize, value: Option<&'a Value>) -> FieldValues<'a> {
        let single = match value {
            Some(Value::Integer(number)) => Some(FieldValue::Integer(*number)),
            Some(Value::Boolean(flag)) => Some(FieldValue::of_text(if *flag { "true" } else { "false" })),
            Some(Value::Text(_)) if catalogue.system().attributes[attribute] == AttributeKind::Integer => {
                None
            }
            Some(Value::Text(text)) => Some(FieldValue::of_text(text)),
            Some(Value::List(items)) => return FieldValues { single: None, items: items.iter() },
            None => None,
        };
        FieldValues { single, items: [].iter() }
    }

    /// One of the card's values, spelt as the card spells it.
    pub(crate) fn spell(
        self,
        value: &FieldValue,
        catalogue: &Catalogue,
        card: CardIndex,
        zone: usize,
    ) -> String {
        let face = &catalogue.card(card).face;
        match self {
            Self::Name | Self::FoldedName | Self::Id => face.name.clone(),
            Self::Type => face.kind.clone(),
            Self::Zone => catalogue.system().zones[zone].clone(),
            Self::Attribute(index) => match catalogue.value(card, index) {
                Some(Value::List(items)) => {
                    items.iter().find(|item| FieldValue::of_text(item) == *value).cloned().unwrap_or_default()
                }
                single => single.map(Value::to_string).unwrap_or_default(),
            },
        }
    }
}

/// One value, or the items of a list.
pub(crate) struct FieldValues<'a> {
    single: Option<FieldValue<'a>>,
    items: std::slice::Iter<'a, String>,
}

impl<'a> Iterator for FieldValues<'a> {
    type Item = FieldValue<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.single.take().or_else(|| self.items.next().map(|item| FieldValue::of_text(item)))
    }
}
