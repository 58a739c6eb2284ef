//! Sorted texts, each with the names that have it. Binary search in them does the work of a trie.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem;

/// A name's place in the order in which equal matches are offered.
pub(super) type NameIndex = u32;

#[derive(Default)]
pub(super) struct Dictionary {
    entries: Vec<Entry>,
    /// The entries' texts, each followed by a line break.
    texts: String,
    /// The entries' names, in the same order.
    names: Vec<NameIndex>,
}

struct Entry {
    text: Range<usize>,
    names: Range<usize>,
}

impl Dictionary {
    pub(super) fn new(names_by_text: BTreeMap<String, Vec<NameIndex>>) -> Self {
        let mut all = Self::default();
        for (text, names) in names_by_text {
            all.entries.push(Entry {
                text: all.texts.len()..all.texts.len() + text.len(),
                names: all.names.len()..all.names.len() + names.len(),
            });
            all.texts.extend([&text, "\n"]);
            all.names.extend(names);
        }
        all
    }

    pub(super) fn starting_with(&self, typed: &str) -> &[NameIndex] {
        self.names_of(self.narrow(&self.entries, 0, typed))
    }

    /// `typed` holds no line break.
    pub(super) fn containing(&self, typed: &str, mut found: impl FnMut(&[NameIndex])) {
        for offset in memmem::find_iter(self.texts.as_bytes(), typed) {
            let entry = &self.entries[self.entries.partition_point(|entry| entry.text.end <= offset)];
            found(&self.names[entry.names.clone()]);
        }
    }

    /// Those that start as typed, but for one letter that is wrong, extra, missing or swapped with the next.
    pub(super) fn nearly_starting_with(&self, typed: &str, mut found: impl FnMut(&[NameIndex])) {
        let mut add = |among, place, rest: &str| found(self.names_of(self.narrow(among, place, rest)));
        // The entries that start with all that was typed before `place`.
        let mut alike = &self.entries[..];
        for (place, _) in typed.char_indices() {
            let (letter, rest) = split_first(&typed[place..]);
            let (next, tail) = split_first(rest);
            // The letter is extra, or is swapped.
            add(alike, place, rest);
            add(alike, place, &[next, letter, tail].concat());
            // It is wrong, or one is missing before it. So try each letter that an entry has here.
            let mut untried = alike;
            while let Some(entry) = untried.first() {
                let (own, _) = split_first(&self.texts[entry.text.start + place..entry.text.end]);
                let branch = if own.is_empty() { &untried[..1] } else { self.narrow(untried, place, own) };
                add(branch, place + own.len(), rest);
                add(branch, place + own.len(), &typed[place..]);
                untried = &untried[branch.len()..];
            }
            alike = self.narrow(alike, place, letter);
            if alike.is_empty() {
                break;
            }
        }
    }

    /// Of entries that share their first `place` bytes, those that go on with `rest`.
    fn narrow<'a>(&self, entries: &'a [Entry], place: usize, rest: &str) -> &'a [Entry] {
        let rest_of = |entry: &Entry| &self.texts.as_bytes()[entry.text.start + place..entry.text.end];
        let later = &entries[entries.partition_point(|entry| rest_of(entry) < rest.as_bytes())..];
        let goes_on = |entry: &Entry| rest_of(entry).starts_with(rest.as_bytes());
        // Most tries find nothing, which one look shows.
        let count = if later.first().is_some_and(goes_on) { later.partition_point(goes_on) } else { 0 };
        &later[..count]
    }

    fn names_of(&self, entries: &[Entry]) -> &[NameIndex] {
        entries
            .first()
            .zip(entries.last())
            .map_or(&[], |(first, last)| &self.names[first.names.start..last.names.end])
    }
}

/// The first letter, if there is one, and the rest.
fn split_first(text: &str) -> (&str, &str) {
    text.split_at(text.chars().next().map_or(0, char::len_utf8))
}
