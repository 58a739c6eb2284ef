//! The grammar of one line of a list. It knows no cards, and all text here is folded.
//!
//! ```text
//! line    = {prefix} name {suffix} [comment]
//! prefix  = bullet | count | ordinal | bracket
//! suffix  = count | bracket | tag | set | number | punctuation
//! count   = "3" | "3x" | "x3" | "3 copies of" | "three"
//! ordinal = "2." | "2)"
//! bracket = "(" text ")" | "[" text "]" | "{" text "}" | "<" text ">" | "^" text "^"
//! tag     = "#" text | "*" word "*"
//! set     = a set's id or name | a code in capitals, after "|" or before a number
//! comment = "// " text | "# " text
//! ```
//!
//! A name may hold anything, so the grammar is ambiguous: `12 Pounder` is one card or twelve. [`Grammar::splits`]
//! therefore gives every way to read a line, and the caller picks one.

use super::counts;
use super::entry::CountStyle;

/// Punctuation that may follow a name and says nothing.
const PUNCTUATION: &str = " ,;:.-=|*_\"']•·●○◦★☆◆◇■□";
const WORD_ENDS: [char; 4] = [' ', ',', ';', '|'];
/// Opens a note that names a zone. It is the last on its line, so the zone may hold any text.
const ZONE_NOTE: &str = "[zone:";
/// These bound the work of a line.
const MAX_PREFIXES: usize = 8;
const MAX_SUFFIXES: usize = 16;
const MAX_NAME_WORDS: usize = 64;
const MAX_SET_WORDS: usize = 10;

/// One way to read a line.
#[derive(Debug)]
pub(super) struct Split<'t> {
    pub(super) name: &'t str,
    /// All that follows the name.
    pub(super) after: &'t str,
    pub(super) notes: Notes<'t>,
}

/// What the prefixes and suffixes say.
#[derive(Debug, Clone, Default)]
pub(super) struct Notes<'t> {
    pub(super) count: Option<&'t str>,
    pub(super) count_style: CountStyle,
    pub(super) has_two_counts: bool,
    /// Sets, collector numbers, ids and tags.
    pub(super) labels: Vec<&'t str>,
    pub(super) zone: Option<&'t str>,
}

impl<'t> Notes<'t> {
    fn set_count(&mut self, count: &'t str, style: CountStyle) {
        match self.count {
            Some(other) => self.has_two_counts |= other != count,
            None => {
                self.count = Some(count);
                self.count_style = style;
            }
        }
    }
}

pub(super) struct Grammar<'g> {
    /// The line before it was folded, in which capitals mark a set's code.
    pub(super) typed: &'g str,
    /// Whether a text is the id or name of a set.
    pub(super) is_set: &'g dyn Fn(&str) -> bool,
}

