//! Deletes what has expired. Nothing depends on it having been done.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::AppState;
use super::accounts::sessions::REFRESH_TOKEN_LIFETIME;
use super::community::reports;
use super::games::clocks;
use super::jobs::{self, Job, Next};
use crate::error::Result;
use crate::store::{Tx, accounts, idempotency};
use crate::time::Timestamp;

const INTERVAL: Duration = Duration::from_mins(10);

#[derive(Serialize, Deserialize)]
pub(super) struct Housekeeping;

impl Job for Housekeeping {
    const KIND: &'static str = "housekeeping";

    async fn run(&self, app: &AppState) -> Result<Next> {
        let step =
            |tx: &mut Tx| Ok(idempotency::delete_some_expired(tx)? || reports::delete_some_expired(tx)?);
        if jobs::in_short_transactions(&app.database, step).await? != Next::Done {
            return Ok(Next::Again);
        }
        let deleted = app.database.write(|tx| {
            accounts::delete_expired(tx, Timestamp::now() - REFRESH_TOKEN_LIFETIME)?;
            clocks::delete_old_uptime(tx)
        });
        deleted.await?;
        Ok(Next::At(Timestamp::now() + INTERVAL))
    }
}

/// Queues the job if no node has yet. From then on it reschedules itself.
pub(super) fn schedule(tx: &mut Tx) -> Result<()> {
    if !jobs::is_queued(tx, &Housekeeping)? {
        jobs::schedule(tx, &Housekeeping, None, Timestamp::now() + INTERVAL)?;
    }
    Ok(())
}
