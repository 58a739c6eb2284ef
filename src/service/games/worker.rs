//! Plays bots' moves and calls time. The node that stores a step answers it at once; the game's `due_at`
//! lets any node take over if that one dies, and the version check lets only one of them move.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore};
use tokio::time::MissedTickBehavior;

use super::moment::current;
use super::progression::{Purpose, chance};
use super::{Moment, play};
use crate::error::{Error, Kind, Result};
use crate::service::worker_pool::WorkerPool;
use crate::service::{AppState, Requester};
use crate::store::games::{self, GameId, Holder, Move};
use crate::time::Timestamp;

const POLL: Duration = Duration::from_millis(500);
const MOST_IN_ONE_POLL: usize = 1024;
/// How long a game that cannot be played is left alone, so that it does not crowd out the others.
const QUARANTINE: Duration = Duration::from_mins(5);

pub(super) struct Worker {
    woken: Mutex<HashSet<GameId>>,
    bell: Notify,
    pub(super) thinking: WorkerPool,
    /// Games among bots alone take one place in the lane between them, so that no user waits behind them all.
    unattended: Semaphore,
}

impl Worker {
    pub(super) fn new() -> Self {
        Self {
            woken: Mutex::default(),
            bell: Notify::new(),
            thinking: WorkerPool::new("bots"),
            unattended: Semaphore::new(1),
        }
    }

    pub(super) fn wake(&self, id: GameId) {
        self.woken.lock().insert(id);
        self.bell.notify_one();
    }

    async fn think(&self, before: Arc<Moment>) -> Result<Moment> {
        let is_attended = !before.table.seats_where(|holder| matches!(holder, Holder::User(_))).is_empty();
        let _turn = if is_attended { None } else { self.unattended.acquire().await.ok() };
        self.thinking.run(&Requester::user(&before.table.creator), move || bot_move(&before)).await
    }
}

pub(super) async fn run(app: &AppState) {
    tokio::join!(poll(app), dispatch(app));
}

async fn poll(app: &AppState) {
    let mut ticks = tokio::time::interval(POLL);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        match app.database.read(|connection| games::due(connection, MOST_IN_ONE_POLL)).await {
            Ok(due) => due.into_iter().for_each(|id| app.games.worker.wake(id)),
            Err(error) => tracing::debug!(%error, "cannot look for games that are due"),
        }
    }
}

/// Tends each game that is woken, never twice at once.
async fn dispatch(app: &AppState) {
    let worker = &app.games.worker;
    let mut tending = FuturesUnordered::new();
    // Whether each game that is being tended has been woken again meanwhile.
    let mut again = HashMap::new();
    loop {
        tokio::select! {
            () = worker.bell.notified() => {
                for id in worker.woken.lock().drain() {
                    if again.insert(id.clone(), again.contains_key(&id)).is_none() {
                        tending.push(tend(app, id));
                    }
                }
            }
            Some(id) = tending.next() => {
                if again.remove(&id) == Some(true) {
                    worker.wake(id);
                }
            }
        }
    }
}

async fn tend(app: &AppState, id: GameId) -> GameId {
    match advance(app, &id).await {
        Err(error) if error.is_lost_race() => app.games.worker.wake(id.clone()),
        Err(error) if error.kind == Kind::Internal => {
            tracing::error!(%error, game = %id, "a game cannot be played on");
            let (id, until) = (id.clone(), Timestamp::now() + QUARANTINE);
            app.database.write(move |tx| games::postpone(tx, &id, until)).await.ok();
        }
        // The game has been deleted, or is still due and will be polled again.
        Err(error) => tracing::debug!(%error, game = %id, "a game was not played on"),
        Ok(()) => {}
    }
    id
}

/// Takes one step, if one is due. Storing it wakes the game again if another is.
async fn advance(app: &AppState, id: &GameId) -> Result<()> {
    let before = current(app, id).await?;
    if play::call_time(app, &before).await? || before.table.bot_among(before.step.progress.to_act).is_none() {
        return Ok(());
    }
    let after = app.games.worker.think(Arc::clone(&before)).await?;
    play::store(app, &before, after, None).await.map(drop)
}

fn bot_move(before: &Moment) -> Result<Moment> {
    let stuck = || Error::internal("a bot has no move");
    let (seat, bot) = before.table.bot_among(before.step.progress.to_act).ok_or_else(stuck)?;
    let mut chance = chance(&before.table, before.step.version, Purpose::Bot);
    let action =
        before.position().ok_or_else(stuck)?.bot_action(bot, seat, &mut *chance)?.ok_or_else(stuck)?;
    play::apply(before, Move { seat, action }).map_err(Error::internal)
}
