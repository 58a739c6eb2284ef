//! A search: a query, an order and one page of the result.

use std::ops::Range;

use super::fields::{FIELDS, Target};
use super::{Filter, QueryError};
use crate::catalogue::{AttributeKind, CardSet, Catalogue, Key};
use crate::text::{fold, nearest};

/// What to look for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Search<'a> {
    pub query: &'a str,
    /// Fields separated by commas, each with `-` for descending. Ties, and an empty sort, go by name.
    pub sort: &'a str,
    /// The position of the last card of the page before.
    pub after: Option<usize>,
    pub limit: usize,
    pub viewer: Option<&'a str>,
}

/// One page of a search.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub positions: Vec<usize>,
    pub total: usize,
    pub has_more: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    Sort(QueryError),
}

const MAX_SORT_FIELDS: usize = 3;

impl Search<'_> {
    /// `legal` gives the cards that a format allows, if the viewer can see that format.
    pub(crate) fn run(
        &self,
        catalogue: &Catalogue,
        legal: impl Fn(&str) -> Option<CardSet>,
    ) -> Result<Found, SearchError> {
        let ranks = sort_ranks(self.sort, catalogue).map_err(SearchError::Sort)?;
        let namesakes = catalogue.named(self.query);
        let exact = || namesakes.clone().filter(|position| catalogue.is_official(*position));
        let mut cards = match Filter::new(self.query, catalogue, self.viewer, legal) {
            Ok(filter) => filter.in_catalogue(),
            // A pasted name need not be a valid query.
            Err(_) if exact().next().is_some() => catalogue.no_cards(),
            Err(error) => return Err(error.into()),
        };
        cards.extend(exact());
        Ok(self.page(&cards, &namesakes, &ranks))
    }

    fn page(&self, cards: &CardSet, namesakes: &Range<usize>, ranks: &[Vec<u32>]) -> Found {
        let key = |position: usize| {
            let ranks: [u32; MAX_SORT_FIELDS] =
                std::array::from_fn(|field| ranks.get(field).map_or(0, |ranks| ranks[position]));
            (!namesakes.contains(&position), ranks, position)
        };
        let total = cards.count_ones(..);
        if self.after.is_some_and(|after| after >= cards.len()) {
            return Found { positions: Vec::new(), total, has_more: false };
        }
        let cursor = self.after.map(key);
        let wanted = self.limit.saturating_add(1);
        let mut positions: Vec<usize> = if ranks.is_empty() && namesakes.is_empty() {
            // Positions are in order of name already.
            cards.ones().skip_while(|position| Some(*position) <= self.after).take(wanted).collect()
        } else {
            let mut keys: Vec<_> = cards.ones().map(key).filter(|key| Some(*key) > cursor).collect();
            if keys.len() > wanted {
                keys.select_nth_unstable(wanted);
                keys.truncate(wanted);
            }
            keys.sort_unstable();
            keys.into_iter().map(|(_, _, position)| position).collect()
        };
        let has_more = positions.len() > self.limit;
        positions.truncate(self.limit);
        Found { positions, total, has_more }
    }
}

/// For each sort field, every card's rank. Cards with no value come last in either direction.
fn sort_ranks(sort: &str, catalogue: &Catalogue) -> Result<Vec<Vec<u32>>, QueryError> {
    if sort.is_empty() || sort == "name" {
        return Ok(Vec::new());
    }
    if sort.split(',').count() > MAX_SORT_FIELDS {
        return Err(QueryError::new(0, format!("Sort by at most {MAX_SORT_FIELDS} fields.")));
    }
    let directed = |field: &str| {
        let field = fold(field);
        let mut ranks = ascending_ranks(field.strip_prefix('-').unwrap_or(&field), catalogue)?;
        if field.starts_with('-') {
            ranks.iter_mut().filter(|rank| **rank != u32::MAX).for_each(|rank| *rank = u32::MAX - 1 - *rank);
        }
        Ok(ranks)
    };
    sort.split(',').map(directed).collect()
}

fn ascending_ranks(field: &str, catalogue: &Catalogue) -> Result<Vec<u32>, QueryError> {
    let (cards, attributes, index) = (catalogue.cards(), &catalogue.system().attributes, catalogue.index());
    match (
        FIELDS.iter().find(|known| known.name == field).map(|known| known.target),
        attributes.get_full(field),
    ) {
        (Some(Target::Name), _) => {
            Ok((0..cards.len()).map(|card| catalogue.first_namesake(card) as u32).collect())
        }
        (Some(Target::Type), _) => Ok(index.types.ranks(cards.len(), |_| true)),
        (Some(Target::Id), _) => {
            let mut by_id: Vec<usize> = (0..cards.len()).collect();
            by_id.sort_unstable_by_key(|position| &cards[*position].id);
            let mut ranks = vec![0; cards.len()];
            by_id.into_iter().zip(0..).for_each(|(position, rank)| ranks[position] = rank);
            Ok(ranks)
        }
        (_, Some((column, _, kind))) => {
            let is_no_mark = |key: &Key| *kind != AttributeKind::Integer || matches!(key, Key::Integer(_));
            Ok(index.attributes[column].ranks(cards.len(), is_no_mark))
        }
        _ => {
            let sortable = FIELDS.iter().filter(|known| known.sortable).map(|known| known.name);
            let nearest = nearest(field, sortable.chain(attributes.keys().map(String::as_str)));
            Err(QueryError::new(0, format!("Cards cannot be sorted by `{field}`.")).suggesting(nearest))
        }
    }
}
