//! What changed in a system, and when.

use std::collections::HashSet;

use diesel::dsl::{max, min};
use diesel::prelude::*;
use quarterdeck_cards::catalogue::Face;
use quarterdeck_cards::snapshot::Format;

use super::load::load_formats;
use super::schema::{card_revisions, format_revisions, printings, system_versions};
use crate::error::Result;
use crate::store::{Connection, from_json};
use crate::time::Timestamp;

/// The version that was current at a moment; `None` before the system existed.
pub fn version_at(connection: &mut Connection, system: &str, moment: Timestamp) -> Result<Option<i64>> {
    let until_then = system_versions::system_id.eq(system).and(system_versions::created_at.le(moment));
    Ok(system_versions::table.filter(until_then).select(max(system_versions::version)).first(connection)?)
}

/// The first version that had both the format and some cards.
pub fn first_usable_version(connection: &mut Connection, system: &str, format: &str) -> Result<Option<i64>> {
    let revisions = format_revisions::table.filter(format_revisions::format_id.eq(format));
    let with_format: Option<i64> =
        revisions.select(min(format_revisions::since_version)).first(connection)?;
    let cards = card_revisions::table.filter(card_revisions::system_id.eq(system));
    Ok(with_format.max(cards.select(min(card_revisions::since_version)).first(connection)?))
}

/// Each revision of a card, newest first, with the version and the moment at which it was published.
pub fn card_revisions(connection: &mut Connection, card: &str) -> Result<Vec<(i32, Face, i64, Timestamp)>> {
    let published = system_versions::system_id
        .eq(card_revisions::system_id)
        .and(system_versions::version.eq(card_revisions::since_version));
    let rows = card_revisions::table
        .inner_join(system_versions::table.on(published))
        .filter(card_revisions::card_id.eq(card))
        .order(card_revisions::revision.desc())
        .select((
            card_revisions::revision,
            card_revisions::face,
            system_versions::version,
            system_versions::created_at,
        ));
    let rows = rows.load::<(i32, String, i64, Timestamp)>(connection)?.into_iter();
    rows.map(|(revision, face, version, moment)| Ok((revision, from_json(&face)?, version, moment))).collect()
}

/// An earlier version of a system, as far as it may differ from today's.
pub struct Past {
    pub published_at: Timestamp,
    pub formats: Vec<Format>,
    /// The cards that have since been added, revised, reprinted or taken out of a set.
    pub cards_changed_since: HashSet<String>,
}

/// `None` for a version that the system never had.
pub fn past(connection: &mut Connection, system: &str, version: i64) -> Result<Option<Past>> {
    let published = system_versions::table.find((system, version)).select(system_versions::created_at);
    let Some(published_at) = published.first(connection).optional()? else { return Ok(None) };
    let revised: Vec<String> = card_revisions::table
        .filter(card_revisions::system_id.eq(system).and(card_revisions::since_version.gt(version)))
        .select(card_revisions::card_id)
        .load(connection)?;
    let moved: Vec<String> = printings::table
        .filter(printings::system_id.eq(system))
        .filter(printings::since_version.gt(version).or(printings::until_version.gt(version)))
        .select(printings::card_id)
        .load(connection)?;
    Ok(Some(Past {
        published_at,
        formats: load_formats(connection, system, version)?,
        cards_changed_since: revised.into_iter().chain(moved).collect(),
    }))
}
