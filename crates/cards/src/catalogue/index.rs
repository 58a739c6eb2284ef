//! Inverted indexes, from which every query is answered with set operations.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use memchr::memmem::Finder;

use super::{AttributeKind, Card, CardSet, System, Value};
use crate::text::fold;

#[derive(Debug)]
pub(crate) struct Index {
    pub(crate) names: Words,
    pub(crate) texts: Words,
    pub(crate) folded_texts: Vec<Box<str>>,
    pub(crate) types: Column,
    pub(crate) sets: Column,
    /// In the order of the system's attributes.
    pub(crate) attributes: Vec<Column>,
}

impl Index {
    pub(super) fn new(system: &System, cards: &[Arc<Card>], folded_names: &[Box<str>]) -> Self {
        let folded_texts: Vec<Box<str>> = cards.iter().map(|card| fold(&card.face.text).into()).collect();
        let attribute = |(name, kind): (&String, &AttributeKind)| {
            Column::new(cards, |card| {
                card.face.attributes.get(name).map(|value| keys(value, *kind)).unwrap_or_default()
            })
        };
        Self {
            names: Words::new(folded_names),
            texts: Words::new(&folded_texts),
            folded_texts,
            types: Column::new(cards, |card| vec![Key::text(&card.face.kind)]),
            sets: Column::new(cards, |card| {
                card.printings.iter().map(|printing| Key::text(&printing.set)).collect()
            }),
            attributes: system.attributes.iter().map(attribute).collect(),
        }
    }
}

/// A value as it is compared.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Integer(i64),
    Boolean(bool),
    /// Folded text, or the mark in an integer attribute.
    Text(Box<str>),
}

impl Key {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(fold(text).into())
    }
}

fn keys(value: &Value, kind: AttributeKind) -> Vec<Key> {
    match (value, kind) {
        (Value::Integer(number), AttributeKind::Integer) => vec![Key::Integer(*number)],
        (Value::Boolean(flag), AttributeKind::Boolean) => vec![Key::Boolean(*flag)],
        (Value::List(items), _) => items.iter().map(|item| Key::text(item)).collect(),
        (other, _) => vec![Key::text(&other.to_string())],
    }
}

/// The cards that have one word or value: a list where they are few, else a bit for every card.
#[derive(Debug)]
enum Postings {
    Few(Box<[u32]>),
    Many(CardSet),
}

impl Postings {
    fn new(positions: Vec<u32>, cards: usize) -> Self {
        // Bits are merged 64 at a time, which repays up to four times the memory.
        if positions.len() * 128 < cards {
            return Self::Few(positions.into());
        }
        let mut set = CardSet::with_capacity(cards);
        set.extend(positions.into_iter().map(|position| position as usize));
        Self::Many(set)
    }

    fn add_to(&self, cards: &mut CardSet) {
        match self {
            Self::Few(positions) => positions.iter().for_each(|position| cards.insert(*position as usize)),
            Self::Many(set) => cards.union_with(set),
        }
    }
}

/// The cards by the values of one field.
#[derive(Debug)]
pub(crate) struct Column(BTreeMap<Key, Postings>);

impl Column {
    fn new(cards: &[Arc<Card>], keys: impl Fn(&Card) -> Vec<Key>) -> Self {
        let mut positions = BTreeMap::<Key, Vec<u32>>::new();
        for (card, position) in cards.iter().zip(0..) {
            keys(card).into_iter().for_each(|key| positions.entry(key).or_default().push(position));
        }
        Self(
            positions
                .into_iter()
                .map(|(key, positions)| (key, Postings::new(positions, cards.len())))
                .collect(),
        )
    }

    pub(crate) fn add_equal(&self, key: &Key, cards: &mut CardSet) {
        self.0.get(key).inspect(|postings| postings.add_to(cards));
    }

    pub(crate) fn add_between(&self, range: &RangeInclusive<i64>, cards: &mut CardSet) {
        if !range.is_empty() {
            let keys = Key::Integer(*range.start())..=Key::Integer(*range.end());
            self.0.range(keys).for_each(|(_, postings)| postings.add_to(cards));
        }
    }

    pub(crate) fn add_all(&self, cards: &mut CardSet) {
        self.0.values().for_each(|postings| postings.add_to(cards));
    }

    /// Each card's place among the column's values, or `u32::MAX` for none. A list counts as its least item.
    pub(crate) fn ranks(&self, cards: usize, is_ranked: impl Fn(&Key) -> bool) -> Vec<u32> {
        let mut ranks = vec![u32::MAX; cards];
        for (rank, (_, postings)) in self.0.iter().enumerate().rev().filter(|(_, (key, _))| is_ranked(key)) {
            match postings {
                Postings::Few(positions) => {
                    positions.iter().for_each(|card| ranks[*card as usize] = rank as u32)
                }
                Postings::Many(set) => set.ones().for_each(|card| ranks[card] = rank as u32),
            }
        }
        ranks
    }
}

/// The cards by the words of one text field.
///
/// A fragment without spaces lies within one word, so scanning the vocabulary finds every card that holds
/// it, and the vocabulary is far smaller than the text.
#[derive(Debug)]
pub(crate) struct Words {
    /// Every distinct word, each followed by a space.
    vocabulary: String,
    ends: Vec<usize>,
    postings: Vec<Postings>,
}

impl Words {
    fn new(folded: &[Box<str>]) -> Self {
        let mut positions = HashMap::<&str, Vec<u32>>::new();
        for (text, position) in folded.iter().zip(0..) {
            text.split(' ').for_each(|word| positions.entry(word).or_default().push(position));
        }
        let mut words = Self { vocabulary: String::new(), ends: Vec::new(), postings: Vec::new() };
        for (word, positions) in positions {
            words.vocabulary.extend([word, " "]);
            words.ends.push(words.vocabulary.len());
            words.postings.push(Postings::new(positions, folded.len()));
        }
        words
    }

    /// Adds the cards with a word that contains `fragment`, which is folded and has no space.
    pub(crate) fn add_containing(&self, fragment: &str, cards: &mut CardSet) {
        let (finder, vocabulary) = (Finder::new(fragment), self.vocabulary.as_bytes());
        let mut start = 0;
        while start < vocabulary.len()
            && let Some(offset) = finder.find(&vocabulary[start..])
        {
            let word = self.ends.partition_point(|end| *end <= start + offset);
            self.postings[word].add_to(cards);
            start = self.ends[word];
        }
    }
}
