//! Completes the name of one of the system owner's cards from what has been typed so far.

use std::collections::{HashMap, HashSet};

use crate::catalogue::{CardIndex, Catalogue};
use crate::text::fold;

/// Further words are ignored, since each costs a pass over the vocabulary.
const MAX_WORDS: usize = 8;
/// Shorter text is within one typo of too many names.
const MIN_LENGTH_FOR_TYPOS: usize = 4;

/// What a match costs; the cheapest come first. A name's is the sum over the words that were typed.
type Cost = u8;
const INSIDE_A_WORD: Cost = 1;
const TYPO: Cost = MAX_WORDS as Cost + 1;
const NO_MATCH: Cost = Cost::MAX;

pub struct Names {
    /// Each card and its whole name. A two-faced card comes twice.
    names: Vec<(CardIndex, Spelling)>,
    /// Each distinct word, with the indexes of the names that have it.
    words: Vec<(Spelling, Vec<u32>)>,
}

/// Folded text.
struct Spelling {
    text: Box<str>,
    /// A bit for each letter in it, which rules out most text without reading it.
    letters: u64,
}

fn words_of(folded: &str) -> impl Iterator<Item = String> {
    let words = folded.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.map(|word| word.replace('\'', "")).filter(|word| !word.is_empty())
}

impl Names {
    pub fn new(catalogue: &Catalogue) -> Self {
        // Both names together would only repeat the words of each.
        let names = |card| catalogue.folded_names(card).take(2).map(move |name| (card, name));
        Self::of(catalogue.official().iter().flat_map(names))
    }

    fn of<'a>(names: impl Iterator<Item = (CardIndex, &'a str)>) -> Self {
        let names: Vec<_> = names.map(|(card, name)| (card, Spelling::new(fold(name)))).collect();
        let mut words = HashMap::<String, Vec<u32>>::new();
        for ((_, name), index) in names.iter().zip(0..) {
            words_of(&name.text).for_each(|word| words.entry(word).or_default().push(index));
        }
        Self { names, words: words.into_iter().map(|(word, names)| (Spelling::new(word), names)).collect() }
    }

    /// The best matches: names that start as typed, then those with words that do, then
    /// those with the text inside a word, then those a typo away. Among equals the shorter name wins.
    pub fn complete(&self, typed: &str, limit: usize) -> Vec<CardIndex> {
        let typed = Spelling::new(fold(typed));
        if typed.text.is_empty() {
            return Vec::new();
        }
        let ranked = self.names.iter().zip(self.costs_by_word(&typed.text));
        let ranked = ranked.filter_map(|((card, name), by_word)| {
            // The whole name catches a typo in a short word, or at a space.
            let rank = match by_word {
                _ if name.has_letters_of(&typed, 0) && name.text.starts_with(&*typed.text) => None,
                0..=TYPO => Some(by_word),
                _ if name.nearly_starts_with(&typed) => Some(TYPO),
                NO_MATCH => return None,
                _ => Some(by_word),
            };
            Some((rank, name.text.len(), *card))
        });
        let mut ranked: Vec<_> = ranked.collect();
        let enough = limit.saturating_mul(2);
        if ranked.len() > enough {
            ranked.select_nth_unstable(enough);
            ranked.truncate(enough);
        }
        ranked.sort_unstable();
        let mut seen = HashSet::new();
        ranked.into_iter().map(|(.., card)| card).filter(|card| seen.insert(*card)).take(limit).collect()
    }

    /// For each name, what it costs to find all of the typed words in it, in any order.
    fn costs_by_word(&self, typed: &str) -> Vec<Cost> {
        let costs = words_of(typed).take(MAX_WORDS).map(|word| self.costs_of(&Spelling::new(word)));
        let add = |mut sums: Vec<Cost>, costs: Vec<Cost>| {
            sums.iter_mut().zip(costs).for_each(|(sum, cost)| *sum = sum.saturating_add(cost));
            sums
        };
        costs.reduce(add).unwrap_or_else(|| vec![NO_MATCH; self.names.len()])
    }

    fn costs_of(&self, typed: &Spelling) -> Vec<Cost> {
        let mut costs = vec![NO_MATCH; self.names.len()];
        for (word, names) in &self.words {
            let cost = match word.has_letters_of(typed, 0).then(|| word.text.find(&*typed.text)).flatten() {
                Some(0) => 0,
                Some(_) => INSIDE_A_WORD,
                None if word.nearly_starts_with(typed) => TYPO,
                None => continue,
            };
            names.iter().for_each(|name| costs[*name as usize] = costs[*name as usize].min(cost));
        }
        costs
    }
}

impl Spelling {
    fn new(text: String) -> Self {
        let letters = text.chars().fold(0, |bits, letter| bits | 1 << (u32::from(letter) % 64));
        Self { text: text.into(), letters }
    }

    fn has_letters_of(&self, typed: &Self, most_missing: u32) -> bool {
        (typed.letters & !self.letters).count_ones() <= most_missing
    }

    /// Whether it starts as typed, but for one letter that is wrong, extra, missing or swapped with the next.
    fn nearly_starts_with(&self, typed: &Self) -> bool {
        if !self.has_letters_of(typed, 1) || typed.text.chars().nth(MIN_LENGTH_FOR_TYPOS - 1).is_none() {
            return false;
        }
        let alike = self.text.chars().zip(typed.text.chars()).take_while(|(own, other)| own == other);
        let alike: usize = alike.map(|(letter, _)| letter.len_utf8()).sum();
        let own = &self.text[alike..];
        let typed = &typed.text[alike..];
        let (own_first, own_rest) = split_first(own);
        let (typed_first, typed_rest) = split_first(typed);
        let (own_second, own_tail) = split_first(own_rest);
        let (typed_second, typed_tail) = split_first(typed_rest);
        own_rest.starts_with(typed_rest)
            || own.starts_with(typed_rest)
            || own_rest.starts_with(typed)
            || ((own_first, own_second) == (typed_second, typed_first) && own_tail.starts_with(typed_tail))
    }
}

fn split_first(text: &str) -> (Option<char>, &str) {
    let mut letters = text.chars();
    (letters.next(), letters.as_str())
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
}
