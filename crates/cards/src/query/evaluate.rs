//! Finds the system owner's cards that match a query, all at once, from the indexes.

use memchr::memmem::Finder;

use super::{Prose, Query, Test, full_id, unpunctuated_names};
use crate::catalogue::{CardSet, Catalogue, Column, Key, SetId, Viewer};

/// What a query is answered from.
pub(crate) struct Context<'a> {
    pub(crate) catalogue: &'a Catalogue,
    /// The zone that the cards are in, when they are in a deck. Otherwise `zone:` asks where they may be.
    pub(crate) zone: Option<usize>,
    /// The cards that each format named by `legal:` allows.
    pub(crate) legal: &'a [(String, CardSet)],
    /// Whose private sets are read.
    pub(crate) viewer: Viewer<'a>,
    /// Further sets that are read even if they are private: those that a format draws on.
    pub(crate) open_sets: &'a [SetId],
}

impl<'a> Context<'a> {
    pub(crate) fn new(catalogue: &'a Catalogue, zone: Option<usize>) -> Self {
        Self { catalogue, zone, legal: &[], viewer: Viewer::Stranger, open_sets: &[] }
    }

    pub(crate) fn matches(&self, query: &Query) -> CardSet {
        let mut cards = self.catalogue.no_cards();
        self.add(query, &mut cards);
        cards
    }

    fn add(&self, query: &Query, cards: &mut CardSet) {
        let catalogue = self.catalogue;
        let index = catalogue.indexes();
        match query {
            Query::Any(options) => options.iter().for_each(|option| self.add(option, cards)),
            Query::All(terms) => {
                cards.union_with(&self.intersection(terms.iter().map(|term| self.matches(term))))
            }
            Query::Not(inner) => {
                let mut others = self.matches(inner);
                others.0.toggle_range(..);
                cards.union_with(&others);
            }
            Query::Contains(prose, word) if !word.contains(' ') => self.add_word(*prose, word, cards),
            Query::Contains(prose, phrase) => {
                let finder = Finder::new(phrase);
                self.add_checked(*prose, phrase, |text| finder.find(text.as_bytes()).is_some(), cards);
            }
            Query::Is(Prose::Name, name) => cards.extend(catalogue.named(name)),
            Query::Is(prose, whole) => self.add_checked(*prose, whole, |text| text == whole, cards),
            Query::Id(id) => {
                let card = catalogue.index_of(full_id(catalogue.id(), id).as_str());
                cards.extend(card.filter(|card| !catalogue.is_fan_card(*card)));
            }
            Query::Type(kind) => index.types().add_equal(kind, cards),
            Query::Set(set) => index.sets().add_equal(set, cards),
            Query::Zone(None) | Query::Anchored { .. } => {}
            Query::Zone(Some(zone)) => self.add_zone(*zone, cards),
            Query::Legal { format, .. } => {
                let named = self.legal.iter().filter(|(id, _)| id == format);
                for (_, allowed) in named {
                    // The intersection leaves the fan cards out.
                    cards.union_with(&self.intersection([allowed.clone()].into_iter()));
                }
            }
            Query::Attribute(attribute, test) => add_passing(index.attribute(*attribute), test, cards),
            Query::Number(test) => add_passing(index.numbers(), test, cards),
            Query::InSets(sets, test) => {
                let mut in_sets = catalogue.no_cards();
                sets.iter().for_each(|set| index.sets().add_equal(set, &mut in_sets));
                in_sets.intersect_with(&self.matches(test));
                cards.extend(in_sets.iter().filter(|card| self.test(query, *card)));
            }
            Query::Release(days) => cards.union_with(&self.released_in(days)),
            Query::Has(_) => cards.extend(catalogue.cards_of(None).filter(|card| self.test(query, *card))),
        }
    }

    fn intersection(&self, sets: impl Iterator<Item = CardSet>) -> CardSet {
        let mut common = self.catalogue.no_cards();
        common.0.insert_range(..);
        sets.for_each(|set| common.intersect_with(&set));
        common
    }

    fn add_word(&self, prose: Prose, word: &str, cards: &mut CardSet) {
        match prose {
            Prose::Name => self.catalogue.indexes().names().add_containing(word, cards),
            Prose::Text => self.catalogue.indexes().texts().add_containing(word, cards),
            Prose::UnpunctuatedName => {
                self.catalogue.indexes().unpunctuated_names().add_containing(word, cards)
            }
        }
    }

    /// Adds the cards that hold every word of `phrase`, and whose whole name or text passes `check`.
    fn add_checked(&self, prose: Prose, phrase: &str, check: impl Fn(&str) -> bool, cards: &mut CardSet) {
        let holders = phrase.split(' ').map(|word| {
            let mut holders = self.catalogue.no_cards();
            self.add_word(prose, word, &mut holders);
            holders
        });
        cards.extend(self.intersection(holders).iter().filter(|card| match prose {
            Prose::Name => check(self.catalogue.searched_name(*card)),
            Prose::Text => check(self.catalogue.folded_text(*card)),
            Prose::UnpunctuatedName => {
                check(&String::from_iter(self.catalogue.folded_names(*card).map(unpunctuated_names)))
            }
        }));
    }

    fn add_zone(&self, zone: usize, cards: &mut CardSet) {
        let system = self.catalogue.system();
        match self.zone {
            Some(actual) if actual == zone => cards.0.insert_range(..),
            Some(_) => {}
            None => {
                let allowing =
                    system.types.iter().filter(|(_, zones)| zones.as_slice().contains(&system.zones[zone]));
                allowing.for_each(|(kind, _)| {
                    self.catalogue.indexes().types().add_equal(&Key::text(kind), cards)
                });
            }
        }
    }
}

fn add_passing(column: &Column, test: &Test, cards: &mut CardSet) {
    match test {
        Test::Equals(key) => column.add_equal(key, cards),
        Test::Between(range) => column.add_between(range, cards),
        Test::Contains(_) => column.add_where(|key| test.passes(key), cards),
        Test::HasValue => column.add_all(cards),
    }
}
