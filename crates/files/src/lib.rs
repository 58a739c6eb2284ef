//! Files that people send and receive: card sheets and deck lists. Nothing here does I/O.
//!
//! - [`import()`] reads a deck list of any kind, and [`export()`] writes one.
//! - [`sheet`] reads and writes the cards of a set.
//! - [`art`] finds the cards that picture files are named for.
//! - [`bundle`] reads a whole system from the files of a folder.

// The sheets use more of `syntax` than the deck lists do.
#![cfg_attr(not(feature = "sheets"), allow(dead_code))]

#[cfg(feature = "sheets")]
pub mod art;
#[cfg(feature = "sheets")]
pub mod bundle;
mod code;
mod export;
mod import;
#[cfg(feature = "sheets")]
pub mod sheet;
mod syntax;
#[cfg(test)]
mod tests;

pub use export::{Environment, ExportError, ExportKind, Exported, cockatrice_database, export};
pub use import::{
    ImportError, Imported, ImportedCounts, ImportedDeck, MAX_IMPORT_BYTES, Problem, import, import_counts,
    import_utf8,
};
pub use syntax::encoding::{Charset, EncodingError, UnknownCharset};

/// A file to download.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Export {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    /// Without the dot.
    pub extension: &'static str,
}

impl Export {
    fn csv(text: String) -> Self {
        // Excel takes a file without a byte-order mark for Windows-1252.
        let text = if text.is_ascii() { text } else { format!("\u{feff}{text}") };
        Self { bytes: text.into(), media_type: "text/csv; charset=utf-8", extension: "csv" }
    }

    fn json(text: String) -> Self {
        Self { bytes: text.into(), media_type: "application/json", extension: "json" }
    }

    fn text(text: String, extension: &'static str) -> Self {
        Self { bytes: text.into(), media_type: "text/plain; charset=utf-8", extension }
    }

    fn xml(text: String, extension: &'static str) -> Self {
        Self { bytes: text.into(), media_type: "application/xml", extension }
    }
}
