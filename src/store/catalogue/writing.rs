//! Writes an edit as the next version of one layer.

use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use quarterdeck_cards::catalogue::{Set, System};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::Snapshot;

use super::edit::next_revision;
use super::members::TeamChange;
use super::schema::{
    fan_versions, format_revisions, formats, retired_systems, sets, system_versions, systems,
};
use super::staging::Lease;
use super::{CardChanges, Edit, LayerId, SetLabel, StoredSystem, amendments, art, purge};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::store::{BATCH, Change, Connection, Tx, on_backend, stored_bytes, to_json};
use crate::time::Timestamp;

pub fn refuse_retired(connection: &mut Connection, id: &str) -> Result<()> {
    let retired = retired_systems::table.find(id).select(retired_systems::id);
    if retired.first::<String>(connection).optional()?.is_some() {
        let detail = format!("A deleted system had the id `{id}`, and its cards' ids are never reused.");
        return Err(Error::new(Kind::Conflict, "id_retired", detail));
    }
    Ok(())
}

/// Creates a system at version 1, with no cards. The caller holds the lock of its owner's layer.
pub fn create_system(
    tx: &mut Tx,
    id: &str,
    owner: Option<&Username>,
    definition: &System,
    is_archived: bool,
) -> Result<()> {
    let row = (
        systems::id.eq(id),
        systems::owner_id.eq(owner),
        systems::visibility.eq(definition.visibility.as_str()),
        systems::is_archived.eq(is_archived),
        systems::version.eq(0),
        systems::updated_at.eq(Timestamp::now()),
    );
    diesel::insert_into(systems::table).values(row).execute(&mut **tx)?;
    let layer = LayerId::new(id, None);
    tx.announce(Change::Layer(layer.clone()));
    Version { connection: tx, layer, author: owner, number: 1 }.raise(definition, 0)
}

/// Writes an edit, whose cards are already written if there is a lease. The caller holds the layer's lock, and
/// has seen that `before` is current.
pub fn apply(tx: &mut Tx, before: &StoredSystem, edit: &Edit, lease: Option<&Lease>) -> Result<()> {
    let layer = before.layer_id(edit.fan());
    tx.announce(Change::Layer(layer.clone()));
    let author = layer.author(&before.row).cloned();
    let number = before.layer_version(edit.fan()) + 1;
    let mut version = Version { connection: tx, layer, author: author.as_ref(), number };
    match (lease, edit.cards()) {
        (Some(lease), _) => lease.finish(version.connection)?,
        (None, Some(cards)) => {
            cards.write(version.connection, &version.layer, number, 0..cards.changes.len())?
        }
        (None, None) => {}
    }
    let mut definition = before.snapshot.catalogue().system();
    let mut bytes = edit.cards().map_or(0, CardChanges::bytes) as i64;
    match edit {
        Edit::PutSystem { definition: new, is_archived } => {
            let system = systems::table.find(before.row.id.as_str());
            if definition.visibility.is_shared() && !new.visibility.is_shared() {
                let hidden = systems::hidden_at.eq(Timestamp::now());
                diesel::update(system).set(hidden).execute(version.connection)?;
            }
            definition = new;
            diesel::update(system).set(systems::is_archived.eq(is_archived)).execute(version.connection)?;
        }
        Edit::DeleteSystem => return purge::delete_system(version.connection, &before.row),
        Edit::Team(change) => {
            change.write(version.connection, &before.row)?;
            if let TeamChange::HandOver { to, .. } = change {
                version.author = Some(to);
            }
        }
        Edit::PutSet { set, label, cards } => {
            let is_redated =
                before.catalogue().set(&set.id).and_then(|set| set.released_on) != set.released_on;
            let release_version = if is_redated { number } else { before.release_version_of_set(&set.id) };
            version.put_set(set, label, release_version)?;
            version.mark_reprinting_sets(cards)?;
            bytes += amendments::write(version.connection, &cards.amendments, definition, number)?;
        }
        Edit::DeleteSet(cards) => {
            let set = sets::table.find((before.row.id.as_str(), cards.set.as_str()));
            diesel::delete(set).execute(version.connection)?;
            bytes -= art::remove_set(version.connection, &version.layer, &cards.set, number)?;
        }
        Edit::Art(changes) => {
            changes.write(version.connection, &version.layer, number)?;
            bytes += changes.growth(before);
        }
        Edit::PutFormat { id, spec, is_archived } => {
            version.put_format(&before.snapshot, id, spec, *is_archived)?
        }
        Edit::DeleteFormat(id) => delete_format(version.connection, id, version.author)?,
    }
    version.raise(definition, bytes)
}

