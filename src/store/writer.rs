//! SQLite's one writer. It does group commit: writes that arrive together share a transaction, and so one sync
//! to disk. Each has a savepoint, so that it fails alone.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use diesel::connection::SimpleConnection;
use tokio::sync::oneshot;

use super::backend::Location;
use super::changes::ChangeBus;
use super::{Change, Connection, Tx};
use crate::error::{Error, Result};

const QUEUE_LENGTH: usize = 4096;
const MAX_WRITES_PER_COMMIT: usize = 128;
/// How soon a write by another process, such as `quarterdeck admin`, is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const TRUNCATE_RETRY: Duration = Duration::from_secs(2);

pub(super) struct Writer {
    queue: SyncSender<Box<dyn QueuedWrite>>,
    /// Each write that awaits its answer holds a clone.
    queued: Arc<()>,
}

trait QueuedWrite: Send {
    /// Whether the work succeeded.
    fn run(&mut self, tx: &mut Tx) -> bool;
    fn reply(self: Box<Self>, commit: Result<()>);
}

struct PendingWrite<F, T> {
    work: Option<F>,
    outcome: Option<Result<T>>,
    reply: oneshot::Sender<Result<T>>,
}

impl<F: FnOnce(&mut Tx) -> Result<T> + Send, T: Send> QueuedWrite for PendingWrite<F, T> {
    fn run(&mut self, tx: &mut Tx) -> bool {
        self.outcome = self.work.take().and_then(|work| catch_unwind(AssertUnwindSafe(|| work(tx))).ok());
        matches!(self.outcome, Some(Ok(_)))
    }

    fn reply(self: Box<Self>, commit: Result<()>) {
        let outcome = self.outcome.unwrap_or_else(|| Err(Error::internal("a write panicked")));
        // The caller may have gone, which undoes nothing.
        self.reply.send(commit.and(outcome)).ok();
    }
}

impl Writer {
    pub(super) fn start(
        location: Location,
        mut connection: Connection,
        changes: Arc<ChangeBus>,
    ) -> anyhow::Result<Self> {
        let (sender, queue) = sync_channel(QUEUE_LENGTH);
        let data_version = Some(connection.data_version()?);
        // The last process may have been killed between a deletion and its truncation.
        let truncate_at = Some(Instant::now());
        let state =
            WriterThread { location, connection: Some(connection), data_version, truncate_at, changes };
        thread::Builder::new().name("writer".to_owned()).spawn(move || state.serve(&queue))?;
        Ok(Self { queue: sender, queued: Arc::default() })
    }

    pub(super) fn queued(&self) -> usize {
        Arc::strong_count(&self.queued) - 1
    }

    pub(super) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, outcome) = oneshot::channel();
        let _queued = Arc::clone(&self.queued);
        self.queue
            .try_send(Box::new(PendingWrite { work: Some(work), outcome: None, reply }))
            .map_err(Error::unavailable)?;
        outcome.await.map_err(Error::unavailable)?
    }
}

struct WriterThread {
    location: Location,
    /// Dropped after a failure, which rolls back whatever was open.
    connection: Option<Connection>,
    data_version: Option<i64>,
    /// When to truncate the write-ahead log next, while it holds rows that have to be erased.
    truncate_at: Option<Instant>,
    changes: Arc<ChangeBus>,
}

impl WriterThread {
    fn serve(mut self, queue: &Receiver<Box<dyn QueuedWrite>>) {
        loop {
            let mut batch: Vec<_> = match queue.recv_timeout(POLL_INTERVAL) {
                Ok(first) => {
                    [first].into_iter().chain(queue.try_iter()).take(MAX_WRITES_PER_COMMIT).collect()
                }
                Err(RecvTimeoutError::Timeout) => Vec::new(),
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let commit = self.commit(&mut batch).map(|changes| self.changes.deliver(&changes));
            self.truncate_log_if_due();
            batch.into_iter().for_each(|write| write.reply(commit.clone()));
        }
    }

    fn truncate_log_if_due(&mut self) {
        if let Some(connection) = &mut self.connection
            && self.truncate_at.is_some_and(|due| due <= Instant::now())
        {
            let is_done = connection.truncate_log().is_ok_and(|is_done| is_done);
            self.truncate_at = (!is_done).then(|| Instant::now() + TRUNCATE_RETRY);
        }
    }

    fn commit(&mut self, batch: &mut [Box<dyn QueuedWrite>]) -> Result<Vec<Change>> {
        let mut connection = self.connection.take().map_or_else(|| self.location.open(), Ok)?;
        let seen = self.data_version.take();
        let data_version = Some(connection.data_version()?);
        let mut changes = if seen == data_version { Vec::new() } else { vec![Change::Anything] };
        if !batch.is_empty() {
            connection.begin_writing()?;
            for write in batch {
                connection.batch_execute("SAVEPOINT one_write")?;
                let mut tx = Tx::new(&mut connection);
                if write.run(&mut tx) {
                    if tx.erases {
                        self.truncate_at = Some(Instant::now());
                    }
                    changes.extend(tx.into_changes());
                    connection.batch_execute("RELEASE one_write")?;
                } else {
                    // This fails if a full disk or an I/O error has made SQLite end the whole transaction.
                    connection
                        .batch_execute("ROLLBACK TO one_write; RELEASE one_write")
                        .map_err(Error::unavailable)?;
                }
            }
            connection.commit()?;
        }
        self.connection = Some(connection);
        self.data_version = data_version;
        Ok(changes)
    }
}
