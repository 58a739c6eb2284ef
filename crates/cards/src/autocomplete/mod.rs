//! Completes the name of one of the system owner's cards from what has been typed so far.

mod dictionary;

use std::collections::BTreeMap;

use memchr::memchr_iter;

use self::dictionary::{Dictionary, NameIndex};
use crate::catalogue::{CardIndex, Catalogue};
use crate::text::fold;

/// Further words are ignored, since each costs a pass over the vocabulary.
const MAX_WORDS: usize = 8;
/// Shorter text is within one typo of too many names.
const MIN_LENGTH_FOR_TYPOS: usize = 4;

/// What a match costs; the cheapest come first.
type Cost = u8;
const START_OF_THE_NAME: Cost = 0;
/// For a name that has all the typed words. Each word adds one of the costs below.
const BY_WORDS: Cost = 1;
const START_OF_A_WORD: Cost = 0;
const INSIDE_A_WORD: Cost = 1;
const TYPO: Cost = MAX_WORDS as Cost + 1;
const DEAREST: Cost = BY_WORDS + MAX_WORDS as Cost * TYPO;
const NO_MATCH: Cost = Cost::MAX;

pub struct Names {
    /// The card of each name, the shortest names first. A two-faced card comes twice.
    cards: Vec<CardIndex>,
    whole_names: Dictionary,
    words: Dictionary,
}

fn words_of(folded: &str) -> impl Iterator<Item = String> {
    let words = folded.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.map(|word| word.replace('\'', "")).filter(|word| !word.is_empty())
}

fn allows_typos(typed: &str) -> bool {
    typed.chars().nth(MIN_LENGTH_FOR_TYPOS - 1).is_some()
}

fn lower_to(costs: &mut [Cost], names: &[NameIndex], cost: Cost) {
    for name in names {
        costs[*name as usize] = costs[*name as usize].min(cost);
    }
}

impl Names {
    pub fn new(catalogue: &Catalogue) -> Self {
        // Both names together would only repeat the words of each.
        let names = |card| catalogue.folded_names(card).take(2).map(move |name| (card, name));
        Self::of(catalogue.official().iter().flat_map(names))
    }

