//! A format and those that it extends, checked against a system and lowered.
//!
//! Compiling reads no card. What is derived from the system owner's cards is built on first use.

use std::sync::{Arc, OnceLock};

use chrono::NaiveDate;

use super::card_rules::CardRulesCache;
use super::constraint::{Constraint, Size};
use super::lower::{Mention, Setting, lower, mentions_in};
use super::selector::{Fixed, Selector};
use super::{FormatSpec, RuleSource};
use crate::catalogue::{CardIndex, CardSet, Catalogue, SetId, author_of};
use crate::json::{FieldError, step};
use crate::query::{MAX_ANCHOR_LENGTH, MAX_WORDS, Relation, Syntax, is_anchor_name, parse_rule};

#[derive(Debug, Default)]
pub(crate) struct Compiled {
    /// Inherited ones first.
    pub(crate) anchors: Vec<Anchor>,
    /// The anchors' names, in lower case.
    pub(super) anchor_names: Vec<String>,
    /// Inherited ones first.
    pub(crate) constraints: Vec<Constraint>,
    /// The anchor terms of the constraints, each with its anchor's index.
    pub(crate) relations: Vec<(usize, Relation)>,
    /// The cards and sets that the format itself names, each with a pointer to where.
    pub(super) mentions: Vec<(String, Mention)>,
    /// How many query terms and measures its rules hold.
    pub(super) terms: usize,
    /// How many passes over the cards or a vocabulary its rules take when they are first used.
    pub(super) scans: usize,
    /// The fan sets that join the system owner's cards in the pool.
    pub(super) sets: Arc<[SetId]>,
    pub(super) bars_spoilers: bool,
    pub(super) card_rules: CardRulesCache,
    official_by_default_zone: OnceLock<Vec<CardSet>>,
}

/// Some of a deck's cards, by which rules judge the others.
#[derive(Debug)]
pub(crate) struct Anchor {
    pub(crate) name: String,
    pub(crate) query: String,
    pub(crate) of: Selector,
    size: Size,
}

impl Compiled {
    /// `ancestry` is a format and then those that it extends, each with its id. Faults point into the first.
    pub(crate) fn new(
        ancestry: &[(&str, &FormatSpec)],
        catalogue: &Catalogue,
    ) -> Result<Self, Vec<FieldError>> {
        if ancestry.iter().map(|(_, spec)| spec.rules.len()).sum::<usize>() > FormatSpec::MAX_RULES {
            let most = FormatSpec::MAX_RULES;
            let message = format!("A format has at most {most} rules of all dates, inherited ones included.");
            return Err(vec![FieldError::new("/rules", message)]);
        }
        let sets = ancestry.iter().rev().flat_map(|(_, spec)| &spec.sets);
        let mut compiled =
            Self { sets: sets.filter(|set| author_of(set).is_some()).cloned().collect(), ..Self::default() };
        let mut faults = Vec::new();
        for (generation, (id, spec)) in ancestry.iter().enumerate().rev() {
            compiled.mentions.clear();
            let found = [compiled.add_anchors(spec, catalogue), compiled.add_rules(id, spec, catalogue)];
            faults.extend(found.into_iter().flatten().map(|fault| match generation {
                0 => fault,
                _ => {
                    FieldError::new("/extends", format!("The inherited format `{id}` is at fault at {fault}"))
                }
            }));
            compiled.bars_spoilers |= spec.released_only;
        }
        faults.extend(compiled.daily_limit_faults());
        compiled.relations.sort_unstable();
        compiled.relations.dedup();
        if faults.is_empty() { Ok(compiled) } else { Err(faults) }
    }

    fn add_anchors(&mut self, spec: &FormatSpec, catalogue: &Catalogue) -> Vec<FieldError> {
        if self.anchors.len() + spec.anchors().count() > FormatSpec::MAX_ANCHORS {
            let message =
                format!("A format has at most {} anchors, inherited ones included.", FormatSpec::MAX_ANCHORS);
            return vec![FieldError::new("/anchors", message)];
        }
        let mut faults = Vec::new();
        for (name, query) in spec.anchors() {
            let pointer = format!("/anchors{}", step(name));
            let added = self.add_anchor(name, query, &pointer, catalogue);
            faults.extend(added.err().map(|message| FieldError::new(pointer, message)));
        }
        faults
    }

    fn add_anchor(
        &mut self,
        name: &str,
        text: &str,
        pointer: &str,
        catalogue: &Catalogue,
    ) -> Result<(), String> {
        if !is_anchor_name(name) {
            return Err(format!(
                "An anchor's name is a letter, then letters, digits, `_` or `-`; {MAX_ANCHOR_LENGTH} at most."
            ));
        }
        if self.anchor_names.contains(&name.to_ascii_lowercase()) {
            return Err(format!(
                "There is an anchor `{name}` already. An inherited one cannot be redefined."
            ));
        }
        // The name counts even if its query is at fault, so that the rules that use it are not blamed too.
        self.anchor_names.push(name.to_ascii_lowercase());
        let query =
            parse_rule(text, catalogue.system(), Syntax::Current).map_err(|error| error.to_string())?;
        if query.mentions_anchor() {
            return Err("An anchor's query cannot itself use an anchor.".to_owned());
        }
        self.mentions
            .extend(mentions_in(&query, catalogue.id()).into_iter().map(|card| (pointer.to_owned(), card)));
        let size = Size { words: query.words(), comparisons: query.comparisons(), ..Size::default() };
        let of = Selector::Fixed(Fixed::new(query, &self.sets, true));
        self.scans += size.words + size.comparisons;
        self.anchors.push(Anchor { name: name.to_owned(), query: text.to_owned(), of, size });
        Ok(())
    }

