//! Seeded random cards, formats and lists in the system `tide`, kept as plain data for a naive validator.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value as Json, json};

use super::naive::{ANCHORS, QUERIES};
use crate::deck::DeckList;
use crate::snapshot::Snapshot;
use crate::testing::anchored_tide;

pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub(crate) fn between(&mut self, min: i64, max: i64) -> i64 {
        min + self.below((max - min + 1) as usize) as i64
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}

/// A card's index (one past the last is unknown), the zone that the entry names, and its count.
pub(crate) type Entry = (usize, Option<&'static str>, i64);

pub(crate) struct World {
    pub(crate) cards: Vec<Json>,
    /// Each anchor's query, by its name.
    pub(crate) anchors: Json,
    pub(crate) rules: Vec<Json>,
    pub(crate) snapshot: Snapshot,
}

impl World {
    pub(crate) fn new(dice: &mut Dice, cards: usize, rules: usize) -> Self {
        let mut anchors = json!({});
        for name in &["leader", "mate"][..dice.below(3)] {
            anchors[name] = json!(dice.pick(&ANCHORS));
        }
        // A card's rules may mention an anchor that the format lacks.
        let on_cards = json!({"leader": "", "mate": ""});
        let cards: Vec<_> = (0..cards).map(|index| Writer { dice, anchors: &on_cards }.card(index)).collect();
        let mut writer = Writer { dice, anchors: &anchors };
        let rules: Vec<_> = (0..rules).flat_map(|index| writer.rules(index)).collect();
        Self { snapshot: anchored_tide(&json!(cards), &anchors, &json!(rules)), cards, anchors, rules }
    }

    pub(crate) fn zones(&self, card: usize) -> &'static [&'static str] {
        match self.cards[card]["type"].as_str() {
            Some("unit") => &["main", "side"],
            Some("spell") => &["main"],
            _ => &["relics"],
        }
    }

    /// Now and then an entry is `faulty`: it may name any zone, or an unknown card.
    pub(crate) fn entries(&self, dice: &mut Dice, most_entries: usize, faulty: usize) -> Vec<Entry> {
        let length = dice.below(most_entries + 1);
        let entry = |_| {
            let (card, zones) = if dice.one_in(faulty) {
                (dice.below(self.cards.len() + 1), ["main", "side", "relics", "nowhere"].as_slice())
            } else {
                let card = dice.below(self.cards.len());
                (card, self.zones(card))
            };
            (card, dice.one_in(2).then(|| dice.pick(zones)), dice.between(1, 3))
        };
        (0..length).map(entry).collect()
    }
}

pub(crate) fn list(entries: &[Entry]) -> DeckList {
    let entry =
        |(card, zone, count): &Entry| json!({"card": format!("tide.c{card}"), "zone": zone, "count": count});
    serde_json::from_value(entries.iter().map(entry).collect()).unwrap()
}

const FIELDS: [&str; 8] = ["name", "id", "type", "zone", "faction", "traits", "cost", "unique"];

struct Writer<'a> {
    dice: &'a mut Dice,
    anchors: &'a Json,
}

