//! A grid of cells under a header, from a text file or a workbook.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use super::cells::Cell;
use super::columns::{Column, Heading, Reading, column_letters};
use super::rows::RowReader;
use super::{Sheet, SheetError, Target};
use crate::syntax::delimited::{Malformed, records, unguarded};
use crate::syntax::quoted;

/// How many rows that are not blank may stand above the header.
pub(super) const MAX_TITLE_ROWS: usize = 20;
/// The last wins a tie, so a file with no header is refused for what is wrong with it as CSV.
pub(super) const DELIMITERS: [u8; 4] = *b"|\t;,";

/// A row that is not blank.
#[derive(Debug)]
pub(super) struct GridRow<'a> {
    pub(super) number: usize,
    /// The cells that are not blank, by their column from 0.
    pub(super) cells: Vec<(usize, Cell<'a>)>,
    /// How many columns it has, blank ones included.
    pub(super) width: usize,
}

impl GridRow<'_> {
    /// The row as a header.
    pub(super) fn headings(&self) -> Vec<Heading> {
        Heading::row(self.cells.iter().map(|(index, cell)| (*index, cell.clean().unwrap_or_default())))
    }

    /// Whether it is the header again, as in tables that were pasted one below another.
    pub(super) fn repeats(&self, header: &Self) -> bool {
        let is_same = |(own, other): (&(usize, Cell), &(usize, Cell))| {
            own.0 == other.0 && own.1.clean() == other.1.clean()
        };
        self.cells.len() > 1
            && self.cells.len() == header.cells.len()
            && self.cells.iter().zip(&header.cells).all(is_same)
    }
}

pub(super) trait Grid<'a>: Iterator<Item = Result<GridRow<'a>, SheetError>> {}
impl<'a, T: Iterator<Item = Result<GridRow<'a>, SheetError>>> Grid<'a> for T {}

/// A cell's text without the apostrophe that keeps a spreadsheet from running it.
pub(super) fn text_cell(text: Cow<'_, str>) -> Cell<'_> {
    let bare = unguarded(&text);
    Cell::Text(if bare.len() < text.len() { bare.to_owned().into() } else { text })
}

pub(super) fn delimited(text: &str, delimiter: u8) -> impl Grid<'_> {
    records(text, delimiter).map(|record| match record {
        Ok(record) => {
            let cells = record.cells.into_iter().map(|(column, cell)| (column, text_cell(cell)));
            Ok(GridRow { number: record.row, cells: cells.collect(), width: record.width })
        }
        Err(error @ Malformed::Quote(_)) => Err(SheetError::Unreadable(error.to_string())),
        Err(error @ Malformed::TooWide(_)) => Err(SheetError::TooLarge(error.to_string())),
    })
}

pub(super) fn read_delimited(text: &str, target: Target) -> Result<Sheet, SheetError> {
    let mut rows = RowReader::new(target);
    let headers = DELIMITERS.map(|delimiter| (Header::find(delimited(text, delimiter), &rows), delimiter));
    let best = headers.into_iter().max_by_key(|(header, _)| header.clone().ok().flatten());
    let (header, delimiter) = best.ok_or_else(no_header)?;
    header?.ok_or_else(no_header)?.read(delimited(text, delimiter), &mut rows)?;
    rows.finish()
}

pub(super) fn no_header() -> SheetError {
    SheetError::Unreadable("The sheet has no header row with a column `name` or `title`.".to_owned())
}

/// A row that may be the header. The likelier is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Header {
    /// Whether it has the required columns.
    pub(super) is_complete: bool,
    known: usize,
    filled: usize,
    width: usize,
    row: Reverse<usize>,
}

