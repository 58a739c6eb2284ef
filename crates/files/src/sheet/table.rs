//! A grid of cells under a header, from a text file or a workbook.

use std::borrow::Cow;

use super::cells::Cell;
use super::columns::Column;
use super::rows::RowReader;
use super::{Sheet, SheetError, Target};
use crate::syntax::delimited::{Malformed, records, unguarded};
use crate::syntax::quoted;

/// How many rows that are not blank may stand above the header.
const MAX_TITLE_ROWS: usize = 20;
const REQUIRED: [Column; 2] = [Column::Name, Column::Type];

/// A row that is not blank: its number, and the cells that are not, by their column from 0.
pub(super) type GridRow<'a> = (usize, Vec<(usize, Cell<'a>)>);

/// A cell's text without the apostrophe that keeps a spreadsheet from running it.
pub(super) fn text_cell(text: Cow<'_, str>) -> Cell<'_> {
    let bare = unguarded(&text);
    Cell::Text(if bare.len() < text.len() { bare.to_owned().into() } else { text })
}

pub(super) fn read_delimited(text: &str, target: Target) -> Result<Sheet, SheetError> {
    let grid = |delimiter| {
        records(text, delimiter).map(|record| match record {
            Ok(record) => {
                let cells = record.cells.into_iter().map(|(column, cell)| (column, text_cell(cell)));
                Ok((record.row, cells.collect()))
            }
            Err(error @ Malformed::Quote(_)) => Err(SheetError::Unreadable(error.to_string())),
            Err(error @ Malformed::TooWide(_)) => Err(SheetError::TooLarge(error.to_string())),
        })
    };
    let mut rows = RowReader::new(target);
    let headers =
        [b'|', b'\t', b';', b','].map(|delimiter| (Header::find(grid(delimiter), &rows), delimiter));
    // The last wins a tie, so a file with no header is refused for what is wrong with it as CSV.
    let best = headers.into_iter().max_by_key(|(header, _)| header.as_ref().ok().copied());
    let (header, delimiter) = best.ok_or_else(no_header)?;
    header?.read(grid(delimiter), &mut rows)?;
    rows.finish()
}

pub(super) fn no_header() -> SheetError {
    SheetError::Unreadable("The sheet has no header row with the columns `name` and `type`.".to_owned())
}

/// A row that may be the header. The likelier is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Header {
    required: usize,
    known: usize,
    row: usize,
}

impl Header {
    /// The first row with the required columns, or else the one that comes nearest.
    pub(super) fn find<'a>(
        grid: impl Iterator<Item = Result<GridRow<'a>, SheetError>>,
        rows: &RowReader,
    ) -> Result<Self, SheetError> {
        let mut best = None;
        for read in grid.take(MAX_TITLE_ROWS + 1) {
            let (row, cells) = read?;
            let known: Vec<_> =
                cells.iter().filter_map(|(_, cell)| rows.columns.find(&cell.clean().ok()?)).collect();
            let required = REQUIRED.iter().filter(|column| known.contains(column)).count();
            let header = Self { required, known: known.len(), row };
            if header.is_complete() {
                return Ok(header);
            }
            best = best.max(Some(header).filter(|_| !known.is_empty()));
        }
        best.ok_or_else(no_header)
    }

    pub(super) fn is_complete(self) -> bool {
        self.required == REQUIRED.len()
    }

    /// Reads the grid in which this was found, from its start.
    pub(super) fn read<'a>(
        self,
        grid: impl Iterator<Item = Result<GridRow<'a>, SheetError>>,
        rows: &mut RowReader,
    ) -> Result<(), SheetError> {
        let mut slots = Vec::new();
        let mut missing = Vec::new();
        for read in grid {
            let (row, cells) = read?;
            if row < self.row && cells.len() > 2 {
                let message =
                    || format!("This row is above the header in row {}, and is not read.", self.row);
                rows.warnings.add(row, "", message);
            } else if row == self.row {
                slots = read_header(row, &cells, rows);
                missing.extend(REQUIRED.into_iter().filter(|column| !slots.contains(&Slot::Read(*column))));
                for column in &missing {
                    let name = rows.columns.word(*column);
                    rows.faults.add(row, name, || format!("The sheet needs a column `{name}`."));
                }
            } else if row > self.row {
                let cells = cells.into_iter().filter_map(|(index, cell)| match slots.get(index) {
                    Some(Slot::Read(column)) => Some((*column, cell)),
                    Some(Slot::Refused) => None,
                    Some(Slot::Unheaded) | None => {
                        rows.faults.add(row, &column_letters(index), || unheaded_message(&cell));
                        None
                    }
                });
                let cells: Vec<_> = cells.collect();
                rows.add(row, &cells, &missing)?;
            }
        }
        Ok(())
    }
}

/// What becomes of the cells in one column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Slot {
    Read(Column),
    /// Its header has been reported.
    Refused,
    Unheaded,
}

fn read_header(row: usize, cells: &[(usize, Cell)], rows: &mut RowReader) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (index, cell) in cells {
        slots.resize(*index, Slot::Unheaded);
        let header = cell.clean().unwrap_or_else(|_| column_letters(*index).into());
        slots.push(match rows.columns.find(&header) {
            Some(column) if !slots.contains(&Slot::Read(column)) => Slot::Read(column),
            known => {
                rows.faults.add(row, &header, || match known {
                    Some(_) => "This column comes twice.".to_owned(),
                    None => rows.columns.refusal("column", &header),
                });
                Slot::Refused
            }
        });
    }
    slots
}

fn unheaded_message(cell: &Cell) -> String {
    let text = quoted(&cell.clean().unwrap_or_default());
    format!(
        "{text} is in a column with no header. In CSV, put quotes around a cell that holds the separator."
    )
}

/// A column as a spreadsheet names it.
fn column_letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.to_string() } else { format!("{}{last}", column_letters(index / 26 - 1)) }
}
