//! A format checked against a catalogue, with each query answered once for all cards.

use chrono::NaiveDate;

use super::{FormatSpec, Line, Rule, RuleKind};
use crate::catalogue::{CardIndex, CardSet, Catalogue, SetId, Value, author_of};
use crate::json::FieldError;
use crate::query::{self, Context, MAX_WORDS, Query, Usage};
use crate::text::check_name;

#[derive(Debug)]
pub(crate) struct Compiled {
    /// Inherited rules first.
    pub(crate) rules: Vec<CompiledRule>,
    /// The fan sets that join the system owner's cards in the pool.
    sets: Vec<SetId>,
}

#[derive(Debug)]
pub(crate) struct CompiledRule {
    pub(crate) rule: Rule,
    pub(crate) of: Matches,
    pub(crate) when: Option<Matches>,
}

/// The cards that a query matches in a deck.
#[derive(Debug)]
pub(crate) struct Matches {
    /// For fan cards, whose indexes change while a compiled format lasts.
    query: Query,
    /// The system owner's cards: one set, or one for each zone if the zone matters.
    by_zone: Vec<CardSet>,
}

impl Matches {
    pub(crate) fn new(query: Query, catalogue: &Catalogue) -> Self {
        let zones = if query.mentions_zone() { catalogue.system().zones.len().max(1) } else { 1 };
        let by_zone =
            (0..zones).map(|zone| Context { catalogue, zone: Some(zone), legal: &[] }.matches(&query));
        Self { by_zone: by_zone.collect(), query }
    }

    pub(crate) fn contains(&self, catalogue: &Catalogue, card: CardIndex, zone: usize) -> bool {
        if catalogue.is_fan_card(card) {
            self.query.matches(catalogue, card, Some(zone))
        } else {
            self.by_zone.get(zone).unwrap_or(&self.by_zone[0]).contains(card)
        }
    }

    pub(super) fn among<'l>(
        &self,
        catalogue: &Catalogue,
        lines: &'l [Line],
    ) -> impl Iterator<Item = &'l Line> {
        lines.iter().filter(|line| self.contains(catalogue, line.position, line.zone))
    }
}

impl CompiledRule {
    /// Whether the lines meet the rule's `when`.
    pub(crate) fn applies_to(&self, catalogue: &Catalogue, lines: &[Line]) -> bool {
        self.when.as_ref().is_none_or(|when| when.among(catalogue, lines).next().is_some())
    }

    /// What each matching copy of a card adds to the rule's total.
    pub(crate) fn weight(&self, catalogue: &Catalogue, position: CardIndex) -> i64 {
        let summed = self.rule.attribute.as_ref();
        summed.map_or(1, |attribute| catalogue.card(position).face.integer(attribute).unwrap_or(0))
    }

    pub(crate) fn total(&self, catalogue: &Catalogue, lines: &[Line]) -> i64 {
        self.of
            .among(catalogue, lines)
            .map(|line| i64::from(line.count) * self.weight(catalogue, line.position))
            .sum()
    }

    /// The most copies that a `copies` rule allows of one card.
    pub(crate) fn copy_limit(&self, catalogue: &Catalogue, position: CardIndex) -> Option<i64> {
        let own = |attribute: &String| catalogue.card(position).face.integer(attribute);
        self.rule.max_from.as_ref().and_then(own).or(self.rule.max)
    }
}

