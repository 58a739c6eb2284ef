//! Whether this node can do its work.

use super::AppState;
use crate::error::Result;
use crate::store::{Load, settings};
use crate::time::Timestamp;

/// A real write, since a full disk or a read-only standby still answers reads.
pub async fn check_writable(app: &AppState) -> Result<()> {
    app.database.write(|tx| settings::set(tx, "ready_at", &Timestamp::now().millis().to_string())).await
}

/// How busy the connection pool and the writer are now.
pub fn database_load(app: &AppState) -> Load {
    app.database.load()
}
