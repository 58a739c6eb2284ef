//! Which cards a format allows: in one deck, or in some deck.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::NaiveDate;

use super::card_rules::CardRules;
use super::compiled::Compiled;
use super::constraint::{Constraint, Effect, Grouping, Sum, Test};
use super::evaluation::Evaluation;
use super::{DeckList, Judge};
use crate::catalogue::{CardIndex, CardSet, Catalogue};
use crate::query::{Found, Search, SearchError};

impl Judge<'_> {
    /// Searches the cards of the pool that no `forbid` would bar from a list. Each is tried in `zone`
    /// or else its default zone, against the rules, anchors and amounts of the list as it is.
    ///
    /// ```
    /// use quarterdeck_cards::catalogue::Viewer;
    /// use quarterdeck_cards::example;
    /// use quarterdeck_cards::query::Search;
    ///
    /// let snapshot = example::snapshot();
    /// let judge = snapshot.judge("standard", Viewer::Stranger, "2026-06-15".parse()?).ok_or("no such format")?;
    /// let units = Search { query: "type:unit", limit: 10, ..Search::default() };
    /// assert_eq!(judge.candidates(&example::list(&[]), None, &units)?.total, 4);
    /// // The Admiral's own rule bars the Gull.
    /// assert_eq!(judge.candidates(&example::list(&[("admiral", 1)]), None, &units)?.total, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn candidates(
        &self,
        list: &DeckList,
        zone: Option<usize>,
        search: &Search,
    ) -> Result<Found, SearchError> {
        self.snapshot.search_among(search, Some(&self.candidate_cards(list, zone)), self.date)
    }

    /// All the cards that [`Self::candidates`] searches.
    pub fn candidate_cards(&self, list: &DeckList, zone: Option<usize>) -> CardSet {
        self.compiled().map(|compiled| self.unbarred_cards(compiled, list, zone)).unwrap_or_default()
    }

    /// The system's types of which there is a candidate.
    pub fn candidate_types(&self, list: &DeckList, zone: Option<usize>) -> Vec<String> {
        let catalogue = self.catalogue();
        let candidates = self.candidate_cards(list, zone);
        let types = catalogue.system().types.keys();
        types.filter(|kind| !catalogue.of_type_among(kind, &candidates).is_empty()).cloned().collect()
    }

    fn unbarred_cards(&self, compiled: &Compiled, list: &DeckList, zone: Option<usize>) -> CardSet {
        let catalogue = self.catalogue();
        let lines = self.resolve(list).lines;
        let deck = Evaluation::new(compiled, catalogue, &lines);
        let mut by_code = BTreeMap::<&str, Vec<&Constraint>>::new();
        for forbid in deck
            .in_force(self.date)
            .filter(|rule| rule.is_forbid() && rule.is_binding() && deck.applies(rule))
        {
            by_code.entry(&forbid.rule.code).or_default().push(forbid);
        }
        let mut by_zone = self.pool_by_zone(compiled, zone);
        for (code, forbids) in by_code {
            let open = deck.allowances(code, self.date).filter(|(_, max)| max.is_none_or(|max| max >= 1));
            let allowances: Vec<_> = open.map(|(allowance, _)| allowance).collect();
            for (zone, cards) in by_zone.iter_mut().enumerate().filter(|(_, cards)| !cards.is_empty()) {
                let mut barred = CardSet::default();
                for forbid in &forbids {
                    barred.union_with(&deck.matcher.select_cards(&forbid.of, cards, zone));
                }
                for allowance in &allowances {
                    barred.difference_with(&deck.matcher.select_cards(&allowance.of, &barred, zone));
                }
                cards.difference_with(&barred);
            }
        }
        let mut candidates = catalogue.no_cards();
        by_zone.iter().for_each(|cards| candidates.union_with(cards));
        candidates
    }

    /// For each zone, the cards of the pool that are tried in it.
    fn pool_by_zone(&self, compiled: &Compiled, only: Option<usize>) -> Vec<CardSet> {
        let catalogue = self.catalogue();
        let is_visible = |card: &CardIndex| catalogue.is_visible(*card, self.viewer);
        let mut by_zone = compiled.official_by_default_zone(catalogue).to_vec();
        for card in compiled.added_cards(catalogue).filter(is_visible) {
            by_zone[catalogue.zones_of(card)[0]].insert(card);
        }
        if compiled.bars_spoilers {
            let spoilers = catalogue.spoilers(self.date);
            by_zone.iter_mut().for_each(|cards| cards.difference_with(&spoilers));
        }
        if let Some(zone) = only {
            let pool = by_zone.iter().flat_map(CardSet::iter);
            let fitting = pool.filter(|card| catalogue.zones_of(*card).contains(&zone)).collect();
            by_zone.fill(CardSet::default());
            by_zone[zone] = fitting;
        }
        by_zone
    }
}

impl Compiled {
    /// Whether a card is in the pool, and in some zone escapes every rule that bars it from all decks.
    /// `on_fan_cards` may hold further allowances.
    pub(crate) fn allows(
        &self,
        card: CardIndex,
        catalogue: &Catalogue,
        date: NaiveDate,
        on_fan_cards: &[Arc<CardRules>],
    ) -> bool {
        let is_barred = |zone: &usize| {
            self.in_force(date).any(|rule| self.always_bars(rule, catalogue, card, *zone, date, on_fan_cards))
        };
        self.in_pool(catalogue, card, date) && !catalogue.zones_of(card).iter().all(is_barred)
    }

    fn always_bars(
        &self,
        constraint: &Constraint,
        catalogue: &Catalogue,
        card: CardIndex,
        zone: usize,
        date: NaiveDate,
        on_fan_cards: &[Arc<CardRules>],
    ) -> bool {
        let is_met_by_card =
            |test: &Test| matches!(test, Test::Holds(of) if of.decide(catalogue, card, zone) == Some(true));
        let always_applies = || {
            constraint.is_binding()
                && constraint.anchors == 0
                && constraint.guard.unless.is_none()
                && constraint.of.decide(catalogue, card, zone) == Some(true)
                && constraint.guard.when.iter().all(is_met_by_card)
        };
        match &constraint.effect {
            Effect::Limit(limit) if limit.counts_copies() && !matches!(limit.grouping, Grouping::Per(_)) => {
                let max =
                    limit.own_max(catalogue, card).or_else(|| limit.max.as_ref().and_then(Sum::as_constant));
                (max.is_some_and(|max| max < 1) || limit.one_of.as_deref() == Some(&[0])) && always_applies()
            }
            Effect::Forbid if always_applies() => {
                let may_exempt = |allowance: &Constraint| {
                    let Effect::Allow(max) = &allowance.effect else { return false };
                    allowance.rule.code == constraint.rule.code
                        && allowance.rule.is_in_force(date)
                        && max.as_ref().and_then(Sum::as_constant).is_none_or(|max| max >= 1)
                        && allowance.of.decide(catalogue, card, zone) != Some(false)
                };
                let of_fans = on_fan_cards.iter().flat_map(|rules| &rules.constraints);
                !self
                    .constraints
                    .iter()
                    .chain(self.allowances_on_cards(catalogue))
                    .chain(of_fans)
                    .any(may_exempt)
            }
            _ => false,
        }
    }
}