impl Compiled {
    /// `ancestry` is a format and then those that it extends. Faults point into the first.
    pub(crate) fn new(ancestry: &[&FormatSpec], catalogue: &Catalogue) -> Result<Self, Vec<FieldError>> {
        if ancestry.iter().map(|spec| spec.rules.len()).sum::<usize>() > FormatSpec::MAX_RULES {
            let message =
                format!("A format has at most {} rules, inherited ones included.", FormatSpec::MAX_RULES);
            return Err(vec![FieldError::new("/rules", message)]);
        }
        let (mut parsed, mut faults) = (Vec::new(), Vec::new());
        for (generation, spec) in ancestry.iter().enumerate().rev() {
            for (index, rule) in spec.rules.iter().enumerate() {
                let mut checker = Checker { rule, catalogue, faults: Vec::new() };
                checker.check();
                parsed.push((rule, checker.query("of", &rule.of), checker.query("when", &rule.when)));
                faults.extend(checker.faults.into_iter().map(|fault| match generation {
                    0 => fault.within(&format!("/rules/{index}")),
                    _ => FieldError::new(
                        "/extends",
                        format!("An inherited rule is at fault: {}", fault.message),
                    ),
                }));
            }
        }
        let queries = || parsed.iter().flat_map(|(_, of, when)| of.iter().chain(when));
        if queries().map(Query::words).sum::<usize>() > MAX_WORDS {
            let message =
                format!("A format looks for at most {MAX_WORDS} words; name cards with `id:` or `name=`.");
            faults.push(FieldError::new("/rules", message));
        }
        if queries().map(Query::comparisons).sum::<usize>() > FormatSpec::MAX_COMPARISONS {
            let message =
                format!("A format compares attributes at most {} times.", FormatSpec::MAX_COMPARISONS);
            faults.push(FieldError::new("/rules", message));
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let rules = parsed.into_iter().map(|(rule, of, when)| CompiledRule {
            rule: rule.clone(),
            of: Matches::new(of.unwrap_or(Query::All(Vec::new())), catalogue),
            when: when.map(|when| Matches::new(when, catalogue)),
        });
        let sets = ancestry.iter().flat_map(|spec| &spec.sets).filter(|set| author_of(set).is_some());
        Ok(Self { rules: rules.collect(), sets: sets.cloned().collect() })
    }

    pub(crate) fn in_pool(&self, catalogue: &Catalogue, card: CardIndex) -> bool {
        catalogue.is_official(card) || self.sets.iter().any(|set| catalogue.card(card).is_in(set))
    }

    /// The cards that the format draws on, private ones included.
    pub(crate) fn pool(&self, catalogue: &Catalogue) -> CardSet {
        let mut pool = catalogue.official().clone();
        pool.extend(self.sets.iter().flat_map(|set| catalogue.in_set(set)));
        pool
    }

    /// The rules that a deck has to keep on a date.
    pub(crate) fn binding(&self, date: NaiveDate) -> impl Iterator<Item = &CompiledRule> {
        self.rules
            .iter()
            .filter(move |CompiledRule { rule, .. }| rule.severity.is_violation() && rule.applies_on(date))
    }

    /// Whether a card is in the pool, and in some zone escapes every rule that allows none of it.
    pub(crate) fn allows(&self, position: CardIndex, catalogue: &Catalogue, date: NaiveDate) -> bool {
        let bars = |zone: usize, compiled: &CompiledRule| {
            let CompiledRule { rule, of, when } = compiled;
            of.contains(catalogue, position, zone)
                && when.as_ref().is_none_or(|when| when.contains(catalogue, position, zone))
                && match rule.kind {
                    RuleKind::Forbid => true,
                    RuleKind::Count => rule.max == Some(0) || rule.one_of.as_deref() == Some(&[0]),
                    RuleKind::Copies => {
                        compiled.copy_limit(catalogue, position).is_some_and(|limit| limit < 1)
                    }
                    RuleKind::Sum => false,
                }
        };
        self.in_pool(catalogue, position)
            && catalogue
                .zones_of(position)
                .iter()
                .any(|zone| !self.binding(date).any(|rule| bars(*zone, rule)))
    }
}

/// Collects the faults of one rule.
struct Checker<'a> {
    rule: &'a Rule,
    catalogue: &'a Catalogue,
    faults: Vec<FieldError>,
}

