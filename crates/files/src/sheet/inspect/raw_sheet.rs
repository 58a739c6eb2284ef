//! A sheet's values by column, read with no system to go by.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use quarterdeck_cards::text::fold;

use super::roles::is_name_header;
use crate::sheet::cells::Cell;
use crate::sheet::columns::Heading;
use crate::sheet::table::{DELIMITERS, Grid, GridRow, MAX_TITLE_ROWS, delimited};
use crate::sheet::workbook::Workbook;
use crate::sheet::{
    ALL_WORKSHEETS, File, MAX_COLUMNS, MAX_ROWS, MAX_VALUES, SheetError, json, too_many_rows,
    too_many_values, totals,
};
use crate::syntax::whole_number;
use crate::{Charset, syntax};

/// Room for the cells that are no attribute values, such as names.
const MAX_CELLS: usize = MAX_VALUES + 8 * MAX_ROWS;

#[derive(Default)]
pub(super) struct RawSheet {
    /// Worksheets share the columns that have one label.
    pub(super) columns: Vec<RawColumn>,
    /// One for each worksheet that was read, or one for any other file.
    pub(super) tables: Vec<RawTable>,
    pub(super) rows: Vec<RawRow>,
    pub(super) worksheets: Vec<String>,
    pub(super) worksheet: Option<String>,
    /// Indexes into `columns`, by folded label.
    labels: HashMap<String, usize>,
    cells_seen: usize,
}

#[derive(Default)]
pub(super) struct RawColumn {
    /// Its place in the first table that has it, from 0.
    pub(super) index: usize,
    pub(super) header: String,
    pub(super) label: String,
    /// Those that are neither blank nor bad.
    pub(super) cells: Vec<RawCell>,
    /// How many hold a date, an error or something else that no column can take.
    pub(super) bad_cells: usize,
    /// The first of those: its row as the file numbers it, and what is wrong.
    pub(super) first_fault: Option<(usize, String)>,
    /// What the designer says that it is.
    pub(super) correction: Option<String>,
}

pub(super) struct RawCell {
    /// The [`RawRow::index`] of its row.
    pub(super) row: usize,
    /// Its row as the file numbers it.
    pub(super) row_number: usize,
    pub(super) text: String,
    pub(super) is_nested: bool,
}

#[derive(Default)]
pub(super) struct RawTable {
    pub(super) headings: Vec<Heading>,
    /// For each heading, an index into the sheet's columns.
    pub(super) columns: Vec<usize>,
    /// How many rows it has.
    pub(super) rows: usize,
}

pub(super) struct RawRow {
    pub(super) index: usize,
    /// Given only where several are read.
    pub(super) worksheet: Option<Rc<str>>,
}

impl RawColumn {
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| cell.text.as_str())
    }

    pub(super) fn is_nested(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_nested)
    }
}

impl RawSheet {
    pub(super) fn of(bytes: &[u8], charset: Charset, worksheet: Option<&str>) -> Result<Self, SheetError> {
        let mut raw = Self::default();
        match File::of(bytes, charset, worksheet)? {
            File::Workbook => raw.add_workbook(Workbook::open(bytes)?, worksheet)?,
            File::Json(text) => raw.add_json(&syntax::json::uncommented(&text))?,
            File::Delimited(text) => {
                let tops = DELIMITERS.map(|delimiter| (Top::of(delimited(&text, delimiter)), delimiter));
                let best = tops.into_iter().max_by_key(|(top, _)| top.clone().ok().flatten());
                let (top, delimiter) = best.ok_or_else(empty)?;
                raw.add_grid(delimited(&text, delimiter), top?.ok_or_else(empty)?, None)?;
            }
        }
        Ok(raw)
    }

