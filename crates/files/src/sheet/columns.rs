//! What a sheet's headers stand for.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use quarterdeck_cards::catalogue::System;
use quarterdeck_cards::text::fold;

use super::{MAX_COLUMNS, Target};
use crate::syntax::excerpt;

/// Longer headers are cut to this many characters.
const MAX_HEADER_LENGTH: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Column {
    Id,
    Name,
    Type,
    Number,
    Text,
    Effects,
    ImageUrl,
    DeckRules,
    Formerly,
    Rulings,
    BackName,
    BackType,
    BackText,
    /// By its place among the system's.
    Attribute(usize),
    BackAttribute(usize),
}

/// No attribute can have one of these names.
const RESERVED: [(&str, Column); 7] = [
    ("id", Column::Id),
    ("name", Column::Name),
    ("type", Column::Type),
    ("number", Column::Number),
    ("text", Column::Text),
    ("effects", Column::Effects),
    ("image_url", Column::ImageUrl),
];

/// A system's own attribute of one of these names wins.
const OVERRIDABLE: [(&str, Column); 6] = [
    ("deck_rules", Column::DeckRules),
    ("formerly", Column::Formerly),
    ("rulings", Column::Rulings),
    ("back_name", Column::BackName),
    ("back_type", Column::BackType),
    ("back_text", Column::BackText),
];

/// Other headers for a column, which count where the sheet has no better one.
const SYNONYMS: [(&str, Column); 10] = [
    ("title", Column::Name),
    ("card name", Column::Name),
    ("card title", Column::Name),
    ("card type", Column::Type),
    ("card id", Column::Id),
    ("card number", Column::Number),
    ("collector number", Column::Number),
    ("card text", Column::Text),
    ("rules text", Column::Text),
    ("former name", Column::Formerly),
];

impl Column {
    /// The name of a column that every system has; empty for an attribute.
    pub(super) fn fixed_name(self) -> &'static str {
        RESERVED.iter().chain(&OVERRIDABLE).find(|(_, column)| *column == self).map_or("", |(name, _)| name)
    }

    /// Whether a header with this name is read as a column that every system has.
    pub(super) fn is_fixed(name: &str) -> bool {
        RESERVED.iter().chain(&OVERRIDABLE).any(|(fixed, _)| letters(fixed) == letters(name))
    }
}

/// The top of one column.
#[derive(Debug, Clone)]
pub(super) struct Heading {
    /// From 0.
    pub(super) index: usize,
    /// Empty for a column with no header.
    pub(super) text: String,
    /// Tells it from the sheet's others: `Icon (2)` for a second `Icon`, and `Column G` for no header.
    pub(super) label: String,
}

impl Heading {
    pub(super) fn blank(index: usize) -> Self {
        Self { index, text: String::new(), label: format!("Column {}", column_letters(index)) }
    }

    /// Headings for a row's texts, each with its index.
    pub(super) fn row<'a>(texts: impl Iterator<Item = (usize, Cow<'a, str>)>) -> Vec<Self> {
        let mut seen = HashMap::<String, usize>::new();
        let heading = |(index, text): (usize, Cow<str>)| {
            let text = excerpt(&text, MAX_HEADER_LENGTH).replace('\t', " ");
            let count = seen.entry(fold(&text)).and_modify(|count| *count += 1).or_insert(1);
            let label = if *count == 1 { text.clone() } else { format!("{text} ({count})") };
            if fold(&text).is_empty() { Self::blank(index) } else { Self { index, text, label } }
        };
        texts.map(heading).collect()
    }
}

/// A column as a spreadsheet names it.
pub(super) fn column_letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.to_string() } else { format!("{}{last}", column_letters(index / 26 - 1)) }
}

/// What becomes of the cells under one heading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Read(Column),
    /// The designer has said to leave it out.
    Ignored,
    Unknown,
    /// Probably a misspelling of this column.
    NearMiss(Column),
    Repeated,
}

/// How a heading came to name a column, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Mapped,
    Name,
    Synonym,
}

/// The columns of one system.
pub(super) struct Columns {
    names: Vec<(String, Column)>,
    /// By folded name, and by [`letters`] of a name, label or synonym.
    spellings: HashMap<String, (Match, Column)>,
    /// By folded label. `None` leaves the column out.
    mapped: HashMap<String, Option<Column>>,
    /// The indexes of the columns that are mapped by their letter.
    mapped_blanks: Vec<usize>,
    has_effects: bool,
}

