//! What a sheet's headers and card types stand for.

use std::collections::HashMap;

use crate::syntax::{excerpt, quoted};
use quarterdeck_cards::catalogue::System;
use quarterdeck_cards::text::{fold, join_prose, nearest};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Id,
    Name,
    Type,
    Number,
    Text,
    Effects,
    ImageUrl,
    DeckRules,
    /// By its place among the system's.
    Attribute(usize),
}

/// Words that are recognised in any case, and with a space for `_` or `-`.
pub(super) struct Vocabulary<'a, T> {
    words: Vec<(&'a str, T)>,
    /// Indexes into `words`, by folded and by loose spelling.
    spellings: HashMap<String, usize>,
}

fn loose(folded: &str) -> String {
    folded.replace([' ', '_', '-'], "")
}

impl<'a> Vocabulary<'a, Column> {
    pub(super) fn columns(system: &'a System) -> Self {
        let fixed = [
            ("id", Column::Id),
            ("name", Column::Name),
            ("type", Column::Type),
            ("number", Column::Number),
            ("text", Column::Text),
            ("effects", Column::Effects),
            ("image_url", Column::ImageUrl),
        ];
        // The column is newer than some systems, whose own attribute of that name wins.
        let is_taken = system.attributes.keys().any(|name| loose(name) == "deckrules");
        let deck_rules = (!is_taken).then_some(("deck_rules", Column::DeckRules));
        let attributes = system.attributes.keys().enumerate();
        Self::new(
            fixed
                .into_iter()
                .chain(deck_rules)
                .chain(attributes.map(|(index, name)| (name.as_str(), Column::Attribute(index)))),
        )
    }
}

impl<'a> Vocabulary<'a, &'a str> {
    pub(super) fn types(system: &'a System) -> Self {
        Self::new(system.types.keys().map(|kind| (kind.as_str(), kind.as_str())))
    }
}

impl<'a, T: Copy + PartialEq> Vocabulary<'a, T> {
    fn new(words: impl Iterator<Item = (&'a str, T)>) -> Self {
        let words: Vec<_> = words.collect();
        let folded = words.iter().enumerate().map(|(index, (word, _))| (fold(word), index));
        // Later entries win, so a word's own spelling beats another's loose one.
        let spellings =
            folded.clone().rev().map(|(word, index)| (loose(&word), index)).chain(folded).collect();
        Self { words, spellings }
    }

    pub(super) fn find(&self, text: &str) -> Option<T> {
        let index = self.spellings.get(text).or_else(|| {
            let folded = fold(&excerpt(text, 4 * System::MAX_LABEL_LENGTH));
            self.spellings.get(&folded).or_else(|| self.spellings.get(&loose(&folded)))
        });
        index.map(|index| self.words[*index].1)
    }

    pub(super) fn word(&self, meaning: T) -> &'a str {
        self.words.iter().find(|(_, other)| *other == meaning).map_or("", |(word, _)| word)
    }

    /// Says that `text` is no `what`, and names the nearest that is.
    pub(super) fn refusal(&self, what: &str, text: &str) -> String {
        let words: Vec<_> = self.words.iter().map(|(word, _)| *word).collect();
        let folded = fold(&excerpt(text, 4 * System::MAX_LABEL_LENGTH));
        let is_part = |word: &&str| {
            folded
                .split([' ', '_', '-'])
                .any(|part| part == *word || (part.len() > 2 && word.starts_with(part)))
        };
        let hint =
            match nearest(&folded, words.iter().copied()).or_else(|| words.iter().copied().find(is_part)) {
                Some(word) => format!("Did you mean `{word}`?"),
                None => format!("Use {}.", excerpt(&join_prose(&words, "or"), 400)),
            };
        format!("The system has no {what} {}. {hint}", quoted(text))
    }
}
