//! The rows of one worksheet, read as they are asked for.

use std::borrow::Cow;

use super::damaged;
use super::styles::NumberStyle;
use crate::sheet::cells::Cell;
use crate::sheet::table::{GridRow, text_cell};
use crate::sheet::{MAX_BYTES, MAX_COLUMNS, MAX_ROWS, SheetError};
use crate::syntax::delimited::Malformed;
use crate::syntax::quoted;
use crate::syntax::xml::{Element, Xml, XmlError};

/// The largest area that a worksheet may claim. Styling whole columns makes one claim a million rows.
const MAX_CLAIMED_CELLS: usize = 4 * MAX_ROWS * MAX_COLUMNS;

/// What the cells of all worksheets refer to.
pub(super) struct Shared {
    /// Every shared string, one after another.
    strings: String,
    ends: Vec<u32>,
    styles: Vec<NumberStyle>,
}

impl Shared {
    pub(super) fn new(strings: &str, styles: Vec<NumberStyle>) -> Result<Self, SheetError> {
        let (mut xml, mut shared) =
            (Xml::new(strings), Self { strings: String::new(), ends: vec![0], styles });
        while let Some(element) = xml.element()? {
            if element.name() == "si" {
                shared.strings += &rich_text(&mut xml, &element)?;
                shared.ends.push(u32::try_from(shared.strings.len()).map_err(damaged)?);
            }
        }
        Ok(shared)
    }

    fn string(&self, index: &str) -> Option<&str> {
        let [start, end] = self.ends.get(index.trim().parse::<usize>().ok()?..)?.first_chunk()?;
        self.strings.get(*start as usize..*end as usize)
    }
}

/// The runs of a string joined, without its phonetic guide.
fn rich_text(xml: &mut Xml, string: &Element) -> Result<String, XmlError> {
    let mut text = String::new();
    while let Some(part) = xml.within(string)? {
        match part.name() {
            "t" => text += &xml.text(&part)?,
            "rPh" => _ = xml.text(&part)?,
            _ => {}
        }
    }
    Ok(unescaped(text))
}

/// Undoes `_x000D_`, a workbook's way to write what XML cannot.
fn unescaped(text: String) -> String {
    if !text.contains("_x") {
        return text;
    }
    let (mut plain, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once("_x") {
        let code = after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
        plain += before;
        rest = match code.and_then(char::from_u32) {
            Some(letter) => {
                plain.push(letter);
                &after[5..]
            }
            None => {
                plain += "_x";
                after
            }
        };
    }
    plain + rest
}

/// The column and row of a reference such as `AB12`, both from 1.
fn place(reference: &str) -> Option<(usize, usize)> {
    let (letters, row) = reference.split_at(reference.bytes().take_while(u8::is_ascii_uppercase).count());
    let column = letters.bytes().fold(0, |column: usize, letter| {
        column.saturating_mul(26).saturating_add(usize::from(letter - b'A') + 1)
    });
    Some((column, row.parse().ok()?)).filter(|_| column > 0)
}

pub(super) struct Worksheet<'a> {
    xml: Xml<'a>,
    shared: &'a Shared,
    row: usize,
    /// One shared string can fill any number of cells, so the file's size does not bound this.
    text_bytes: usize,
}

impl<'a> Iterator for Worksheet<'a> {
    type Item = Result<GridRow<'a>, SheetError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

impl<'a> Worksheet<'a> {
    pub(super) fn new(text: &'a str, shared: &'a Shared) -> Self {
        Self { xml: Xml::new(text), shared, row: 0, text_bytes: 0 }
    }

    fn next_row(&mut self) -> Result<Option<GridRow<'a>>, SheetError> {
        while let Some(element) = self.xml.element()? {
            if element.name() == "dimension" {
                check_dimension(&element.attribute("ref").unwrap_or_default())?;
            } else if element.name() == "row" {
                let stated = element.attribute("r").and_then(|row| row.parse::<u32>().ok());
                let row = stated.map_or(self.row + 1, |row| row as usize);
                if std::mem::replace(&mut self.row, row) >= row {
                    return Err(damaged("its rows are out of order"));
                }
                let cells = self.cells(&element)?;
                if !cells.is_empty() {
                    return Ok(Some((row, cells)));
                }
            }
        }
        Ok(None)
    }

