//! The difference between a set and a sheet.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{Card, CardId, Catalogue, Face, SetId, System};
use quarterdeck_files::sheet::{Row, differences};
use serde_json::Value;

use crate::error::Result;
use crate::store::catalogue::{Amendment, CardChange, CardChanges, RevisedReprint};

/// More than anyone reads, and few enough for a page to show.
const MOST_DESCRIBED: usize = 1000;

/// What a sheet does to a set's cards. Each list of ids is in order.
#[derive(Debug, Default)]
pub struct SetDiff {
    pub added: Vec<CardId>,
    pub changed: Vec<CardId>,
    pub renamed: Vec<CardId>,
    pub withdrawn: Vec<CardId>,
    pub removed: Vec<CardId>,
    pub revised_reprints: Vec<CardId>,
    pub unchanged: usize,
    /// The first of the cards in the lists. Those that were stored already come first.
    pub cards: Vec<CardDiff>,
}

#[derive(Debug)]
pub struct CardDiff {
    pub id: CardId,
    pub name: String,
    pub outcome: CardOutcome,
    /// Each column that differs, with its value before and after. Null stands for no value.
    pub fields: Vec<(String, Value, Value)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CardOutcome {
    Added,
    Changed,
    Withdrawn,
    Removed,
}

/// What has to be written for a set to hold exactly a sheet's cards, and what that means.
pub(super) fn compare(
    catalogue: &Catalogue,
    set: &SetId,
    mut rows: Vec<Row>,
) -> Result<(CardChanges, SetDiff)> {
    // Rows in the order of a table's key are also the quickest to insert.
    rows.sort_unstable_by(|left, right| left.id.cmp(&right.id));
    let mut comparison =
        Comparison { cards: CardChanges::none(set), diff: SetDiff::default(), new_cards: Vec::new() };

    let listed: HashSet<_> = rows.iter().map(|row| &row.id).collect();
    let mut gone: Vec<_> = held_by(catalogue, set).filter(|card| !listed.contains(&card.id)).collect();
    gone.sort_unstable_by_key(|card| &card.id);
    gone.into_iter().for_each(|card| comparison.remove(card));
    for row in rows {
        let stored = catalogue.index_of(row.id.as_str()).map(|card| &**catalogue.card(card));
        comparison.take(row, stored, catalogue.system())?;
    }

    let Comparison { cards, mut diff, new_cards } = comparison;
    diff.cards.extend(new_cards);
    diff.cards.truncate(MOST_DESCRIBED);
    Ok((cards, diff))
}

/// The cards of a set. A new set is not looked up, which would build an index of all the cards.
pub(super) fn held_by<'a>(catalogue: &'a Catalogue, set: &str) -> impl Iterator<Item = &'a Card> + use<'a> {
    let held = catalogue.set(set).map(|_| catalogue.in_set(set)).unwrap_or_default();
    held.into_iter().map(|card| &**catalogue.card(card))
}

struct Comparison {
    cards: CardChanges,
    diff: SetDiff,
    new_cards: Vec<CardDiff>,
}

impl Comparison {
    fn remove(&mut self, card: &Card) {
        self.cards.changes.push(CardChange::removal(card.id.clone(), &self.cards.set));
        let (outcome, ids) = match card.printings.len() {
            1 => (CardOutcome::Withdrawn, &mut self.diff.withdrawn),
            _ => (CardOutcome::Removed, &mut self.diff.removed),
        };
        ids.push(card.id.clone());
        if self.diff.cards.len() < MOST_DESCRIBED {
            self.diff.cards.push(CardDiff {
                id: card.id.clone(),
                name: card.face.name.clone(),
                outcome,
                fields: Vec::new(),
            });
        }
    }

    fn take(&mut self, mut row: Row, stored: Option<&Card>, system: &System) -> Result<()> {
        row.printing.set = self.cards.set.clone();
        let printings = stored.map_or(&[][..], |card| &card.printings);
        let printing = stored.and_then(|card| card.printing(&self.cards.set));
        let face = stored.map(|card| shared_face(card, system));
        let is_altered = face.as_ref() != Some(&row.face);
        let is_reprinted = printing != Some(&row.printing);
        if !is_altered && !is_reprinted {
            self.diff.unchanged += 1;
            return Ok(());
        }
        let (outcome, ids) = match printing {
            None => (CardOutcome::Added, &mut self.diff.added),
            Some(_) => (CardOutcome::Changed, &mut self.diff.changed),
        };
        ids.push(row.id.clone());
        if stored.is_some_and(|card| card.face.name != row.face.name) {
            self.diff.renamed.push(row.id.clone());
        }
        let described = if stored.is_some() { &mut self.diff.cards } else { &mut self.new_cards };
        if described.len() < MOST_DESCRIBED {
            let before = face.as_ref().map(|face| (face, printing.unwrap_or(&row.printing)));
            let fields =
                before.map(|before| differences(before, (&row.face, &row.printing))).unwrap_or_default();
            described.push(CardDiff { id: row.id.clone(), name: row.face.name.clone(), outcome, fields });
        }

        let is_revised = is_altered && face.is_none_or(|face| !system.look_alike(&face, &row.face));
        let others = || printings.iter().filter(|printing| printing.set != row.printing.set);
        let other_sets: Vec<_> = others().map(|printing| printing.set.clone()).collect();
        if is_altered {
            self.cards.reprinting_sets.extend(other_sets.iter().cloned());
        }
        let mut change = CardChange::of(row.id.clone());
        if is_revised {
            change.revise(stored.map_or(1, |card| card.revision + 1), &row.face)?;
            // A printing may have taken its values from the face that is now replaced.
            for other in others().filter(|printing| printing.has_values()) {
                change.print(other.clone(), true, system)?;
            }
            if !other_sets.is_empty() {
                self.diff.revised_reprints.push(row.id.clone());
                self.cards.guarded.push(RevisedReprint { card: row.id, face: row.face, other_sets });
            }
        } else if let Some(card) = stored.filter(|_| is_altered) {
            self.cards.amendments.push(Amendment { card: row.id, revision: card.revision, face: row.face });
        }
        if is_reprinted || (is_revised && row.printing.has_values()) {
            change.print(row.printing, printing.is_some(), system)?;
        }
        if is_revised || is_reprinted {
            self.cards.changes.push(change);
        }
        Ok(())
    }
}

/// What a card says in all of its sets.
fn shared_face(card: &Card, system: &System) -> Face {
    let mut face = Face { image_url: None, ..card.face.clone() };
    face.attributes.retain(|name, _| !system.field(name).per_printing);
    face
}

impl SetDiff {
    /// Leaves out all that the sheet itself does not say. An id gives away its card's name.
    pub(super) fn conceal_stored_cards(&mut self) {
        self.cards.clear();
        self.withdrawn.clear();
        self.removed.clear();
    }

    /// Leaves out what private attributes held.
    pub(super) fn conceal(&mut self, system: &System) {
        let is_private = |field: &str| {
            system.is_private(field)
                || field.strip_prefix("back_").is_some_and(|name| system.is_private(name))
        };
        self.cards.iter_mut().for_each(|card| card.fields.retain(|(field, ..)| !is_private(field)));
    }
}
