//! Publishes the built-in systems by the same edits as a designer's. Starting again changes nothing, and
//! a newer binary's cards arrive as revisions.

use quarterdeck_cards::catalogue::{Set, Visibility};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_files::sheet::{self, Target};

use super::edits::{put_definition, put_format};
use super::set_edit::SetEdit;
use crate::built_in;
use crate::error::{Error, Result};
use crate::service::decks;
use crate::store::catalogue::SetLabel;
use crate::store::{Database, Tx, catalogue};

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
    let system = bundle.system.as_ref().ok_or_else(|| Error::internal(format!("{id} has no system.json")))?;
    match catalogue::system(tx, id)? {
        None => catalogue::create_system(tx, id, None, system).map(drop)?,
        Some(row) if row.owner_id.is_some() => {
            return Err(Error::internal(format!("a user owns the system {id}")));
        }
        Some(_) => {}
    }
    let mut snapshot = current(tx, id)?;
    if put_definition(tx, &snapshot, system)? {
        snapshot = current(tx, id)?;
    }
    for file in &bundle.sets {
        let sheet =
            sheet::read(&file.sheet, file.charset, Target::new(id, system, quarterdeck_games::playable(id)))
                .map_err(Error::internal)?;
        let set =
            Set { id: file.id.as_str().into(), name: file.name.clone(), visibility: Visibility::Public };
        if SetEdit::plan(&snapshot, set, sheet.rows).apply(tx, &snapshot, &SetLabel::default())? {
            snapshot = current(tx, id)?;
        }
    }
    for (format, spec) in &bundle.formats {
        if put_format(tx, &snapshot, format, spec, None)? {
            snapshot = current(tx, id)?;
        }
    }
    bundle.decks.iter().try_for_each(|(deck, starter)| decks::put_starter(tx, id, deck, starter))
}

fn current(tx: &mut Tx, system: &str) -> Result<Snapshot> {
    let row = catalogue::system(tx, system)?.ok_or_else(|| Error::not_found("system"))?;
    catalogue::load(tx, &row)
}
