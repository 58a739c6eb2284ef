//! The rows of the job queue.

use diesel::dsl::exists;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};

use super::{Connection, on_backend};
use crate::error::Result;
use crate::ids::Username;
use crate::time::Timestamp;

table! {
    jobs (kind, payload) {
        kind -> Text,
        payload -> Text,
        owner_id -> Nullable<Text>,
        due_at -> BigInt,
        claim -> Nullable<Integer>,
    }
}

/// The queue holds one job for each kind and payload.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct JobKey {
    pub kind: &'static str,
    pub payload: String,
}

/// A random number that marks one node's run of a job.
#[derive(Debug, Clone, Copy)]
pub struct Claim(i32);

#[derive(QueryableByName)]
pub struct DueJob {
    #[diesel(sql_type = Text)]
    pub payload: String,
    #[diesel(sql_type = Nullable<Text>)]
    pub owner_id: Option<Username>,
}

/// Adds a job, or changes when it is due. That voids any claim, so a run in progress cannot undo it.
pub fn put(
    connection: &mut Connection,
    key: &JobKey,
    owner: Option<&Username>,
    due: Timestamp,
) -> Result<()> {
    let id = (jobs::kind.eq(key.kind), jobs::payload.eq(&key.payload));
    let row = (jobs::owner_id.eq(owner), jobs::due_at.eq(due), jobs::claim.eq(None::<i32>));
    let insert = diesel::insert_into(jobs::table).values((id, row));
    on_backend!(connection => insert.on_conflict((jobs::kind, jobs::payload)).do_update().set(row).execute(connection))?;
    Ok(())
}

pub fn delete(connection: &mut Connection, key: &JobKey) -> Result<()> {
    diesel::delete(jobs::table.find((key.kind, &key.payload))).execute(connection)?;
    Ok(())
}

pub fn contains(connection: &mut Connection, key: &JobKey) -> Result<bool> {
    Ok(diesel::select(exists(jobs::table.find((key.kind, &key.payload)))).get_result(connection)?)
}

pub fn contains_kind(connection: &mut Connection, kind: &str) -> Result<bool> {
    Ok(diesel::select(exists(jobs::table.filter(jobs::kind.eq(kind)))).get_result(connection)?)
}

/// Up to `limit` jobs that are due: each owner's oldest, then each owner's second oldest, and so on.
pub fn due(connection: &mut Connection, kind: &str, limit: usize) -> Result<Vec<DueJob>> {
    let query = diesel::sql_query(
        "SELECT payload, owner_id FROM jobs WHERE kind = $1 AND due_at <= $2
         ORDER BY row_number() OVER (PARTITION BY owner_id ORDER BY due_at), due_at LIMIT $3",
    );
    let query =
        query.bind::<Text, _>(kind).bind::<BigInt, _>(Timestamp::now()).bind::<BigInt, _>(limit as i64);
    Ok(query.load(connection)?)
}

/// Takes a lease on a job. `None` if it is no longer due, as when another node was first.
pub fn claim(connection: &mut Connection, key: &JobKey, until: Timestamp) -> Result<Option<Claim>> {
    let claim = Claim(rand::random());
    let due = jobs::table.find((key.kind, &key.payload)).filter(jobs::due_at.le(Timestamp::now()));
    let updated =
        diesel::update(due).set((jobs::due_at.eq(until), jobs::claim.eq(claim.0))).execute(connection)?;
    Ok((updated == 1).then_some(claim))
}

/// Changes when a job is due, if the claim still holds.
pub fn postpone_claimed(
    connection: &mut Connection,
    key: &JobKey,
    claim: Claim,
    due: Timestamp,
) -> Result<()> {
    let claimed = jobs::table.find((key.kind, &key.payload)).filter(jobs::claim.eq(claim.0));
    diesel::update(claimed).set(jobs::due_at.eq(due)).execute(connection)?;
    Ok(())
}

/// Deletes a job, if the claim still holds.
pub fn delete_claimed(connection: &mut Connection, key: &JobKey, claim: Claim) -> Result<()> {
    let claimed = jobs::table.find((key.kind, &key.payload)).filter(jobs::claim.eq(claim.0));
    diesel::delete(claimed).execute(connection)?;
    Ok(())
}
