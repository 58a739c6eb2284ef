//! Reads a deck list in any of its forms. Each line is understood or reported.

mod cockatrice;
mod code;
mod columns;
mod counts;
mod draft;
mod fields;
mod headings;
mod json;
mod line;
mod meaning;
mod names;
mod notes;
mod suggestions;
mod table;
mod text;

pub(super) use fields::Fields;
pub(super) use headings::Section;
pub(super) use meaning::Meaning;
pub(super) use names::Names;
use serde::{Deserialize, Serialize};

use self::draft::Draft;
use super::syntax::{self, encoding};
use super::{Charset, EncodingError};
use quarterdeck_cards::deck::{DeckList, Judge};

/// The largest deck list.
pub const MAX_IMPORT_BYTES: usize = 2 << 20;
/// The most lines that are not blank, or entries, in a deck list.
pub(crate) const MAX_IMPORT_LINES: usize = 20_000;
/// The longest line that can name a card, in characters.
pub(crate) const MAX_LINE_LENGTH: usize = 1000;
/// How many unknown names in one list get suggestions.
pub(crate) const MAX_SUGGESTED_LINES: usize = 200;

/// What a deck list says.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Imported {
    pub name: Option<String>,
    /// The id of the format that the file names, which may not be the one that it was read in.
    pub format: Option<String>,
    pub description: Option<String>,
    pub tags: Vec<String>,
    /// In order of first mention. An entry names its zone only where that is not the card's default.
    pub cards: DeckList,
    pub problems: Vec<Problem>,
}

/// A line that was not understood, or not taken as written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = ImportProblem))]
pub struct Problem {
    /// Counts from 1.
    pub line: usize,
    /// What the line says.
    pub text: String,
    /// An open set: `unknown_card`, `ambiguous_card`, `invalid_count`, `unreadable_line` and `maybeboard`
    /// add nothing to the list; with `wrong_zone` the cards are added to their default zone.
    #[cfg_attr(feature = "openapi", schema(examples("unknown_card")))]
    pub code: String,
    pub message: String,
    /// Names that may have been meant, the likeliest first. Each imports as it is written.
    pub suggestions: Vec<String>,
    /// How many copies the line asks for: 1 where it gives no count, and null where the count is at fault.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub count: Option<u32>,
    /// The zone that the line or its heading names; null for the card's default.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub zone: Option<String>,
}

/// Why a file gives no list at all.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    Unreadable(String),
    #[error(transparent)]
    Encoding(#[from] EncodingError),
}

/// Reads plain text, CSV, JSON, a Cockatrice deck or a deck code, told apart by content.
pub fn import(bytes: &[u8], charset: Charset, judge: &Judge) -> Result<Imported, ImportError> {
    if bytes.len() > MAX_IMPORT_BYTES {
        return Err(ImportError::TooLarge(format!("A deck list is at most {} MiB.", MAX_IMPORT_BYTES >> 20)));
    }
    if let Some(refusal) = encoding::binary_refusal(bytes) {
        return Err(ImportError::Unreadable(refusal));
    }
    let text = encoding::decode(bytes, charset)?;
    let names = Names::new(judge);
    let mut draft = Draft::new(&names);
    // A card may be named like the opening of any format.
    let first_line = text.trim_start().lines().next().filter(|line| line.contains(char::is_alphanumeric));
    let opens_with_card = first_line.is_some_and(|line| names.is_name(line));
    if opens_with_card {
        text::read(&text, &mut draft)?;
    } else if syntax::json::is_likely(&text) {
        json::read(&text, &mut draft)?;
    } else if cockatrice::is_likely(&text) {
        cockatrice::read(&text, &mut draft)?;
    } else if let Some((line, code)) = code::find(&text) {
        code::read(line, &code, &mut draft)?;
    } else if let Some(table) = table::Table::find(&text, &names) {
        table.read(&mut draft)?;
    } else {
        text::read(&text, &mut draft)?;
    }
    draft.finish()
}

fn check_lines(lines: usize) -> Result<(), ImportError> {
    if lines > MAX_IMPORT_LINES {
        return Err(ImportError::TooLarge(format!("A deck list has at most {MAX_IMPORT_LINES} lines.")));
    }
    Ok(())
}
