//! The rows of simulations.

use diesel::prelude::*;

use super::Connection;
use crate::error::Result;
use crate::ids::{SimulationId, Username};
use crate::time::Timestamp;

table! {
    simulations (id) {
        id -> Text,
        owner_id -> Text,
        status -> Text,
        played -> Integer,
        created_at -> BigInt,
        updated_at -> BigInt,
        plan -> Text,
        tally -> Text,
        setup -> Binary,
    }
}

/// `plan` and `tally` hold JSON.
#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = simulations)]
pub struct SimulationRow {
    pub id: SimulationId,
    pub status: String,
    pub played: i32,
    pub plan: String,
    pub tally: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

pub fn insert(
    connection: &mut Connection,
    owner: &Username,
    row: &SimulationRow,
    setup: &[u8],
) -> Result<()> {
    let row = (row, simulations::owner_id.eq(owner), simulations::setup.eq(setup));
    diesel::insert_into(simulations::table).values(row).execute(connection)?;
    Ok(())
}

pub fn find(
    connection: &mut Connection,
    owner: &Username,
    id: &SimulationId,
) -> Result<Option<SimulationRow>> {
    let own = simulations::table.find(id).filter(simulations::owner_id.eq(owner));
    Ok(own.select(SimulationRow::as_select()).first(connection).optional()?)
}

/// A simulation with what its referee saved, for the node that plays it.
pub fn with_setup(
    connection: &mut Connection,
    id: &SimulationId,
) -> Result<Option<(SimulationRow, Vec<u8>)>> {
    let found = simulations::table.find(id).select((SimulationRow::as_select(), simulations::setup));
    Ok(found.first(connection).optional()?)
}

/// Up to `limit` of a user's simulations, newest first.
pub fn list(
    connection: &mut Connection,
    owner: &Username,
    after: Option<(Timestamp, SimulationId)>,
    limit: usize,
) -> Result<Vec<SimulationRow>> {
    use simulations::{created_at, id, owner_id};
    let mut own =
        simulations::table.filter(owner_id.eq(owner)).select(SimulationRow::as_select()).into_boxed();
    if let Some((time, last)) = after {
        own = own.filter(created_at.le(time).and(created_at.lt(time).or(id.lt(last))));
    }
    Ok(own.order((created_at.desc(), id.desc())).limit(limit as i64).load(connection)?)
}

/// The status of each of a user's simulations.
pub fn statuses(connection: &mut Connection, owner: &Username) -> Result<Vec<String>> {
    Ok(simulations::table
        .filter(simulations::owner_id.eq(owner))
        .select(simulations::status)
        .load(connection)?)
}

/// Optimistic concurrency: does nothing unless the row still has the status and count that were read.
pub fn update_progress(
    connection: &mut Connection,
    row: &SimulationRow,
    status: &str,
    played: i32,
) -> Result<()> {
    let unchanged = simulations::status.eq(status).and(simulations::played.eq(played));
    let progress = (
        simulations::status.eq(&row.status),
        simulations::played.eq(row.played),
        simulations::tally.eq(&row.tally),
        simulations::updated_at.eq(row.updated_at),
    );
    diesel::update(simulations::table.find(&row.id).filter(unchanged)).set(progress).execute(connection)?;
    Ok(())
}

/// Does nothing unless the status is one of `from`.
pub fn update_status(connection: &mut Connection, id: &SimulationId, from: &[&str], to: &str) -> Result<()> {
    let row = (simulations::status.eq(to), simulations::updated_at.eq(Timestamp::now()));
    let matching = simulations::table.find(id).filter(simulations::status.eq_any(from));
    diesel::update(matching).set(row).execute(connection)?;
    Ok(())
}

/// False if the user has no such simulation.
pub fn delete(connection: &mut Connection, owner: &Username, id: &SimulationId) -> Result<bool> {
    let own = simulations::table.find(id).filter(simulations::owner_id.eq(owner));
    Ok(diesel::delete(own).execute(connection)? == 1)
}
