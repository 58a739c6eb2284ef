//! The fields of every card. This one table drives the parser, its suggestions and the API's field list.

use crate::catalogue::AttributeKind::{self, Integer, List, Text};
use crate::catalogue::System;

/// A field that every system has.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub kind: AttributeKind,
    pub description: &'static str,
    pub(super) target: Target,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Id,
    Name,
    Text,
    Type,
    Set,
    Zone,
    Legal,
    Number,
    Release,
    Has,
    Is,
}

const fn field(
    name: &'static str,
    aliases: &'static [&'static str],
    target: Target,
    kind: AttributeKind,
    description: &'static str,
) -> Field {
    Field { name, aliases, kind, description, target }
}

pub const FIELDS: [Field; 11] = [
    field("id", &[], Target::Id, Text, "The card's id; the system's prefix may be left off."),
    field("name", &["n"], Target::Name, Text, "`:` finds a part of the name, `=` the whole of it."),
    field(
        "text",
        &["x", "o"],
        Target::Text,
        Text,
        "`:` finds a part of the rules text, `=` the whole of it.",
    ),
    field("type", &["t"], Target::Type, Text, "The card's type."),
    field("set", &["s", "e"], Target::Set, List, "The id of a set that holds the card."),
    field(
        "zone",
        &[],
        Target::Zone,
        List,
        "A zone that the card may be in; in a deck rule, the zone that it is in.",
    ),
    field(
        "legal",
        &["f", "format"],
        Target::Legal,
        List,
        "A format that allows the card today. Not for deck rules.",
    ),
    field(
        "number",
        &["cn"],
        Target::Number,
        Integer,
        "A collector number; beside `set`, the one in that set.",
    ),
    field(
        "release",
        &["released", "released_on"],
        Target::Release,
        Text,
        "The day of the card's first release, or its year: `release>=2027-03-01`. Not for deck rules.",
    ),
    field("has", &[], Target::Has, List, "A field in which the card has a value."),
    field(
        "is",
        &[],
        Target::Is,
        List,
        "`is:spoiler` finds cards that are still to be released. Not for deck rules.",
    ),
];

/// What `has:` takes besides attributes.
pub const PARTS: [&str; 4] = ["text", "number", "back", "rulings"];

impl Field {
    /// The field that has this name or alias. A system's own attribute or alias is to be tried first.
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        FIELDS.iter().find(|field| field.name == name || field.aliases.contains(&name))
    }

    /// Whether no attribute may have its name. An attribute may take any other's, and then wins.
    pub(crate) fn is_reserved(&self) -> bool {
        !matches!(self.target, Target::Release | Target::Has | Target::Is)
    }

    pub fn is_sortable(&self) -> bool {
        use Target::{Id, Name, Number, Release, Set, Type};
        matches!(self.target, Id | Name | Type | Set | Number | Release)
    }

    pub fn has_order(&self) -> bool {
        matches!(self.target, Target::Number | Target::Release)
    }

    /// Those of its name and its aliases that a system has not taken for its own attributes.
    pub fn names_in(&self, system: &System) -> Vec<&'static str> {
        let names = [self.name].into_iter().chain(self.aliases.iter().copied());
        names.filter(|name| system.attribute_named(name).is_none()).collect()
    }
}
