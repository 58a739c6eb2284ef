//! The fields of every card. This one table drives the parser, its suggestions and the API's field list.

use crate::catalogue::AttributeKind;

/// A field that every system has.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub kind: AttributeKind,
    pub description: &'static str,
    pub sortable: bool,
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
}

const fn field(name: &'static str, target: Target, kind: AttributeKind, description: &'static str) -> Field {
    Field {
        name,
        kind,
        description,
        sortable: matches!(target, Target::Id | Target::Name | Target::Type),
        target,
    }
}

pub const FIELDS: [Field; 7] = [
    field("id", Target::Id, AttributeKind::Text, "The card's id; the system's prefix may be left off."),
    field("name", Target::Name, AttributeKind::Text, "`:` finds a part of the name, `=` the whole of it."),
    field(
        "text",
        Target::Text,
        AttributeKind::Text,
        "`:` finds a part of the rules text, `=` the whole of it.",
    ),
    field("type", Target::Type, AttributeKind::Text, "The card's type."),
    field("set", Target::Set, AttributeKind::List, "The id of a set that holds the card."),
    field(
        "zone",
        Target::Zone,
        AttributeKind::List,
        "A zone that the card may be in; in a deck rule, the zone that it is in.",
    ),
    field(
        "legal",
        Target::Legal,
        AttributeKind::List,
        "A format that allows the card today. Not for deck rules.",
    ),
];
