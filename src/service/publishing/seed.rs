//! Publishes the built-in systems by the same edits as a designer's. Starting again changes nothing, and
//! a newer binary's cards arrive as revisions.

use std::collections::BTreeSet;

use quarterdeck_cards::catalogue::Set;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_files::sheet::{self, Target};

use super::set_diff;
use crate::built_in;
use crate::error::{Error, Result};
use crate::service::decks;
use crate::store::catalogue::{self, Edit, Fans, LayerId, SetLabel, StoredSystem, Wanted, purge, versions};
use crate::store::{Database, Tx};

/// The ids of the built-in systems.
pub async fn seed(database: &Database) -> anyhow::Result<Vec<String>> {
    let bundles = built_in::bundles()?;
    let seeded = database.write(move |tx| {
        tx.lock("seed")?;
        bundles.into_iter().map(|bundle| publish(tx, &bundle).map(|()| bundle.id)).collect()
    });
    Ok(seeded.await?)
}

fn publish(tx: &mut Tx, bundle: &Bundle) -> Result<()> {
    let id = bundle.id.as_str();
    let definition =
        bundle.system.as_ref().ok_or_else(|| Error::internal(format!("{id} has no system.json")))?;
    if catalogue::system(tx, id)?.is_none() {
        // A user's deleted system of the same id must not keep the service from starting.
        while purge::erase_some(tx, id)? {}
        catalogue::create_system(tx, id, None, definition, false)?;
    }
    let row = catalogue::system(tx, id)?.filter(|row| row.owner_id.is_none());
    let row = row.ok_or_else(|| Error::internal(format!("a user owns the system {id}")))?;
    let mut system =
        StoredSystem::excerpt(tx, row, &Wanted { whole_layers: true, ..Wanted::default() }, None)?;

    apply(
        tx,
        &mut system,
        &Edit::PutSystem { definition: Box::new(definition.clone()), is_archived: false },
    )?;
    for file in &bundle.sets {
        let target = Target::new(id, definition, quarterdeck_games::playable(id));
        let sheet = sheet::read(&file.sheet, file.charset, target).map_err(Error::internal)?;
        let set = Set::public(&file.id, &file.name);
        let (cards, _) = set_diff::compare(system.catalogue(), &set.id, sheet.rows)?;
        apply(tx, &mut system, &Edit::PutSet { set, label: SetLabel::default(), cards })?;
    }
    for (format, spec) in &bundle.formats {
        apply(
            tx,
            &mut system,
            &Edit::PutFormat { id: format.as_str().into(), spec: spec.clone(), is_archived: false },
        )?;
    }
    bundle.decks.iter().try_for_each(|(deck, starter)| decks::put_starter(tx, id, deck, starter))
}

fn apply(tx: &mut Tx, system: &mut StoredSystem, edit: &Edit) -> Result<()> {
    if edit.changes_nothing(system) {
        return Ok(());
    }
    versions::lock(tx, &system.row.id, &BTreeSet::new(), Some(&LayerId::new(&system.row.id, None)))?;
    catalogue::apply(tx, system, edit, None)?;
    *system =
        system.caught_up(tx, &Fans::Only(BTreeSet::new()))?.ok_or_else(|| Error::not_found("system"))?;
    Ok(())
}
