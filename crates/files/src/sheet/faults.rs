//! The faults or warnings of a sheet, of which only the first are kept.

use super::{CellFault, MAX_FAULTS};
use crate::syntax::excerpt;

#[derive(Default)]
pub(super) struct Faults {
    listed: Vec<CellFault>,
    total: usize,
}

impl Faults {
    /// `message` is not called for a fault that is only counted.
    pub(super) fn add(&mut self, row: usize, column: &str, message: impl FnOnce() -> String) {
        self.total += 1;
        if !self.is_full() {
            self.listed.push(CellFault { row, column: excerpt(column, 80), message: message() });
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
