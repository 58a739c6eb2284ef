//! A list in plain text, as people type it and as Arena, MTGO and most sites write it.
//!
//! Each line is first read alone, as a [`LineKind`]. This module decides what depends on a line's neighbours:
//! the title, headings that could be cards, and the zone of a block that has no heading.

use super::line_kind::{DECORATION, LineKind, is_remark_label, split_label};
use crate::import::builder::ListBuilder;
use crate::import::entry::{CountStyle, Entry, Fault};
use crate::import::sections::Heading;
use crate::import::{CardLookup, ImportError, Section, check_lines};

/// A line that is not blank.
struct TextLine<'t> {
    number: usize,
    text: &'t str,
    kind: LineKind<'t>,
    follows_blank: bool,
}

impl TextLine<'_> {
    /// The line's entries, if it is surely meant as cards.
    fn entries(&self) -> Option<Vec<&Entry>> {
        match &self.kind {
            LineKind::Cards(cards) => Some(cards.iter().map(|(_, entry)| entry).collect()),
            LineKind::Unclear { as_card, as_heading: None } if as_card.is_counted() => Some(vec![as_card]),
            _ => None,
        }
    }
}

/// The deck's name in Arena's opening lines: `About`, and below it `Name Night Raid`.
pub(super) fn arena_name(file: &str) -> Option<&str> {
    let mut lines = file.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.next().filter(|line| *line == "About")?;
    let (label, name) = lines.next()?.split_once(char::is_whitespace)?;
    (label == "Name").then_some(name)
}

pub(super) fn read(file: &str, list: &mut ListBuilder) -> Result<(), ImportError> {
    read_opening(file, false, list)
}

/// Reads a file, or the text above a table if `has_table`.
pub(super) fn read_opening(file: &str, has_table: bool, list: &mut ListBuilder) -> Result<(), ImportError> {
    let mut lines = split_lines(file, list)?;
    if let Some(name) = arena_name(file) {
        list.set_name(name);
        lines.drain(..2.min(lines.len()));
    } else if let Some(title) = take_title(&lines, has_table, list) {
        lines.remove(title);
    }
    let last_block = lines.iter().rposition(|line| line.follows_blank);
    let mut reader = Reader { list, seen: Seen::default(), has_sideboard: false, total: 0, last_ordinal: 0 };
    for (index, line) in lines.iter().enumerate() {
        if line.follows_blank {
            reader.end_block();
        }
        if Some(index) == last_block && lines[..index].last().is_some_and(|above| above.entries().is_some()) {
            reader.place_last_block(&lines[index..]);
        }
        reader.read(line, &lines[index + 1..])?;
    }
    Ok(())
}

fn split_lines<'t>(file: &'t str, list: &ListBuilder) -> Result<Vec<TextLine<'t>>, ImportError> {
    // White space, a stray byte-order mark, or the end-of-file mark of old editors.
    let is_blank =
        |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let texts = (1..).zip(file.lines().map(|line| line.trim_matches(is_blank)));
    let texts = texts.filter(|(_, text)| !text.is_empty());
    check_lines(texts.clone().count())?;
    let mut lines: Vec<TextLine> = Vec::new();
    let mut entry_count = 0;
    for (number, text) in texts {
        let kind = LineKind::of(text, list.lookup);
        if let LineKind::Cards(cards) = &kind {
            entry_count += cards.len();
            check_lines(entry_count)?;
        }
        let follows_blank = lines.last().is_some_and(|above| above.number + 1 < number);
        lines.push(TextLine { number, text, kind, follows_blank });
    }
    Ok(lines)
}

/// Names the deck after `# Title`, or after a first line that is like no card. Gives that line's index.
fn take_title(lines: &[TextLine], has_table: bool, list: &mut ListBuilder) -> Option<usize> {
    let is_labelled = |text: &str| split_label(text).is_some_and(|(label, _)| is_remark_label(&label));
    let lookup = list.lookup;
    let is_markdown_title = |line: &TextLine| {
        let Some(title) = line.text.strip_prefix("# ") else { return false };
        !is_labelled(line.text) && !is_card_line(title, lookup)
    };
    let is_skipped = |line: &TextLine| match &line.kind {
        LineKind::Remark => !is_markdown_title(line),
        LineKind::Heading(heading) => *heading == Heading::default(),
        kind => *kind == LineKind::Rule,
    };
    let index = lines.iter().position(|line| !is_skipped(line))?;
    let (line, below) = lines[index..].split_first()?;
    let is_title = match &line.kind {
        LineKind::Remark => true,
        LineKind::Unclear { as_card, as_heading: None } => {
            let is_year = as_card.count_style == CountStyle::Before && as_card.count.is_err();
            let has_list =
                has_table || below.iter().any(|line| !matches!(line.kind, LineKind::Unclear { .. }));
            // A line that is written as the card right below it is, and a heading, are no titles.
            let next = below.first().filter(|next| !next.follows_blank).and_then(TextLine::entries);
            let is_in_list = next.is_some_and(|entries| {
                entries[0].count_style == as_card.count_style || line.text.ends_with([':', ')', ']'])
            });
            let is_underlined = below.first().is_some_and(|next| next.kind == LineKind::Rule);
            let is_card = as_card.is_counted() || is_in_list;
            is_underlined || (has_list && (is_year || !is_card) && !list.suggester.is_near_miss(as_card))
        }
        _ => false,
    };
    (is_title && list.set_title(line.text.trim_matches(DECORATION).trim_end_matches(':'))).then_some(index)
}

