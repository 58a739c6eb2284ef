//! What stands around a card's name on its line: bullets, counts, printings and tags. All text is folded.

use super::counts;
use super::names::Names;

/// Punctuation that may follow a name and says nothing.
const FILLER: &str = " ,;:.-=|*_\"']•·●○◦★☆◆◇■□";
/// The most counts, printings and tags that are read on each side of a name.
pub(super) const MAX_NOTES: usize = 16;
/// Opens a note that names a zone. It is the last on its line, so the zone may hold any text.
pub(super) const ZONE_NOTE: &str = "[zone:";

#[derive(Debug, Clone, Default)]
pub(super) struct Notes<'t> {
    pub(super) count: Option<&'t str>,
    /// Whether two counts disagree.
    pub(super) is_contradictory: bool,
    /// The `2` of `2. Name`.
    pub(super) ordinal: Option<&'t str>,
    /// Sets, collector numbers, ids and tags.
    pub(super) labels: Vec<&'t str>,
    pub(super) zone: Option<&'t str>,
}

/// The inside of the brackets that open a text, and what follows them.
pub(super) fn bracketed(text: &str) -> Option<(&str, &str)> {
    let pairs = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];
    let (open, close) = pairs.into_iter().find(|(open, _)| text.starts_with(*open))?;
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(letter == open) - i32::from(letter == close);
        depth == 0
    })?;
    Some((text[1..end].trim(), &text[end + 1..]))
}

impl<'t> Notes<'t> {
    /// Reads one thing that stands before a name, and gives what follows it.
    pub(super) fn read_before(&mut self, text: &'t str, names: &Names) -> Option<&'t str> {
        if self.count.is_some() {
            if let Some(rest) = counts::after_sign(text) {
                return Some(rest);
            }
        } else if let Some((number, rest)) = counts::leading(text).filter(|_| !text.starts_with("* ")) {
            let item = rest.strip_prefix(['.', ')']).filter(|_| self.ordinal.is_none());
            *(if item.is_some() { &mut self.ordinal } else { &mut self.count }) = Some(number);
            return item.or(Some(rest));
        }
        if let Some((inside, rest)) = bracketed(text).filter(|(_, rest)| !rest.is_empty()) {
            match counts::whole(inside).filter(|_| self.count.is_none()) {
                Some(count) => self.count = Some(count),
                None => self.label(inside, names),
            }
            return Some(rest);
        }
        // `#` and `//` open comments, and `~~` strikes a card out.
        text.strip_prefix(|letter: char| !letter.is_alphanumeric() && !"#/~".contains(letter))
    }

    /// Reads all that follows a name; `None` if some of it could be the rest of another name.
    pub(super) fn read_after(mut self, mut text: &'t str, names: &Names) -> Option<Self> {
        let mut follows_label = false;
        for _ in 0..MAX_NOTES {
            let start = text.char_indices().find(|(at, letter)| {
                !FILLER.contains(*letter) || (*letter == '*' && is_starred_note(&text[*at..]))
            });
            let Some((start, _)) = start else { return Some(self) };
            let is_negative = text[..start].ends_with(" -");
            text = &text[start..];
            let labels = self.labels.len();
            if text.starts_with("//") || text.starts_with("# ") {
                return Some(self);
            } else if let Some(zone) = text.strip_prefix(ZONE_NOTE).and_then(|rest| rest.strip_suffix(']')) {
                return Some(Self { zone: Some(zone.trim()), ..self });
            } else if is_negative && counts::number(text).is_some() {
                return None;
            }
            text = self.read_note(text, follows_label, names)?;
            follows_label = self.labels.len() > labels;
        }
        None
    }

    fn read_note(&mut self, text: &'t str, follows_label: bool, names: &Names) -> Option<&'t str> {
        let (word, after_word) = text.split_at(text.find([' ', ',', ';', '|']).unwrap_or(text.len()));
        if let Some((count, rest)) = counts::marked(text) {
            self.insist(count);
            Some(rest)
        } else if let Some((inside, rest)) = bracketed(text) {
            match counts::whole(inside) {
                Some(count) if count != inside => self.insist(count),
                Some(count) if self.count.is_none() && !follows_label => self.count = Some(count),
                _ => self.label(inside, names),
            }
            Some(rest)
        } else if let Some(tag) = word.strip_prefix(['#', '*']) {
            self.labels.push(tag);
            Some(after_word)
        } else if follows_label && word.contains(|letter: char| letter.is_ascii_digit()) {
            self.labels.push(word);
            Some(after_word)
        } else if let Some((count, rest)) = counts::number(text).filter(|_| self.count.is_none()) {
            self.count = Some(count);
            counts::ends_word(rest).then_some(rest)
        } else {
            // Bare words pass only as a set, whose name may be several of them.
            let ends = text.match_indices([' ', ',', ';', '|']).map(|(at, _)| at).chain([text.len()]);
            let end = ends.take(MAX_NOTES).filter(|end| names.set(&text[..*end]).is_some()).last()?;
            self.labels.push(&text[..end]);
            Some(&text[end..])
        }
    }

    fn insist(&mut self, count: &'t str) {
        self.is_contradictory |= self.count.replace(count).is_some_and(|other| other != count);
    }

    /// Keeps a bracket's text, with `core 12` or `core:12` as set and number.
    fn label(&mut self, inside: &'t str, names: &Names) {
        match printing(inside, names) {
            Some((set, number)) => self.labels.extend([set, number]),
            None => self.labels.push(inside),
        }
    }
}

fn printing<'t>(inside: &'t str, names: &Names) -> Option<(&'t str, &'t str)> {
    let (set, number) = inside.rsplit_once([' ', ':', '#', '-']).filter(|_| names.set(inside).is_none())?;
    let set = set.trim_end_matches([' ', ',']);
    names.set(set).map(|_| (set, number))
}

/// `*3` or `*F*`, rather than a row of stars.
fn is_starred_note(text: &str) -> bool {
    !counts::ends_word(&text[1..]) || counts::marked(text).is_some()
}

/// Whether what follows a name opens with something that is no part of any name.
pub(super) fn opens_plainly(after: &str, names: &Names) -> bool {
    let after = after.trim_start_matches([' ', ',', ';', ':', '-']);
    let is_plain = |(inside, _): (&str, &str)| {
        names.set(inside).is_some()
            || names.by_id(inside).is_some()
            || printing(inside, names).is_some()
            || counts::marked(inside).is_some()
    };
    counts::marked(after).is_some() || after.starts_with(ZONE_NOTE) || bracketed(after).is_some_and(is_plain)
}
