//! The one queue of background work. It is stored, so any node can take over from one that stops.
//!
//! To add a job, implement [`Job`], list it in `startup`, and [`schedule`] it in the transaction that makes
//! it necessary.

mod fairness;
mod runner;

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
pub(super) use runner::Runner;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;

use super::AppState;
use crate::error::Result;
use crate::ids::Username;
use crate::service::preemption::preemptible;
use crate::store::jobs::{self, JobKey};
use crate::store::{Change, Database, Tx, to_json};
use crate::time::Timestamp;

/// How long [`in_short_transactions`] works in one transaction, during which SQLite's other writes wait.
const TRANSACTION_TIME: Duration = Duration::from_millis(2);
/// How long it goes on before the job gives up its slot.
const RUN_TIME: Duration = Duration::from_millis(500);

/// A kind of background work. The value is the job's payload, and the queue holds equal jobs once.
pub trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Stored with each job, so it never changes.
    const KIND: &'static str;

    /// How many jobs of this kind one node runs at once. Users take turns at these slots.
    fn slots() -> usize {
        1
    }

    /// Does a bounded amount of work. Delivery is at least once: after an error or a lost lease it runs
    /// again, perhaps on two nodes at the same time.
    fn run(&self, app: &AppState) -> impl Future<Output = Result<Next>> + Send;
}

/// What becomes of a job after a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Done,
    /// There is more to do, after other users have had their turns.
    Again,
    At(Timestamp),
}

fn key<J: Job>(job: &J) -> Result<JobKey> {
    Ok(JobKey { kind: J::KIND, payload: to_json(job)? })
}

/// Queues a job, or changes when it is due. It comes out of the owner's share.
pub fn schedule(tx: &mut Tx, job: &impl Job, owner: Option<&Username>, due: Timestamp) -> Result<()> {
    if due <= Timestamp::now() {
        tx.announce(Change::JobDue);
    }
    jobs::put(tx, &key(job)?, owner, due)
}

pub fn cancel(tx: &mut Tx, job: &impl Job) -> Result<()> {
    jobs::delete(tx, &key(job)?)
}

pub fn is_queued(tx: &mut Tx, job: &impl Job) -> Result<bool> {
    jobs::contains(tx, &key(job)?)
}

/// Holds a request until a job is done. It gives up after 20 seconds, which few jobs take, or at shutdown.
pub async fn wait_for(app: &AppState, job: &impl Job) {
    tokio::select! {
        _ = tokio::time::timeout(Duration::from_secs(20), finished(&app.database, job)) => {}
        () = app.stopping() => {}
    }
}

/// Resolves once a job has left the queue, whichever node runs it.
async fn finished(database: &Database, job: &impl Job) -> Result<()> {
    const POLL: Duration = Duration::from_millis(20);
    loop {
        let key = key(job)?;
        if !database.read(move |connection| jobs::contains(connection, &key)).await? {
            return Ok(());
        }
        tokio::time::sleep(POLL).await;
    }
}

/// Runs a bulk write as many short transactions, so that other writes get in between. `step` does a small
/// piece of the work, and says whether it found any to do.
pub async fn in_short_transactions(
    database: &Database,
    step: impl Fn(&mut Tx) -> Result<bool> + Clone + Send + 'static,
) -> Result<Next> {
    let run_began = Instant::now();
    while run_began.elapsed() < RUN_TIME {
        let step = step.clone();
        let has_more = database.write(move |tx| {
            let began = Instant::now();
            while preemptible(|| step(tx))? {
                if began.elapsed() >= TRANSACTION_TIME {
                    return Ok(true);
                }
            }
            Ok(false)
        });
        if !has_more.await? {
            return Ok(Next::Done);
        }
    }
    Ok(Next::Again)
}

/// How the rest of a node wakes its [`Runner`].
#[derive(Default)]
pub struct JobSignals {
    due: Notify,
    early: Mutex<Vec<JobKey>>,
    has_early: Notify,
}

impl JobSignals {
    pub(super) fn new(database: &Database) -> Arc<Self> {
        let signals = Arc::new(Self::default());
        let listening = Arc::clone(&signals);
        database.on_change(move |change| {
            if *change == Change::JobDue {
                listening.due.notify_one();
            }
        });
        signals
    }

    /// Runs a job that was scheduled for a little later, now and on this node. That saves the read and the
    /// write of a claim. The job cancels or reschedules itself; if it does not, it comes due as usual.
    pub fn run_early(&self, job: &impl Job) {
        self.early.lock().extend(key(job).ok());
        self.has_early.notify_one();
    }
}
