//! Runs queries off the request threads.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use diesel::Connection as _;
use diesel::r2d2::Pool;
use tokio::sync::Semaphore;

use super::backend::Location;
use super::changes::ChangeBus;
use super::writer::Writer;
use super::{Change, Connection};
use crate::error::{Error, Result};

const POOL_SIZE: u32 = 8;
/// How long a request waits for a connection before it is refused.
const TIMEOUT: Duration = Duration::from_secs(3);

pub struct Database {
    pool: Pool<Location>,
    /// One for each connection, so that requests wait as futures and not as threads.
    permits: Arc<Semaphore>,
    /// SQLite only.
    writer: Option<Writer>,
    changes: Arc<ChangeBus>,
    /// Each request that waits for a permit holds a clone, so that one which is dropped is no longer counted.
    waiting: Arc<()>,
}

/// How busy the database is at one moment.
pub struct Load {
    pub pool_size: usize,
    pub in_use: usize,
    /// Requests that wait for a connection.
    pub waiting: usize,
    /// Writes that wait for SQLite's one writer, or are being committed by it.
    pub queued_writes: usize,
}

/// A transaction that writes.
pub struct Tx<'a> {
    connection: &'a mut Connection,
    changes: Vec<Change>,
    pub(super) erases: bool,
}

impl Database {
    /// Connects, and migrates the database if it needs it.
    pub fn open(url: &str) -> anyhow::Result<Self> {
        let location = Location::parse(url)?;
        let mut connection = location.open().context("the database cannot be opened")?;
        connection.require_utf8()?;
        connection.migrate()?;
        if let Err(error) = connection.erase_free_space() {
            tracing::warn!(%error, "the database's free space was not erased; the next start tries again");
        }
        let changes = ChangeBus::new();
        let writer = match location {
            Location::Sqlite(_) => Some(Writer::start(location.clone(), connection, Arc::clone(&changes))?),
            Location::Postgres(_) => changes.follow_other_nodes(location.clone()).map(|()| None)?,
        };
        let pool = Pool::builder()
            .max_size(POOL_SIZE)
            .min_idle(Some(1))
            .connection_timeout(TIMEOUT)
            .build(location)?;
        let permits = Arc::new(Semaphore::new(POOL_SIZE as usize));
        Ok(Self { pool, permits, writer, changes, waiting: Arc::default() })
    }

    pub fn load(&self) -> Load {
        Load {
            pool_size: POOL_SIZE as usize,
            in_use: POOL_SIZE as usize - self.permits.available_permits(),
            waiting: Arc::strong_count(&self.waiting) - 1,
            queued_writes: self.writer.as_ref().map_or(0, Writer::queued),
        }
    }

    /// For commands that must not make a SQLite file out of a mistyped path.
    pub fn open_existing(url: &str) -> anyhow::Result<Self> {
        Location::parse(url)?.open_existing().and_then(|_| Self::open(url))
    }

    /// Calls `listener` after each commit, on any node, and before the writer on this one is answered.
    /// It must not block.
    pub fn on_change(&self, listener: impl Fn(&Change) + Send + Sync + 'static) {
        self.changes.subscribe(Box::new(listener));
    }

    /// Runs queries outside any transaction.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // A query that is abandoned here may still commit, as one may whose answer is lost on the way.
        tokio::select! {
            biased;
            () = self.changes.outage() => Err(Error::unavailable("PostgreSQL does not answer")),
            outcome = self.on_pool(work) => outcome,
        }
    }

    async fn on_pool<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let waiting = Arc::clone(&self.waiting);
        let permit = tokio::time::timeout(TIMEOUT, Arc::clone(&self.permits).acquire_owned()).await;
        drop(waiting);
        let permit = permit.map_err(Error::unavailable)?.map_err(Error::unavailable)?;
        let pool = self.pool.clone();
        let outcome = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            pool.get().map_err(Error::unavailable)?.run(work)
        });
        outcome.await.map_err(Error::internal)?
    }

    /// Runs one transaction. It is durable once this returns `Ok`, and an `Err` from `work` undoes it.
    ///
    /// On PostgreSQL writers run side by side, so one that reads before it writes either checks a
    /// version as it updates or takes a [`Connection::lock`].
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if let Some(writer) = &self.writer {
            return writer.write(work).await;
        }
        let changes = Arc::clone(&self.changes);
        self.read(move |connection| {
            let (outcome, made) = connection.transaction(|connection| {
                let mut tx = Tx::new(connection);
                let outcome = work(&mut tx)?;
                let made = tx.into_changes();
                changes.send_to_other_nodes(connection, &made)?;
                Ok::<_, Error>((outcome, made))
            })?;
            changes.deliver(&made);
            Ok(outcome)
        })
        .await
    }
}

impl<'a> Tx<'a> {
    pub(super) fn new(connection: &'a mut Connection) -> Self {
        Self { connection, changes: Vec::new(), erases: false }
    }

    /// Tells every node of a change, once the transaction has committed.
    pub fn announce(&mut self, change: Change) {
        if !self.changes.contains(&change) {
            self.changes.push(change);
        }
    }

    /// Has SQLite drop its older copies of what has been deleted, as soon as the transaction has committed.
    pub fn erase_deleted_rows(&mut self) {
        self.erases = true;
    }

    pub(super) fn into_changes(self) -> Vec<Change> {
        self.changes
    }
}

impl Deref for Tx<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection
    }
}

impl DerefMut for Tx<'_> {
    fn deref_mut(&mut self) -> &mut Connection {
        self.connection
    }
}
