//! A list in CSV, or any table with a header.

use super::draft::Draft;
use super::fields::{Field, Fields};
use super::line::Fault;
use super::{ImportError, Meaning, Names, text};
use crate::syntax::delimited::{Record, records, unguarded};
use crate::syntax::encoding::LineNumbers;

/// How many rows that are not blank may stand above the header.
const MAX_TITLE_ROWS: usize = 20;

pub(super) struct Table<'t> {
    text: &'t str,
    delimiter: char,
    header: Record<'t>,
    columns: Vec<(usize, Field)>,
}

impl<'t> Table<'t> {
    /// Looks for a header: a column that names the cards, and at least one more that is known.
    pub(super) fn find(text: &'t str, names: &Names) -> Option<Self> {
        [',', ';', '\t', '|'].into_iter().find_map(|delimiter| {
            records(text, delimiter).map_while(Result::ok).take(MAX_TITLE_ROWS + 1).find_map(|header| {
                let known =
                    header.cells.iter().filter_map(|(column, cell)| Some((*column, Field::of(cell)?)));
                let mut columns: Vec<_> = known.collect();
                let has = |wanted| columns.iter().any(|(_, field)| *field == wanted);
                let names_cards = has(Field::Name) || has(Field::Card) || has(Field::Id);
                if let [(_, number @ Field::Number), _] | [_, (_, number @ Field::Number)] = &mut columns[..]
                {
                    // Beside the name alone, `Number` is how many.
                    *number = Field::Count;
                }
                let is_text = || matches!(names.meaning(header.source), Meaning::Cards(_) | Meaning::Name(_));
                (names_cards && columns.len() > 1 && !is_text()).then_some(Self {
                    text,
                    delimiter,
                    header,
                    columns,
                })
            })
        })
    }

    pub(super) fn read(self, draft: &mut Draft) -> Result<(), ImportError> {
        let lines = LineNumbers::new(self.text);
        text::read_part(&self.text[..self.header.offset], true, draft)?;
        let count_columns = self.columns.iter().filter(|(_, field)| *field == Field::Count).count();
        let doubt = match count_columns {
            0 if self.columns.len() < self.header.cells.len() => {
                Some("No column is headed `count`, so each row is read as one copy.")
            }
            0 | 1 => None,
            _ => Some("Several columns could be the count, and the first is read."),
        };
        if let Some(doubt) = doubt {
            draft.add(lines.at(self.header.offset), self.header.source, Err(Fault::UnclearCount(doubt)))?;
        }
        let width = self.header.cells.last().map_or(0, |(column, _)| *column);
        for record in records(self.text, self.delimiter) {
            let record = record.map_err(|error| ImportError::Unreadable(error.to_string()))?;
            if record.row <= self.header.row {
                continue;
            }
            let fields = self.fields(&record);
            if let Some(name) = fields.get(Field::DeckName) {
                draft.name(name);
            }
            let mut read = draft.names.entry(&fields);
            if read.is_ok() && count_columns > 0 && fields.get(Field::Count).is_none() {
                read = Err(Fault::UnclearCount("The row's count is empty."));
            }
            if record.cells.iter().any(|(column, _)| *column > width) {
                let cause = "The row has more cells than the header. Put quotes around a name with a comma.";
                read = Err(Fault::Unreadable(cause.to_owned()));
            }
            match read.is_err().then(|| draft.names.meaning(record.source)) {
                Some(Meaning::Heading(heading)) if !heading.is_type || fields.get(Field::Count).is_none() => {
                    draft.section = heading.section.unwrap_or(draft.section.clone());
                }
                Some(Meaning::Remark | Meaning::Underline)
                    if record.cells.len() == 1 || !record.source.contains(char::is_alphanumeric) => {}
                _ => draft.add_asked(
                    lines.at(record.offset),
                    record.source,
                    read,
                    draft.names.asked_in(&fields),
                )?,
            }
        }
        Ok(())
    }

    fn fields(&self, record: &Record) -> Fields {
        let labelled = record.cells.iter().filter_map(|(column, cell)| {
            let (_, field) = self.columns.iter().find(|(known, _)| known == column)?;
            Some((*field, unguarded(cell).to_owned()))
        });
        labelled.collect()
    }
}
