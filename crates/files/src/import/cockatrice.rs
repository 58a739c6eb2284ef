//! A Cockatrice deck (`.cod`).

use std::borrow::Cow;

use super::draft::Draft;
use super::line::Fault;
use super::{Fields, ImportError, Section};
use crate::syntax::encoding::LineNumbers;
use crate::syntax::quoted;
use crate::syntax::xml::{Xml, XmlError};

/// Whether a text is XML or HTML at all, so that any other document gets one clear refusal.
pub(super) fn is_likely(text: &str) -> bool {
    ["<?xml", "<!", "<cockatrice", "<html"].iter().any(|opening| text.trim_start().starts_with(opening))
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), ImportError> {
    let lines = LineNumbers::new(text);
    let malformed = |error: XmlError| {
        ImportError::Unreadable(format!("The XML is malformed at line {}: {error}.", lines.at(error.offset)))
    };
    let mut xml = Xml::new(text);
    let root = xml.element().map_err(malformed)?;
    let root_name = root.as_ref().map_or("", |root| root.name());
    if root_name != "cockatrice_deck" {
        let message =
            format!("The XML's root is {}, not a Cockatrice deck's `cockatrice_deck`.", quoted(root_name));
        return Err(ImportError::Unreadable(message));
    }
    let mut is_in_zone = false;
    while let Some(element) = xml.element().map_err(malformed)? {
        if element.depth <= 2 {
            is_in_zone = element.name() == "zone";
            draft.section = Section::default();
        }
        match (element.depth, element.name()) {
            (2, "deckname") => _ = draft.name(&xml.text(&element).map_err(malformed)?),
            (2, "comments") => draft.details.description = Some(xml.text(&element).map_err(malformed)?),
            (2, "zone") => {
                draft.section = match element.attribute("name").as_deref() {
                    Some("main") => Section::Zone(0),
                    name => name
                        .and_then(|name| draft.names.headings.find(name)?.section.clone())
                        .unwrap_or_default(),
                };
            }
            (depth, "card") if is_in_zone || depth == 2 => {
                let fields = Fields::cockatrice(|name| element.attribute(name).map(Cow::into_owned));
                let read = if element.is_well_formed() {
                    draft.names.entry(&fields)
                } else {
                    Err(Fault::Unreadable("The attributes of this element are malformed.".to_owned()))
                };
                draft.add_asked(
                    lines.at(element.offset - 1),
                    &element.source(),
                    read,
                    draft.names.asked_in(&fields),
                )?;
            }
            _ => {}
        }
    }
    Ok(())
}
