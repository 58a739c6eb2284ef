//! Follows a game as it changes. All who follow one game on a node share one read of each step.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;

use quarterdeck_games::engine::Seat;
use tokio::sync::{Mutex, watch};

use super::access::GameViewer;
use super::game::{GameAtVersion, current, versions_after};
use super::subscriptions::Subscription;
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::service::AppState;

/// The most versions that a channel keeps for subscribers that lag, and that one read catches up.
const BACKLOG: usize = 32;

/// What the subscribers of one game share.
#[derive(Default)]
pub(super) struct GameChannel {
    /// How often the game has been reported as changed.
    notifications: watch::Sender<u64>,
    backlog: Mutex<Backlog>,
}

#[derive(Default)]
struct Backlog {
    /// The count of notifications when the game was last read.
    read_at: Option<u64>,
    /// Consecutive, up to the newest.
    versions: VecDeque<Arc<GameAtVersion>>,
}

impl GameChannel {
    pub(super) fn notify(&self) {
        self.notifications.send_modify(|count| *count += 1);
    }
}

/// One subscriber to a game.
pub(super) struct Watcher {
    id: GameId,
    subscription: Subscription,
    channel: Arc<GameChannel>,
    notifications: watch::Receiver<u64>,
}

impl Watcher {
    pub(super) fn new(app: &AppState, id: &GameId, viewer: &GameViewer, address: IpAddr) -> Result<Self> {
        let (subscription, channel) = Subscription::to_game(app, id, viewer.player(), address)?;
        Ok(Self { id: id.clone(), subscription, notifications: channel.notifications.subscribe(), channel })
    }

    /// Waits for the game to change. False if the subscription has ended instead.
    pub(super) async fn changed(&mut self, app: &AppState) -> bool {
        self.subscription.wait(app, self.notifications.changed()).await.is_some()
    }

    /// The newest version that the channel has been told of.
    pub(super) async fn newest(&mut self, app: &AppState) -> Result<Arc<GameAtVersion>> {
        Ok(self.read(app, 0).await?.0)
    }

    /// The newest version, and the one after `after` if the backlog still has it.
    async fn read(
        &mut self,
        app: &AppState,
        after: i32,
    ) -> Result<(Arc<GameAtVersion>, Option<Arc<GameAtVersion>>)> {
        let count = *self.notifications.borrow_and_update();
        let mut backlog = self.channel.backlog.lock().await;
        if backlog.read_at < Some(count) {
            let count = *self.channel.notifications.borrow();
            let newest = current(app, &self.id).await?;
            // Keeping no more versions than there are subscribers bounds the memory of each subscriber.
            let kept = self.channel.notifications.receiver_count().min(BACKLOG);
            let last_dropped = newest.step.version - kept as i32;
            let known = backlog.versions.back().map_or(newest.step.version - 1, |last| last.step.version);
            let unknown = versions_after(app, known.max(last_dropped), &newest, BACKLOG).await?;
            backlog.versions.retain(|game| game.step.version > last_dropped);
            backlog.versions.extend(unknown);
            backlog.read_at = Some(count);
        }
        let newest = backlog.versions.back().ok_or_else(|| Error::not_found("game"))?;
        let next = backlog.versions.iter().find(|game| game.step.version - 1 == after);
        Ok((Arc::clone(newest), next.cloned()))
    }
}

/// Each version of a game in turn, as it is stored.
pub struct Feed {
    watcher: Watcher,
    viewer: GameViewer,
    /// The last version that was given out.
    after: i32,
    /// Versions that were read for this feed alone, because it lags behind the backlog.
    catching_up: VecDeque<Arc<GameAtVersion>>,
}

pub enum FeedStart {
    Open(Box<Feed>),
    /// The game is over, and the viewer has seen its last version.
    Exhausted,
    /// The game has not reached the version to start after.
    UnknownVersion,
}

impl Feed {
    /// Starts after the version `after`, or else with the game as it stands.
    pub async fn open(
        app: &AppState,
        viewer: GameViewer,
        address: IpAddr,
        id: &GameId,
        after: Option<i32>,
    ) -> Result<FeedStart> {
        let mut watcher = Watcher::new(app, id, &viewer, address)?;
        let mut game = watcher.newest(app).await?;
        // Read again before a refusal: the notification of another node's step may still be on its way.
        if viewer.current_seat(app, &game).await.is_err() || after > Some(game.step.version) {
            watcher.channel.backlog.lock().await.read_at = None;
            game = watcher.newest(app).await?;
        }
        viewer.current_seat(app, &game).await?;
        let after = after.unwrap_or(game.step.version - 1);
        Ok(if after > game.step.version {
            FeedStart::UnknownVersion
        } else if after == game.step.version && game.is_finished() {
            FeedStart::Exhausted
        } else {
            FeedStart::Open(Box::new(Self { watcher, viewer, after, catching_up: VecDeque::new() }))
        })
    }

    /// The next version with the seat that sees it, or `None` at the end. It is cancellation safe.
    pub async fn next(&mut self, app: &AppState) -> Result<Option<(Arc<GameAtVersion>, Option<Seat>)>> {
        loop {
            let (newest, in_backlog) = self.watcher.read(app, self.after).await?;
            let seat = self.viewer.fixed_seat(app, &newest).await?;
            if let Some(game) = self.catching_up.pop_front().or(in_backlog) {
                self.after = game.step.version;
                return Ok(Some((game, seat)));
            } else if self.after < newest.step.version {
                self.catching_up = versions_after(app, self.after, &newest, BACKLOG).await?.into();
            } else if newest.is_finished() || !self.watcher.changed(app).await {
                return Ok(None);
            }
        }
    }
}
