//! One system's public decks, with an inverted index: a compressed bit set of decks for each card and tag.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use indexmap::IndexSet;
use quarterdeck_cards::catalogue::{CardId, FormatId};
use quarterdeck_cards::text::fold;
use roaring::RoaringBitmap;

use super::entry::{CardNumber, Entries, Entry, Slot};
use super::judged::FormatDecks;
use crate::ids::DeckId;
use crate::store::decks::{Deck, Filter, Sort, SortKey};
use crate::time::Timestamp;

const SORTS: [Sort; 3] = [Sort::Updated, Sort::Created, Sort::Likes];

/// What a search asks that only judging a deck can tell.
#[derive(Debug, Clone, Default)]
pub struct Conditions {
    pub is_legal: Option<bool>,
    pub leader: Option<String>,
}

impl Conditions {
    pub fn is_empty(&self) -> bool {
        self.is_legal.is_none() && self.leader.is_none()
    }
}

/// The decks that have each key. No set is empty.
pub(super) struct Postings<K>(pub HashMap<K, RoaringBitmap>);

impl<K> Default for Postings<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash> Postings<K> {
    pub fn get(&self, key: &K) -> Option<&RoaringBitmap> {
        self.0.get(key)
    }

    pub fn insert(&mut self, key: K, slot: Slot) {
        self.0.entry(key).or_default().insert(slot);
    }

    pub fn remove(&mut self, key: &K, slot: Slot) {
        if self.0.get_mut(key).is_some_and(|decks| decks.remove(slot) && decks.is_empty()) {
            self.0.remove(key);
        }
    }
}

#[derive(Default)]
pub(super) struct DeckIndex {
    pub entries: Entries,
    /// Every card that a deck has held, by its number.
    pub cards: IndexSet<CardId>,
    pub formats: HashMap<FormatId, FormatDecks>,
    slots: HashMap<DeckId, Slot>,
    all: RoaringBitmap,
    starters: RoaringBitmap,
    by_card: Postings<CardNumber>,
    by_tag: Postings<String>,
    /// The decks in each order, least first. There are none until [`Self::sort`].
    orders: Vec<(Sort, Vec<Slot>)>,
}

impl DeckIndex {
    pub fn card_number(&self, card: &str) -> Option<CardNumber> {
        self.cards.get_index_of(card).map(|number| number as CardNumber)
    }

    /// Adds a deck, or replaces it in its slot.
    pub fn put(&mut self, deck: Deck) {
        let slot = self.remove(&deck.id).unwrap_or_else(|| self.entries.add_slot());
        let entry = Entry::new(deck, &mut self.cards);
        self.slots.insert(entry.id.clone(), slot);
        self.all.insert(slot);
        if entry.author.is_none() {
            self.starters.insert(slot);
        }
        entry.cards().for_each(|card| self.by_card.insert(card, slot));
        entry.folded_tags.iter().for_each(|tag| self.by_tag.insert(tag.clone(), slot));
        self.formats.entry(entry.format.clone()).or_default().add(slot);
        for (sort, order) in &mut self.orders {
            order.insert(count_below(order, &self.entries, *sort, entry.key(*sort)), slot);
        }
        self.entries.replace(slot, Some(entry));
    }

    /// Gives the slot that the deck had.
    pub fn remove(&mut self, id: &DeckId) -> Option<Slot> {
        let slot = self.slots.remove(id)?;
        let entry = self.entries.get(slot)?;
        self.all.remove(slot);
        self.starters.remove(slot);
        entry.cards().for_each(|card| self.by_card.remove(&card, slot));
        entry.folded_tags.iter().for_each(|tag| self.by_tag.remove(tag, slot));
        if let Some(format) = self.formats.get_mut(&entry.format) {
            format.remove(slot, &self.entries);
            if format.all.is_empty() {
                self.formats.remove(&entry.format);
            }
        }
        for (sort, order) in &mut self.orders {
            order.remove(count_below(order, &self.entries, *sort, entry.key(*sort)));
        }
        self.entries.replace(slot, None);
        Some(slot)
    }