impl Grammar<'_> {
    /// Every reading: for each number of prefixes from none up, the names from the shortest up.
    pub(super) fn splits<'t>(&self, line: &'t str) -> Vec<Vec<Split<'t>>> {
        let mut starts = vec![(line, Notes::default())];
        while let Some((text, notes)) = starts.last().filter(|_| starts.len() <= MAX_PREFIXES) {
            let mut notes = notes.clone();
            match self.prefix(text, &mut notes).map(str::trim_start) {
                Some(rest) if !rest.is_empty() => starts.push((rest, notes)),
                _ => break,
            }
        }
        let tails = self.tails(line);
        let splits_from = |(start, before): (&'t str, Notes<'t>)| {
            let tails = tails.iter().filter(|tail| tail.len() < start.len());
            let split = |after: &&'t str| {
                let notes = self.suffixes(after, before.clone())?;
                Some(Split { name: &start[..start.len() - after.len()], after, notes })
            };
            tails.filter_map(split).collect()
        };
        starts.into_iter().map(splits_from).collect()
    }

    /// The ends of a line that hold nothing but suffixes, the longest first.
    fn tails<'t>(&self, line: &'t str) -> Vec<&'t str> {
        let breaks = line.match_indices(|letter: char| !letter.is_alphanumeric());
        let breaks = breaks.map(|(at, _)| at).filter(|at| !line[..*at].ends_with(' '));
        let tails = breaks.take(MAX_NAME_WORDS).map(|at| &line[at..]);
        let tails = tails.filter(|tail| self.suffixes(tail, Notes::default()).is_some());
        tails.take(2 * MAX_SUFFIXES).chain([""]).collect()
    }

    /// Reads one prefix, and gives what follows it.
    fn prefix<'t>(&self, text: &'t str, notes: &mut Notes<'t>) -> Option<&'t str> {
        if notes.count.is_some() {
            if let Some(rest) = counts::after_sign(text).filter(|rest| counts::ends_word(rest)) {
                return Some(rest);
            }
        } else if let Some((number, rest)) = counts::leading(text).filter(|_| !text.starts_with("* ")) {
            if let Some(item) = rest.strip_prefix(['.', ')'])
                && notes.count_style == CountStyle::Absent
            {
                notes.count_style = CountStyle::Ordinal(number.parse().unwrap_or(0));
                return Some(item);
            }
            notes.set_count(number, CountStyle::Before);
            return Some(rest.strip_prefix('x').unwrap_or(rest));
        }
        let is_link = |rest: &str| rest.is_empty() || rest.starts_with("(http");
        match bracket(text) {
            Some((inside, rest)) if !is_link(rest) && !text.starts_with("[[") => {
                match counts::whole(inside).filter(|_| notes.count.is_none()) {
                    Some(count) => notes.set_count(count, CountStyle::Before),
                    None => self.add_label(inside, notes),
                }
                Some(rest)
            }
            _ => text.strip_prefix(is_bullet),
        }
    }

    /// Reads all that follows a name; `None` if some of it is no suffix.
    fn suffixes<'t>(&self, mut text: &'t str, mut notes: Notes<'t>) -> Option<Notes<'t>> {
        let mut follows_label = false;
        for _ in 0..MAX_SUFFIXES {
            let (punctuation, rest) = split_punctuation(text);
            if rest.is_empty() {
                return Some(notes);
            }
            if let Some(comment) = rest.strip_prefix("# ").or_else(|| rest.strip_prefix("//")) {
                // Deckstats marks a commander with `# !Commander`.
                notes.labels.extend(comment.strip_prefix('!'));
                return (!comment.starts_with('/')).then_some(notes);
            }
            if let Some(zone) = rest.strip_prefix(ZONE_NOTE).and_then(|rest| rest.strip_suffix(']')) {
                return Some(Notes { zone: Some(zone.trim()), ..notes });
            }
            let is_negative = punctuation.ends_with(" -") && counts::number(rest).is_some();
            if is_negative {
                return None;
            }
            let labels = notes.labels.len();
            text = self.suffix(rest, follows_label, punctuation.ends_with('|'), &mut notes)?;
            follows_label = notes.labels.len() > labels;
        }
        None
    }

    /// Reads one suffix, and gives what follows it.
    fn suffix<'t>(
        &self,
        text: &'t str,
        follows_label: bool,
        follows_bar: bool,
        notes: &mut Notes<'t>,
    ) -> Option<&'t str> {
        if let Some((count, rest)) = counts::marked(text) {
            notes.set_count(count, CountStyle::After);
            return Some(rest);
        }
        if let Some((inside, rest)) = bracket(text) {
            match counts::whole(inside) {
                Some(count) if count != inside => notes.set_count(count, CountStyle::After),
                Some(count) if notes.count.is_none() && !follows_label => {
                    notes.set_count(count, CountStyle::BareAfter);
                }
                _ => self.add_label(inside, notes),
            }
            return Some(rest);
        }
        let (word, after_word) = text.split_at(text.find(WORD_ENDS).unwrap_or(text.len()));
        let is_number = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
        let is_printing = match self.is_code(word) {
            true => follows_label || follows_bar || (word.len() > 2 && is_number(after_word.trim_start())),
            false => follows_label && word.contains(|letter: char| letter.is_ascii_digit()),
        };
        let (label, rest) = if let Some(tag) = text.strip_prefix('#') {
            tag.split_at(tag_length(tag))
        } else if word.starts_with('*') {
            (word.trim_matches('*'), after_word)
        } else if let Some((count, rest)) = counts::number(text).filter(|_| !is_printing) {
            if notes.count.is_some() || !counts::ends_word(rest) {
                return None;
            }
            notes.set_count(count, CountStyle::BareAfter);
            return Some(rest);
        } else {
            text.split_at(self.set_length(text).or(is_printing.then_some(word.len()))?)
        };
        notes.labels.push(label);
        Some(rest)
    }

    /// The length of the longest id or name of a set that opens the text.
    fn set_length(&self, text: &str) -> Option<usize> {
        let ends = text.match_indices(WORD_ENDS).map(|(at, _)| at).chain([text.len()]);
        ends.take(MAX_SET_WORDS).filter(|end| (self.is_set)(&text[..*end])).last()
    }

    /// Whether a word was typed as the code of a set is, such as `M21` or `PR-XY`, in a line that is not all
    /// in capitals. A Roman numeral is part of a name.
    fn is_code(&self, word: &str) -> bool {
        word.len() <= 8
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
            && word.contains(|letter: char| letter.is_ascii_alphabetic())
            && !word.trim_matches(['i', 'v', 'x']).is_empty()
            && self.typed.contains(&word.to_ascii_uppercase())
            && self.typed.contains(char::is_lowercase)
    }

    /// Keeps a bracket's text, with `core 12` or `core:12` as set and number.
    fn add_label<'t>(&self, inside: &'t str, notes: &mut Notes<'t>) {
        match self.printing(inside) {
            Some((set, number)) => notes.labels.extend([set, number]),
            None => notes.labels.push(inside),
        }
    }

    fn printing<'t>(&self, inside: &'t str) -> Option<(&'t str, &'t str)> {
        let (set, number) = inside.rsplit_once([' ', ':', '#', '-']).filter(|_| !(self.is_set)(inside))?;
        let set = set.trim_end_matches([' ', ',']);
        (self.is_set)(set).then_some((set, number))
    }

    /// Whether what follows a name opens with a count, zone or set, which no name would go on with.
    pub(super) fn ends_name(&self, after: &str) -> bool {
        let after = after.trim_start_matches([' ', ',', ';', ':', '-']);
        let is_note = |(inside, _): (&str, &str)| {
            (self.is_set)(inside) || self.printing(inside).is_some() || counts::marked(inside).is_some()
        };
        counts::marked(after).is_some() || after.starts_with(ZONE_NOTE) || bracket(after).is_some_and(is_note)
    }
}

