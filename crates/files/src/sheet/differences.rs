//! The columns in which two rows differ.

use std::collections::{BTreeMap, BTreeSet};

use quarterdeck_cards::catalogue::{Face, Printing};
use serde_json::{Value as Json, json};

/// Each column that differs, with its value in the first and in the second. Null stands for no value.
pub fn differences(first: (&Face, &Printing), second: (&Face, &Printing)) -> Vec<(String, Json, Json)> {
    let is_renamed = first.0.name != second.0.name;
    let mut first = values_by_column(first);
    let mut second = values_by_column(second);
    // The new name says it all.
    if is_renamed {
        first.remove("formerly");
        second.remove("formerly");
    }
    let value = |columns: &BTreeMap<String, Json>, name: &str| columns.get(name).cloned().unwrap_or_default();
    let names: BTreeSet<_> = first.keys().chain(second.keys()).collect();
    let fields = names.into_iter().map(|name| (name.clone(), value(&first, name), value(&second, name)));
    fields.filter(|(_, first, second)| first != second).collect()
}

/// A card's values by the columns of its sheet.
pub(super) fn values_by_column((face, printing): (&Face, &Printing)) -> BTreeMap<String, Json> {
    let back = face.back.as_deref();
    let fixed = [
        ("name", json!(face.name)),
        ("type", json!(face.kind)),
        ("number", json!(printing.number)),
        ("text", json!(face.text)),
        ("effects", json!(face.effects)),
        ("image_url", json!(printing.image_url)),
        ("deck_rules", json!(unless_empty(&face.deck_rules))),
        ("formerly", json!(unless_empty(&face.formerly))),
        ("rulings", json!(unless_empty(&printing.rulings))),
        ("back_name", json!(back.map(|back| &back.name))),
        ("back_type", json!(back.map(|back| &back.kind))),
        ("back_text", json!(back.map(|back| &back.text).filter(|text| !text.is_empty()))),
    ];
    let fixed = fixed.into_iter().map(|(name, value)| (name.to_owned(), value));
    let on_back = back.into_iter().flat_map(|back| &back.attributes);
    let on_back = on_back.map(|(name, value)| (format!("back_{name}"), json!(value)));
    let attributes = face.attributes.iter().chain(&printing.attributes);
    // Later entries win, as a system's own attribute wins over a column of its name.
    fixed.chain(on_back).chain(attributes.map(|(name, value)| (name.clone(), json!(value)))).collect()
}

fn unless_empty<T>(items: &[T]) -> Option<&[T]> {
    Some(items).filter(|items| !items.is_empty())
}
