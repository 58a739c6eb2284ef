//! One line of text as copies of one card.
//!
//! No pattern can tell `12 Pounder` from `12 Sloop`, so the catalogue decides: every place where a name
//! could start is tried, and the longest name wins whose surroundings make sense.

use html_escape::decode_html_entities;
use quarterdeck_cards::catalogue::CardIndex;

use super::names::{Names, is_too_long};
use super::notes::{MAX_NOTES, Notes, bracketed, opens_plainly};
use super::suggestions::MAX_SUGGESTIONS;
use super::{MAX_LINE_LENGTH, Section, counts};
use quarterdeck_cards::text::fold;

/// Copies of a card, as a list gives them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) position: CardIndex,
    pub(crate) count: u32,
    /// Where the line itself puts them, whatever the heading says.
    pub(crate) section: Option<Section>,
    pub(super) counted: Counted,
}

/// How a line gave its count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    Before,
    After,
    Not,
    /// Not at all, unless the number of `2. Name` is a count rather than a place in the list.
    Numbered(u32),
}

/// Why a line adds nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Fault {
    Unknown {
        /// The parts of the line that may be the name, the likeliest first.
        guesses: Vec<String>,
        has_count: bool,
    },
    Ambiguous(Vec<CardIndex>),
    Count(String),
    UnclearCount(&'static str),
    Unreadable(String),
}

impl Fault {
    pub(super) fn unknown(name: &str) -> Self {
        Self::Unknown { guesses: vec![name.to_owned()], has_count: true }
    }

    pub(super) fn ambiguous(cards: &[CardIndex]) -> Self {
        Self::Ambiguous(cards.iter().copied().take(2 * MAX_SUGGESTIONS).collect())
    }

    pub(super) fn too_long() -> Self {
        Self::Unreadable(format!("A line is at most {MAX_LINE_LENGTH} characters long."))
    }
}

/// One way to read a line.
struct Reading<'t> {
    name: &'t str,
    /// Where `name` is an id.
    card: Option<CardIndex>,
    notes: Notes<'t>,
    is_counted_before: bool,
}

