//! Reads a layer's cards at one version.

use std::collections::{BTreeSet, HashMap};

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{Card, CardId, Entry, SetId, System};

use super::layer::Layer;
use super::printing_details::{StoredPrinting, tidy_face};
use super::schema::{card_revisions, printings};
use super::{LayerId, rows_of};
use crate::error::Result;
use crate::store::{BATCH, Connection, from_json};

#[derive(Queryable)]
struct PrintingRow {
    set: String,
    number: Option<String>,
    details: Option<String>,
    since_version: i64,
    until_version: Option<i64>,
}

pub(super) fn all(
    connection: &mut Connection,
    id: &LayerId,
    layer: &Layer,
    system: &System,
) -> Result<Vec<Entry>> {
    let revisions = rows_of!(card_revisions::author_id, id.system.as_str(), id.fan());
    let printings = rows_of!(printings::author_id, id.system.as_str(), id.fan());
    read(connection, id, layer, system, revisions, printings)
}

/// Those of some cards of the layer that exist at its version.
pub(super) fn named(
    connection: &mut Connection,
    id: &LayerId,
    layer: &Layer,
    system: &System,
    cards: &[&str],
) -> Result<Vec<Entry>> {
    let mut entries = Vec::with_capacity(cards.len());
    for batch in cards.chunks(BATCH) {
        let revisions = card_revisions::table.filter(card_revisions::card_id.eq_any(batch)).into_boxed();
        let printings = printings::table.filter(printings::card_id.eq_any(batch)).into_boxed();
        entries.extend(read(connection, id, layer, system, revisions, printings)?);
    }
    Ok(entries)
}

type Backend = <Connection as diesel::Connection>::Backend;

fn read(
    connection: &mut Connection,
    id: &LayerId,
    layer: &Layer,
    system: &System,
    revisions: card_revisions::BoxedQuery<'_, Backend>,
    printings: printings::BoxedQuery<'_, Backend>,
) -> Result<Vec<Entry>> {
    let printings = printings.filter(printings::since_version.le(layer.version)).select((
        printings::card_id,
        (
            printings::set_id,
            printings::number,
            printings::details,
            printings::since_version,
            printings::until_version,
        ),
    ));
    let mut by_card = HashMap::<String, Vec<PrintingRow>>::new();
    for (card, printing) in printings.load(connection)? {
        by_card.entry(card).or_default().push(printing);
    }

    let revisions = revisions
        .filter(card_revisions::since_version.le(layer.version))
        .filter(card_revisions::until_version.is_null().or(card_revisions::until_version.gt(layer.version)))
        .select((card_revisions::card_id, card_revisions::revision, card_revisions::face));
    let entry = |(card, revision, face): (String, i32, String)| {
        let history = by_card.remove(&card).unwrap_or_default();
        let is_private = match id.fan {
            Some(_) => !layer.has_shared(&history),
            None => layer.has_taken_down(&history),
        };
        let mut face = from_json(&face)?;
        let printings = layer.current_printings(history).into_iter().map(|row| row.read(&face, system));
        let printings: Vec<_> = printings.collect::<Result<_>>()?;
        tidy_face(&mut face, &printings, system);
        let card = Card { id: CardId::from(card.as_str()), revision: revision as u32, face, printings };
        Ok(Entry::new(card, is_private))
    };
    revisions.load(connection)?.into_iter().map(entry).collect()
}

impl Layer {
    fn is_current(&self, printing: &PrintingRow) -> bool {
        printing.until_version.is_none_or(|until| until > self.version)
    }

    /// Oldest set first.
    fn current_printings(&self, mut history: Vec<PrintingRow>) -> Vec<StoredPrinting> {
        history.retain(|printing| self.is_current(printing));
        history.sort_by_key(|printing| self.sets.get(printing.set.as_str()).map(|set| set.since_version));
        // The cards of a set share one copy of its id.
        let set_id =
            |id: &str| self.sets.get_key_value(id).map_or_else(|| SetId::from(id), |(id, _)| id.clone());
        let stored = |row: PrintingRow| StoredPrinting {
            set: set_id(&row.set),
            number: row.number,
            details: row.details,
        };
        history.into_iter().map(stored).collect()
    }

    /// A fan card is shared if a shared set holds it, or once did.
    fn has_shared(&self, history: &[PrintingRow]) -> bool {
        history.iter().any(|printing| {
            let set = self.sets.get(printing.set.as_str());
            set.is_some_and(|set| set.is_shared && set.since_version <= printing.since_version)
        })
    }

    /// An owner's card is hidden if all its sets are taken down. A withdrawn one goes by the sets that held it.
    fn has_taken_down(&self, history: &[PrintingRow]) -> bool {
        let is_withdrawn = !history.iter().any(|printing| self.is_current(printing));
        let mut deciding = history.iter().filter(|printing| is_withdrawn || self.is_current(printing));
        !self.taken_down_sets.is_empty()
            && deciding.all(|printing| self.taken_down_sets.contains(&printing.set))
    }
}

/// The cards that were added, revised, reprinted or taken out of a set after one version, up to another.
pub(super) fn changed(
    connection: &mut Connection,
    layer: &LayerId,
    after: i64,
    up_to: i64,
) -> Result<BTreeSet<String>> {
    let system = layer.system.as_str();
    let revised = rows_of!(card_revisions::author_id, system, layer.fan())
        .filter(card_revisions::since_version.between(after + 1, up_to));
    let printed = rows_of!(printings::author_id, system, layer.fan())
        .filter(printings::since_version.between(after + 1, up_to));
    let removed = rows_of!(printings::author_id, system, layer.fan())
        .filter(printings::until_version.between(after + 1, up_to));

    let mut cards = BTreeSet::from_iter(revised.select(card_revisions::card_id).load::<String>(connection)?);
    cards.extend(printed.select(printings::card_id).load::<String>(connection)?);
    cards.extend(removed.select(printings::card_id).load::<String>(connection)?);
    Ok(cards)
}

/// The cards that a set with one of these ids has taken in, from a version on.
pub(super) fn ever_in(
    connection: &mut Connection,
    layer: &LayerId,
    sets: &[&str],
    since: i64,
) -> Result<Vec<String>> {
    if sets.is_empty() {
        return Ok(Vec::new());
    }
    let printed = rows_of!(printings::author_id, layer.system.as_str(), layer.fan())
        .filter(printings::since_version.ge(since).and(printings::set_id.eq_any(sets)));
    Ok(printed.select(printings::card_id).distinct().load(connection)?)
}
