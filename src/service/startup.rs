//! Wires the service together when a node starts.

use std::sync::Arc;

use anyhow::Context;

use super::accounts::authentication::Authenticator;
use super::catalogue::CatalogueCache;
use super::limits::Limits;
use super::state::AppState;
use super::worker_pool::WorkerPool;
use super::{games, housekeeping, publishing};
use crate::settings::Settings;
use crate::store::Database;

/// Opens the database, brings the built-in data up to date and starts the background work.
pub async fn start(settings: Settings) -> anyhow::Result<Arc<AppState>> {
    let database = Arc::new(Database::open(settings.database.database_url.expose())?);
    let authenticator = Authenticator::start(&database, settings.jwt_secret.clone()).await?;
    let built_in = publishing::seed(&database).await.context("the built-in data cannot be loaded")?;
    let catalogues =
        CatalogueCache::start(&database, settings.catalogue_memory.saturating_mul(1 << 20), &built_in)
            .await?;
    let app = Arc::new(AppState {
        games: games::Runtime::new(&database),
        hashing: WorkerPool::new("sign-ins"),
        advising: WorkerPool::new("imports and repairs"),
        drawing: WorkerPool::new("card pictures"),
        packing: WorkerPool::new("uploads and downloads"),
        limits: Arc::new(Limits::new(settings.rate_limit)),
        settings,
        database,
        catalogues,
        authenticator,
    });
    tokio::spawn(housekeeping::run(Arc::clone(&app.database)));
    games::start(&app);
    Ok(app)
}
