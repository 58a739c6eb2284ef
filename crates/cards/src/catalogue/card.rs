//! A card, and what is printed on it.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize};
use smol_str::SmolStr;

use super::{Printing, author_of};
use crate::deck::Rule;

/// `<system>.<slug>`, or `<system>.<author>~<slug>` for a fan card. An id is never reused.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(value_type = String, examples("naval.harbor-sloop")))]
// Deck lists are mostly ids, and this string type holds a short one without allocating.
pub struct CardId(SmolStr);

impl CardId {
    pub fn new(system: &str, slug: &str) -> Self {
        Self(format!("{system}.{slug}").into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn system(&self) -> &str {
        self.0.split_once('.').map_or("", |(system, _)| system)
    }

    /// All that follows the system, a fan card's author included.
    pub fn slug(&self) -> &str {
        self.0.split_once('.').map_or(&self.0, |(_, slug)| slug)
    }

    /// Who made the card, if it is a fan card.
    pub fn author(&self) -> Option<&str> {
        author_of(self.slug())
    }
}

impl From<&str> for CardId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl Borrow<str> for CardId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for CardId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// An attribute's value. An integer attribute may also hold one of the marks `X`, `*` and `-`, as text.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
#[cfg_attr(feature = "openapi", schema(as = AttributeValue))]
pub enum Value {
    Integer(i64),
    Boolean(bool),
    Text(String),
    List(Vec<String>),
}

/// `#[serde(untagged)]` would write an error message for each variant that it tries, which slows loading a system.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Value;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an integer, a boolean, a string or a list of strings")
            }

            fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
                Ok(Value::Integer(number))
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
                number.try_into().map(Value::Integer).map_err(E::custom)
            }

            fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
                Ok(Value::Boolean(flag))
            }

            fn visit_str<E>(self, text: &str) -> Result<Value, E> {
                Ok(Value::Text(text.to_owned()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Value::List)
            }
        }

        value.deserialize_any(Visitor)
    }
}

impl Value {
    /// What real cards print where a number goes.
    pub const MARKS: [&str; 3] = ["X", "*", "-"];
    /// Small enough that no sum over a deck overflows, or loses precision in JavaScript.
    pub const INTEGERS: RangeInclusive<i64> = -1_000_000_000..=1_000_000_000;

    /// Reads a folded word for true or false.
    pub fn boolean(word: &str) -> Option<bool> {
        match word {
            "true" | "yes" | "y" | "1" => Some(true),
            "false" | "no" | "n" | "0" => Some(false),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(formatter),
            Self::Boolean(flag) => flag.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
            Self::List(items) => items.join(", ").fmt(formatter),
        }
    }
}

/// utoipa takes any type called `Value` for arbitrary JSON.
#[cfg(feature = "openapi")]
type AttributeValue = Value;

/// What one revision of a card says.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = CardFace))]
pub struct Face {
    pub name: String,
    /// One of the system's card types.
    #[serde(rename = "type")]
    pub kind: String,
    /// The rules text. In a playable system it is derived from `effects`.
    pub text: String,
    /// The system's attributes, but for those of a printing. One that the card lacks is left out.
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, AttributeValue>))]
    pub attributes: BTreeMap<String, Value>,
    /// What the card does, in the effect vocabulary of its system. Playable systems only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(schema_with = effects_schema))]
    pub effects: Option<serde_json::Value>,
    /// The designer's own picture, from the newest printing that has one. The server never fetches it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image_url: Option<String>,
    /// Deck rules that apply in every format while the card is in the deck. Left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deck_rules: Vec<Rule>,
    /// The other side of a two-faced card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub back: Option<Box<BackFace>>,
    /// The card's earlier names, oldest first. A deck list may still use them. Left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub formerly: Vec<String>,
}

/// The other side of a two-faced card. Deck rules go by the type and attributes of the front.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BackFace {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub text: String,
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, AttributeValue>))]
    pub attributes: BTreeMap<String, Value>,
}

/// The service adds `CardEffect`, since only the games know their effects.
#[cfg(feature = "openapi")]
fn effects_schema() -> utoipa::openapi::schema::ArrayBuilder {
    utoipa::openapi::schema::ArrayBuilder::new()
        .items(utoipa::openapi::Ref::from_schema_name("CardEffect"))
        .description(Some("What the card does. Playable systems only."))
}

/// Why a playable system cannot take a card.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{column}: {message}")]
pub struct CardFault {
    /// The sheet's column at fault: `type`, `effects` or an attribute.
    pub column: String,
    pub message: String,
}

