//! A sheet as an XLSX workbook.

mod limits;
mod worksheet;

use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use quarterdeck_cards::text::{fold, join_prose};

use self::worksheet::Worksheet;
use super::faults::Place;
use super::rows::RowReader;
use super::table::{Grid, Header, no_header};
use super::{ALL_WORKSHEETS, Sheet, SheetError, Target};
use crate::syntax::{excerpt, quoted};

/// The most worksheets in a workbook.
const MAX_WORKSHEETS: usize = 100;

type XlsxFile<'a> = Xlsx<Cursor<&'a [u8]>>;

impl From<XlsxError> for SheetError {
    fn from(error: XlsxError) -> Self {
        damaged(error)
    }
}

fn damaged(cause: impl ToString) -> SheetError {
    let cause = excerpt(&cause.to_string(), 200);
    SheetError::Unreadable(format!("The file is no XLSX workbook, or a damaged one: {cause}."))
}

pub(super) struct Workbook<'a> {
    file: XlsxFile<'a>,
    has_formulas: bool,
    /// Of the visible worksheets.
    pub(super) names: Vec<String>,
    /// The text in the cells that have been read. One shared string can fill any number of cells, so the file's
    /// size does not bound this.
    text_bytes: usize,
}

impl<'a> Workbook<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, SheetError> {
        let contents = limits::check(bytes)?;
        let file = XlsxFile::new(Cursor::new(bytes))?;
        let sheets = file.sheets_metadata().iter();
        let visible = sheets
            .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        let names: Vec<_> = visible.map(|sheet| sheet.name.clone()).collect();
        if names.len() > MAX_WORKSHEETS {
            return Err(SheetError::TooLarge(format!("A workbook has at most {MAX_WORKSHEETS} worksheets.")));
        }
        Ok(Self { file, has_formulas: contents.has_formulas, names, text_bytes: 0 })
    }

    /// The names of the worksheets among which to look: the one that was asked for, or else all.
    pub(super) fn candidates(&self, asked: Option<&str>) -> Result<Vec<String>, SheetError> {
        let Some(asked) = asked.filter(|asked| *asked != ALL_WORKSHEETS) else {
            return Ok(self.names.clone());
        };
        let exact = self.names.iter().find(|name| *name == asked);
        let found = exact.or_else(|| self.names.iter().find(|name| fold(name) == fold(asked)));
        found.map(|name| vec![name.clone()]).ok_or_else(|| {
            let names = join_prose(&Vec::from_iter(self.names.iter().map(|name| quoted(name))), "and");
            SheetError::Unreadable(format!(
                "The workbook has no worksheet {}. It has {names}.",
                quoted(asked)
            ))
        })
    }

    /// A worksheet's rows, for looking at the first few.
    pub(super) fn top<'w>(&'w mut self, name: &str) -> Result<impl Grid<'w> + use<'w, 'a>, SheetError> {
        Worksheet::open(&mut self.file, name, &mut self.text_bytes)
    }

    /// A worksheet's rows, for reading them all.
    pub(super) fn rows<'w>(&'w mut self, name: &str) -> Result<impl Grid<'w> + use<'w, 'a>, SheetError> {
        match self.has_formulas {
            true => Worksheet::open_checking_formulas(&mut self.file, name, &mut self.text_bytes),
            false => Worksheet::open(&mut self.file, name, &mut self.text_bytes),
        }
    }
}

/// Reads the worksheet that was asked for, or all that have a header, or else the first that has.
pub(super) fn read(bytes: &[u8], target: Target) -> Result<Sheet, SheetError> {
    let mut workbook = Workbook::open(bytes)?;
    let candidates = workbook.candidates(target.worksheet)?;
    let reads_all = target.worksheet == Some(ALL_WORKSHEETS);
    let mut rows = RowReader::new(target);
    let chosen = find_headers(&mut workbook, &candidates, reads_all, &mut rows)?;
    for other in candidates.iter().filter(|other| chosen.iter().all(|(name, _)| name != other)) {
        rows.warnings.add(&Place::TOP, "", || match &chosen[..] {
            [(name, _)] if !reads_all => format!(
                "Only the worksheet {} is read, not {}. `worksheet` chooses another, or with `*` all.",
                quoted(name),
                quoted(other)
            ),
            _ => format!(
                "The worksheet {} has no header with the columns of a card, so it is skipped.",
                quoted(other)
            ),
        });
    }
    for (name, header) in &chosen {
        rows.enter_worksheet(name, chosen.len() > 1);
        header.read(workbook.rows(name)?, &mut rows)?;
    }
    rows.finish()
}

/// The first complete header or all of them, or else the first that is partly right, each with its worksheet.
fn find_headers<'n>(
    workbook: &mut Workbook,
    names: &'n [String],
    finds_all: bool,
    rows: &mut RowReader,
) -> Result<Vec<(&'n str, Header)>, SheetError> {
    let mut complete = Vec::new();
    let mut partial = None;
    for name in names {
        rows.enter_worksheet(name, false);
        match Header::find(workbook.top(name)?, rows)? {
            Some(header) if header.is_complete => complete.push((name.as_str(), header)),
            Some(header) => partial = partial.or(Some((name.as_str(), header))),
            None => {}
        }
        if !finds_all && !complete.is_empty() {
            break;
        }
    }
    if complete.is_empty() { partial.map(|found| vec![found]).ok_or_else(no_header) } else { Ok(complete) }
}
