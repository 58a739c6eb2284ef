mod cells;
mod headers;
mod ids;
mod inspections;
mod layout;
mod renames;
mod round_trip;
mod workbooks;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::json;

use super::*;
use quarterdeck_cards::catalogue::{Card, Value};

static SYSTEM: LazyLock<System> = LazyLock::new(|| {
    let attributes = json!({"cost": "integer", "faction": "text", "traits": "list", "unique": "boolean"});
    let types = json!({"unit": "main", "support_craft": "main"});
    serde_json::from_value(
        json!({"name": "Tidewater", "zones": ["main"], "types": types, "attributes": attributes}),
    )
    .unwrap()
});

/// [`SYSTEM`] with some of its keys replaced.
fn system_with(keys: serde_json::Value) -> System {
    let mut system = json!(*SYSTEM);
    system.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    serde_json::from_value(system).unwrap()
}

/// The cards after these uploads, each of some rows to a set.
fn stored(system: &System, uploads: &[(&str, Vec<Row>)]) -> Catalogue {
    let mut cards = BTreeMap::<CardId, Card>::new();
    for (set, rows) in uploads {
        cards.values_mut().for_each(|card| card.printings.retain(|printing| printing.set != *set));
        for Row { id, face, printing } in rows.clone() {
            let mut printings = cards.remove(&id).map(|card| card.printings).unwrap_or_default();
            printings.push(Printing { set: (*set).into(), ..printing });
            cards.insert(id.clone(), Card { id, revision: 1, face, printings });
        }
    }
    Catalogue::new("tide".into(), system.clone(), Vec::new(), cards.into_values().collect(), |_| false)
}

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
