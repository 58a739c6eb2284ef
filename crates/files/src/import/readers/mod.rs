//! One reader for each kind of file, and the choice between them.

mod code;
mod columns;
mod forge;
mod json;
mod line_kind;
mod table;
mod text;
mod xml;

pub(crate) use self::line_kind::LineKind;
use super::ImportError;
use super::builder::ListBuilder;
use crate::syntax;

pub(super) fn read(file: &str, list: &mut ListBuilder) -> Result<(), ImportError> {
    // A card may be named like the opening of any kind of file.
    let first_line = file.trim_start().lines().next().filter(|line| line.contains(char::is_alphanumeric));
    let opens_with_card = first_line.is_some_and(|line| list.lookup.is_name(line));
    if forge::is_likely(file) {
        forge::read(file, list)
    } else if opens_with_card || text::arena_name(file).is_some() {
        text::read(file, list)
    } else if syntax::json::is_likely(file) {
        json::read(file, list)
    } else if xml::is_likely(file) {
        xml::read(file, list)
    } else if let Some((line, code)) = code::find(file) {
        code::read(line, &code, list)
    } else if let Some(table) = table::Table::find(file, list.lookup) {
        table.read(list)
    } else {
        text::read(file, list)
    }
}
