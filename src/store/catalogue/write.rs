//! Writes the next version of a system.

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{CardId, Face, Set, System, author_of};
use quarterdeck_cards::deck::FormatSpec;

use super::schema::{
    card_revisions, format_revisions, formats, printings, retired_systems, sets, system_versions, systems,
};
use super::{SetLabel, SystemRow};
use crate::error::{Error, Kind, Race, Result};
use crate::ids::Username;
use crate::store::{BATCH, Change, Connection, Tx, on_backend, to_json};
use crate::time::Timestamp;

/// A card's next revision.
#[derive(Debug, Clone)]
pub struct NewRevision {
    pub card: CardId,
    pub revision: u32,
    pub face: Face,
}

/// Creates a system at version 1, with no cards.
pub fn create_system<'a>(
    tx: &'a mut Tx,
    id: &'a str,
    owner: Option<&Username>,
    definition: &System,
) -> Result<Version<'a>> {
    let retired = retired_systems::table.find(id).select(retired_systems::id);
    // A new built-in system must not keep the service from starting.
    if owner.is_some() && retired.first::<String>(&mut **tx).optional()?.is_some() {
        let detail = format!("A deleted system had the id `{id}`, and its cards' ids are never reused.");
        return Err(Error::new(Kind::Conflict, "id_retired", detail));
    }
    let row = SystemRow {
        id: id.to_owned(),
        owner_id: owner.cloned(),
        visibility: definition.visibility.as_str().to_owned(),
        is_archived: false,
        version: 0,
        updated_at: Timestamp::now(),
    };
    diesel::insert_into(systems::table).values(&row).execute(&mut **tx)?;
    Version::after(tx, id, 0, definition)
}

/// Deletes a system with all that is in it.
pub fn delete_system(tx: &mut Tx, id: &str) -> Result<()> {
    tx.announce(Change::System(id.to_owned()));
    let connection = &mut **tx;
    let cards = card_revisions::table.filter(card_revisions::system_id.eq(id));
    if cards.select(card_revisions::revision).first::<i32>(connection).optional()?.is_some() {
        diesel::insert_into(retired_systems::table).values(retired_systems::id.eq(id)).execute(connection)?;
    }
    diesel::delete(systems::table.find(id)).execute(connection)?;
    Ok(())
}

/// The version that a transaction is writing. Holding one is the only way to change a catalogue.
pub struct Version<'a> {
    connection: &'a mut Connection,
    system: &'a str,
    number: i64,
}

impl<'a> Version<'a> {
    /// Raises the system's version, provided that it is still `current`.
    pub fn after(tx: &'a mut Tx, system: &'a str, current: u64, definition: &System) -> Result<Self> {
        tx.announce(Change::System(system.to_owned()));
        let (connection, number, now) = (&mut **tx, current as i64 + 1, Timestamp::now());
        let visibility = systems::visibility.eq(definition.visibility.as_str());
        let raise = diesel::update(systems::table.find(system).filter(systems::version.eq(number - 1)))
            .set((systems::version.eq(number), systems::updated_at.eq(now), visibility));
        if raise.execute(connection)? == 0 {
            return Err(Error::lost_race(Race::StaleVersion));
        }
        let row = (
            system_versions::system_id.eq(system),
            system_versions::version.eq(number),
            system_versions::definition.eq(to_json(definition)?),
            system_versions::created_at.eq(now),
        );
        diesel::insert_into(system_versions::table).values(row).execute(connection)?;
        Ok(Self { connection, system, number })
    }

    pub fn archive_system(&mut self, is_archived: bool) -> Result<()> {
        let system = diesel::update(systems::table.find(self.system));
        system.set(systems::is_archived.eq(is_archived)).execute(self.connection)?;
        Ok(())
    }

    pub fn archive_format(&mut self, id: &str, is_archived: bool) -> Result<()> {
        let format = diesel::update(formats::table.find(id));
        format.set(formats::is_archived.eq(is_archived)).execute(self.connection)?;
        Ok(())
    }

    pub fn delete_format(&mut self, id: &str) -> Result<()> {
        diesel::delete(formats::table.find(id)).execute(self.connection)?;
        Ok(())
    }

    /// Its cards stay. A fan set leaves no record of them, which a later set of its id would make public.
    pub fn delete_set(&mut self, id: &str) -> Result<()> {
        let held =
            printings::table.filter(printings::system_id.eq(self.system).and(printings::set_id.eq(id)));
        if author_of(id).is_some() {
            diesel::delete(held).execute(self.connection)?;
        } else {
            let end = diesel::update(held.filter(printings::until_version.is_null()));
            end.set(printings::until_version.eq(self.number)).execute(self.connection)?;
        }
        diesel::delete(sets::table.find((self.system, id))).execute(self.connection)?;
        Ok(())
    }

