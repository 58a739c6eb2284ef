//! A set of cards as a designer's sheet.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use utoipa::ToSchema;

use crate::catalogue::{CardId, Face, System};
use crate::{games, json, text};

/// Where a sheet's cards are going.
#[derive(Debug, Clone, Copy)]
pub struct Target<'a> {
    pub system_id: &'a str,
    pub system: &'a System,
    /// The user whose name the ids carry, for a fan set.
    pub author: Option<&'a str>,
}

/// A sheet that was read without a fault.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sheet {
    /// In the sheet's order. No id comes twice.
    pub rows: Vec<Row>,
    /// What was read but not used.
    pub warnings: Vec<CellFault>,
}

/// One card of a sheet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub id: CardId,
    pub number: Option<String>,
    pub face: Face,
}

/// A place in a sheet, and what is wrong there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct CellFault {
    /// The row as a spreadsheet numbers it, or the place in a JSON array; both count from 1.
    pub row: usize,
    /// The column's header; empty where the whole row is at fault.
    pub column: String,
    pub message: String,
}

/// Why a sheet is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SheetError {
    /// The file is no sheet.
    #[error("{0}")]
    Unreadable(String),
    /// The file is past a limit of size.
    #[error("{0}")]
    TooLarge(String),
    #[error("The sheet has bad cells: {0:?}")]
    Cells(Vec<CellFault>),
}

/// Reads a sheet.
pub fn read(bytes: &[u8], target: Target) -> Result<Sheet, SheetError> {
    let objects: Vec<serde_json::Map<String, Json>> =
        json::from_slice(bytes).map_err(|error| SheetError::Unreadable(error.to_string()))?;
    let (mut rows, mut faults, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for (object, row) in objects.into_iter().zip(1..) {
        let mut fault =
            |column: &str, message: String| faults.push(CellFault { row, column: column.into(), message });
        let (mut face, mut id, mut number) = (Face::default(), None, None);
        for (column, cell) in object {
            let words = cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
            match column.as_str() {
                "id" => id = Some(words),
                "number" => number = Some(words),
                "name" => face.name = words,
                "type" if target.system.types.contains_key(&words) => face.kind = words,
                "text" => face.text = words,
                "effects" => face.effects = Some(cell),
                _ => match json::from_value(&cell) {
                    Ok(value) if target.system.attributes.contains_key(&column) => {
                        face.attributes.insert(column, value);
                    }
                    _ => fault(&column, format!("{cell} does not fit the system.")),
                },
            }
        }
        match games::referee(target.system_id).map(|referee| referee.card_text(&face)) {
            Some(Ok(text)) => face.text = text,
            Some(Err(error)) => fault(&error.column, error.message),
            None => {}
        }
        let slug = id.unwrap_or_else(|| text::slug(&face.name));
        let id = CardId::new(
            target.system_id,
            &target.author.map_or(slug.clone(), |author| format!("{author}~{slug}")),
        );
        if !seen.insert(id.clone()) {
            fault("id", format!("{id} comes twice."));
        }
        rows.push(Row { id, number, face });
    }
    if faults.is_empty() { Ok(Sheet { rows, warnings: Vec::new() }) } else { Err(SheetError::Cells(faults)) }
}
