//! The streams and long polls that are open on this node, and the channels that wake them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{broadcast, watch};

use super::feed::GameChannel;
use crate::error::{Error, Kind, Result};
use crate::ids::{GameId, Username};
use crate::service::AppState;
use crate::settings::Switch;
use crate::store::{Change, Database, GameNews};

const MAX_ON_A_NODE: usize = 20_000;
const MAX_OF_A_USER: usize = 100;
const RETRY_AFTER: Duration = Duration::from_secs(15);
/// A stream that falls further behind is told to resync.
const USER_BACKLOG: usize = 32;

#[derive(Debug, Clone)]
pub(super) enum UserSignal {
    /// Something may have been missed.
    Resync,
    Game(GameId, GameNews),
}

struct UserChannel {
    grants_changed: watch::Sender<()>,
    signals: broadcast::Sender<UserSignal>,
}

impl Default for UserChannel {
    fn default() -> Self {
        Self { grants_changed: watch::Sender::default(), signals: broadcast::Sender::new(USER_BACKLOG) }
    }
}

/// A channel exists for as long as it has subscribers.
#[derive(Default)]
struct Counted<T> {
    channel: T,
    subscribers: usize,
}

#[derive(Default)]
struct Channels {
    games: HashMap<GameId, Counted<Arc<GameChannel>>>,
    users: HashMap<Username, Counted<UserChannel>>,
    subscribers: usize,
}

#[derive(Default)]
pub(super) struct Subscriptions(Mutex<Channels>);

/// One stream or long poll. Dropping it unsubscribes.
pub(super) struct Subscription {
    subscriptions: Arc<Subscriptions>,
    game: Option<GameId>,
    user: Option<(Username, watch::Receiver<()>)>,
}

impl Subscriptions {
    pub(super) fn new(database: &Database) -> Arc<Self> {
        let subscriptions = Arc::new(Self::default());
        let listening = Arc::clone(&subscriptions);
        database.on_change(move |change| listening.notify(change));
        subscriptions
    }

    fn notify(&self, change: &Change) {
        let channels = self.0.lock();
        match change {
            Change::Game(id) => channels.games.get(id).into_iter().for_each(|game| game.channel.notify()),
            Change::Player { user, game, news } => {
                if let Some(user) = channels.users.get(user) {
                    user.channel.signals.send(UserSignal::Game(game.clone(), *news)).ok();
                }
            }
            Change::Account(user) => {
                if let Some(user) = channels.users.get(user) {
                    user.channel.grants_changed.send_replace(());
                }
            }
            Change::Anything => {
                channels.games.values().for_each(|game| game.channel.notify());
                drop(channels);
                self.resync_users();
            }
            _ => {}
        }
    }

    pub(super) fn resync_users(&self) {
        for user in self.0.lock().users.values() {
            user.channel.signals.send(UserSignal::Resync).ok();
        }
    }
}

impl Subscription {
    pub(super) fn to_game(
        app: &AppState,
        id: &GameId,
        user: Option<&Username>,
    ) -> Result<(Self, Arc<GameChannel>)> {
        let mut subscription = Self::new(app, user)?;
        subscription.game = Some(id.clone());
        let mut channels = app.games.subscriptions.0.lock();
        Ok((subscription, Arc::clone(acquire(&mut channels.games, id))))
    }

    pub(super) fn to_user(
        app: &AppState,
        user: &Username,
    ) -> Result<(Self, broadcast::Receiver<UserSignal>)> {
        let subscription = Self::new(app, Some(user))?;
        let mut channels = app.games.subscriptions.0.lock();
        Ok((subscription, channels.users.entry(user.clone()).or_default().channel.signals.subscribe()))
    }

    fn new(app: &AppState, user: Option<&Username>) -> Result<Self> {
        let mut channels = app.games.subscriptions.0.lock();
        let own = user.and_then(|user| channels.users.get(user)).map_or(0, |user| user.subscribers);
        if app.settings.rate_limit == Switch::On && own >= MAX_OF_A_USER {
            let detail = format!("The limit is {MAX_OF_A_USER} streams and held requests for each user.");
            return Err(Error::new(Kind::TooManyRequests, "rate_limited", detail).retry_after(RETRY_AFTER));
        } else if channels.subscribers >= MAX_ON_A_NODE {
            let detail = "The server has too many open streams. Try again shortly.";
            return Err(Error::new(Kind::Unavailable, "busy", detail).retry_after(RETRY_AFTER));
        }
        channels.subscribers += 1;
        let user =
            user.map(|user| (user.clone(), acquire(&mut channels.users, user).grants_changed.subscribe()));
        Ok(Self { subscriptions: Arc::clone(&app.games.subscriptions), game: None, user })
    }

    /// Resolves when the subscriber has to leave: the node is stopping, or its token may have been revoked.
    pub(super) async fn ended(&mut self, app: &AppState) {
        let Some((_, grants_changed)) = &mut self.user else { return app.stopping().await };
        tokio::select! {
            () = app.stopping() => {}
            _ = grants_changed.changed() => {}
        }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut channels = self.subscriptions.0.lock();
        channels.subscribers -= 1;
        if let Some(game) = self.game.take() {
            release(&mut channels.games, game);
        }
        if let Some((user, _)) = self.user.take() {
            release(&mut channels.users, user);
        }
    }
}

fn acquire<'a, K: Hash + Eq + Clone, T: Default>(channels: &'a mut HashMap<K, Counted<T>>, key: &K) -> &'a T {
    let counted = channels.entry(key.clone()).or_default();
    counted.subscribers += 1;
    &counted.channel
}

fn release<K: Hash + Eq, T>(channels: &mut HashMap<K, Counted<T>>, key: K) {
    if let Entry::Occupied(mut counted) = channels.entry(key) {
        counted.get_mut().subscribers -= 1;
        if counted.get().subscribers == 0 {
            counted.remove();
        }
    }
}
