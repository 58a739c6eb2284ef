//! A list in CSV, or any table with a header.

use super::{LineKind, text};
use crate::import::builder::ListBuilder;
use crate::import::entry::{Entry, Fault};
use crate::import::{CardLookup, Field, Fields, ImportError};
use crate::syntax::delimited::{Record, records, unguarded};
use crate::syntax::encoding::LineNumbers;

/// How many rows that are not blank may stand above the header.
const MAX_TITLE_ROWS: usize = 20;

pub(super) struct Table<'t> {
    file: &'t str,
    delimiter: u8,
    header: Record<'t>,
    /// The known columns, each with its place.
    columns: Vec<(usize, Field)>,
}

impl<'t> Table<'t> {
    pub(super) fn find(file: &'t str, lookup: &CardLookup) -> Option<Self> {
        [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
            let mut rows = records(file, delimiter).map_while(Result::ok).take(MAX_TITLE_ROWS + 1);
            rows.find_map(|header| {
                let columns = header_columns(&header, lookup)?;
                Some(Self { file, delimiter, header, columns })
            })
        })
    }

    pub(super) fn read(self, list: &mut ListBuilder) -> Result<(), ImportError> {
        let lines = LineNumbers::new(self.file);
        text::read_opening(&self.file[..self.header.offset], true, list)?;
        if let Some(doubt) = self.doubt_about_count() {
            list.report(lines.at(self.header.offset), self.header.source, "invalid_count", doubt);
        }
        for record in records(self.file, self.delimiter) {
            let record = record.map_err(|error| ImportError::Unreadable(error.to_string()))?;
            if record.row > self.header.row {
                self.read_row(&record, lines.at(record.offset), list)?;
            }
        }
        Ok(())
    }

    fn count_columns(&self) -> usize {
        self.columns.iter().filter(|(_, field)| *field == Field::Count).count()
    }

    fn doubt_about_count(&self) -> Option<&'static str> {
        match self.count_columns() {
            0 if self.columns.len() < self.header.cells.len() => {
                Some("No column is headed `count`, so each row is read as one copy.")
            }
            0 | 1 => None,
            _ => Some("Several columns could be the count, and the first is read."),
        }
    }

    fn read_row(&self, record: &Record, line: usize, list: &mut ListBuilder) -> Result<(), ImportError> {
        let fields = self.fields_of(record);
        if let Some(name) = fields.get(&Field::DeckName) {
            list.set_name(name);
        }
        let has_count = fields.get(&Field::Count).is_some();
        let mut entry = list.lookup.read_fields(&fields);
        if self.count_columns() > 0 && !has_count {
            entry.count = Err(Fault::UnclearCount("The row's count is empty."));
        }
        let last_column = |record: &Record| record.cells.last().map(|(column, _)| *column);
        if last_column(record) > last_column(&self.header) {
            entry = Entry::unreadable(
                "The row has more cells than the header. Put quotes around a name with a comma.",
            );
        }
        if entry.card.is_ok() && entry.count.is_ok() {
            return list.add(line, record.source, entry);
        }
        // A table may also hold rows for headings, totals and comments.
        match LineKind::of(record.source, list.lookup) {
            LineKind::Heading(heading) if !heading.is_type || !has_count => {
                if heading.section.is_some() || list.section.is_short() {
                    list.section = heading.section.unwrap_or_default();
                }
                Ok(())
            }
            LineKind::Rule => Ok(()),
            LineKind::Remark if record.cells.len() == 1 => Ok(()),
            _ => list.add(line, record.source, entry),
        }
    }

    fn fields_of(&self, record: &Record) -> Fields {
        let labelled = record.cells.iter().filter_map(|(column, cell)| {
            let (_, field) = self.columns.iter().find(|(known, _)| known == column)?;
            Some((field.clone(), unguarded(cell)))
        });
        labelled.collect()
    }
}

/// The known columns of a header: one that names the cards, and at least one more.
fn header_columns(row: &Record, lookup: &CardLookup) -> Option<Vec<(usize, Field)>> {
    if row.cells.len() < 2 {
        return None;
    }
    let known = row.cells.iter().filter_map(|(column, cell)| Some((*column, lookup.field(cell)?)));
    let mut columns: Vec<_> = known.collect();
    let names_cards = columns.iter().any(|(_, field)| matches!(field, Field::Name | Field::Card | Field::Id));
    // Beside the name alone, `Number` is how many.
    if let [(_, number @ Field::Number), _] | [_, (_, number @ Field::Number)] = &mut columns[..] {
        *number = Field::Count;
    }
    let is_text = || matches!(LineKind::of(row.source, lookup), LineKind::Cards(_) | LineKind::DeckName(_));
    (names_cards && columns.len() > 1 && !is_text()).then_some(columns)
}
