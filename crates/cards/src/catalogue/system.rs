//! A system: one game's card types, attributes and deck zones.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{FieldOptions, Frame, SheetLayout, Symbols, TableDefinition, Visibility};
use crate::json::{FieldError, step};
use crate::query::FIELDS;
use crate::text::{
    MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, check_name, check_prose, fold, join_prose, nearest,
};

/// A system as its designer writes it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", schema(as = SystemDefinition))]
pub struct System {
    pub name: String,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub description: String,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub visibility: Visibility,
    /// The parts of a deck. Cards are drawn from the first.
    pub zones: Vec<String>,
    /// Each card type, with the zone or zones that it may be in.
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, Zones>))]
    pub types: IndexMap<String, Zones>,
    /// What cards carry besides a name, a type and text. Each can be searched.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required, value_type = BTreeMap<String, AttributeKind>))]
    pub attributes: IndexMap<String, AttributeKind>,
    /// More about some of the attributes: labels, aliases, and where each belongs and shows.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required, value_type = BTreeMap<String, FieldOptions>))]
    pub fields: IndexMap<String, FieldOptions>,
    /// How many cards a player starts with: the default for draw odds and for an open table's deal. 0 tells
    /// an editor to show no odds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false, maximum = 100))]
    pub opening_hand: Option<u32>,
    // Private attributes that `fields` does not name, since they have been removed. Cards' earlier revisions
    // still have their values. It is stored, and never sent.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    #[cfg_attr(feature = "openapi", schema(ignore))]
    pub also_private: BTreeSet<String>,
    /// How its sheets differ from the plain form. Left out if they do not.
    #[serde(default, skip_serializing_if = "SheetLayout::is_plain")]
    pub sheet: SheetLayout,
    /// What is shown in place of codes such as `[coin]` in the cards' text.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required, value_type = BTreeMap<String, super::Symbol>))]
    pub symbols: Symbols,
    /// What colours a card's frame. Left out, each type has a colour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub frame: Option<Frame>,
    /// How the game is set up at an open table. Left out if nothing is set.
    #[serde(default, skip_serializing_if = "TableDefinition::is_empty")]
    pub table: TableDefinition,
}

/// A card type's zone, or its zones with the default first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged, expecting = "expected a zone or a list of zones")]
pub enum Zones {
    One(String),
    Several(Vec<String>),
}

impl Zones {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(zone) => std::slice::from_ref(zone),
            Self::Several(zones) => zones,
        }
    }
}

/// What an attribute holds. An `integer` may also hold one of the marks `X`, `*` and `-`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum AttributeKind {
    Integer,
    Text,
    List,
    Boolean,
}

impl System {
    pub(crate) const MAX_ZONES: usize = 16;
    pub const MAX_TYPES: usize = 100;
    pub const MAX_ATTRIBUTES: usize = 64;
    pub(crate) const MAX_OPENING_HAND: usize = 100;
    /// Of a zone, type or attribute.
    pub const MAX_LABEL_LENGTH: usize = 40;
    /// A sheet's columns that are no search field, and so no attribute either.
    const COLUMNS: [&str; 3] = ["number", "image_url", "effects"];

    pub fn can_be_attribute(name: &str) -> bool {
        check_attribute(name, "attribute").is_ok()
    }

    /// The index of a zone.
    pub fn zone(&self, name: &str) -> Option<usize> {
        self.zones.iter().position(|zone| zone == name)
    }

    /// The index of the zone that a request names in its field `zone`.
    pub fn require_zone(&self, name: &str) -> Result<usize, FieldError> {
        let unknown = || {
            FieldError::new("/zone", format!("The system's zones are {}.", join_prose(&self.zones, "and")))
        };
        self.zone(name).ok_or_else(unknown)
    }

    /// Whether both have the same zones, types and attributes, in the same order.
    pub fn has_structure_of(&self, other: &Self) -> bool {
        self.zones == other.zones
            && self.types.iter().eq(&other.types)
            && self.attributes.iter().eq(&other.attributes)
            && self.private_attributes() == other.private_attributes()
            && self.attributes.keys().all(|name| self.field(name).aliases == other.field(name).aliases)
    }

