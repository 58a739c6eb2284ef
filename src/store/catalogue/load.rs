//! Reads a system as it is, or as it was at an earlier version.

use std::collections::{BTreeMap, HashMap, HashSet};

use diesel::dsl::{max, min};
use diesel::prelude::*;
use quarterdeck_rules::catalogue::{Card, CardId, Catalogue, Face, Printing, Set, System, Visibility};
use quarterdeck_rules::snapshot::{Format, Snapshot};

use super::SystemRow;
use super::schema::{card_revisions, format_revisions, formats, printings, sets, system_versions, systems};
use crate::error::Result;
use crate::store::{Connection, from_json, from_name};
use crate::time::Timestamp;

pub fn system(connection: &mut Connection, id: &str) -> Result<Option<SystemRow>> {
    Ok(systems::table.find(id).first(connection).optional()?)
}

pub fn format_system(connection: &mut Connection, format: &str) -> Result<Option<String>> {
    Ok(formats::table.find(format).select(formats::system_id).first(connection).optional()?)
}

/// The systems that are listed for a viewer, by id.
pub fn visible_systems(
    connection: &mut Connection,
    viewer: Option<&str>,
) -> Result<Vec<(SystemRow, System)>> {
    let is_listed = systems::visibility.eq(Visibility::Public.as_str()).and(systems::is_archived.eq(false));
    let newest =
        system_versions::system_id.eq(systems::id).and(system_versions::version.eq(systems::version));
    let rows = systems::table
        .inner_join(system_versions::table.on(newest))
        .filter(is_listed.or(systems::owner_id.eq(viewer)))
        .order(systems::id)
        .select((systems::all_columns, system_versions::definition));
    rows.load::<(SystemRow, String)>(connection)?
        .into_iter()
        .map(|(row, json)| Ok((row, from_json(&json)?)))
        .collect()
}

/// The id and system of each format that is listed for a viewer.
pub fn visible_formats(connection: &mut Connection, viewer: Option<&str>) -> Result<Vec<(String, String)>> {
    let public = Visibility::Public.as_str();
    let is_listed = formats::visibility
        .eq(public)
        .and(systems::visibility.eq(public))
        .and(formats::is_archived.eq(false));
    let rows = formats::table.inner_join(systems::table).filter(is_listed.or(formats::owner_id.eq(viewer)));
    Ok(rows.order(formats::id).select((formats::id, formats::system_id)).load(connection)?)
}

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

/// Builds the snapshot of the version that `system` is at.
pub fn load(connection: &mut Connection, system: &SystemRow) -> Result<Snapshot> {
    load_version(connection, system, system.version, |_| {}, |_| {})
}

/// Builds the snapshot of any version, letting the caller amend its definition and formats. A version's
/// rows never change, so it needs no transaction.
pub fn load_version(
    connection: &mut Connection,
    system: &SystemRow,
    version: i64,
    amend_definition: impl FnOnce(&mut System),
    amend_formats: impl FnOnce(&mut Vec<Format>),
) -> Result<Snapshot> {
    let definition = system_versions::table.find((&system.id, version)).select(system_versions::definition);
    let mut definition = from_json(&definition.first::<String>(connection)?)?;
    amend_definition(&mut definition);
    let sets = load_sets(connection, &system.id, version)?;
    let (mut printings, shared) = load_printings(connection, &system.id, version, &sets)?;

    let rows = card_revisions::table
        .filter(card_revisions::system_id.eq(&system.id).and(card_revisions::since_version.le(version)))
        .filter(card_revisions::until_version.is_null().or(card_revisions::until_version.gt(version)))
        .select((card_revisions::card_id, card_revisions::revision, card_revisions::face));
    let cards = rows.load::<(String, i32, String)>(connection)?.into_iter().map(|(id, revision, face)| {
        let printings = printings.remove(&id).unwrap_or_default();
        Ok(Card {
            id: CardId::from(id.as_str()),
            revision: revision as u32,
            face: from_json(&face)?,
            printings,
        })
    });
    let is_private = |card: &Card| card.id.author().is_some() && !shared.contains(card.id.as_str());
    let catalogue =
        Catalogue::new(system.id.clone(), definition, sets, cards.collect::<Result<_>>()?, is_private);
    let owner = system.owner_id.as_ref().map(ToString::to_string);
    let mut formats = load_formats(connection, &system.id, version)?;
    amend_formats(&mut formats);
    Ok(Snapshot::new(version as u64, owner, catalogue, formats))
}

fn load_sets(connection: &mut Connection, system: &str, version: i64) -> Result<Vec<Set>> {
    let rows = sets::table.filter(sets::system_id.eq(system).and(sets::since_version.le(version)));
    let rows = rows.order((sets::since_version, sets::id)).select((sets::id, sets::name, sets::visibility));
    let rows = rows.load::<(String, String, String)>(connection)?.into_iter();
    rows.map(|(id, name, visibility)| Ok(Set { id, name, visibility: from_name(&visibility)? })).collect()
}

type Printings = HashMap<String, Vec<Printing>>;

/// Each card's printings, and the fan cards that a shared set holds or once held.
fn load_printings(
    connection: &mut Connection,
    system: &str,
    version: i64,
    sets: &[Set],
) -> Result<(Printings, HashSet<String>)> {
    let sets: HashMap<_, _> =
        sets.iter().enumerate().map(|(age, set)| (set.id.as_str(), (age, set))).collect();
    let rows = printings::table
        .filter(printings::system_id.eq(system).and(printings::since_version.le(version)))
        .select((printings::card_id, printings::set_id, printings::number, printings::until_version));
    let (mut by_card, mut shared) = (Printings::new(), HashSet::new());
    for (card, set, number, until) in
        rows.load::<(String, String, Option<String>, Option<i64>)>(connection)?
    {
        if card.contains('~') && sets.get(set.as_str()).is_some_and(|(_, set)| set.visibility.is_shared()) {
            shared.insert(card.clone());
        }
        if until.is_none_or(|until| until > version) {
            by_card.entry(card).or_default().push(Printing { set, number });
        }
    }
    for printings in by_card.values_mut() {
        printings.sort_by_key(|printing| sets.get(printing.set.as_str()).map(|(age, _)| *age));
        printings.shrink_to_fit();
    }
    Ok((by_card, shared))
}

fn load_formats(connection: &mut Connection, system: &str, version: i64) -> Result<Vec<Format>> {
    let rows = format_revisions::table
        .inner_join(formats::table)
        .filter(formats::system_id.eq(system).and(format_revisions::since_version.le(version)))
        .order(format_revisions::revision)
        .select((format_revisions::format_id, (format_revisions::revision, format_revisions::definition)));
    let newest: BTreeMap<String, (i32, String)> = rows.load(connection)?.into_iter().collect();
    newest
        .into_iter()
        .map(|(id, (revision, spec))| Ok(Format::new(id, revision as u32, from_json(&spec)?)))
        .collect()
}
