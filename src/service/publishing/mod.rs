//! Changes to the catalogue, by designers and from the built-in data.

mod access;
mod dependants;
mod edits;
pub mod formats;
mod holdings;
mod impact;
mod moderation;
mod seed;
mod set_edit;
pub mod sets;
pub mod systems;
pub mod uploads;

use std::sync::Arc;

pub use access::Publisher;
pub use holdings::{PublishedWork, export_for, forget};
pub use moderation::{Published, take_down};
use quarterdeck_cards::catalogue::Visibility;
pub use seed::seed;

use super::catalogue::{ATTEMPTS, LoadedSystem, discard, keeps_changing};
use super::{AppState, Requester};
use crate::error::{Error, Result};
use crate::store::{Tx, catalogue};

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
    pub edition: Arc<LoadedSystem>,
}

/// Plans an edit on a system's newest edition, off the request threads and outside any transaction, and
/// runs the write that the plan returns if that edition is still the newest. Gives the write's outcome,
/// and the edition after it, which is `None` if the system has gone.
async fn edit<T, W>(
    app: &AppState,
    requester: Requester,
    system: &str,
    plan: impl Fn(&LoadedSystem) -> Result<W> + Send + Sync + 'static,
) -> Result<(T, Option<Arc<LoadedSystem>>)>
where
    W: FnOnce(&mut Tx, &LoadedSystem) -> Result<T> + Send + 'static,
    T: Send + 'static,
{
    let (_turn, plan) = (app.catalogues.turn_to_edit(system).await, Arc::new(plan));
    for _ in 0..ATTEMPTS {
        let before = still_there(app.catalogues.refresh(system).await?)?;
        let (plan, planned_on, assumed) = (Arc::clone(&plan), Arc::clone(&before), Arc::clone(&before));
        let write = app.packing.run(&requester, move || plan(&planned_on)).await?;
        let written = app.database.write(move |tx| {
            let is_current = locked_row(tx, &assumed.row.id)?.as_ref() == Some(&assumed.row);
            is_current.then(|| write(tx, &assumed)).transpose()
        });
        discard(before);
        if let Some(outcome) = written.await? {
            return Ok((outcome, app.catalogues.refresh(system).await?));
        }
    }
    Err(keeps_changing())
}

/// A system's row, which no other edit can change until the transaction ends.
fn locked_row(tx: &mut Tx, system: &str) -> Result<Option<catalogue::SystemRow>> {
    tx.lock(&format!("system {system}"))?;
    catalogue::system(tx, system)
}

fn still_there(edition: Option<Arc<LoadedSystem>>) -> Result<Arc<LoadedSystem>> {
    edition.ok_or_else(|| Error::not_found("system"))
}
