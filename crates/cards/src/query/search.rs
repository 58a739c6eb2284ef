//! A search: a query, an order and one page of the result.

use std::cmp::Ordering;

use chrono::NaiveDate;

use super::sort::{self, MAX_SORT_FIELDS, Printings, SortField};
use super::{Context, Filter, MAX_SEARCH_LENGTH, Prose, Query, QueryError};
use crate::catalogue::{CardIndex, CardSet, Catalogue, Key, Viewer};
use crate::text::{fold, identity};

/// What to look for.
///
/// ```
/// use quarterdeck_cards::query::Search;
///
/// let snapshot = quarterdeck_cards::example::snapshot();
/// let search = Search { query: "faction:reef|deep and cost>=2", sort: "-cost", limit: 10, ..Search::default() };
/// let found = snapshot.search(&search, "2026-06-15".parse()?)?;
/// let names: Vec<_> = found.cards.iter().map(|card| &snapshot.catalogue().card(*card).face.name).collect();
/// assert_eq!(names, ["Kraken", "Eel"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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

/// What decides the order of the results.
struct Order {
    fields: Vec<SortField>,
    /// These come first.
    namesakes: CardSet,
    /// Those that the query asks for.
    sets: Vec<String>,
}

impl Search<'_> {
    /// `legal` gives the cards that a format allows, if the viewer can see that format. With `among`, only
    /// those cards are searched.
    pub(crate) fn run(
        &self,
        catalogue: &Catalogue,
        among: Option<&CardSet>,
        today: NaiveDate,
        legal: impl Fn(&str) -> Option<CardSet>,
    ) -> Result<Found, SearchError> {
        let fields = sort::parse(self.sort, catalogue).map_err(SearchError::Sort)?;
        let filter = Filter::new(self.query, catalogue, self.viewer, today, legal);
        let sets = filter.as_ref().map(Filter::sets).unwrap_or_default();
        let namesakes = self.namesakes(catalogue, filter.is_ok());
        let mut named: Vec<_> = namesakes.iter().filter(|card| catalogue.is_official(*card)).collect();
        if let Some(among) = among {
            let name = fold(self.query);
            let fan_cards = among.iter().rev().take_while(|card| catalogue.is_fan_card(*card));
            named.extend(fan_cards.filter(|card| catalogue.folded_name(*card) == name));
        }
        let mut cards = match (filter, among) {
            (Ok(filter), None) => filter.in_catalogue(),
            (Ok(filter), Some(among)) => filter.among(among),
            // A pasted name need not be a valid query.
            (Err(_), _) if !named.is_empty() => catalogue.no_cards(),
            (Err(error), _) => return Err(error.into()),
        };
        cards.extend(named.into_iter().filter(|card| among.is_none_or(|among| among.contains(*card))));
        if cards.is_empty() && !self.query.contains([':', '=', '<', '>']) {
            let searched = among.unwrap_or(catalogue.official());
            let name = fold(self.query);
            cards.extend(
                searched
                    .iter()
                    .filter(|card| is_same_but_for_punctuation(catalogue.folded_name(*card), &name)),
            );
        }
        Ok(self.page(catalogue, &cards, &Order { fields, namesakes, sets }))
    }

    /// The system owner's cards whose name is the whole query, but for punctuation.
    fn namesakes(&self, catalogue: &Catalogue, is_valid: bool) -> CardSet {
        let is_syntax =
            if is_valid { self.query.contains([':', '=', '<', '>']) } else { self.query.contains('"') };
        if is_syntax || self.query.is_empty() || self.query.chars().nth(MAX_SEARCH_LENGTH).is_some() {
            return catalogue.named(self.query).collect();
        }
        let mut name = Query::Is(Prose::Name, fold(self.query));
        name.forgive_punctuation();
        Context::new(catalogue, None).matches(&name)
    }

    /// Cards whose name is the query come first, and ties go by name.
    fn page(&self, catalogue: &Catalogue, cards: &CardSet, order: &Order) -> Found {
        let has_fan_cards =
            cards.iter().next_back().max(self.after).is_some_and(|card| catalogue.is_fan_card(card));
        let mut page = if has_fan_cards || order.fields.iter().any(|field| field.is_of_printing()) {
            self.first_by_keys(catalogue, cards, order)
        } else {
            self.first_by_ranks(catalogue, cards, order)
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
    fn first_by_ranks(&self, catalogue: &Catalogue, cards: &CardSet, order: &Order) -> Vec<CardIndex> {
        let Order { fields, namesakes, .. } = order;
        if fields.is_empty() && namesakes.is_empty() {
            return cards.iter().skip_while(|card| Some(*card) <= self.after).take(self.wanted()).collect();
        }
        let exact_name = identity(self.query);
        let ranks: Vec<_> = fields.iter().map(|field| field.ranks(catalogue)).collect();
        let key = |card: CardIndex| {
            let ranks: [u32; MAX_SORT_FIELDS] =
                std::array::from_fn(|field| ranks.get(field).map_or(0, |ranks| ranks[card.get()]));
            let is_named = namesakes.contains(card);
            (closeness(is_named, || catalogue.identity(card) == exact_name), ranks, card)
        };
        let keys = self.first_after(cards.iter().map(key), self.after.map(key), Ord::cmp);
        keys.into_iter().map(|(.., card)| card).collect()
    }

    /// Orders cards of several layers, or by their printings, by comparing their values.
    fn first_by_keys(&self, catalogue: &Catalogue, cards: &CardSet, order: &Order) -> Vec<CardIndex> {
        type Keys = (u8, Vec<Option<Key>>, CardIndex);
        let Order { fields, namesakes, sets } = order;
        let printings = match fields.iter().any(|field| field.is_of_printing()) {
            true => Printings::new(catalogue, self.viewer, sets),
            false => Printings::default(),
        };
        let name = fold(self.query);
        let exact_name = identity(self.query);
        let key = |card: CardIndex| -> Keys {
            let values = fields.iter().map(|field| field.key(catalogue, &printings, card)).collect();
            let is_named = namesakes.contains(card) || catalogue.folded_name(card) == name;
            (closeness(is_named, || catalogue.identity(card) == exact_name), values, card)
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

/// 0 for the card that the query names, 1 for one whose name differs only in accents or punctuation, and 2 for any other.
fn closeness(is_named: bool, has_same_accents: impl FnOnce() -> bool) -> u8 {
    if is_named { u8::from(!has_same_accents()) } else { 2 }
}

/// `smugglers lugger` names Smuggler's Lugger.
fn is_same_but_for_punctuation(name: &str, typed: &str) -> bool {
    let is_letter = |letter: &char| letter.is_alphanumeric();
    name.chars().filter(is_letter).eq(typed.chars().filter(is_letter))
        && typed.contains(char::is_alphanumeric)
}
