//! The catalogue in memory. The database is the truth. Reads are served from an immutable copy of each system,
//! which is replaced when one of its layers changes.

mod art;
mod cache;
mod changes;
mod excerpts;
mod history;
mod listing;
mod loaded;
mod lookup;
mod other_nodes;
mod writing;

pub use art::{art_file, changed_among};
pub use cache::CatalogueCache;
pub use changes::changed_since;
pub use history::{AsOf, Extent, Past, as_last_seen, as_of, card_revisions};
pub use listing::Listing;
pub use loaded::{LoadedSystem, unknown_format};
pub use lookup::{Lookup, look_up};
pub use writing::{Uses, hold_format};

pub use crate::store::catalogue::art::{Art, Place};
pub use crate::store::catalogue::history::Revision;
pub use crate::store::catalogue::{FormatDetails, SystemRow};