impl Writer<'_> {
    fn card(&mut self, index: usize) -> Json {
        let dice = &mut *self.dice;
        let name = if dice.one_in(3) {
            dice.pick(&["Twin", "TWIN", "Twín"]).to_owned()
        } else {
            format!("Card {index}")
        };
        let traits: Vec<_> =
            (0..dice.below(4)).map(|_| dice.pick(&["reef", "deep", "Deep", "sky", "twin", "2"])).collect();
        let mut card = json!({
            "id": format!("c{index}"), "name": name, "type": dice.pick(&["unit", "unit", "spell", "relic"]),
            "faction": dice.pick(&[Some("reef"), Some("Reef"), Some("deep"), Some("deep"), None]),
            "traits": (!traits.is_empty()).then_some(traits),
            "unique": dice.pick(&[Some(true), Some(false), None]),
            "cost": if dice.one_in(8) { json!("X") } else { json!(dice.between(-1, 5)) },
            "limit": dice.one_in(3).then(|| dice.between(-1, 4)),
        });
        if dice.one_in(6) {
            card["deck_rules"] = json!(self.rules(9));
        }
        card
    }

    fn query(&mut self) -> &'static str {
        loop {
            let (text, _) = self.dice.pick(&QUERIES);
            if ["leader", "mate"].iter().all(|name| !text.contains(name) || self.anchors[name].is_string()) {
                return text;
            }
        }
    }

    fn measure(&mut self, depth: usize) -> Json {
        let mut measure = json!({});
        if !self.dice.one_in(4) {
            measure["of"] = json!(self.query());
        }
        if self.dice.one_in(2) {
            self.add_weight(&mut measure);
        }
        self.add_distinct(&mut measure);
        if self.dice.one_in(3) {
            measure["every"] = json!(self.dice.between(1, 3));
        }
        if self.dice.one_in(3) {
            measure["times"] = json!(self.dice.between(-2, 2));
        }
        if depth < 2 {
            self.add_conditions(&mut measure, depth + 1);
        }
        measure
    }

    fn add_weight(&mut self, measure: &mut Json) {
        let dice = &mut *self.dice;
        if dice.one_in(3) {
            measure["points"] = json!({"c0": dice.between(-1, 3), "tide.c1": dice.between(1, 3), "C3": 2});
        } else {
            measure["attribute"] = json!(dice.pick(&["cost", "cost", "limit"]));
        }
    }

    fn add_distinct(&mut self, measure: &mut Json) {
        if self.dice.one_in(3) {
            measure["distinct"] = json!(self.dice.pick(&FIELDS));
            if self.dice.one_in(3) {
                measure["having"] = json!(self.dice.between(1, 3));
            }
        }
    }

    fn add_conditions(&mut self, owner: &mut Json, depth: usize) {
        for (field, odds) in [("when", 4), ("unless", 7)] {
            if self.dice.one_in(odds) {
                owner[field] = self.condition(depth);
            }
        }
    }

    fn condition(&mut self, depth: usize) -> Json {
        match self.dice.below(6) {
            0 if depth < 2 => (0..self.dice.below(3)).map(|_| self.condition(depth + 1)).collect(),
            1 | 2 => {
                let mut measure = self.measure(depth);
                let low = self.dice.between(0, 3);
                for (side, bound) in
                    self.dice.pick(&[&[("min", low)][..], &[("max", low)], &[("min", low), ("max", low + 1)]])
                {
                    measure[side] = json!(bound);
                }
                measure
            }
            _ => json!(self.query()),
        }
    }

    fn amount(&mut self, usual: i64) -> Json {
        match self.dice.below(8) {
            0 => self.measure(0),
            1 => json!([usual - 1, [self.measure(0)]]),
            _ => json!(usual),
        }
    }

    /// One rule, or a `forbid` with some allowances. Codes repeat, so that `forbid`s share allowances.
    fn rules(&mut self, index: usize) -> Vec<Json> {
        let kind = self.dice.pick(&[
            "count", "count", "count", "copies", "copies", "sum", "sum", "forbid", "forbid", "allow",
        ]);
        if !matches!(kind, "forbid" | "allow") {
            return vec![self.rule(kind, &format!("rule_{index}"))];
        }
        let code = self.dice.pick(&["rule_a", "rule_a", "rule_b"]);
        let allowances = self.dice.below(4);
        std::iter::once(kind)
            .chain(std::iter::repeat_n("allow", allowances))
            .map(|kind| self.rule(kind, code))
            .collect()
    }

    fn rule(&mut self, kind: &str, code: &str) -> Json {
        let mut rule = json!({"kind": kind, "code": code, "of": self.query()});
        let few = self.dice.between(1, 3);
        match (kind, self.dice.below(4)) {
            ("forbid", _) | ("allow", 0) => {}
            ("copies", 0) => rule["max_from"] = json!("limit"),
            ("copies", 1) => {
                rule["max"] = self.amount(2);
                rule["max_from"] = json!("limit");
            }
            ("copies" | "allow", _) => rule["max"] = self.amount(few),
            _ => self.add_total(&mut rule),
        }
        if kind == "copies" && self.dice.one_in(2) {
            rule["by"] = (0..self.dice.between(1, 2)).map(|_| self.dice.pick(&FIELDS)).collect();
        }
        self.add_conditions(&mut rule, 0);
        if self.dice.one_in(8) {
            rule[self.dice.pick(&["from", "until"])] =
                json!(self.dice.pick(&["2026-06-14", "2026-06-15", "2026-06-16"]));
        }
        if self.dice.one_in(10) {
            rule["severity"] = json!("warning");
        }
        rule
    }

    fn add_total(&mut self, rule: &mut Json) {
        let is_sum = rule["kind"] == "sum";
        let low = if is_sum { self.dice.between(-2, 9) } else { self.dice.between(0, 4) };
        let high = low + self.dice.between(0, 2);
        match self.dice.below(4) {
            0 => rule["min"] = self.amount(low),
            1 => rule["max"] = self.amount(low),
            2 => {
                rule["min"] = self.amount(low);
                rule["max"] = self.amount(high);
            }
            _ => rule["one_of"] = json!([high + 2, low]),
        }
        if is_sum {
            self.add_weight(rule);
        }
        self.add_distinct(rule);
        if self.dice.one_in(4) {
            rule["per"] = json!(self.dice.pick(&FIELDS));
        }
        if self.dice.one_in(4) {
            rule["plus"] = if self.dice.one_in(3) { json!(-1) } else { self.measure(0) };
        }
    }
}
