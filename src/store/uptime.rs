//! Heartbeats, and the outages between them.

use std::ops::Range;
use std::sync::LazyLock;

use diesel::dsl::max;
use diesel::prelude::*;

use super::{Connection, on_backend};
use crate::error::Result;
use crate::ids::random_id;
use crate::time::Timestamp;

table! {
    heartbeats (node) {
        node -> Text,
        beat_at -> BigInt,
    }
}

table! {
    outages (ended_at, began_at) {
        ended_at -> BigInt,
        began_at -> BigInt,
    }
}

/// Each process writes a row of its own, so that one which hangs in a transaction blocks no other.
static NODE: LazyLock<String> = LazyLock::new(random_id);

/// The newest heartbeat of any node.
pub fn last_heartbeat(connection: &mut Connection) -> Result<Option<Timestamp>> {
    Ok(heartbeats::table.select(max(heartbeats::beat_at)).first(connection)?)
}

pub fn put_heartbeat(connection: &mut Connection, at: Timestamp) -> Result<()> {
    let beat = heartbeats::beat_at.eq(at);
    let insert = diesel::insert_into(heartbeats::table).values((heartbeats::node.eq(&*NODE), beat));
    on_backend!(connection => insert.on_conflict(heartbeats::node).do_update().set(beat).execute(connection))?;
    Ok(())
}

pub fn insert_outage(connection: &mut Connection, outage: Range<Timestamp>) -> Result<()> {
    let row = (outages::began_at.eq(outage.start), outages::ended_at.eq(outage.end));
    let insert = diesel::insert_into(outages::table).values(row);
    on_backend!(connection => insert.on_conflict_do_nothing().execute(connection))?;
    Ok(())
}

pub fn outages_ended_after(connection: &mut Connection, after: Timestamp) -> Result<Vec<Range<Timestamp>>> {
    let rows =
        outages::table.filter(outages::ended_at.gt(after)).select((outages::began_at, outages::ended_at));
    Ok(rows.load(connection)?.into_iter().map(|(start, end)| start..end).collect())
}

pub fn delete_outages_before(connection: &mut Connection, before: Timestamp) -> Result<()> {
    diesel::delete(outages::table.filter(outages::ended_at.lt(before))).execute(connection)?;
    Ok(())
}

pub fn delete_heartbeats_before(connection: &mut Connection, before: Timestamp) -> Result<()> {
    diesel::delete(heartbeats::table.filter(heartbeats::beat_at.lt(before))).execute(connection)?;
    Ok(())
}