    /// Orders the decks once they are loaded. From then on each change keeps them in order.
    pub fn sort(&mut self) {
        let ordered = |sort: Sort| {
            let mut order = Vec::from_iter(&self.all);
            order.sort_by_key(|slot| self.entries.get(*slot).map(|entry| entry.key(sort)));
            (sort, order)
        };
        self.orders = SORTS.map(ordered).into();
    }

    /// The decks that match all but the filter's words. With `named`, only those decks are considered.
    pub fn matching(
        &self,
        filter: &Filter,
        conditions: &Conditions,
        named: Option<&[DeckId]>,
    ) -> RoaringBitmap {
        let none = RoaringBitmap::new();
        let holding =
            |card: &String| self.card_number(card).and_then(|card| self.by_card.get(&card)).unwrap_or(&none);
        let leader = conditions.leader.as_deref().map(|leader| self.card_number(leader));
        let mut matching = RoaringBitmap::new();
        for (id, format) in &self.formats {
            if filter.format.as_deref().is_none_or(|wanted| *id == wanted) {
                matching |= format.matching(conditions.is_legal, leader);
            }
        }
        if let Some(named) = named {
            matching &= RoaringBitmap::from_iter(named.iter().filter_map(|id| self.slots.get(id)));
        }
        filter.cards.iter().for_each(|card| matching &= holding(card));
        filter.tags.iter().for_each(|tag| matching &= self.by_tag.get(&fold(tag)).unwrap_or(&none));
        filter.without.iter().for_each(|card| matching -= holding(card));
        match filter.is_starter {
            Some(true) => matching & &self.starters,
            Some(false) => matching - &self.starters,
            None => matching,
        }
    }

    /// The first decks after a place in an order, of those that match and have these folded words in their names.
    pub fn page(
        &self,
        matching: &RoaringBitmap,
        words: &str,
        sort: Sort,
        after: Option<&SortKey>,
        limit: usize,
    ) -> Vec<SortKey> {
        let after = after.map(|key| (key.rank, &key.id));
        let key_if_named = |slot: Slot| {
            let entry = self.entries.get(slot)?;
            words.split_whitespace().all(|word| entry.folded_name.contains(word)).then(|| entry.key(sort))
        };
        // Walking the order takes about `limit * all / matching` steps, and sorting the matches `matching`.
        let is_walk_shorter = matching.len().pow(2) > limit as u64 * self.all.len();
        let keys: Vec<_> =
            match self.orders.iter().find(|(known, _)| *known == sort).filter(|_| is_walk_shorter) {
                Some((_, order)) => {
                    let end =
                        after.map_or(order.len(), |after| count_below(order, &self.entries, sort, after));
                    let slots = order[..end].iter().rev().copied().filter(|slot| matching.contains(*slot));
                    slots.filter_map(key_if_named).take(limit).collect()
                }
                None => {
                    let keys = matching.iter().filter_map(key_if_named);
                    least(keys.filter(|key| after.is_none_or(|after| *key < after)).collect(), limit, |key| {
                        Reverse(*key)
                    })
                }
            };
        keys.into_iter().map(|(rank, id)| SortKey { rank, id: id.clone() }).collect()
    }
}

/// How many decks of an order have a smaller key.
fn count_below(order: &[Slot], entries: &Entries, sort: Sort, key: ((i32, Timestamp), &DeckId)) -> usize {
    order.partition_point(|slot| entries.get(*slot).is_some_and(|entry| entry.key(sort) < key))
}

/// The `limit` items with the least keys, in order.
pub(super) fn least<T, K: Ord>(mut items: Vec<T>, limit: usize, key: impl Fn(&T) -> K) -> Vec<T> {
    if items.len() > limit {
        items.select_nth_unstable_by_key(limit, &key);
        items.truncate(limit);
    }
    items.sort_unstable_by_key(key);
    items
}
