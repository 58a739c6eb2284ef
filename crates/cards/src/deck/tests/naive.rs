//! A second validator, which shares no code with the first. It reads rules as JSON, looks at one physical card
//! at a time, and tries every way of sharing cards among allowances.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::random::{Dice, Entry, World, list};
use crate::deck::{Rule, Violation};
use crate::query::Search;
use crate::testing::{TODAY, judge};

/// One physical card, and the zone that it is in.
type Copy<'a> = (&'a Json, &'a str);

/// Whether a copy matches, in a deck.
type Predicate = fn(Copy, &Deck) -> bool;

pub(super) const ANCHORS: [&str; 4] = ["zone:relics", "zone:side", "type:unit", "id:c0 or id:tide.c2"];

/// The queries that random rules use, each beside its meaning.
pub(super) const QUERIES: [(&str, Predicate); 20] = [
    ("", |_, _| true),
    ("zone:main", |(_, zone), _| zone == "main"),
    ("zone:side", |(_, zone), _| zone == "side"),
    ("zone:relics", |(_, zone), _| zone == "relics"),
    ("type:unit", |(card, _), _| card["type"] == "unit"),
    ("type:unit|spell", |(card, _), _| card["type"] != "relic"),
    ("faction:reef", |copy, _| values(copy, "faction").contains("reef")),
    ("cost>=2", |(card, _), _| card["cost"].as_i64().is_some_and(|cost| cost >= 2)),
    ("id:c0 or id:tide.c2", |(card, _), _| card["id"] == "c0" || card["id"] == "c2"),
    ("faction:deep and -zone:side", |(card, zone), _| card["faction"] == "deep" && zone != "side"),
    ("-faction:$leader", |copy, deck| !deck.shares(copy, "faction", "leader", "faction")),
    ("zone:main faction:$leader.traits", |copy, deck| {
        copy.1 == "main" && deck.shares(copy, "faction", "leader", "traits")
    }),
    ("-traits<=$leader", |copy, deck| {
        !values(copy, "traits").is_subset(&deck.anchor_values("leader", "traits"))
    }),
    ("faction<=$mate.traits", |copy, deck| {
        values(copy, "faction").is_subset(&deck.anchor_values("mate", "traits"))
    }),
    ("name:$leader or cost:1", |copy, deck| {
        deck.shares(copy, "name", "leader", "name") || copy.0["cost"] == 1
    }),
    ("name:$mate.traits", |copy, deck| {
        values(copy, "name")
            .iter()
            .any(|name| deck.anchor_values("mate", "traits").contains(&name.replace('í', "i")))
    }),
    ("cost:$leader.traits", |copy, deck| deck.shares(copy, "cost", "leader", "traits")),
    ("cost:$leader", |copy, deck| deck.shares(copy, "cost", "leader", "cost")),
    ("unique:$leader", |copy, deck| deck.shares(copy, "unique", "leader", "unique")),
    ("-(type:$mate faction:$leader)", |copy, deck| {
        !(deck.shares(copy, "type", "mate", "type") && deck.shares(copy, "faction", "leader", "faction"))
    }),
];

fn values((card, zone): Copy, field: &str) -> BTreeSet<String> {
    match &card[field] {
        _ if field == "zone" => [zone.to_owned()].into(),
        Json::Null => [].into(),
        Json::String(mark) if field == "cost" && mark == "X" => [].into(),
        Json::String(text) => [text.to_lowercase()].into(),
        Json::Array(items) => items.iter().map(|item| item.as_str().unwrap().to_lowercase()).collect(),
        other => [other.to_string()].into(),
    }
}

pub(super) struct Deck<'a> {
    world: &'a World,
    copies: Vec<Copy<'a>>,
}

/// A violation's `actual`, `min` and `max`.
type Numbers = (i64, Option<i64>, Option<i64>);

impl<'a> Deck<'a> {
    fn matches(&self, query: &Json, copy: Copy) -> bool {
        query.is_null() || QUERIES.iter().find(|(text, _)| query == text).unwrap().1(copy, self)
    }

