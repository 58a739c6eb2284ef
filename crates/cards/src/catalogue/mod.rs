//! The cards of one system, held in memory in layers: the system owner's, and one for each fan.

mod appearance;
mod card;
mod card_set;
mod edit;
mod field_options;
mod ids;
mod index;
mod layer;
mod members;
mod playable;
mod printing;
mod private;
mod sheet_layout;
mod system;
mod table_definition;
#[cfg(test)]
mod tests;
mod value_table;
mod visibility;

use std::cmp::Ordering;
use std::sync::Arc;

pub use appearance::{Frame, Symbol, Symbols, rgb};
pub use card::{BackFace, Card, CardFault, CardId, Face, Value};
pub use card_set::{CardIndex, CardSet};
use chrono::NaiveDate;
pub use field_options::FieldOptions;
pub use ids::{FormatId, SetId, SystemId, author_of, system_of};
pub(crate) use index::{Column, Indexes, Key};
pub use layer::Entry;
use layer::Layer;
pub use members::{Members, Role};
pub use playable::Playable;
pub use printing::{Printing, Ruling};
pub use sheet_layout::SheetLayout;
pub use system::{AttributeKind, System, Zones};
pub use table_definition::{CounterDefinition, PileDefinition, TableDefinition};
pub use visibility::{Viewer, Visibility};

use crate::text::fold;

/// A release of cards.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Set {
    pub id: SetId,
    pub name: String,
    /// A fan set's own. The system owner's sets are public within their system, unless taken down.
    pub visibility: Visibility,
    /// Until this day, in UTC, its new cards are spoilers. A set with no date counts as released.
    pub released_on: Option<NaiveDate>,
}

impl Set {
    /// A public set with no release date.
    pub fn public(id: &str, name: &str) -> Self {
        Self { id: id.into(), name: name.to_owned(), visibility: Visibility::Public, released_on: None }
    }
}

/// Every card that a system has ever had. A clone shares the cards and their indexes.
///
/// ```
/// use quarterdeck_cards::catalogue::{Card, CardId, Catalogue, Face, Viewer};
///
/// let system = serde_json::from_str(r#"{"name": "Tide", "zones": ["main"], "types": {"unit": "main"}}"#)?;
/// let card = |slug: &str, name: &str| Card {
///     id: CardId::new("tide", slug),
///     revision: 1,
///     face: Face { name: name.into(), kind: "unit".into(), ..Face::default() },
///     printings: Vec::new(),
/// };
/// let cards = vec![card("crab", "Crab"), card("alice~ghost", "Ghost")];
/// let catalogue = Catalogue::new("tide".into(), system, Vec::new(), cards, |card| card.face.name == "Ghost");
///
/// let crab = catalogue.find("tide.crab", Viewer::Stranger).ok_or("no such card")?;
/// assert_eq!(catalogue.card(crab).face.name, "Crab");
/// assert!(catalogue.find("tide.alice~ghost", Viewer::Stranger).is_none());
/// assert!(catalogue.find("tide.alice~ghost", Viewer::User("alice")).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Catalogue {
    id: SystemId,
    /// The username of the system's owner; `None` for a built-in system.
    owner: Option<Arc<str>>,
    members: Arc<Members>,
    game: Option<&'static dyn Playable>,
    system: Arc<System>,
    /// For each type, the zones that it allows, the default first.
    zones_by_type: Arc<[Vec<usize>]>,
    /// The system owner's, and then the fans' in order of name.
    parts: Vec<Part>,
}

/// One author's sets and cards.
#[derive(Debug, Clone, Default)]
struct Part {
    /// `None` for the system's owner.
    author: Option<Arc<str>>,
    /// Oldest first.
    sets: Arc<[Set]>,
    layer: Arc<Layer>,
    /// The index of the layer's first card.
    start: usize,
    shows_private_values: bool,
}

impl Part {
    fn index(&self, offset: usize) -> CardIndex {
        CardIndex::new(self.start + offset)
    }

    fn indexes(&self) -> impl Iterator<Item = CardIndex> {
        (0..self.layer.entries.len()).map(|offset| self.index(offset))
    }
}

impl Catalogue {
    pub fn id(&self) -> &SystemId {
        &self.id
    }

    /// The username of the system's owner; `None` for a built-in system.
    pub fn owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    /// Who made a set or format of this system; `None` for a built-in one.
    pub fn owner_of<'a>(&'a self, id: &'a str) -> Option<&'a str> {
        author_of(id).or(self.owner())
    }

