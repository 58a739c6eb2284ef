//! The rows of tunings.

use diesel::prelude::*;

use super::{Connection, stored_bytes};
use crate::error::Result;
use crate::ids::{TuningId, Username};
use crate::time::Timestamp;

table! {
    tunings (id) {
        id -> Text,
        owner_id -> Text,
        status -> Text,
        played -> Integer,
        created_at -> BigInt,
        updated_at -> BigInt,
        plan -> Text,
        outcome -> Text,
        progress -> Binary,
    }
}

/// `plan` and `outcome` hold JSON.
#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = tunings)]
pub struct TuningRow {
    pub id: TuningId,
    pub owner_id: Username,
    pub status: String,
    pub played: i32,
    pub plan: String,
    pub outcome: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

pub fn insert(connection: &mut Connection, row: &TuningRow, progress: &[u8]) -> Result<()> {
    diesel::insert_into(tunings::table).values((row, tunings::progress.eq(progress))).execute(connection)?;
    stored_bytes::add(connection, Some(&row.owner_id), row.plan.len() as i64)
}

pub fn find(connection: &mut Connection, owner: &Username, id: &TuningId) -> Result<Option<TuningRow>> {
    let own = tunings::table.find(id).filter(tunings::owner_id.eq(owner));
    Ok(own.select(TuningRow::as_select()).first(connection).optional()?)
}

/// A tuning with its search's state, for the node that runs it.
pub fn with_progress(connection: &mut Connection, id: &TuningId) -> Result<Option<(TuningRow, Vec<u8>)>> {
    Ok(tunings::table
        .find(id)
        .select((TuningRow::as_select(), tunings::progress))
        .first(connection)
        .optional()?)
}

/// Up to `limit` of a user's tunings, newest first.
pub fn list(
    connection: &mut Connection,
    owner: &Username,
    after: Option<(Timestamp, TuningId)>,
    limit: usize,
) -> Result<Vec<TuningRow>> {
    use tunings::{created_at, id, owner_id};
    let mut own = tunings::table.filter(owner_id.eq(owner)).select(TuningRow::as_select()).into_boxed();
    if let Some((time, last)) = after {
        own = own.filter(created_at.le(time).and(created_at.lt(time).or(id.lt(last))));
    }
    Ok(own.order((created_at.desc(), id.desc())).limit(limit as i64).load(connection)?)
}

/// The status of each of a user's tunings.
pub fn statuses(connection: &mut Connection, owner: &Username) -> Result<Vec<String>> {
    Ok(tunings::table.filter(tunings::owner_id.eq(owner)).select(tunings::status).load(connection)?)
}

/// Does nothing if the status is not one of `from`, or another node has come further.
pub fn update(connection: &mut Connection, row: &TuningRow, progress: &[u8], from: &[&str]) -> Result<()> {
    let is_behind = tunings::status.eq_any(from).and(tunings::played.le(row.played));
    let changes = (
        tunings::status.eq(&row.status),
        tunings::played.eq(row.played),
        tunings::outcome.eq(&row.outcome),
        tunings::progress.eq(progress),
        tunings::updated_at.eq(row.updated_at),
    );
    diesel::update(tunings::table.find(&row.id).filter(is_behind)).set(changes).execute(connection)?;
    Ok(())
}

/// False if the user has no such tuning.
pub fn delete(connection: &mut Connection, owner: &Username, id: &TuningId) -> Result<bool> {
    let own = tunings::table.find(id).filter(tunings::owner_id.eq(owner));
    let Some(plan) = own.select(tunings::plan).first::<String>(connection).optional()? else {
        return Ok(false);
    };
    let is_deleted = diesel::delete(own).execute(connection)? == 1;
    if is_deleted {
        stored_bytes::add(connection, Some(owner), -(plan.len() as i64))?;
    }
    Ok(is_deleted)
}
