//! The rows of one worksheet, read as they are asked for.

use std::collections::HashSet;
use std::io::Cursor;
use std::ops::RangeInclusive;

use calamine::{DataRef, XlsxCellReader};

use super::limits::too_much_text;
use super::{XlsxFile, damaged};
use crate::sheet::cells::Cell;
use crate::sheet::table::{GridRow, text_cell};
use crate::sheet::{MAX_BYTES, MAX_COLUMNS, MAX_ROWS, SheetError};
use crate::syntax::delimited::Malformed;
use crate::syntax::quoted;

const DATE: &str = "The spreadsheet has made this a date or time. Format it as text, and type it again.";
const NO_RESULT: &str = "This formula has no saved result. Open the workbook and save it, or type the value.";
const NO_FORMAT: &str = "This number's format is missing. Open the workbook and save it again.";

/// The built-in formats of dates and times that `calamine` takes for numbers.
const THAI_DATE_FORMATS: RangeInclusive<u32> = 71..=81;

/// A row and a column, both from 0.
type Position = (u32, u32);

pub(super) struct Worksheet<'w, 'b> {
    reader: XlsxCellReader<'w, Cursor<&'b [u8]>>,
    formulas_without_result: HashSet<Position>,
    last_position: Option<Position>,
    /// The row that is being gathered.
    row: Option<GridRow<'w>>,
    is_finished: bool,
    /// The whole workbook's so far.
    text_bytes: &'w mut usize,
}

impl<'w> Iterator for Worksheet<'w, '_> {
    type Item = Result<GridRow<'w>, SheetError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

impl<'w, 'b> Worksheet<'w, 'b> {
    pub(super) fn open(
        workbook: &'w mut XlsxFile<'b>,
        name: &str,
        text_bytes: &'w mut usize,
    ) -> Result<Self, SheetError> {
        Ok(Self {
            reader: workbook.worksheet_cells_reader(name)?,
            formulas_without_result: HashSet::new(),
            last_position: None,
            row: None,
            is_finished: false,
            text_bytes,
        })
    }

    /// `calamine` gives a cell's formula or its style, but not both, so formulas take a pass of their own.
    pub(super) fn open_checking_formulas(
        workbook: &'w mut XlsxFile<'b>,
        name: &str,
        text_bytes: &'w mut usize,
    ) -> Result<Self, SheetError> {
        let mut formulas_without_result = HashSet::new();
        let mut reader = workbook.worksheet_cells_reader(name)?;
        while formulas_without_result.len() < MAX_ROWS
            && let Some(cell) = reader.next_cell_with_formula_metadata()?
        {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                formulas_without_result.insert(cell.pos);
            }
        }
        drop(reader);
        Ok(Self { formulas_without_result, ..Self::open(workbook, name, text_bytes)? })
    }

    fn next_row(&mut self) -> Result<Option<GridRow<'w>>, SheetError> {
        while let Some((position, cell)) = self.next_cell()? {
            let row = position.0 as usize + 1;
            let column = position.1 as usize;
            if column >= MAX_COLUMNS {
                return Err(SheetError::TooLarge(Malformed::TooWide(row).to_string()));
            }
            let finished = self.row.take_if(|current| current.number != row);
            self.row
                .get_or_insert(GridRow { number: row, cells: Vec::new(), width: MAX_COLUMNS })
                .cells
                .push((column, cell));
            if finished.is_some() {
                return Ok(finished);
            }
        }
        Ok(self.row.take())
    }

    /// The next cell that is not blank.
    fn next_cell(&mut self) -> Result<Option<(Position, Cell<'w>)>, SheetError> {
        while !self.is_finished
            && let Some((read, style)) = self.reader.next_cell_with_style_id()?
        {
            let position = read.get_position();
            if self.last_position.replace(position) >= Some(position) {
                return Err(damaged("its cells are out of order"));
            }
            let cell = self.cell(position, read.get_value(), style);
            let Cell::Text(text) = &cell else { return Ok(Some((position, cell))) };
            *self.text_bytes += text.len();
            if *self.text_bytes > MAX_BYTES {
                return Err(too_much_text());
            }
            if !text.trim().is_empty() {
                return Ok(Some((position, cell)));
            }
        }
        self.is_finished = true;
        Ok(None)
    }

    fn cell(&self, position: Position, value: &DataRef<'w>, style: usize) -> Cell<'w> {
        match value {
            DataRef::SharedString(text) => text_cell((*text).into()),
            DataRef::String(text) => text_cell(text.clone().into()),
            DataRef::Float(number) => self.number(*number, style),
            DataRef::Int(number) => self.number(*number as f64, style),
            DataRef::Bool(flag) => Cell::Text(if *flag { "TRUE" } else { "FALSE" }.into()),
            DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
                Cell::Bad(DATE.into())
            }
            DataRef::Error(error) => {
                Cell::Bad(format!("This holds the spreadsheet error {}.", quoted(&error.to_string())).into())
            }
            DataRef::Empty if self.formulas_without_result.contains(&position) => Cell::Bad(NO_RESULT.into()),
            DataRef::Empty => Cell::Text("".into()),
        }
    }

    /// A number as the spreadsheet shows it.
    fn number(&self, number: f64, style: usize) -> Cell<'w> {
        let format = match self.reader.styles().get(style) {
            Some(style) => match &style.number_format {
                Some(format) if format.format_id.is_some_and(|id| THAI_DATE_FORMATS.contains(&id)) => {
                    return Cell::Bad(DATE.into());
                }
                Some(format) => &format.format_code,
                None => "",
            },
            None if style == 0 => "",
            // Without its format, a date cannot be told from a number.
            None => return Cell::Bad(NO_FORMAT.into()),
        };
        // A format such as `00000` keeps the zeros of an id like `01001`.
        let width = if format.bytes().all(|byte| byte == b'0') { format.len() } else { 0 };
        // A spreadsheet shows 15 digits, which hides the error in a result such as 2.9999999999999996.
        let shown = format!("{number:.14e}").parse().unwrap_or(number);
        Cell::Text(format!("{shown:0width$}").into())
    }
}
