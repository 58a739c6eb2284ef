//! The built-in data, and small made-up systems, for tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use chrono::NaiveDate;
use serde_json::{Value as Json, json};

use crate::catalogue::{Card, CardId, Catalogue, Face, Printing, Set, Viewer};
use crate::deck::{FormatSpec, Judge};
use crate::snapshot::{Format, Snapshot};
use crate::text::slug;

pub(crate) const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2026, 6, 15).unwrap();

pub(crate) fn judge<'a>(snapshot: &'a Snapshot, format: &str) -> Judge<'a> {
    snapshot.judge(format, Viewer::Stranger, TODAY).unwrap()
}

/// A card of the set `core`, from a row of a JSON sheet.
pub(crate) fn card(system: &str, row: &Json) -> Card {
    let mut row = row.as_object().unwrap().clone();
    row.retain(|_, value| !value.is_null());
    let effects = row.remove("effects");
    let deck_rules =
        row.remove("deck_rules").map(|rules| serde_json::from_value(rules).unwrap()).unwrap_or_default();
    let mut take = |column: &str| row.remove(column).map(|text| text.as_str().unwrap().to_owned());
    let name = take("name").unwrap();
    let id = CardId::new(system, &take("id").unwrap_or_else(|| slug(&name)));
    let kind = take("type").unwrap();
    let text = take("text").unwrap_or_default();
    let printings = vec![Printing { number: take("number"), ..Printing::of("core") }];
    let attributes = serde_json::from_value(row.into()).unwrap();
    Card {
        id,
        revision: 1,
        face: Face { name, kind, text, attributes, effects, deck_rules, ..Face::default() },
        printings,
    }
}

/// A public system with these cards in the set `core`. Each format has to be without fault.
pub(crate) fn system(id: &str, definition: Json, cards: &Json, formats: Vec<(String, Json)>) -> Snapshot {
    let mut definition = definition;
    definition["visibility"] = json!("public");
    let core = Set::public("core", "core");
    let cards = cards.as_array().unwrap().iter().map(|row| card(id, row)).collect();
    let definition = serde_json::from_value(definition).unwrap();
    let catalogue = Catalogue::new(id.into(), definition, vec![core], cards, |_| false);
    let formats = formats.into_iter().map(|(id, spec)| {
        Format::new(id.into(), 1, serde_json::from_value::<FormatSpec>(spec).unwrap().newly_written())
    });
    let snapshot = Snapshot::new(1, None, catalogue, formats.collect());
    for format in snapshot.formats() {
        assert_eq!(snapshot.format_faults(&format.id, &format.spec), []);
    }
    snapshot
}

/// The system `tide` with these cards, and these rules as the format `standard`.
pub(crate) fn tide(cards: &Json, rules: &Json) -> Snapshot {
    anchored_tide(cards, &Json::Null, rules)
}

pub(crate) fn anchored_tide(cards: &Json, anchors: &Json, rules: &Json) -> Snapshot {
    let definition = json!({
        "name": "Tidewater", "zones": ["main", "relics", "side"],
        "types": {"unit": ["main", "side"], "spell": "main", "relic": "relics"},
        "attributes": {"cost": "integer", "faction": "text", "traits": "list", "unique": "boolean", "limit": "integer"},
    });
    let format = json!({"system": "tide", "name": "Standard", "visibility": "public", "anchors": anchors, "rules": rules});
    system("tide", definition, cards, vec![("standard".to_owned(), format)])
}

fn seed_data(system: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../seed-data").join(system)
}

fn read(path: &Path) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Each file of a built-in system's `formats` or `decks`, under its id.
pub(crate) fn seed_files(system: &str, folder: &str) -> Vec<(String, Json)> {
    let paths = fs::read_dir(seed_data(system).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_stem().unwrap().display().to_string(), read(&path))).collect()
}

/// A built-in system that has decks. Its cards have no derived text, since that takes the game's rulebook.
pub(crate) fn snapshot(id: &str) -> &'static Snapshot {
    static LOADED: LazyLock<[Snapshot; 2]> = LazyLock::new(|| {
        ["naval", "space-fleet"].map(|id| {
            let definition = read(&seed_data(id).join("system.json"));
            system(id, definition, &read(&seed_data(id).join("sets/core.json")), seed_files(id, "formats"))
        })
    });
    LOADED.iter().find(|snapshot| snapshot.catalogue().id() == id).unwrap()
}

pub(crate) fn catalogue(system: &str) -> &'static Catalogue {
    snapshot(system).catalogue()
}