    fn matching(&self, query: &Json) -> Vec<Copy<'a>> {
        self.copies.iter().copied().filter(|copy| self.matches(query, *copy)).collect()
    }

    fn anchor_values(&self, anchor: &str, field: &str) -> BTreeSet<String> {
        self.matching(&self.world.anchors[anchor]).into_iter().flat_map(|copy| values(copy, field)).collect()
    }

    fn shares(&self, copy: Copy, field: &str, anchor: &str, anchor_field: &str) -> bool {
        !values(copy, field).is_disjoint(&self.anchor_values(anchor, anchor_field))
    }

    fn tally(measure: &Json, copies: &[Copy]) -> i64 {
        let weight = |(card, _): &Copy| match (measure["attribute"].as_str(), measure["points"].as_object()) {
            (Some(attribute), _) => card[attribute].as_i64().unwrap_or(0),
            (_, Some(points)) => {
                let is_card = |id: &String| card["id"] == id.to_lowercase().trim_start_matches("tide.");
                points.iter().find(|(id, _)| is_card(id)).map_or(0, |(_, points)| points.as_i64().unwrap())
            }
            _ => 1,
        };
        let Some(field) = measure["distinct"].as_str() else { return copies.iter().map(weight).sum() };
        let having = measure["having"].as_u64().unwrap_or(1) as usize;
        let counted = by_value(copies, field).into_values().filter(|holders| holders.len() >= having);
        counted.map(|holders| holders.iter().map(weight).max().unwrap()).sum()
    }

    fn amount(&self, amount: &Json) -> Option<i64> {
        match amount {
            Json::Array(amounts) => amounts.iter().map(|amount| self.amount(amount)).sum(),
            Json::Object(_) if !self.meets_conditions(amount) => Some(0),
            Json::Object(_) => {
                let total = Self::tally(amount, &self.matching(&amount["of"])) as f64;
                let every = amount["every"].as_f64().unwrap_or(1.0);
                Some((total / every).floor() as i64 * amount["times"].as_i64().unwrap_or(1))
            }
            number => number.as_i64(),
        }
    }

    fn holds(&self, condition: &Json) -> bool {
        match condition {
            Json::Array(conditions) => conditions.iter().all(|condition| self.holds(condition)),
            Json::Object(_) => is_within(
                self.amount(condition).unwrap(),
                condition["min"].as_i64(),
                condition["max"].as_i64(),
            ),
            query => !self.matching(query).is_empty(),
        }
    }

    fn meets_conditions(&self, owner: &Json) -> bool {
        (owner["when"].is_null() || self.holds(&owner["when"]))
            && (owner["unless"].is_null() || !self.holds(&owner["unless"]))
    }

    /// The rules of the format and of the deck's cards that apply today, each with where it is written.
    fn rules(&self) -> Vec<(String, &'a Json)> {
        let own = self
            .world
            .rules
            .iter()
            .enumerate()
            .map(|(index, rule)| (format!("standard/rules/{index}"), rule));
        let held = self.world.cards.iter().filter(|card| self.copies.iter().any(|(other, _)| other == card));
        let on_cards = held.flat_map(|card| {
            let rules = card["deck_rules"].as_array().into_iter().flatten().enumerate();
            rules.map(|(index, rule)| {
                (format!("tide.{}/deck_rules/{index}", card["id"].as_str().unwrap()), rule)
            })
        });
        let today = TODAY.to_string();
        let applies = |rule: &Json| {
            let is_held = |anchor: &Json| anchor.is_string() && !self.matching(anchor).is_empty();
            ["leader", "mate"]
                .iter()
                .all(|name| !rule.to_string().contains(name) || is_held(&self.world.anchors[name]))
                && rule["from"].as_str().is_none_or(|from| *from <= *today)
                && rule["until"].as_str().is_none_or(|until| *today <= *until)
                && self.meets_conditions(rule)
        };
        own.chain(on_cards).filter(|(_, rule)| applies(rule)).collect()
    }

    /// The numbers of each way in which the deck breaks a `count`, `sum` or `copies` rule.
    fn broken_limits(&self, rule: &Json) -> Vec<Numbers> {
        let copies = self.matching(&rule["of"]);
        let groups: Vec<Vec<Copy>> = match rule["per"].as_str() {
            Some(field) => by_value(&copies, field).into_values().collect(),
            None if rule["kind"] == "copies" => {
                let by = rule["by"]
                    .as_array()
                    .map_or(vec!["name"], |by| by.iter().filter_map(Json::as_str).collect());
                let mut same = BTreeMap::<Vec<_>, Vec<_>>::new();
                for copy in copies {
                    same.entry(by.iter().map(|field| values(copy, field)).collect()).or_default().push(copy);
                }
                same.into_values().collect()
            }
            None => vec![copies],
        };
        let numbers = groups.iter().map(|group| {
            let max = self.amount(&rule["max"]);
            let own = |(card, _): &Copy| card["limit"].as_i64().or(max);
            let max = if rule["max_from"].is_string() { group.iter().filter_map(own).min() } else { max };
            (
                Self::tally(rule, group) + self.amount(&rule["plus"]).unwrap_or(0),
                self.amount(&rule["min"]),
                max,
            )
        });
        let is_listed =
            |total: i64| rule["one_of"].as_array().is_none_or(|totals| totals.contains(&total.into()));
        numbers.filter(|(total, min, max)| !is_within(*total, *min, *max) || !is_listed(*total)).collect()
    }

    fn of_kind(&self, kind: &str, code: &str) -> Vec<&'a Json> {
        self.rules()
            .into_iter()
            .map(|(_, rule)| rule)
            .filter(|rule| rule["kind"] == kind && rule["code"] == code)
            .collect()
    }

    fn forbids(&self, code: &str, is_warning: bool) -> Vec<&'a Json> {
        self.of_kind("forbid", code)
            .into_iter()
            .filter(|rule| (rule["severity"] == "warning") == is_warning)
            .collect()
    }

    /// The fewest forbidden copies that any way of sharing leaves over.
    fn excess(&self, code: &str, is_warning: bool) -> i64 {
        let forbids = self.forbids(code, is_warning);
        let allowances = self.of_kind("allow", code);
        let rooms: Vec<_> =
            allowances.iter().map(|rule| self.amount(&rule["max"]).unwrap_or(99).min(99)).collect();
        let mut ways = BTreeSet::from([(0, rooms)]);
        for copy in
            self.copies.iter().filter(|copy| forbids.iter().any(|rule| self.matches(&rule["of"], **copy)))
        {
            let fitting: Vec<_> = (0..allowances.len())
                .filter(|index| self.matches(&allowances[*index]["of"], *copy))
                .collect();
            for (excess, rooms) in std::mem::take(&mut ways) {
                for index in fitting.iter().filter(|index| rooms[**index] > 0) {
                    let mut rooms = rooms.clone();
                    rooms[*index] -= i64::from(rooms[*index] < 99);
                    ways.insert((excess, rooms));
                }
                ways.insert((excess + 1, rooms));
            }
        }
        ways.first().unwrap().0
    }

    fn is_candidate(&self, copy: Copy) -> bool {
        CODES.iter().all(|code| {
            let exempts = |rule: &&Json| {
                self.matches(&rule["of"], copy) && self.amount(&rule["max"]).is_none_or(|max| max >= 1)
            };
            self.of_kind("allow", code).iter().any(exempts)
                || !self.forbids(code, false).iter().any(|rule| self.matches(&rule["of"], copy))
        })
    }
}

