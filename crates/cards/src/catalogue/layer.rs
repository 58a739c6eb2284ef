//! One author's cards, in order of name.
//!
//! A layer is immutable. An edit makes a new one that shares every card it did not change, and all that is
//! derived from the cards is built when it is first needed.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::index::Index;
use super::{Card, CardId, CardIndex, CardSet, System};
use crate::markup;
use crate::text::{FACE_SEPARATOR, fold, identity};

/// A card, with who may see it and its text in the forms that are compared.
#[derive(Debug, Clone)]
pub struct Entry {
    /// In a layer, it lacks its private values.
    pub(super) card: Arc<Card>,
    /// The card with its private values, if it has any.
    whole: Option<Arc<Card>>,
    pub(super) is_private: bool,
    pub(super) folded_name: Box<str>,
    /// `None` where it equals the folded name, as it does for a name without accents.
    identity: Option<Box<str>>,
    /// `front // back`, folded, for a card whose back has a name of its own.
    both_names: Option<Box<str>>,
    folded_text: OnceLock<Box<str>>,
}

impl Entry {
    /// Only the owner of a private card's layer can see it.
    pub fn new(card: Card, is_private: bool) -> Self {
        let name = &card.face.name;
        let folded_name: Box<str> = fold(name).into();
        let identity = (!name.is_ascii()).then(|| identity(name).into());
        let back_name =
            card.face.back.as_ref().map(|back| fold(&back.name)).filter(|name| **name != *folded_name);
        let both_names = back_name.map(|back| format!("{folded_name}{FACE_SEPARATOR}{back}").into());
        Self {
            card: Arc::new(card),
            whole: None,
            is_private,
            folded_name,
            identity,
            both_names,
            folded_text: OnceLock::new(),
        }
    }

    /// Sets aside the values that a system keeps private.
    pub(super) fn concealed(self, system: &System) -> Self {
        let whole = self.whole.unwrap_or(self.card);
        match system.concealed(&whole) {
            Some(card) => Self { card: Arc::new(card), whole: Some(whole), ..self },
            None => Self { card: whole, whole: None, ..self },
        }
    }

    fn memory(&self) -> usize {
        self.card.memory() + self.whole.as_ref().map_or(0, |whole| whole.memory())
    }

    /// The text in which a part of a name is looked for.
    pub(super) fn searched_name(&self) -> &str {
        self.both_names.as_ref().unwrap_or(&self.folded_name)
    }

    /// Each folded name that is the card's as a whole: the front's, and then the back's and both together.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let others = self
            .both_names
            .iter()
            .flat_map(|both| [&both[self.folded_name.len() + FACE_SEPARATOR.len()..], &both[..]]);
        std::iter::once(&*self.folded_name).chain(others)
    }

    pub(super) fn identity(&self) -> &str {
        self.identity.as_ref().unwrap_or(&self.folded_name)
    }

    pub(super) fn folded_text(&self) -> &str {
        self.folded_text.get_or_init(|| fold(&markup::plain(&self.card.face.text_of_both_sides())).into())
    }

    /// By name, and then by id.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        (&self.folded_name, &self.card.id).cmp(&(&other.folded_name, &other.card.id))
    }
}

#[derive(Debug, Default)]
pub(super) struct Layer {
    pub(super) entries: Vec<Arc<Entry>>,
    /// The sum of the cards' [`Card::memory`].
    pub(super) memory: usize,
    pub(super) index: Index,
    offsets: OnceLock<HashMap<CardId, u32>>,
    types: OnceLock<Vec<Option<u16>>>,
    in_print: OnceLock<CardSet>,
    revealed: OnceLock<Arc<Layer>>,
    by_back_name: OnceLock<HashMap<Box<str>, Vec<usize>>>,
}

