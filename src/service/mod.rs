//! Use cases: who may, then one transaction, then tell those who listen.

pub mod accounts;
pub mod admin;
pub mod authentication;
pub mod catalogue;
pub mod decks;
pub mod games;
pub mod grants;
mod housekeeping;
pub mod limits;
pub mod oauth;
mod precondition;
pub mod publishing;
pub mod sessions;
pub mod simulations;
mod worker_pool;

use std::sync::Arc;

use anyhow::Context;

use self::authentication::Authenticator;
use self::catalogue::CatalogueCache;
use self::limits::Limits;
pub use self::precondition::Precondition;
use self::worker_pool::WorkerPool;
use crate::settings::Settings;
use crate::store::Database;

/// One running instance. It holds nothing that the database does not.
pub struct AppState {
    pub settings: Settings,
    pub database: Arc<Database>,
    pub catalogues: Arc<CatalogueCache>,
    pub authenticator: Arc<Authenticator>,
    pub limits: Arc<Limits>,
    pub games: games::Runtime,
    /// Password hashing.
    hashing: WorkerPool,
    /// Imports, repairs and other sums over one deck.
    pub advising: WorkerPool,
    /// Drawing cards.
    pub drawing: WorkerPool,
    /// Reading sheets and packing whole catalogues.
    pub packing: WorkerPool,
}

impl AppState {
    /// Opens the database, brings the built-in data up to date and starts the background work.
    pub async fn start(settings: Settings) -> anyhow::Result<Arc<Self>> {
        let database = Arc::new(Database::open(settings.database.database_url.expose())?);
        let authenticator = Authenticator::start(&database, settings.jwt_secret.clone()).await?;
        let built_in = publishing::seed(&database).await.context("the built-in data cannot be loaded")?;
        let catalogues =
            CatalogueCache::start(&database, settings.catalogue_memory.saturating_mul(1 << 20), &built_in)
                .await?;
        let app = Arc::new(Self {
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

    /// Each lane, under its name in the metrics.
    pub fn lanes(&self) -> [(&'static str, &WorkerPool); 5] {
        [
            ("hashing", &self.hashing),
            ("advising", &self.advising),
            ("drawing", &self.drawing),
            ("packing", &self.packing),
            ("bots", self.games.thinking()),
        ]
    }

    /// Ends streams and held requests, which would otherwise keep the server from draining.
    pub fn begin_shutdown(&self) {
        self.games.shut_down();
    }
}
