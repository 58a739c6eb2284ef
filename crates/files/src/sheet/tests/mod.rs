mod cells;
mod ids;
mod layout;
mod round_trip;
mod workbooks;

use std::sync::LazyLock;

use serde_json::json;

use super::*;
use quarterdeck_cards::catalogue::Value;

static SYSTEM: LazyLock<System> = LazyLock::new(|| {
    let attributes = json!({"cost": "integer", "faction": "text", "traits": "list", "unique": "boolean"});
    let types = json!({"unit": "main", "support_craft": "main"});
    serde_json::from_value(
        json!({"name": "Tidewater", "zones": ["main"], "types": types, "attributes": attributes}),
    )
    .unwrap()
});

fn target() -> Target<'static> {
    Target::new("tide", &SYSTEM, None)
}

fn rows(file: impl AsRef<[u8]>) -> Vec<Row> {
    read(file.as_ref(), Charset::default(), target()).unwrap().rows
}

fn faults(file: impl AsRef<[u8]>) -> Vec<CellFault> {
    match read(file.as_ref(), Charset::default(), target()) {
        Err(SheetError::Cells(faults)) => faults,
        other => panic!("{other:?}"),
    }
}

/// Where a sheet is at fault, in short: `2 cost, 3 name`.
fn places(file: impl AsRef<[u8]>) -> String {
    faults(file).iter().map(|fault| format!("{} {}", fault.row, fault.column)).collect::<Vec<_>>().join(", ")
}
