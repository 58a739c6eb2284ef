//! The small edits to a system. Each writes a new version only if it changes something.

use quarterdeck_cards::catalogue::System;
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::Snapshot;

use crate::error::Result;
use crate::store::Tx;
use crate::store::catalogue::Version;

pub(super) fn next_version<'a>(tx: &'a mut Tx, snapshot: &'a Snapshot) -> Result<Version<'a>> {
    redefine(tx, snapshot, snapshot.catalogue().system())
}

pub(super) fn redefine<'a>(
    tx: &'a mut Tx,
    snapshot: &'a Snapshot,
    definition: &System,
) -> Result<Version<'a>> {
    Version::after(tx, snapshot.catalogue().id(), snapshot.version(), definition)
}

/// Whether the definition was new.
pub(super) fn put_definition(tx: &mut Tx, snapshot: &Snapshot, definition: &System) -> Result<bool> {
    let is_new = snapshot.catalogue().system() != definition;
    if is_new {
        redefine(tx, snapshot, definition)?;
    }
    Ok(is_new)
}

/// Whether anything changed. `archived` is given only where it changes.
pub(super) fn put_format(
    tx: &mut Tx,
    snapshot: &Snapshot,
    id: &str,
    spec: &FormatSpec,
    archived: Option<bool>,
) -> Result<bool> {
    let current = snapshot.format(id);
    let is_revised = current.is_none_or(|current| *current.spec != *spec);
    if !is_revised && archived.is_none() {
        return Ok(false);
    }
    let mut version = next_version(tx, snapshot)?;
    if is_revised {
        version.put_format(
            id,
            snapshot.owner_of(id),
            current.map_or(1, |current| current.revision + 1),
            spec,
        )?;
    }
    archived.map_or(Ok(()), |archived| version.archive_format(id, archived)).map(|()| true)
}
