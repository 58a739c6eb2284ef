//! A search: a query, an order and one page of the result.

use std::cmp::Ordering;

use super::sort::{self, MAX_SORT_FIELDS, SortField};
use super::{Filter, QueryError};
use crate::catalogue::{CardIndex, CardSet, Catalogue, Key, Viewer};
use crate::text::fold;

/// What to look for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Search<'a> {
    pub query: &'a str,
    /// Fields separated by commas, each with `-` for descending. Ties, and an empty sort, go by name.
    pub sort: &'a str,
    /// The last card of the page before.
    pub after: Option<CardIndex>,
    pub limit: usize,
    pub viewer: Viewer<'a>,
}

/// One page of a search.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub cards: Vec<CardIndex>,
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

impl Search<'_> {
    /// `legal` gives the cards that a format allows, if the viewer can see that format.
    pub(crate) fn run(
        &self,
        catalogue: &Catalogue,
        legal: impl Fn(&str) -> Option<CardSet>,
    ) -> Result<Found, SearchError> {
        let fields = sort::parse(self.sort, catalogue).map_err(SearchError::Sort)?;
        let exact = catalogue.named(self.query).filter(|card| catalogue.is_official(*card));
        let mut cards = match Filter::new(self.query, catalogue, self.viewer, legal) {
            Ok(filter) => filter.in_catalogue(),
            // A pasted name need not be a valid query.
            Err(_) if exact.clone().next().is_some() => catalogue.no_cards(),
            Err(error) => return Err(error.into()),
        };
        cards.extend(exact);
        Ok(self.page(catalogue, &cards, &fields))
    }

    /// Cards whose name is the query come first, and ties go by name.
    fn page(&self, catalogue: &Catalogue, cards: &CardSet, fields: &[SortField]) -> Found {
        let has_fan_cards =
            cards.iter().next_back().max(self.after).is_some_and(|card| catalogue.is_fan_card(card));
        let mut page = if has_fan_cards {
            self.first_by_keys(catalogue, cards, fields)
        } else {
            self.first_by_ranks(catalogue, cards, fields)
        };
        let has_more = page.len() > self.limit;
        page.truncate(self.limit);
        Found { cards: page, total: cards.len(), has_more }
    }

    /// One more than a page, to learn whether there is another.
    fn wanted(&self) -> usize {
        self.limit.saturating_add(1)
    }

    /// Orders the system owner's cards, whose indexes are in order of name already.
    fn first_by_ranks(&self, catalogue: &Catalogue, cards: &CardSet, fields: &[SortField]) -> Vec<CardIndex> {
        let namesakes: CardSet = catalogue.named(self.query).collect();
        if fields.is_empty() && namesakes.is_empty() {
            return cards.iter().skip_while(|card| Some(*card) <= self.after).take(self.wanted()).collect();
        }
        let ranks: Vec<_> = fields.iter().map(|field| field.ranks(catalogue)).collect();
        let key = |card: CardIndex| {
            let ranks: [u32; MAX_SORT_FIELDS] =
                std::array::from_fn(|field| ranks.get(field).map_or(0, |ranks| ranks[card.get()]));
            (!namesakes.contains(card), ranks, card)
        };
        let keys = self.first_after(cards.iter().map(key), self.after.map(key), Ord::cmp);
        keys.into_iter().map(|(.., card)| card).collect()
    }

    /// Orders cards of several layers, by comparing their values.
    fn first_by_keys(&self, catalogue: &Catalogue, cards: &CardSet, fields: &[SortField]) -> Vec<CardIndex> {
        type Keys = (bool, Vec<Option<Key>>, CardIndex);
        let name = fold(self.query);
        let key = |card: CardIndex| -> Keys {
            let values = fields.iter().map(|field| field.key(catalogue, card)).collect();
            (catalogue.folded_name(card) != name, values, card)
        };
        let compare = |left: &Keys, right: &Keys| {
            let values = fields.iter().zip(left.1.iter().zip(&right.1));
            let by_fields = values.map(|(field, (left, right))| field.compare(left, right));
            by_fields
                .fold(left.0.cmp(&right.0), Ordering::then)
                .then_with(|| catalogue.compare(left.2, right.2))
        };
        let keys = self.first_after(cards.iter().map(key), self.after.map(key), compare);
        keys.into_iter().map(|(.., card)| card).collect()
    }

    /// The least keys that come after the cursor, in order.
    fn first_after<K>(
        &self,
        keys: impl Iterator<Item = K>,
        cursor: Option<K>,
        compare: impl Fn(&K, &K) -> Ordering,
    ) -> Vec<K> {
        let mut keys: Vec<_> =
            keys.filter(|key| cursor.as_ref().is_none_or(|cursor| compare(key, cursor).is_gt())).collect();
        if keys.len() > self.wanted() {
            keys.select_nth_unstable_by(self.wanted(), &compare);
            keys.truncate(self.wanted());
        }
        keys.sort_unstable_by(compare);
        keys
    }
}