    /// The system's rulebook, if it has one.
    pub fn game(&self) -> Option<&'static dyn Playable> {
        self.game
    }

    pub fn system(&self) -> &System {
        &self.system
    }

    /// The owner's and then each fan's, oldest first, private ones included.
    pub fn sets(&self) -> impl DoubleEndedIterator<Item = &Set> + Clone {
        self.parts.iter().flat_map(|part| part.sets.iter())
    }

    /// The sets of one fan, or with `None` of the system's owner.
    pub fn sets_of(&self, author: Option<&str>) -> &[Set] {
        self.part_of(author).map_or(&[], |part| &part.sets)
    }

    /// A set, whoever can see it.
    pub fn set(&self, id: &str) -> Option<&Set> {
        self.sets_of(author_of(id)).iter().find(|set| set.id == id)
    }

    /// A set that the viewer can see.
    pub fn visible_set(&self, id: &str, viewer: Viewer) -> Option<&Set> {
        self.set(id).filter(|set| self.shows_set(set, viewer))
    }

    pub(crate) fn shows_set(&self, set: &Set, viewer: Viewer) -> bool {
        set.visibility.is_shared() || self.is_own_layer(author_of(&set.id), viewer)
    }

    pub fn card(&self, card: CardIndex) -> &Arc<Card> {
        &self.entry(card).card
    }

    /// Every card, withdrawn and private ones included.
    pub fn cards(&self) -> impl Iterator<Item = &Arc<Card>> + Clone {
        self.parts.iter().flat_map(|part| &part.layer.entries).map(|entry| &entry.card)
    }

    /// The cards of one fan, or with `None` of the system's owner, in order of name.
    pub fn cards_of(&self, author: Option<&str>) -> impl Iterator<Item = CardIndex> {
        self.part_of(author).into_iter().flat_map(Part::indexes)
    }

    /// How many cards the system's owner has made. Their indexes are those below this number.
    pub fn owner_card_count(&self) -> usize {
        self.owner_layer().entries.len()
    }

    pub fn is_fan_card(&self, card: CardIndex) -> bool {
        card.get() >= self.owner_card_count()
    }

    /// A card, whoever can see it.
    pub fn index_of(&self, id: &str) -> Option<CardIndex> {
        let index_in = |part: &Part| part.layer.offset_of(id).map(|offset| part.index(offset));
        let fans_part = || self.part_of(Some(author_of(id.split_once('.')?.1)?));
        index_in(&self.parts[0]).or_else(|| index_in(fans_part()?))
    }

    /// A card that the viewer can see.
    pub fn find(&self, id: &str, viewer: Viewer) -> Option<CardIndex> {
        self.index_of(id).filter(|card| self.is_visible(*card, viewer))
    }

    pub fn is_visible(&self, card: CardIndex, viewer: Viewer) -> bool {
        self.is_official(card)
            || !self.is_private(card)
            || self.is_own_layer(self.card(card).id.author(), viewer)
    }

    /// Whether only the card's maker can see it.
    pub fn is_private(&self, card: CardIndex) -> bool {
        self.entry(card).is_private
    }

    /// The cards in print in the system owner's sets.
    pub fn official(&self) -> &CardSet {
        self.owner_layer().in_print()
    }

    pub fn is_official(&self, card: CardIndex) -> bool {
        self.official().contains(card)
    }

    /// The system owner's cards with this name on either side, whoever can see them. Case and accents do not matter.
    pub fn named(&self, name: &str) -> impl Iterator<Item = CardIndex> + Clone + use<> {
        let name = fold(name);
        let on_back = self.owner_layer().named_on_back(&name).to_vec();
        self.owner_layer().named(&name).chain(on_back).map(CardIndex::new)
    }

    /// The cards with this name on the front, of one fan, or with `None` of the system's owner, whoever can see them.
    pub fn named_by(&self, author: Option<&str>, name: &str) -> impl Iterator<Item = CardIndex> + use<'_> {
        let name = fold(name);
        self.part_of(author)
            .into_iter()
            .flat_map(move |part| part.layer.named(&name).map(|offset| part.index(offset)))
    }

    /// Every author's cards of this name, whoever can see them. It looks in each fan's layer.
    pub fn all_named(&self, name: &str) -> impl Iterator<Item = CardIndex> {
        let name = fold(name);
        self.parts.iter().flat_map(move |part| part.layer.named(&name).map(|offset| part.index(offset)))
    }

    /// A set's cards, in order of name.
    pub fn in_set(&self, set: &str) -> Vec<CardIndex> {
        match author_of(set) {
            None => {
                let mut cards = self.no_cards();
                self.indexes().sets().add_equal(&Key::Text(set.into()), &mut cards);
                cards.iter().collect()
            }
            author => self.cards_of(author).filter(|card| self.card(*card).is_in(set)).collect(),
        }
    }

    /// The name as it is searched for.
    pub fn folded_name(&self, card: CardIndex) -> &str {
        &self.entry(card).folded_name
    }

    /// The folded name, with that of the back if the card has one.
    pub(crate) fn searched_name(&self, card: CardIndex) -> &str {
        self.entry(card).searched_name()
    }

    /// The folded name, and for a two-faced card also the back's and both together.
    pub(crate) fn folded_names(&self, card: CardIndex) -> impl Iterator<Item = &str> {
        self.entry(card).names()
    }

    pub(crate) fn folded_text(&self, card: CardIndex) -> &str {
        self.entry(card).folded_text()
    }

    /// The name as it decides whether two cards are one: see [`crate::text::identity`].
    pub fn identity(&self, card: CardIndex) -> &str {
        self.entry(card).identity()
    }

    /// Orders cards of any layers by name, and then by id.
    pub fn compare(&self, left: CardIndex, right: CardIndex) -> Ordering {
        if self.is_fan_card(left.max(right)) {
            self.entry(left).compare(self.entry(right))
        } else {
            left.cmp(&right)
        }
    }

    /// The zones that a card may be in, as indexes into the system's, the default first. Never empty.
    pub fn zones_of(&self, card: CardIndex) -> &[usize] {
        let part = self.part_holding(card);
        let kind = part.layer.type_of(card.get() - part.start, &self.system);
        let zones = kind.map(|kind| self.zones_by_type[kind].as_slice());
        zones.filter(|zones| !zones.is_empty()).unwrap_or(&[0])
    }

    /// Roughly how many bytes the cards take, with their indexes.
    pub fn memory(&self) -> usize {
        self.parts.iter().map(|part| part.layer.memory).sum()
    }

    /// Whether the system owner's cards are the very same, so that what was derived from them still holds.
    pub fn shares_owner_cards_with(&self, other: &Self) -> bool {
        std::ptr::eq(self.owner_layer(), other.owner_layer())
    }

    /// Builds what the first search would otherwise wait for.
    pub fn build_indexes(&self) {
        self.official();
        self.indexes().build_all();
    }

    /// The commonest values of an attribute among the official cards, each with the number of cards that have it.
    pub fn common_values(&self, attribute: &str, most: usize) -> Vec<(Value, usize)> {
        self.indexes().common_values(attribute, self.official(), most)
    }

    /// How many of the official cards are of a type.
    pub fn count_of_type(&self, kind: &str) -> usize {
        self.of_type_among(kind, self.official()).len()
    }

    /// Those of some cards that are of a type.
    pub fn of_type_among(&self, kind: &str, among: &CardSet) -> CardSet {
        let mut cards = self.no_cards();
        self.indexes().types().add_equal(&Key::text(kind), &mut cards);
        cards.intersect_with(among);
        let fan_cards = among.iter().rev().take_while(|card| self.is_fan_card(*card));
        cards.extend(fan_cards.filter(|card| self.card(*card).face.kind == kind));
        cards
    }

    /// An empty set with room for the system owner's cards.
    pub(crate) fn no_cards(&self) -> CardSet {
        CardSet(fixedbitset::FixedBitSet::with_capacity(self.owner_card_count()))
    }

    /// The inverted indexes of the system owner's cards.
    pub(crate) fn indexes(&self) -> Indexes<'_> {
        Indexes::new(self.owner_layer(), &self.system)
    }

    fn owner_layer(&self) -> &Layer {
        &self.parts[0].layer
    }

    fn part_of(&self, author: Option<&str>) -> Option<&Part> {
        match author {
            None => self.parts.first(),
            Some(_) => self.place_of(author).ok().map(|place| &self.parts[place]),
        }
    }

    fn place_of(&self, author: Option<&str>) -> Result<usize, usize> {
        self.parts.binary_search_by_key(&author, |part| part.author.as_deref())
    }

    fn part_holding(&self, card: CardIndex) -> &Part {
        if self.is_fan_card(card) {
            &self.parts[self.parts.partition_point(|part| part.start <= card.get()) - 1]
        } else {
            &self.parts[0]
        }
    }

    fn entry(&self, card: CardIndex) -> &Entry {
        let part = self.part_holding(card);
        &part.layer.entries[card.get() - part.start]
    }
}
