//! A public deck in few bytes.

use indexmap::IndexSet;
use quarterdeck_cards::catalogue::{CardId, FormatId};
use quarterdeck_cards::deck::{Count, DeckEntry, DeckList};
use quarterdeck_cards::text::fold;

use crate::ids::{DeckId, Username};
use crate::store::decks::{Deck, Sort};
use crate::time::Timestamp;

/// A deck's number in one index. Newer decks mostly have greater ones.
pub(super) type Slot = u32;
/// A card's number in one index.
pub(super) type CardNumber = u32;

pub(super) struct Entry {
    pub id: DeckId,
    pub author: Option<Username>,
    pub format: FormatId,
    pub folded_name: Box<str>,
    pub folded_tags: Box<[String]>,
    /// Each card once, in order. Comparing decks reads only this.
    cards: Box<[CardNumber]>,
    /// In order of card.
    lines: Box<[Line]>,
    /// The zones that the lines name.
    zones: Box<[String]>,
    likes: i32,
    created_at: Timestamp,
    updated_at: Timestamp,
}

#[derive(Clone, Copy)]
struct Line {
    /// A place in `cards`.
    card: u16,
    /// 0 for the card's default zone, and then the places in `zones`.
    zone: u16,
    count: u16,
}

impl Entry {
    /// Gives a number in `cards` to each card that has none.
    pub fn new(
        Deck { id, owner, content, created_at, updated_at, reactions, .. }: Deck,
        cards: &mut IndexSet<CardId>,
    ) -> Self {
        let number = |entry: &DeckEntry| cards.insert_full(entry.card.clone()).0 as CardNumber;
        let numbers: Vec<_> = content.cards.entries().iter().map(number).collect();
        let mut held = numbers.clone();
        held.sort_unstable();
        held.dedup();
        let mut zones = IndexSet::new();
        let line = |(entry, number): (&DeckEntry, CardNumber)| Line {
            card: held.partition_point(|card| *card < number) as u16,
            zone: entry.zone.as_ref().map_or(0, |zone| zones.insert_full(zone.clone()).0 as u16 + 1),
            count: entry.count.get() as u16,
        };
        let mut lines: Box<[_]> = content.cards.entries().iter().zip(numbers).map(line).collect();
        lines.sort_unstable_by_key(|line| line.card);
        Self {
            id,
            author: owner,
            format: content.format,
            folded_name: fold(&content.name).into(),
            folded_tags: content.tags.iter().map(|tag| fold(tag)).collect(),
            cards: held.into(),
            lines,
            zones: zones.into_iter().collect(),
            likes: reactions.likes,
            created_at,
            updated_at,
        }
    }

    /// Each card once, in order, with its copies in all zones.
    pub fn copies(&self) -> impl Iterator<Item = (CardNumber, u32)> {
        let by_card = self.lines.chunk_by(|left, right| left.card == right.card);
        self.cards().zip(by_card.map(|lines| lines.iter().map(|line| u32::from(line.count)).sum()))
    }

    pub fn cards(&self) -> impl ExactSizeIterator<Item = CardNumber> {
        self.cards.iter().copied()
    }

    /// The deck's list, without what no rule depends on.
    pub fn list(&self, cards: &IndexSet<CardId>) -> DeckList {
        let entry = |line: &Line| {
            let zone = line.zone.checked_sub(1).map(|zone| self.zones[usize::from(zone)].clone());
            let count = Count::try_from(i64::from(line.count)).unwrap_or(Count::ONE);
            DeckEntry::new(cards[self.cards[usize::from(line.card)] as usize].clone(), zone, count)
        };
        self.lines.iter().map(entry).collect::<Vec<_>>().try_into().unwrap_or_default()
    }

    pub fn key(&self, sort: Sort) -> ((i32, Timestamp), &DeckId) {
        (sort.rank(self.likes, self.created_at, self.updated_at), &self.id)
    }
}

/// The entries by slot. A deck that is no longer public leaves a gap.
#[derive(Default)]
pub(super) struct Entries(Vec<Option<Entry>>);

impl Entries {
    pub fn add_slot(&mut self) -> Slot {
        self.0.push(None);
        self.0.len() as Slot - 1
    }

    pub fn get(&self, slot: Slot) -> Option<&Entry> {
        self.0.get(slot as usize)?.as_ref()
    }

    pub fn replace(&mut self, slot: Slot, entry: Option<Entry>) -> Option<Entry> {
        std::mem::replace(&mut self.0[slot as usize], entry)
    }
}
