//! How often each card is played in a format's legal decks, and with which others.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use quarterdeck_cards::catalogue::CardId;
use roaring::RoaringBitmap;

use super::entry::{CardNumber, Entries, Slot};
use super::index::{DeckIndex, Postings, least};

/// A card in fewer decks than this is quick to count anew.
const FEWEST_DECKS_FOR_A_ROW: u64 = 32;
/// Bounds one format's rows at 32 MB.
const MOST_CELLS: usize = 8 << 20;

/// A card, and the number of decks that play it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeckCount {
    pub card: CardId,
    pub decks: u64,
}

/// How much a card is played in one format.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CardUsage {
    /// How many of the format's legal public decks hold it, in any zone.
    pub decks: u64,
    /// How many legal public decks the format has.
    pub of: u64,
    /// The other cards of those that hold it, the most frequent first, and then by id.
    pub played_with: Vec<DeckCount>,
}

/// What is played most in one format.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct FormatUsage {
    /// How many legal public decks the format has.
    pub of: u64,
    /// The most played first, and then by id.
    pub cards: Vec<DeckCount>,
    /// Likewise, by the decks that each leads.
    pub leaders: Vec<DeckCount>,
}

/// Of the decks with the same author and list, one is counted.
#[derive(Default)]
pub(super) struct Usage {
    pub counted: RoaringBitmap,
    /// The counted decks that hold each card.
    pub holding: Postings<CardNumber>,
    /// The decks that each card leads, legal or not.
    pub led_by: Postings<CardNumber>,
    /// How many counted decks each card leads.
    leading: HashMap<CardNumber, u64>,
    /// Each legal deck, after a hash of its author and list.
    by_list: BTreeSet<(u64, Slot)>,
    lists: HashMap<Slot, u64>,
    /// Rows of the co-occurrence matrix: for a card, how many of its decks hold each card. A row is made when it is
    /// first asked for, and then kept up to date.
    rows: HashMap<CardNumber, Vec<u32>>,
}

impl Usage {
    /// Takes a legal deck, whose leaders are in `led_by` already.
    pub fn add(&mut self, slot: Slot, list: u64, entries: &Entries) {
        if self.first_with(list).is_none() {
            self.set_counted(slot, true, entries);
        }
        self.by_list.insert((list, slot));
        self.lists.insert(slot, list);
    }

    pub fn remove(&mut self, slot: Slot, entries: &Entries) {
        if let Some(list) = self.lists.remove(&slot) {
            self.by_list.remove(&(list, slot));
            if self.counted.contains(slot) {
                self.set_counted(slot, false, entries);
                self.first_with(list).into_iter().for_each(|copy| self.set_counted(copy, true, entries));
            }
        }
        entries
            .get(slot)
            .iter()
            .flat_map(|entry| entry.cards())
            .for_each(|card| self.led_by.remove(&card, slot));
    }

    fn first_with(&self, list: u64) -> Option<Slot> {
        self.by_list.range((list, 0)..=(list, Slot::MAX)).next().map(|(_, slot)| *slot)
    }

    fn set_counted(&mut self, slot: Slot, is_counted: bool, entries: &Entries) {
        let Some(entry) = entries.get(slot) else { return };
        if is_counted {
            self.counted.insert(slot);
            entry.cards().for_each(|card| self.holding.insert(card, slot));
        } else {
            self.counted.remove(slot);
            entry.cards().for_each(|card| self.holding.remove(&card, slot));
        }
        let change = if is_counted { 1 } else { -1 };
        for card in entry.cards() {
            if let Some(row) = self.rows.get_mut(&card) {
                add_to_row(row, entry.cards(), change);
            }
            if self.led_by.get(&card).is_some_and(|led| led.contains(slot)) {
                let led = self.leading.entry(card).or_default();
                *led = led.saturating_add_signed(change.into());
            }
        }
    }

    fn decks_with(&self, card: CardNumber) -> u64 {
        self.holding.get(&card).map_or(0, RoaringBitmap::len)
    }

    /// Each other card with the number of decks that it shares with this one.
    fn played_with(&mut self, card: CardNumber, entries: &Entries) -> Vec<(CardNumber, u64)> {
        let others = |row: &[u32]| {
            let shared = (0..).zip(row).filter(|(other, decks)| **decks > 0 && *other != card);
            shared.map(|(other, decks)| (other, u64::from(*decks))).collect()
        };
        if let Some(row) = self.rows.get(&card) {
            return others(row);
        }
        let mut row = Vec::new();
        let holding = self.holding.get(&card).into_iter().flatten().filter_map(|slot| entries.get(slot));
        holding.for_each(|entry| add_to_row(&mut row, entry.cards(), 1));
        let played_with = others(&row);
        self.keep_row(card, row);
        played_with
    }

    /// Where there is no room, the row of the least played card goes, since it is the quickest to count again.
    fn keep_row(&mut self, card: CardNumber, row: Vec<u32>) {
        if self.decks_with(card) < FEWEST_DECKS_FOR_A_ROW {
            return;
        }
        self.rows.insert(card, row);
        while self.rows.values().map(Vec::len).sum::<usize>() > MOST_CELLS
            && let Some(least_played) = self.rows.keys().copied().min_by_key(|card| self.decks_with(*card))
        {
            self.rows.remove(&least_played);
        }
    }
}

fn add_to_row(row: &mut Vec<u32>, cards: impl Iterator<Item = CardNumber>, change: i32) {
    for card in cards.map(|card| card as usize) {
        row.resize(row.len().max(card + 1), 0);
        row[card] = row[card].saturating_add_signed(change);
    }
}

impl DeckIndex {
    pub fn card_usage(&mut self, format: &str, card: &str, limit: usize) -> CardUsage {
        let card = self.card_number(card);
        let Some(usage) = self.formats.get_mut(format).map(|decks| &mut decks.usage) else {
            return CardUsage::default();
        };
        let played_with = card.map(|card| usage.played_with(card, &self.entries)).unwrap_or_default();
        CardUsage {
            decks: card.map_or(0, |card| usage.decks_with(card)),
            of: usage.counted.len(),
            played_with: self.most_played(played_with, limit),
        }
    }

    pub fn format_usage(
        &self,
        format: &str,
        is_listed: impl Fn(&CardId) -> bool,
        limit: usize,
    ) -> FormatUsage {
        let Some(decks) = self.formats.get(format) else { return FormatUsage::default() };
        let Usage { counted, holding, leading, .. } = &decks.usage;
        let listed = holding.0.iter().filter(|(card, _)| is_listed(&self.cards[**card as usize]));
        let leaders = leading.iter().map(|(card, decks)| (*card, *decks));
        FormatUsage {
            of: counted.len(),
            cards: self.most_played(listed.map(|(card, holding)| (*card, holding.len())).collect(), limit),
            leaders: self.most_played(leaders.filter(|(_, decks)| *decks > 0).collect(), limit),
        }
    }

    fn most_played(&self, counts: Vec<(CardNumber, u64)>, limit: usize) -> Vec<DeckCount> {
        let first = least(counts, limit, |(card, decks)| (Reverse(*decks), &self.cards[*card as usize]));
        first
            .into_iter()
            .map(|(card, decks)| DeckCount { card: self.cards[card as usize].clone(), decks })
            .collect()
    }
}
