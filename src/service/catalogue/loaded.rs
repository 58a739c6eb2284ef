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
    for_maintainers: OnceLock<Arc<LoadedSystem>>,
}

impl LoadedSystem {
    pub(super) fn whole(stored: StoredSystem) -> Self {
        let system = Self::excerpt(stored);
        Self { weight: if system.owner().is_some() { system.weight } else { 0 }, ..system }
    }

    pub(super) fn excerpt(stored: StoredSystem) -> Self {
        let weight = SYSTEM_BYTES
            + stored.formats().count() * FORMAT_BYTES
            + stored.catalogue().memory()
            + stored.art_memory();
        Self {
            stored,
            date: today(),
            weight: weight as u64,
            names: Arc::default(),
            attachment: Arc::default(),
            for_maintainers: OnceLock::new(),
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
        self.copy(self.stored.clone(), date)
    }

    /// The same cards' names, with nothing else that was derived.
    fn copy(&self, stored: StoredSystem, date: NaiveDate) -> Self {
        Self {
            stored,
            date,
            weight: self.weight,
            names: Arc::clone(&self.names),
            attachment: Arc::default(),
            for_maintainers: OnceLock::new(),
        }
    }

    /// The system with the private values that the viewer may read: those of the system owner's cards for a
    /// maintainer, and those of a fan's own cards. No other copy has any.
    pub fn with_private_values_for(self: &Arc<Self>, viewer: Viewer<'_>) -> Arc<Self> {
        let mut system = Arc::clone(self);
        if self.catalogue().is_maintainer(viewer) {
            system = system.with_private_values_of(None);
        }
        if viewer.name().is_some() && self.catalogue().cards_of(viewer.name()).next().is_some() {
            system = system.with_private_values_of(viewer.name());
        }
        system
    }

    pub(in crate::service) fn with_private_values_of(self: &Arc<Self>, fan: Option<&str>) -> Arc<Self> {
        if self.catalogue().system().private_attributes().is_empty() {
            return Arc::clone(self);
        }
        let copy = || self.copy(self.stored.with_private_values(fan), self.date);
        match fan {
            // It has an attachment of its own, so bytes that are cached for maintainers reach nobody else.
            None => Arc::clone(self.for_maintainers.get_or_init(|| Arc::new(copy()))),
            Some(_) => Arc::new(Self { attachment: Arc::clone(&self.attachment), ..copy() }),
        }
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
