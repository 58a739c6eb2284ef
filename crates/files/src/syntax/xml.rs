//! XML deck files: parsing within limits, and escaping.

use roxmltree::{Document, Error, ParsingOptions};

/// Room for the longest list, with white space and text in each entry.
const MAX_NODES: u32 = 100_000;
/// The parser's work grows with the square of an element's attributes, and of a document's namespaces.
const MAX_ATTRIBUTES: usize = 200;
const MAX_NAMESPACES: usize = 50;

pub(crate) const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

#[derive(Debug, thiserror::Error)]
pub(crate) enum XmlError {
    #[error("The XML is malformed at line {line}: {cause}.")]
    Malformed { line: usize, cause: String },
    #[error("The file has a DOCTYPE, as a web page does and a deck does not. Send the deck's own file.")]
    Doctype,
    #[error(
        "XML has at most {MAX_NODES} nodes, {MAX_ATTRIBUTES} attributes on an element and {MAX_NAMESPACES} namespaces."
    )]
    TooLarge,
}

pub(crate) fn parse(text: &str) -> Result<Document<'_>, XmlError> {
    // Each attribute takes an equals sign and two quotes.
    let attributes = |tag: &str| tag.matches('=').count().min(tag.matches(['"', '\'']).count() / 2);
    let has_crowded_tag = text.split('<').any(|tag| attributes(tag) > MAX_ATTRIBUTES);
    if has_crowded_tag || text.matches("xmlns").count() > MAX_NAMESPACES {
        return Err(XmlError::TooLarge);
    }
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let line = match error {
            Error::DtdDetected => return XmlError::Doctype,
            Error::NodesLimitReached => return XmlError::TooLarge,
            Error::UnclosedRootNode | Error::UnexpectedEndOfStream => text.lines().count(),
            _ => error.pos().row as usize,
        };
        XmlError::Malformed { line, cause: super::excerpt(&error.to_string(), 200) }
    })
}

/// Text that is safe in an element or a quoted attribute. What XML cannot hold becomes U+FFFD.
pub(crate) fn escaped(text: &str) -> String {
    let is_banned = |letter: char| {
        (letter < ' ' && !matches!(letter, '\t' | '\n' | '\r')) || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    quick_xml::escape::escape(text.replace(is_banned, "\u{fffd}")).into_owned()
}
