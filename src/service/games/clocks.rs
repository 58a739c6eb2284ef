//! Ends games whose clocks have run out, and stops the clocks while there is no service.
//!
//! While any clock runs, each node writes a heartbeat. A gap in the heartbeats of all nodes is an outage,
//! whether the servers were down or the database was. A clock expires only once a heartbeat has been
//! written after its deadline, so an outage is always known before it could cost a game.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::game::{GameAtVersion, current};
use super::outages::Outages;
use super::step::{Progress, Step};
use super::table::Table;
use super::{play, progression};
use crate::error::{Kind, Result};
use crate::ids::GameId;
use crate::service::AppState;
use crate::service::jobs::{self, Job, Next};
use crate::store::{self, Connection, Tx, games, uptime};
use crate::time::Timestamp;

const HEARTBEAT: Duration = Duration::from_millis(400);
/// A longer gap between heartbeats is an outage.
const LONGEST_GAP: Duration = Duration::from_millis(750);
/// Far longer than the longest clock.
const OUTAGES_KEPT: Duration = Duration::from_hours(365 * 24);
/// Each heartbeat reads the outages of this long before the last one too, since another node's may have
/// been committed late.
const REREAD: Duration = Duration::from_mins(1);

/// What this node knows of outages.
#[derive(Default)]
pub(super) struct Uptime {
    outages: RwLock<Arc<Outages>>,
    /// This node's last heartbeat. Every outage before it is in `outages`.
    confirmed: Mutex<Option<Timestamp>>,
}

impl Uptime {
    pub(super) fn outages(&self) -> Arc<Outages> {
        Arc::clone(&self.outages.read())
    }
}

#[derive(Serialize, Deserialize)]
pub struct ExpireClock(GameId);

impl Job for ExpireClock {
    const KIND: &'static str = "expire_clock";

    fn slots() -> usize {
        32
    }

    async fn run(&self, app: &AppState) -> Result<Next> {
        let game = match current(app, &self.0).await {
            Err(error) if error.kind == Kind::NotFound => return Ok(Next::Done),
            found => found?,
        };
        if expire_if_due(app, &game).await? {
            return Ok(Next::Done);
        }
        Ok(deadline(app, &game).map_or(Next::Done, Next::At))
    }
}

/// Keeps the job due when the first clock runs out.
pub(super) fn schedule(tx: &mut Tx, table: &Table, before: &Progress, step: &Step) -> Result<()> {
    let job = ExpireClock(table.id.clone());
    match (before.first_deadline(), step.progress.first_deadline()) {
        (old, new) if old == new => Ok(()),
        (_, None) => jobs::cancel(tx, &job),
        (old, Some(deadline)) => {
            // Heartbeats pause while no clock runs. This one keeps that pause from counting as an outage.
            if old.is_none() && !any_clock_runs(tx)? {
                uptime::put_heartbeat(tx, step.at)?;
            }
            jobs::schedule(tx, &job, Some(&table.creator), deadline)
        }
    }
}

fn any_clock_runs(connection: &mut Connection) -> Result<bool> {
    store::jobs::contains_kind(connection, ExpireClock::KIND)
}

fn deadline(app: &AppState, game: &GameAtVersion) -> Option<Timestamp> {
    // Most games have no clock, and need not take the lock.
    game.table.turn_seconds?;
    app.games.outages().first_deadline(&game.table, &game.step.progress)
}

/// Makes a seat forfeit if its clock has run out, and says whether one has.
pub(super) async fn expire_if_due(app: &AppState, game: &GameAtVersion) -> Result<bool> {
    let now = Timestamp::now();
    let is_due = || deadline(app, game).is_some_and(|deadline| deadline <= now);
    if !is_due() {
        return Ok(false);
    }
    confirm_until(app, now).await?;
    if !is_due() {
        return Ok(false);
    }
    let timed_out = game.at(progression::timeout(&game.table, &game.step, game.state())?)?;
    play::store(app, game, timed_out, None).await?;
    Ok(true)
}

/// Learns of every outage before `time`, by writing a heartbeat unless this node has written one since.
async fn confirm_until(app: &AppState, time: Timestamp) -> Result<()> {
    let mut confirmed = app.games.uptime.confirmed.lock().await;
    if *confirmed >= Some(time) {
        return Ok(());
    }
    let unread_since = confirmed.map_or(time - OUTAGES_KEPT, |confirmed| confirmed - REREAD);
    let beat = app.database.write(move |tx| {
        let now = write_heartbeat(tx)?;
        Ok((now, uptime::outages_ended_after(tx, unread_since)?))
    });
    let (now, recent) = beat.await?;
    let known = app.games.outages();
    let outages = known.with(recent);
    if outages != *known {
        *app.games.uptime.outages.write() = Arc::new(outages);
        app.games.subscriptions.resync_users();
    }
    *confirmed = Some(now);
    Ok(())
}

fn write_heartbeat(tx: &mut Tx) -> Result<Timestamp> {
    games::wait_until_writable(tx)?;
    let last = uptime::last_heartbeat(tx)?;
    let now = Timestamp::now();
    if let Some(last) = last.filter(|last| now.since(*last) > LONGEST_GAP) {
        uptime::insert_outage(tx, last..now)?;
    }
    uptime::put_heartbeat(tx, now)?;
    Ok(now)
}

/// Writes a heartbeat if any clock runs.
pub async fn heartbeat(app: &AppState) -> Result<()> {
    if app.database.read(any_clock_runs).await? {
        confirm_until(app, Timestamp::now()).await?;
    }
    Ok(())
}

/// Never returns. It is no job, since a job pauses while its lease passes from one node to another.
pub async fn keep_heartbeat(app: &AppState) {
    let mut ticks = tokio::time::interval(HEARTBEAT);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        if let Err(error) = heartbeat(app).await {
            tracing::debug!(%error, "no heartbeat was written");
        }
    }
}

/// Deletes the outages that no clock can span, and the heartbeats of nodes that have gone.
pub fn delete_old_uptime(tx: &mut Tx) -> Result<()> {
    let Some(last) = uptime::last_heartbeat(tx)? else { return Ok(()) };
    uptime::delete_heartbeats_before(tx, last - REREAD)?;
    uptime::delete_outages_before(tx, last - OUTAGES_KEPT)
}
