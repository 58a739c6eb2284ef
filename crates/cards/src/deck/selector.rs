//! A rule's query, and how it is matched against the lines of a deck or against the whole catalogue.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;

use super::Line;
use crate::catalogue::{CardIndex, CardSet, Catalogue, SetId};
use crate::query::{Context, Query, Relation};

/// Some of a list of lines, by their places in it.
pub(crate) type LineSet = FixedBitSet;

/// Up to this many lines, a card's own rules test each card and build no set.
const MOST_LINES_TESTED_SINGLY: usize = 128;

/// A query, split into the parts that depend on the deck's anchors and those that do not.
#[derive(Debug)]
pub(crate) enum Selector {
    Every,
    Fixed(Fixed),
    /// `anchor` is an index into the format's.
    Related {
        anchor: usize,
        relation: Relation,
    },
    All(Vec<Selector>),
    Any(Vec<Selector>),
    Not(Box<Selector>),
}

/// A query without anchors.
#[derive(Debug)]
pub(crate) struct Fixed {
    query: Query,
    /// The format's fan sets.
    open_sets: Arc<[SetId]>,
    /// The system owner's matching cards, found on first use: one set, or one for each zone if the zone
    /// matters. `None` for a card's own rules, which are too many to keep sets for.
    by_zone: Option<OnceLock<Vec<CardSet>>>,
}

impl Fixed {
    pub(super) fn new(query: Query, open_sets: &Arc<[SetId]>, keeps_sets: bool) -> Self {
        Self { query, open_sets: Arc::clone(open_sets), by_zone: keeps_sets.then(OnceLock::new) }
    }

    fn find_by_zone(&self, catalogue: &Catalogue) -> Vec<CardSet> {
        let zones = if self.query.mentions_zone() { catalogue.system().zones.len().max(1) } else { 1 };
        (0..zones).map(|zone| Context::new(catalogue, Some(zone)).matches(&self.query)).collect()
    }

    fn kept_sets(&self, catalogue: &Catalogue) -> Option<&[CardSet]> {
        Some(self.by_zone.as_ref()?.get_or_init(|| self.find_by_zone(catalogue)))
    }

    /// Fan cards are in no set, since their indexes change while a compiled format lasts.
    fn test(&self, sets: Option<&[CardSet]>, catalogue: &Catalogue, card: CardIndex, zone: usize) -> bool {
        match sets {
            Some(sets) if !catalogue.is_fan_card(card) => sets.get(zone).unwrap_or(&sets[0]).contains(card),
            _ => Context { open_sets: &self.open_sets, ..Context::new(catalogue, Some(zone)) }
                .test(&self.query, card),
        }
    }

    fn lines(&self, &Matcher { catalogue, lines, has_fan_cards, .. }: &Matcher) -> LineSet {
        let is_worth_sets = self.by_zone.is_none() && lines.len() > MOST_LINES_TESTED_SINGLY;
        let found = is_worth_sets.then(|| self.find_by_zone(catalogue));
        let sets = self.kept_sets(catalogue).or(found.as_deref());
        match sets.filter(|_| !has_fan_cards) {
            Some([set]) => lines_where(lines, |line| set.contains(line.card)),
            Some(sets) => lines_where(lines, |line| sets[line.zone].contains(line.card)),
            None => lines_where(lines, |line| self.test(sets, catalogue, line.card, line.zone)),
        }
    }

    fn owner_cards(&self, catalogue: &Catalogue, zone: usize) -> CardSet {
        match self.kept_sets(catalogue) {
            Some(sets) => sets.get(zone).unwrap_or(&sets[0]).clone(),
            None => Context::new(catalogue, Some(zone)).matches(&self.query),
        }
    }
}

impl Selector {
    /// Whether one card in one zone matches; `None` where that depends on the deck's anchors.
    pub(crate) fn decide(&self, catalogue: &Catalogue, card: CardIndex, zone: usize) -> Option<bool> {
        // Three-valued logic: one part that is `decisive` settles it, whatever the unknown parts are.
        let combine = |parts: &[Self], decisive: bool| {
            let mut outcome = Some(!decisive);
            for part in parts {
                match part.decide(catalogue, card, zone) {
                    Some(known) if known == decisive => return Some(decisive),
                    Some(_) => {}
                    None => outcome = None,
                }
            }
            outcome
        };
        match self {
            Self::Every => Some(true),
            Self::Fixed(fixed) => Some(fixed.test(fixed.kept_sets(catalogue), catalogue, card, zone)),
            Self::Related { .. } => None,
            Self::All(parts) => combine(parts, false),
            Self::Any(parts) => combine(parts, true),
            Self::Not(inner) => inner.decide(catalogue, card, zone).map(|matches| !matches),
        }
    }
}