impl Header {
    /// The first row with a name and a type, or else the one that comes nearest.
    pub(super) fn find<'a>(grid: impl Grid<'a>, rows: &RowReader) -> Result<Option<Self>, SheetError> {
        let mut best = None::<Self>;
        for read in grid.take(MAX_TITLE_ROWS + 1) {
            let row = match read {
                Ok(row) => row,
                // Reading the rows will meet the error again.
                Err(_) if best.is_some_and(|header| header.is_complete) => break,
                Err(error) => return Err(error),
            };
            let headings = rows.columns.with_mapped_blanks(row.headings());
            let mut known = Vec::new();
            for column in headings.iter().filter_map(|heading| rows.columns.find(heading)) {
                known.extend((!known.contains(&column)).then_some(column));
            }
            let header = Self {
                is_complete: rows.required().iter().all(|column| known.contains(column)),
                known: known.len(),
                filled: row.cells.len(),
                width: row.width,
                row: Reverse(row.number),
            };
            if known.contains(&Column::Name) && known.contains(&Column::Type) {
                return Ok(Some(header));
            }
            let is_better =
                best.is_none_or(|best| (best.is_complete, best.known) < (header.is_complete, header.known));
            if is_better && !known.is_empty() {
                best = Some(header);
            }
        }
        Ok(best)
    }

    /// Reads the grid in which this was found, from its start.
    pub(super) fn read<'a>(self, grid: impl Grid<'a>, rows: &mut RowReader) -> Result<(), SheetError> {
        let mut body = None::<Body>;
        for read in grid {
            let row = read?;
            match &mut body {
                Some(body) => body.take(row, rows)?,
                None if row.number == self.row.0 => body = Some(Body::under(row, rows)),
                None if row.cells.len() > 2 => {
                    let message =
                        || format!("This row is above the header in row {}, and is not read.", self.row.0);
                    rows.warnings.add(&rows.place(row.number), "", message);
                }
                None => {}
            }
        }
        Ok(())
    }
}

/// The rows under a header.
struct Body<'a> {
    header: GridRow<'a>,
    /// By the column's index.
    readings: HashMap<usize, Reading>,
    /// The required columns that the header lacks.
    missing: Vec<Column>,
}

impl<'a> Body<'a> {
    fn under(header: GridRow<'a>, rows: &mut RowReader) -> Self {
        let headings = rows.columns.with_mapped_blanks(header.headings());
        let readings = rows.columns.read(&headings);
        for (heading, reading) in headings.iter().zip(&readings) {
            rows.report_heading(header.number, heading, *reading);
        }
        let required = rows.required().iter().copied();
        let missing: Vec<_> = required.filter(|column| !readings.contains(&Reading::Read(*column))).collect();
        for name in missing.iter().map(|column| column.fixed_name()) {
            rows.faults
                .add(&rows.place(header.number), name, || format!("The sheet needs a column `{name}`."));
        }
        Self {
            header,
            readings: headings.iter().map(|heading| heading.index).zip(readings).collect(),
            missing,
        }
    }

    fn take(&mut self, row: GridRow, rows: &mut RowReader) -> Result<(), SheetError> {
        if row.repeats(&self.header) {
            return Ok(());
        }
        let mut cells = Vec::with_capacity(row.cells.len());
        for (index, cell) in row.cells {
            match self.readings.get(&index) {
                Some(Reading::Read(column)) => cells.push((*column, cell)),
                Some(_) => {}
                None if index < self.header.width => {
                    self.readings.insert(index, Reading::Unknown);
                    rows.report_heading(row.number, &Heading::blank(index), Reading::Unknown);
                }
                None => rows
                    .faults
                    .add(&rows.place(row.number), &column_letters(index), || overflow_message(&cell)),
            }
        }
        // A row with nothing but skipped columns, such as a note in the margin, is no card.
        if cells.is_empty() { Ok(()) } else { rows.add(row.number, &cells, &self.missing) }
    }
}

fn overflow_message(cell: &Cell) -> String {
    let text = quoted(&cell.clean().unwrap_or_default());
    format!(
        "{text} is in a column with no header. In CSV, put quotes around a cell that holds the separator."
    )
}
