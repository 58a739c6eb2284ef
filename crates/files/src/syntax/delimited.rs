//! CSV and its relatives.
//!
//! The `csv` crate cannot read a quoted cell that follows `, `, and lets an unclosed quote swallow the
//! rows below it in silence. People's files have both.

use std::borrow::Cow;

/// One row that is not blank.
#[derive(Debug)]
pub(crate) struct Record<'a> {
    /// As a spreadsheet numbers it.
    pub(crate) row: usize,
    /// Where `source` starts in the text.
    pub(crate) offset: usize,
    pub(crate) source: &'a str,
    /// The cells that are not blank, each with its column, counted from 0.
    pub(crate) cells: Vec<(usize, Cow<'a, str>)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Malformed {
    #[error("Row {0} has a quote that is not closed. Within a quoted cell, write a quote as \"\".")]
    Quote(usize),
    #[error("Row {0} has a value past column {MAX_COLUMNS}, the last that is read.")]
    TooWide(usize),
}

/// The widest table that is read.
pub(crate) const MAX_COLUMNS: usize = 256;

/// The records of a text with `\n` line ends. They end at the first error.
pub(crate) fn records(text: &str, delimiter: char) -> impl Iterator<Item = Result<Record<'_>, Malformed>> {
    let (mut rest, mut row) = (text, 0);
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            row += 1;
            let start = std::mem::take(&mut rest);
            let (cells, after) = match read_row(start, delimiter, row) {
                Ok(read) => read,
                Err(error) => return Some(Err(error)),
            };
            rest = after.strip_prefix('\n').unwrap_or(after);
            if !cells.is_empty() {
                let source = &start[..start.len() - after.len()];
                return Some(Ok(Record { row, offset: text.len() - start.len(), source, cells }));
            }
        }
        None
    })
}

type Cells<'a> = Vec<(usize, Cow<'a, str>)>;

fn read_row(mut rest: &str, delimiter: char, row: usize) -> Result<(Cells<'_>, &str), Malformed> {
    let mut cells = Vec::new();
    for column in 0.. {
        let (cell, after) = read_cell(rest, delimiter).ok_or(Malformed::Quote(row))?;
        if !cell.trim().is_empty() {
            if column >= MAX_COLUMNS {
                return Err(Malformed::TooWide(row));
            }
            cells.push((column, cell));
        }
        rest = after.strip_prefix(delimiter).unwrap_or(after);
        if rest.len() == after.len() {
            break;
        }
    }
    Ok((cells, rest))
}

fn read_cell(text: &str, delimiter: char) -> Option<(Cow<'_, str>, &str)> {
    let is_padding = |letter: char| letter.is_whitespace() && letter != delimiter && letter != '\n';
    let (plain, after_plain) = text.split_at(text.find([delimiter, '\n']).unwrap_or(text.len()));
    let Some(inside) = text.trim_start_matches(is_padding).strip_prefix('"') else {
        return Some((plain.into(), after_plain));
    };
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    let (cell, after) = (&inside[..end], inside[end + 1..].trim_start_matches(is_padding));
    if after.is_empty() || after.starts_with([delimiter, '\n']) {
        Some((if cell.contains('"') { cell.replace("\"\"", "\"").into() } else { cell.into() }, after))
    } else {
        // The quotes belong to the text, as in `"Ace" Pilot`.
        (after.len() > after_plain.len()).then_some((plain.into(), after_plain))
    }
}

/// Whether a spreadsheet would run the cell. Leading apostrophes are skipped so that the guard can be undone.
fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// A cell without the apostrophe that [`write_row`] puts before a formula.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.trim_start().strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

/// Appends one row of CSV, in which every cell opens as text.
pub(crate) fn write_row(csv: &mut String, cells: impl IntoIterator<Item = impl AsRef<str>>) {
    for (column, cell) in cells.into_iter().enumerate() {
        let cell = cell.as_ref();
        let separator = if column == 0 { "" } else { "," };
        let guard = if is_formula(cell) { "'" } else { "" };
        let quote = if cell.contains([',', ';', '\t', '"', '\n', '\r']) { "\"" } else { "" };
        csv.extend([separator, quote, guard, &cell.replace('"', "\"\""), quote]);
    }
    csv.push_str("\r\n");
}