/// Whether a comment is a card that was commented out: `3 Sloop` or `3x Anything`, but not `5 Colour Control`.
fn is_card_line(comment: &str, lookup: &CardLookup) -> bool {
    let first_word = comment.split_whitespace().next().unwrap_or_default();
    let has_times_sign = first_word.strip_suffix('x').is_some_and(|count| count.parse::<u32>().is_ok());
    let entry = lookup.read_line(comment);
    has_times_sign || (entry.is_counted() && entry.card.is_ok())
}

/// What has been read since the current section began.
#[derive(Default)]
struct Seen {
    copies: u64,
    card_lines: usize,
    /// Runs of card lines that a blank line has ended.
    blocks: usize,
    is_in_block: bool,
}

struct Reader<'r, 'a> {
    list: &'r mut ListBuilder<'a>,
    seen: Seen,
    has_sideboard: bool,
    /// The copies in the whole list so far.
    total: u64,
    last_ordinal: u32,
}

impl Reader<'_, '_> {
    fn read(&mut self, line: &TextLine, below: &[TextLine]) -> Result<(), ImportError> {
        match &line.kind {
            LineKind::Cards(cards) => {
                for (text, entry) in cards {
                    self.add(line.number, text, entry.clone())?;
                }
            }
            LineKind::Heading(heading) => self.enter(heading),
            LineKind::DeckName(name) => self.list.set_name(name),
            LineKind::Remark => self.end_short_section(),
            LineKind::Rule => {}
            LineKind::Unclear { as_card, as_heading: Some(heading) }
                if self.is_known_heading(line, as_card, below) =>
            {
                self.enter(heading);
            }
            LineKind::Unclear { as_card, as_heading: None }
                if self.is_unknown_heading(line, as_card, below) =>
            {
                self.enter(&Heading::default());
                self.list.report_heading(line.number, line.text);
            }
            LineKind::Unclear { as_card, .. } => self.add(line.number, line.text, as_card.clone())?,
        }
        Ok(())
    }

    fn add(&mut self, number: usize, text: &str, mut entry: Entry) -> Result<(), ImportError> {
        // `2. Name` is one copy only if it follows `1. Name`.
        self.last_ordinal = match entry.count_style {
            CountStyle::Ordinal(1) => 1,
            CountStyle::Ordinal(ordinal) if self.last_ordinal == 0 || ordinal != self.last_ordinal + 1 => {
                let cause = "The number could be a count or a place in the list. Write a count as `3 Name`.";
                entry.count = Err(Fault::UnclearCount(cause));
                0
            }
            _ => self.last_ordinal + 1,
        };
        self.has_sideboard |= matches!(entry.section, Some(Section::Side(_)));
        self.total += entry.copies();
        self.seen.copies += entry.copies();
        self.seen.card_lines += 1;
        self.seen.is_in_block = true;
        self.list.add(number, text, entry)
    }

    fn enter(&mut self, heading: &Heading) {
        let is_within_maybeboard = self.list.section == Section::Maybe && heading.is_type;
        match &heading.section {
            Some(section) if !is_within_maybeboard => self.begin(section.clone()),
            _ => self.end_short_section(),
        }
    }

    fn begin(&mut self, section: Section) {
        self.has_sideboard |= matches!(section, Section::Side(_));
        self.list.section = section;
        self.seen = Seen::default();
    }

    fn end_short_section(&mut self) {
        if self.list.section.is_short() && self.seen.card_lines > 0 {
            self.begin(Section::Default);
        }
    }

    fn end_block(&mut self) {
        self.seen.blocks += usize::from(std::mem::take(&mut self.seen.is_in_block));
        self.end_short_section();
    }