    /// Erases a user's fan cards whose sets have all been deleted.
    pub fn erase_loose_cards(&mut self, author: &str) -> Result<()> {
        let printed =
            printings::table.filter(printings::system_id.eq(self.system)).select(printings::card_id);
        let own = card_revisions::author_id.eq(author).and(card_revisions::system_id.eq(self.system));
        let loose = card_revisions::table.filter(own).filter(card_revisions::card_id.ne_all(printed));
        diesel::delete(loose).execute(self.connection)?;
        Ok(())
    }

    pub fn put_set(&mut self, set: &Set, label: &SetLabel, owner: Option<&str>) -> Result<()> {
        let details = (
            sets::name.eq(&set.name),
            sets::description.eq(&label.description),
            sets::visibility.eq(set.visibility.as_str()),
            sets::is_archived.eq(label.is_archived),
        );
        let insert = diesel::insert_into(sets::table).values((
            sets::system_id.eq(self.system),
            sets::id.eq(set.id.as_str()),
            sets::owner_id.eq(owner),
            sets::since_version.eq(self.number),
            details,
        ));
        let connection = &mut *self.connection;
        on_backend!(connection => insert.on_conflict((sets::system_id, sets::id)).do_update().set(details).execute(connection))?;
        Ok(())
    }

    pub fn add_revisions(&mut self, revisions: &[NewRevision]) -> Result<()> {
        let connection = &mut *self.connection;
        for batch in revisions.chunks(BATCH) {
            let revised: Vec<_> =
                batch.iter().filter(|new| new.revision > 1).map(|new| new.card.as_str()).collect();
            let current =
                card_revisions::card_id.eq_any(revised).and(card_revisions::until_version.is_null());
            let supersede = diesel::update(card_revisions::table.filter(current));
            supersede.set(card_revisions::until_version.eq(self.number)).execute(connection)?;
            let rows = batch.iter().map(|new| {
                Ok((
                    card_revisions::card_id.eq(new.card.as_str()),
                    card_revisions::revision.eq(new.revision as i32),
                    card_revisions::system_id.eq(self.system),
                    card_revisions::author_id.eq(new.card.author()),
                    card_revisions::face.eq(to_json(&new.face)?),
                    card_revisions::since_version.eq(self.number),
                ))
            });
            let rows = rows.collect::<Result<Vec<_>>>()?;
            on_backend!(connection => diesel::insert_into(card_revisions::table).values(rows).execute(connection))?;
        }
        Ok(())
    }

    /// Takes cards out of a set.
    pub fn end_printings(&mut self, set: &str, cards: &[CardId]) -> Result<()> {
        for batch in cards.chunks(BATCH) {
            let named = printings::card_id.eq_any(batch.iter().map(CardId::as_str).collect::<Vec<_>>());
            let current = named.and(printings::set_id.eq(set)).and(printings::until_version.is_null());
            let end = diesel::update(printings::table.filter(current));
            end.set(printings::until_version.eq(self.number)).execute(self.connection)?;
        }
        Ok(())
    }

    /// Puts cards into a set, each with its collector number.
    pub fn add_printings(&mut self, set: &str, cards: &[(CardId, Option<String>)]) -> Result<()> {
        let connection = &mut *self.connection;
        for batch in cards.chunks(BATCH) {
            let rows = batch.iter().map(|(card, number)| {
                (
                    printings::card_id.eq(card.as_str()),
                    printings::set_id.eq(set),
                    printings::system_id.eq(self.system),
                    printings::number.eq(number),
                    printings::since_version.eq(self.number),
                )
            });
            let rows: Vec<_> = rows.collect();
            on_backend!(connection => diesel::insert_into(printings::table).values(rows).execute(connection))?;
        }
        Ok(())
    }

    /// Stores a format's next revision. The first one claims the id, which is unique across systems.
    pub fn put_format(
        &mut self,
        id: &str,
        owner: Option<&str>,
        revision: u32,
        spec: &FormatSpec,
    ) -> Result<()> {
        let visibility = formats::visibility.eq(spec.visibility.as_str());
        if revision == 1 {
            let identity =
                (formats::id.eq(id), formats::system_id.eq(self.system), formats::owner_id.eq(owner));
            let row = (identity, visibility, formats::is_archived.eq(false));
            diesel::insert_into(formats::table).values(row).execute(self.connection)?;
        } else {
            diesel::update(formats::table.find(id)).set(visibility).execute(self.connection)?;
        }
        let row = (
            format_revisions::format_id.eq(id),
            format_revisions::revision.eq(revision as i32),
            format_revisions::definition.eq(to_json(spec)?),
            format_revisions::since_version.eq(self.number),
        );
        diesel::insert_into(format_revisions::table).values(row).execute(self.connection)?;
        Ok(())
    }
}
