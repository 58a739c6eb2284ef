//! Reads a deck list in any of its forms. Each line is understood or reported.
//!
//! A module in [`readers`] turns one kind of file into [`Entry`]s, and [`ListBuilder`] makes of them a list
//! and its problems. A line of text is split by the [`grammar`], and [`CardLookup`] picks the split that names
//! a card.

mod builder;
mod counts;
mod entry;
mod fields;
mod grammar;
mod line;
mod lookup;
mod readers;
mod sections;
mod suggestions;

use std::collections::BTreeMap;

use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::deck::{DeckList, Judge, Meta, Verdict};
use serde::{Deserialize, Serialize};

use self::builder::ListBuilder;
pub(crate) use self::entry::Entry;
pub(crate) use self::fields::{Field, Fields};
pub(crate) use self::lookup::CardLookup;
pub(crate) use self::readers::LineKind;
pub(crate) use self::sections::Section;
use crate::syntax::encoding;
use crate::{Charset, EncodingError};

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
    pub meta: Option<Meta>,
    /// In order of first mention. An entry names its zone only where that is not the card's default.
    pub cards: DeckList,
    pub problems: Vec<Problem>,
}

/// What a list of cards says that is no deck, such as a collection.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImportedCounts {
    pub counts: BTreeMap<CardId, u32>,
    pub problems: Vec<Problem>,
}

/// A list as one format reads and judges it. It can be saved once it has a name.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ImportedDeck {
    /// The file's title for the deck, if it has one.
    #[cfg_attr(feature = "openapi", schema(required))]
    name: Option<String>,
    /// The format that the list was read in.
    format: String,
    /// The file's notes on the deck; empty if it has none.
    description: String,
    tags: Vec<String>,
    /// Only if the file has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(inline, value_type = Meta, required = false))]
    meta: Option<Meta>,
    /// Every line that was understood.
    cards: DeckList,
    /// Every line that was not.
    problems: Vec<Problem>,
    verdict: Verdict,
}

impl ImportedDeck {
    /// `judge` is the one by which the list was read.
    pub fn new(imported: Imported, judge: &Judge) -> Self {
        let Imported { name, description, tags, meta, cards, problems, .. } = imported;
        Self {
            name,
            format: judge.format.id.to_string(),
            description: description.unwrap_or_default(),
            tags,
            meta,
            verdict: judge.verdict(&cards),
            cards,
            problems,
        }
    }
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
    /// An open set. `unknown_card`, `ambiguous_card`, `invalid_count`, `unreadable_line`, `maybeboard` and
    /// `token` add nothing to the list. With `wrong_zone`, `unknown_heading` and `assumed_zone` the cards are
    /// added, and the message says where. `nothing_read` is a file without cards.
    #[cfg_attr(feature = "openapi", schema(examples("unknown_card")))]
    pub code: String,
    pub message: String,
    /// Names that may have been meant, the likeliest first. Each imports as it is written.
    pub suggestions: Vec<String>,
    /// How many copies the line asks for: 1 where it gives no count. Null where the count is at fault, or
    /// the problem is not about one card.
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

impl ImportError {
    /// The API's code for it.
    pub fn code(&self) -> &'static str {
        match self {
            Self::TooLarge(_) => "body_too_large",
            Self::Unreadable(_) => "unreadable_file",
            Self::Encoding(_) => "invalid_encoding",
        }
    }
}

/// Reads a deck list, whose kind is told from its content. Names are looked up in the judge's format.
///
/// ```
/// use quarterdeck_files::{Charset, import};
/// # use quarterdeck_cards::catalogue::Viewer;
/// # let files = [
/// #     ("system.json", r#"{"name": "Tide", "zones": ["main"], "types": {"unit": "main"}}"#),
/// #     ("sets/core.csv", "name,type\nCrab,unit\nEel,unit"),
/// #     ("formats/open.json", r#"{"system": "tide", "name": "Open", "visibility": "public"}"#),
/// # ];
/// # let files = files.map(|(path, text)| (path.into(), text.into()));
/// # let snapshot = quarterdeck_files::bundle::Bundle::read("tide", files)?.snapshot(None)?;
/// let judge = snapshot.judge("open", Viewer::Stranger, Default::default()).ok_or("no such format")?;
///
/// let imported = import(b"Low Tide\n\n3 Crab\nEle x2", Charset::default(), &judge)?;
/// assert_eq!(imported.name.as_deref(), Some("Low Tide"));
/// assert_eq!(imported.cards.entries()[0].card.as_str(), "tide.crab");
///
/// let problem = &imported.problems[0];
/// assert_eq!((problem.line, problem.count), (4, Some(2)));
/// assert_eq!(problem.suggestions, ["Eel"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn import(bytes: &[u8], charset: Charset, judge: &Judge) -> Result<Imported, ImportError> {
    check_file(bytes)?;
    read(&encoding::decode(bytes, charset)?, judge)
}

/// As [`import`], for UTF-8 alone. A program that uses only this is spared the tables of the other encodings.
pub fn import_utf8(bytes: &[u8], judge: &Judge) -> Result<Imported, ImportError> {
    check_file(bytes)?;
    read(&encoding::decode_utf8(bytes)?, judge)
}

/// As [`import`], for a list whose zones do not matter and that may name more cards than a deck holds.
pub fn import_counts(bytes: &[u8], charset: Charset, judge: &Judge) -> Result<ImportedCounts, ImportError> {
    check_file(bytes)?;
    let lookup = CardLookup::new(judge);
    let mut list = ListBuilder::new(&lookup);
    readers::read(&encoding::decode(bytes, charset)?, &mut list)?;
    Ok(list.finish_counts())
}

fn check_file(bytes: &[u8]) -> Result<(), ImportError> {
    if bytes.len() > MAX_IMPORT_BYTES {
        return Err(ImportError::TooLarge(format!("A deck list is at most {} MiB.", MAX_IMPORT_BYTES >> 20)));
    }
    encoding::binary_refusal(bytes).map_or(Ok(()), |refusal| Err(ImportError::Unreadable(refusal)))
}

fn read(text: &str, judge: &Judge) -> Result<Imported, ImportError> {
    let lookup = CardLookup::new(judge);
    let mut list = ListBuilder::new(&lookup);
    readers::read(text, &mut list)?;
    list.finish()
}

fn too_many_lines() -> ImportError {
    ImportError::TooLarge(format!("A deck list has at most {MAX_IMPORT_LINES} lines."))
}

fn check_lines(lines: usize) -> Result<(), ImportError> {
    if lines > MAX_IMPORT_LINES { Err(too_many_lines()) } else { Ok(()) }
}