/// The codes of `forbid` and `allow` rules.
const CODES: [&str; 2] = ["rule_a", "rule_b"];

fn is_within(number: i64, min: Option<i64>, max: Option<i64>) -> bool {
    min.is_none_or(|min| min <= number) && max.is_none_or(|max| number <= max)
}

fn by_value<'a>(copies: &[Copy<'a>], field: &str) -> BTreeMap<String, Vec<Copy<'a>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for copy in copies {
        values(*copy, field).into_iter().for_each(|value| groups.entry(value).or_default().push(*copy));
    }
    groups
}

/// The deck, and the codes of its unknown cards and wrong zones.
fn read<'a>(world: &'a World, entries: &[Entry]) -> (Deck<'a>, BTreeSet<&'static str>) {
    let mut copies = Vec::new();
    let mut faults = BTreeSet::new();
    for (card, zone, count) in entries {
        let Some(face) = world.cards.get(*card) else {
            faults.insert("unknown_card");
            continue;
        };
        let allowed = zone.filter(|zone| world.zones(*card).contains(zone));
        faults.extend((allowed != *zone).then_some("wrong_zone"));
        copies.extend((0..*count).map(|_| (face, allowed.unwrap_or(world.zones(*card)[0]))));
    }
    (Deck { world, copies }, faults)
}

