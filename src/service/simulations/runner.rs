//! Plays simulations a slice at a time. A job goes to the back of the queue after each slice, so a long one
//! holds up no other, and a node that dies loses one slice.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread::{self, available_parallelism};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use quarterdeck_games::bots::simulation::Simulation;
use tokio::sync::{oneshot, watch};

use crate::error::{Error, Kind, Result};
use crate::service::games::venue::referee_of;
use crate::store::simulations::{self, Job, SimulationId};
use crate::store::{Change, Database};
use crate::time::Timestamp;

const SLICE: Duration = Duration::from_millis(750);
/// One game can outlast a lease, so it is renewed while the slice runs.
const LEASE: Duration = Duration::from_secs(6);
const RENEWAL: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_secs(2);

/// Takes at most half of the cores, so that requests always have the rest.
pub(in crate::service) async fn run(database: &Arc<Database>) {
    let (bell, woken) = watch::channel(());
    database.on_change(move |change| {
        if *change == Change::Work {
            bell.send_replace(());
        }
    });
    let threads = available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
    join_all((0..threads).map(|_| work(database, woken.clone()))).await;
}

async fn work(database: &Database, mut woken: watch::Receiver<()>) {
    loop {
        let found = take_turn(database)
            .await
            .inspect_err(|error| tracing::debug!(%error, "no simulation was played"));
        if !found.unwrap_or(false) {
            tokio::time::timeout(POLL, woken.changed()).await.ok();
        }
    }
}

/// Plays a slice of the job that has waited longest. False if there is none.
async fn take_turn(database: &Database) -> Result<bool> {
    let Some(id) = database.read(simulations::first_due).await? else { return Ok(false) };
    let Some(held_until) = lease(database, &id, Timestamp::now()).await? else { return Ok(true) };
    match play_slice(database, &id, held_until).await {
        Err(error) if error.kind == Kind::Internal => {
            tracing::error!(%error, simulation = %id, "a simulation failed");
            database.write(move |tx| simulations::fail(tx, &id)).await
        }
        outcome => outcome,
    }?;
    Ok(true)
}

/// The end of the new lease, unless another node has the job.
async fn lease(database: &Database, id: &SimulationId, held_until: Timestamp) -> Result<Option<Timestamp>> {
    let (id, until) = (id.clone(), Timestamp::now() + LEASE);
    Ok(database.write(move |tx| simulations::lease(tx, &id, held_until, until)).await?.then_some(until))
}

async fn play_slice(database: &Database, id: &SimulationId, mut held_until: Timestamp) -> Result<()> {
    let wanted = id.clone();
    let found = database.read(move |connection| simulations::with_setup(connection, &wanted));
    let Some((job, setup)) = found.await? else { return Ok(()) };
    let played = job.tally.games();
    let (sender, mut outcome) = oneshot::channel();
    // A thread of its own, since the runtime would wait for one of its pool before the process could end.
    let thread = thread::Builder::new().name("simulation".to_owned());
    thread.spawn(move || drop(sender.send(play(job, &setup)))).map_err(Error::unavailable)?;
    let job = loop {
        match tokio::time::timeout(RENEWAL, &mut outcome).await {
            Ok(outcome) => break outcome.map_err(|_| Error::internal("a game panicked"))??,
            // The thread is waited for even if the lease is lost, which keeps the number of threads bounded.
            Err(_) => held_until = lease(database, id, held_until).await.ok().flatten().unwrap_or(held_until),
        }
    };
    database.write(move |tx| simulations::advance(tx, &job, played)).await
}

fn play(mut job: Job, setup: &[u8]) -> Result<Job> {
    let prepared = referee_of(&job.plan.contest.system)?.load(setup)?;
    let bots: Vec<_> = job.plan.seats.iter().map(|entrant| entrant.bot).collect();
    let simulation = Simulation { prepared: &*prepared, bots: &bots, seed: job.plan.seed };
    let began = Instant::now();
    let within_slice =
        || if began.elapsed() < SLICE { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    job.tally.merge(simulation.run(job.tally.games()..job.plan.games.into(), 1, within_slice));
    Ok(job)
}
