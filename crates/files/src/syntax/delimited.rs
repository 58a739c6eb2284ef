//! CSV and its relatives.
//!
//! Cells are read one at a time with `csv_core`, the parser inside the `csv` crate. That bounds the memory of
//! a row of any width, and shows each cell's source, in which an unclosed quote can be found.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

/// The widest table that is read.
pub(crate) const MAX_COLUMNS: usize = 256;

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
    /// How many cells it has, blank ones included.
    pub(crate) width: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Malformed {
    #[error("Row {0} has a quote that is not closed. Within a quoted cell, write a quote as \"\".")]
    Quote(usize),
    #[error("Row {0} has a value past column {MAX_COLUMNS}, the last that is read.")]
    TooWide(usize),
}

/// The records of a text with `\n` line ends. They end at the first error.
pub(crate) fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Record<'_>, Malformed>> {
    let parser = ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
    let mut records =
        Records { parser, delimiter: delimiter.into(), text, rest: text, row: 0, unquoted: vec![0; 256] };
    std::iter::from_fn(move || records.next_record().inspect_err(|_| records.rest = "").transpose())
}

struct Records<'a> {
    parser: Reader,
    delimiter: char,
    text: &'a str,
    rest: &'a str,
    row: usize,
    /// The parser's output for the current cell.
    unquoted: Vec<u8>,
}

impl<'a> Records<'a> {
    fn next_record(&mut self) -> Result<Option<Record<'a>>, Malformed> {
        while !self.skip_padding().is_empty() {
            self.row += 1;
            // The parser would skip an empty line without a word, but it counts as a row.
            if let Some(rest) = self.rest.strip_prefix('\n') {
                self.rest = rest;
                continue;
            }
            let offset = self.text.len() - self.rest.len();
            let mut cells = Vec::new();
            let mut width = 0;
            for column in 0.. {
                width += 1;
                let (cell, ends_row) = self.next_cell()?;
                match cell.trim().is_empty() {
                    true => {}
                    false if column < MAX_COLUMNS => cells.push((column, cell)),
                    false => return Err(Malformed::TooWide(self.row)),
                }
                if ends_row {
                    break;
                }
            }
            if !cells.is_empty() {
                let source = self.text[offset..self.text.len() - self.rest.len()].trim_end_matches('\n');
                return Ok(Some(Record { row: self.row, offset, source, cells, width }));
            }
        }
        Ok(None)
    }

    /// People type a space between a comma and a quoted cell.
    fn skip_padding(&mut self) -> &'a str {
        let is_padding = |letter: char| {
            (letter.is_whitespace() || letter == '\u{feff}') && letter != self.delimiter && letter != '\n'
        };
        self.rest = self.rest.trim_start_matches(is_padding);
        self.rest
    }

    /// A cell, and whether it is the last of its row.
    fn next_cell(&mut self) -> Result<(Cow<'a, str>, bool), Malformed> {
        let input = self.skip_padding();
        let mut read = 0;
        let mut written = 0;
        let ends_row = loop {
            let (result, more_read, more_written) =
                self.parser.read_field(&input.as_bytes()[read..], &mut self.unquoted[written..]);
            read += more_read;
            written += more_written;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * written, 0),
                ReadFieldResult::Field { record_end } => break record_end,
                ReadFieldResult::End => break true,
            }
        };
        self.rest = &input[read..];
        let source = input[..read].strip_suffix([self.delimiter, '\n']).unwrap_or(&input[..read]);
        let Some(opened) = source.trim_end().strip_prefix('"') else { return Ok((source.into(), ends_row)) };
        let is_quoted = |inside: &str| inside.split("\"\"").all(|part| !part.contains('"'));
        if opened.strip_suffix('"').is_some_and(is_quoted) {
            Ok((String::from_utf8_lossy(&self.unquoted[..written]).into_owned().into(), ends_row))
        } else if opened.contains('"') && !opened.contains([self.delimiter, '\n']) {
            // The quotes belong to the text, as in `"Ace" Pilot`.
            Ok((source.into(), ends_row))
        } else {
            Err(Malformed::Quote(self.row))
        }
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
