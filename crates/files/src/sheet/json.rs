//! A sheet as a JSON array of flat objects.

use std::collections::HashSet;

use serde_json::value::RawValue;

use super::cells::Cell;
use super::rows::RowReader;
use super::{MAX_COLUMNS, MAX_FAULTS, MAX_ROWS, Sheet, SheetError, Target, too_many_rows};
use crate::syntax::json::{self, JsonError};

pub(super) fn read(text: &str, target: Target) -> Result<Sheet, SheetError> {
    let text = json::uncommented(text);
    if !text.trim_start().starts_with('[') {
        return Err(SheetError::Unreadable(
            "A JSON sheet is an array with an object for each card.".to_owned(),
        ));
    }
    let items = json::array(&text, MAX_ROWS).map_err(|error| match error {
        JsonError::Malformed(_) => SheetError::Unreadable(error.to_string()),
        JsonError::TooLong(_) => too_many_rows(),
    })?;
    let mut rows = RowReader::new(target);
    let mut unknown_keys = HashSet::new();
    for (item, row) in items.into_iter().zip(1..) {
        let members = match json::object(item.get(), MAX_COLUMNS) {
            Ok(members) => members,
            Err(_) => {
                rows.faults.add(row, "", || format!("A card is an object of at most {MAX_COLUMNS} keys."));
                continue;
            }
        };
        let mut cells = Vec::with_capacity(members.len());
        for (key, value) in members {
            match rows.columns.find(&key) {
                Some(column) if cells.iter().all(|(other, _)| *other != column) => {
                    cells.push((column, cell(value)))
                }
                Some(_) => rows.faults.add(row, &key, || "This key comes twice.".to_owned()),
                None if unknown_keys.contains(&key) => {}
                None => {
                    rows.faults.add(row, &key, || rows.columns.refusal("column", &key));
                    unknown_keys.extend((unknown_keys.len() < MAX_FAULTS).then_some(key));
                }
            }
        }
        rows.add(row, &cells, &[])?;
    }
    rows.finish()
}

fn cell(value: &RawValue) -> Cell<'_> {
    if json::is_nested(value) {
        return Cell::Nested(value.get());
    }
    json::text(value).map_or_else(|error| Cell::Bad(error.to_string().into()), Cell::Text)
}
