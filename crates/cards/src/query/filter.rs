//! A query as one user asks it, which reveals nothing that is private to another.

use chrono::NaiveDate;

use super::parse::{Usage, parse_search};
use super::{Context, MAX_FORMATS, MAX_WORDS, Query, QueryError, full_id};
use crate::catalogue::{CardIndex, CardSet, Catalogue, Key, Viewer};

pub(crate) struct Filter<'a> {
    query: Query,
    catalogue: &'a Catalogue,
    viewer: Viewer<'a>,
    legal: Vec<(String, CardSet)>,
}

impl<'a> Filter<'a> {
    /// `allowed_in` gives the cards that a format allows, if the viewer can see that format.
    pub(crate) fn new(
        text: &str,
        catalogue: &'a Catalogue,
        viewer: Viewer<'a>,
        today: NaiveDate,
        allowed_in: impl Fn(&str) -> Option<CardSet>,
    ) -> Result<Self, QueryError> {
        let usage = Usage::Search { today, sees_private: catalogue.shows_private_values() };
        let (mut query, foreign) = parse_search(text, catalogue.system(), usage)?;
        if query.words() > MAX_WORDS {
            return Err(QueryError::new(0, format!("A search has at most {MAX_WORDS} words.")));
        }
        // Where some card holds such a term as text, that is what was meant.
        let context = Context::new(catalogue, None);
        let finds_nothing = |term: &Query| context.matches(term).is_disjoint(catalogue.official());
        if let Some(term) = foreign.into_iter().find(|term| finds_nothing(&term.as_text)) {
            return Err(term.error);
        }
        query.forgive_punctuation();
        query.forget_sets(&|id| catalogue.set(id).is_some() && catalogue.visible_set(id, viewer).is_none());

        let mut formats: Vec<(String, usize)> = Vec::new();
        query.each_test(true, &mut |test, _| {
            if let Query::Legal { format, position } = test
                && formats.iter().all(|(known, _)| known != format)
            {
                formats.push((format.clone(), *position));
            }
        });
        if let Some((_, position)) = formats.get(MAX_FORMATS) {
            return Err(QueryError::new(*position, format!("A search names at most {MAX_FORMATS} formats.")));
        }
        let legal = formats.into_iter().map(|(format, position)| match allowed_in(&format) {
            Some(allowed) => Ok((format, allowed)),
            None => Err(QueryError::new(position, format!("The system has no format `{format}`."))),
        });
        Ok(Self { query, catalogue, viewer, legal: legal.collect::<Result<_, _>>()? })
    }

    /// The sets that the query asks for.
    pub(super) fn sets(&self) -> Vec<String> {
        let mut sets = Vec::new();
        self.query.each_test(true, &mut |test, is_positive| match test {
            Query::Set(Key::Text(set)) if is_positive => sets.push(set.to_string()),
            _ => {}
        });
        sets
    }

    /// Whether a card matches when it is in one zone of a deck.
    pub(crate) fn matches(&self, card: CardIndex, zone: usize) -> bool {
        self.context(Some(zone)).test(&self.query, card)
    }

    /// Fan cards and withdrawn ones appear only where the query asks for them by id, set or format.
    pub(super) fn in_catalogue(&self) -> CardSet {
        let context = self.context(None);
        let mut cards = context.matches(&self.query);
        cards.intersect_with(self.catalogue.official());
        let mut others = self.asked_for();
        others.difference_with(self.catalogue.official());
        let visible = others.iter().filter(|card| self.catalogue.is_visible(*card, self.viewer));
        cards.extend(visible.filter(|card| context.test(&self.query, *card)));
        cards
    }

    /// Those of some cards that match, fan cards included.
    pub(super) fn among(&self, given: &CardSet) -> CardSet {
        let context = self.context(None);
        let mut cards = context.matches(&self.query);
        cards.intersect_with(given);
        let fan_cards = given.iter().rev().take_while(|card| self.catalogue.is_fan_card(*card));
        cards.extend(fan_cards.filter(|card| context.test(&self.query, *card)));
        cards
    }

    fn asked_for(&self) -> CardSet {
        let catalogue = self.catalogue;
        let mut cards = CardSet::default();
        self.query.each_test(true, &mut |test, is_positive| match test {
            _ if !is_positive => {}
            Query::Id(id) => cards.extend(catalogue.index_of(full_id(catalogue.id(), id).as_str())),
            Query::Set(Key::Text(set)) => cards.extend(catalogue.in_set(set)),
            Query::Legal { format, .. } => {
                let named = self.legal.iter().filter(|(id, _)| id == format);
                named.for_each(|(_, allowed)| cards.union_with(allowed));
            }
            _ => {}
        });
        cards
    }

    fn context(&self, zone: Option<usize>) -> Context<'_> {
        Context { legal: &self.legal, viewer: self.viewer, ..Context::new(self.catalogue, zone) }
    }
}
