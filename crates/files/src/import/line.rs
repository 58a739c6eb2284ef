//! One line of text as copies of one card: of all the grammar's splits, the longest name of a card wins.

use html_escape::decode_html_entities;
use quarterdeck_cards::catalogue::CardIndex;
use quarterdeck_cards::sorting::sort_by_number;
use quarterdeck_cards::text::fold;

use super::entry::{Entry, Fault, Labels, is_too_long};
use super::grammar::{Grammar, Split, is_bullet};
use super::{CardLookup, counts};

impl CardLookup<'_> {
    pub(crate) fn read_line(&self, line: &str) -> Entry {
        if is_too_long(line) {
            return Entry::too_long();
        }
        let entry = self.read_as_typed(line);
        if entry.is_unknown() && line.contains('&') {
            // Web pages escape a name, some of them twice.
            return self.read_as_typed(&decode_html_entities(&decode_html_entities(line)));
        }
        entry
    }

    fn read_as_typed(&self, line: &str) -> Entry {
        let folded = fold(line);
        let grammar = Grammar { typed: line, is_set: &|text| self.set(text).is_some() };
        let splits = grammar.splits(&folded);
        let mut longest_first: Vec<_> = splits.iter().flatten().collect();
        sort_by_number(&mut longest_first, |split| -(split.name.len() as i128));

        let find = |cards_named: &dyn Fn(&Split) -> Vec<CardIndex>| {
            longest_first.iter().find_map(|split| {
                let cards = cards_named(split);
                let is_match = !cards.is_empty() && !self.may_be_cut_short(split, &grammar);
                is_match.then(|| self.entry_of(split, self.choose(&cards, &split.notes.labels, line)))
            })
        };
        let is_struck_out = |name: &str| name.trim_start_matches(is_bullet).starts_with(['#', '/', '~']);
        let loosely = |split: &Split| match is_struck_out(split.name) {
            true => Vec::new(),
            false => self.loosely_named(split.name).to_vec(),
        };
        find(&|split| self.exactly_named(split))
            .or_else(|| find(&loosely))
            .unwrap_or_else(|| self.unknown(line, &folded, splits.last().map_or(&[], Vec::as_slice)))
    }

    /// The cards whose id or name a split gives.
    fn exactly_named(&self, split: &Split) -> Vec<CardIndex> {
        let by_id = self.by_id(split.name);
        let named = self.named(split.name);
        if by_id.is_some() && (named.is_empty() || self.is_full_id(split.name)) {
            return Vec::from_iter(by_id);
        }
        // An id in brackets finds a fan card that its name would not.
        let noted = self.noted_id(split).filter(|card| self.catalogue.folded_name(*card) == split.name);
        noted.map_or_else(|| named.to_vec(), |card| vec![card])
    }

    fn noted_id(&self, split: &Split) -> Option<CardIndex> {
        self.by_id(split.notes.labels.iter().find(|label| self.is_full_id(label))?)
    }

    /// Whether the line goes on after a name as a longer name does: `Pier 8` is not eight of `Pier` where
    /// there is a `Pier 9`, nor `Signal (Rde)` a `Signal` where there is a `Signal (Red)`.
    fn may_be_cut_short(&self, split: &Split, grammar: &Grammar) -> bool {
        let Some(word_start) = split.after.find(char::is_alphanumeric) else { return false };
        let (separator, next) = split.after.split_at(word_start);
        if grammar.ends_name(split.after) || self.noted_id(split).is_some() {
            return false;
        }
        let stem = format!("{}{separator}", split.name);
        let is_digit = |rest: &str| rest.starts_with(|letter: char| letter.is_ascii_digit());
        if is_digit(next) {
            self.first_name_from(&format!("{stem}0")).strip_prefix(&stem).is_some_and(is_digit)
        } else if separator == " " {
            let stem = format!("{stem}{} ", next.split(' ').next().unwrap_or_default());
            self.first_name_from(&stem).starts_with(&stem)
        } else {
            self.first_name_from(&stem).starts_with(&stem)
        }
    }

    fn entry_of(&self, Split { notes, .. }: &Split, card: Result<CardIndex, Fault>) -> Entry {
        let count = match notes.has_two_counts {
            true => Err(Fault::UnclearCount("The line gives two different counts.")),
            false => counts::copies(notes.count),
        };
        let tags = notes.labels.iter().filter(|label| self.set(label).is_none());
        let tagged = || tags.clone().find_map(|tag| self.headings.section_of_tag(tag));
        let section = notes.zone.map(|zone| self.section_of_zone(zone)).or_else(tagged);
        let printing = card
            .as_ref()
            .ok()
            .and_then(|card| notes.labels.iter().find_map(|label| self.chosen_printing(*card, label)));
        Entry {
            card,
            count,
            section,
            count_style: notes.count_style,
            labels: Labels { printing, category: None },
        }
    }

    /// A line without a card. `splits` are those that follow all its prefixes, from the shortest name up.
    fn unknown(&self, line: &str, folded: &str, splits: &[Split]) -> Entry {
        let is_card =
            |split: &Split| !self.named(split.name).is_empty() || !self.loosely_named(split.name).is_empty();
        let Some(longest) = splits.last() else { return Entry::unreadable("This entry names no card.") };
        let shortest = splits.iter().find(|split| !is_card(split)).unwrap_or(longest);
        // The message quotes the name as it was typed, where folding has left it in place.
        let lower_case = line.to_ascii_lowercase();
        let as_typed =
            |part: &str| lower_case.find(part).map_or(part, |at| &line[at..at + part.len()]).to_owned();
        let mut guesses = Vec::from([shortest.name, longest.name, folded].map(as_typed));
        guesses.dedup();
        self.entry_of(shortest, Err(Fault::Unknown(guesses)))
    }
}
