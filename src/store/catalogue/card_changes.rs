//! The rows that an edit of a set adds and ends.

use std::collections::BTreeSet;
use std::ops::Range;

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{Card, CardId, Face, Printing, SetId};

use super::LayerId;
use super::schema::{card_revisions, printings};
use crate::error::Result;
use crate::store::{BATCH, Connection, from_json, on_backend, to_json};

/// A step holds SQLite's one writer, so it is kept to about the time of a sync to disk.
const STEP_CARDS: usize = 200;
const STEP_BYTES: usize = 256 << 10;
/// What a printing counts toward the storage quota.
const PRINTING_BYTES: usize = 100;

/// What happens to one card.
#[derive(Debug)]
pub struct CardChange {
    pub card: CardId,
    /// The next revision's number, and its face as JSON.
    revision: Option<(u32, String)>,
    ends_printing: bool,
    /// The collector number of a new printing.
    new_printing: Option<Option<String>>,
}

impl CardChange {
    pub fn of(card: CardId) -> Self {
        Self { card, revision: None, ends_printing: false, new_printing: None }
    }

    /// Takes a card out of the set.
    pub fn removal(card: CardId) -> Self {
        Self { ends_printing: true, ..Self::of(card) }
    }

    pub fn revise(&mut self, revision: u32, face: &Face) -> Result<()> {
        self.revision = Some((revision, to_json(face)?));
        Ok(())
    }

    /// Puts the card in the set under a collector number, in place of the printing that it may have there.
    pub fn print(&mut self, number: Option<String>, replaces: bool) {
        self.new_printing = Some(number);
        self.ends_printing = replaces;
    }

    pub fn is_new_card(&self) -> bool {
        matches!(self.revision, Some((1, _)))
    }

    fn bytes(&self) -> usize {
        let face = self.revision.as_ref().map_or(0, |(_, face)| face.len());
        face + if self.new_printing.is_some() { PRINTING_BYTES } else { 0 }
    }

    /// A stored card as the change would leave it.
    pub(super) fn applied_to(&self, card: &Card, set: &SetId) -> Result<Card> {
        let mut card = card.clone();
        if let Some((revision, face)) = &self.revision {
            card.revision = *revision;
            card.face = from_json(face)?;
        }
        if self.ends_printing {
            card.printings.retain(|printing| printing.set != *set);
        }
        card.printings.extend(self.new_printing.clone().map(|number| Printing { set: set.clone(), number }));
        Ok(card)
    }
}

/// The changes to the cards of one set.
#[derive(Debug)]
pub struct CardChanges {
    pub set: SetId,
    pub changes: Vec<CardChange>,
    /// The other sets that hold a revised card.
    pub reprinting_sets: BTreeSet<SetId>,
}

impl CardChanges {
    pub fn none(set: &SetId) -> Self {
        Self { set: set.clone(), changes: Vec::new(), reprinting_sets: BTreeSet::new() }
    }

    pub fn bytes(&self) -> usize {
        self.changes.iter().map(CardChange::bytes).sum()
    }

    /// The changes in runs that are each short enough for one transaction.
    pub fn steps(&self) -> Vec<Range<usize>> {
        let mut steps = Vec::new();
        let mut start = 0;
        let mut bytes = 0;
        for (end, change) in (1..).zip(&self.changes) {
            bytes += change.bytes();
            if end - start == STEP_CARDS || bytes >= STEP_BYTES || end == self.changes.len() {
                steps.push(start..end);
                start = end;
                bytes = 0;
            }
        }
        steps
    }

    /// Writes some of the changes as of a version of the layer.
    pub(super) fn write(
        &self,
        connection: &mut Connection,
        layer: &LayerId,
        version: i64,
        step: Range<usize>,
    ) -> Result<()> {
        for changes in self.changes[step].chunks(BATCH) {
            add_revisions(connection, layer, version, changes)?;
            self.change_printings(connection, layer, version, changes)?;
        }
        Ok(())
    }

    fn change_printings(
        &self,
        connection: &mut Connection,
        layer: &LayerId,
        version: i64,
        changes: &[CardChange],
    ) -> Result<()> {
        let ended = changes.iter().filter(|change| change.ends_printing).map(|change| change.card.as_str());
        let current = printings::table
            .filter(printings::card_id.eq_any(Vec::from_iter(ended)))
            .filter(printings::set_id.eq(self.set.as_str()).and(printings::until_version.is_null()));
        diesel::update(current).set(printings::until_version.eq(version)).execute(connection)?;

        let rows = changes.iter().filter_map(|change| {
            Some((
                printings::card_id.eq(change.card.as_str()),
                printings::set_id.eq(self.set.as_str()),
                printings::system_id.eq(layer.system.as_str()),
                printings::author_id.eq(layer.fan()),
                printings::number.eq(change.new_printing.as_ref()?),
                printings::since_version.eq(version),
            ))
        });
        let rows: Vec<_> = rows.collect();
        on_backend!(connection => diesel::insert_into(printings::table).values(rows).execute(connection))?;
        Ok(())
    }
}

fn add_revisions(
    connection: &mut Connection,
    layer: &LayerId,
    version: i64,
    changes: &[CardChange],
) -> Result<()> {
    let revised = changes.iter().filter(|change| change.revision.is_some() && !change.is_new_card());
    let superseded = card_revisions::table
        .filter(card_revisions::card_id.eq_any(Vec::from_iter(revised.map(|change| change.card.as_str()))))
        .filter(card_revisions::until_version.is_null());
    diesel::update(superseded).set(card_revisions::until_version.eq(version)).execute(connection)?;

    let rows = changes.iter().filter_map(|change| {
        let (revision, face) = change.revision.as_ref()?;
        Some((
            card_revisions::card_id.eq(change.card.as_str()),
            card_revisions::revision.eq(*revision as i32),
            card_revisions::system_id.eq(layer.system.as_str()),
            card_revisions::author_id.eq(layer.fan()),
            card_revisions::face.eq(face),
            card_revisions::since_version.eq(version),
        ))
    });
    let rows: Vec<_> = rows.collect();
    on_backend!(connection => diesel::insert_into(card_revisions::table).values(rows).execute(connection))?;
    Ok(())
}
