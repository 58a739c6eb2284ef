//! Plays bots' moves. The node that stores a step answers it at once, and the stored job lets any other
//! take over if that node stops. The version check lets only one of them move.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::game::{GameAtVersion, current};
use super::play;
use super::progression::{Purpose, chance};
use super::step::{Move, Progress, Step};
use super::table::{Occupant, Table};
use crate::error::{Error, Kind, Result};
use crate::ids::GameId;
use crate::service::jobs::{self, Job, Next};
use crate::service::{AppState, Requester};
use crate::store::Tx;

/// How long the node that stores a step has to answer it, before any other tries.
const HEAD_START: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
pub struct MoveBot(GameId);

impl Job for MoveBot {
    const KIND: &'static str = "move_bot";

    /// These only wait for the worker pool, which bounds the work.
    fn slots() -> usize {
        64
    }

    /// Storing the move schedules the job again if a bot is still to act.
    async fn run(&self, app: &AppState) -> Result<Next> {
        let before = match current(app, &self.0).await {
            Err(error) if error.kind == Kind::NotFound => return Ok(Next::Done),
            found => found?,
        };
        if before.table.bot_among(before.step.progress.to_act).is_none() {
            return Ok(Next::Done);
        }
        let game = Arc::clone(&before);
        let after = app.bots.run(&requester(&before.table), move || choose_and_apply(&game)).await?;
        match play::store(app, &before, after, None).await {
            // Whoever stored the other step has rescheduled the job.
            Err(error) if error.is_lost_race() => Ok(Next::Again),
            stored => stored.map(|_| Next::Done),
        }
    }
}

/// Nobody waits for a game among bots alone, so it must not delay its creator's other games.
fn requester(table: &Table) -> Requester {
    let creator = table.creator.clone();
    let users = table.seats_where(|occupant| matches!(occupant, Occupant::User(_)));
    if users.is_empty() { Requester::Background(creator) } else { Requester::User(creator) }
}

fn choose_and_apply(before: &GameAtVersion) -> Result<GameAtVersion> {
    let stuck = || Error::internal("a bot has no move");
    let (seat, bot) = before.table.bot_among(before.step.progress.to_act).ok_or_else(stuck)?;
    let mut chance = chance(&before.table, before.step.version, Purpose::Bot);
    let action = before.state().ok_or_else(stuck)?.bot_action(bot, seat, &mut *chance)?.ok_or_else(stuck)?;
    play::apply(before, Move { seat, action }).map_err(Error::internal)
}

/// Keeps the job in the queue for as long as a bot is to act.
pub(super) fn schedule(tx: &mut Tx, table: &Table, before: &Progress, step: &Step) -> Result<()> {
    let job = MoveBot(table.id.clone());
    if table.bot_among(step.progress.to_act).is_some() {
        jobs::schedule(tx, &job, Some(&table.creator), step.at + HEAD_START)?;
    } else if table.bot_among(before.to_act).is_some() {
        jobs::cancel(tx, &job)?;
    }
    Ok(())
}

/// Starts the bot's move, if one is to act in a version that this node has just stored.
pub(super) fn answer(app: &AppState, game: &GameAtVersion) {
    if game.table.bot_among(game.step.progress.to_act).is_some() {
        app.jobs.run_early(&MoveBot(game.table.id.clone()));
    }
}
