//! Inverted indexes of the system owner's cards, from which a query is answered with set operations.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use memchr::memmem::Finder;

use super::layer::{Entry, Layer};
use super::value_table::ValueTable;
use super::{AttributeKind, Card, CardSet, Printing, System, Value};
use crate::query::unpunctuated_names;
use crate::sorting::sort_by_number;
use crate::text::fold;

/// Each field is indexed on first use, so a run of edits pays for no index that nobody reads.
#[derive(Debug, Default)]
pub(super) struct Index {
    names: OnceLock<Words>,
    texts: OnceLock<Words>,
    types: OnceLock<Column>,
    sets: OnceLock<Column>,
    numbers: OnceLock<Column>,
    unpunctuated_names: OnceLock<Words>,
    /// In the order of the system's attributes.
    attributes: OnceLock<Box<[OnceLock<Column>]>>,
    /// In the same order.
    values: OnceLock<Box<[OnceLock<ValueTable>]>>,
}

/// A layer's indexes, with what it takes to build them.
#[derive(Clone, Copy)]
pub(crate) struct Indexes<'a> {
    layer: &'a Layer,
    system: &'a System,
}

impl<'a> Indexes<'a> {
    pub(super) fn new(layer: &'a Layer, system: &'a System) -> Self {
        Self { layer, system }
    }