    fn cells(&mut self, row: &Element) -> Result<Vec<(usize, Cell<'a>)>, SheetError> {
        let (mut cells, mut last) = (Vec::new(), 0_usize);
        while let Some(element) = self.xml.within(row)? {
            let stated = element.attribute("r").and_then(|reference| place(&reference));
            let column = stated.map_or(last.saturating_add(1), |(column, _)| column);
            let cell = self.cell(&element)?;
            if element.name() != "c" {
                continue;
            }
            if std::mem::replace(&mut last, column) >= column {
                return Err(damaged("its cells are out of order"));
            }
            if let Cell::Text(text) = &cell {
                self.text_bytes += text.len();
                if self.text_bytes > MAX_BYTES {
                    return Err(SheetError::TooLarge(format!(
                        "A sheet holds at most {} MiB of text.",
                        MAX_BYTES >> 20
                    )));
                } else if text.trim().is_empty() {
                    continue;
                }
            }
            if column > MAX_COLUMNS {
                return Err(SheetError::TooLarge(Malformed::TooWide(self.row).to_string()));
            }
            cells.push((column - 1, cell));
        }
        Ok(cells)
    }

    fn cell(&mut self, cell: &Element) -> Result<Cell<'a>, SheetError> {
        let (mut value, mut is_formula) = (String::new(), false);
        while let Some(part) = self.xml.within(cell)? {
            match part.name() {
                "v" => value = unescaped(self.xml.text(&part)?),
                "is" => value = rich_text(&mut self.xml, &part)?,
                "f" => is_formula = true,
                _ => {}
            }
        }
        let style = || self.shared.styles.get(cell.attribute("s")?.parse::<usize>().ok()?).copied();
        Ok(match cell.attribute("t").as_deref() {
            Some("str" | "inlineStr") => text_cell(value.into()),
            _ if value.is_empty() && is_formula => Cell::Bad(
                "This formula has no saved result. Open the workbook and save it, or type the value.".into(),
            ),
            _ if value.is_empty() => Cell::Text(value.into()),
            Some("s") => text_cell(
                self.shared.string(&value).ok_or_else(|| damaged("a cell's text is missing"))?.into(),
            ),
            Some("b") => {
                Cell::Text(if matches!(value.trim(), "1" | "true") { "TRUE" } else { "FALSE" }.into())
            }
            Some("e") => Cell::Bad(format!("This holds the spreadsheet error {}.", quoted(&value)).into()),
            Some("d") => number(value, NumberStyle::Date),
            _ => number(value, style().unwrap_or_default()),
        })
    }
}

fn number(value: String, style: NumberStyle) -> Cell<'static> {
    // A spreadsheet shows 15 digits, which hides the error in a result such as 2.9999999999999996.
    let shown =
        value.trim().parse::<f64>().ok().and_then(|number| format!("{number:.14e}").parse::<f64>().ok());
    Cell::Text(Cow::Owned(match (style, shown) {
        (NumberStyle::Date, _) => {
            return Cell::Bad(
                "The spreadsheet has made this a date or time. Format it as text, and type it again.".into(),
            );
        }
        (NumberStyle::Padded(digits), Some(number)) => {
            format!("{number:0width$}", width = usize::from(digits))
        }
        (NumberStyle::Plain, Some(number)) => number.to_string(),
        (_, None) => value,
    }))
}

fn check_dimension(range: &str) -> Result<(), SheetError> {
    let (columns, rows) = range.rsplit(':').next().and_then(place).unwrap_or_default();
    if columns.saturating_mul(rows) > MAX_CLAIMED_CELLS {
        let limit = format!("A sheet has at most {MAX_ROWS} cards and {MAX_COLUMNS} columns");
        let message =
            format!("{limit}, and this one claims {}. Copy the cards to a new workbook.", quoted(range));
        return Err(SheetError::TooLarge(message));
    }
    Ok(())
}
