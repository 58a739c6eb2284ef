//! A query as one user asks it, which reveals nothing that is private to another.

use super::{Context, MAX_FORMATS, MAX_WORDS, Query, QueryError, Usage, parse};
use crate::catalogue::{CardSet, Catalogue};

pub(crate) struct Filter<'a> {
    query: Query,
    catalogue: &'a Catalogue,
    viewer: Option<&'a str>,
    legal: Vec<(String, CardSet)>,
}

impl<'a> Filter<'a> {
    /// `allowed_in` gives the cards that a format allows, if the viewer can see that format.
    pub(crate) fn new(
        text: &str,
        catalogue: &'a Catalogue,
        viewer: Option<&'a str>,
        allowed_in: impl Fn(&str) -> Option<CardSet>,
    ) -> Result<Self, QueryError> {
        let mut query = parse(text, catalogue.system(), Usage::Search)?;
        if query.words() > MAX_WORDS {
            return Err(QueryError::new(0, format!("A search has at most {MAX_WORDS} words.")));
        }
        query.forget_sets(&|id| catalogue.set(id).is_some_and(|set| !set.is_visible_to(viewer)));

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

    /// The cards that match when they are in one zone of a deck.
    pub(crate) fn in_zone(&self, zone: usize) -> CardSet {
        self.context(Some(zone)).matches(&self.query)
    }

    /// Fan cards and withdrawn ones appear only where the query asks for them by id, set or format.
    pub(super) fn in_catalogue(&self) -> CardSet {
        let (context, official) = (self.context(None), self.catalogue.official());
        let mut asked_for = Vec::new();
        self.query.each_test(true, &mut |test, positive| {
            if positive && matches!(test, Query::Id(_) | Query::Set(_) | Query::Legal { .. }) {
                asked_for.push(test.clone());
            }
        });
        let mut cards = official.clone();
        if !asked_for.is_empty() {
            let asked_for = context.matches(&Query::Any(asked_for));
            cards.extend(
                asked_for.difference(official).filter(|card| self.catalogue.is_visible(*card, self.viewer)),
            );
        }
        cards.intersect_with(&context.matches(&self.query));
        cards
    }

    fn context(&self, zone: Option<usize>) -> Context<'_> {
        Context { catalogue: self.catalogue, zone, legal: &self.legal }
    }
}