impl Names<'_> {
    pub(super) fn line(&self, line: &str) -> Result<Entry, Fault> {
        if is_too_long(line) {
            return Err(Fault::too_long());
        }
        let read = self.line_as_written(line);
        if matches!(read, Err(Fault::Unknown { .. })) && (line.contains('&') || line.contains("--")) {
            // Web pages escape a name, some of them twice, and typists double a hyphen for a dash.
            return self
                .line_as_written(&decode_html_entities(&decode_html_entities(line)).replace("--", "-"));
        }
        read
    }

    /// The count and section that a line gives, read without knowing where its card's name ends.
    pub(super) fn asked_in_line(&self, line: &str) -> (Option<u32>, Option<Section>) {
        if is_too_long(line) {
            return (None, None);
        }
        let labelled =
            line.split_once(':').and_then(|(label, rest)| Some((self.headings.find(label)?, rest)));
        let folded = fold(labelled.map_or(line, |(_, rest)| rest));
        let mut rest = folded.as_str();
        let mut notes = Notes::default();
        while let Some(after) = notes.read_before(rest, self) {
            rest = after.trim_start();
        }
        let mut name_ends = rest.match_indices([' ', ',', ';', ':']).take(4 * MAX_NOTES);
        let whole = name_ends.find_map(|(end, _)| notes.clone().read_after(&rest[end..], self));
        let notes = whole.unwrap_or(notes);
        let section = notes.zone.map(|zone| self.section_of(zone));
        (counts::copies(notes.count).ok(), section.or_else(|| labelled?.0.section.clone()))
    }

    fn line_as_written(&self, line: &str) -> Result<Entry, Fault> {
        let folded = fold(line);
        let (mut rest, mut notes) = (folded.as_str(), Notes::default());
        let mut best: Option<Reading> = None;
        for _ in 0..MAX_NOTES {
            // A wiki or Markdown link holds its name in brackets.
            let linked = Some(rest.trim_start_matches('[')).filter(|inside| inside.len() < rest.len());
            for reading in [rest].into_iter().chain(linked).filter_map(|start| self.reading(start, &notes)) {
                if best.as_ref().is_none_or(|best| best.name.len() < reading.name.len()) {
                    best = Some(reading);
                }
            }
            let Some(after) = notes.read_before(rest, self) else { break };
            rest = after.trim_start();
        }
        let Some(Reading { name, card, notes, is_counted_before }) = best else {
            return Err(unknown(line, &folded, rest, notes.count));
        };
        if notes.is_contradictory {
            return Err(Fault::UnclearCount("The line gives two different counts."));
        }
        let counted = match (notes.count, notes.ordinal) {
            (Some(_), _) if is_counted_before => Counted::Before,
            (Some(_), _) => Counted::After,
            (None, Some(ordinal)) => Counted::Numbered(counts::copies(Some(ordinal))?),
            (None, None) => Counted::Not,
        };
        let count = counts::copies(notes.count)?;
        let position = card.map_or_else(|| self.choose(self.named(name), &notes.labels, line), Ok)?;
        Ok(Entry { position, count, counted, section: notes.zone.map(|zone| self.section_of(zone)) })
    }

    /// The longest name or id that opens `text` and is followed by nothing but notes.
    fn reading<'t>(&self, text: &'t str, before: &Notes<'t>) -> Option<Reading<'t>> {
        let read = |end: usize, card| {
            let notes = before.clone().read_after(&text[end..], self)?;
            Some(Reading { name: &text[..end], card, notes, is_counted_before: before.count.is_some() })
        };
        let word = text.split([' ', ',', ';', ':', '"', '\'', ']']).next().unwrap_or(text);
        let by_id = || read(word.len(), Some(self.by_id(word)?));
        let ends = text.char_indices().skip(1).filter(|(_, letter)| !letter.is_alphanumeric());
        let ends = ends.map(|(end, _)| end).chain([text.len()]);
        let ends = ends.take_while(|end| self.next_name(&text[..*end]).starts_with(&text[..*end]));
        let ends: Vec<_> = ends.filter(|end| !self.named(&text[..*end]).is_empty()).collect();
        let by_name = || {
            let ends = ends.iter().rev().take(MAX_NOTES);
            ends.filter(|end| !self.may_go_on(text, **end)).find_map(|end| read(*end, None))
        };
        let by_noted_id = || {
            let (id, card) = self.noted_id(text)?;
            let name = self.catalogue.folded_name(card);
            (name.len() < id && text.starts_with(name)).then(|| read(name.len(), Some(card)))?
        };
        let longest_name = ends.last().copied().unwrap_or(0);
        let is_full_id = self.is_full_id(word);
        if is_full_id && longest_name <= word.len() {
            return by_id().or_else(by_noted_id).or_else(by_name);
        }
        // A short id may be a plain word, and so the start of a misspelt name.
        let is_id = is_full_id
            || (longest_name < word.len()
                && (word == text || word.contains(['-', '~']) || !self.may_go_on(text, word.len())));
        by_name().or_else(by_noted_id).or_else(|| is_id.then(by_id)?)
    }

    /// The place and card of the last id in brackets, which finds a fan card that its name would not.
    fn noted_id(&self, text: &str) -> Option<(usize, CardIndex)> {
        text.rmatch_indices(['[', '(']).take(MAX_NOTES).find_map(|(at, _)| {
            let id = text[at + 1..].split([']', ')']).next().filter(|id| self.is_full_id(id))?;
            Some((at, self.by_id(id)?))
        })
    }

    /// Whether the text goes on after a name as a longer name does: `Pier 8` is not eight of `Pier` where
    /// there is a `Pier 9`, nor `Signal (Rde)` a `Signal` where there is a `Signal (Red)`.
    fn may_go_on(&self, text: &str, end: usize) -> bool {
        if end == text.len() || opens_plainly(&text[end..], self) {
            return false;
        }
        let next = text[end..].trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let stem = &text[..text.len() - next.len()];
        let is_digit = |rest: &str| rest.starts_with(|letter: char| letter.is_ascii_digit());
        if is_digit(next) {
            self.next_name(&format!("{stem}0")).strip_prefix(stem).is_some_and(is_digit)
        } else {
            &stem[end..] != " " && self.next_name(stem).starts_with(stem)
        }
    }
}

/// `rest` is the end of the `folded` line, after any bullet and count.
fn unknown(line: &str, folded: &str, rest: &str, count: Option<&str>) -> Fault {
    let mut note_starts =
        rest.match_indices([' ', ',', ';']).map(|(at, _)| (at, rest[at + 1..].trim_start()));
    let is_note = |after: &str| {
        after.starts_with(['#', '*', '●', '•'])
            || bracketed(after).is_some()
            || counts::marked(after).is_some()
            || counts::whole(after).is_some()
    };
    let bare = note_starts.find(|(_, after)| is_note(after)).map_or(rest, |(end, _)| &rest[..end]);
    // The message quotes the name as it was typed, where folding has left it in place.
    let typed = |part: &str| {
        let start = line.to_ascii_lowercase().find(part);
        start.map_or(part, |start| &line[start..start + part.len()]).to_owned()
    };
    let mut guesses: Vec<_> =
        [bare, rest, folded].into_iter().filter(|part| !part.is_empty()).map(typed).collect();
    guesses.dedup();
    let is_counted_after = rest.split([' ', '(', '[']).skip(1).any(|word| counts::marked(word).is_some());
    let is_year = |count: &&str| count.len() == 4;
    Fault::Unknown { guesses, has_count: count.filter(|count| !is_year(count)).is_some() || is_counted_after }
}
