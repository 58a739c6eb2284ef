//! Wires the service together when a node starts.

use std::sync::Arc;

use anyhow::Context;
use tokio::sync::watch;

use super::accounts::authentication::Authenticator;
use super::accounts::deletion::DeleteUserData;
use super::catalogue::CatalogueCache;
use super::decks::EraseDeck;
use super::discovery::{self, DeckIndexes};
use super::games::clocks::{self, ExpireClock};
use super::games::{GameCache, MoveBot};
use super::health::LastCheck;
use super::housekeeping::{self, Housekeeping};
use super::jobs::{JobSignals, Runner};
use super::limits::Limits;
use super::memory;
use super::publishing::{self, EraseArt, EraseSystem};
use super::simulations::Simulate;
use super::state::AppState;
use super::worker_pool::WorkerPool;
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
        games: GameCache::new(&database),
        deck_indexes: DeckIndexes::new(&database),
        jobs: JobSignals::new(&database),
        hashing: WorkerPool::new("sign-ins"),
        advising: WorkerPool::new("imports and repairs"),
        drawing: WorkerPool::new("card pictures"),
        packing: WorkerPool::new("uploads and downloads"),
        judging: WorkerPool::new("decks to judge"),
        bots: WorkerPool::new("bots"),
        last_check: LastCheck::default(),
        is_stopping: watch::Sender::new(false),
        limits: Arc::new(Limits::new(settings.rate_limit)),
        publishing: publishing::Publishing::default(),
        settings,
        database,
        catalogues,
        authenticator,
    });
    app.database.write(housekeeping::schedule).await?;
    // Before the first request, so that every deadline shown allows for the time that this node was down.
    clocks::heartbeat(&app).await?;
    tokio::spawn(run_background_work(Arc::clone(&app)));
    Ok(app)
}

async fn run_background_work(app: Arc<AppState>) {
    let jobs = Runner::new(&app)
        .with::<MoveBot>()
        .with::<ExpireClock>()
        .with::<Simulate>()
        .with::<DeleteUserData>()
        .with::<EraseDeck>()
        .with::<EraseSystem>()
        .with::<EraseArt>()
        .with::<Housekeeping>();
    tokio::select! {
        () = app.stopping() => {}
        () = jobs.run() => {}
        () = clocks::keep_heartbeat(&app) => {}
        () = discovery::keep_current(&app) => {}
        () = memory::keep_releasing(&app.catalogues) => {}
    }
}
