//! The job that plays bot games.

use std::ops::ControlFlow;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::model::{Simulation, Status};
use super::slices::{SLICE, on_own_thread};
use super::tunings;
use crate::error::{Kind, Result};
use crate::ids::{SimulationId, TuningId};
use crate::service::AppState;
use crate::service::jobs::{Job, Next};
use crate::service::worker_pool::background_threads;
use crate::store::{Database, simulations};
use crate::time::Timestamp;

/// Simulations and tunings are one kind of job, so that they share its slots.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Simulate {
    Simulation(SimulationId),
    Tuning { tuning: TuningId },
}

impl Job for Simulate {
    const KIND: &'static str = "simulate";

    fn slots() -> usize {
        background_threads()
    }

    async fn run(&self, app: &AppState) -> Result<Next> {
        let id = match self {
            Self::Simulation(id) => id,
            Self::Tuning { tuning } => return tunings::run_slice(app, tuning.clone()).await,
        };
        match play_slice(&app.database, id.clone()).await {
            Err(error) if error.kind == Kind::Internal => {
                tracing::error!(%error, simulation = %id, "a simulation failed");
                set_status(&app.database, id.clone(), Status::Failed).await?;
                Ok(Next::Done)
            }
            outcome => outcome,
        }
    }
}

async fn set_status(database: &Database, id: SimulationId, status: Status) -> Result<()> {
    database.write(move |tx| simulations::update_status(tx, &id, &Status::UNFINISHED, status.name())).await
}

async fn play_slice(database: &Database, id: SimulationId) -> Result<Next> {
    let found = database.read(move |connection| simulations::with_setup(connection, &id));
    let Some((row, setup)) = found.await? else { return Ok(Next::Done) };
    let played_before = row.played;
    let simulation = Simulation::from_row(row)?;
    match simulation.status {
        Status::Queued => set_status(database, simulation.id.clone(), Status::Running).await?,
        Status::Running => {}
        Status::Finished | Status::Stopped | Status::Failed => return Ok(Next::Done),
    }
    let simulation = on_own_thread(move || play(simulation, &setup)).await?;
    let row = simulation.to_row()?;
    database
        .write(move |tx| simulations::update_progress(tx, &row, Status::Running.name(), played_before))
        .await?;
    // If the write lost a race, the next run reads what is stored and carries on from there.
    Ok(Next::Again)
}

fn play(mut simulation: Simulation, setup: &[u8]) -> Result<Simulation> {
    let plan = &simulation.plan;
    let setup = plan.config.referee()?.load(setup)?;
    let bots: Vec<_> = plan.seats.iter().map(|seat| seat.bot).collect();
    let games = quarterdeck_games::simulation::Simulation {
        setup: &*setup,
        bots: &bots,
        seed: plan.seed,
        impact: plan.impact,
    };
    let began = Instant::now();
    let within_slice =
        || if began.elapsed() < SLICE { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let total = u64::from(plan.games);
    simulation.tally.merge(games.run(simulation.tally.games()..total, 1, within_slice));
    simulation.status = if simulation.tally.games() >= total { Status::Finished } else { Status::Running };
    simulation.updated_at = Timestamp::now();
    Ok(simulation)
}
