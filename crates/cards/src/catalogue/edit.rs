//! Building a catalogue, and changing one layer of it. Whatever an edit does not change stays shared.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{
    Card, Catalogue, Entry, Layer, Members, Part, Playable, Set, System, SystemId, Zones, author_of,
};

impl Catalogue {
    /// A catalogue of any authors' sets and cards. `is_private` marks the cards that only their maker may see.
    pub fn new(
        id: SystemId,
        system: System,
        sets: Vec<Set>,
        cards: Vec<Card>,
        is_private: impl Fn(&Card) -> bool,
    ) -> Self {
        let mut by_author = BTreeMap::<Option<String>, (Vec<Set>, Vec<Entry>)>::new();
        for set in sets {
            by_author.entry(author_of(&set.id).map(str::to_owned)).or_default().0.push(set);
        }
        for card in cards {
            let is_private = is_private(&card);
            let (_, entries) = by_author.entry(card.id.author().map(str::to_owned)).or_default();
            entries.push(Entry::new(card, is_private));
        }
        let mut catalogue = Self::empty(id, system);
        for (author, (sets, entries)) in by_author {
            catalogue.replace_sets(author.as_deref(), sets);
            catalogue.replace_cards(author.as_deref(), entries);
        }
        catalogue
    }

    pub fn empty(id: SystemId, system: System) -> Self {
        Self {
            id,
            owner: None,
            members: Arc::default(),
            game: None,
            zones_by_type: zones_by_type(&system),
            system: Arc::new(system),
            parts: vec![Part::default()],
        }
    }

    pub fn with_game(self, game: Option<&'static dyn Playable>) -> Self {
        Self { game, ..self }
    }

    pub(crate) fn set_team(&mut self, owner: Option<&str>, members: Members) {
        self.owner = owner.map(Arc::from);
        self.members = Arc::new(members);
    }

    /// Whether the zones, types or attributes changed, on which indexes and compiled formats depend.
    pub(crate) fn redefine(&mut self, system: System) -> bool {
        let is_restructured = !self.system.has_structure_of(&system);
        if is_restructured {
            self.zones_by_type = zones_by_type(&system);
            let keeps_privacy = self.system.private_attributes() == system.private_attributes();
            for part in &mut self.parts {
                let layer = if keeps_privacy {
                    part.layer.without_indexes()
                } else {
                    part.layer.concealed_anew(&system)
                };
                part.layer = Arc::new(layer);
            }
        }
        self.system = Arc::new(system);
        is_restructured
    }

    pub(crate) fn replace_sets(&mut self, author: Option<&str>, sets: Vec<Set>) {
        self.edit(author, |part| part.sets = sets.into());
    }

    pub(crate) fn replace_cards(&mut self, author: Option<&str>, cards: Vec<Entry>) {
        let cards = self.concealed(cards);
        self.edit(author, |part| part.layer = Arc::new(Layer::default().with(cards)));
    }

    /// Adds cards, each in place of the one with its id.
    pub(crate) fn put_cards(&mut self, author: Option<&str>, cards: Vec<Entry>) {
        let cards = self.concealed(cards);
        self.edit(author, |part| part.layer = Arc::new(part.layer.with(cards)));
    }

    fn concealed(&self, cards: Vec<Entry>) -> Vec<Entry> {
        if self.system.private_attributes().is_empty() {
            return cards;
        }
        cards.into_iter().map(|entry| entry.concealed(&self.system)).collect()
    }

    fn edit(&mut self, author: Option<&str>, change: impl FnOnce(&mut Part)) {
        let place = self.place_of(author).unwrap_or_else(|place| {
            let start = self.parts[place - 1].end();
            self.parts.insert(place, Part { author: author.map(Arc::from), start, ..Part::default() });
            place
        });
        change(&mut self.parts[place]);
        for later in place + 1..self.parts.len() {
            self.parts[later].start = self.parts[later - 1].end();
        }
    }
}

impl Part {
    fn end(&self) -> usize {
        self.start + self.layer.entries.len()
    }
}

fn zones_by_type(system: &System) -> Arc<[Vec<usize>]> {
    let numbers = |zones: &Zones| zones.as_slice().iter().filter_map(|zone| system.zone(zone)).collect();
    system.types.values().map(numbers).collect()
}
