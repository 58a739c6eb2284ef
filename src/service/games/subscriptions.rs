//! The streams and long polls that are open on this node, and the channels that wake them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{broadcast, watch};

use super::feed::GameChannel;
use crate::auth::{Caller, Scope};
use crate::error::{Error, Kind, Result};
use crate::ids::{GameId, Username};
use crate::service::AppState;
use crate::service::limits::client_network;
use crate::settings::Switch;
use crate::store::{Change, Database, GameNews};
use crate::time::Timestamp;

const MAX_ON_A_NODE: usize = 20_000;
const MAX_OF_A_USER: usize = 100;
/// A school or an office may watch from one address.
const MAX_OF_AN_ADDRESS: usize = 500;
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
    /// Of those who are not signed in to play.
    addresses: HashMap<IpAddr, Counted<()>>,
    subscribers: usize,
}

#[derive(Default)]
pub(super) struct Subscriptions(Mutex<Channels>);

/// One stream or long poll. Dropping it unsubscribes.
pub(super) struct Subscription {
    subscriptions: Arc<Subscriptions>,
    game: Option<GameId>,
    subscriber: Subscriber,
}

enum Subscriber {
    Player(Player),
    Stranger(IpAddr),
}

struct Player {
    caller: Caller,
    grants_changed: watch::Receiver<()>,
    /// Set until a recheck has finished, so that one that is cancelled is made again.
    needs_recheck: bool,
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
                for user in channels.users.values() {
                    user.channel.grants_changed.send_replace(());
                }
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
    /// Without a player, it counts against the address.
    pub(super) fn to_game(
        app: &AppState,
        id: &GameId,
        player: Option<&Caller>,
        address: IpAddr,
    ) -> Result<(Self, Arc<GameChannel>)> {
        let mut channels = app.games.subscriptions.0.lock();
        let subscriber = match player {
            Some(caller) => channels.add_player(app, caller)?,
            None => channels.add_stranger(app, client_network(address))?,
        };
        let channel = Arc::clone(acquire(&mut channels.games, id));
        let subscriptions = Arc::clone(&app.games.subscriptions);
        Ok((Self { subscriptions, game: Some(id.clone()), subscriber }, channel))
    }

    pub(super) fn to_user(
        app: &AppState,
        caller: &Caller,
    ) -> Result<(Self, broadcast::Receiver<UserSignal>)> {
        let mut channels = app.games.subscriptions.0.lock();
        let subscriber = channels.add_player(app, caller)?;
        let signals = channels.users.entry(caller.user.clone()).or_default().channel.signals.subscribe();
        let subscriptions = Arc::clone(&app.games.subscriptions);
        Ok((Self { subscriptions, game: None, subscriber }, signals))
    }

    /// Waits for the next news. `None` if the subscriber has to leave instead: the node is stopping, or its
    /// token no longer works. It is cancellation safe if `news` is.
    pub(super) async fn wait<T>(&mut self, app: &AppState, news: impl Future<Output = T>) -> Option<T> {
        let mut news = pin!(news);
        while self.subscriber.is_in_force(app).await {
            tokio::select! {
                biased;
                () = app.stopping() => break,
                () = self.subscriber.may_have_ended() => {}
                news = &mut news => return Some(news),
            }
        }
        None
    }
}

impl Subscriber {
    /// Resolves when a player's account changes or their grant is due to expire.
    async fn may_have_ended(&mut self) {
        let Self::Player(player) = self else { return std::future::pending().await };
        let time_left =
            player.caller.expires_at.map_or(Duration::MAX, |expiry| expiry.since(Timestamp::now()));
        tokio::select! {
            biased;
            _ = player.grants_changed.changed() => {}
            () = tokio::time::sleep(time_left) => {}
        }
        player.needs_recheck = true;
    }

    async fn is_in_force(&mut self, app: &AppState) -> bool {
        let Self::Player(player) = self else { return true };
        if player.needs_recheck {
            let Ok(caller) = app.authenticator.recheck(&player.caller).await else { return false };
            player.caller = caller;
            player.needs_recheck = false;
        }
        player.caller.with(Scope::GamesPlay).is_some()
    }
}

impl Channels {
    fn add_player(&mut self, app: &AppState, caller: &Caller) -> Result<Subscriber> {
        let held = self.users.get(&caller.user).map_or(0, |user| user.subscribers);
        self.admit(app, held, MAX_OF_A_USER, "user")?;
        let grants_changed = acquire(&mut self.users, &caller.user).grants_changed.subscribe();
        Ok(Subscriber::Player(Player { caller: caller.clone(), grants_changed, needs_recheck: false }))
    }

    fn add_stranger(&mut self, app: &AppState, address: IpAddr) -> Result<Subscriber> {
        let held = self.addresses.get(&address).map_or(0, |address| address.subscribers);
        self.admit(app, held, MAX_OF_AN_ADDRESS, "address")?;
        acquire(&mut self.addresses, &address);
        Ok(Subscriber::Stranger(address))
    }

    fn admit(&mut self, app: &AppState, held: usize, most: usize, of: &str) -> Result<()> {
        if app.settings.rate_limit == Switch::On && held >= most {
            let detail = format!("The limit is {most} streams and held requests for each {of}.");
            return Err(Error::new(Kind::TooManyRequests, "rate_limited", detail).retry_after(RETRY_AFTER));
        } else if self.subscribers >= MAX_ON_A_NODE {
            let detail = "The server has too many open streams. Try again shortly.";
            return Err(Error::new(Kind::Unavailable, "busy", detail).retry_after(RETRY_AFTER));
        }
        self.subscribers += 1;
        Ok(())
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut channels = self.subscriptions.0.lock();
        channels.subscribers -= 1;
        if let Some(game) = self.game.take() {
            release(&mut channels.games, game);
        }
        match &self.subscriber {
            Subscriber::Player(player) => release(&mut channels.users, player.caller.user.clone()),
            Subscriber::Stranger(address) => release(&mut channels.addresses, *address),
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
