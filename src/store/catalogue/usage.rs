//! What a user has published, and what relies on it.

use std::collections::BTreeSet;

use diesel::prelude::*;
use quarterdeck_cards::snapshot::Format;

use super::members::FAN_ID;
use super::schema::{card_revisions, formats, sets, systems};
use super::{StoredSystem, cards};
use crate::error::Result;
use crate::store::Connection;

pub fn count_systems(connection: &mut Connection, owner: &str) -> Result<i64> {
    let owned = systems::table.filter(systems::owner_id.eq(owner).and(systems::is_deleted.eq(false)));
    Ok(owned.count().get_result(connection)?)
}

pub fn count_sets(connection: &mut Connection, owner: &str) -> Result<i64> {
    Ok(sets::table.filter(sets::owner_id.eq(owner)).count().get_result(connection)?)
}

pub fn count_formats(connection: &mut Connection, owner: &str) -> Result<i64> {
    Ok(formats::table.filter(formats::owner_id.eq(owner)).count().get_result(connection)?)
}

/// Withdrawn and staged ones included.
pub fn count_fan_cards(connection: &mut Connection, author: &str) -> Result<i64> {
    let firsts = card_revisions::author_id.eq(author).and(card_revisions::revision.eq(1));
    Ok(card_revisions::table.filter(firsts).count().get_result(connection)?)
}

/// The systems that a user owns, or has made anything in.
pub fn systems_with_work_of(connection: &mut Connection, user: &str) -> Result<BTreeSet<String>> {
    let fan_cards = card_revisions::table.filter(card_revisions::author_id.eq(user));
    let found: [Vec<String>; 4] = [
        systems::table.filter(systems::owner_id.eq(user)).select(systems::id).load(connection)?,
        sets::table.filter(sets::owner_id.eq(user)).select(sets::system_id).load(connection)?,
        formats::table.filter(formats::owner_id.eq(user)).select(formats::system_id).load(connection)?,
        fan_cards.select(card_revisions::system_id).distinct().load(connection)?,
    ];
    Ok(found.into_iter().flatten().collect())
}

/// Whether a system has any fan sets or fan formats.
pub fn has_fan_work(connection: &mut Connection, system: &str) -> Result<bool> {
    let sets = sets::table.filter(sets::system_id.eq(system).and(sets::id.like(FAN_ID)));
    let formats = formats::table.filter(formats::system_id.eq(system).and(formats::id.like(FAN_ID)));
    Ok(sets.select(sets::id).first::<String>(connection).optional()?.is_some()
        || formats.select(formats::id).first::<String>(connection).optional()?.is_some())
}

/// The formats that name a set.
pub fn formats_naming(connection: &mut Connection, system: &str, set: &str) -> Result<Vec<Format>> {
    let mut found = super::formats::mentioning(connection, system, set)?;
    found.retain(|format| format.spec.sets.iter().any(|named| named == set));
    Ok(found)
}

/// The formats that extend one directly.
pub fn formats_extending(connection: &mut Connection, system: &str, parent: &str) -> Result<Vec<Format>> {
    let mut found = super::formats::mentioning(connection, system, parent)?;
    found.retain(|format| format.spec.extends.as_deref() == Some(parent));
    Ok(found)
}

/// The cards that a fan's set holds or once held.
pub fn cards_ever_in(
    connection: &mut Connection,
    system: &StoredSystem,
    fan: &str,
    set: &str,
) -> Result<Vec<String>> {
    let Some(record) = system.layer(Some(fan)).sets.get(set) else { return Ok(Vec::new()) };
    cards::ever_in(connection, &system.layer_id(Some(fan)), &[set], record.since_version)
}
