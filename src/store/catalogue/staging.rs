//! Writes a large edit in short transactions, so that it never holds the database's writer for long.
//!
//! The rows are written as of the layer's next version. Nobody reads them until a last transaction raises the
//! version, so the edit appears whole or not at all. A lease keeps other edits out meanwhile. If its holder
//! dies, the next edit discards the staged rows.

use std::ops::Range;
use std::time::Duration;

use diesel::prelude::*;

use super::schema::{card_revisions, printings, staged_edits};
use super::{CardChanges, LayerId, rows_of, versions};
use crate::error::{Error, Race, Result};
use crate::ids::random_id;
use crate::store::Connection;
use crate::time::Timestamp;

/// Each step renews it.
const LEASE: Duration = Duration::from_secs(3);
const ROWS_IN_A_STEP: i64 = 200;

/// The right to stage a layer's next version.
#[derive(Debug, Clone)]
pub struct Lease {
    layer: LayerId,
    version: i64,
    token: String,
}

#[diesel::dsl::auto_type(no_type_alias)]
fn lease_on<'a>(layer: &'a LayerId) -> _ {
    let key: (&'a str, &'a str) = (layer.system.as_str(), layer.fan().unwrap_or_default());
    staged_edits::table.find(key)
}

/// Whether an edit of the layer is being staged, or was abandoned.
pub fn is_staged(connection: &mut Connection, layer: &LayerId) -> Result<bool> {
    Ok(lease_on(layer).select(staged_edits::token).first::<String>(connection).optional()?.is_some())
}

impl Lease {
    /// The caller holds the layer's lock, and has seen that it is at `current` with nothing staged.
    pub fn take(connection: &mut Connection, layer: &LayerId, current: i64) -> Result<Self> {
        let lease = Self { layer: layer.clone(), version: current + 1, token: random_id() };
        let row = (
            staged_edits::system_id.eq(layer.system.as_str()),
            staged_edits::fan.eq(layer.fan().unwrap_or_default()),
            staged_edits::token.eq(&lease.token),
            staged_edits::expires_at.eq(Timestamp::now() + LEASE),
        );
        diesel::insert_into(staged_edits::table).values(row).execute(connection)?;
        Ok(lease)
    }

    pub fn stage(&self, connection: &mut Connection, cards: &CardChanges, step: Range<usize>) -> Result<()> {
        self.expire_at(connection, Timestamp::now() + LEASE)?;
        cards.write(connection, &self.layer, self.version, step)
    }

    /// Gives up, and leaves the staged rows to be discarded.
    pub fn abandon(&self, connection: &mut Connection) -> Result<()> {
        self.expire_at(connection, Timestamp::now() - LEASE)
    }

    /// Ends the lease, in the transaction that raises the version.
    pub(super) fn finish(&self, connection: &mut Connection) -> Result<()> {
        let own = lease_on(&self.layer).filter(staged_edits::token.eq(&self.token));
        still_held(diesel::delete(own).execute(connection)?)
    }

    fn expire_at(&self, connection: &mut Connection, moment: Timestamp) -> Result<()> {
        let own = lease_on(&self.layer).filter(staged_edits::token.eq(&self.token));
        still_held(diesel::update(own).set(staged_edits::expires_at.eq(moment)).execute(connection)?)
    }
}

fn still_held(rows: usize) -> Result<()> {
    if rows == 1 { Ok(()) } else { Err(Error::lost_race(Race::StaleVersion)) }
}

/// How far discarding has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Discarded {
    /// Nothing is staged.
    All,
    Some,
    /// The edit is alive, so its rows stay.
    None,
}

/// Undoes one step's worth of an abandoned edit.
pub fn discard_abandoned(connection: &mut Connection, layer: &LayerId) -> Result<Discarded> {
    discard_expired_by(connection, layer, Timestamp::now())
}

/// Undoes all of a staged edit at once, even a live one, whose request then starts again.
pub fn discard_all(connection: &mut Connection, layer: &LayerId) -> Result<()> {
    while discard_expired_by(connection, layer, Timestamp::now() + 2 * LEASE)? == Discarded::Some {}
    Ok(())
}

fn discard_expired_by(connection: &mut Connection, layer: &LayerId, moment: Timestamp) -> Result<Discarded> {
    // Clearing the token locks the row, and stops a holder that was only slow.
    let expired = lease_on(layer).filter(staged_edits::expires_at.le(moment));
    if diesel::update(expired).set(staged_edits::token.eq("")).execute(connection)? == 0 {
        return Ok(if is_staged(connection, layer)? { Discarded::None } else { Discarded::All });
    }
    let current = match layer.fan() {
        Some(fan) => versions::of_fan(connection, &layer.system, fan)?,
        None => super::system(connection, &layer.system)?.map_or(0, |row| row.version),
    };
    let cards = some_staged_cards(connection, layer, current + 1)?;
    if cards.is_empty() {
        diesel::delete(lease_on(layer)).execute(connection)?;
        return Ok(Discarded::All);
    }
    undo(connection, &cards, current + 1).map(|()| Discarded::Some)
}

fn some_staged_cards(connection: &mut Connection, layer: &LayerId, version: i64) -> Result<Vec<String>> {
    let system = layer.system.as_str();
    let revised = rows_of!(card_revisions::author_id, system, layer.fan())
        .filter(card_revisions::since_version.eq(version));
    let printed =
        rows_of!(printings::author_id, system, layer.fan()).filter(printings::since_version.eq(version));
    let removed =
        rows_of!(printings::author_id, system, layer.fan()).filter(printings::until_version.eq(version));

    let mut cards: Vec<String> =
        revised.select(card_revisions::card_id).limit(ROWS_IN_A_STEP).load(connection)?;
    for rows in [printed, removed] {
        if cards.is_empty() {
            cards = rows.select(printings::card_id).limit(ROWS_IN_A_STEP).load(connection)?;
        }
    }
    Ok(cards)
}

fn undo(connection: &mut Connection, cards: &[String], version: i64) -> Result<()> {
    let printings = printings::table.filter(printings::card_id.eq_any(cards));
    diesel::delete(printings.clone().filter(printings::since_version.eq(version))).execute(connection)?;
    diesel::update(printings.filter(printings::until_version.eq(version)))
        .set(printings::until_version.eq(None::<i64>))
        .execute(connection)?;

    let revisions = card_revisions::table.filter(card_revisions::card_id.eq_any(cards));
    diesel::delete(revisions.clone().filter(card_revisions::since_version.eq(version)))
        .execute(connection)?;
    diesel::update(revisions.filter(card_revisions::until_version.eq(version)))
        .set(card_revisions::until_version.eq(None::<i64>))
        .execute(connection)?;
    Ok(())
}
