//! Systems, sets, cards and formats, with their history.

mod history;
mod lists;
mod load;
mod schema;
pub mod usage;
mod write;

use std::collections::{HashMap, HashSet};

use diesel::prelude::*;
pub use history::{Past, card_revisions, first_usable_version, past, version_at};
pub use lists::{listed_formats, listed_systems};
pub use load::{format_system, labels, load, load_version, system};
pub use write::{NewRevision, Version, create_system, delete_system};

use crate::ids::Username;
use crate::time::Timestamp;

#[derive(Debug, Clone, PartialEq, Eq, Queryable, Insertable)]
#[diesel(table_name = schema::systems, treat_none_as_default_value = false)]
pub struct SystemRow {
    pub id: String,
    /// `None` for a built-in system.
    pub owner_id: Option<Username>,
    pub visibility: String,
    pub is_archived: bool,
    pub version: i64,
    pub updated_at: Timestamp,
}

/// What is said of a system's sets and formats that has no bearing on cards or rules.
#[derive(Debug, Default)]
pub struct Labels {
    pub sets: HashMap<String, SetLabel>,
    pub archived_formats: HashSet<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SetLabel {
    pub description: String,
    pub is_archived: bool,
}

impl Labels {
    pub fn of_set(&self, id: &str) -> SetLabel {
        self.sets.get(id).cloned().unwrap_or_default()
    }
}