fn lines_where(lines: &[Line], is_wanted: impl Fn(&Line) -> bool) -> LineSet {
    let block = |lines: &[Line]| lines.iter().rfold(0, |bits, line| bits << 1 | usize::from(is_wanted(line)));
    LineSet::with_capacity_and_blocks(lines.len(), lines.chunks(usize::BITS as usize).map(block))
}

/// Matches selectors against some lines, given the cards of each anchor.
#[derive(Debug)]
pub(crate) struct Matcher<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) lines: &'a [Line],
    /// Without any, the sets that a format keeps of the system owner's cards answer for every line.
    pub(super) has_fan_cards: bool,
    /// In the order of the format's anchors.
    pub(crate) anchors: Vec<Vec<CardIndex>>,
    /// Many rules repeat one anchor term, so each is worked out once.
    related: RefCell<Vec<((usize, Relation), LineSet)>>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(catalogue: &'a Catalogue, lines: &'a [Line], anchors: Vec<Vec<CardIndex>>) -> Self {
        let last_card = lines.iter().map(|line| line.card).max();
        let has_fan_cards = last_card.is_some_and(|card| catalogue.is_fan_card(card));
        Self { catalogue, lines, has_fan_cards, anchors, related: RefCell::default() }
    }

    pub(crate) fn select(&self, selector: &Selector) -> LineSet {
        match selector {
            Selector::Every => lines_where(self.lines, |_| true),
            Selector::Fixed(fixed) => fixed.lines(self),
            Selector::Related { anchor, relation } => self.select_related(*anchor, *relation),
            Selector::All(parts) => {
                let mut common = self.select(parts.first().unwrap_or(&Selector::Every));
                for part in parts.iter().skip(1) {
                    if !common.is_clear() {
                        common.intersect_with(&self.select(part));
                    }
                }
                common
            }
            Selector::Any(parts) => {
                let mut any = LineSet::with_capacity(self.lines.len());
                parts.iter().for_each(|part| any.union_with(&self.select(part)));
                any
            }
            Selector::Not(inner) => {
                let mut others = self.select(inner);
                others.toggle_range(..);
                others
            }
        }
    }

    fn select_related(&self, anchor: usize, relation: Relation) -> LineSet {
        let mut known = self.related.borrow_mut();
        let place =
            known.binary_search_by_key(&(anchor, relation), |(key, _)| *key).unwrap_or_else(|place| {
                let values = relation.anchor_values(self.catalogue, &self.anchors[anchor]);
                let lines =
                    lines_where(self.lines, |line| relation.holds(self.catalogue, line.card, &values));
                known.insert(place, ((anchor, relation), lines));
                place
            });
        known[place].1.clone()
    }

    /// Those of `cards` that would match in a zone. The system owner's are found from the indexes.
    pub(crate) fn select_cards(&self, selector: &Selector, cards: &CardSet, zone: usize) -> CardSet {
        let mut matching = self.owner_cards(selector, zone);
        matching.intersect_with(cards);
        let fan_cards = cards.iter().rev().take_while(|card| self.catalogue.is_fan_card(*card));
        let lines: Vec<_> = fan_cards.map(|card| Line { card, zone, count: 0 }).collect();
        if !lines.is_empty() {
            let selected = Matcher::new(self.catalogue, &lines, self.anchors.clone()).select(selector);
            matching.extend(selected.ones().map(|place| lines[place].card));
        }
        matching
    }

    fn owner_cards(&self, selector: &Selector, zone: usize) -> CardSet {
        let catalogue = self.catalogue;
        let complement = |mut cards: CardSet| {
            cards.0.toggle_range(..);
            cards
        };
        match selector {
            Selector::Every => complement(catalogue.no_cards()),
            Selector::Fixed(fixed) => fixed.owner_cards(catalogue, zone),
            Selector::Related { anchor, relation } => {
                relation.cards(catalogue, &relation.anchor_values(catalogue, &self.anchors[*anchor]))
            }
            Selector::All(parts) => {
                let mut common = complement(catalogue.no_cards());
                parts.iter().for_each(|part| common.intersect_with(&self.owner_cards(part, zone)));
                common
            }
            Selector::Any(parts) => {
                let mut any = catalogue.no_cards();
                parts.iter().for_each(|part| any.union_with(&self.owner_cards(part, zone)));
                any
            }
            Selector::Not(inner) => complement(self.owner_cards(inner, zone)),
        }
    }
}
