//! Deletes systems and cards. What could take long is done in steps, each short enough for one transaction.

use std::collections::{BTreeMap, BTreeSet};

use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::card_changes::PRINTING_BYTES;
use super::schema::{
    card_revisions, formats, printings, retired_systems, sets, staged_edits, system_members, system_versions,
    systems,
};
use super::{StoredSystem, SystemRow, art, cards, rows_of, writing};
use crate::error::Result;
use crate::ids::Username;
use crate::store::{Connection, stored_bytes};

pub const CARDS_IN_A_STEP: usize = 40;
const VERSIONS_IN_A_STEP: i64 = 200;

/// Makes a system vanish, and frees its formats' ids. Its cards are left for [`erase_some`].
pub(super) fn delete_system(connection: &mut Connection, row: &SystemRow) -> Result<()> {
    let id = row.id.as_str();
    // This waits for a step that is being staged, and stops the next.
    diesel::delete(staged_edits::table.filter(staged_edits::system_id.eq(id))).execute(connection)?;
    diesel::delete(system_members::table.filter(system_members::system_id.eq(id))).execute(connection)?;
    diesel::delete(sets::table.filter(sets::system_id.eq(id))).execute(connection)?;
    let formats: Vec<String> =
        formats::table.filter(formats::system_id.eq(id)).select(formats::id).load(connection)?;
    for format in formats {
        writing::delete_format(connection, &format, row.owner_id.as_ref())?;
    }
    let bytes: i64 = systems::table.find(id).select(systems::stored_bytes).first(connection)?;
    stored_bytes::add(connection, row.owner_id.as_ref(), -bytes)?;

    if some_cards(connection, id)?.is_empty() && !row.is_taken_down {
        diesel::delete(systems::table.find(id)).execute(connection)?;
    } else {
        diesel::insert_into(retired_systems::table).values(retired_systems::id.eq(id)).execute(connection)?;
        diesel::update(systems::table.find(id)).set(systems::is_deleted.eq(true)).execute(connection)?;
    }
    Ok(())
}

/// Erases part of what a deleted system left, and says whether more remains.
pub fn erase_some(connection: &mut Connection, system: &str) -> Result<bool> {
    let deleted = systems::table.find(system).filter(systems::is_deleted);
    if deleted.select(systems::id).first::<String>(connection).optional()?.is_none() {
        return Ok(false);
    }
    let cards = some_cards(connection, system)?;
    if !cards.is_empty() {
        return erase_cards(connection, &cards).map(|()| true);
    }
    if art::files::erase_some(connection, system)? {
        return Ok(true);
    }
    let versions = system_versions::table.filter(system_versions::system_id.eq(system));
    let oldest = versions.order(system_versions::version).select(system_versions::version);
    match oldest.offset(VERSIONS_IN_A_STEP).first::<i64>(connection).optional()? {
        Some(kept) => {
            diesel::delete(versions.filter(system_versions::version.lt(kept))).execute(connection)?;
            Ok(true)
        }
        None => {
            diesel::delete(deleted).execute(connection)?;
            Ok(false)
        }
    }
}

fn some_cards(connection: &mut Connection, system: &str) -> Result<Vec<String>> {
    let cards = card_revisions::table.filter(card_revisions::system_id.eq(system));
    Ok(cards.select(card_revisions::card_id).limit(CARDS_IN_A_STEP as i64).load(connection)?)
}

pub fn erase_cards(connection: &mut Connection, cards: &[String]) -> Result<()> {
    refund_fans(connection, cards)?;
    art::erase_cards(connection, cards)?;
    diesel::delete(printings::table.filter(printings::card_id.eq_any(cards))).execute(connection)?;
    diesel::delete(card_revisions::table.filter(card_revisions::card_id.eq_any(cards)))
        .execute(connection)?;
    Ok(())
}

/// The system's owner was refunded when it was deleted.
fn refund_fans(connection: &mut Connection, cards: &[String]) -> Result<()> {
    let face_bytes = sql::<BigInt>("CAST(octet_length(face) AS BIGINT)");
    let printing_bytes =
        sql::<BigInt>(&format!("CAST({PRINTING_BYTES} + coalesce(octet_length(details), 0) AS BIGINT)"));
    let faces = card_revisions::table.filter(card_revisions::card_id.eq_any(cards));
    let printed = printings::table.filter(printings::card_id.eq_any(cards));
    let mut rows: Vec<(Option<Username>, i64)> =
        faces.select((card_revisions::author_id, face_bytes)).load(connection)?;
    rows.extend(
        printed.select((printings::author_id, printing_bytes)).load::<(Option<Username>, i64)>(connection)?,
    );
    let mut by_fan = BTreeMap::<Username, i64>::new();
    for (fan, bytes) in rows.into_iter().filter_map(|(fan, bytes)| Some((fan?, bytes))) {
        *by_fan.entry(fan).or_default() += bytes;
    }
    by_fan.iter().try_for_each(|(fan, bytes)| stored_bytes::refund(connection, fan, *bytes))
}

/// A fan's cards whose sets have all been deleted.
pub fn cards_without_sets(
    connection: &mut Connection,
    system: &StoredSystem,
    fan: &str,
) -> Result<Vec<String>> {
    let all = rows_of!(card_revisions::author_id, system.row.id.as_str(), Some(fan))
        .select(card_revisions::card_id);
    let mut cards = BTreeSet::from_iter(all.load::<String>(connection)?);
    for (id, set) in &system.layer(Some(fan)).sets {
        for card in cards::ever_in(connection, &system.layer_id(Some(fan)), &[id], set.since_version)? {
            cards.remove(&card);
        }
    }
    Ok(cards.into_iter().collect())
}
