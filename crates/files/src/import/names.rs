//! The cards that a list may name, and how one of several namesakes is chosen.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::MAX_LINE_LENGTH;
use super::headings::Headings;
use super::line::Fault;
use quarterdeck_cards::catalogue::{Card, CardIndex, CardSet, Catalogue, SetId, Viewer};
use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::text::fold;

/// Past this many cards of one name only an id tells them apart, which bounds the work of a line.
const MAX_NAMESAKES: usize = 500;

pub(crate) struct Names<'a> {
    pub(crate) catalogue: &'a Catalogue,
    viewer: Viewer<'a>,
    pool: CardSet,
    /// The pool's cards and the system owner's, in order of name.
    pub(super) known: Vec<CardIndex>,
    /// Set ids, by folded id and name.
    sets: HashMap<String, &'a str>,
    pub(super) headings: Headings,
}

impl<'a> Names<'a> {
    pub(crate) fn new(judge: &Judge<'a>) -> Self {
        let (catalogue, viewer) = (judge.catalogue(), judge.viewer);
        let pool = judge.pool();
        let fan_cards = pool.iter().filter(|card| catalogue.is_fan_card(*card));
        let mut known: Vec<_> = catalogue
            .cards_of(None)
            .chain(fan_cards)
            .filter(|card| catalogue.is_visible(*card, viewer))
            .collect();
        known.sort_by(|left, right| catalogue.compare(*left, *right));
        let ancestry = judge.snapshot.ancestry(&judge.format.id, &judge.format.spec).unwrap_or_default();
        let is_named =
            |id: &SetId| !id.contains('~') || ancestry.iter().any(|(_, spec)| spec.sets.contains(id));
        let sets = catalogue.sets().rev().filter(|set| is_named(&set.id));
        let by_name = sets.clone().map(|set| (fold(&set.name), set.id.as_str()));
        Self {
            catalogue,
            viewer,
            pool,
            known,
            sets: by_name.chain(sets.map(|set| (set.id.to_string(), set.id.as_str()))).collect(),
            headings: Headings::new(catalogue.system()),
        }
    }

    pub(crate) fn card(&self, position: CardIndex) -> &'a Card {
        self.catalogue.card(position)
    }

    pub(super) fn is_in_pool(&self, position: CardIndex) -> bool {
        self.pool.contains(position)
    }

    /// The known cards from this folded name on.
    fn from(&self, name: &str) -> &[CardIndex] {
        &self.known[self.known.partition_point(|position| self.catalogue.folded_name(*position) < name)..]
    }

    /// The known cards of this folded name.
    pub(super) fn named(&self, name: &str) -> &[CardIndex] {
        let later = self.from(name);
        &later[..later.partition_point(|position| self.catalogue.folded_name(*position) == name)]
    }

    /// The first folded name that does not sort before `start`.
    pub(super) fn next_name(&self, start: &str) -> &str {
        self.from(start).first().map_or("", |position| self.catalogue.folded_name(*position))
    }

    pub(super) fn is_name(&self, line: &str) -> bool {
        !is_too_long(line) && !self.named(&fold(line)).is_empty()
    }

    /// Whether a folded word has the form of this system's card ids.
    pub(super) fn is_full_id(&self, word: &str) -> bool {
        word.strip_prefix(self.catalogue.id().as_str())
            .is_some_and(|rest| rest.starts_with('.') && !rest.contains(' '))
    }

    /// Any visible card, by its id with or without the system.
    pub(crate) fn by_id(&self, id: &str) -> Option<CardIndex> {
        let find = |id: &str| self.catalogue.find(id, self.viewer);
        find(id).or_else(|| find(&format!("{}.{id}", self.catalogue.id())))
    }

    /// The set of this folded id or name.
    pub(super) fn set(&self, name: &str) -> Option<&'a str> {
        self.sets.get(name).copied()
    }

    /// One of several namesakes, by the folded notes beside the name and by how it was `written`.
    pub(super) fn choose(
        &self,
        namesakes: &[CardIndex],
        notes: &[&str],
        written: &str,
    ) -> Result<CardIndex, Fault> {
        if let Some(id) = notes.iter().find(|note| self.is_full_id(note)) {
            return self.by_id(id).ok_or_else(|| Fault::unknown(id));
        }
        if let [only] = namesakes {
            return Ok(*only);
        }
        if namesakes.len() > MAX_NAMESAKES {
            return Err(Fault::ambiguous(namesakes));
        }
        let sets: Vec<_> = notes.iter().filter_map(|note| self.set(note)).collect();
        let printings = |position: CardIndex| {
            let all = self.card(position).printings.iter();
            all.filter(|printing| sets.is_empty() || sets.contains(&printing.set.as_str()))
        };
        let is_noted = |number: &String| {
            let number = number.trim_start_matches('0');
            notes.iter().any(|note| note.trim_start_matches('0').eq_ignore_ascii_case(number))
        };
        let written: String = written.nfc().collect();
        let tests: [&dyn Fn(CardIndex) -> bool; 5] = [
            &|position| notes.contains(&self.card(position).id.slug()),
            &|position| sets.is_empty() || printings(position).next().is_some(),
            &|position| printings(position).any(|printing| printing.number.as_ref().is_some_and(is_noted)),
            &|position| self.is_in_pool(position),
            &|position| written.contains(&self.card(position).face.name),
        ];
        let mut left = namesakes.to_vec();
        for test in tests {
            if left.iter().any(|position| test(*position)) {
                left.retain(|position| test(*position));
            }
        }
        if let [only] = left[..] { Ok(only) } else { Err(Fault::ambiguous(&left)) }
    }

    /// Whether a name alone could mean another card, here or in another format.
    pub(crate) fn needs_id(&self, position: CardIndex) -> bool {
        self.card(position).id.author().is_some()
            || self.named(self.catalogue.folded_name(position)) != [position]
    }
}

pub(super) fn is_too_long(line: &str) -> bool {
    line.len() > MAX_LINE_LENGTH && line.trim().chars().nth(MAX_LINE_LENGTH).is_some()
}