    /// MTGO and Arena put the sideboard last, after a blank line. Moxfield puts the commander after that.
    fn place_last_block(&mut self, block: &[TextLine]) {
        let is_skipped = |line: &&TextLine| matches!(line.kind, LineKind::Remark | LineKind::Rule);
        let lines = block[..1].iter().chain(block[1..].iter().filter(|line| !is_skipped(line)));
        let Some(entries) = lines.map(TextLine::entries).collect::<Option<Vec<_>>>() else { return };
        let is_double_spaced =
            entries.len() == 1 && self.seen.blocks > 1 && self.seen.blocks == self.seen.card_lines;
        let entries: Vec<_> = entries.into_iter().flatten().filter(|entry| entry.section.is_none()).collect();
        if is_double_spaced || self.seen.blocks == 0 {
            return;
        }
        let lookup = self.list.lookup;
        let copies: u64 = entries.iter().map(|entry| entry.copies()).sum();
        let fits = |zone: Option<usize>| {
            let mut cards = entries.iter().filter_map(|entry| entry.card.as_ref().ok());
            zone.is_some_and(|zone| cards.any(|card| lookup.catalogue.zones_of(*card).contains(&zone)))
        };
        let headings = &lookup.headings;
        let is_main = [Section::Default, Section::Zone(headings.main_zone)].contains(&self.list.section);
        let assumption = if is_main && !self.has_sideboard && fits(headings.side_zone) {
            let is_larger = copies > self.seen.copies;
            let is_only_break = self.seen.blocks == 1;
            if !is_larger {
                self.begin(Section::Side(headings.side_zone));
            }
            match (is_larger, is_only_break) {
                (true, _) => {
                    Some("is larger than the rest of the deck, so it was not taken as the sideboard")
                }
                (false, false) => Some("was taken as the sideboard"),
                (false, true) => None,
            }
        } else if matches!(self.list.section, Section::Side(_)) && copies <= 2 && fits(headings.leader_zone) {
            self.begin(Section::Leader(headings.leader_zone));
            Some("follows the sideboard, so it was taken as the commander")
        } else {
            None
        };
        if let Some(assumption) = assumption {
            let message = format!("The last block has no heading, and {assumption}. A heading settles it.");
            self.list.report(block[0].number, block[0].text, "assumed_zone", message);
        }
    }

    /// Whether a line such as `Base (2)` or `24 Ships` is a heading with its total, and not copies of a card.
    fn is_known_heading(&mut self, line: &TextLine, as_card: &Entry, below: &[TextLine]) -> bool {
        let total = last_number(line.text);
        let group = Group::of(below);
        let adds_up = group.is_some_and(|group| Some(group.copies) == total);
        let counts_before = group.is_some_and(|group| group.count_style == CountStyle::Before);
        match as_card.count_style {
            // In a list that counts before the name, a number after it is a heading's.
            _ if !as_card.is_unknown() => counts_before && adds_up,
            CountStyle::BareAfter => adds_up || counts_before || !self.list.suggester.is_near_miss(as_card),
            _ => adds_up || (group.is_none() && total == Some(self.total)),
        }
    }

    /// Whether a line that is no card and no known heading stands and looks as a heading does.
    fn is_unknown_heading(&mut self, line: &TextLine, as_card: &Entry, below: &[TextLine]) -> bool {
        if as_card.is_counted() {
            return false;
        }
        let Some(group) = Group::of(below) else { return false };
        let is_framed = |rule| line.text.starts_with(rule) && line.text.ends_with(rule);
        let is_marked = line.text.ends_with(':')
            || ["==", "--", "**", "__"].into_iter().any(is_framed)
            || below[0].kind == LineKind::Rule;
        let opens_group = group.count_style != as_card.count_style
            && (line.follows_blank || self.total == 0 || last_number(line.text) == Some(group.copies));
        (is_marked || opens_group) && !self.list.suggester.is_near_miss(as_card)
    }
}

/// The run of cards right below a line.
#[derive(Clone, Copy)]
struct Group {
    copies: u64,
    /// Of the first.
    count_style: CountStyle,
}

impl Group {
    fn of(below: &[TextLine]) -> Option<Self> {
        let lines = below.iter().skip_while(|line| line.kind == LineKind::Rule);
        let mut entries = lines.map_while(TextLine::entries).flatten().peekable();
        let count_style = entries.peek()?.count_style;
        Some(Self { copies: entries.map(Entry::copies).sum(), count_style })
    }
}

fn last_number(text: &str) -> Option<u64> {
    text.rsplit(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