impl Layer {
    /// These cards too, each in place of the one with its id.
    pub(super) fn with(&self, mut changed: Vec<Entry>) -> Self {
        changed.sort_unstable_by(Entry::compare);
        let mut is_replaced = vec![false; self.entries.len()];
        let mut memory = self.memory;
        for entry in &changed {
            memory += entry.memory();
            if let Some(offset) = self.offset_of(entry.card.id.as_str()) {
                is_replaced[offset] = true;
                memory -= self.entries[offset].memory();
            }
        }
        let kept = |offsets: Range<usize>| {
            offsets.filter(|offset| !is_replaced[*offset]).map(|offset| Arc::clone(&self.entries[offset]))
        };
        let mut entries = Vec::with_capacity(self.entries.len() + changed.len());
        let mut copied = 0;
        for entry in changed {
            let place = self.entries.partition_point(|other| other.compare(&entry).is_lt());
            entries.extend(kept(copied..place));
            entries.push(Arc::new(entry));
            copied = place;
        }
        entries.extend(kept(copied..self.entries.len()));
        Self { entries, memory, ..Self::default() }
    }

    /// The same cards, without what was derived from the system's definition.
    pub(super) fn without_indexes(&self) -> Self {
        Self { entries: self.entries.clone(), memory: self.memory, ..Self::default() }
    }

    /// The same cards, for a system that keeps other attributes private than before.
    pub(super) fn concealed_anew(&self, system: &System) -> Self {
        Self::default().with(self.entries.iter().map(|entry| Entry::clone(entry).concealed(system)).collect())
    }

    /// The same cards with their private values, and with indexes of its own.
    pub(super) fn revealed(&self) -> &Arc<Self> {
        let reveal = |entry: &Arc<Entry>| match &entry.whole {
            Some(whole) => Arc::new(Entry { card: Arc::clone(whole), whole: None, ..Entry::clone(entry) }),
            None => Arc::clone(entry),
        };
        self.revealed.get_or_init(|| {
            Arc::new(Self {
                entries: self.entries.iter().map(reveal).collect(),
                memory: self.memory,
                ..Self::default()
            })
        })
    }

    pub(super) fn offset_of(&self, id: &str) -> Option<usize> {
        let ids = || self.entries.iter().map(|entry| entry.card.id.clone());
        self.offsets.get_or_init(|| ids().zip(0..).collect()).get(id).map(|offset| *offset as usize)
    }

    /// The offsets of the cards with this folded name.
    pub(super) fn named(&self, name: &str) -> Range<usize> {
        let start = self.entries.partition_point(|entry| *entry.folded_name < *name);
        start..start + self.entries[start..].partition_point(|entry| *entry.folded_name == *name)
    }

    /// The offsets of the cards that have this folded name on the back, or for both sides together.
    pub(super) fn named_on_back(&self, name: &str) -> &[usize] {
        let index = self.by_back_name.get_or_init(|| {
            let mut index = HashMap::<Box<str>, Vec<usize>>::default();
            for (offset, entry) in self.entries.iter().enumerate() {
                entry.names().skip(1).for_each(|name| index.entry(name.into()).or_default().push(offset));
            }
            index
        });
        index.get(name).map_or(&[], Vec::as_slice)
    }

    /// The index of a card's type in the system; `None` for a type that the system has since dropped.
    pub(super) fn type_of(&self, offset: usize, system: &System) -> Option<usize> {
        let type_of = |entry: &Arc<Entry>| Some(system.types.get_index_of(&entry.card.face.kind)? as u16);
        self.types.get_or_init(|| self.entries.iter().map(type_of).collect())[offset].map(usize::from)
    }

    /// The offsets of the cards that are in a set, and are not private.
    pub(super) fn in_print(&self) -> &CardSet {
        self.in_print.get_or_init(|| {
            let mut cards = CardSet(fixedbitset::FixedBitSet::with_capacity(self.entries.len()));
            let entries = self.entries.iter().enumerate();
            let in_print = entries.filter(|(_, entry)| !entry.is_private && !entry.card.is_withdrawn());
            cards.extend(in_print.map(|(offset, _)| CardIndex::new(offset)));
            cards
        })
    }
}