    /// Refuses a name that is no integer attribute, and suggests the nearest that is.
    pub(crate) fn check_integer(&self, attribute: &str) -> Result<(), String> {
        if self.attributes.get(attribute) == Some(&AttributeKind::Integer) {
            return self.check_public(attribute);
        }
        let integers = self.attributes.iter().filter(|(_, kind)| **kind == AttributeKind::Integer);
        let hint = nearest(attribute, integers.map(|(name, _)| name.as_str()));
        let hint = hint.map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default();
        Err(format!("The system has no integer attribute `{attribute}`.{hint}"))
    }

    /// Every fault in the definition.
    pub fn faults(&self) -> Vec<FieldError> {
        let mut faults = Vec::new();
        let mut report = |pointer: String, checked: Result<(), String>| {
            faults.extend(checked.err().map(|message| FieldError::new(pointer, message)));
        };
        report("/name".into(), check_name(&self.name, MAX_NAME_LENGTH));
        report("/description".into(), check_prose(&self.description, MAX_DESCRIPTION_LENGTH));
        report("/zones".into(), check_amount(self.zones.len(), 1, Self::MAX_ZONES));
        report("/types".into(), check_amount(self.types.len(), 1, Self::MAX_TYPES));
        report("/attributes".into(), check_amount(self.attributes.len(), 0, Self::MAX_ATTRIBUTES));

        report(
            "/opening_hand".into(),
            check_amount(self.opening_hand.unwrap_or(0) as usize, 0, Self::MAX_OPENING_HAND),
        );

        let mut seen = HashSet::new();
        for (index, zone) in self.zones.iter().enumerate().take(Self::MAX_ZONES) {
            report(format!("/zones/{index}"), check_label(zone, &mut seen));
        }
        seen.clear();
        for (kind, zones) in self.types.iter().take(Self::MAX_TYPES) {
            report(
                format!("/types{}", step(kind)),
                check_label(kind, &mut seen).and(self.check_zones(zones)),
            );
        }
        for attribute in self.attributes.keys().take(Self::MAX_ATTRIBUTES) {
            report(format!("/attributes{}", step(attribute)), check_attribute(attribute, "attribute"));
        }
        faults.extend(self.field_faults());
        faults.extend(self.sheet_faults());
        faults.extend(self.appearance_faults());
        faults.extend(self.table_faults());
        faults
    }

    fn check_zones(&self, zones: &Zones) -> Result<(), String> {
        check_amount(zones.as_slice().len(), 1, Self::MAX_ZONES)?;
        match zones.as_slice().iter().find(|zone| self.zone(zone).is_none()) {
            Some(zone) => Err(format!("The zone `{zone}` is not in `zones`.")),
            None => Ok(()),
        }
    }
}

pub(super) fn check_amount(amount: usize, min: usize, max: usize) -> Result<(), String> {
    if (min..=max).contains(&amount) {
        Ok(())
    } else {
        Err(format!("Give from {min} to {max}, not {amount}."))
    }
}

pub(super) fn check_label(label: &str, seen: &mut HashSet<String>) -> Result<(), String> {
    check_name(label, System::MAX_LABEL_LENGTH)?;
    if seen.insert(fold(label)) { Ok(()) } else { Err(format!("`{label}` is given twice.")) }
}

/// `what` is `attribute` or `alias`.
pub(super) fn check_attribute(name: &str, what: &str) -> Result<(), String> {
    let well_formed = name.len() <= System::MAX_LABEL_LENGTH
        && name.starts_with(|letter: char| letter.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'));
    if !well_formed {
        let max = System::MAX_LABEL_LENGTH;
        Err(format!(
            "An {what}'s name is a lower-case letter, then letters, digits, `_` or `-`; {max} at most."
        ))
    } else if FIELDS.iter().any(|field| field.is_reserved() && field.name == name)
        || System::COLUMNS.contains(&name)
    {
        Err(format!("`{name}` is a field of every card, so it cannot be an {what}."))
    } else {
        Ok(())
    }
}
