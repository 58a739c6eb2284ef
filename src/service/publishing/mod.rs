//! Changes to the catalogue, by designers, by admins and from the built-in data.
//!
//! Each use case turns a request into an [`Edit`](crate::store::catalogue::Edit). `commit` checks and writes any
//! edit, and `impact` says what one would do to stored decks.

mod access;
mod account_data;
pub mod appearance;
pub mod art;
mod checks;
mod commit;
mod dependants;
mod disagreements;
mod erasing;
pub mod export;
pub mod formats;
mod impact;
pub mod inspection;
mod intake;
pub mod members;
mod moderation;
mod moved_names;
mod seed;
mod set_diff;
pub mod sets;
mod system_fit;
pub mod systems;
mod update;
pub mod uploads;

use std::sync::Arc;
pub use update::Update;

pub use access::Publisher;
pub use account_data::delete_user_data;
pub use erasing::{EraseArt, EraseSystem};
use intake::Intake;
pub use intake::Reservation;
pub use moderation::{Published, lift_take_down, take_down};
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_files::sheet;
pub use seed::seed;
pub use set_diff::{CardDiff, CardOutcome, SetDiff};

use super::catalogue::LoadedSystem;
use super::keyed_mutex::KeyedMutex;
use crate::error::{Error, Result};
use crate::store::catalogue::LayerId;

/// What this node's edits share.
pub struct Publishing {
    /// Edits of one layer take turns, since each is planned on the result of the last.
    editing: KeyedMutex<LayerId>,
    /// Memory for sheets and single pictures.
    intake: Intake,
    /// Temporary disk space for archives of art.
    archive_intake: Intake,
}

impl Default for Publishing {
    fn default() -> Self {
        Self {
            editing: KeyedMutex::default(),
            intake: Intake::new(512 << 20, 1 << 20, sheet::MAX_BYTES),
            archive_intake: Intake::new(4 << 30, 16 << 20, art::MAX_ARCHIVE_BYTES),
        }
    }
}

/// What can be said of a system, a set and a format alike. A field that is `None` stays as it is, or at
/// first takes its default.
#[derive(Debug, Clone, Default)]
pub struct Details {
    pub name: Option<String>,
    pub description: Option<String>,
    pub visibility: Option<Visibility>,
    pub archived: Option<bool>,
}

/// Something that has been saved.
pub struct Saved {
    /// With its author's name in front, where it needs that.
    pub id: String,
    pub is_new: bool,
    /// False if it holds private content that the caller neither sent nor may read.
    pub may_be_shown: bool,
    pub system: Arc<LoadedSystem>,
}

fn existing(system: Option<Arc<LoadedSystem>>) -> Result<Arc<LoadedSystem>> {
    system.ok_or_else(|| Error::not_found("system"))
}
