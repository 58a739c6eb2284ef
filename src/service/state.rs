//! What the use cases of one node share.

use std::sync::Arc;

use tokio::sync::watch;

use super::accounts::authentication::Authenticator;
use super::catalogue::CatalogueCache;
use super::discovery::DeckIndexes;
use super::games::GameCache;
use super::health::LastCheck;
use super::jobs::JobSignals;
use super::limits::Limits;
use super::publishing::Publishing;
use super::worker_pool::WorkerPool;
use crate::settings::Settings;
use crate::store::Database;

/// The state of one running node. The database holds all that matters; the rest is caches and workers.
pub struct AppState {
    pub settings: Settings,
    pub(super) database: Arc<Database>,
    pub catalogues: Arc<CatalogueCache>,
    pub(super) deck_indexes: Arc<DeckIndexes>,
    pub(super) publishing: Publishing,
    pub authenticator: Arc<Authenticator>,
    pub limits: Arc<Limits>,
    pub games: GameCache,
    pub(super) jobs: Arc<JobSignals>,
    /// Password hashing.
    pub(super) hashing: WorkerPool,
    /// Imports, repairs and other sums over one deck.
    pub advising: WorkerPool,
    /// Drawing cards.
    pub drawing: WorkerPool,
    /// Reading sheets and packing whole catalogues.
    pub packing: WorkerPool,
    /// Verdicts on decks.
    pub judging: WorkerPool,
    /// Choosing bots' moves.
    pub(super) bots: WorkerPool,
    pub(super) last_check: LastCheck,
    pub(super) is_stopping: watch::Sender<bool>,
}

impl AppState {
    /// Each worker pool, under its name in the metrics.
    pub fn worker_pools(&self) -> [(&'static str, &WorkerPool); 6] {
        [
            ("hashing", &self.hashing),
            ("advising", &self.advising),
            ("drawing", &self.drawing),
            ("packing", &self.packing),
            ("judging", &self.judging),
            ("bots", &self.bots),
        ]
    }

    /// Stops the jobs, and ends streams and held requests, which would keep the server from draining.
    pub fn begin_shutdown(&self) {
        self.is_stopping.send_replace(true);
    }

    /// Resolves once the node has begun to shut down.
    pub(super) async fn stopping(&self) {
        self.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await.ok();
    }
}
