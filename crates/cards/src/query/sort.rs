//! The order of a search's results.

use std::cmp::Ordering;
use std::collections::HashMap;

use chrono::{Datelike, NaiveDate};

use super::QueryError;
use super::comparison::Comparison;
use super::fields::{FIELDS, Field, Target};
use crate::catalogue::{AttributeKind, CardIndex, Catalogue, Key, Printing, Viewer};
use crate::text::{fold, nearest};

pub(super) const MAX_SORT_FIELDS: usize = 3;

/// One field to sort by. Cards with no value come last in either direction.
#[derive(Debug, Clone, Copy)]
pub(super) struct SortField {
    source: Source,
    is_descending: bool,
}

#[derive(Debug, Clone, Copy)]
enum Source {
    Id,
    Name,
    Type,
    Set,
    Number,
    Release,
    /// An attribute of the system, by index.
    Attribute(usize, AttributeKind),
}

/// Reads fields separated by commas, each with `-` for descending. Sorting by name needs none.
pub(super) fn parse(sort: &str, catalogue: &Catalogue) -> Result<Vec<SortField>, QueryError> {
    if sort.is_empty() || sort == "name" {
        return Ok(Vec::new());
    }
    if sort.split(',').count() > MAX_SORT_FIELDS {
        return Err(QueryError::new(0, format!("Sort by at most {MAX_SORT_FIELDS} fields.")));
    }
    let field = |text: &str| {
        let text = fold(text);
        let source = source(text.strip_prefix('-').unwrap_or(&text), catalogue)?;
        Ok(SortField { source, is_descending: text.starts_with('-') })
    };
    sort.split(',').map(field).collect()
}

fn source(field: &str, catalogue: &Catalogue) -> Result<Source, QueryError> {
    let system = catalogue.system();
    let attributes = &system.attributes;
    let field = &Comparison::field_named(field, system);
    if !catalogue.shows_private_values() {
        system.check_public(field).map_err(|message| QueryError::new(0, message))?;
    }
    match (Field::named(field).map(|known| known.target), attributes.get_full(field)) {
        (_, Some((index, _, kind))) => Ok(Source::Attribute(index, *kind)),
        (Some(Target::Id), _) => Ok(Source::Id),
        (Some(Target::Name), _) => Ok(Source::Name),
        (Some(Target::Type), _) => Ok(Source::Type),
        (Some(Target::Set), _) => Ok(Source::Set),
        (Some(Target::Number), _) => Ok(Source::Number),
        (Some(Target::Release), _) => Ok(Source::Release),
        _ => {
            let sortable = FIELDS.iter().filter(|known| known.is_sortable()).map(|known| known.name);
            let nearest = nearest(field, sortable.chain(attributes.keys().map(String::as_str)));
            Err(QueryError::new(0, format!("Cards cannot be sorted by `{field}`.")).suggesting(nearest))
        }
    }
}

/// A mark such as `X` sorts as no value.
fn is_ranked(key: &Key, kind: AttributeKind) -> bool {
    kind != AttributeKind::Integer || matches!(key, Key::Integer(_))
}

/// Picks the printing by which a card sorts: its first release among the sets that the query asks for, or else
/// among all of its sets.
#[derive(Default)]
pub(super) struct Printings<'a> {
    /// For each set that the viewer can see, whether the query leaves it out, and its release.
    sets: HashMap<&'a str, (bool, Option<NaiveDate>)>,
}

impl<'a> Printings<'a> {
    pub(super) fn new(catalogue: &'a Catalogue, viewer: Viewer, asked_for: &[String]) -> Self {
        let visible = catalogue.sets().filter(|set| catalogue.shows_set(set, viewer));
        let is_left_out = |id: &str| asked_for.iter().all(|asked| asked != id);
        Self { sets: visible.map(|set| (set.id.as_str(), (is_left_out(&set.id), set.released_on))).collect() }
    }

    fn first_of<'b>(&self, printings: &'b [Printing]) -> Option<(&'b Printing, Option<NaiveDate>)> {
        let ranked =
            printings.iter().filter_map(|printing| Some((printing, *self.sets.get(printing.set.as_str())?)));
        ranked.min_by_key(|(_, rank)| *rank).map(|(printing, (_, day))| (printing, day))
    }
}

impl SortField {
    /// Whether it depends on the query and the viewer, and so has no ranks in the indexes.
    pub(super) fn is_of_printing(self) -> bool {
        matches!(self.source, Source::Set | Source::Number | Source::Release)
    }

    /// The rank of each of the system owner's cards, from the indexes.
    pub(super) fn ranks(self, catalogue: &Catalogue) -> Vec<u32> {
        let count = catalogue.owner_card_count();
        let mut ranks = match self.source {
            Source::Id => {
                let mut by_id: Vec<_> = catalogue.cards_of(None).collect();
                by_id.sort_unstable_by_key(|card| &catalogue.card(*card).id);
                let mut ranks = vec![0; count];
                by_id.into_iter().zip(0..).for_each(|(card, rank)| ranks[card.get()] = rank);
                ranks
            }
            Source::Name => {
                let names: Vec<_> =
                    catalogue.cards_of(None).map(|card| catalogue.folded_name(card)).collect();
                let namesakes = names.chunk_by(|left, right| left == right).zip(0..);
                namesakes.flat_map(|(names, rank)| names.iter().map(move |_| rank)).collect()
            }
            Source::Set | Source::Number | Source::Release => vec![0; count],
            Source::Type => catalogue.indexes().types().ranks(count, |_| true),
            Source::Attribute(index, kind) => {
                catalogue.indexes().attribute(index).ranks(count, |key| is_ranked(key, kind))
            }
        };
        if self.is_descending {
            ranks.iter_mut().filter(|rank| **rank != u32::MAX).for_each(|rank| *rank = u32::MAX - 1 - *rank);
        }
        ranks
    }

    /// What any one card sorts by. A list counts as its least item.
    pub(super) fn key(self, catalogue: &Catalogue, printings: &Printings, index: CardIndex) -> Option<Key> {
        let card = catalogue.card(index);
        let first = || printings.first_of(&card.printings);
        match self.source {
            Source::Id => Some(Key::Text(card.id.as_str().into())),
            Source::Name => Some(Key::Text(catalogue.folded_name(index).into())),
            Source::Type => Some(Key::text(&card.face.kind)),
            Source::Set => first().map(|(printing, _)| Key::Text(printing.set.as_str().into())),
            Source::Number => first()?.0.number.as_deref().map(Key::number),
            Source::Release => first()?.1.map(|day| Key::Integer(day.num_days_from_ce().into())),
            Source::Attribute(attribute, kind) => {
                let keys = Key::of_attribute(card, catalogue.system(), attribute);
                keys.into_iter().filter(|key| is_ranked(key, kind)).min()
            }
        }
    }

    pub(super) fn compare(self, left: &Option<Key>, right: &Option<Key>) -> Ordering {
        match (left, right) {
            (Some(left), Some(right)) if self.is_descending => right.cmp(left),
            (Some(left), Some(right)) => left.cmp(right),
            _ => left.is_none().cmp(&right.is_none()),
        }
    }
}