impl Checker<'_> {
    fn fault(&mut self, field: &str, message: impl Into<String>) {
        self.faults.push(FieldError::new(format!("/{field}"), message));
    }

    fn query(&mut self, field: &str, text: &Option<String>) -> Option<Query> {
        let parsed = query::parse(text.as_ref()?, self.catalogue.system(), Usage::Rule);
        parsed.inspect_err(|error| self.fault(field, error.to_string())).ok()
    }

    fn check(&mut self) {
        let rule = self.rule;
        let is_code = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        if !(1..=Rule::MAX_CODE_LENGTH).contains(&rule.code.len()) || !rule.code.bytes().all(is_code) {
            self.fault("code", format!("A code is 1 to {} of a-z, 0-9, `_` and `-`.", Rule::MAX_CODE_LENGTH));
        }
        if let Some(Err(fault)) =
            rule.message.as_ref().map(|message| check_name(message, Rule::MAX_MESSAGE_LENGTH))
        {
            self.fault("message", fault);
        }
        if rule.message.as_ref().is_some_and(|message| message.matches("{cards}").count() > 1) {
            self.fault("message", "A message names `{cards}` at most once.");
        }
        if rule.from.zip(rule.until).is_some_and(|(from, until)| from > until) {
            self.fault("until", "`until` is before `from`.");
        }
        self.check_fields();
        self.check_numbers();
        self.check_attribute("attribute", &rule.attribute);
        self.check_attribute("max_from", &rule.max_from);
    }

    fn check_fields(&mut self) {
        let rule = self.rule;
        let given = [
            ("attribute", rule.attribute.is_some()),
            ("min", rule.min.is_some()),
            ("max", rule.max.is_some()),
            ("one_of", rule.one_of.is_some()),
            ("max_from", rule.max_from.is_some()),
        ];
        let limits: &[&str] = match rule.kind {
            RuleKind::Count | RuleKind::Sum => &["max", "min", "one_of"],
            RuleKind::Copies => &["max", "max_from"],
            RuleKind::Forbid => &[],
        };
        let is_sum = rule.kind == RuleKind::Sum;
        for (field, is_given) in given {
            if is_given && !limits.contains(&field) && !(is_sum && field == "attribute") {
                self.fault(field, format!("This kind of rule takes no `{field}`."));
            }
        }
        if !limits.is_empty() && !limits.iter().any(|limit| given.contains(&(limit, true))) {
            self.fault("max", format!("This kind of rule needs one of: {}.", limits.join(", ")));
        }
        if is_sum && rule.attribute.is_none() {
            self.fault("attribute", "A sum needs the `attribute` to add up.");
        }
    }

    fn check_numbers(&mut self) {
        let rule = self.rule;
        let least = if rule.kind == RuleKind::Sum { *Value::INTEGERS.start() } else { 0 };
        let greatest = *Value::INTEGERS.end();
        let one_of = rule.one_of.as_deref();
        for (field, numbers) in
            [("min", rule.min.as_slice()), ("max", rule.max.as_slice()), ("one_of", one_of.unwrap_or(&[]))]
        {
            if numbers.iter().any(|number| !(least..=greatest).contains(number)) {
                self.fault(field, format!("`{field}` lies between {least} and {greatest}."));
            }
        }
        if rule.min.zip(rule.max).is_some_and(|(min, max)| min > max) {
            self.fault("max", "`max` is less than `min`.");
        }
        if one_of.is_some_and(|totals| !(1..=Rule::MAX_ONE_OF).contains(&totals.len())) {
            self.fault("one_of", format!("`one_of` lists from 1 to {} totals.", Rule::MAX_ONE_OF));
        } else if one_of.is_some_and(|totals| !totals.iter().any(|total| rule.admits(*total, rule.max))) {
            self.fault("one_of", "No total in `one_of` lies between `min` and `max`.");
        }
    }

    fn check_attribute(&mut self, field: &str, attribute: &Option<String>) {
        if let Some(Err(fault)) = attribute.as_ref().map(|name| self.catalogue.system().check_integer(name)) {
            self.fault(field, fault);
        }
    }
}
