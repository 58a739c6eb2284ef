//! The decks that are most like a list (its nearest neighbours), and what they play.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::deck::DeckList;

use super::entry::{CardNumber, Entry, Slot};
use super::index::{DeckIndex, least};
use super::usage::Usage;
use crate::ids::DeckId;
use crate::store::decks::Deck;

/// How many decks are compared with a list at most, which keeps the cost level as a format grows.
const MOST_COMPARED: usize = 1000;
/// How many of the nearest decks a suggestion draws on.
const NEIGHBOURS: usize = 50;
/// Past this many, a deck is drawn on only if it is at least two thirds as near as the last of them. In a format
/// with few decks, that keeps out those that share only what all decks hold.
const FEWEST_NEIGHBOURS: usize = 5;

/// A card that decks like a list play.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Played {
    pub card: CardId,
    /// How many of the similar decks hold it.
    pub decks: usize,
    /// How many copies those hold, on average.
    pub copies: u32,
    /// Whether most of those have it as a leader.
    pub is_leader: bool,
}

#[derive(Debug, Default)]
pub struct Suggestions {
    /// The most played first, and then by id.
    pub played: Vec<Played>,
    /// How many similar decks there are.
    pub of: usize,
}

struct Neighbour<'a> {
    slot: Slot,
    entry: &'a Entry,
    /// Greater for a nearer deck.
    similarity: usize,
}

impl DeckIndex {
    /// The author's copies of the deck are left out, as is the deck itself.
    pub fn similar(&self, deck: &Deck, limit: usize) -> Vec<DeckId> {
        let Some(decks) = self.formats.get(&deck.content.format) else { return Vec::new() };
        let cards = self.numbers_in(&deck.content.cards);
        let is_other = |entry: &Entry| {
            entry.id != deck.id && !(entry.author == deck.owner && entry.cards().eq(cards.iter().copied()))
        };
        let candidates = candidates(&decks.usage, &cards);
        self.nearest(candidates, &cards, is_other, limit)
            .into_iter()
            .map(|neighbour| neighbour.entry.id.clone())
            .collect()
    }

    /// For an empty list, the newest decks count as similar.
    pub fn played_by_similar(&self, format: &str, list: &DeckList, with_starters: bool) -> Suggestions {
        let Some(decks) = self.formats.get(format) else { return Suggestions::default() };
        let cards = self.numbers_in(list);
        let candidates = match list.entries() {
            [] => decks.usage.counted.iter().rev().take(MOST_COMPARED).collect(),
            _ => candidates(&decks.usage, &cards),
        };
        let mut nearest =
            self.nearest(candidates, &cards, |entry| with_starters || entry.author.is_some(), NEIGHBOURS);
        let yardstick = nearest.get(FEWEST_NEIGHBOURS - 1).map_or(0, |neighbour| neighbour.similarity);
        nearest.retain(|neighbour| 3 * neighbour.similarity >= 2 * yardstick);
        let mut copies_by_card = HashMap::<CardNumber, Vec<(Slot, u32)>>::new();
        for Neighbour { slot, entry, .. } in &nearest {
            entry
                .copies()
                .for_each(|(card, copies)| copies_by_card.entry(card).or_default().push((*slot, copies)));
        }
        let played = copies_by_card.into_iter().map(|(card, holders)| {
            let copies: u32 = holders.iter().map(|(_, copies)| copies).sum();
            let led = decks
                .usage
                .led_by
                .get(&card)
                .map_or(0, |led| holders.iter().filter(|(slot, _)| led.contains(*slot)).count());
            Played {
                card: self.cards[card as usize].clone(),
                decks: holders.len(),
                copies: (f64::from(copies) / holders.len() as f64).round() as u32,
                is_leader: 2 * led > holders.len(),
            }
        });
        let mut played: Vec<_> = played.collect();
        played.sort_unstable_by(|left, right| (right.decks, &left.card).cmp(&(left.decks, &right.card)));
        Suggestions { played, of: nearest.len() }
    }

    fn numbers_in(&self, list: &DeckList) -> BTreeSet<CardNumber> {
        list.entries().iter().filter_map(|entry| self.card_number(entry.card.as_str())).collect()
    }

    /// By Jaccard similarity: the cards that both hold, as a share of those that either holds. Then the newest.
    fn nearest(
        &self,
        candidates: Vec<Slot>,
        cards: &BTreeSet<CardNumber>,
        is_eligible: impl Fn(&Entry) -> bool,
        limit: usize,
    ) -> Vec<Neighbour<'_>> {
        const WHOLE: usize = 1 << 20;
        let mut is_held = vec![false; self.cards.len()];
        cards.iter().for_each(|card| is_held[*card as usize] = true);
        let scored = candidates.into_iter().filter_map(|slot| {
            let entry = self.entries.get(slot).filter(|entry| is_eligible(entry))?;
            let shared = entry.cards().filter(|card| is_held[*card as usize]).count();
            let similarity = WHOLE * shared / (entry.cards().len() + cards.len() - shared).max(1);
            Some(Neighbour { slot, entry, similarity })
        });
        least(scored.collect(), limit, |neighbour| Reverse((neighbour.similarity, neighbour.slot)))
    }
}

/// The newest decks that hold each of the cards. The rarest cards choose first, so all of their decks are
/// compared, and the common cards share the room that is left.
fn candidates(usage: &Usage, cards: &BTreeSet<CardNumber>) -> Vec<Slot> {
    let mut postings: Vec<_> = cards.iter().filter_map(|card| usage.holding.get(card)).collect();
    postings.sort_by_cached_key(|decks| decks.len());
    let mut candidates = Vec::with_capacity(MOST_COMPARED);
    for (place, decks) in postings.iter().enumerate() {
        let share = (MOST_COMPARED - candidates.len()) / (postings.len() - place);
        candidates.extend(decks.iter().rev().take(share));
    }
    candidates.sort_unstable();
    candidates.dedup();
    candidates
}