/// Whether the deck breaks no rule of one severity, after checking that the report says exactly how it does.
fn check_report(deck: &Deck, report: &[Violation], is_warning: bool, seed: u64) -> bool {
    let today = || report.iter().filter(|violation| violation.from.is_none_or(|from| from <= TODAY));
    let mut found: Vec<_> = today()
        .filter(|violation| !CODES.contains(&violation.code.as_str()))
        .filter_map(|violation| {
            let rule = violation.rule.as_ref()?;
            let owner = rule.format.as_deref().or(rule.card.as_ref().map(|card| card.as_str()))?;
            Some((format!("{owner}{}", rule.pointer), (violation.actual, violation.min, violation.max)))
        })
        .collect();
    let mut expected = Vec::new();
    for (place, rule) in deck.rules() {
        if (rule["severity"] == "warning") == is_warning && !CODES.iter().any(|code| rule["code"] == *code) {
            expected.extend(deck.broken_limits(rule).into_iter().map(|numbers| (place.clone(), numbers)));
        }
    }
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "seed {seed}");

    let mut is_kept = expected.is_empty();
    for code in CODES {
        // A copy that two `forbid`s match is reported by both.
        let excesses: Vec<_> =
            today().filter(|violation| violation.code == code).map(|violation| violation.actual).collect();
        let excess = deck.excess(code, is_warning);
        assert!(
            excesses.iter().all(|actual| *actual <= excess) && excess <= excesses.iter().sum(),
            "seed {seed}: {code}"
        );
        is_kept &= excess == 0;
    }
    is_kept
}

#[test]
fn verdicts_and_candidates_agree_with_a_naive_validator_on_random_formats_and_decks() {
    let mut outcomes = [0, 0];
    for seed in 0..700 {
        let dice = &mut Dice::new(seed);
        let world = World::new(dice, 8, 1 + seed as usize % 4);
        let judge = judge(&world.snapshot, "standard");
        for _ in 0..8 {
            let entries = world.entries(dice, 6, 12);
            let (deck, faults) = read(&world, &entries);
            let verdict = judge.verdict(&list(&entries));
            let is_legal = check_report(&deck, &verdict.violations, false, seed) && faults.is_empty();
            check_report(&deck, &verdict.warnings, true, seed);
            let others = super::codes(&verdict).into_iter().filter(|code| !code.starts_with("rule_"));
            assert_eq!(others.collect::<BTreeSet<_>>(), faults, "seed {seed}");
            assert_eq!(
                (verdict.legal, verdict.legal_in == ["standard"]),
                (is_legal, is_legal),
                "seed {seed}"
            );
            outcomes[usize::from(is_legal)] += 1;

            let found =
                judge.candidates(&list(&entries), None, &Search { limit: 99, ..Search::default() }).unwrap();
            let found: BTreeSet<_> =
                found.cards.iter().map(|card| judge.catalogue().card(*card).id.slug()).collect();
            let cards = world
                .cards
                .iter()
                .enumerate()
                .filter(|(index, card)| deck.is_candidate((card, world.zones(*index)[0])));
            assert_eq!(found, cards.map(|(_, card)| card["id"].as_str().unwrap()).collect(), "seed {seed}");
            if is_legal {
                let is_allowed =
                    |line: &crate::deck::Line| world.snapshot.allows(judge.format, line.card, TODAY);
                assert!(judge.resolve(&list(&entries)).lines.iter().all(is_allowed), "seed {seed}");
            }
        }
    }
    assert!(outcomes.iter().all(|decks| *decks > 1000), "{outcomes:?} illegal and legal decks");
}

#[test]
fn any_rule_reads_back_as_it_was_written() {
    for written in (0..200).flat_map(|seed| World::new(&mut Dice::new(seed), 1, 4).rules) {
        let rule: Rule = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(serde_json::to_value(rule).unwrap(), written);
    }
}
