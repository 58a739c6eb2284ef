//! The rows that an edit of a set adds and ends.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{Card, CardId, Face, Printing, SetId, System};

use super::printing_details::StoredPrinting;
use super::schema::{card_revisions, printings};
use super::{Amendment, LayerId};
use crate::error::Result;
use crate::store::{BATCH, Connection, from_json, on_backend, to_json};

/// A step holds SQLite's one writer, so it is kept to about the time of a sync to disk.
const STEP_CARDS: usize = 100;
const STEP_BYTES: usize = 256 << 10;
/// What a printing counts toward the storage quota, besides its details.
pub(super) const PRINTING_BYTES: usize = 100;

/// What happens to one card.
#[derive(Debug)]
pub struct CardChange {
    pub card: CardId,
    /// The next revision's number, and its face as JSON.
    revision: Option<(u32, String)>,
    /// The sets in which the card's printing ends.
    ended: Vec<SetId>,
    printed: Vec<StoredPrinting>,
}

impl CardChange {
    pub fn of(card: CardId) -> Self {
        Self { card, revision: None, ended: Vec::new(), printed: Vec::new() }
    }

    /// Takes a card out of a set.
    pub fn removal(card: CardId, set: &SetId) -> Self {
        Self { ended: vec![set.clone()], ..Self::of(card) }
    }

    pub fn revise(&mut self, revision: u32, face: &Face) -> Result<()> {
        self.revision = Some((revision, to_json(face)?));
        Ok(())
    }

    /// Puts the card in the printing's set. `replaces` says that it has a printing there already.
    pub fn print(&mut self, printing: Printing, replaces: bool, system: &System) -> Result<()> {
        self.ended.extend(replaces.then(|| printing.set.clone()));
        self.printed.push(StoredPrinting::new(printing, system)?);
        Ok(())
    }

    pub fn is_new_card(&self) -> bool {
        matches!(self.revision, Some((1, _)))
    }

    fn bytes(&self) -> usize {
        let face = self.revision.as_ref().map_or(0, |(_, face)| face.len());
        let details = self.printed.iter().filter_map(|printing| printing.details.as_ref()).map(String::len);
        face + PRINTING_BYTES * self.printed.len() + details.sum::<usize>()
    }

    /// A stored card as the change would leave it.
    pub(super) fn applied_to(&self, card: &Card, system: &System) -> Result<Card> {
        let mut card = card.clone();
        if let Some((revision, face)) = &self.revision {
            card.revision = *revision;
            card.face = from_json(face)?;
        }
        card.printings.retain(|printing| !self.ended.contains(&printing.set));
        for printing in &self.printed {
            card.printings.push(printing.read(&card.face, system)?);
        }
        Ok(card)
    }
}

/// A new face for a card that other sets hold too.
#[derive(Debug)]
pub struct RevisedReprint {
    pub card: CardId,
    pub face: Face,
    pub other_sets: Vec<SetId>,
}

/// The changes to the cards of one set.
#[derive(Debug)]
pub struct CardChanges {
    pub set: SetId,
    pub changes: Vec<CardChange>,
    pub amendments: Vec<Amendment>,
    /// The other sets that hold a revised or amended card.
    pub reprinting_sets: BTreeSet<SetId>,
    /// The revisions that are refused if they undo one that another set's sheet made.
    pub guarded: Vec<RevisedReprint>,
}

impl CardChanges {
    pub fn none(set: &SetId) -> Self {
        Self {
            set: set.clone(),
            changes: Vec::new(),
            amendments: Vec::new(),
            reprinting_sets: BTreeSet::new(),
            guarded: Vec::new(),
        }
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
            add_revisions(connection, layer, &self.set, version, changes)?;
            end_printings(connection, version, changes)?;
            add_printings(connection, layer, version, changes)?;
        }
        Ok(())
    }
}

fn end_printings(connection: &mut Connection, version: i64, changes: &[CardChange]) -> Result<()> {
    let mut by_set = BTreeMap::<&str, Vec<&str>>::new();
    for change in changes {
        change.ended.iter().for_each(|set| by_set.entry(set).or_default().push(change.card.as_str()));
    }
    for (set, cards) in by_set {
        let current = printings::table
            .filter(printings::card_id.eq_any(cards))
            .filter(printings::set_id.eq(set).and(printings::until_version.is_null()));
        diesel::update(current).set(printings::until_version.eq(version)).execute(connection)?;
    }
    Ok(())
}

fn add_printings(
    connection: &mut Connection,
    layer: &LayerId,
    version: i64,
    changes: &[CardChange],
) -> Result<()> {
    let printed =
        changes.iter().flat_map(|change| change.printed.iter().map(|printing| (&change.card, printing)));
    for batch in Vec::from_iter(printed).chunks(BATCH) {
        let rows = batch.iter().map(|(card, printing)| {
            (
                printings::card_id.eq(card.as_str()),
                printings::set_id.eq(printing.set.as_str()),
                printings::system_id.eq(layer.system.as_str()),
                printings::author_id.eq(layer.fan()),
                printings::number.eq(&printing.number),
                printings::details.eq(&printing.details),
                printings::since_version.eq(version),
            )
        });
        let rows: Vec<_> = rows.collect();
        on_backend!(connection => diesel::insert_into(printings::table).values(rows).execute(connection))?;
    }
    Ok(())
}

fn add_revisions(
    connection: &mut Connection,
    layer: &LayerId,
    set: &str,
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
            card_revisions::set_id.eq(set),
            card_revisions::since_version.eq(version),
        ))
    });
    let rows: Vec<_> = rows.collect();
    on_backend!(connection => diesel::insert_into(card_revisions::table).values(rows).execute(connection))?;
    Ok(())
}