    pub(crate) fn names(self) -> &'a Words {
        self.layer.index.names.get_or_init(|| Words::new(&self.layer.entries, Entry::searched_name))
    }

    pub(crate) fn texts(self) -> &'a Words {
        self.layer.index.texts.get_or_init(|| Words::new(&self.layer.entries, Entry::folded_text))
    }

    pub(crate) fn types(self) -> &'a Column {
        let keys = |card: &Card| vec![Key::text(&card.face.kind)];
        self.layer.index.types.get_or_init(|| Column::new(&self.layer.entries, keys))
    }

    pub(crate) fn sets(self) -> &'a Column {
        let keys = |card: &Card| card.printings.iter().map(|printing| Key::text(&printing.set)).collect();
        self.layer.index.sets.get_or_init(|| Column::new(&self.layer.entries, keys))
    }

    pub(crate) fn numbers(self) -> &'a Column {
        let keys = |card: &Card| card.printings.iter().flat_map(Key::of_number).collect();
        self.layer.index.numbers.get_or_init(|| Column::new(&self.layer.entries, keys))
    }

    pub(crate) fn unpunctuated_names(self) -> &'a Words {
        self.layer.index.unpunctuated_names.get_or_init(|| {
            let names = Vec::from_iter(
                self.layer
                    .entries
                    .iter()
                    .map(|entry| String::from_iter(entry.names().map(unpunctuated_names))),
            );
            Words::of(names.iter().map(String::as_str))
        })
    }

    /// `attribute` is an index into the system's.
    pub(crate) fn attribute(self, attribute: usize) -> &'a Column {
        let unbuilt = || self.system.attributes.keys().map(|_| OnceLock::new()).collect();
        let keys = |card: &Card| Key::of_attribute(card, self.system, attribute);
        self.layer.index.attributes.get_or_init(unbuilt)[attribute]
            .get_or_init(|| Column::new(&self.layer.entries, keys))
    }

    pub(super) fn values(self, attribute: usize) -> &'a ValueTable {
        let unbuilt = || self.system.attributes.keys().map(|_| OnceLock::new()).collect();
        self.layer.index.values.get_or_init(unbuilt)[attribute].get_or_init(|| {
            let name = &self.system.attributes.keys()[attribute];
            ValueTable::new(self.layer.entries.iter().map(|entry| entry.card.value(name)))
        })
    }

    pub(super) fn build_all(self) {
        self.names();
        self.unpunctuated_names();
        self.texts();
        self.types();
        self.sets();
        for attribute in 0..self.system.attributes.len() {
            self.attribute(attribute);
        }
    }

    /// An attribute's commonest values among some cards, each spelt as on its first card.
    pub(super) fn common_values(self, name: &str, among: &CardSet, most: usize) -> Vec<(Value, usize)> {
        let Some(attribute) = self.system.attributes.get_index_of(name) else { return Vec::new() };
        let counted = self.attribute(attribute).0.iter().filter_map(|(key, postings)| {
            let (first, count) = postings.first_and_count(among)?;
            Some((key, first, count))
        });
        let mut counted: Vec<_> = counted.collect();
        sort_by_number(&mut counted, |(.., count)| -(*count as i128));
        let spelt = |(key, first, count): (&Key, usize, usize)| {
            let value = self.layer.entries[first].card.values(name).find_map(|value| match (value, key) {
                (Value::List(items), _) => {
                    items.iter().find(|item| Key::text(item) == *key).cloned().map(Value::Text)
                }
                (_, Key::Text(_)) => (Key::text(&value.to_string()) == *key).then(|| value.clone()),
                (_, Key::Integer(number)) => Some(Value::Integer(*number)),
                (_, Key::Boolean(flag)) => Some(Value::Boolean(*flag)),
            })?;
            Some((value, count))
        };
        counted.into_iter().take(most).filter_map(spelt).collect()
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

    /// A card's keys for an attribute, which is an index into the system's. A list has one for each item,
    /// and a printing's attribute one for each printing.
    pub(crate) fn of_attribute(card: &Card, system: &System, attribute: usize) -> Vec<Self> {
        let Some((name, kind)) = system.attributes.get_index(attribute) else { return Vec::new() };
        Self::of_values(card.values(name), *kind)
    }

    /// A collector number, with its digits padded so that 9 sorts before 10 and 007 equals 7.
    pub(crate) fn number(printed: &str) -> Self {
        let folded: Vec<_> = fold(printed).chars().collect();
        let runs = folded.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
        let padded = runs.map(String::from_iter).map(|run| match run.parse::<u64>() {
            Ok(number) => format!("{number:020}"),
            Err(_) => run,
        });
        Self::Text(padded.collect::<String>().into())
    }

    /// A printing's number as it is written, and its first digits as an integer: 12 for `12a` or `B-12`.
    pub(crate) fn of_number(printing: &Printing) -> Vec<Self> {
        let Some(printed) = &printing.number else { return Vec::new() };
        let digits = printed.split(|letter: char| !letter.is_ascii_digit()).find(|run| !run.is_empty());
        let integer = digits.and_then(|digits| digits.parse().ok()).map(Self::Integer);
        [Self::number(printed)].into_iter().chain(integer).collect()
    }

    pub(crate) fn of_values<'a>(
        values: impl IntoIterator<Item = &'a Value>,
        kind: AttributeKind,
    ) -> Vec<Self> {
        let mut keys = Vec::new();
        for value in values {
            match (value, kind) {
                (Value::Integer(number), AttributeKind::Integer) => keys.push(Self::Integer(*number)),
                (Value::Boolean(flag), AttributeKind::Boolean) => keys.push(Self::Boolean(*flag)),
                (Value::List(items), _) => keys.extend(items.iter().map(|item| Self::text(item))),
                (Value::Text(text), _) => keys.push(Self::text(text)),
                (other, _) => keys.push(Self::text(&other.to_string())),
            }
        }
        keys
    }
}

/// The cards that have one word or value: a list where they are few, else a bit for every card.
#[derive(Debug)]
enum Postings {
    Few(Box<[u32]>),
    Many(FixedBitSet),
}

impl Postings {
    fn new(mut offsets: Vec<u32>, cards: usize) -> Self {
        // A card may have a word, or a list an item, twice.
        offsets.dedup();
        // Bits are merged 64 at a time, which is worth up to four times the memory of a list.
        if offsets.len() * 128 < cards {
            return Self::Few(offsets.into());
        }
        let mut set = FixedBitSet::with_capacity(cards);
        set.extend(offsets.into_iter().map(|offset| offset as usize));
        Self::Many(set)
    }

