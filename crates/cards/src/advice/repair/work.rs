//! Work is counted, not timed, so that one list gets one answer on every machine.

/// Steps of work left. A step is about one arithmetic operation on memory.
#[derive(Debug)]
pub(super) struct WorkLimit(usize);

/// The work ran out, or would have: the program is too large.
#[derive(Debug, Clone, Copy)]
pub(super) struct TooMuchWork;

impl WorkLimit {
    /// What it costs to ask whether a query term matches a card.
    pub(super) const MATCH: usize = 6;
    /// What it costs to look up a card's attribute, or a key in a map.
    pub(super) const LOOKUP: usize = 50;

    pub(super) fn new(steps: usize) -> Self {
        Self(steps)
    }

    pub(super) fn left(&self) -> usize {
        self.0
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), TooMuchWork> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(TooMuchWork)
    }
}
