//! A list in plain text, where a line's neighbours settle what it cannot say alone.

use super::draft::Draft;
use super::headings::Heading;
use super::line::{Counted, Entry, Fault};
use super::meaning::{DECORATION, Meaning};
use super::{ImportError, Section, check_lines};

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), ImportError> {
    read_part(text, false, draft)
}

/// Reads the start of a file; `has_more` if a table follows it.
pub(super) fn read_part(text: &str, has_more: bool, draft: &mut Draft) -> Result<(), ImportError> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_matches(is_blank).is_empty());
    check_lines(lines.clone().count())?;
    let (lines, meanings): (Vec<_>, Vec<_>) = lines.map(|line| (line, draft.names.meaning(line.1))).unzip();
    let mut reader = Reader { draft, last_ordinal: 0, is_at_top: true };
    for (index, (number, line)) in lines.into_iter().enumerate() {
        let below = &meanings[index + 1..];
        if !reader.takes_title(line, &meanings[index], below, has_more) {
            reader.take(number, line, &meanings[index], below)?;
        }
    }
    Ok(())
}

/// White space, a stray byte-order mark, or the end-of-file mark of old editors.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

struct Reader<'r, 'a> {
    draft: &'r mut Draft<'a>,
    last_ordinal: u32,
    /// Whether there have been only remarks so far.
    is_at_top: bool,
}

impl Reader<'_, '_> {
    fn takes_title(&mut self, line: &str, meaning: &Meaning, below: &[Meaning], has_more: bool) -> bool {
        if !self.is_at_top {
            return false;
        }
        let title = line.trim_matches(DECORATION).trim_end_matches(':');
        let is_title = match meaning {
            // Arena writes `About`, and below it `Name My Deck`.
            Meaning::Heading(heading) if *heading == Heading::default() => return false,
            Meaning::Fault(_) if line.starts_with("Name ") => return self.draft.name(&line[5..]),
            Meaning::Remark | Meaning::Underline => {
                let is_named_below = || below.iter().take(8).any(|later| matches!(later, Meaning::Name(_)));
                return line.starts_with("# ") && !is_named_below() && self.title(title);
            }
            Meaning::Fault(Fault::Unknown { guesses, has_count })
            | Meaning::Doubtful {
                heading: None,
                otherwise: Err(Fault::Unknown { guesses, has_count }),
                ..
            } => {
                let is_group = line.trim_end().ends_with([':', ')', ']'])
                    && matches!(meaning, Meaning::Doubtful { .. })
                    && matches!(below, [Meaning::Cards(_), ..]);
                let has_list = has_more || below.iter().any(|later| !matches!(later, Meaning::Fault(_)));
                below.first() == Some(&Meaning::Underline)
                    || (has_list && !has_count && !is_group && !self.draft.suggester.is_near_miss(guesses))
            }
            _ => false,
        };
        self.is_at_top = false;
        is_title && self.title(title)
    }

    fn title(&mut self, title: &str) -> bool {
        self.is_at_top = false;
        self.draft.name(title)
    }

    fn take(
        &mut self,
        number: usize,
        line: &str,
        meaning: &Meaning,
        below: &[Meaning],
    ) -> Result<(), ImportError> {
        match meaning {
            Meaning::Cards(entries) => {
                for entry in entries {
                    let read = self.in_sequence(entry);
                    self.draft.add(number, line, read)?;
                }
            }
            Meaning::Several(parts) => {
                for part in parts {
                    self.draft.add(number, part, self.draft.names.line(part))?;
                }
            }
            Meaning::Heading(heading) => self.enter(heading),
            Meaning::Name(name) => _ = self.draft.name(name),
            Meaning::Remark | Meaning::Underline => {}
            Meaning::Doubtful { heading, total, otherwise } => {
                if self.is_heading(heading.is_some(), *total, otherwise, below) {
                    heading.iter().for_each(|heading| self.enter(heading));
                } else {
                    self.draft.add(number, line, otherwise.clone())?;
                }
            }
            Meaning::Fault(Fault::Unknown { guesses, has_count: false })
                if matches!(below, [Meaning::Underline, Meaning::Cards(_), ..])
                    && !self.draft.suggester.is_near_miss(guesses) => {}
            Meaning::Fault(fault) => self.draft.add(number, line, Err(fault.clone()))?,
        }
        Ok(())
    }

    fn enter(&mut self, heading: &Heading) {
        let stays_out = self.draft.section == Section::Maybe && heading.is_type;
        if let Some(section) = heading.section.as_ref().filter(|_| !stays_out) {
            self.draft.section = section.clone();
        }
    }

    /// Settles a doubtful line by the cards below it.
    fn is_heading(
        &mut self,
        is_known: bool,
        total: u32,
        otherwise: &Result<Entry, Fault>,
        below: &[Meaning],
    ) -> bool {
        let cards =
            below.iter().skip_while(|later| **later == Meaning::Underline).map_while(|later| match later {
                Meaning::Cards(entries) => Some(entries),
                _ => None,
            });
        let first = cards.clone().flatten().next();
        let is_counted_before = first.is_some_and(|entry| entry.counted == Counted::Before);
        let adds_up = first.is_some()
            && cards.flatten().map(|entry| u64::from(entry.count)).sum::<u64>() == u64::from(total);
        match otherwise {
            Err(Fault::Unknown { .. }) if is_known => {
                let ends_list = !below.iter().take(4).any(|later| matches!(later, Meaning::Cards(_)));
                adds_up || (ends_list && self.draft.total() == u64::from(total))
            }
            Err(Fault::Unknown { guesses, .. }) => {
                (total == 0 || adds_up || is_counted_before) && !self.draft.suggester.is_near_miss(guesses)
            }
            // In a list that counts before the name, a count after it is a heading's.
            _ => is_counted_before && adds_up,
        }
    }

    /// `2. Name` is one copy if it follows `1. Name`.
    fn in_sequence(&mut self, entry: &Entry) -> Result<Entry, Fault> {
        let previous = self.last_ordinal;
        self.last_ordinal += 1;
        match entry.counted {
            Counted::Numbered(1) => self.last_ordinal = 1,
            Counted::Numbered(ordinal) if previous == 0 || ordinal != previous + 1 => {
                self.last_ordinal = 0;
                let cause = "The number could be a count or a place in the list. Write a count as `3 Name`.";
                return Err(Fault::UnclearCount(cause));
            }
            _ => {}
        }
        Ok(entry.clone())
    }
}
