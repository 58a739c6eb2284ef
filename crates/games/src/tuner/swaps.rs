//! The swaps that a format allows, and the best legal deck for given card values.

use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::deck::{Count, DeckEntry, DeckList, Judge};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// One copy of a card out, and one copy of another in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Swap {
    pub remove: CardId,
    pub add: CardId,
}

/// A [`Swap`], by index among the cards that the search considers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SwapIndexes {
    pub(super) remove: usize,
    pub(super) add: usize,
}

/// What the search may change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SwapSpace {
    /// Those that may be removed come first. Any may be added.
    pub(super) cards: Vec<CardId>,
    pub(super) removable: usize,
    /// Each leaves the original deck legal.
    pub(super) allowed: Vec<SwapIndexes>,
}

impl SwapSpace {
    /// Finds the cards that can take the place of one copy of a card.
    pub(super) fn find_swaps_for(&mut self, remove: usize, judge: &Judge, deck: &DeckList) {
        for add in (0..self.cards.len()).filter(|add| *add != remove) {
            let swap = SwapIndexes { remove, add };
            if self.apply(swap, judge, deck).is_some() {
                self.allowed.push(swap);
            }
        }
    }

    /// Makes up to `limit` swaps, those that gain the most value first. The deck is legal after each.
    pub(super) fn best_deck(
        &self,
        values: &[f64],
        limit: usize,
        judge: &Judge,
        original: &DeckList,
    ) -> (DeckList, Vec<SwapIndexes>) {
        let gain = |swap: &SwapIndexes| values[swap.add] - values[swap.remove];
        let mut ranked: Vec<_> = self.allowed.iter().copied().filter(|swap| gain(swap) > 0.0).collect();
        ranked.sort_by(|left, right| gain(right).total_cmp(&gain(left)));
        let mut deck = original.clone();
        let mut made = Vec::<SwapIndexes>::new();
        for swap in ranked {
            if made.iter().any(|earlier| earlier.add == swap.remove || earlier.remove == swap.add) {
                continue;
            }
            while made.len() < limit
                && let Some(next) = self.apply(swap, judge, &deck)
            {
                deck = next;
                made.push(swap);
            }
        }
        (deck, made)
    }

    pub(super) fn named(&self, swap: SwapIndexes) -> Swap {
        Swap { remove: self.cards[swap.remove].clone(), add: self.cards[swap.add].clone() }
    }

    /// `None` if the deck has no copy left to remove, or would be illegal.
    fn apply(&self, swap: SwapIndexes, judge: &Judge, deck: &DeckList) -> Option<DeckList> {
        let Swap { remove, add } = self.named(swap);
        // Entries are changed in place, so that each keeps what its owner wrote on it.
        let mut entries = deck.entries().to_vec();
        let changed = |count: Count, by: i64| Count::try_from(i64::from(count.get()) + by).ok();
        let place = entries.iter().position(|entry| entry.card == remove)?;
        match changed(entries[place].count, -1) {
            Some(count) => entries[place].count = count,
            None => drop(entries.remove(place)),
        }
        match entries.iter_mut().find(|entry| entry.card == add) {
            Some(entry) => entry.count = changed(entry.count, 1)?,
            None => entries.push(DeckEntry::new(add, None, Count::ONE)),
        }
        DeckList::try_from(entries).ok().filter(|list| judge.admit(list).is_ok())
    }
}
