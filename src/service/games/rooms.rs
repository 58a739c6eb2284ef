//! Waits for games to change. All who listen to one game on a node share one read of each step.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use quarterdeck_games::engine::Seat;
use tokio::sync::watch;

use super::moment::{between, current};
use super::{Moment, Onlooker};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::AppState;
use crate::settings::Switch;
use crate::store::games::GameId;
use crate::store::{Change, Database};

/// Streams and held requests, on one node.
const MAX_LISTENERS: usize = 20_000;
const MAX_LISTENERS_OF_A_USER: usize = 100;
/// The most steps that a room keeps for listeners that lag, and that one read catches up.
const BACKLOG: usize = 32;

#[derive(Default)]
pub(super) struct Rooms(Mutex<Occupancy>);

#[derive(Default)]
struct Occupancy {
    rooms: HashMap<GameId, Arc<Room>>,
    /// Rung when a user's grants change.
    users: HashMap<Username, watch::Sender<()>>,
    listeners: usize,
}

#[derive(Default)]
struct Room {
    /// Counts the announcements about the game.
    bell: watch::Sender<u64>,
    backlog: tokio::sync::Mutex<Backlog>,
}

#[derive(Default)]
struct Backlog {
    /// The count of the bell when the game was last read.
    read_at: Option<u64>,
    /// Consecutive versions, up to the newest.
    moments: VecDeque<Arc<Moment>>,
}

impl Rooms {
    pub(super) fn following(database: &Database) -> Arc<Self> {
        let rooms = Arc::new(Self::default());
        let listening = Arc::clone(&rooms);
        database.on_change(move |change| {
            let Occupancy { rooms, users, .. } = &*listening.0.lock();
            let ring = |room: &Arc<Room>| room.bell.send_modify(|count| *count += 1);
            match change {
                Change::Game(id) => rooms.get(&GameId(id.clone())).into_iter().for_each(ring),
                Change::Anything => rooms.values().for_each(ring),
                Change::Account(user) => users.get(user).into_iter().for_each(|bell| bell.send_replace(())),
                _ => {}
            }
        });
        rooms
    }
}

/// A place in a game's room, held until it is dropped.
struct Listener {
    rooms: Arc<Rooms>,
    id: GameId,
    room: Arc<Room>,
    bell: watch::Receiver<u64>,
    user: Option<(Username, watch::Receiver<()>)>,
}

impl Listener {
    fn enter(app: &AppState, id: &GameId, onlooker: &Onlooker) -> Result<Self> {
        let rooms = Arc::clone(&app.games.rooms);
        let mut occupancy = app.games.rooms.0.lock();
        let own = onlooker.user().and_then(|user| occupancy.users.get(user));
        let own = own.map_or(0, watch::Sender::receiver_count);
        if app.settings.rate_limit == Switch::On && own >= MAX_LISTENERS_OF_A_USER {
            let detail =
                format!("The limit is {MAX_LISTENERS_OF_A_USER} streams and held requests for each user.");
            return Err(Error::new(Kind::TooManyRequests, "rate_limited", detail)
                .retry_after(Duration::from_secs(15)));
        } else if occupancy.listeners >= MAX_LISTENERS {
            let detail = "The server has too many open streams. Try again shortly.";
            return Err(Error::new(Kind::Unavailable, "busy", detail).retry_after(Duration::from_secs(15)));
        }
        occupancy.listeners += 1;
        let room = Arc::clone(occupancy.rooms.entry(id.clone()).or_default());
        let user = onlooker
            .user()
            .map(|user| (user.clone(), occupancy.users.entry(user.clone()).or_default().subscribe()));
        Ok(Self { rooms, id: id.clone(), bell: room.bell.subscribe(), room, user })
    }

