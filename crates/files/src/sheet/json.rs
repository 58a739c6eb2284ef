//! A sheet as a JSON array of flat objects.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::cells::Cell;
use super::columns::{Heading, Reading};
use super::rows::RowReader;
use super::{MAX_COLUMNS, MAX_ROWS, Sheet, SheetError, Target, too_many_rows};
use crate::syntax::json::{self, JsonError};

/// The members of one object; `None` for an item that is no object, or has too many.
pub(super) type Members<'a> = Option<Vec<(String, Cell<'a>)>>;

/// The array's items. The text has no comments.
pub(super) fn items(text: &str) -> Result<impl Iterator<Item = Members<'_>>, SheetError> {
    if !text.trim_start().starts_with('[') {
        return Err(SheetError::Unreadable(
            "A JSON sheet is an array with an object for each card.".to_owned(),
        ));
    }
    let items = json::array(text, MAX_ROWS).map_err(|error| match error {
        JsonError::Malformed(_) => SheetError::Unreadable(error.to_string()),
        JsonError::TooLong(_) => too_many_rows(),
    })?;
    Ok(items.into_iter().map(|item| {
        let members = json::object(item.get(), MAX_COLUMNS).ok()?;
        Some(members.into_iter().map(|(key, value)| (key, cell(value))).collect())
    }))
}

pub(super) fn too_many_keys() -> SheetError {
    SheetError::TooLarge(format!("A sheet's cards have at most {MAX_COLUMNS} different keys."))
}

pub(super) fn read(text: &str, target: Target) -> Result<Sheet, SheetError> {
    let text = json::uncommented(text);
    let mut rows = RowReader::new(target);
    let mut readings = HashMap::new();
    for (members, row) in items(&text)?.zip(1..) {
        let place = rows.place(row);
        let Some(members) = members else {
            rows.faults.add(&place, "", || format!("A card is an object of at most {MAX_COLUMNS} keys."));
            continue;
        };
        if members.iter().any(|(key, _)| !readings.contains_key(key)) {
            read_keys(row, &members, &mut readings, &mut rows)?;
        }
        let mut cells = Vec::with_capacity(members.len());
        for (key, cell) in members {
            match readings.get(&key) {
                Some(Reading::Read(column)) if cells.iter().all(|(other, _)| other != column) => {
                    cells.push((*column, cell))
                }
                Some(Reading::Read(_)) => {
                    rows.faults.add(&place, &key, || "This key comes twice.".to_owned())
                }
                _ => {}
            }
        }
        rows.add(row, &cells, &[])?;
    }
    rows.finish()
}

/// A key is read as it was in the first object that had it.
fn read_keys(
    row: usize,
    members: &[(String, Cell)],
    readings: &mut HashMap<String, Reading>,
    rows: &mut RowReader,
) -> Result<(), SheetError> {
    let headings = Heading::row(members.iter().map(|(key, _)| key.as_str().into()).enumerate());
    for (heading, reading) in headings.iter().zip(rows.columns.read(&headings)) {
        let key = &members[heading.index].0;
        if !readings.contains_key(key) {
            readings.insert(key.clone(), reading);
            rows.report_heading(row, heading, reading);
        }
    }
    if readings.len() > MAX_COLUMNS { Err(too_many_keys()) } else { Ok(()) }
}

fn cell(value: &RawValue) -> Cell<'_> {
    if json::is_nested(value) {
        return Cell::Nested(value.get());
    }
    json::text(value).map_or_else(|error| Cell::Bad(error.to_string().into()), Cell::Text)
}
