//! The names that an unknown one may have meant, for a bounded amount of work.

use quarterdeck_cards::catalogue::CardIndex;
use std::collections::HashMap;

use super::entry::{Entry, Fault};
use super::{CardLookup, MAX_SUGGESTED_LINES};
use crate::syntax::json;
use quarterdeck_cards::text::{MAX_NAME_LENGTH, fold};

pub(super) const MAX_SUGGESTIONS: usize = 5;
/// How many names are compared letter by letter with each guess.
const SHORTLIST: usize = 16;

pub(super) struct Suggester<'a> {
    lookup: &'a CardLookup<'a>,
    /// The first known card of each name, with its [`letter_pairs`]. Made on first use.
    signatures: Vec<(CardIndex, u128)>,
    searches_left: usize,
    /// By card, since one ambiguous name may fill every line.
    spellings: HashMap<CardIndex, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Typos(usize),
    /// One holds the other.
    Part,
}

/// A Bloom filter of bigrams: a bit for each pair of neighbouring bytes. A typo changes only a few.
fn letter_pairs(name: &str) -> u128 {
    let bit = |pair: &[u8]| (u32::from(pair[0]) << 8 | u32::from(pair[1])).wrapping_mul(0x9e37_79b1) >> 25;
    name.as_bytes().windows(2).fold(0, |bits, pair| bits | 1 << bit(pair))
}

fn likeness(guess: &str, name: &str) -> Option<Likeness> {
    let length = guess.chars().count();
    let tolerance = (length / 4).clamp(1, 4);
    let typos =
        (length.abs_diff(name.chars().count()) <= tolerance).then(|| strsim::osa_distance(guess, name));
    let holds = |whole: &str, part: &str| part.len() >= 3 && whole.contains(part);
    let part = || (holds(name, guess) || holds(guess, name)).then_some(Likeness::Part);
    typos.filter(|typos| *typos <= tolerance).map(Likeness::Typos).or_else(part)
}

impl<'a> Suggester<'a> {
    pub(super) fn new(lookup: &'a CardLookup<'a>) -> Self {
        Self { lookup, signatures: Vec::new(), searches_left: MAX_SUGGESTED_LINES, spellings: HashMap::new() }
    }

    pub(super) fn suggest(&mut self, guesses: &[String]) -> Vec<String> {
        let lookup = self.lookup;
        let mut cards = Vec::new();
        for (_, card) in self.search(guesses).unwrap_or_default() {
            if !cards.contains(&card) {
                cards.extend(lookup.named(lookup.catalogue.folded_name(card)).iter().take(MAX_SUGGESTIONS));
            }
        }
        cards.truncate(MAX_SUGGESTIONS);
        self.spell(&cards)
    }

    /// Whether a line may be a misspelt card. Once the searches are used up, any line may.
    pub(super) fn is_near_miss(&mut self, entry: &Entry) -> bool {
        let Err(Fault::Unknown(guesses)) = &entry.card else { return true };
        self.search(guesses).is_none_or(|found| matches!(found.first(), Some((Likeness::Typos(_), _))))
    }

    /// For each card, the shortest text that imports as it.
    pub(super) fn spell(&mut self, cards: &[CardIndex]) -> Vec<String> {
        let spell = |index: &CardIndex| {
            let card = self.lookup.card(*index);
            let name = &card.face.name;
            let with_set = card.printings.first().map(|printing| format!("{name} ({})", printing.set));
            let spellings = [Some(name.clone()), with_set, Some(format!("{name} [{}]", card.id))];
            let is_read = |text: &String| {
                let opens_as_json = json::is_likely(text) && !self.lookup.is_name(text);
                !opens_as_json && self.lookup.read_line(text).card == Ok(*index)
            };
            spellings.into_iter().flatten().find(is_read).unwrap_or_else(|| card.id.to_string())
        };
        cards.iter().map(|card| self.spellings.entry(*card).or_insert_with(|| spell(card)).clone()).collect()
    }

    /// The cards that are like any of the guesses, the likeliest first.
    fn search(&mut self, guesses: &[String]) -> Option<Vec<(Likeness, CardIndex)>> {
        self.searches_left = self.searches_left.checked_sub(1)?;
        let lookup = self.lookup;
        let name = |card: CardIndex| lookup.catalogue.folded_name(card);
        if self.signatures.is_empty() {
            let firsts =
                lookup.known.chunk_by(|left, right| name(*left) == name(*right)).map(|cards| cards[0]);
            self.signatures = firsts.map(|card| (card, letter_pairs(name(card)))).collect();
        }
        let system = format!("{}.", lookup.catalogue.id());
        let mut found = Vec::new();
        for guess in guesses.iter().map(|guess| fold(guess)) {
            let guess = guess.strip_prefix(&system).map_or(guess.clone(), |slug| slug.replace('-', " "));
            if guess.chars().count() <= MAX_NAME_LENGTH {
                let alike = |card| Some((likeness(&guess, name(card))?, card));
                found.extend(self.shortlist(letter_pairs(&guess)).filter_map(alike));
            }
        }
        found.sort_by_key(|(likeness, card)| (*likeness, !lookup.is_in_pool(*card)));
        Some(found)
    }

    fn shortlist(&self, guess: u128) -> impl Iterator<Item = CardIndex> {
        let mut best: Vec<(u32, CardIndex)> = Vec::with_capacity(SHORTLIST + 1);
        for (card, name) in &self.signatures {
            // People leave parts of a name out more often than they add to it.
            let distance = 3 * (guess & !name).count_ones() + (name & !guess).count_ones();
            if best.get(SHORTLIST - 1).is_none_or(|(worst, _)| distance < *worst) {
                best.insert(best.partition_point(|(other, _)| *other <= distance), (distance, *card));
                best.truncate(SHORTLIST);
            }
        }
        best.into_iter().map(|(_, card)| card)
    }
}
