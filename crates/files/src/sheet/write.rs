//! A set as a sheet that uploads unchanged.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::cells::LIST_SEPARATORS;
use crate::Export;
use crate::syntax::delimited::write_row;
use quarterdeck_cards::catalogue::{Card, CardIndex, Catalogue, Face};

/// The forms in which a set downloads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SheetKind {
    #[default]
    Csv,
    Json,
}

/// The cards of a set, by collector number and then by name.
pub fn write(catalogue: &Catalogue, set: &str, kind: SheetKind) -> Export {
    let numbered = |index: CardIndex| {
        let card = &**catalogue.card(index);
        (card.printing(set).and_then(|printing| printing.number.as_deref()), card)
    };
    let mut cards: Vec<_> = catalogue.in_set(set).into_iter().map(numbered).collect();
    // Shorter first, so that 9 comes before 10.
    cards.sort_by_key(|(number, _)| number.map(|number| (number.len(), number)));

    let attributes = catalogue.system().attributes.keys().map(String::as_str);
    let effects = catalogue.game().map(|_| "effects");
    let has_rules = cards.iter().any(|(_, card)| !card.face.deck_rules.is_empty());
    let is_taken = catalogue.system().attributes.contains_key("deck_rules");
    let deck_rules = (has_rules && !is_taken).then_some("deck_rules");
    let columns: Vec<_> = ["id", "name", "type", "number"]
        .into_iter()
        .chain(attributes)
        .chain(["text"])
        .chain(effects)
        .chain(deck_rules)
        .chain(["image_url"])
        .collect();
    let rows = cards.into_iter().map(|(number, card)| {
        let face = card.face_in(Some(set));
        columns.iter().map(move |column| (*column, value(card, &face, number, column)))
    });
    match kind {
        SheetKind::Csv => {
            let mut csv = String::new();
            write_row(&mut csv, &columns);
            rows.for_each(|row| write_row(&mut csv, row.map(|(column, value)| cell(column, value))));
            Export::csv(csv)
        }
        SheetKind::Json => {
            let lines = rows.map(|row| {
                let object: IndexMap<_, _> = row.filter(|(_, value)| !value.is_null()).collect();
                // JSON values under text keys always serialise.
                format!("\n  {}", serde_json::to_string(&object).unwrap_or_default())
            });
            Export::json(format!("[{}\n]\n", lines.collect::<Vec<_>>().join(",")))
        }
    }
}

fn value(card: &Card, face: &Face, number: Option<&str>, column: &str) -> Json {
    match column {
        "id" => json!(card.id.slug().rsplit('~').next()),
        "name" => json!(face.name),
        "type" => json!(face.kind),
        "number" => json!(number),
        "text" => json!(Some(&face.text).filter(|text| !text.is_empty())),
        "effects" => json!(face.effects),
        "image_url" => json!(face.image_url),
        "deck_rules" if !face.deck_rules.is_empty() && !face.attributes.contains_key(column) => {
            json!(face.deck_rules)
        }
        attribute => json!(face.attributes.get(attribute)),
    }
}

fn cell(column: &str, value: Json) -> String {
    fn plain(item: &Json) -> Option<&str> {
        item.as_str().filter(|item| !item.contains(LIST_SEPARATORS) && !item.starts_with('['))
    }
    match value {
        Json::Null => String::new(),
        _ if column == "effects" => value.to_string(),
        Json::String(text) => text,
        Json::Array(ref items) if let Some(items) = items.iter().map(plain).collect::<Option<Vec<_>>>() => {
            items.join(", ")
        }
        _ => value.to_string(),
    }
}