impl CardFault {
    pub fn new(column: &str, message: impl Into<String>) -> Self {
        Self { column: column.to_owned(), message: message.into() }
    }
}

impl Face {
    /// The rules text, and after it the back's.
    pub fn text_of_both_sides(&self) -> Cow<'_, str> {
        match &self.back {
            Some(back) => format!("{}\n{}", self.text, back.text).into(),
            None => self.text.as_str().into(),
        }
    }

    /// The back of a two-faced card, as a face of its own.
    pub fn turned_over(&self) -> Option<Self> {
        let BackFace { name, kind, text, attributes } = *self.back.clone()?;
        Some(Self { name, kind, text, attributes, ..Self::default() })
    }

    /// An integer attribute; `None` for a mark or no value.
    pub fn integer(&self, attribute: &str) -> Option<i64> {
        match self.attributes.get(attribute) {
            Some(Value::Integer(number)) => Some(*number),
            _ => None,
        }
    }

    /// A text attribute, or the mark in an integer one.
    pub fn string(&self, attribute: &str) -> Option<&str> {
        match self.attributes.get(attribute) {
            Some(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// A list attribute; empty for no value.
    pub fn list(&self, attribute: &str) -> &[String] {
        match self.attributes.get(attribute) {
            Some(Value::List(items)) => items,
            _ => &[],
        }
    }

    /// A boolean attribute; false for no value.
    pub fn flag(&self, attribute: &str) -> bool {
        self.attributes.get(attribute) == Some(&Value::Boolean(true))
    }

    /// An integer attribute that the card must have.
    pub fn required<N>(&self, attribute: &str, range: RangeInclusive<N>) -> Result<N, CardFault>
    where
        N: TryFrom<i64> + PartialOrd + fmt::Display,
    {
        let number = self.integer(attribute).and_then(|number| N::try_from(number).ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let kind = &self.kind;
            let min = range.start();
            let max = range.end();
            CardFault::new(attribute, format!("A card of type {kind} needs {attribute} from {min} to {max}."))
        })
    }

    /// The card's effects in a game's vocabulary; the default where it has none.
    pub fn effects<E: DeserializeOwned + Default>(&self) -> Result<E, CardFault> {
        let Some(effects) = &self.effects else { return Ok(E::default()) };
        serde_path_to_error::deserialize(effects)
            .map_err(|error| CardFault::new("effects", error.to_string()))
    }
}

/// One revision of a card, with the sets that hold it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Card {
    pub id: CardId,
    /// Counts from 1.
    pub revision: u32,
    pub face: Face,
    /// Oldest set first.
    pub printings: Vec<Printing>,
}

impl Card {
    /// A card that no set holds stays readable, but is in no format's pool.
    pub fn is_withdrawn(&self) -> bool {
        self.printings.is_empty()
    }

    pub fn is_in(&self, set: &str) -> bool {
        self.printings.iter().any(|printing| printing.set == set)
    }

    /// Roughly how many bytes the card takes in a catalogue, with its share of the indexes.
    pub(super) fn memory(&self) -> usize {
        const CARD: usize = 1200;
        const VALUE: usize = 60;
        const RULE: usize = 2000;
        /// A query is held as text, and again as a tree by each format.
        const FOR_EACH_BYTE_OF_A_RULE: usize = 20;
        let rule = |rule: &Rule| {
            RULE + FOR_EACH_BYTE_OF_A_RULE * serde_json::to_vec(rule).map_or(0, |json| json.len())
        };
        let value = |value: &Value| match value {
            Value::Integer(_) | Value::Boolean(_) => VALUE,
            Value::Text(text) => VALUE + 2 * text.len(),
            Value::List(items) => items.iter().map(|item| VALUE + 2 * item.len()).sum(),
        };
        let printing = |printing: &Printing| {
            VALUE
                + printing.attributes.values().map(value).sum::<usize>()
                + printing.image_url.as_ref().map_or(0, String::len)
                + printing.rulings.iter().map(|ruling| VALUE + ruling.text.len()).sum::<usize>()
        };
        let back = |back: &BackFace| {
            3 * (back.name.len() + back.text.len()) + back.attributes.values().map(value).sum::<usize>()
        };
        CARD + 3 * (self.face.name.len() + self.face.text.len())
            + self.printings.iter().map(printing).sum::<usize>()
            + self.face.back.as_deref().map_or(0, back)
            + self.face.formerly.iter().map(|name| VALUE + 2 * name.len()).sum::<usize>()
            + self.face.deck_rules.iter().map(rule).sum::<usize>()
            + self.face.attributes.values().map(value).sum::<usize>()
    }
}
