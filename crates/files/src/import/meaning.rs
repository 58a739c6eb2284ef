//! What one line of plain text is: cards, a heading, the deck's name or a remark.

use super::counts;
use super::headings::Heading;
use super::line::{Counted, Entry, Fault};
use super::names::{Names, is_too_long};
use quarterdeck_cards::text::fold;

const NAME_LABELS: [&str; 6] = ["name", "deck name", "deckname", "title", "deck", "decklist"];
const REMARK_LABELS: [&str; 20] = [
    "created",
    "updated",
    "exported",
    "generated",
    "format",
    "tier",
    "game",
    "system",
    "author",
    "by",
    "creator",
    "player",
    "date",
    "tags",
    "description",
    "note",
    "notes",
    "source",
    "http",
    "https",
];
pub(super) const DECORATION: [char; 9] = ['#', '/', '*', '=', '_', ' ', '\t', ',', ';'];

/// What a line says when it is read alone.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Meaning<'t> {
    Cards(Vec<Entry>),
    /// Several counted names, of which some are not known.
    Several(Vec<&'t str>),
    Heading(Heading),
    Name(&'t str),
    Remark,
    Underline,
    /// A heading with a total, or else copies of a card: `Base (1)`, `5 Stars` or `Ramp (8)`.
    Doubtful {
        heading: Option<Heading>,
        total: u32,
        otherwise: Result<Entry, Fault>,
    },
    Fault(Fault),
}

impl Names<'_> {
    pub(crate) fn meaning<'t>(&self, line: &'t str) -> Meaning<'t> {
        let line = line.trim();
        if is_too_long(line) {
            return if is_comment(line) { Meaning::Remark } else { Meaning::Fault(Fault::too_long()) };
        }
        // No name holds a tab, so `12<tab>Pounder` is two columns.
        if let Some(entries) = self.columns(line, '\t') {
            return entries.map_or_else(Meaning::Fault, Meaning::Cards);
        }
        let read = self.line(line);
        let is_unknown = matches!(read, Err(Fault::Unknown { .. }));
        if is_unknown
            && !is_comment(line)
            && let Some(entries) = [',', ';', '|'].into_iter().find_map(|mark| self.columns(line, mark))
        {
            return entries.map_or_else(Meaning::Fault, Meaning::Cards);
        }
        let parts: Vec<_> = line.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()).collect();
        let is_counted = |part: &&str| part.contains(' ') && counts::leading(&fold(part)).is_some();
        if is_unknown && parts.len() > 1 && parts.iter().all(is_counted) {
            return Meaning::Several(parts);
        }
        let is_card = self.is_name(line) || read.as_ref().is_ok_and(|entry| entry.counted == Counted::Before);
        let other = if is_card { None } else { self.heading(line, &read) };
        let other = other.or_else(|| is_unknown.then(|| self.remark(line))?);
        other.unwrap_or_else(|| read.map_or_else(Meaning::Fault, |entry| Meaning::Cards(vec![entry])))
    }

    fn heading<'t>(&self, line: &str, read: &Result<Entry, Fault>) -> Option<Meaning<'t>> {
        let folded = fold(line);
        let is_unknown = matches!(read, Err(Fault::Unknown { .. }));
        let mut numbers = folded.split(|letter: char| !letter.is_ascii_digit());
        let total = numbers.rfind(|digits| !digits.is_empty()).and_then(|digits| digits.parse().ok());
        let doubtful = |heading: Option<&Heading>| {
            Some(Meaning::Doubtful { heading: heading.cloned(), total: total?, otherwise: read.clone() })
        };
        let Some(heading) = self.headings.find(&folded) else {
            if let Some((_, rest)) = counts::number(&folded) {
                return doubtful(Some(self.headings.find(rest).filter(|_| is_unknown)?));
            }
            let (_, last) = folded.rsplit_once(['(', '['])?;
            let (_, close) = counts::number(last).filter(|_| is_unknown && !is_comment(line))?;
            return doubtful(None).filter(|_| matches!(close, ")" | "]" | " cards)" | " card)"));
        };
        let is_marked = folded.ends_with(':') || folded.contains(" card") || heading == &Heading::default();
        let is_total = folded.contains(['(', '[', ':', '-']) || is_comment(line) || !heading.is_type;
        match total {
            _ if is_marked && (is_unknown || folded.ends_with(':')) => {
                Some(Meaning::Heading(heading.clone()))
            }
            Some(_) if !is_unknown || !is_total => doubtful(Some(heading)),
            _ => is_unknown.then(|| Meaning::Heading(heading.clone())),
        }
    }

    /// A line that names no card and no known heading.
    fn remark<'t>(&self, line: &'t str) -> Option<Meaning<'t>> {
        if !line.contains(char::is_alphanumeric) {
            return Some(if is_comment(line) { Meaning::Remark } else { Meaning::Underline });
        }
        let (label, rest) = line.split_once(':').unwrap_or_default();
        let label = fold(label.trim_matches(DECORATION));
        if NAME_LABELS.contains(&label.as_str()) && !rest.trim().is_empty() {
            return Some(Meaning::Name(rest));
        }
        if is_comment(line) || REMARK_LABELS.contains(&label.as_str()) || fold(line).starts_with("sep=") {
            return Some(Meaning::Remark);
        }
        if let Some(heading) = self.headings.find(&label).filter(|_| !rest.trim().is_empty()) {
            let entry = self.line(rest).map(|entry| Entry { section: heading.section.clone(), ..entry });
            return Some(
                entry
                    .map_or_else(|fault| Meaning::Fault(counted(fault)), |entry| Meaning::Cards(vec![entry])),
            );
        }
        let is_framed =
            ["==", "--", "**", "__"].iter().any(|rule| line.starts_with(rule) && line.ends_with(rule));
        let is_heading = is_framed || line.ends_with(':');
        (is_heading && counts::leading(&fold(line.trim_matches(DECORATION))).is_none())
            .then(|| Meaning::Doubtful { heading: None, total: 0, otherwise: self.line(line) })
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

/// The fault of a line that can only have been meant as a card.
fn counted(fault: Fault) -> Fault {
    match fault {
        Fault::Unknown { guesses, .. } => Fault::Unknown { guesses, has_count: true },
        other => other,
    }
}
