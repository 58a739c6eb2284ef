//! A line of spreadsheet cells with no header above it.

use quarterdeck_cards::text::fold;

use crate::import::entry::{Entry, Fault};
use crate::import::{CardLookup, Field, counts};
use crate::syntax::delimited::{records, unguarded};

/// Reads a card's name and its count in either order; `None` if the line is not that.
pub(super) fn read(line: &str, delimiter: u8, lookup: &CardLookup) -> Option<Entry> {
    if !line.as_bytes().contains(&delimiter) {
        return None;
    }
    let record = records(line, delimiter).next()?.ok()?;
    let cells: Vec<_> = record.cells.iter().map(|(_, cell)| unguarded(cell).trim()).collect();
    let folded: Vec<_> = cells.iter().map(|cell| fold(cell)).collect();
    let is_card = |cell: &str| !lookup.named(cell).is_empty() || lookup.by_id(cell).is_some();
    let is_number = |cell: &str| counts::whole(cell).is_some();
    let name = folded.iter().position(|cell| is_card(cell) && !is_number(cell));
    // A card may be named by a number.
    let name = name.or_else(|| folded.iter().rposition(|cell| cells.len() == 2 && is_card(cell)))?;

    let mut fields = vec![(Field::Name, cells[name])];
    let mut numbers = 0;
    for (_, cell) in folded.iter().enumerate().filter(|(column, _)| *column != name) {
        let field = if is_number(cell) {
            numbers += 1;
            if numbers == 1 { Field::Count } else { Field::Number }
        } else if lookup.set(cell).is_some() {
            Field::Set
        } else if lookup.is_full_id(cell) {
            Field::Id
        } else if lookup.headings.find(cell).is_some() {
            Field::Category
        } else if delimiter == b'\t' && lookup.read_line(cell).card.is_err() {
            continue;
        } else {
            // After a comma, this may be the rest of a misspelt name.
            return None;
        };
        fields.push((field, cell));
    }
    if numbers == 0 && cells.len() > fields.len() {
        return None;
    }
    let mut entry = lookup.read_fields(&fields.into_iter().collect());
    if numbers > 1 && !is_number(&folded[0]) {
        entry.count = Err(Fault::UnclearCount("Several cells could be the count. Add a header row."));
    }
    Some(entry)
}