    fn add_rules(&mut self, id: &str, spec: &FormatSpec, catalogue: &Catalogue) -> Vec<FieldError> {
        let setting = Setting {
            system_id: catalogue.id(),
            system: catalogue.system(),
            syntax: spec.syntax(),
            anchors: &self.anchor_names,
            sets: &self.sets,
            is_on_card: false,
        };
        let mut faults = Vec::new();
        for (index, rule) in spec.rules.iter().enumerate() {
            let pointer = format!("/rules/{index}");
            let source = RuleSource { format: Some(id.into()), card: None, pointer: pointer.clone() };
            let lowered = lower(rule, source, setting);
            faults.extend(
                lowered.faults.into_iter().chain(lowered.missing_anchors).map(|fault| fault.within(&pointer)),
            );
            self.mentions
                .extend(lowered.mentions.into_iter().map(|(at, card)| (format!("{pointer}{at}"), card)));
            self.relations.extend(lowered.relations);
            self.terms += lowered.constraint.size.cost();
            self.scans += lowered.constraint.size.words + lowered.constraint.size.comparisons;
            self.constraints.push(lowered.constraint);
        }
        faults
    }

    fn daily_limit_faults(&self) -> Vec<FieldError> {
        type Limit = (usize, &'static str, fn(&Size) -> usize);
        let limits: [Limit; 4] = [
            (MAX_WORDS, "words to look for; name cards with `id:` or `name=`", |size| size.words),
            (FormatSpec::MAX_COMPARISONS, "tests of attributes", |size| size.comparisons),
            (FormatSpec::MAX_MEASURES, "measures and conditions", |size| size.measures),
            (FormatSpec::MAX_RULES_IN_FORCE, "rules, inherited ones included", |size| size.rules),
        ];
        let exceeded = |(most, what, cost): Limit| {
            let of_anchors: usize = self.anchors.iter().map(|anchor| cost(&anchor.size)).sum();
            let (of_rules, day) = self.busiest_day(cost);
            let total = of_anchors + of_rules;
            let day = day.map(|day| format!(" on {day}")).unwrap_or_default();
            let message =
                format!("On any one day a format has at most {most} {what}. This one has {total}{day}.");
            (total > most).then(|| FieldError::new("/rules", message))
        };
        limits.into_iter().filter_map(exceeded).collect()
    }

    /// The greatest cost of the rules in force on one day, and the first such day, by a sweep over the dates.
    fn busiest_day(&self, cost: fn(&Size) -> usize) -> (usize, Option<NaiveDate>) {
        let mut events = Vec::new();
        for Constraint { rule, size, .. } in &self.constraints {
            // `until` is the last day, so on one day starts sort before ends.
            events.push((rule.from, false, cost(size)));
            events.extend(rule.until.map(|until| (Some(until).max(rule.from), true, cost(size))));
        }
        events.sort_unstable();
        let mut in_force = 0;
        let mut busiest = (0, None);
        for (day, is_end, cost) in events {
            in_force = if is_end { in_force - cost } else { in_force + cost };
            if in_force > busiest.0 {
                busiest = (in_force, day);
            }
        }
        busiest
    }

    pub(crate) fn in_force(&self, date: NaiveDate) -> impl Iterator<Item = &Constraint> + Clone {
        self.constraints.iter().filter(move |constraint| constraint.rule.is_in_force(date))
    }

    pub(crate) fn in_pool(&self, catalogue: &Catalogue, card: CardIndex, date: NaiveDate) -> bool {
        self.in_sets(catalogue, card) && !(self.bars_spoilers && catalogue.is_spoiler(card, date))
    }

    pub(super) fn in_sets(&self, catalogue: &Catalogue, card: CardIndex) -> bool {
        catalogue.is_official(card) || self.sets.iter().any(|set| catalogue.card(card).is_in(set))
    }

    /// The cards that the format draws on, private ones included.
    pub(crate) fn pool(&self, catalogue: &Catalogue, date: NaiveDate) -> CardSet {
        let mut pool = catalogue.official().clone();
        pool.extend(self.added_cards(catalogue));
        if self.bars_spoilers {
            pool.difference_with(&catalogue.spoilers(date));
        }
        pool
    }

    /// The cards of the format's fan sets.
    pub(super) fn added_cards(&self, catalogue: &Catalogue) -> impl Iterator<Item = CardIndex> {
        self.sets.iter().flat_map(|set| catalogue.in_set(set))
    }

    /// For each zone, the official cards that go there by default.
    pub(super) fn official_by_default_zone(&self, catalogue: &Catalogue) -> &[CardSet] {
        self.official_by_default_zone.get_or_init(|| {
            let mut zones = vec![catalogue.no_cards(); catalogue.system().zones.len().max(1)];
            catalogue.official().iter().for_each(|card| zones[catalogue.zones_of(card)[0]].insert(card));
            zones
        })
    }
}
