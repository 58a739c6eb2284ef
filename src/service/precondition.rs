//! Optimistic concurrency: what a write expects to find, so that it overwrites nobody's work unseen.

use crate::error::{Error, Kind, Result};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Precondition {
    /// The write goes ahead whatever is there.
    #[default]
    None,
    /// The thing must exist, at any revision.
    Exists,
    /// The thing must not exist yet.
    Absent,
    /// The thing must be at one of these revisions.
    Revisions(Vec<String>),
}

impl Precondition {
    /// Refuses the write unless it expects `current`, the stored revision, which is `None` if nothing is
    /// stored. `what` is a noun such as "deck". Call it inside the transaction that writes.
    pub fn check(&self, what: &str, current: Option<impl ToString>) -> Result<()> {
        let current = current.map(|revision| revision.to_string());
        let refuse = |code, detail| {
            Err(Error::new(Kind::PreconditionFailed, code, detail).at_revision(current.clone()))
        };
        match (self, &current) {
            (Self::None, _) | (Self::Exists, Some(_)) | (Self::Absent, None) => Ok(()),
            (Self::Revisions(expected), Some(current)) if expected.contains(current) => Ok(()),
            (Self::Revisions(_), Some(_)) => {
                refuse("stale_revision", format!("The {what} has changed since it was read. Read it again."))
            }
            (Self::Exists | Self::Revisions(_), None) => {
                refuse("stale_revision", format!("The {what} does not exist. It may have been deleted."))
            }
            (Self::Absent, Some(_)) => refuse("already_exists", format!("The {what} already exists.")),
        }
    }
}
