//! A set of cards as a designer's sheet: CSV, TSV, XLSX or JSON.

mod card_types;
mod cells;
mod columns;
mod differences;
mod faults;
mod ids;
mod inspect;
mod json;
mod rows;
mod rulings;
mod table;
#[cfg(test)]
mod tests;
mod totals;
mod workbook;
mod write;

use std::borrow::Cow;
use std::fmt;

pub use differences::differences;
use indexmap::IndexMap;
pub use inspect::{InspectOptions, InspectedColumn, Inspection, inspect};
use serde::{Deserialize, Serialize};
pub use write::{SheetKind, write};

use super::syntax::delimited::MAX_COLUMNS;
use super::syntax::{self, encoding};
use super::{Charset, EncodingError};
use quarterdeck_cards::catalogue::{CardId, Catalogue, Face, Playable, Printing, System, author_of};

/// The largest sheet, and the most text in a workbook's cells.
pub const MAX_BYTES: usize = 64 << 20;
/// The most that a workbook may unpack to.
pub(crate) const MAX_UNPACKED_BYTES: usize = 256 << 20;
/// The most cards in a sheet.
pub(crate) const MAX_ROWS: usize = 100_000;
/// The most attribute values in a sheet, each item of a list included. It bounds memory.
pub(crate) const MAX_VALUES: usize = 4_000_000;
/// The most faults, or warnings, that are listed.
pub(crate) const MAX_FAULTS: usize = 1000;

/// Asks for every worksheet. A spreadsheet allows no worksheet this name.
pub const ALL_WORKSHEETS: &str = "*";

/// Where a sheet's cards are going, and which of its parts are read.
#[derive(Debug, Clone, Copy)]
pub struct Target<'a> {
    pub system_id: &'a str,
    pub system: &'a System,
    /// The system's rulebook, which checks effects.
    pub game: Option<&'static dyn Playable>,
    /// The user whose name the ids carry, for a fan set.
    pub author: Option<&'a str>,
    /// The cards that the system has already, and the id of the set that the sheet replaces.
    pub stored: Option<(&'a Catalogue, &'a str)>,
    /// A workbook's worksheet, or [`ALL_WORKSHEETS`]. With `None`, the first that has a header.
    pub worksheet: Option<&'a str>,
    /// Headers and the columns that they stand for, on top of those that the system maps.
    pub columns: Option<&'a IndexMap<String, String>>,
}

impl<'a> Target<'a> {
    /// A set of the owner's in a system that has no cards yet.
    pub fn new(system_id: &'a str, system: &'a System, game: Option<&'static dyn Playable>) -> Self {
        Self { system_id, system, game, author: None, stored: None, worksheet: None, columns: None }
    }

    /// The set with this id, new or stored. A fan set's id is `<author>~<slug>`.
    pub fn of(catalogue: &'a Catalogue, set: &'a str) -> Self {
        let empty = Self::new(catalogue.id(), catalogue.system(), catalogue.game());
        Self { author: author_of(set), stored: Some((catalogue, set)), ..empty }
    }
}

/// A sheet that was read without a fault.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sheet {
    /// In the sheet's order. No id comes twice.
    pub rows: Vec<Row>,
    /// What was read but not used.
    pub warnings: Vec<CellFault>,
    /// The headers that the system does not know. Each has a warning too.
    pub skipped_columns: Vec<String>,
}

/// One card of a sheet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub id: CardId,
    /// It holds nothing that belongs to a printing.
    pub face: Face,
    /// Its set is left empty.
    pub printing: Printing,
}

/// A place in a sheet, and what is wrong there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CellFault {
    /// The row as a spreadsheet numbers it, or the place in a JSON array; both count from 1.
    pub row: usize,
    /// The column's header; empty where the whole row is at fault.
    pub column: String,
    pub message: String,
}

impl fmt::Display for CellFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.column.as_str() {
            "" => write!(formatter, "Row {}: {}", self.row, self.message),
            column => write!(formatter, "Row {}, column {column}: {}", self.row, self.message),
        }
    }
}

/// Why a sheet is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SheetError {
    #[error(transparent)]
    Encoding(#[from] EncodingError),
    /// The file is no sheet.
    #[error("{0}")]
    Unreadable(String),
    /// The file is past a limit of size.
    #[error("{0}")]
    TooLarge(String),
    /// In order of row. Past [`MAX_FAULTS`], one more entry gives the total.
    #[error("{}", summary(.0))]
    Cells(Vec<CellFault>),
}

fn summary(faults: &[CellFault]) -> String {
    const SHOWN: usize = 10;
    let shown: String = faults.iter().take(SHOWN).map(|fault| format!("\n{fault}")).collect();
    format!("The sheet has bad cells:{shown}{}", if faults.len() > SHOWN { "\n…" } else { "" })
}

/// Reads a sheet, whose kind is told from its bytes. Any bad cell refuses all of it.
///
/// ```
/// use quarterdeck_files::Charset;
/// use quarterdeck_files::sheet::{SheetError, Target, read};
///
/// let system = serde_json::from_str(
///     r#"{"name": "Tide", "zones": ["main"], "types": {"unit": "main"}, "attributes": {"cost": "integer"}}"#,
/// )?;
/// let target = Target::new("tide", &system, None);
///
/// let sheet = read(b"Name;Type;Cost\nReef Diver;unit;2", Charset::default(), target)?;
/// assert_eq!(sheet.rows[0].id.as_str(), "tide.reef-diver");
/// assert_eq!(sheet.rows[0].face.integer("cost"), Some(2));
///
/// let refusal = read(b"name,type,cost\nCrab,unit,two", Charset::default(), target);
/// assert!(matches!(refusal, Err(SheetError::Cells(faults)) if faults[0].column == "cost"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(bytes: &[u8], charset: Charset, target: Target) -> Result<Sheet, SheetError> {
    match File::of(bytes, charset, target.worksheet)? {
        File::Workbook => workbook::read(bytes, target),
        File::Json(text) => json::read(&text, target),
        File::Delimited(text) => table::read_delimited(&text, target),
    }
}

/// The kinds of sheet.
enum File<'a> {
    Workbook,
    Json(Cow<'a, str>),
    Delimited(Cow<'a, str>),
}

impl<'a> File<'a> {
    fn of(bytes: &'a [u8], charset: Charset, worksheet: Option<&str>) -> Result<Self, SheetError> {
        if bytes.len() > MAX_BYTES {
            return Err(SheetError::TooLarge(format!("A sheet is at most {} MiB.", MAX_BYTES >> 20)));
        }
        if bytes.starts_with(encoding::ZIP_SIGNATURE) {
            return Ok(Self::Workbook);
        }
        if let Some(refusal) = encoding::binary_refusal(bytes) {
            return Err(SheetError::Unreadable(refusal));
        }
        if let Some(name) = worksheet.filter(|name| *name != ALL_WORKSHEETS) {
            let name = syntax::quoted(name);
            return Err(SheetError::Unreadable(format!(
                "The file is no workbook, so it has no worksheet {name}."
            )));
        }
        let text = encoding::decode(bytes, charset)?;
        Ok(if syntax::json::is_likely(&text) { Self::Json(text) } else { Self::Delimited(text) })
    }
}

fn too_many_rows() -> SheetError {
    SheetError::TooLarge(format!("A sheet holds at most {MAX_ROWS} cards."))
}

fn too_many_values() -> SheetError {
    SheetError::TooLarge(format!("A sheet holds at most {MAX_VALUES} attribute values."))
}
