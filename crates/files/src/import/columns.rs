//! A line of spreadsheet cells with no header above it.

use super::counts;
use super::fields::{Field, Fields};
use super::line::{Counted, Entry, Fault};
use super::names::Names;
use crate::syntax::delimited::{records, unguarded};
use quarterdeck_cards::text::fold;

impl Names<'_> {
    /// Reads a name and a count in either order, or several counted cards; `None` if the line is neither.
    pub(super) fn columns(&self, line: &str, delimiter: char) -> Option<Result<Vec<Entry>, Fault>> {
        let record = records(line.contains(delimiter).then_some(line)?, delimiter).next()?.ok()?;
        let cells: Vec<_> = record.cells.iter().map(|(_, cell)| unguarded(cell).trim()).collect();
        let is_counted = |entry: &Entry| matches!(entry.counted, Counted::Before | Counted::After);
        let entries: Option<Vec<_>> =
            cells.iter().map(|cell| self.line(cell).ok().filter(is_counted)).collect();
        if let Some(entries) = entries.filter(|entries| entries.len() > 1) {
            return Some(Ok(entries));
        }

        let folded: Vec<_> = cells.iter().map(|cell| fold(cell)).collect();
        let is_card = |cell: &str| !self.named(cell).is_empty() || self.by_id(cell).is_some();
        let is_number = |cell: &str| counts::whole(cell).is_some();
        let name = folded.iter().position(|cell| is_card(cell) && !is_number(cell));
        let name = name.or_else(|| folded.iter().rposition(|cell| cells.len() == 2 && is_card(cell)))?;
        let mut fields = vec![(Field::Name, cells[name].to_owned())];
        let mut numbers = 0;
        for (_, cell) in folded.iter().enumerate().filter(|(column, _)| *column != name) {
            let field = if is_number(cell) {
                numbers += 1;
                if numbers == 1 { Field::Count } else { Field::Number }
            } else if self.set(cell).is_some() {
                Field::Set
            } else if self.is_full_id(cell) {
                Field::Id
            } else if self.headings.find(cell).is_some() {
                Field::Group
            } else if delimiter == '\t' && self.line(cell).is_err() {
                continue;
            } else {
                // After a comma, this may be the rest of a misspelt name.
                return None;
            };
            fields.push((field, cell.clone()));
        }
        if numbers == 0 && delimiter == '\t' && cells.len() > fields.len() {
            return None;
        }
        if numbers > 1 && !is_number(&folded[0]) {
            return Some(Err(Fault::UnclearCount("Several cells could be the count. Add a header row.")));
        }
        Some(self.entry(&fields.into_iter().collect::<Fields>()).map(|entry| vec![entry]))
    }
}
