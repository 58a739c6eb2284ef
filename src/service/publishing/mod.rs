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
pub mod formats;
mod impact;
pub mod inspection;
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
pub use account_data::{PublishedWork, delete_user_data, published_by};
pub use erasing::{EraseArt, EraseSystem};
pub use moderation::{Published, lift_take_down, take_down};
use quarterdeck_cards::catalogue::Visibility;
pub use seed::seed;
pub use set_diff::{CardDiff, CardOutcome, SetDiff};
use tokio::sync::Semaphore;

use super::catalogue::LoadedSystem;
use super::keyed_mutex::KeyedMutex;
use crate::error::{Error, Result};
use crate::store::catalogue::LayerId;

/// How many bytes of large sheets may be arriving or waiting at once.
const INTAKE_BYTES: usize = 512 << 20;
/// How much temporary disk space large archives of art may take at once.
const ARCHIVE_INTAKE_MEBIBYTES: usize = 4 << 10;

/// What this node's edits share.
pub struct Publishing {
    /// Edits of one layer take turns, since each is planned on the result of the last.
    editing: KeyedMutex<LayerId>,
    intake: Semaphore,
    /// In mebibytes.
    archive_intake: Arc<Semaphore>,
}

impl Default for Publishing {
    fn default() -> Self {
        Self {
            editing: KeyedMutex::default(),
            intake: Semaphore::new(INTAKE_BYTES),
            archive_intake: Arc::new(Semaphore::new(ARCHIVE_INTAKE_MEBIBYTES)),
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
