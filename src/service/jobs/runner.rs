//! Finds the jobs that are due and runs them, each under a lease.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::task::JoinSet;
use tokio::time::MissedTickBehavior;

use super::fairness::Turns;
use super::{Job, Next};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::AppState;
use crate::store::from_json;
use crate::store::jobs::{self, JobKey};
use crate::time::Timestamp;

const POLL: Duration = Duration::from_millis(500);
/// How many jobs of one kind a poll reads.
const CANDIDATES: usize = 256;
/// How long other nodes leave a claimed job alone. It is renewed while the job runs.
const LEASE: Duration = Duration::from_secs(6);
const RENEWAL: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(1);
/// A fault of ours will not pass by itself, so such a job is retried rarely.
const RETRY_AFTER_BUG: Duration = Duration::from_mins(5);

/// [`Job::run`], with the type erased.
type Run = for<'a> fn(&'a AppState, &'a str) -> BoxFuture<'a, Result<Next>>;

struct JobKind {
    run: Run,
    slots: usize,
    turns: Turns,
}

enum Ended {
    Early(JobKey),
    Claimed { key: JobKey, owner: Option<Username>, outcome: Result<()> },
}

/// Runs the kinds of job that it has been given. It leaves others, such as a newer version's, in the queue.
pub struct Runner {
    app: Arc<AppState>,
    kinds: HashMap<&'static str, JobKind>,
    tasks: JoinSet<Ended>,
    /// The jobs that run on this node, each with whether it is to run again at once.
    running: HashMap<JobKey, bool>,
}

impl Runner {
    pub fn new(app: &Arc<AppState>) -> Self {
        Self { app: Arc::clone(app), kinds: HashMap::new(), tasks: JoinSet::new(), running: HashMap::new() }
    }

    pub fn with<J: Job>(mut self) -> Self {
        let run: Run = |app, payload| {
            let work = AssertUnwindSafe(async move { from_json::<J>(payload)?.run(app).await });
            work.catch_unwind()
                .map(|caught| caught.unwrap_or_else(|_| Err(Error::internal("a job panicked"))))
                .boxed()
        };
        self.kinds.insert(J::KIND, JobKind { run, slots: J::slots(), turns: Turns::default() });
        self
    }

    /// Never returns. Dropping the future stops the jobs, whose leases then run out.
    pub async fn run(mut self) {
        let signals = Arc::clone(&self.app.jobs);
        let mut ticks = tokio::time::interval(POLL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                _ = ticks.tick() => self.start_due().await,
                () = signals.due.notified() => self.start_due().await,
                () = signals.has_early.notified() => {
                    let keys = std::mem::take(&mut *signals.early.lock());
                    keys.into_iter().for_each(|key| self.start_early(key));
                }
                Some(Ok(ended)) = self.tasks.join_next() => self.finish(ended),
            }
        }
    }

    async fn start_due(&mut self) {
        let with_free_slots = self.kinds.iter().filter(|(_, kind)| kind.turns.running() < kind.slots);
        let names: Vec<_> = with_free_slots.map(|(name, _)| *name).collect();
        let found = self.app.database.read(move |connection| {
            let due = |name| Ok((name, jobs::due(connection, name, CANDIDATES)?));
            names.into_iter().map(due).collect::<Result<Vec<_>>>()
        });
        let found = found.await.inspect_err(|error| tracing::debug!(%error, "cannot look for jobs"));
        for (name, mut due) in found.unwrap_or_default() {
            let Some(kind) = self.kinds.get_mut(name) else { continue };
            due.retain(|job| {
                !self.running.contains_key(&JobKey { kind: name, payload: job.payload.clone() })
            });
            for job in kind.turns.pick(due, kind.slots) {
                let key = JobKey { kind: name, payload: job.payload };
                let app = Arc::clone(&self.app);
                let run = kind.run;
                self.running.insert(key.clone(), false);
                self.tasks.spawn(async move {
                    let outcome = claim_and_run(&app, &key, run).await;
                    Ended::Claimed { key, owner: job.owner_id, outcome }
                });
            }
        }
    }

    fn start_early(&mut self, key: JobKey) {
        let Some(run) = self.kinds.get(key.kind).map(|kind| kind.run) else { return };
        if let Some(runs_again) = self.running.get_mut(&key) {
            *runs_again = true;
            return;
        }
        let app = Arc::clone(&self.app);
        self.running.insert(key.clone(), false);
        self.tasks.spawn(async move {
            if let Err(error) = run(&app, &key.payload).await {
                tracing::debug!(%error, key.kind, key.payload, "a job is left until it is due");
            }
            Ended::Early(key)
        });
    }

    fn finish(&mut self, ended: Ended) {
        let key = match ended {
            Ended::Early(key) => key,
            Ended::Claimed { key, owner, outcome } => {
                if let Some(kind) = self.kinds.get_mut(key.kind) {
                    kind.turns.finish(&owner);
                }
                match outcome {
                    Ok(()) => self.app.jobs.due.notify_one(),
                    // Polling again at once would spin while the database refuses writes.
                    Err(error) => tracing::debug!(%error, key.kind, "a job's row cannot be written"),
                }
                key
            }
        };
        if self.running.remove(&key) == Some(true) {
            self.start_early(key);
        }
    }
}

/// An error is the queue's own. One of the job's makes it due again later.
async fn claim_and_run(app: &AppState, key: &JobKey, run: Run) -> Result<()> {
    let wanted = key.clone();
    let claimed = app.database.write(move |tx| jobs::claim(tx, &wanted, Timestamp::now() + LEASE));
    let Some(claim) = claimed.await? else { return Ok(()) };
    let postpone = |due| {
        let key = key.clone();
        app.database.write(move |tx| jobs::postpone_claimed(tx, &key, claim, due))
    };
    let mut work = run(app, &key.payload);
    let outcome = loop {
        match tokio::time::timeout(RENEWAL, &mut work).await {
            Ok(outcome) => break outcome,
            // A failed renewal at worst lets another node run the job too.
            Err(_) => drop(postpone(Timestamp::now() + LEASE).await),
        }
    };
    match outcome {
        Ok(Next::Done) => {
            let key = key.clone();
            app.database.write(move |tx| jobs::delete_claimed(tx, &key, claim)).await
        }
        Ok(Next::Again) => postpone(Timestamp::now()).await,
        Ok(Next::At(due)) => postpone(due).await,
        Err(error) if error.kind == Kind::Internal => {
            tracing::error!(%error, key.kind, key.payload, "a job failed");
            postpone(Timestamp::now() + RETRY_AFTER_BUG).await
        }
        Err(error) => {
            tracing::debug!(%error, key.kind, key.payload, "a job will be retried");
            postpone(Timestamp::now() + RETRY).await
        }
    }
}
