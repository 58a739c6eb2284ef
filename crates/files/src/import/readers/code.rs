//! A deck code, looked up in the catalogue.

use std::collections::HashMap;

use super::line_kind::is_comment;
use crate::code::{Code, Reference};
use crate::import::builder::ListBuilder;
use crate::import::entry::{CountStyle, Entry, Fault};
use crate::import::{ImportError, Section, check_lines};
use crate::syntax::{excerpt, quoted};

/// The code that is all of a text but its comments, and its line. Mail may have wrapped it.
pub(super) fn find(text: &str) -> Option<(usize, String)> {
    let lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !is_comment(line));
    let (number, _) = lines.clone().next().filter(|(_, line)| Code::is_likely(line))?;
    let code: String = lines.map(|(_, line)| line).collect();
    (!code.contains(' ')).then_some((number, code))
}

pub(super) fn read(line: usize, text: &str, list: &mut ListBuilder) -> Result<(), ImportError> {
    let code = Code::read(text).map_err(|cause| ImportError::Unreadable(cause.to_owned()))?;
    let lookup = list.lookup;
    let system = lookup.catalogue.id().as_str();
    if code.system != system {
        let message = format!("The deck code is for the system {}, not `{system}`.", quoted(&code.system));
        return Err(ImportError::Unreadable(message));
    }
    let references = code.zones.values().flat_map(|cards| cards.keys());
    check_lines(references.clone().count())?;
    let mut matches: HashMap<_, _> = references.map(|reference| (reference.clone(), Vec::new())).collect();
    for card in &lookup.known {
        matches.entry(Reference::new(system, &lookup.card(*card).id)).and_modify(|cards| cards.push(*card));
    }
    let mut entries = Vec::new();
    for (zone, cards) in &code.zones {
        for (reference, count) in cards {
            let card = match (reference, &matches[reference][..]) {
                (Reference::Id(id), _) => lookup.by_id(id).ok_or_else(|| Fault::unknown(id)),
                (_, []) => Err(Fault::Unknown(Vec::new())),
                (_, [only]) => Ok(*only),
                (_, several) => Err(Fault::ambiguous(several)),
            };
            let section = (!zone.is_empty()).then(|| Section::Named(excerpt(zone, 200)));
            entries.push(Entry {
                card,
                count: Ok(*count),
                section,
                count_style: CountStyle::Before,
                labels: Default::default(),
            });
        }
    }
    entries.sort_by_key(|entry| entry.card.as_ref().ok().map(|card| lookup.catalogue.folded_name(*card)));
    let text = excerpt(text, 80);
    entries.into_iter().try_for_each(|entry| list.add(line, &text, entry))
}
