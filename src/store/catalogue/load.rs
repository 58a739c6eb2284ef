//! Reads a system as it is, or as it was at an earlier version.

use std::collections::{BTreeMap, HashMap, HashSet};

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{Card, CardId, Catalogue, Printing, Set, System};
use quarterdeck_cards::snapshot::{Format, Snapshot};

use super::schema::{card_revisions, format_revisions, formats, printings, sets, system_versions, systems};
use super::{Labels, SetLabel, SystemRow};
use crate::error::Result;
use crate::store::{Connection, from_json, from_name};

pub fn system(connection: &mut Connection, id: &str) -> Result<Option<SystemRow>> {
    Ok(systems::table.find(id).first(connection).optional()?)
}

pub fn format_system(connection: &mut Connection, format: &str) -> Result<Option<String>> {
    Ok(formats::table.find(format).select(formats::system_id).first(connection).optional()?)
}

pub fn labels(connection: &mut Connection, system: &str) -> Result<Labels> {
    let sets = sets::table.filter(sets::system_id.eq(system));
    let sets = sets.select((sets::id, sets::description, sets::is_archived)).load(connection)?.into_iter();
    let archived = formats::table.filter(formats::system_id.eq(system).and(formats::is_archived));
    Ok(Labels {
        sets: sets
            .map(|(id, description, is_archived)| (id, SetLabel { description, is_archived }))
            .collect(),
        archived_formats: archived.select(formats::id).load::<String>(connection)?.into_iter().collect(),
    })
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
    let catalogue = Catalogue::new(
        system.id.as_str().into(),
        definition,
        sets,
        cards.collect::<Result<_>>()?,
        is_private,
    )
    .with_game(quarterdeck_games::playable(&system.id));
    let owner = system.owner_id.as_ref().map(ToString::to_string);
    let mut formats = load_formats(connection, &system.id, version)?;
    amend_formats(&mut formats);
    Ok(Snapshot::new(version as u64, owner.as_deref(), catalogue, formats))
}

fn load_sets(connection: &mut Connection, system: &str, version: i64) -> Result<Vec<Set>> {
    let rows = sets::table.filter(sets::system_id.eq(system).and(sets::since_version.le(version)));
    let rows = rows.order((sets::since_version, sets::id)).select((sets::id, sets::name, sets::visibility));
    let rows = rows.load::<(String, String, String)>(connection)?.into_iter();
    rows.map(|(id, name, visibility)| Ok(Set { id: id.into(), name, visibility: from_name(&visibility)? }))
        .collect()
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
            by_card.entry(card).or_default().push(Printing { set: set.into(), number });
        }
    }
    for printings in by_card.values_mut() {
        printings.sort_by_key(|printing| sets.get(printing.set.as_str()).map(|(age, _)| *age));
        printings.shrink_to_fit();
    }
    Ok((by_card, shared))
}

pub(super) fn load_formats(connection: &mut Connection, system: &str, version: i64) -> Result<Vec<Format>> {
    let rows = format_revisions::table
        .inner_join(formats::table)
        .filter(formats::system_id.eq(system).and(format_revisions::since_version.le(version)))
        .order(format_revisions::revision)
        .select((format_revisions::format_id, (format_revisions::revision, format_revisions::definition)));
    let newest: BTreeMap<String, (i32, String)> = rows.load(connection)?.into_iter().collect();
    newest
        .into_iter()
        .map(|(id, (revision, spec))| Ok(Format::new(id.into(), revision as u32, from_json(&spec)?)))
        .collect()
}
