//! Systems, sets, cards and formats, with their history.
//!
//! A system is stored in layers: its owner's work, and each fan's. Every edit raises one layer's version. Card
//! revisions and printings hold from one version of their layer to another, so any version can be read again.

mod amendments;
pub mod art;
mod card_changes;
mod cards;
mod edit;
mod excerpt;
mod formats;
pub mod history;
mod layer;
mod lists;
mod load;
pub mod members;
mod printing_details;
pub mod purge;
mod schema;
pub mod staging;
pub mod take_downs;
pub mod usage;
pub mod versions;
mod writing;

pub use amendments::Amendment;
pub use card_changes::{CardChange, CardChanges, RevisedReprint};
use diesel::prelude::*;
pub use edit::Edit;
pub use excerpt::Wanted;
pub use formats::{FormatDetails, FormatLabel, format_details, format_system};
pub use layer::{LayerId, SetLabel};
pub use lists::{definition, listed_formats, listed_systems, public_system_sizes};
pub use load::{Fans, StoredSystem};
use quarterdeck_cards::catalogue::SystemId;
pub use writing::{apply, create_system, refuse_retired};

use self::schema::systems;
use super::Connection;
use crate::error::Result;
use crate::ids::Username;
use crate::time::Timestamp;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Queryable, Selectable)]
#[diesel(table_name = systems)]
pub struct SystemRow {
    #[diesel(deserialize_as = String)]
    pub id: SystemId,
    /// `None` for a built-in system.
    pub owner_id: Option<Username>,
    pub visibility: String,
    pub is_archived: bool,
    pub is_taken_down: bool,
    /// The version of the owner's layer.
    pub version: i64,
    pub updated_at: Timestamp,
}

pub fn system(connection: &mut Connection, id: &str) -> Result<Option<SystemRow>> {
    let found = systems::table.find(id).filter(systems::is_deleted.eq(false));
    Ok(found.select(SystemRow::as_select()).first(connection).optional()?)
}

/// A boxed query for a table's rows in one system that have a user, or null, in a column.
macro_rules! rows_of {
    ($table:ident :: $column:ident, $system:expr, $user:expr) => {{
        let rows = $table::table.filter($table::system_id.eq($system)).into_boxed();
        match $user {
            Some(user) => rows.filter($table::$column.eq(user)),
            None => rows.filter($table::$column.is_null()),
        }
    }};
}
use rows_of;
