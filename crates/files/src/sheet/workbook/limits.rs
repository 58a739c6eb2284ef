//! Checks what a workbook unpacks to, before `calamine` reads it.
//!
//! `calamine` streams cells, but holds all shared strings and styles in memory, and a small ZIP archive can
//! unpack to any number of them.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use quick_xml::Reader;
use quick_xml::events::Event;
use zip::ZipArchive;

use super::damaged;
use crate::sheet::{MAX_BYTES, MAX_UNPACKED_BYTES, SheetError};

const MAX_DEPTH: usize = 64;
/// The longest tag or run of text.
const MAX_EVENT_BYTES: u64 = 16 << 20;

/// Elements that are held in memory: the name, how many one part may have, and the longest tag.
/// Each is well above Excel's own limit.
const HELD_ELEMENTS: [(&str, usize, usize); 10] = [
    ("si", 2_000_000, 1 << 10),
    ("xf", 140_000, 1 << 10),
    ("font", 140_000, 1 << 10),
    ("name", 140_000, 256),
    ("fill", 140_000, 1 << 10),
    ("border", 140_000, 1 << 10),
    ("numFmt", 140_000, 1 << 10),
    ("definedName", 140_000, 16 << 10),
    ("Relationship", 200_000, 16 << 10),
    ("sheet", 1000, 1 << 10),
];

/// What the check found out on its way.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub(super) has_formulas: bool,
}

pub(super) fn too_much_text() -> SheetError {
    SheetError::TooLarge(format!("A sheet holds at most {} MiB of text.", MAX_BYTES >> 20))
}

pub(super) fn check(bytes: &[u8]) -> Result<Contents, SheetError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_data(index).ok()?.size()));
    if sizes.fold(0, u64::saturating_add) > MAX_UNPACKED_BYTES as u64 {
        let message = format!("A workbook unpacks to at most {} MiB.", MAX_UNPACKED_BYTES >> 20);
        return Err(SheetError::TooLarge(message));
    }
    let mut contents = Contents::default();
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        // The size is only the archive's claim, so reading stops one byte past it.
        let limit = file.size() + 1;
        let mut part = BufReader::new(file.take(limit));
        check_xml(&mut part, &mut contents)?;
        io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        if part.get_ref().limit() == 0 {
            return Err(damaged("a part is larger than it claims"));
        }
    }
    Ok(contents)
}

/// Checks a part as far as it is XML. `calamine` stops at the same error, and a picture has one at once.
fn check_xml(part: impl BufRead, contents: &mut Contents) -> Result<(), SheetError> {
    let mut xml = Reader::from_reader(part.take(0));
    xml.config_mut().check_end_names = false;
    xml.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    let mut counts = [0; HELD_ELEMENTS.len()];
    let mut depth: usize = 0;
    let mut text_bytes = 0;
    loop {
        buffer.clear();
        xml.get_mut().set_limit(MAX_EVENT_BYTES);
        match xml.read_event_into(&mut buffer) {
            _ if xml.get_ref().limit() == 0 => return Err(too_much_text()),
            Ok(Event::Start(tag)) => {
                depth += 1;
                let name = tag.local_name().into_inner();
                contents.has_formulas |= name == "f";
                if let Some(index) = HELD_ELEMENTS.iter().position(|(held, ..)| *held == name) {
                    let (_, max_count, max_length) = HELD_ELEMENTS[index];
                    counts[index] += 1;
                    if counts[index] > max_count || tag.len() > max_length {
                        return Err(SheetError::TooLarge(format!(
                            "A workbook has at most {max_count} `{name}` elements of {max_length} bytes. \
                             Copy the cards to a new workbook, or save them as CSV."
                        )));
                    }
                }
            }
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(text) => text_bytes += text.len(),
        }
        if depth > MAX_DEPTH {
            return Err(damaged(format!("its elements nest more than {MAX_DEPTH} deep")));
        }
        if text_bytes > MAX_BYTES {
            return Err(too_much_text());
        }
    }
}