/// `estvalue` for `est. value`.
pub(super) fn letters(folded: &str) -> String {
    folded.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

impl Columns {
    pub(super) fn of(target: &Target) -> Self {
        let system = target.system;
        let names = names_in(system);
        let mut spellings = HashMap::new();
        let exact = names.iter().map(|(name, column)| (name.clone(), (Match::Name, *column)));
        let loose = names.iter().map(|(name, column)| (letters(name), (Match::Name, *column)));
        let labels = system.attributes.keys().enumerate().filter_map(|(index, name)| {
            Some((system.field(name).label.as_deref()?, Column::Attribute(index)))
        });
        let synonyms =
            labels.chain(SYNONYMS).map(|(text, column)| (letters(&fold(text)), (Match::Synonym, column)));
        for (spelling, meaning) in exact.chain(loose).chain(synonyms).filter(|(text, _)| !text.is_empty()) {
            spellings.entry(spelling).or_insert(meaning);
        }

        let named = |name: &str| names.iter().find(|(known, _)| known == name).map(|(_, column)| *column);
        let maps = system.sheet.columns.iter().chain(target.columns.into_iter().flatten());
        let mapped: HashMap<_, _> = maps.map(|(header, name)| (fold(header), named(name))).collect();
        let is_mapped = |index: &usize| mapped.contains_key(&fold(&Heading::blank(*index).label));
        let mapped_blanks = (0..MAX_COLUMNS).filter(is_mapped).collect();
        Self { names, spellings, mapped, mapped_blanks, has_effects: target.game.is_some() }
    }

    pub(super) fn name(&self, column: Column) -> &str {
        self.names.iter().find(|(_, other)| *other == column).map_or("", |(name, _)| name)
    }

    pub(super) fn named(&self, name: &str) -> Option<Column> {
        self.names.iter().find(|(known, _)| known == name).map(|(_, column)| *column)
    }

    /// A header that is read as the column of this name, whatever the designer has mapped.
    pub(super) fn header_for(&self, name: &str) -> String {
        let mut header = name.to_owned();
        while self.mapped.get(&header).is_some_and(|column| *column != self.named(name)) {
            header.push('_');
        }
        header
    }

    /// Adds the columns that have no header but are mapped.
    pub(super) fn with_mapped_blanks(&self, mut headings: Vec<Heading>) -> Vec<Heading> {
        let headed: HashSet<_> = headings.iter().map(|heading| heading.index).collect();
        let blanks = self.mapped_blanks.iter().filter(|index| !headed.contains(index));
        headings.extend(blanks.map(|index| Heading::blank(*index)));
        headings
    }

    /// The column that a heading names, whatever the sheet's other headings.
    pub(super) fn find(&self, heading: &Heading) -> Option<Column> {
        self.matched(heading)?.1
    }

    fn matched(&self, heading: &Heading) -> Option<(Match, Option<Column>)> {
        if let Some(column) = self.mapped.get(&fold(&heading.label)) {
            return Some((Match::Mapped, *column));
        }
        let folded = fold(&heading.text);
        let (how, column) = self.spellings.get(&folded).or_else(|| self.spellings.get(&letters(&folded)))?;
        Some((*how, Some(*column)))
    }

    /// A reading for each heading of a sheet.
    pub(super) fn read(&self, headings: &[Heading]) -> Vec<Reading> {
        let matches: Vec<_> = headings.iter().map(|heading| self.matched(heading)).collect();
        // For each column, its surest match and the first place that has it.
        let mut winners = HashMap::<Column, (Match, usize)>::new();
        for (place, found) in matches.iter().enumerate() {
            if let Some((how, Some(column))) = *found {
                let winner = winners.entry(column).or_insert((how, place));
                *winner = (how, place).min(*winner);
            }
        }
        let reading = |(place, found): (usize, &Option<(Match, Option<Column>)>)| match *found {
            Some((_, None)) => Reading::Ignored,
            Some((how, Some(column))) => match winners[&column] {
                (_, winner) if winner == place => Reading::Read(column),
                (surest, _) if surest == how && how != Match::Synonym => Reading::Repeated,
                _ => Reading::Unknown,
            },
            None => self
                .near_miss(&headings[place].text, |column| winners.contains_key(&column))
                .map_or(Reading::Unknown, Reading::NearMiss),
        };
        matches.iter().enumerate().map(reading).collect()
    }

    /// The column that a header misspells, or an attribute that the sheet lacks and the header holds or shortens.
    /// Skipping such a column would silently empty it on every card.
    fn near_miss(&self, header: &str, is_in_sheet: impl Fn(Column) -> bool) -> Option<Column> {
        let folded = fold(header);
        let header = letters(&folded);
        let usable = || {
            self.names.iter().filter(|(_, column)| match column {
                Column::Effects => self.has_effects,
                Column::BackAttribute(_) => is_in_sheet(Column::BackName),
                _ => true,
            })
        };
        let misspelt = usable().filter_map(|(name, column)| {
            let name = letters(name);
            let tolerance = match name.len().min(header.chars().count()) {
                0..=2 => 0,
                3..=6 => 1,
                _ => 2,
            };
            let distance = strsim::osa_distance(&header, &name);
            (distance <= tolerance).then_some((distance, *column))
        });
        let words: Vec<_> = folded.split(|letter: char| !letter.is_alphanumeric()).collect();
        let is_related = |(name, column): &&(String, Column)| {
            matches!(column, Column::Attribute(_))
                && !is_in_sheet(*column)
                && (words.contains(&name.as_str()) || (header.len() > 2 && name.starts_with(&header)))
        };
        let nearest = misspelt.min_by_key(|(distance, _)| *distance).map(|(_, column)| column);
        nearest.or_else(|| usable().find(is_related).map(|(_, column)| *column))
    }
}

fn names_in(system: &System) -> Vec<(String, Column)> {
    let owned = |(name, column): (&str, Column)| (name.to_owned(), column);
    let attributes = || system.attributes.keys().enumerate();
    let mut names: Vec<_> = RESERVED.map(owned).into();
    names.extend(attributes().map(|(index, name)| (name.clone(), Column::Attribute(index))));

    let taken: HashSet<_> = names.iter().map(|(name, _)| letters(name)).collect();
    let shared = attributes().filter(|(_, name)| !system.field(name).per_printing);
    let on_back = shared.map(|(index, name)| (format!("back_{name}"), Column::BackAttribute(index)));
    names.extend(
        OVERRIDABLE.map(owned).into_iter().chain(on_back).filter(|(name, _)| !taken.contains(&letters(name))),
    );
    names
}

#[cfg(test)]
mod tests {
    use quarterdeck_cards::catalogue::SheetLayout;

    #[test]
    fn a_layout_can_name_exactly_the_columns_that_are_read() {
        let read = super::RESERVED.iter().chain(&super::OVERRIDABLE).map(|(name, _)| *name);
        assert_eq!(Vec::from_iter(read), SheetLayout::COLUMNS);
    }
}
