//! Erases the cards of a deleted system, and art that is no longer used, in the background.

use quarterdeck_cards::catalogue::SystemId;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::service::AppState;
use crate::service::jobs::{self, Job, Next};
use crate::store::catalogue::{LayerId, art, purge};

#[derive(Serialize, Deserialize)]
pub struct EraseSystem(pub(super) SystemId);

impl Job for EraseSystem {
    const KIND: &'static str = "erase_system";

    async fn run(&self, app: &AppState) -> Result<Next> {
        let id = self.0.clone();
        jobs::in_short_transactions(&app.database, move |tx| purge::erase_some(tx, &id)).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct EraseArt(pub(super) LayerId);

impl Job for EraseArt {
    const KIND: &'static str = "erase_art";

    async fn run(&self, app: &AppState) -> Result<Next> {
        let layer = self.0.clone();
        jobs::in_short_transactions(&app.database, move |tx| art::files::erase_some_unused(tx, &layer)).await
    }
}
