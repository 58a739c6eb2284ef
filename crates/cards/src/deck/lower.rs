//! Checks a written rule against a system, and lowers it to a [`Constraint`]. This is the one place that
//! knows what each kind of rule means.

use std::sync::Arc;

use std::collections::HashMap;

use super::constraint::{
    AnchorSet, Constraint, Distinct, Effect, Grouping, Guard, Limit, Number, Size, Sum, Tally, Term, Test,
    Weight,
};
use super::rule::{Amount, Condition, Measure, Points, RuleKind, Summand, Total};
use super::selector::{Fixed, Selector};
use super::{Rule, RuleSource};
use crate::catalogue::{CardId, Key, SetId, System, Value};
use crate::json::{FieldError, step};
use crate::query::{Prose, Query, QueryError, Relation, Syntax, ValueField, full_id, parse_rule};
use crate::text::{check_name, fold, nearest};

/// What a rule is read against.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) system_id: &'a str,
    pub(super) system: &'a System,
    pub(super) syntax: Syntax,
    /// The names of the anchors that the rule may use, in lower case.
    pub(super) anchors: &'a [String],
    /// The format's fan sets, whose printings its rules read even if they are private.
    pub(super) sets: &'a Arc<[SetId]>,
    pub(super) is_on_card: bool,
}

/// A card or a set that a rule names.
#[derive(Debug)]
pub(super) enum Mention {
    Id(CardId),
    /// Folded.
    Name(String),
    Set(SetId),
}

/// A rule's lowered form, and all that was noticed on the way. Pointers are relative to the rule.
pub(super) struct Lowered {
    /// It means nothing if there are faults, or if an anchor is missing.
    pub(super) constraint: Constraint,
    pub(super) faults: Vec<FieldError>,
    /// A fault in a format. On a card, it only keeps the rule from applying.
    pub(super) missing_anchors: Vec<FieldError>,
    pub(super) mentions: Vec<(String, Mention)>,
    pub(super) relations: Vec<(usize, Relation)>,
}

pub(super) fn lower(rule: &Rule, source: RuleSource, setting: Setting) -> Lowered {
    let mut lowering = Lowering {
        setting,
        size: Size { rules: 1, ..Size::default() },
        faults: Vec::new(),
        missing_anchors: Vec::new(),
        mentions: Vec::new(),
        relations: Vec::new(),
    };
    lowering.check_labels(rule);
    let effect = lowering.effect(&rule.kind);
    let of = lowering.selector(rule.of.as_deref(), "/of");
    let guard = lowering.guard(&rule.when, &rule.unless, "", 0);
    let Lowering { size, faults, missing_anchors, mentions, relations, .. } = lowering;
    let anchors = relations.iter().fold(0, |anchors: AnchorSet, (anchor, _)| anchors | 1 << anchor);
    let constraint = Constraint { rule: rule.clone(), source, anchors, guard, of, effect, size };
    Lowered { constraint, faults, missing_anchors, mentions, relations }
}

/// What a query names with `id:`, `name=` or `set:`.
pub(super) fn mentions_in(query: &Query, system_id: &str) -> Vec<Mention> {
    let mut mentions = Vec::new();
    query.each_test(true, &mut |test, _| match test {
        Query::Id(id) => mentions.push(Mention::Id(full_id(system_id, id))),
        Query::Is(Prose::Name, name) => mentions.push(Mention::Name(name.clone())),
        Query::Set(Key::Text(set)) => mentions.push(Mention::Set(SetId::from(&**set))),
        _ => {}
    });
    mentions
}

/// A part that is at fault lowers to a stand-in, so that one pass finds every fault. `at` is always the JSON
/// pointer of the part in hand, and `depth` the number of lists and measures around it.
struct Lowering<'a> {
    setting: Setting<'a>,
    size: Size,
    faults: Vec<FieldError>,
    missing_anchors: Vec<FieldError>,
    mentions: Vec<(String, Mention)>,
    relations: Vec<(usize, Relation)>,
}

const GREATEST: i64 = *Value::INTEGERS.end();
const LEAST: i64 = *Value::INTEGERS.start();