/// `#` and `//` open comments, and `~~` strikes a card out.
pub(super) fn is_bullet(letter: char) -> bool {
    !letter.is_alphanumeric() && !"#/~".contains(letter)
}

/// The inside of the bracket that opens a text, and what follows it.
fn bracket(text: &str) -> Option<(&str, &str)> {
    if let Some(inside) = text.strip_prefix('^') {
        return inside.split_once('^');
    }
    let pairs = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];
    let (open, close) = pairs.into_iter().find(|(open, _)| text.starts_with(*open))?;
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(letter == open) - i32::from(letter == close);
        depth == 0
    })?;
    Some((text[1..end].trim(), &text[end + 1..]))
}

/// The punctuation that opens a text, and the rest. The star of `*3` or `*F*` belongs to the rest.
fn split_punctuation(text: &str) -> (&str, &str) {
    let is_punctuation = |(at, letter): &(usize, char)| match letter {
        '*' => counts::ends_word(&text[at + 1..]) && counts::marked(&text[*at..]).is_none(),
        // Forge marks a foil as `Name+|SET`.
        '+' => text[at + 1..].starts_with('|'),
        _ => PUNCTUATION.contains(*letter),
    };
    text.split_at(text.char_indices().find(|found| !is_punctuation(found)).map_or(text.len(), |(at, _)| at))
}

/// A tag may hold spaces, so it runs up to the next suffix that has a mark of its own.
fn tag_length(text: &str) -> usize {
    let ends_tag = |(at, separator): &(usize, &str)| {
        let next = &text[at + 1..];
        *separator != " "
            || next.starts_with(['#', '*', '(', '[', '{', '^'])
            || counts::marked(next).is_some()
    };
    text.match_indices(WORD_ENDS).find(ends_tag).map_or(text.len(), |(at, _)| at)
}