    fn add_to(&self, cards: &mut CardSet) {
        match self {
            Self::Few(offsets) => offsets.iter().for_each(|offset| cards.0.insert(*offset as usize)),
            Self::Many(set) => cards.0.union_with(set),
        }
    }

    /// The first of the cards that is among the given ones, and how many are.
    fn first_and_count(&self, among: &CardSet) -> Option<(usize, usize)> {
        match self {
            Self::Few(offsets) => {
                let mut held =
                    offsets.iter().map(|card| *card as usize).filter(|card| among.0.contains(*card));
                Some((held.next()?, 1 + held.count()))
            }
            Self::Many(set) => Some((set.intersection(&among.0).next()?, set.intersection_count(&among.0))),
        }
    }
}

/// The cards by the values of one field.
#[derive(Debug)]
pub(crate) struct Column(BTreeMap<Key, Postings>);

impl Column {
    fn new(cards: &[Arc<Entry>], keys: impl Fn(&Card) -> Vec<Key>) -> Self {
        let mut offsets = BTreeMap::<Key, Vec<u32>>::new();
        for (entry, offset) in cards.iter().zip(0..) {
            keys(&entry.card).into_iter().for_each(|key| offsets.entry(key).or_default().push(offset));
        }
        Self(offsets.into_iter().map(|(key, offsets)| (key, Postings::new(offsets, cards.len()))).collect())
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

    pub(crate) fn add_where(&self, is_wanted: impl Fn(&Key) -> bool, cards: &mut CardSet) {
        self.0.iter().filter(|(key, _)| is_wanted(key)).for_each(|(_, postings)| postings.add_to(cards));
    }

    pub(crate) fn add_all(&self, cards: &mut CardSet) {
        self.0.values().for_each(|postings| postings.add_to(cards));
    }

    /// Each card's place among the column's values, or `u32::MAX` for none. A list counts as its least item.
    pub(crate) fn ranks(&self, cards: usize, is_ranked: impl Fn(&Key) -> bool) -> Vec<u32> {
        let mut ranks = vec![u32::MAX; cards];
        for (rank, (_, postings)) in self.0.iter().enumerate().rev().filter(|(_, (key, _))| is_ranked(key)) {
            match postings {
                Postings::Few(offsets) => offsets.iter().for_each(|card| ranks[*card as usize] = rank as u32),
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
    fn new(cards: &[Arc<Entry>], folded: impl Fn(&Entry) -> &str) -> Self {
        Self::of(cards.iter().map(|entry| folded(entry)))
    }

    /// `texts` has one for each card.
    fn of<'a>(texts: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let cards = texts.len();
        let mut offsets = HashMap::<&str, Vec<u32>>::default();
        for (text, offset) in texts.zip(0..) {
            text.split(' ').for_each(|word| offsets.entry(word).or_default().push(offset));
        }
        let mut words = Self { vocabulary: String::new(), ends: Vec::new(), postings: Vec::new() };
        for (word, offsets) in offsets {
            words.vocabulary.extend([word, " "]);
            words.ends.push(words.vocabulary.len());
            words.postings.push(Postings::new(offsets, cards));
        }
        words
    }

    /// Adds the cards with a word that contains `fragment`, which is folded and has no space.
    pub(crate) fn add_containing(&self, fragment: &str, cards: &mut CardSet) {
        let finder = Finder::new(fragment);
        let vocabulary = self.vocabulary.as_bytes();
        let mut start = 0;
        while start < vocabulary.len()
            && let Some(distance) = finder.find(&vocabulary[start..])
        {
            let word = self.ends.partition_point(|end| *end <= start + distance);
            self.postings[word].add_to(cards);
            start = self.ends[word];
        }
    }
}