impl Lowering<'_> {
    fn fault(&mut self, at: impl Into<String>, message: impl Into<String>) {
        self.faults.push(FieldError::new(at, message));
    }

    fn check_labels(&mut self, rule: &Rule) {
        let is_code = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        if !(1..=Rule::MAX_CODE_LENGTH).contains(&rule.code.len()) || !rule.code.bytes().all(is_code) {
            self.fault(
                "/code",
                format!("A code is 1 to {} of a-z, 0-9, `_` and `-`.", Rule::MAX_CODE_LENGTH),
            );
        }
        if let Some(message) = &rule.message {
            if let Err(fault) = check_name(message, Rule::MAX_MESSAGE_LENGTH) {
                self.fault("/message", fault);
            } else if message.matches("{cards}").count() > 1 {
                self.fault("/message", "A message names `{cards}` at most once.");
            }
        }
        if rule.from.zip(rule.until).is_some_and(|(from, until)| from > until) {
            self.fault("/until", "`until` is before `from`.");
        }
    }

    fn effect(&mut self, kind: &RuleKind) -> Effect {
        let limit = match kind {
            RuleKind::Forbid => return Effect::Forbid,
            RuleKind::Allow { max } => return Effect::Allow(self.bound(max, "/max", LEAST)),
            RuleKind::Count(total) => {
                self.limit(Weight::One, total, if total.plus.is_some() { LEAST } else { 0 })
            }
            RuleKind::Sum(summand, total) => {
                let weight = match summand {
                    Summand::Attribute(name) => self.weight(name, "/attribute"),
                    Summand::Points(points) => self.points(points, "/points"),
                };
                self.limit(weight, total, LEAST)
            }
            RuleKind::Copies { by, max, max_from } => Limit {
                grouping: Grouping::Same(by.as_ref().map_or(vec![ValueField::Name], |by| self.fields(by))),
                max: self.bound(max, "/max", 0),
                max_from: max_from.as_ref().and_then(|name| self.integer_attribute(name, "/max_from")),
                ..Limit::default()
            },
        };
        Effect::Limit(Box::new(limit))
    }

    /// `least` is the lowest total that there can be.
    fn limit(&mut self, weight: Weight, total: &Total, least: i64) -> Limit {
        let limit = Limit {
            grouping: total
                .per
                .as_ref()
                .map_or(Grouping::Whole, |per| Grouping::Per(self.field(per, "/per"))),
            tally: Tally { weight, distinct: self.distinct(&total.distinct, total.having, "") },
            plus: self.bound(&total.plus, "/plus", LEAST).unwrap_or_default(),
            min: self.bound(&total.min, "/min", least),
            max: self.bound(&total.max, "/max", least),
            one_of: total.one_of.clone(),
            max_from: None,
        };
        let min = limit.min.as_ref().and_then(Sum::as_constant).unwrap_or(Number::MIN);
        let max = limit.max.as_ref().and_then(Sum::as_constant).unwrap_or(Number::MAX);
        if min > max {
            self.fault("/max", "`max` is less than `min`.");
        }
        match total.one_of.as_deref() {
            Some(totals) if !(1..=Rule::MAX_ONE_OF).contains(&totals.len()) => {
                self.fault("/one_of", format!("`one_of` lists from 1 to {} totals.", Rule::MAX_ONE_OF));
            }
            Some(totals) if totals.iter().any(|total| !(least..=GREATEST).contains(total)) => {
                self.fault("/one_of", format!("Each total lies between {least} and {GREATEST}."));
            }
            Some(totals) if !totals.iter().any(|total| (min..=max).contains(&Number::from(*total))) => {
                self.fault("/one_of", "No total in `one_of` lies between `min` and `max`.");
            }
            _ => {}
        }
        limit
    }

    /// An amount which, if it is a plain number, is no less than `least`.
    fn bound(&mut self, amount: &Option<Amount>, at: &str, least: i64) -> Option<Sum> {
        let mut sum = Sum::default();
        match amount.as_ref()? {
            Amount::Number(number) => sum.constant = self.number(*number, least, at).into(),
            amount => self.add_amount(amount, &mut sum, at, 0),
        }
        Some(sum)
    }

    fn add_amount(&mut self, amount: &Amount, sum: &mut Sum, at: &str, depth: usize) {
        match amount {
            Amount::Number(number) => sum.constant += Number::from(self.number(*number, LEAST, at)),
            _ if self.is_too_deep(at, depth) => {}
            Amount::Measure(measure) => {
                for (field, _) in
                    [("min", measure.min), ("max", measure.max)].iter().filter(|(_, n)| n.is_some())
                {
                    self.fault(
                        format!("{at}/{field}"),
                        format!("Only a measure in a condition takes `{field}`."),
                    );
                }
                sum.terms.push(self.term(measure, at, depth + 1));
            }
            Amount::Sum(amounts) => {
                for (index, amount) in amounts.iter().enumerate() {
                    self.add_amount(amount, sum, &format!("{at}/{index}"), depth + 1);
                }
            }
        }
    }

    fn guard(
        &mut self,
        when: &Option<Condition>,
        unless: &Option<Condition>,
        at: &str,
        depth: usize,
    ) -> Guard {
        let mut tests = |condition: &Option<Condition>, field: &str| {
            let mut tests = Vec::new();
            self.add_tests(condition.as_ref()?, &mut tests, &format!("{at}/{field}"), depth);
            Some(tests)
        };
        Guard { when: tests(when, "when").unwrap_or_default(), unless: tests(unless, "unless") }
    }

    fn add_tests(&mut self, condition: &Condition, tests: &mut Vec<Test>, at: &str, depth: usize) {
        match condition {
            Condition::Query(query) => {
                self.size.measures += 1;
                tests.push(Test::Holds(self.selector(Some(query), at)));
            }
            _ if self.is_too_deep(at, depth) => {}
            Condition::Measure(measure) => {
                let min = measure.min.map(|min| self.number(min, LEAST, &format!("{at}/min")));
                let max = measure.max.map(|max| self.number(max, LEAST, &format!("{at}/max")));
                match (min, max) {
                    (None, None) => self.fault(at, "A measure in a condition needs `min`, `max` or both."),
                    (Some(min), Some(max)) if min > max => {
                        self.fault(format!("{at}/max"), "`max` is less than `min`.")
                    }
                    _ => {}
                }
                tests.push(Test::Between { term: self.term(measure, at, depth + 1), min, max });
            }
            Condition::All(conditions) => {
                for (index, condition) in conditions.iter().enumerate() {
                    self.add_tests(condition, tests, &format!("{at}/{index}"), depth + 1);
                }
            }
        }
    }

    fn is_too_deep(&mut self, at: &str, depth: usize) -> bool {
        if depth >= Rule::MAX_NESTING {
            self.fault(at, format!("Lists and measures nest at most {} deep.", Rule::MAX_NESTING));
        }
        depth >= Rule::MAX_NESTING
    }

    fn term(&mut self, measure: &Measure, at: &str, depth: usize) -> Term {
        self.size.measures += 1;
        let weight = match (&measure.attribute, &measure.points) {
            (None, None) => Weight::One,
            (Some(name), None) => self.weight(name, &format!("{at}/attribute")),
            (None, Some(points)) => self.points(points, &format!("{at}/points")),
            (Some(_), Some(_)) => {
                self.fault(format!("{at}/points"), "A measure takes `attribute` or `points`, not both.");
                Weight::One
            }
        };
        Term {
            of: self.selector(measure.of.as_deref(), &format!("{at}/of")),
            tally: Tally { weight, distinct: self.distinct(&measure.distinct, measure.having, at) },
            every: measure.every.map_or(1, |every| self.number(every, 1, &format!("{at}/every"))),
            times: measure.times.map_or(1, |times| self.number(times, LEAST, &format!("{at}/times"))),
            guard: self.guard(&measure.when, &measure.unless, at, depth),
        }
    }

    fn number(&mut self, number: i64, least: i64, at: &str) -> i64 {
        if !(least..=GREATEST).contains(&number) {
            self.fault(at, format!("This lies between {least} and {GREATEST}, and cannot be {number}."));
        }
        number
    }

    fn distinct(&mut self, field: &Option<String>, having: Option<i64>, at: &str) -> Option<Distinct> {
        let having = having.map(|having| self.number(having, 0, &format!("{at}/having")));
        if field.is_none() && having.is_some() {
            self.fault(
                format!("{at}/having"),
                "`having` needs `distinct`, the field whose values are counted.",
            );
        }
        let field = self.field(field.as_ref()?, &format!("{at}/distinct"));
        Some(Distinct { field, having: having.unwrap_or(1).max(1) })
    }

    fn field(&mut self, name: &str, at: &str) -> ValueField {
        ValueField::named(name, self.setting.system).unwrap_or_else(|message| {
            self.fault(at, message);
            ValueField::Name
        })
    }

    fn fields(&mut self, by: &[String]) -> Vec<ValueField> {
        if !(1..=Rule::MAX_BY).contains(&by.len()) {
            self.fault("/by", format!("`by` lists from 1 to {} fields.", Rule::MAX_BY));
            return Vec::new();
        }
        by.iter().enumerate().map(|(index, name)| self.field(name, &format!("/by/{index}"))).collect()
    }

    fn integer_attribute(&mut self, name: &str, at: &str) -> Option<usize> {
        if let Err(message) = self.setting.system.check_integer(name) {
            self.fault(at, message);
        }
        self.setting.system.attributes.get_index_of(name)
    }

    fn weight(&mut self, attribute: &str, at: &str) -> Weight {
        self.integer_attribute(attribute, at).map_or(Weight::One, Weight::Attribute)
    }

    fn points(&mut self, points: &Points, at: &str) -> Weight {
        if points.len() > Rule::MAX_POINTS {
            self.fault(at, format!("`points` lists at most {} cards.", Rule::MAX_POINTS));
            return Weight::One;
        }
        let mut table = HashMap::new();
        for (written, weight) in points {
            let at = format!("{at}{}", step(written));
            let id = full_id(self.setting.system_id, &fold(written));
            let weight = self.number(*weight, LEAST, &at);
            if table.insert(id.clone(), weight).is_some_and(|earlier| earlier != weight) {
                self.fault(&at, format!("`{id}` is listed twice, with different points."));
            }
            self.mentions.push((at, Mention::Id(id)));
        }
        Weight::Points(table)
    }

    fn selector(&mut self, text: Option<&str>, at: &str) -> Selector {
        let Setting { system_id, system, syntax, .. } = self.setting;
        match text.map(|text| parse_rule(text, system, syntax)) {
            None => Selector::Every,
            Some(Err(error)) => {
                self.fault(at, error.to_string());
                Selector::Every
            }
            Some(Ok(query)) => {
                self.size.words += query.words();
                self.size.comparisons += query.comparisons();
                self.size.terms += query.tests();
                self.mentions
                    .extend(mentions_in(&query, system_id).into_iter().map(|card| (at.to_owned(), card)));
                self.split(query, at)
            }
        }
    }

    /// Keeps as much as it can of a query together, since a part without anchors is answered once for all decks.
    fn split(&mut self, query: Query, at: &str) -> Selector {
        let mut split_parts = |parts: Vec<Query>, join: fn(Vec<Query>) -> Query| {
            let (mut anchored, fixed): (Vec<_>, Vec<_>) = parts.into_iter().partition(Query::mentions_anchor);
            if !fixed.is_empty() {
                anchored.insert(0, join(fixed));
            }
            anchored.into_iter().map(|part| self.split(part, at)).collect()
        };
        match query {
            Query::All(parts) if parts.iter().any(Query::mentions_anchor) => {
                Selector::All(split_parts(parts, Query::All))
            }
            Query::Any(parts) if parts.iter().any(Query::mentions_anchor) => {
                Selector::Any(split_parts(parts, Query::Any))
            }
            Query::Not(inner) if inner.mentions_anchor() => Selector::Not(Box::new(self.split(*inner, at))),
            Query::Anchored { anchor, relation, position } => self.related(&anchor, relation, position, at),
            query => Selector::Fixed(Fixed::new(query, self.setting.sets, !self.setting.is_on_card)),
        }
    }

    fn related(&mut self, name: &str, relation: Relation, position: usize, at: &str) -> Selector {
        let anchors = self.setting.anchors;
        let Some(anchor) = anchors.iter().position(|known| known == name) else {
            let message =
                format!("The format has no anchor `{name}`. Add it to `anchors`, or quote the value.");
            let error = QueryError::new(position, message)
                .suggesting(nearest(name, anchors.iter().map(String::as_str)));
            self.missing_anchors.push(FieldError::new(at, error.to_string()));
            return Selector::Every;
        };
        self.relations.push((anchor, relation));
        Selector::Related { anchor, relation }
    }
}
