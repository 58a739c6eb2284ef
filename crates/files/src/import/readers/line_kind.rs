//! What one line of plain text is, when it is read without its neighbours.

use quarterdeck_cards::text::fold;

use super::columns;
use crate::import::entry::{CountStyle, Entry, is_too_long};
use crate::import::sections::Heading;
use crate::import::{CardLookup, counts};

/// What stands before the colon in a line that names the deck.
const NAME_LABELS: &str = "name|deck name|deckname|title|deck|decklist";
/// What stands before the colon in a line that is skipped.
const REMARK_LABELS: &str = "created|updated|exported|generated|format|tier|game|system|author|by|creator|player|\
                             date|tags|description|note|notes|source|http|https";
/// Marks that may stand around a title or a label.
pub(super) const DECORATION: [char; 9] = ['#', '/', '*', '=', '_', ' ', '\t', ',', ';'];

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum LineKind<'t> {
    /// Meant as cards, whether or not they are known. Each has its part of the line.
    Cards(Vec<(&'t str, Entry)>),
    Heading(Heading),
    /// `Name: Night Raid`
    DeckName(&'t str),
    /// A comment, or a line such as `Format: Ensign`.
    Remark,
    /// `-----`
    Rule,
    /// A card, a title or a heading: only the lines around it can tell. `Base (2)` and `Raiders` are such.
    Unclear {
        as_card: Entry,
        as_heading: Option<Heading>,
    },
}

impl<'t> LineKind<'t> {
    pub(crate) fn of(line: &'t str, lookup: &CardLookup) -> Self {
        let line = line.trim();
        let one = |entry| Self::Cards(vec![(line, entry)]);
        if is_too_long(line) {
            return if is_comment(line) { Self::Remark } else { one(Entry::too_long()) };
        }
        // No name holds a tab, so `12<tab>Pounder` is two columns.
        if let Some(entry) = columns::read(line, b'\t', lookup) {
            return one(entry);
        }
        let entry = lookup.read_line(line);
        if !entry.is_unknown() && line.contains(char::is_alphanumeric) || entry.card.is_ok() {
            return Self::of_known_card(line, entry, lookup);
        }
        if is_comment(line) || !line.contains(char::is_alphanumeric) {
            return Self::of_comment(line, lookup);
        }
        if let Some(cards) = several_cards(line, lookup) {
            return Self::Cards(cards);
        }
        if let Some(entry) = [b',', b';', b'|'].into_iter().find_map(|mark| columns::read(line, mark, lookup))
        {
            return one(entry);
        }
        if let Some(heading) = lookup.headings.find(line) {
            // `Stars: 5` and `Hero x1` may be misspelt cards.
            let may_be_card = match entry.count_style {
                CountStyle::BareAfter => heading.is_type,
                style => style == CountStyle::After,
            };
            return match may_be_card {
                true => Self::Unclear { as_card: entry, as_heading: Some(heading.clone()) },
                false => Self::Heading(heading.clone()),
            };
        }
        if let Some(kind) = Self::of_labelled(line, lookup) {
            return kind;
        }
        let folded = fold(line);
        let as_heading = counts::number(&folded).and_then(|(_, rest)| lookup.headings.find(rest)).cloned();
        Self::Unclear { as_card: entry, as_heading }
    }

    /// A card may have the name of a type or a zone.
    fn of_known_card(line: &'t str, entry: Entry, lookup: &CardLookup) -> Self {
        let may_be_heading = entry.count_style != CountStyle::Before && !lookup.is_name(line);
        match may_be_heading.then(|| lookup.headings.find(line)).flatten() {
            Some(heading) if line.ends_with([':', ']']) && entry.count_style == CountStyle::Absent => {
                Self::Heading(heading.clone())
            }
            Some(heading) if line.contains(|letter: char| letter.is_ascii_digit()) => {
                Self::Unclear { as_card: entry, as_heading: Some(heading.clone()) }
            }
            _ => Self::Cards(vec![(line, entry)]),
        }
    }

    fn of_comment(line: &'t str, lookup: &CardLookup) -> Self {
        if let Some(heading) = lookup.headings.find(line) {
            return Self::Heading(heading.clone());
        }
        match split_label(line) {
            Some((label, name)) if is_among(&label, NAME_LABELS) => Self::DeckName(name),
            _ if is_comment(line) => Self::Remark,
            _ => Self::Rule,
        }
    }

    /// `Sideboard: 2 Cutter, 1 Xebec`, `Name: Night Raid` or `Author: Ann`.
    fn of_labelled(line: &'t str, lookup: &CardLookup) -> Option<Self> {
        if fold(line).starts_with("sep=") {
            return Some(Self::Remark);
        }
        let (label, rest) = split_label(line)?;
        let Some(heading) = lookup.headings.find(&label) else {
            return match is_among(&label, NAME_LABELS) {
                true => Some(Self::DeckName(rest)),
                false => is_among(&label, REMARK_LABELS).then_some(Self::Remark),
            };
        };
        let entry = lookup.read_line(rest);
        let several = entry.is_unknown().then(|| several_cards(rest, lookup)).flatten();
        let is_list = several.is_some() || (entry.is_counted() && entry.card.is_ok());
        if is_among(&label, NAME_LABELS) && !is_list {
            return Some(Self::DeckName(rest));
        }
        let mut cards = several.unwrap_or_else(|| vec![(line, entry)]);
        for (_, entry) in &mut cards {
            entry.section = entry.section.take().or(heading.section.clone());
        }
        Some(Self::Cards(cards))
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

/// The folded text before a line's colon, and the text after it.
pub(super) fn split_label(line: &str) -> Option<(String, &str)> {
    let (label, rest) = line.split_once(':').filter(|(_, rest)| !rest.trim().is_empty())?;
    Some((fold(label.trim_matches(DECORATION)), rest.trim()))
}

pub(super) fn is_remark_label(label: &str) -> bool {
    is_among(label, REMARK_LABELS)
}

fn is_among(label: &str, labels: &str) -> bool {
    labels.split('|').any(|known| known == label)
}

/// `3 Cutter, 2 Nelson, Hero of the Nile`: a new card starts at each part that has a count.
fn several_cards<'t>(line: &'t str, lookup: &CardLookup) -> Option<Vec<(&'t str, Entry)>> {
    const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];
    if !line.contains(SEPARATORS) {
        return None;
    }
    let has_count = |part: &str| part.trim().contains(' ') && lookup.read_line(part).is_counted();
    let mut starts = Vec::new();
    let mut offset = 0;
    for part in line.split(SEPARATORS) {
        starts.extend(has_count(part).then_some(offset));
        offset += part.len() + 1;
    }
    if starts.len() < 2 || line[..starts[0]].contains(char::is_alphanumeric) {
        return None;
    }
    let ends = starts[1..].iter().copied().chain([line.len()]);
    let parts =
        starts.iter().zip(ends).map(|(start, end)| line[*start..end].trim().trim_end_matches(SEPARATORS));
    Some(parts.map(|part| (part, lookup.read_line(part))).collect())
}