    pub(super) fn correct<'a>(&mut self, corrections: impl Iterator<Item = (&'a String, &'a String)>) {
        for (header, correction) in corrections {
            if let Some(column) = self.labels.get(&fold(header)) {
                self.columns[*column].correction = Some(correction.clone());
            }
        }
    }

    /// Forgets the rows that have nothing in any of some columns.
    pub(super) fn keep_rows_with(&mut self, columns: &[usize]) {
        let kept: HashSet<_> =
            columns.iter().flat_map(|column| &self.columns[*column].cells).map(|cell| cell.row).collect();
        self.retain_rows(|row| kept.contains(&row));
    }

    /// Forgets the rows that an upload skips as totals, so that they suggest no type and no kind of value.
    pub(super) fn drop_totals(&mut self, name_columns: &[usize]) {
        let names = name_columns.iter().flat_map(|column| &self.columns[*column].cells);
        let mut rows: HashSet<_> =
            names.filter(|cell| totals::is_name(&cell.text)).map(|cell| cell.row).collect();
        let others = self.columns.iter().enumerate().filter(|(index, _)| !name_columns.contains(index));
        for cell in others.flat_map(|(_, column)| &column.cells).filter(|cell| !totals::is_number(&cell.text))
        {
            rows.remove(&cell.row);
        }
        self.retain_rows(|row| !rows.contains(&row));
    }

    fn retain_rows(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.rows.retain(|row| is_kept(row.index));
        self.columns.iter_mut().for_each(|column| column.cells.retain(|cell| is_kept(cell.row)));
    }

    /// Unless told otherwise, it reads the first worksheet that has a column of names, or else the likeliest.
    fn add_workbook(&mut self, mut workbook: Workbook, asked: Option<&str>) -> Result<(), SheetError> {
        let mut tops = Vec::new();
        for name in workbook.candidates(asked)? {
            let top = Top::of(workbook.top(&name)?)?;
            tops.extend(top.map(|top| (name, top)));
        }
        let reads_all = asked == Some(ALL_WORKSHEETS);
        if tops.iter().any(|(_, top)| top.has_names) {
            tops.retain(|(_, top)| top.has_names);
        } else if reads_all && tops.iter().any(|(_, top)| top.headers > 1) {
            tops.retain(|(_, top)| top.headers > 1);
        } else {
            tops = Vec::from_iter(tops.into_iter().rev().max_by_key(|(_, top)| *top));
        }
        tops.truncate(if reads_all { usize::MAX } else { 1 });
        let (first, _) = tops.first().ok_or_else(empty)?;
        self.worksheet = Some(if reads_all { ALL_WORKSHEETS.to_owned() } else { first.clone() });
        for (name, top) in &tops {
            self.add_grid(workbook.rows(name)?, *top, (tops.len() > 1).then(|| name.as_str().into()))?;
        }
        self.worksheets = workbook.names;
        Ok(())
    }

    fn add_grid<'a>(
        &mut self,
        grid: impl Grid<'a>,
        top: Top,
        worksheet: Option<Rc<str>>,
    ) -> Result<(), SheetError> {
        let mut grid = grid.skip_while(|row| row.as_ref().is_ok_and(|row| row.number < top.header_row));
        let header = grid.next().ok_or_else(empty)??;
        let mut table = RawTable::default();
        let mut by_index = HashMap::new();
        for heading in header.headings() {
            by_index.insert(heading.index, self.add_column(heading, &mut table)?);
        }
        for row in grid {
            let row = row?;
            if row.repeats(&header) {
                continue;
            }
            self.add_row(worksheet.clone())?;
            table.rows += 1;
            // A cell beyond the header is a fault of the file, which reading it reports.
            for (index, cell) in row.cells.iter().filter(|(index, _)| *index < header.width) {
                let column = match by_index.get(index) {
                    Some(column) => *column,
                    None => self.add_column(Heading::blank(*index), &mut table)?,
                };
                by_index.insert(*index, column);
                self.add_cell(column, row.number, cell)?;
            }
        }
        self.tables.push(table);
        Ok(())
    }

    fn add_json(&mut self, text: &str) -> Result<(), SheetError> {
        let mut table = RawTable::default();
        let mut by_key = HashMap::<String, usize>::new();
        for members in json::items(text)?.flatten() {
            self.add_row(None)?;
            table.rows += 1;
            for (key, cell) in members {
                if !by_key.contains_key(&key) {
                    let heading = Heading::row([(by_key.len(), key.as_str().into())].into_iter()).remove(0);
                    by_key.insert(key.clone(), self.add_column(heading, &mut table)?);
                }
                if by_key.len() > MAX_COLUMNS {
                    return Err(json::too_many_keys());
                }
                self.add_cell(by_key[&key], table.rows, &cell)?;
            }
        }
        self.tables.push(table);
        Ok(())
    }

    /// Gives the index of the column with this heading's label, which may be there already.
    fn add_column(&mut self, heading: Heading, table: &mut RawTable) -> Result<usize, SheetError> {
        let column = *self.labels.entry(fold(&heading.label)).or_insert(self.columns.len());
        if column == MAX_COLUMNS {
            return Err(SheetError::TooLarge(format!(
                "A sheet has at most {MAX_COLUMNS} different columns."
            )));
        }
        if column == self.columns.len() {
            let Heading { index, text, label } = heading.clone();
            self.columns.push(RawColumn { index, header: text, label, ..RawColumn::default() });
        }
        if !table.columns.contains(&column) {
            table.headings.push(heading);
            table.columns.push(column);
        }
        Ok(column)
    }

    fn add_row(&mut self, worksheet: Option<Rc<str>>) -> Result<(), SheetError> {
        self.rows.push(RawRow { index: self.rows.len(), worksheet });
        if self.rows.len() > MAX_ROWS { Err(too_many_rows()) } else { Ok(()) }
    }

    /// Adds a cell to the newest row.
    fn add_cell(&mut self, column: usize, row_number: usize, cell: &Cell) -> Result<(), SheetError> {
        let column = &mut self.columns[column];
        match cell.clean() {
            Ok(text) if text.is_empty() => {}
            Ok(text) => column.cells.push(RawCell {
                row: self.rows.len() - 1,
                row_number,
                text: text.into_owned(),
                is_nested: matches!(cell, Cell::Nested(_)),
            }),
            Err(cause) => {
                column.bad_cells += 1;
                column.first_fault.get_or_insert((row_number, cause));
            }
        }
        self.cells_seen += 1;
        if self.cells_seen > MAX_CELLS { Err(too_many_values()) } else { Ok(()) }
    }
}

