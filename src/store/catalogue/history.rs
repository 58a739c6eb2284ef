//! What changed in a system, and when.

use std::collections::{BTreeSet, HashMap};

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{CardId, Catalogue, Face, System};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::Format;
use serde::de::DeserializeOwned;

use super::schema::{card_revisions, format_revisions, system_versions};
use super::{LayerId, StoredSystem, amendments, art, cards, formats, versions};
use crate::error::Result;
use crate::store::{BATCH, Connection, from_json};
use crate::time::Timestamp;

/// What a card, a format or a system said from one moment on.
#[derive(Debug)]
pub struct Revision<T> {
    /// Counts from 1.
    pub number: i32,
    pub content: T,
    /// The version of its layer that brought it.
    pub version: i64,
    pub created_at: Timestamp,
}

/// Leaves out the revisions that are only staged.
fn published<T: DeserializeOwned>(
    connection: &mut Connection,
    layer: &LayerId,
    rows: Vec<(i32, String, i64)>,
) -> Result<Vec<Revision<T>>> {
    let mut revisions = Vec::with_capacity(rows.len());
    for (number, json, version) in rows {
        if let Some(created_at) = versions::published_at(connection, layer, version)? {
            revisions.push(Revision { number, content: from_json(&json)?, version, created_at });
        }
    }
    Ok(revisions)
}

/// Newest first. They have private values only if the card in `catalogue` does.
pub fn of_card(
    connection: &mut Connection,
    catalogue: &Catalogue,
    card: &CardId,
) -> Result<Vec<Revision<Face>>> {
    let rows = card_revisions::table
        .filter(card_revisions::card_id.eq(card.as_str()))
        .order(card_revisions::revision.desc())
        .select((card_revisions::revision, card_revisions::face, card_revisions::since_version));
    let rows = rows.load(connection)?;
    let stored = published(connection, &LayerId::new(card.system(), card.author()), rows)?;
    let admit = |revision: Revision<Face>| Revision {
        content: catalogue.admit_face(card.author(), revision.content),
        ..revision
    };
    Ok(stored.into_iter().map(admit).collect())
}

/// A stored face, and the set whose sheet made it if that is known.
pub type SourcedFace = (Face, Option<String>);

/// The revisions of some cards up to a version, oldest first. They have their private values.
pub fn faces_of(
    connection: &mut Connection,
    cards: &[&str],
    version: i64,
) -> Result<HashMap<String, Vec<SourcedFace>>> {
    let mut faces = HashMap::<_, Vec<_>>::new();
    for batch in cards.chunks(BATCH) {
        let rows = card_revisions::table
            .filter(card_revisions::card_id.eq_any(batch).and(card_revisions::since_version.le(version)))
            .order(card_revisions::revision)
            .select((card_revisions::card_id, card_revisions::face, card_revisions::set_id));
        for (card, face, set) in rows.load::<(String, String, Option<String>)>(connection)? {
            faces.entry(card).or_default().push((from_json(&face)?, set));
        }
    }
    Ok(faces)
}

/// Newest first.
pub fn of_format(connection: &mut Connection, format: &Format) -> Result<Vec<Revision<FormatSpec>>> {
    let rows = format_revisions::table
        .filter(format_revisions::format_id.eq(format.id.as_str()))
        .order(format_revisions::revision.desc())
        .select((format_revisions::revision, format_revisions::definition, format_revisions::since_version));
    let rows = rows.load(connection)?;
    published(connection, &LayerId::holding(&format.spec.system, &format.id), rows)
}

/// A system's definitions, newest first. A version that left the definition as it was is no revision.
pub fn of_system(connection: &mut Connection, system: &str) -> Result<Vec<Revision<System>>> {
    let rows = system_versions::table
        .filter(system_versions::system_id.eq(system))
        .order(system_versions::version)
        .select((system_versions::definition, system_versions::version));
    let mut rows: Vec<(String, i64)> = rows.load(connection)?;
    rows.dedup_by(|later, earlier| later.0 == earlier.0);
    let mut rows: Vec<_> = (1..).zip(rows).map(|(number, (json, version))| (number, json, version)).collect();
    rows.reverse();
    let mut revisions: Vec<Revision<System>> = published(connection, &LayerId::new(system, None), rows)?;
    revisions.iter_mut().for_each(|revision| revision.content.also_private.clear());
    Ok(revisions)
}

/// An earlier version of a system owner's layer, as far as it may differ from today's.
pub struct Past {
    pub published_at: Timestamp,
    pub definition: System,
    pub formats: Vec<Format>,
    /// The cards that have since been added, revised, reprinted or taken out of a set, or whose art has changed.
    pub cards_changed_since: BTreeSet<String>,
}

/// `None` for a version that the system never had.
pub fn past(connection: &mut Connection, today: &StoredSystem, version: i64) -> Result<Option<Past>> {
    let layer = today.layer_id(None);
    let Some(published_at) = versions::published_at(connection, &layer, version)? else { return Ok(None) };
    let ids = today.layer(None).formats.keys();
    let formats =
        ids.filter_map(|id| formats::at(connection, id, version).transpose()).collect::<Result<_>>()?;
    let mut cards_changed_since = changed_cards(connection, today, None, version)?;
    if today.catalogue().shows_private_values() {
        cards_changed_since.extend(amendments::since(connection, &layer, version)?);
    }
    let definition: String = system_versions::table
        .filter(
            system_versions::system_id.eq(today.row.id.as_str()).and(system_versions::version.le(version)),
        )
        .order(system_versions::version.desc())
        .select(system_versions::definition)
        .first(connection)?;
    Ok(Some(Past { published_at, definition: from_json(&definition)?, formats, cards_changed_since }))
}

/// The cards of a layer whose face, printings or art have changed since one of its versions.
pub fn changed_cards(
    connection: &mut Connection,
    today: &StoredSystem,
    fan: Option<&str>,
    version: i64,
) -> Result<BTreeSet<String>> {
    let layer = today.layer_id(fan);
    let mut changed = cards::changed(connection, &layer, version, today.layer_version(fan))?;
    changed.extend(
        art::changed_since(connection, &layer, version)?.into_iter().map(|(place, _)| place.card.to_string()),
    );
    Ok(changed)
}
