//! Deletes what has expired. Any node may do it, and none depends on it having been done.

use std::sync::Arc;
use std::time::Duration;

use super::accounts::sessions::REFRESH_TOKEN_LIFETIME;
use crate::store::{Database, accounts, idempotency};
use crate::time::Timestamp;

const INTERVAL: Duration = Duration::from_mins(10);

pub(super) async fn run(database: Arc<Database>) {
    loop {
        tokio::time::sleep(INTERVAL).await;
        let swept = database.write(|tx| {
            idempotency::delete_expired(tx)?;
            accounts::delete_expired(tx, Timestamp::now() - REFRESH_TOKEN_LIFETIME)
        });
        if let Err(error) = swept.await {
            tracing::warn!(%error, "expired rows were not deleted");
        }
    }
}
