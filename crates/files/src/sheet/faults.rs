//! The faults or warnings of a sheet, of which only the first are kept.

use std::fmt;
use std::rc::Rc;

use super::{CellFault, MAX_FAULTS};
use crate::syntax::{excerpt, quoted};

/// Where a row is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) row: usize,
    /// Given only where several worksheets are read.
    pub(super) worksheet: Option<Rc<str>>,
}

impl Place {
    /// For what concerns the whole sheet.
    pub(super) const TOP: Self = Self { row: 1, worksheet: None };
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Row {}", self.row)?;
        self.worksheet.iter().try_for_each(|name| write!(formatter, " of {}", quoted(name)))
    }
}

#[derive(Default)]
pub(super) struct Faults {
    listed: Vec<CellFault>,
    total: usize,
}

impl Faults {
    /// `message` is not called for a fault that is only counted.
    pub(super) fn add(&mut self, place: &Place, column: &str, message: impl FnOnce() -> String) {
        self.total += 1;
        if !self.is_full() {
            let message = match &place.worksheet {
                Some(name) => format!("In the worksheet {}: {}", quoted(name), message()),
                None => message(),
            };
            self.listed.push(CellFault { row: place.row, column: excerpt(column, 80), message });
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub(super) fn is_full(&self) -> bool {
        self.listed.len() == MAX_FAULTS
    }

    pub(super) fn into_list(mut self, what: &str) -> Vec<CellFault> {
        self.listed.sort_by_key(|fault| fault.row);
        if let Some(last) = self.listed.last().filter(|_| self.total > MAX_FAULTS) {
            let message = format!("These are the first {MAX_FAULTS} of {} {what}.", self.total);
            self.listed.push(CellFault { row: last.row, column: String::new(), message });
        }
        self.listed
    }
}
