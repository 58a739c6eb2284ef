//! Runs a tuning for one time slice. Each slice judges decks by the cards and the format as they then are.

use std::time::Instant;

use quarterdeck_games::tuner::Progress;

use super::model::{Outcome, Tuning, TuningPlan};
use crate::error::{Kind, Result};
use crate::ids::TuningId;
use crate::service::AppState;
use crate::service::games::table_rules::TableRules;
use crate::service::jobs::Next;
use crate::service::simulations::model::Status;
use crate::service::simulations::slices::{SLICE, on_own_thread};
use crate::store::tunings;
use crate::time::Timestamp;

pub async fn run_slice(app: &AppState, id: TuningId) -> Result<Next> {
    let found = app.database.read(move |connection| tunings::with_progress(connection, &id));
    let Some((row, saved)) = found.await? else { return Ok(Next::Done) };
    let mut tuning = Tuning::from_row(row)?;
    if !matches!(tuning.status, Status::Queued | Status::Running) {
        return Ok(Next::Done);
    }
    let saved = match advance(app, &tuning, saved).await {
        Ok(progress) => {
            tuning.played = progress.played();
            tuning.outcome.result = progress.result().cloned();
            tuning.status = if progress.result().is_some() { Status::Finished } else { Status::Running };
            progress.save()?
        }
        Err(error) if error.kind == Kind::Unavailable => return Err(error),
        Err(error) => {
            let failure = if error.kind == Kind::Internal {
                tracing::error!(%error, tuning = %tuning.id, "a tuning failed");
                "It stopped on a fault of the server's.".to_owned()
            } else {
                format!("The cards or the format changed while it ran. {}", error.detail)
            };
            tuning.status = Status::Failed;
            tuning.outcome = Outcome { result: None, failure: Some(failure) };
            Vec::new()
        }
    };
    tuning.updated_at = Timestamp::now();
    let row = tuning.to_row()?;
    app.database.write(move |tx| tunings::update(tx, &row, &saved, &Status::UNFINISHED)).await?;
    Ok(Next::Again)
}

async fn advance(app: &AppState, tuning: &Tuning, saved: Vec<u8>) -> Result<Progress> {
    let TuningPlan { config, deck, against, settings } = tuning.plan.clone();
    let owner = tuning.owner.clone();
    let rules = TableRules::visible_to(app, Some(&*owner).into(), &config, 2).await?;
    on_own_thread(move || {
        let mut progress = Progress::load(&saved)?;
        rules.with_tuner(&owner, &deck, &against, &settings, |tuner| {
            let began = Instant::now();
            while progress.result().is_none() && began.elapsed() < SLICE {
                tuner.step(&mut progress)?;
            }
            Ok(progress)
        })
    })
    .await
}
