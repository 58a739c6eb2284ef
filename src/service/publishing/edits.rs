//! The three edits to a system. Each writes a new version only if it changes something.

use std::collections::HashSet;

use quarterdeck_rules::catalogue::{CardId, Set, System};
use quarterdeck_rules::deck::FormatSpec;
use quarterdeck_rules::interchange::sheet::Row;
use quarterdeck_rules::snapshot::Snapshot;

use crate::error::Result;
use crate::store::Tx;
use crate::store::catalogue::{NewRevision, Version};

fn next_version<'a>(tx: &'a mut Tx, snapshot: &'a Snapshot) -> Result<Version<'a>> {
    Version::after(tx, snapshot.catalogue().id(), snapshot.version(), snapshot.catalogue().system())
}

/// Whether the definition was new.
pub fn put_definition(tx: &mut Tx, snapshot: &Snapshot, definition: &System) -> Result<bool> {
    let is_new = snapshot.catalogue().system() != definition;
    if is_new {
        Version::after(tx, snapshot.catalogue().id(), snapshot.version(), definition)?;
    }
    Ok(is_new)
}

/// Whether the format was new or different.
pub fn put_format(tx: &mut Tx, snapshot: &Snapshot, id: &str, spec: &FormatSpec) -> Result<bool> {
    let current = snapshot.format(id);
    let is_new = current.is_none_or(|current| current.spec != *spec);
    if is_new {
        let revision = current.map_or(1, |current| current.revision + 1);
        next_version(tx, snapshot)?.put_format(id, snapshot.owner_of(id), revision, spec)?;
    }
    Ok(is_new)
}

/// What has to be written for a set to hold exactly a sheet's cards.
#[derive(Debug)]
pub struct SetEdit {
    set: Set,
    revisions: Vec<NewRevision>,
    ended_printings: Vec<CardId>,
    new_printings: Vec<(CardId, Option<String>)>,
}

impl SetEdit {
    pub fn plan(snapshot: &Snapshot, set: Set, rows: &[Row]) -> Self {
        let catalogue = snapshot.catalogue();
        let listed: HashSet<_> = rows.iter().map(|row| &row.id).collect();
        let held = catalogue.in_set(&set.id).into_iter().map(|position| &catalogue.cards()[position].id);
        let ended_printings = held.filter(|id| !listed.contains(id)).cloned().collect();
        let mut edit = Self { set, revisions: Vec::new(), ended_printings, new_printings: Vec::new() };
        for Row { id, number, face } in rows {
            let current =
                catalogue.find(id.as_str(), id.author()).map(|position| &catalogue.cards()[position]);
            if current.is_none_or(|card| card.face != *face) {
                let revision = current.map_or(1, |card| card.revision + 1);
                edit.revisions.push(NewRevision { card: id.clone(), revision, face: face.clone() });
            }
            let printing =
                current.and_then(|card| card.printings.iter().find(|printing| printing.set == edit.set.id));
            if printing.is_none_or(|printing| printing.number != *number) {
                edit.ended_printings.extend(printing.map(|_| id.clone()));
                edit.new_printings.push((id.clone(), number.clone()));
            }
        }
        edit
    }

    /// Whether anything changed. `snapshot` is the one that the edit was planned on.
    pub fn apply(&self, tx: &mut Tx, snapshot: &Snapshot) -> Result<bool> {
        let are_cards_alike =
            self.revisions.is_empty() && self.ended_printings.is_empty() && self.new_printings.is_empty();
        if are_cards_alike && snapshot.catalogue().set(&self.set.id) == Some(&self.set) {
            return Ok(false);
        }
        let mut version = next_version(tx, snapshot)?;
        version.put_set(&self.set, snapshot.owner_of(&self.set.id))?;
        version.add_revisions(&self.revisions)?;
        version.end_printings(&self.set.id, &self.ended_printings)?;
        version.add_printings(&self.set.id, &self.new_printings)?;
        Ok(true)
    }
}
