//! A set as a sheet that uploads unchanged.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use quarterdeck_cards::catalogue::{Card, Catalogue, Printing};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::cells::LIST_SEPARATORS;
use super::columns::{Column, Columns};
use super::differences::values_by_column;
use super::{Target, rulings};
use crate::Export;
use crate::syntax::delimited::write_row;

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
    let cards = catalogue.in_set(set).into_iter().map(|card| &**catalogue.card(card));
    let mut cards: Vec<_> = cards.filter_map(|card| Some((card, card.printing(set)?))).collect();
    // Shorter first, so that 9 comes before 10.
    cards.sort_by_key(|(_, printing)| printing.number.as_ref().map(|number| (number.len(), number)));

    let known = Columns::of(&Target::of(catalogue, set));
    let columns = columns(catalogue, &cards).into_iter().filter(|column| !known.name(*column).is_empty());
    let columns: Vec<_> = columns.map(|column| (column, known.name(column))).collect();
    let headers: Vec<_> = columns.iter().map(|(_, name)| known.header_for(name)).collect();
    let rows = cards.into_iter().map(|(card, printing)| {
        let mut values = values(card, printing);
        (
            printing,
            columns.iter().map(move |(column, name)| (*column, values.remove(*name).unwrap_or_default())),
        )
    });
    match kind {
        SheetKind::Csv => {
            let mut csv = String::new();
            write_row(&mut csv, &headers);
            for (printing, row) in rows {
                write_row(&mut csv, row.map(|(column, value)| cell(column, value, printing)));
            }
            Export::csv(csv)
        }
        SheetKind::Json => {
            let lines = rows.map(|(_, row)| {
                let members = headers.iter().zip(row.map(|(_, value)| value));
                let object: IndexMap<_, _> = members.filter(|(_, value)| !value.is_null()).collect();
                // JSON values under text keys always serialise.
                format!("\n  {}", serde_json::to_string(&object).unwrap_or_default())
            });
            Export::json(format!("[{}\n]\n", lines.collect::<Vec<_>>().join(",")))
        }
    }
}

/// A column that few sets use is left out of the others.
fn columns(catalogue: &Catalogue, cards: &[(&Card, &Printing)]) -> Vec<Column> {
    let attributes = &catalogue.system().attributes;
    let faces = || cards.iter().map(|(card, _)| &card.face);
    let backs = || faces().filter_map(|face| face.back.as_deref());
    let on_backs: HashSet<_> = backs().flat_map(|back| back.attributes.keys()).collect();
    let on_backs = attributes.keys().enumerate().filter(|(_, name)| on_backs.contains(name));

    let mut columns = vec![Column::Id, Column::Name, Column::Type, Column::Number];
    columns.extend((0..attributes.len()).map(Column::Attribute));
    columns.push(Column::Text);
    columns.extend(catalogue.game().map(|_| Column::Effects));
    columns.extend(faces().any(|face| !face.deck_rules.is_empty()).then_some(Column::DeckRules));
    columns.push(Column::ImageUrl);
    if backs().next().is_some() {
        columns.extend([Column::BackName, Column::BackType]);
        columns.extend(on_backs.map(|(index, _)| Column::BackAttribute(index)));
        columns.push(Column::BackText);
    }
    columns.extend(faces().any(|face| !face.formerly.is_empty()).then_some(Column::Formerly));
    columns.extend(cards.iter().any(|(_, printing)| !printing.rulings.is_empty()).then_some(Column::Rulings));
    columns
}

fn values(card: &Card, printing: &Printing) -> BTreeMap<String, Json> {
    let mut values = values_by_column((&card.face, printing));
    values.insert("id".to_owned(), json!(card.id.slug().rsplit('~').next()));
    if card.face.text.is_empty() {
        values.remove("text");
    }
    values
}

fn cell(column: Column, value: Json, printing: &Printing) -> String {
    let separators: &[char] = if column == Column::Formerly { &[] } else { &LIST_SEPARATORS };
    let is_plain = |item: &&str| !item.contains(separators) && !item.starts_with('[');
    match value {
        Json::Null => String::new(),
        _ if column == Column::Effects => value.to_string(),
        _ if column == Column::Rulings => rulings::write(&printing.rulings),
        Json::String(text) => text,
        Json::Array(ref items)
            if let Some(items) =
                items.iter().map(|item| item.as_str().filter(is_plain)).collect::<Option<Vec<_>>>() =>
        {
            items.join(if column == Column::Formerly { "\n" } else { ", " })
        }
        _ => value.to_string(),
    }
}
