//! The difference between a set and a sheet.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{Card, CardId, CardIndex, Printing, Set};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_files::sheet::Row;
use serde::Serialize;
use utoipa::ToSchema;

use super::edits::next_version;
use crate::error::Result;
use crate::store::Tx;
use crate::store::catalogue::{NewRevision, SetLabel};

/// What a sheet does to a set's cards. Each list is in order of id.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Difference {
    /// New to the set, reprints included.
    added: Vec<CardId>,
    /// Already in the set, with a new revision or collector number.
    changed: Vec<CardId>,
    /// Gone from the set, and in no other.
    withdrawn: Vec<CardId>,
    /// Gone from the set, but still in another.
    removed: Vec<CardId>,
    /// Cards that other sets hold too, and that the sheet revises for all of them. One that was meant to be
    /// a different card needs an `id` of its own.
    revised_reprints: Vec<CardId>,
    /// How many of the sheet's cards the set already held as they are.
    unchanged: usize,
}

/// What has to be written for a set to hold exactly a sheet's cards.
#[derive(Debug)]
pub(super) struct SetEdit {
    pub set: Set,
    pub difference: Difference,
    revisions: Vec<NewRevision>,
    ended_printings: Vec<CardId>,
    new_printings: Vec<(CardId, Option<String>)>,
}

impl SetEdit {
    pub(super) fn plan(snapshot: &Snapshot, set: Set, mut rows: Vec<Row>) -> Self {
        // Rows in the order of a table's key are also the quickest to insert.
        rows.sort_unstable_by(|left, right| left.id.cmp(&right.id));
        let (catalogue, listed) =
            (snapshot.catalogue(), rows.iter().map(|row| &row.id).collect::<HashSet<_>>());
        let held = catalogue.in_set(&set.id).into_iter().map(|position| catalogue.card(position));
        let mut gone: Vec<_> = held.filter(|card| !listed.contains(&card.id)).collect();
        gone.sort_unstable_by_key(|card| &card.id);
        let (difference, revisions, ended_printings, new_printings) = Default::default();
        let mut edit = Self { set, difference, revisions, ended_printings, new_printings };
        for card in gone {
            edit.ended_printings.push(card.id.clone());
            let Difference { withdrawn, removed, .. } = &mut edit.difference;
            if card.printings.len() == 1 { withdrawn } else { removed }.push(card.id.clone());
        }
        for row in rows {
            let current = position(snapshot, &row.id).map(|position| &**catalogue.card(position));
            edit.take(row, current);
        }
        edit
    }

    fn take(&mut self, Row { id, number, face }: Row, current: Option<&Card>) {
        let printings = current.map_or(&[][..], |card| &card.printings);
        let printing = printings.iter().find(|printing| printing.set == self.set.id);
        let is_revised = current.is_none_or(|card| card.face != face);
        let is_renumbered = printing.is_none_or(|printing| printing.number != number);
        match printing {
            None => self.difference.added.push(id.clone()),
            Some(_) if is_revised || is_renumbered => self.difference.changed.push(id.clone()),
            Some(_) => self.difference.unchanged += 1,
        }
        if is_revised {
            if printings.iter().any(|printing| printing.set != self.set.id) {
                self.difference.revised_reprints.push(id.clone());
            }
            let revision = current.map_or(1, |card| card.revision + 1);
            self.revisions.push(NewRevision { card: id.clone(), revision, face });
        }
        if is_renumbered {
            self.ended_printings.extend(printing.map(|_| id.clone()));
            self.new_printings.push((id, number));
        }
    }

    /// How many cards the system has never had.
    pub(super) fn new_cards(&self) -> usize {
        self.revisions.iter().filter(|new| new.revision == 1).count()
    }

    /// The cards that decks may hold already, and that the edit changes in some way.
    pub(super) fn touched(&self, snapshot: &Snapshot) -> Vec<String> {
        let Difference { added, changed, withdrawn, removed, .. } = &self.difference;
        let cards = [added, changed, withdrawn, removed].into_iter().flatten();
        cards.filter(|id| position(snapshot, id).is_some()).map(CardId::to_string).collect()
    }

    /// Whether anything changed. `snapshot` is the one that the edit was planned on.
    pub(super) fn apply(&self, tx: &mut Tx, snapshot: &Snapshot, label: &SetLabel) -> Result<bool> {
        let are_cards_alike =
            self.revisions.is_empty() && self.ended_printings.is_empty() && self.new_printings.is_empty();
        if are_cards_alike && snapshot.catalogue().set(&self.set.id) == Some(&self.set) {
            return Ok(false);
        }
        let mut version = next_version(tx, snapshot)?;
        version.put_set(&self.set, label, snapshot.owner_of(&self.set.id))?;
        version.add_revisions(&self.revisions)?;
        version.end_printings(&self.set.id, &self.ended_printings)?;
        version.add_printings(&self.set.id, &self.new_printings)?;
        Ok(true)
    }

    /// The cards that decks may hold already, as the edit would leave them.
    pub(super) fn try_on(&self, snapshot: &Snapshot) -> Snapshot {
        let catalogue = snapshot.catalogue();
        let mut cards = std::collections::HashMap::new();
        let ids = self.revisions.iter().map(|new| &new.card).chain(&self.ended_printings);
        for id in ids.chain(self.new_printings.iter().map(|(id, _)| id)) {
            cards.extend(position(snapshot, id).map(|card| (id, Card::clone(catalogue.card(card)))));
        }
        for new in &self.revisions {
            cards.entry(&new.card).and_modify(|card| card.face = new.face.clone());
        }
        for id in &self.ended_printings {
            cards.entry(id).and_modify(|card| card.printings.retain(|printing| printing.set != self.set.id));
        }
        for (id, _) in &self.new_printings {
            cards
                .entry(id)
                .and_modify(|card| card.printings.push(Printing { set: self.set.id.clone(), number: None }));
        }
        let mut trial = snapshot.clone();
        let entries = cards.into_values().map(|card| quarterdeck_cards::catalogue::Entry::new(card, false));
        trial.put_cards(quarterdeck_cards::catalogue::author_of(&self.set.id), entries.collect());
        trial
    }
}

fn position(snapshot: &Snapshot, id: &CardId) -> Option<CardIndex> {
    snapshot.catalogue().index_of(id.as_str())
}
