//! A deck code, looked up in the catalogue.

use std::collections::HashMap;

use super::draft::Draft;
use super::line::{Counted, Entry, Fault};
use super::meaning::is_comment;
use super::{ImportError, Section};
use crate::code::{Code, Reference};
use crate::syntax::{excerpt, quoted};

/// The code that is all of a text but its comments, and its line. Mail may have wrapped it.
pub(super) fn find(text: &str) -> Option<(usize, String)> {
    let lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !is_comment(line));
    let (number, _) = lines.clone().next().filter(|(_, line)| Code::is_likely(line))?;
    let code: String = lines.map(|(_, line)| line).collect();
    (!code.contains(' ')).then_some((number, code))
}

pub(super) fn read(line: usize, text: &str, draft: &mut Draft) -> Result<(), ImportError> {
    let code = Code::read(text).map_err(|cause| ImportError::Unreadable(cause.to_owned()))?;
    let (names, system) = (draft.names, draft.names.catalogue.id().as_str());
    if code.system != system {
        let message = format!("The deck code is for the system {}, not `{system}`.", quoted(&code.system));
        return Err(ImportError::Unreadable(message));
    }
    let mut matches: HashMap<_, _> =
        code.zones.values().flat_map(|cards| cards.keys()).map(|card| (card.clone(), Vec::new())).collect();
    for position in &names.known {
        matches
            .entry(Reference::new(system, &names.card(*position).id))
            .and_modify(|cards| cards.push(*position));
    }
    let mut entries = Vec::new();
    for (zone, cards) in &code.zones {
        let section = (!zone.is_empty()).then(|| Section::Named(excerpt(zone, 200)));
        for (card, count) in cards {
            let position = match (card, &matches[card][..]) {
                (Reference::Id(id), _) => names.by_id(id).ok_or_else(|| Fault::unknown(id)),
                (_, []) => Err(Fault::Unknown { guesses: Vec::new(), has_count: true }),
                (_, [only]) => Ok(*only),
                (_, several) => Err(Fault::ambiguous(several)),
            };
            let entry = |position| Entry {
                position,
                count: *count,
                section: section.clone(),
                counted: Counted::Before,
            };
            entries.push((position.map(entry), (Some(*count), section.clone())));
            super::check_lines(entries.len())?;
        }
    }
    entries.sort_by_key(|(read, _)| read.as_ref().ok().map(|entry| entry.position));
    let text = excerpt(text, 80);
    entries.into_iter().try_for_each(|(read, asked)| draft.add_asked(line, &text, read, asked))
}