pub(super) fn delete_format(connection: &mut Connection, id: &str, author: Option<&Username>) -> Result<()> {
    let revisions = format_revisions::table.filter(format_revisions::format_id.eq(id));
    let bytes = sql::<BigInt>("coalesce(sum(octet_length(definition)), 0)");
    let bytes: i64 = revisions.select(bytes).first(connection)?;
    diesel::delete(formats::table.find(id)).execute(connection)?;
    stored_bytes::add(connection, author, -bytes)
}

/// The version of a layer that a transaction is writing.
struct Version<'a> {
    connection: &'a mut Connection,
    layer: LayerId,
    author: Option<&'a Username>,
    number: i64,
}

impl Version<'_> {
    /// Makes the version the layer's newest, and counts it toward its author's storage.
    fn raise(self, definition: &System, mut bytes: i64) -> Result<()> {
        let system = self.layer.system.as_str();
        let now = Timestamp::now();
        if let Some(fan) = self.layer.fan() {
            let row = (
                fan_versions::system_id.eq(system),
                fan_versions::author_id.eq(fan),
                fan_versions::version.eq(self.number),
                fan_versions::created_at.eq(now),
            );
            diesel::insert_into(fan_versions::table).values(row).execute(self.connection)?;
        } else {
            let json = to_json(definition)?;
            bytes += json.len() as i64;
            let row = (
                system_versions::system_id.eq(system),
                system_versions::version.eq(self.number),
                system_versions::definition.eq(json),
                system_versions::created_at.eq(now),
            );
            diesel::insert_into(system_versions::table).values(row).execute(self.connection)?;
            let head = (
                systems::version.eq(self.number),
                systems::updated_at.eq(now),
                systems::visibility.eq(definition.visibility.as_str()),
                systems::stored_bytes.eq(systems::stored_bytes + bytes),
            );
            diesel::update(systems::table.find(system)).set(head).execute(self.connection)?;
        }
        stored_bytes::add(self.connection, self.author, bytes)
    }

    fn put_set(&mut self, set: &Set, label: &SetLabel, release_version: i64) -> Result<()> {
        let released_on = set.released_on.map(|day| day.to_string());
        let details = (
            sets::name.eq(&set.name),
            sets::description.eq(&label.description),
            sets::visibility.eq(set.visibility.as_str()),
            sets::is_archived.eq(label.is_archived),
            sets::version.eq(self.number),
            sets::released_on.eq(released_on.as_deref()),
            sets::release_version.eq(release_version),
        );
        let insert = diesel::insert_into(sets::table).values((
            sets::system_id.eq(self.layer.system.as_str()),
            sets::id.eq(set.id.as_str()),
            sets::owner_id.eq(self.author),
            sets::since_version.eq(self.number),
            details,
        ));
        let connection = &mut *self.connection;
        on_backend!(connection => insert.on_conflict((sets::system_id, sets::id)).do_update().set(details).execute(connection))?;
        Ok(())
    }

    /// A revised card changes every set that holds it, so an `If-Match` on those must fail too.
    fn mark_reprinting_sets(&mut self, cards: &CardChanges) -> Result<()> {
        let holders = Vec::from_iter(cards.reprinting_sets.iter().map(|set| set.as_str()));
        for batch in holders.chunks(BATCH) {
            let sets = sets::table
                .filter(sets::system_id.eq(self.layer.system.as_str()).and(sets::id.eq_any(batch)));
            diesel::update(sets).set(sets::version.eq(self.number)).execute(self.connection)?;
        }
        Ok(())
    }

    /// A new format claims its id, which is unique across systems.
    fn put_format(
        &mut self,
        before: &Snapshot,
        id: &str,
        spec: &FormatSpec,
        is_archived: bool,
    ) -> Result<()> {
        let (revision, is_revised) = next_revision(before, id, spec);
        let head = (
            formats::visibility.eq(spec.visibility.as_str()),
            formats::is_archived.eq(is_archived),
            formats::version.eq(self.number),
            formats::revision.eq(revision as i32),
        );
        if before.format(id).is_some() {
            diesel::update(formats::table.find(id)).set(head).execute(self.connection)?;
        } else {
            let identity = (
                formats::id.eq(id),
                formats::system_id.eq(self.layer.system.as_str()),
                formats::owner_id.eq(self.author),
            );
            diesel::insert_into(formats::table).values((identity, head)).execute(self.connection)?;
        }
        if !is_revised {
            return Ok(());
        }
        let json = to_json(spec)?;
        let row = (
            format_revisions::format_id.eq(id),
            format_revisions::revision.eq(revision as i32),
            format_revisions::definition.eq(&json),
            format_revisions::since_version.eq(self.number),
        );
        diesel::insert_into(format_revisions::table).values(row).execute(self.connection)?;
        stored_bytes::add(self.connection, self.author, json.len() as i64)
    }
}
