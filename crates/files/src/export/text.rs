//! A deck as lines of text: our own, Arena's and Forge's.
//!
//! Each card takes the plainest spelling that the importer reads back as meant.

use quarterdeck_cards::text::MAX_NAME_LENGTH;

use super::ExportedLine;
use crate::import::{CardLookup, Entry, LineKind, Section};
use crate::syntax::excerpt;

/// The three parts that Arena and Forge give a deck.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Board {
    Commander,
    Main,
    Sideboard,
}

impl Board {
    fn of(line: &ExportedLine, lookup: &CardLookup) -> Self {
        match line.pile {
            zone if zone == lookup.headings.main_zone => Self::Main,
            zone if Some(zone) == lookup.headings.leader_zone => Self::Commander,
            _ => Self::Sideboard,
        }
    }
}

pub(super) fn plain(deck_name: &str, lines: &[ExportedLine], lookup: &CardLookup) -> String {
    let mut text = Text::new(lookup);
    let titles =
        ["//", "#"].map(|comment| format!("{comment} Name: {}", excerpt(deck_name, MAX_NAME_LENGTH)));
    text.lines.extend(
        titles.into_iter().find(|title| matches!(LineKind::of(title, lookup), LineKind::DeckName(_))),
    );
    for pile in lines.chunk_by(|left, right| left.pile == right.pile) {
        let zone = &lookup.catalogue.system().zones[pile[0].pile];
        let total: u32 = pile.iter().map(|line| line.count).sum();
        text.add_heading(format!("// {zone} ({total})"));
        pile.iter().for_each(|line| text.add_card(line, None));
    }
    text.finish()
}

pub(super) fn arena(deck_name: &str, lines: &[ExportedLine], lookup: &CardLookup) -> String {
    let mut text = Text::new(lookup);
    if !deck_name.is_empty() {
        text.lines.extend(["About".to_owned(), format!("Name {}", excerpt(deck_name, MAX_NAME_LENGTH))]);
    }
    for (board, heading) in
        [(Board::Commander, "Commander"), (Board::Main, "Deck"), (Board::Sideboard, "Sideboard")]
    {
        for (index, line) in lines.iter().filter(|line| Board::of(line, lookup) == board).enumerate() {
            // The colon tells the heading from a card of that name.
            if index == 0 && !text.add_heading(heading.to_owned()) {
                text.add_heading(format!("{heading}:"));
            }
            let printing = line.printing.map(|printing| {
                let number = printing.number.as_deref().unwrap_or_default();
                format!(" ({}) {number}", printing.set.to_uppercase()).trim_end().to_owned()
            });
            text.add_card(line, printing);
        }
    }
    text.finish()
}

pub(super) fn forge(deck_name: &str, lines: &[ExportedLine], lookup: &CardLookup) -> String {
    let mut file = format!("[metadata]\nName={}\n", excerpt(deck_name, MAX_NAME_LENGTH));
    for (board, heading) in
        [(Board::Commander, "Commander"), (Board::Main, "Main"), (Board::Sideboard, "Sideboard")]
    {
        let section =
            lookup.headings.find(heading).and_then(|heading| heading.section.clone()).unwrap_or_default();
        for (index, line) in lines.iter().filter(|line| Board::of(line, lookup) == board).enumerate() {
            if index == 0 {
                file += &format!("[{heading}]\n");
            }
            let printing = line.printing.map(|printing| format!("|{}", printing.set.to_uppercase()));
            file += &spell(line, printing, &section, lookup, |text| Some(lookup.read_line(text)));
            file.push('\n');
        }
    }
    file
}

/// Plain text being written, with the section that its reader will be in.
struct Text<'a> {
    lookup: &'a CardLookup<'a>,
    lines: Vec<String>,
    section: Section,
}

impl<'a> Text<'a> {
    fn new(lookup: &'a CardLookup<'a>) -> Self {
        Self { lookup, lines: Vec::new(), section: Section::Default }
    }

    /// Adds a heading if it reads back as one, and says whether it does.
    fn add_heading(&mut self, heading: String) -> bool {
        let LineKind::Heading(read) = LineKind::of(&heading, self.lookup) else { return false };
        let Some(section) =
            read.section.filter(|section| !matches!(section, Section::Maybe | Section::Tokens))
        else {
            return false;
        };
        self.section = section;
        self.lines.extend((!self.lines.is_empty()).then(String::new));
        self.lines.push(heading);
        true
    }

    fn add_card(&mut self, line: &ExportedLine, printing: Option<String>) {
        let read = |text: &str| match LineKind::of(text, self.lookup) {
            LineKind::Cards(mut cards) if cards.len() == 1 => cards.pop().map(|(_, entry)| entry),
            _ => None,
        };
        self.lines.push(spell(line, printing, &self.section, self.lookup, read));
    }

    fn finish(self) -> String {
        self.lines.into_iter().map(|line| line + "\n").collect()
    }
}

/// The first spelling that `read` takes for the same copies in the same zone.
fn spell(
    line: &ExportedLine,
    printing: Option<String>,
    section: &Section,
    lookup: &CardLookup,
    read: impl Fn(&str) -> Option<Entry>,
) -> String {
    let count = line.count;
    let id = excerpt(line.id.as_str(), 400);
    let Some((index, card)) = line.card else { return format!("{count} {id}") };
    let name = &card.face.name;
    let labels = [
        printing.filter(|_| card.id.author().is_none()).map(|printing| format!("{name}{printing}")),
        (!lookup.needs_id(index)).then(|| name.clone()),
        Some(format!("{name} [{id}]")),
        Some(id.clone()),
    ];
    let zone = line.zone.as_ref().unwrap_or(&lookup.catalogue.system().zones[line.pile]);
    let zone_note = format!(" [zone: {}]", excerpt(zone, MAX_NAME_LENGTH));
    let mut spellings = labels.into_iter().flatten().flat_map(|label| {
        [("", ""), ("x", ""), ("", &zone_note), ("x", &zone_note)]
            .map(|(sign, note)| format!("{count}{sign} {label}{note}"))
    });
    let is_read_back = |text: &String| {
        read(text).is_some_and(|entry| {
            let section = entry.section.as_ref().unwrap_or(section);
            entry.card == Ok(index) && entry.count == Ok(count) && line.lands_in_its_zone(section, lookup)
        })
    };
    spellings.find(is_read_back).unwrap_or_else(|| format!("{count} {id}{zone_note}"))
}
