//! A card's number within one catalogue, and bit sets of those numbers.

use fixedbitset::FixedBitSet;

/// A card's place in one [`Catalogue`](super::Catalogue). It means nothing in another.
///
/// The system owner's cards come first, in order of name, and keep their indexes while fans edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardIndex(u32);

impl CardIndex {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// For a table that has a row for each card.
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// Some of a catalogue's cards. It grows as cards are added, so fans' cards cost nothing until one is.
#[derive(Debug, Clone, Default)]
pub struct CardSet(pub(crate) FixedBitSet);

impl CardSet {
    pub fn contains(&self, card: CardIndex) -> bool {
        self.0.contains(card.get())
    }

    pub fn insert(&mut self, card: CardIndex) {
        self.0.grow_and_insert(card.get());
    }

    /// In order of index.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = CardIndex> {
        self.0.ones().map(CardIndex::new)
    }

    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.is_disjoint(&other.0)
    }

    pub fn union_with(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    pub fn intersect_with(&mut self, other: &Self) {
        self.0.intersect_with(&other.0);
    }

    pub fn difference_with(&mut self, other: &Self) {
        self.0.difference_with(&other.0);
    }
}

impl Extend<CardIndex> for CardSet {
    fn extend<I: IntoIterator<Item = CardIndex>>(&mut self, cards: I) {
        cards.into_iter().for_each(|card| self.insert(card));
    }
}

impl FromIterator<CardIndex> for CardSet {
    fn from_iter<I: IntoIterator<Item = CardIndex>>(cards: I) -> Self {
        let mut set = Self::default();
        set.extend(cards);
        set
    }
}
