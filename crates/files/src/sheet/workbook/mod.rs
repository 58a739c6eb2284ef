//! A sheet as an XLSX workbook.

mod limits;
mod worksheet;

use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use self::worksheet::Worksheet;
use super::rows::RowReader;
use super::table::{Header, no_header};
use super::{Sheet, SheetError, Target};
use crate::syntax::{excerpt, quoted};

/// The most worksheets in a workbook.
const MAX_WORKSHEETS: usize = 100;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

impl From<XlsxError> for SheetError {
    fn from(error: XlsxError) -> Self {
        damaged(error)
    }
}

fn damaged(cause: impl ToString) -> SheetError {
    let cause = excerpt(&cause.to_string(), 200);
    SheetError::Unreadable(format!("The file is no XLSX workbook, or a damaged one: {cause}."))
}

/// Reads the first visible worksheet that has a header.
pub(super) fn read(bytes: &[u8], target: Target) -> Result<Sheet, SheetError> {
    let contents = limits::check(bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes))?;
    let names = visible_worksheets(&workbook)?;
    let mut rows = RowReader::new(target);
    let (header, name) = find_header(&mut workbook, &names, &rows)?;
    for other in names.iter().filter(|other| *other != name) {
        let message = || format!("Only the worksheet {} is read, not {}.", quoted(name), quoted(other));
        rows.warnings.add(1, "", message);
    }
    let worksheet = match contents.has_formulas {
        true => Worksheet::open_checking_formulas(&mut workbook, name)?,
        false => Worksheet::open(&mut workbook, name)?,
    };
    header.read(worksheet, &mut rows)?;
    rows.finish()
}

fn visible_worksheets(workbook: &Workbook) -> Result<Vec<String>, SheetError> {
    let sheets = workbook.sheets_metadata().iter();
    let visible =
        sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let names: Vec<_> = visible.map(|sheet| sheet.name.clone()).collect();
    if names.len() > MAX_WORKSHEETS {
        return Err(SheetError::TooLarge(format!("A workbook has at most {MAX_WORKSHEETS} worksheets.")));
    }
    Ok(names)
}

/// The first complete header, or else the first that is partly right, with the name of its worksheet.
fn find_header<'n>(
    workbook: &mut Workbook,
    names: &'n [String],
    rows: &RowReader,
) -> Result<(Header, &'n str), SheetError> {
    let mut partial = None;
    for name in names {
        match Header::find(Worksheet::open(workbook, name)?, rows) {
            Ok(header) if header.is_complete() => return Ok((header, name)),
            Ok(header) => partial = partial.or(Some((header, name.as_str()))),
            Err(error) if error == no_header() => {}
            Err(error) => return Err(error),
        }
    }
    partial.ok_or_else(no_header)
}
