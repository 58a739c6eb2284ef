//! The cards of one system at one version: immutable, indexed and held in memory.

mod card;
mod index;
mod playable;
mod system;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub use card::{Card, CardFault, CardId, Face, Printing, Value, author_of};
/// Cards of one catalogue, by position.
pub use fixedbitset::FixedBitSet as CardSet;
pub(crate) use index::{Index, Key};
pub use playable::Playable;
use serde::{Deserialize, Serialize};
pub use system::{AttributeKind, System, Zones};

use crate::text::fold;

/// Who can see something.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    /// Only its owner.
    #[default]
    Private,
    /// Whoever has its id.
    Unlisted,
    /// Everyone; it appears in lists.
    Public,
}

impl Visibility {
    pub fn is_shared(self) -> bool {
        self != Self::Private
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Unlisted => "unlisted",
            Self::Public => "public",
        }
    }
}

/// A release of cards.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Set {
    /// A slug, or `<author>~<slug>` for a fan set.
    pub id: String,
    pub name: String,
    /// A fan set's own. The system owner's sets are public within their system.
    pub visibility: Visibility,
}

impl Set {
    /// Whether the user of this name, or a stranger (`None`), can see the set.
    pub fn is_visible_to(&self, viewer: Option<&str>) -> bool {
        self.visibility.is_shared() || author_of(&self.id) == viewer
    }
}

/// Every card that a system has ever had, in order of name and then id. A card's place in that order is
/// its *position*, which holds within this one catalogue only.
#[derive(Debug)]
pub struct Catalogue {
    id: String,
    game: Option<&'static dyn Playable>,
    system: System,
    sets: Vec<Set>,
    cards: Vec<Arc<Card>>,
    folded_names: Vec<Box<str>>,
    positions: HashMap<CardId, u32>,
    traits: Vec<Traits>,
    /// For each type, the zones that it allows, the default first.
    zones_by_type: Vec<Vec<usize>>,
    official: CardSet,
    private: CardSet,
    index: Index,
}

/// What the validator asks of every card, worked out once.
#[derive(Debug, Clone, Copy)]
struct Traits {
    first_namesake: u32,
    /// `None` for a withdrawn card of a type that the system has since dropped.
    kind: Option<u16>,
}

impl Catalogue {
    /// Indexes the cards. `is_private` marks the fan cards that only their author may see.
    pub fn new(
        id: String,
        system: System,
        sets: Vec<Set>,
        cards: Vec<Card>,
        is_private: impl Fn(&Card) -> bool,
    ) -> Self {
        let mut named: Vec<(Box<str>, _)> =
            cards.into_iter().map(|card| (fold(&card.face.name).into(), Arc::new(card))).collect();
        named.sort_unstable_by(|(left_name, left), (right_name, right)| {
            (left_name, &left.id).cmp(&(right_name, &right.id))
        });
        let (folded_names, cards): (Vec<_>, Vec<_>) = named.into_iter().unzip();

        let mut first_namesake = 0;
        let traits = cards.iter().enumerate().map(|(position, card)| {
            if folded_names[position] != folded_names[first_namesake as usize] {
                first_namesake = position as u32;
            }
            Traits {
                first_namesake,
                kind: system.types.get_index_of(&card.face.kind).map(|kind| kind as u16),
            }
        });
        let those = |keep: &dyn Fn(&Card) -> bool| {
            let mut chosen = CardSet::with_capacity(cards.len());
            chosen.extend((0..cards.len()).filter(|position| keep(&cards[*position])));
            chosen
        };
        let zone_numbers =
            |zones: &Zones| zones.as_slice().iter().filter_map(|zone| system.zone(zone)).collect();
        Self {
            positions: cards.iter().map(|card| card.id.clone()).zip(0..).collect(),
            traits: traits.collect(),
            zones_by_type: system.types.values().map(zone_numbers).collect(),
            official: those(&|card| card.id.author().is_none() && !card.is_withdrawn()),
            private: those(&is_private),
            index: Index::new(&system, &cards, &folded_names),
            id,
            game: None,
            system,
            sets,
            cards,
            folded_names,
        }
    }

    pub fn with_game(self, game: Option<&'static dyn Playable>) -> Self {
        Self { game, ..self }
    }

    /// The system's rulebook, if it has one.
    pub fn game(&self) -> Option<&'static dyn Playable> {
        self.game
    }

    /// The system's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn system(&self) -> &System {
        &self.system
    }

    /// Oldest first, private ones included.
    pub fn sets(&self) -> &[Set] {
        &self.sets
    }

    pub fn set(&self, id: &str) -> Option<&Set> {
        self.sets.iter().find(|set| set.id == id)
    }

    /// By position, withdrawn and private ones included.
    pub fn cards(&self) -> &[Arc<Card>] {
        &self.cards
    }

    /// The position of a card, if the user of this name, or a stranger (`None`), can see it.
    pub fn find(&self, id: &str, viewer: Option<&str>) -> Option<usize> {
        let position = *self.positions.get(id)? as usize;
        self.is_visible(position, viewer).then_some(position)
    }

    pub fn is_visible(&self, position: usize, viewer: Option<&str>) -> bool {
        !self.is_private(position) || self.cards[position].id.author() == viewer
    }

    /// Whether the card is a fan card that only its author can see.
    pub fn is_private(&self, position: usize) -> bool {
        self.private.contains(position)
    }

    /// Whether the card is in print in one of the system owner's sets.
    pub fn is_official(&self, position: usize) -> bool {
        self.official.contains(position)
    }

    /// The positions of every card of this name, whoever can see them.
    pub fn named(&self, name: &str) -> Range<usize> {
        let name = fold(name);
        let start = self.folded_names.partition_point(|other| **other < *name);
        start..start + self.folded_names[start..].partition_point(|other| **other == *name)
    }

    /// The positions of a set's cards.
    pub fn in_set(&self, set: &str) -> Vec<usize> {
        let mut cards = self.no_cards();
        self.index.sets.add_equal(&Key::Text(set.into()), &mut cards);
        cards.ones().collect()
    }

    pub fn folded_name(&self, position: usize) -> &str {
        &self.folded_names[position]
    }

    /// The first position that has this card's name; copies are counted by it.
    pub(crate) fn first_namesake(&self, position: usize) -> usize {
        self.traits[position].first_namesake as usize
    }

    /// The zones that a card may be in, as indexes into the system's, the default first. Never empty.
    pub fn zones_of(&self, position: usize) -> &[usize] {
        let zones = self.traits[position].kind.map(|kind| self.zones_by_type[usize::from(kind)].as_slice());
        zones.filter(|zones| !zones.is_empty()).unwrap_or(&[0])
    }

    pub fn official(&self) -> &CardSet {
        &self.official
    }

    pub(crate) fn no_cards(&self) -> CardSet {
        CardSet::with_capacity(self.cards.len())
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }
}
