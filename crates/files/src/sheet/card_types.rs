//! A system's card types, in any case and with a space for `_` or `-`.

use std::collections::HashMap;

use quarterdeck_cards::catalogue::System;
use quarterdeck_cards::text::{fold, join_prose, nearest};

use crate::syntax::{excerpt, quoted};

pub(super) struct CardTypes<'a> {
    names: Vec<&'a str>,
    /// By folded and by [`loose`] spelling.
    spellings: HashMap<String, &'a str>,
}

pub(super) fn loose(folded: &str) -> String {
    folded.trim_end_matches('.').replace([' ', '_', '-'], "")
}

fn folded_start(text: &str) -> String {
    fold(&excerpt(text, 4 * System::MAX_LABEL_LENGTH))
}

impl<'a> CardTypes<'a> {
    pub(super) fn of(system: &'a System) -> Self {
        let names: Vec<_> = system.types.keys().map(String::as_str).collect();
        let folded = names.iter().map(|name| (fold(name), *name));
        // Later entries win, so a type's own spelling beats another's loose one.
        let spellings =
            folded.clone().rev().map(|(folded, name)| (loose(&folded), name)).chain(folded).collect();
        Self { names, spellings }
    }

    pub(super) fn find(&self, text: &str) -> Option<&'a str> {
        let found = self.spellings.get(text).or_else(|| {
            let folded = folded_start(text);
            self.spellings.get(&folded).or_else(|| self.spellings.get(&loose(&folded)))
        });
        found.copied()
    }

    /// The type of a system that has just one.
    pub(super) fn only(&self) -> Option<&'a str> {
        if let [only] = self.names[..] { Some(only) } else { None }
    }

    /// Says that `text` is no card type, and names the nearest that is.
    pub(super) fn refusal(&self, text: &str) -> String {
        let folded = folded_start(text);
        let is_part = |name: &&str| {
            folded
                .split([' ', '_', '-'])
                .any(|part| part == *name || (part.len() > 2 && name.starts_with(part)))
        };
        let names = || self.names.iter().copied();
        let hint = match nearest(&folded, names()).or_else(|| names().find(is_part)) {
            Some(name) => format!("Did you mean `{name}`?"),
            None => format!("Use {}.", excerpt(&join_prose(&self.names, "or"), 400)),
        };
        format!("The system has no card type {}. {hint}", quoted(text))
    }
}