    /// Waits for word of the game. False if the listener has to leave instead: the node is stopping, or the
    /// token that let it in may have been revoked.
    async fn rung(&mut self, app: &AppState) -> bool {
        let account_changed = async {
            match &mut self.user {
                Some((_, bell)) => bell.changed().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            () = app.games.stopped() => false,
            _ = account_changed => false,
            _ = self.bell.changed() => true,
        }
    }

    /// The newest moment, and the one after version `after` if the room still has it.
    async fn look(&mut self, app: &AppState, after: i32) -> Result<(Arc<Moment>, Option<Arc<Moment>>)> {
        let count = *self.bell.borrow_and_update();
        let mut backlog = self.room.backlog.lock().await;
        if backlog.read_at < Some(count) {
            let count = *self.room.bell.borrow();
            let newest = current(app, &self.id).await?;
            // A room keeps no more steps than it has listeners, which bounds the memory of each listener.
            let oldest_kept = newest.step.version - self.room.bell.receiver_count().min(BACKLOG) as i32;
            let known = backlog.moments.back().map_or(newest.step.version - 1, |last| last.step.version);
            let fresh = between(app, known.max(oldest_kept), &newest, BACKLOG).await?;
            backlog.moments.retain(|moment| moment.step.version > oldest_kept);
            backlog.moments.extend(fresh);
            backlog.read_at = Some(count);
        }
        let newest = backlog.moments.back().ok_or_else(|| Error::not_found("game"))?;
        let next = backlog.moments.iter().find(|moment| moment.step.version - 1 == after);
        Ok((Arc::clone(newest), next.cloned()))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut occupancy = self.rooms.0.lock();
        occupancy.listeners -= 1;
        // Receivers are let go under the lock, so that exactly one listener finds itself the last.
        self.bell = watch::Sender::default().subscribe();
        if self.room.bell.is_closed() {
            occupancy.rooms.remove(&self.id);
        }
        if let Some(user) = self.user.take().map(|(user, _)| user)
            && occupancy.users.get(&user).is_some_and(watch::Sender::is_closed)
        {
            occupancy.users.remove(&user);
        }
    }
}

/// How long to hold a request for a game, and for what.
pub struct Wait {
    pub patience: Duration,
    /// Wait for a version after this one, and not for the onlooker's turn.
    pub after: Option<i64>,
}

/// A game as it stands once the wait is over, with the seat that sees it.
pub async fn read(
    app: &AppState,
    onlooker: &Onlooker,
    id: &GameId,
    wait: Wait,
) -> Result<(Arc<Moment>, Option<Seat>)> {
    let is_awaited = |moment: &Moment| {
        let can_act = onlooker.viewer(moment)?.is_some_and(|seat| moment.step.progress.to_act.contains(seat));
        let is_reached = wait.after.map_or(can_act, |after| i64::from(moment.step.version) > after);
        Ok::<_, Error>(is_reached || moment.is_finished())
    };
    let mut moment = current(app, id).await?;
    if !is_awaited(&moment)? && !wait.patience.is_zero() {
        let mut listener = Listener::enter(app, id, onlooker)?;
        let deadline = tokio::time::Instant::now() + wait.patience;
        loop {
            let (newest, _) = listener.look(app, 0).await?;
            // The room may not yet have heard of a step that another node stored.
            if newest.step.version > moment.step.version {
                moment = newest;
            }
            if is_awaited(&moment)? || tokio::time::timeout_at(deadline, listener.rung(app)).await != Ok(true)
            {
                break;
            }
        }
    }
    let viewer = onlooker.viewer(&moment)?;
    Ok((moment, viewer))
}

/// Each step of a game in turn, as it is stored.
pub struct Feed {
    listener: Listener,
    onlooker: Onlooker,
    /// The version of the last moment that was given out.
    after: i32,
    /// Moments that were read for this feed alone, because it lags behind the room.
    catching_up: VecDeque<Arc<Moment>>,
}

impl Feed {
    /// Starts after the version `after`, or else with the game as it stands. `None` if the game has not
    /// reached that version.
    pub async fn open(
        app: &AppState,
        onlooker: Onlooker,
        id: &GameId,
        after: Option<i32>,
    ) -> Result<Option<Self>> {
        // A crowd that connects at once shares the room's read. Before a refusal it is read again,
        // since the room may not yet have heard of a step that another node stored.
        let mut listener = Listener::enter(app, id, &onlooker)?;
        let (mut moment, _) = listener.look(app, 0).await?;
        if onlooker.viewer(&moment).is_err() || after > Some(moment.step.version) {
            listener.room.backlog.lock().await.read_at = None;
            (moment, _) = listener.look(app, 0).await?;
        }
        onlooker.viewer(&moment)?;
        let after = after.unwrap_or(moment.step.version - 1);
        if after > moment.step.version {
            return Ok(None);
        }
        Ok(Some(Self { listener, onlooker, after, catching_up: VecDeque::new() }))
    }

    /// The next moment with the seat that sees it, or `None` at the end. Dropping the future loses nothing.
    pub async fn next(&mut self, app: &AppState) -> Result<Option<(Arc<Moment>, Option<Seat>)>> {
        loop {
            let (newest, kept) = self.listener.look(app, self.after).await?;
            let viewer = self.onlooker.steady_viewer(&newest)?;
            if let Some(moment) = self.catching_up.pop_front().or(kept) {
                self.after = moment.step.version;
                return Ok(Some((moment, viewer)));
            } else if self.after < newest.step.version {
                self.catching_up = between(app, self.after, &newest, BACKLOG).await?.into();
            } else if newest.is_finished() || !self.listener.rung(app).await {
                return Ok(None);
            }
        }
    }
}