    /// The names come in order of their cards.
    fn of<'a>(names: impl Iterator<Item = (CardIndex, &'a str)>) -> Self {
        let mut by_length = Vec::<Vec<_>>::new();
        for (card, name) in names.map(|(card, name)| (card, fold(name))) {
            by_length.resize(by_length.len().max(name.len() + 1), Vec::new());
            by_length[name.len()].push((card, name));
        }
        let mut cards = Vec::new();
        let mut whole_names = BTreeMap::<String, Vec<NameIndex>>::new();
        let mut words = BTreeMap::<String, Vec<NameIndex>>::new();
        for ((card, name), index) in by_length.into_iter().flatten().zip(0..) {
            cards.push(card);
            words_of(&name).for_each(|word| words.entry(word).or_default().push(index));
            whole_names.entry(name).or_default().push(index);
        }
        Self { cards, whole_names: Dictionary::new(whole_names), words: Dictionary::new(words) }
    }

    /// The best matches: names that start as typed, then those with words that do, then
    /// those with the text inside a word, then those a typo away. Among equals the shorter name wins.
    pub fn complete(&self, typed: &str, limit: usize) -> Vec<CardIndex> {
        let typed = fold(typed);
        if typed.is_empty() {
            return Vec::new();
        }
        let starting = self.whole_names.starting_with(&typed);
        // Two names may be of one card.
        let is_enough = starting.len() / 2 >= limit;
        let mut costs =
            if is_enough { vec![NO_MATCH; self.cards.len()] } else { self.costs_within_names(&typed) };
        lower_to(&mut costs, starting, START_OF_THE_NAME);

        let mut best = Vec::new();
        for name in (0..=DEAREST).flat_map(|cost| memchr_iter(cost, &costs)) {
            if best.len() == limit {
                break;
            } else if !best.contains(&self.cards[name]) {
                best.push(self.cards[name]);
            }
        }
        best
    }

    /// For each name, what it costs to find all of the typed words in it, in any order.
    fn costs_within_names(&self, typed: &str) -> Vec<Cost> {
        let mut words = words_of(typed).take(MAX_WORDS).peekable();
        let mut sums = vec![if words.peek().is_some() { BY_WORDS } else { NO_MATCH }; self.cards.len()];
        for word in words {
            sums.iter_mut().zip(self.costs_of(&word)).for_each(|(sum, cost)| *sum = sum.saturating_add(cost));
        }
        // The whole name catches a typo in a short word, or at a space.
        if allows_typos(typed) {
            self.whole_names.nearly_starting_with(typed, |names| lower_to(&mut sums, names, BY_WORDS + TYPO));
        }
        sums
    }

    fn costs_of(&self, word: &str) -> Vec<Cost> {
        let mut costs = vec![NO_MATCH; self.cards.len()];
        lower_to(&mut costs, self.words.starting_with(word), START_OF_A_WORD);
        self.words.containing(word, |names| lower_to(&mut costs, names, INSIDE_A_WORD));
        if allows_typos(word) {
            self.words.nearly_starting_with(word, |names| lower_to(&mut costs, names, TYPO));
        }
        costs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 6] =
        ["Harbor Sloop", "Sloop", "Sloop of War", "Aloof Admiral", "Bosun’s Café", "Ωμέγα Gun"];

    fn complete(typed: &str) -> Vec<&'static str> {
        let found = Names::of((0..).map(CardIndex::new).zip(NAMES)).complete(typed, 10);
        found.into_iter().map(|card| NAMES[card.get()]).collect()
    }

    #[test]
    fn starts_come_before_words_and_words_before_typos() {
        assert_eq!(complete("sloo"), ["Sloop", "Sloop of War", "Harbor Sloop", "Aloof Admiral"]);
        assert_eq!(complete("mira"), ["Aloof Admiral"]);
        assert_eq!(complete("cafe bosuns"), ["Bosun’s Café"]);
        assert!(complete("zzzz").is_empty() && complete(" ").is_empty());
    }

    #[test]
    fn every_single_typo_in_a_name_still_finds_it() {
        for name in NAMES {
            let letters: Vec<char> = name.chars().collect();
            for place in 0..letters.len() - 1 {
                let mut typos = [(); 4].map(|()| letters.clone());
                typos[0][place] = 'x';
                typos[1].insert(place, 'x');
                typos[2].remove(place);
                typos[3].swap(place, place + 1);
                for typed in typos.map(String::from_iter) {
                    assert!(complete(&typed).contains(&name), "{typed}");
                }
            }
        }
    }

    #[test]
    fn a_name_of_one_word_is_ranked_as_its_edit_distance_says() {
        use rand_xoshiro::Xoshiro256PlusPlus;
        use rand_xoshiro::rand_core::{Rng, SeedableRng};

        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut word = || -> String {
            (0..=rng.next_u32() % 7).map(|_| ['a', 'b', 'ж'][rng.next_u32() as usize % 3]).collect()
        };
        let words: Vec<_> = (0..200).map(|_| word()).collect();
        let names = Names::of((0..).map(CardIndex::new).zip(words.iter().map(String::as_str)));
        for typed in (0..100).map(|_| word()) {
            let is_near = |name: &str| {
                let starts =
                    (1..=name.chars().count()).map(|length| String::from_iter(name.chars().take(length)));
                starts.into_iter().any(|start| strsim::osa_distance(&start, &typed) <= 1)
            };
            let rank = |name: &String| {
                [name.starts_with(&typed), name.contains(&typed), allows_typos(&typed) && is_near(name)]
                    .iter()
                    .position(|holds| *holds)
            };
            let ranked =
                words.iter().enumerate().filter_map(|(card, name)| Some((rank(name)?, name.len(), card)));
            let expected = std::collections::BTreeSet::from_iter(ranked).into_iter().map(|(.., card)| card);
            let found = names.complete(&typed, 15).into_iter().map(CardIndex::get);
            assert_eq!(Vec::from_iter(found), Vec::from_iter(expected.take(15)), "{typed}");
        }
    }
}
