//! A system as this node holds it in memory.

use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use chrono::NaiveDate;
use quarterdeck_cards::autocomplete::Names;
use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::snapshot::Snapshot;

use crate::error::{Error, Result};
use crate::store::catalogue::StoredSystem;
use crate::time::today;

/// What a system takes besides its cards, roughly.
const SYSTEM_BYTES: usize = 8 << 10;
const FORMAT_BYTES: usize = 4 << 10;

/// A system on one day. Rules are dated, so what is legal can change at midnight.
pub struct LoadedSystem {
    stored: StoredSystem,
    pub date: NaiveDate,
    /// Roughly how many bytes it takes. A built-in system weighs nothing, and so is never evicted.
    pub(super) weight: u64,
    names: Arc<OnceLock<Names>>,
    attachment: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
}

impl LoadedSystem {
    pub(super) fn whole(stored: StoredSystem) -> Self {
        let system = Self::excerpt(stored);
        Self { weight: if system.owner().is_some() { system.weight } else { 0 }, ..system }
    }

    pub(super) fn excerpt(stored: StoredSystem) -> Self {
        let weight = SYSTEM_BYTES + stored.formats().count() * FORMAT_BYTES + stored.catalogue().memory();
        Self {
            stored,
            date: today(),
            weight: weight as u64,
            names: Arc::default(),
            attachment: Arc::default(),
        }
    }

    /// A later copy, which shares whatever was derived from things that have not changed.
    pub(super) fn succeeded_by(&self, stored: StoredSystem) -> Self {
        let mut later = Self::whole(stored);
        if later.catalogue().shares_owner_cards_with(self.catalogue()) {
            later.names = Arc::clone(&self.names);
        }
        if later.row == self.row && later.date == self.date {
            later.attachment = Arc::clone(&self.attachment);
        }
        later
    }

    pub(super) fn on(&self, date: NaiveDate) -> Self {
        let names = Arc::clone(&self.names);
        Self { stored: self.stored.clone(), date, weight: self.weight, names, attachment: Arc::default() }
    }

    /// Builds what the first search would otherwise wait for.
    pub(super) fn build_indexes(&self) {
        self.catalogue().build_indexes();
        self.names();
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(self.catalogue()))
    }

    /// A place for the caller's own cache of what it derives from the owner's layer. It is dropped when that
    /// layer or the day changes, and when the system leaves memory. It holds a value of one type.
    pub fn attachment<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Result<&T> {
        let attached = self.attachment.get_or_init(|| Box::new(make()));
        attached.downcast_ref().ok_or_else(|| Error::internal("a system has an attachment of another type"))
    }

    /// A viewer who can see the system, and sees no more of its owner's work than all such viewers do.
    pub fn anyone(&self) -> Viewer<'_> {
        if self.is_visible_to(Viewer::Stranger) { Viewer::Stranger } else { Viewer::Reader }
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.stored.snapshot)
    }

    /// The validator of a format that the viewer can see, for this day.
    pub fn judge<'a>(&'a self, format: &str, viewer: Viewer<'a>) -> Result<Judge<'a>> {
        self.stored.judge(format, viewer, self.date).ok_or_else(|| unknown_format(format))
    }
}

impl Deref for LoadedSystem {
    type Target = StoredSystem;

    fn deref(&self) -> &StoredSystem {
        &self.stored
    }
}

pub fn unknown_format(format: &str) -> Error {
    let format: String = format.chars().take(200).collect();
    Error::field("unknown_format", "/format", format!("There is no format `{format}`."))
}
