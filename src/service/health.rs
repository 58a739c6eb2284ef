//! Whether this node can do its work.

use std::time::Instant;

use tokio::sync::Mutex;

use super::AppState;
use crate::error::Result;
use crate::store::{Load, settings};
use crate::time::Timestamp;

/// When the last check ended, and how.
#[derive(Default)]
pub(super) struct LastCheck(Mutex<Option<(Instant, Result<()>)>>);

/// A real write, since a full disk or a read-only standby still answers reads. Probes have no rate limit, so
/// those that arrive during a write share it.
pub async fn check_writable(app: &AppState) -> Result<()> {
    let arrived = Instant::now();
    let mut last = app.last_check.0.lock().await;
    if let Some((_, outcome)) = last.as_ref().filter(|(ended, _)| *ended > arrived) {
        return outcome.clone();
    }
    let outcome =
        app.database.write(|tx| settings::set(tx, "ready_at", &Timestamp::now().millis().to_string())).await;
    *last = Some((Instant::now(), outcome.clone()));
    outcome
}

/// How busy the connection pool and the writer are now.
pub fn database_load(app: &AppState) -> Load {
    app.database.load()
}
