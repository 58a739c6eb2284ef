//! A sheet as a JSON array of flat objects.

use std::collections::HashSet;

use serde_json::value::RawValue;

use super::cells::Cell;
use super::rows::Rows;
use super::{MAX_COLUMNS, MAX_FAULTS, MAX_ROWS, Sheet, SheetError, Target, too_many_rows};
use crate::syntax::json::{Shape, shape, uncommented};

pub(super) fn read(text: &str, target: Target) -> Result<Sheet, SheetError> {
    let text = uncommented(text);
    let Shape::Array(items) = shape(&text, MAX_ROWS).map_err(SheetError::Unreadable)? else {
        return Err(SheetError::Unreadable(
            "A JSON sheet is an array with an object for each card.".to_owned(),
        ));
    };
    if items.len() > MAX_ROWS {
        return Err(too_many_rows());
    }
    let (mut rows, mut unknown_keys) = (Rows::new(target), HashSet::new());
    for (item, row) in items.into_iter().zip(1..) {
        let members = match shape(item.get(), MAX_COLUMNS) {
            Ok(Shape::Object(members)) => members,
            other => {
                rows.faults.add(row, "", || other.err().unwrap_or_else(|| "A card is an object.".to_owned()));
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
    if value.get().starts_with(['[', '{']) {
        return Cell::Nested(value.get());
    }
    match shape(value.get(), 0) {
        Ok(Shape::Scalar(text)) => Cell::Text(text.into()),
        Ok(_) => Cell::Text("".into()),
        Err(cause) => Cell::Bad(cause.into()),
    }
}
