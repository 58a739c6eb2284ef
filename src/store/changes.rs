//! Tells this node what has been committed, by itself or by another.

use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use diesel::r2d2::R2D2Connection;
use parking_lot::RwLock;
use quarterdeck_cards::catalogue::SystemId;
use serde::{Deserialize, Serialize};

use super::backend::Location;
use super::catalogue::LayerId;
use super::{Connection, to_json};
use crate::error::Result;
use crate::ids::{DeckId, GameId, Username, random_id};

/// Something that a node may hold in memory has changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// The owner's part of a system, or one fan's.
    Layer(LayerId),
    /// Asks every node to read a layer's newest version, and then to answer with the token.
    CatchUp { layer: LayerId, token: String },
    /// One node's answer to that.
    CaughtUp { token: String },
    /// A user's password, role, suspension or grants.
    Account(Username),
    /// A deck that is or was public in this system has been saved, liked or deleted.
    PublicDeck(SystemId, DeckId),
    /// A game has a new version, or has been deleted.
    Game(GameId),
    /// Something has happened in a game that one of its users should hear of.
    Player { user: Username, game: GameId, news: GameNews },
    /// A job is due now, for whichever node is free.
    JobDue,
    /// Changes may have been missed, so nothing in memory can be trusted.
    Anything,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GameNews {
    Invited,
    RematchOffered,
    SeatTaken,
    Started,
    TurnBegan,
    TurnEnded,
    Ended,
}

type Listener = Box<dyn Fn(&Change) + Send + Sync>;

pub(super) struct ChangeBus {
    /// Marks this node's own notifications, which it has already delivered.
    node: String,
    listeners: RwLock<Vec<Listener>>,
    /// Until when PostgreSQL counts as reachable. Each ping on the listening connection extends it.
    reachable_until: RwLock<Option<Instant>>,
}

/// libpq cannot wait for a notification through diesel, so the socket is polled.
const POLL: Duration = Duration::from_millis(10);
const PING: Duration = Duration::from_millis(500);
const PING_TIMEOUT: Duration = Duration::from_secs(4);
const RECONNECT: Duration = Duration::from_millis(250);

impl ChangeBus {
    pub(super) fn new() -> Arc<Self> {
        Arc::new(Self { node: random_id(), listeners: RwLock::default(), reachable_until: RwLock::default() })
    }

    /// Resolves once PostgreSQL refuses connections or stops answering pings; never on SQLite.
    pub(super) async fn outage(&self) {
        while self.reachable_until.read().is_none_or(|until| Instant::now() < until) {
            tokio::time::sleep(PING).await;
        }
    }

    pub(super) fn subscribe(&self, listener: Listener) {
        self.listeners.write().push(listener);
    }

    pub(super) fn deliver(&self, changes: &[Change]) {
        let listeners = self.listeners.read();
        changes.iter().for_each(|change| listeners.iter().for_each(|listener| listener(change)));
    }

    pub(super) fn send_to_other_nodes(&self, connection: &mut Connection, changes: &[Change]) -> Result<()> {
        changes.iter().try_for_each(|change| connection.notify(&to_json(&(&self.node, change))?))
    }

    /// Listens to other nodes for as long as the database is in use.
    pub(super) fn follow_other_nodes(self: &Arc<Self>, location: Location) -> std::io::Result<()> {
        let changes = Arc::downgrade(self);
        let follow = move || {
            while let Err(error) = Self::follow(&changes, &location) {
                tracing::debug!(%error, "not listening to other nodes");
                thread::sleep(RECONNECT);
            }
        };
        thread::Builder::new().name("listener".to_owned()).spawn(follow).map(drop)
    }

    fn follow(changes: &Weak<Self>, location: &Location) -> Result<()> {
        let reachable_for = |span| {
            if let Some(changes) = changes.upgrade() {
                *changes.reachable_until.write() = Some(Instant::now() + span);
            }
        };
        let mut connection = location.open().inspect_err(|_| reachable_for(Duration::ZERO))?;
        connection.listen()?;
        reachable_for(PING_TIMEOUT);
        // Notifications are not queued for a node that is not listening.
        let mut received = vec![Change::Anything];
        let mut pinged = Instant::now();
        let mut is_counted = false;
        while let Some(changes) = changes.upgrade() {
            // A command such as `admin` subscribes to nothing, so no node should wait for it.
            if !is_counted && !changes.listeners.read().is_empty() {
                connection.count_as_node()?;
                is_counted = true;
            }
            for payload in connection.notifications()? {
                match serde_json::from_str::<(String, Change)>(&payload) {
                    // Nothing else would tell an index of decks about a commit whose answer was lost.
                    Ok((_, change @ Change::PublicDeck(..))) => received.push(change),
                    Ok((node, _)) if node == changes.node => {}
                    Ok((_, change)) => received.push(change),
                    Err(_) => received.push(Change::Anything),
                }
            }
            changes.deliver(&std::mem::take(&mut received));
            if pinged.elapsed() > PING {
                connection.ping()?;
                reachable_for(PING_TIMEOUT);
                pinged = Instant::now();
            }
            thread::sleep(POLL);
        }
        Ok(())
    }
}
