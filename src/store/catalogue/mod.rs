//! Systems, sets, cards and formats, with their history.

mod load;
mod schema;
mod write;

pub use load::{
    card_revisions, first_usable_version, format_system, load, load_version, system, version_at,
    visible_formats, visible_systems,
};
pub use write::{NewRevision, Version, create_system};

use diesel::prelude::*;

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
