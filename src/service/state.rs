//! What the use cases of one node share.

use std::sync::Arc;

use super::accounts::authentication::Authenticator;
use super::catalogue::CatalogueCache;
use super::games;
use super::limits::Limits;
use super::worker_pool::WorkerPool;
use crate::settings::Settings;
use crate::store::Database;

/// The state of one running node. The database holds all that matters; the rest is caches and workers.
pub struct AppState {
    pub settings: Settings,
    pub database: Arc<Database>,
    pub catalogues: Arc<CatalogueCache>,
    pub authenticator: Arc<Authenticator>,
    pub limits: Arc<Limits>,
    pub games: games::Runtime,
    /// Password hashing.
    pub(super) hashing: WorkerPool,
    /// Imports, repairs and other sums over one deck.
    pub advising: WorkerPool,
    /// Drawing cards.
    pub drawing: WorkerPool,
    /// Reading sheets and packing whole catalogues.
    pub packing: WorkerPool,
}

impl AppState {
    /// Each worker pool, under its name in the metrics.
    pub fn worker_pools(&self) -> [(&'static str, &WorkerPool); 5] {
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
