//! Simulations, as jobs that any node can carry on.

use diesel::prelude::*;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::bots::simulation::Tally;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::games::{Brought, Contest};
use super::{Connection, from_json, from_name, to_json};
use crate::error::Result;
use crate::ids::{Username, text_id};
use crate::time::Timestamp;

table! {
    simulations (id) {
        id -> Text,
        owner_id -> Text,
        status -> Text,
        played -> Integer,
        due_at -> Nullable<BigInt>,
        created_at -> BigInt,
        updated_at -> BigInt,
        plan -> Text,
        tally -> Text,
        setup -> Binary,
    }
}

text_id! {
    /// A simulation's id: random and unguessable.
    SimulationId
}

/// `failed` is a fault of the server's, and keeps the games played before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SimulationStatus)]
pub enum Status {
    Queued,
    Running,
    Finished,
    Failed,
}

impl Status {
    fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Finished => "finished",
            Self::Failed => "failed",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    pub contest: Contest,
    pub seats: Vec<Entrant>,
    pub games: u32,
    pub seed: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entrant {
    pub bot: Bot,
    pub deck: Option<Brought>,
}

#[derive(Debug, Clone)]
pub struct Job {
    pub id: SimulationId,
    pub status: Status,
    pub plan: Plan,
    pub tally: Tally,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = simulations)]
struct Row {
    id: SimulationId,
    status: String,
    plan: String,
    tally: String,
    created_at: Timestamp,
    updated_at: Timestamp,
}

impl Row {
    fn into_job(self) -> Result<Job> {
        let Self { id, status, plan, tally, created_at, updated_at } = self;
        let (status, plan, tally) = (from_name(&status)?, from_json(&plan)?, from_json(&tally)?);
        Ok(Job { id, status, plan, tally, created_at, updated_at })
    }
}

pub fn insert(
    connection: &mut Connection,
    id: &SimulationId,
    owner: &Username,
    plan: &Plan,
    setup: &[u8],
) -> Result<()> {
    let now = Timestamp::now();
    let row = (
        simulations::id.eq(id),
        simulations::owner_id.eq(owner),
        simulations::status.eq(Status::Queued.name()),
        simulations::played.eq(0),
        simulations::due_at.eq(now),
        simulations::created_at.eq(now),
        simulations::updated_at.eq(now),
        simulations::plan.eq(to_json(plan)?),
        simulations::tally.eq(to_json(&Tally::new(plan.seats.len()))?),
        simulations::setup.eq(setup),
    );
    diesel::insert_into(simulations::table).values(row).execute(connection)?;
    Ok(())
}

pub fn find(connection: &mut Connection, owner: &Username, id: &SimulationId) -> Result<Option<Job>> {
    let own = simulations::table.find(id).filter(simulations::owner_id.eq(owner));
    own.select(Row::as_select()).first(connection).optional()?.map(Row::into_job).transpose()
}

/// A job with its pinned cards, for the node that plays it.
pub fn with_setup(connection: &mut Connection, id: &SimulationId) -> Result<Option<(Job, Vec<u8>)>> {
    let found = simulations::table.find(id).select((Row::as_select(), simulations::setup));
    let found = found.first::<(Row, Vec<u8>)>(connection).optional()?;
    found.map(|(row, setup)| Ok((row.into_job()?, setup))).transpose()
}

/// Up to `limit` of a user's jobs, newest first.
pub fn list(
    connection: &mut Connection,
    owner: &Username,
    after: Option<(Timestamp, SimulationId)>,
    limit: i64,
) -> Result<Vec<Job>> {
    use simulations::{created_at, id};
    let mut own =
        simulations::table.filter(simulations::owner_id.eq(owner)).select(Row::as_select()).into_boxed();
    if let Some((moment, last)) = after {
        own = own.filter(created_at.le(moment).and(created_at.lt(moment).or(id.lt(last))));
    }
    let rows = own.order((created_at.desc(), id.desc())).limit(limit).load(connection)?;
    rows.into_iter().map(Row::into_job).collect()
}

/// How many jobs a user has, and how many of them are unfinished.
pub fn count_owned_by(connection: &mut Connection, owner: &Username) -> Result<(i64, i64)> {
    let counts = (diesel::dsl::count_star(), diesel::dsl::count(simulations::due_at));
    Ok(simulations::table.filter(simulations::owner_id.eq(owner)).select(counts).get_result(connection)?)
}

/// The job that has waited longest for a node.
pub fn first_due(connection: &mut Connection) -> Result<Option<SimulationId>> {
    let due = simulations::table.filter(simulations::due_at.le(Timestamp::now())).order(simulations::due_at);
    Ok(due.select(simulations::id).first(connection).optional()?)
}

/// Keeps other nodes off a job until `until`, if it is not due later than `held_until` already. False if
/// it is, or is gone.
pub fn lease(
    connection: &mut Connection,
    id: &SimulationId,
    held_until: Timestamp,
    until: Timestamp,
) -> Result<bool> {
    let free = simulations::table.find(id).filter(simulations::due_at.le(held_until));
    let taken = (simulations::status.eq(Status::Running.name()), simulations::due_at.eq(until));
    Ok(diesel::update(free).set(taken).execute(connection)? == 1)
}

/// Stores a job's tally and gives up its lease, unless another node has got past `played` games first.
pub fn advance(connection: &mut Connection, job: &Job, played: u64) -> Result<()> {
    let now = Timestamp::now();
    let is_done = job.tally.games() >= job.plan.games.into();
    let row = (
        simulations::status.eq(if is_done { Status::Finished } else { Status::Running }.name()),
        simulations::played.eq(job.tally.games() as i32),
        simulations::tally.eq(to_json(&job.tally)?),
        simulations::due_at.eq((!is_done).then_some(now)),
        simulations::updated_at.eq(now),
    );
    let unchanged = simulations::table.find(&job.id).filter(simulations::played.eq(played as i32));
    diesel::update(unchanged).set(row).execute(connection)?;
    Ok(())
}

pub fn fail(connection: &mut Connection, id: &SimulationId) -> Result<()> {
    let failed = (simulations::status.eq(Status::Failed.name()), simulations::due_at.eq(None::<Timestamp>));
    diesel::update(simulations::table.find(id)).set(failed).execute(connection)?;
    Ok(())
}

/// False if the user has no such job.
pub fn delete(connection: &mut Connection, owner: &Username, id: &SimulationId) -> Result<bool> {
    let own = simulations::table.find(id).filter(simulations::owner_id.eq(owner));
    Ok(diesel::delete(own).execute(connection)? == 1)
}

pub fn delete_all_of(connection: &mut Connection, owner: &Username) -> Result<()> {
    diesel::delete(simulations::table.filter(simulations::owner_id.eq(owner))).execute(connection)?;
    Ok(())
}