fn empty() -> SheetError {
    SheetError::Unreadable("The sheet is empty.".to_owned())
}

/// What the first rows of a grid say about it. The one that is likelier to be a table of cards is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Top {
    has_names: bool,
    /// The header's cells that are not blank.
    headers: usize,
    width: usize,
    header_row: usize,
}

impl Top {
    /// `None` for an empty grid. The header is a row that calls a column the name, or else the first that is
    /// about as full as the fullest.
    fn of<'a>(grid: impl Grid<'a>) -> Result<Option<Self>, SheetError> {
        let mut rows = Vec::new();
        for read in grid.take(MAX_TITLE_ROWS + 1) {
            match read {
                Ok(row) => rows.push(row),
                Err(error) if rows.is_empty() => return Err(error),
                // Reading the rows will meet the error again.
                Err(_) => break,
            }
        }
        let fullest = rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
        let names_a_column =
            |row: &&GridRow| row.headings().iter().any(|heading| is_name_header(&heading.text));
        let numbers_in = |row: &GridRow| {
            row.headings().iter().filter(|heading| whole_number(&heading.text).is_some()).count()
        };
        let is_words = |row: &&GridRow| 2 * numbers_in(row) < row.cells.len();
        // A title such as `Title: Oar Wars` may stand above a header, which is fuller.
        let is_header = |row: &&GridRow| names_a_column(row) && numbers_in(row) == 0;
        let first_named = rows.iter().find(names_a_column);
        let named = first_named
            .into_iter()
            .chain(rows.iter().filter(is_header))
            .rev()
            .max_by_key(|row| row.cells.len());
        let last_column = |row: &GridRow| row.cells.last().map(|(index, _)| *index);
        let table_end = rows.iter().filter_map(last_column).max();
        // The column of names often has no header.
        let lacks_one = |row: &GridRow| {
            row.cells.len() > 1 && row.cells.len() + 1 == fullest && last_column(row) == table_end
        };
        let is_full = |row: &&GridRow| 4 * row.cells.len() >= 3 * fullest || lacks_one(row);
        let full = || rows.iter().filter(is_full).find(is_words);
        let first_of_several = || rows.iter().find(|row| row.cells.len() > 1).or(rows.first());
        let header = named.or_else(full).or_else(first_of_several);
        Ok(header.map(|row| Self {
            has_names: names_a_column(&row),
            headers: row.cells.len(),
            width: row.width,
            header_row: row.number,
        }))
    }
}
