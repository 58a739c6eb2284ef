//! The difference between a set and a sheet.

use std::collections::{BTreeSet, HashSet};

use quarterdeck_cards::catalogue::{Card, CardId, Catalogue, Face, SetId};
use quarterdeck_files::sheet::Row;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::store::catalogue::{CardChange, CardChanges};

/// More than anyone reads, and few enough for a page to show.
const MOST_DESCRIBED: usize = 1000;

/// What a sheet does to a set's cards. Each list of ids is in order.
#[derive(Debug, Default)]
pub struct SetDiff {
    pub added: Vec<CardId>,
    pub changed: Vec<CardId>,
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
    /// Each column that differs, with its value before and after. No value is null.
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
        comparison.take(row, stored)?;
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
        self.cards.changes.push(CardChange::removal(card.id.clone()));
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

    fn take(&mut self, row: Row, stored: Option<&Card>) -> Result<()> {
        let printings = stored.map_or(&[][..], |card| &card.printings);
        let printing = printings.iter().find(|printing| printing.set == self.cards.set);
        let is_revised = stored.is_none_or(|card| card.face != row.face);
        let is_renumbered = printing.is_none_or(|printing| printing.number != row.number);
        if !is_revised && !is_renumbered {
            self.diff.unchanged += 1;
            return Ok(());
        }
        let (outcome, ids) = match printing {
            None => (CardOutcome::Added, &mut self.diff.added),
            Some(_) => (CardOutcome::Changed, &mut self.diff.changed),
        };
        ids.push(row.id.clone());
        let described = if stored.is_some() { &mut self.diff.cards } else { &mut self.new_cards };
        if described.len() < MOST_DESCRIBED {
            let old_number = printing.map_or(&row.number, |printing| &printing.number);
            let fields = stored
                .map(|card| changed_fields(&card.face, old_number, &row))
                .transpose()?
                .unwrap_or_default();
            described.push(CardDiff { id: row.id.clone(), name: row.face.name.clone(), outcome, fields });
        }

        let mut change = CardChange::of(row.id.clone());
        if is_revised {
            change.revise(stored.map_or(1, |card| card.revision + 1), &row.face)?;
            let other_sets: Vec<_> = printings
                .iter()
                .map(|printing| &printing.set)
                .filter(|set| **set != self.cards.set)
                .cloned()
                .collect();
            self.diff.revised_reprints.extend((!other_sets.is_empty()).then_some(row.id));
            self.cards.reprinting_sets.extend(other_sets);
        }
        if is_renumbered {
            change.print(row.number, printing.is_some());
        }
        self.cards.changes.push(change);
        Ok(())
    }
}

fn changed_fields(face: &Face, number: &Option<String>, row: &Row) -> Result<Vec<(String, Value, Value)>> {
    let before = columns(face, number)?;
    let after = columns(&row.face, &row.number)?;
    let value = |columns: &Map<String, Value>, name: &str| columns.get(name).cloned().unwrap_or_default();
    let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let fields = names.into_iter().map(|name| (name.clone(), value(&before, name), value(&after, name)));
    Ok(fields.filter(|(_, before, after)| before != after).collect())
}

/// A card's values by the columns of its sheet.
fn columns(face: &Face, number: &Option<String>) -> Result<Map<String, Value>> {
    let mut columns: Map<_, _> =
        serde_json::to_value(face).and_then(serde_json::from_value).map_err(Error::internal)?;
    columns.insert("number".to_owned(), number.clone().into());
    if let Some(Value::Object(attributes)) = columns.remove("attributes") {
        columns.extend(attributes);
    }
    Ok(columns)
}
