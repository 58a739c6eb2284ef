//! Tables, moves, bots and clocks. Nothing here knows any one game: each is played through its referee.

mod access;
mod history;
mod moment;
mod play;
mod progression;
mod rooms;
mod seating;
mod summary;
mod tables;
mod upkeep;
pub(super) mod venue;
mod worker;

use std::sync::Arc;

pub use access::Onlooker;
pub use history::{Entry, LogKey, log, record, replay};
pub use moment::Moment;
pub use play::{Attempt, Resign, act};
use quarterdeck_cards::json::FieldError;
use quarterdeck_games::engine::SetupError;
use quarterdeck_games::referee::Corrupt;
use quick_cache::sync::Cache;
pub use rooms::{Feed, Wait, read};
pub use summary::{GameOptions, GameSummary, SeatDeck, list};
pub use tables::{Proposal, SeatRequest, cancel, create, decline, join, rematch};
use tokio::sync::watch;
pub use upkeep::{GamesExport, check, export_for, forget};

use super::worker_pool::WorkerPool;
use super::{AppState, simulations};
use crate::error::Error;
use crate::store::Database;
use crate::store::games::GameId;

/// How many games keep their pinned cards and newest position in memory.
const RECENT_GAMES: usize = 1024;

/// What a node keeps in memory for games. All of it can be rebuilt from the database.
pub struct Runtime {
    recent: Cache<GameId, Arc<Moment>>,
    rooms: Arc<rooms::Rooms>,
    worker: worker::Worker,
    is_stopping: watch::Sender<bool>,
}

impl Runtime {
    pub fn new(database: &Database) -> Self {
        Self {
            recent: Cache::new(RECENT_GAMES),
            rooms: rooms::Rooms::following(database),
            worker: worker::Worker::new(),
            is_stopping: watch::Sender::new(false),
        }
    }

    pub(super) fn thinking(&self) -> &WorkerPool {
        &self.worker.thinking
    }

    /// Ends streams and held requests, and takes on no more work.
    pub fn shut_down(&self) {
        self.is_stopping.send_replace(true);
    }

    async fn stopped(&self) {
        self.is_stopping.subscribe().wait_for(|is_stopping| *is_stopping).await.ok();
    }

    /// Takes note of a step that this node has just stored.
    fn stored(&self, moment: Moment) -> Arc<Moment> {
        let moment = Arc::new(moment);
        self.recent.insert(moment.table.id.clone(), Arc::clone(&moment));
        if moment.table.bot_among(moment.step.progress.to_act).is_some() {
            self.worker.wake(moment.table.id.clone());
        }
        moment
    }
}

/// Starts playing bots' moves, watching clocks and running simulations.
pub fn start(app: &Arc<AppState>) {
    let app = Arc::clone(app);
    tokio::spawn(async move {
        tokio::select! {
            () = app.games.stopped() => {}
            () = worker::run(&app) => {}
            () = simulations::run(&app.database) => {}
        }
    });
}

impl From<Corrupt> for Error {
    fn from(corrupt: Corrupt) -> Self {
        Self::internal(corrupt)
    }
}

impl From<SetupError> for Error {
    fn from(SetupError { pointer, message }: SetupError) -> Self {
        FieldError::new(pointer, message).into()
    }
}
