//! Seeded random cards, formats and lists in the system `tide`, kept as plain data for a naive judge.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value as Json, json};

use crate::deck::DeckList;
use crate::snapshot::Snapshot;
use crate::testing::tide;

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

/// Whether a card, in a zone, matches.
type Predicate = fn(&Json, &str) -> bool;

/// The queries that random rules use, each beside its meaning.
pub(super) const QUERIES: [(&str, Predicate); 9] = [
    ("", |_, _| true),
    ("zone:main", |_, zone| zone == "main"),
    ("zone:side", |_, zone| zone == "side"),
    ("type:unit", |card, _| card["type"] == "unit"),
    ("-type:relic", |card, _| card["type"] != "relic"),
    ("faction:reef", |card, _| card["faction"] == "reef"),
    ("cost>=2", |card, _| card["cost"].as_i64().is_some_and(|cost| cost >= 2)),
    ("id:c0 or id:tide.c2", |card, _| card["id"] == "c0" || card["id"] == "c2"),
    ("faction:deep -zone:side", |card, zone| card["faction"] == "deep" && zone != "side"),
];

/// A card's index (one past the last is unknown), the zone that the entry names, and its count.
pub(crate) type Entry = (usize, Option<&'static str>, i64);

pub(crate) struct World {
    pub(crate) cards: Vec<Json>,
    pub(crate) rules: Vec<Json>,
    pub(crate) snapshot: Snapshot,
}

impl World {
    pub(crate) fn new(dice: &mut Dice, cards: usize, rules: usize) -> Self {
        let cards: Vec<_> = (0..cards).map(|index| card(dice, index)).collect();
        let rules: Vec<_> = (0..rules).map(|index| rule(dice, index)).collect();
        Self { snapshot: tide(&json!(cards), &json!(rules)), cards, rules }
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

fn card(dice: &mut Dice, index: usize) -> Json {
    let name = if dice.one_in(3) { "Twin".to_owned() } else { format!("Card {index}") };
    let mut card = json!({
        "id": format!("c{index}"), "name": name, "type": dice.pick(&["unit", "unit", "spell", "relic"]),
        "faction": dice.pick(&["reef", "deep"]),
        "cost": if dice.one_in(8) { json!("X") } else { json!(dice.between(-1, 5)) },
    });
    if dice.one_in(3) {
        card["limit"] = json!(dice.between(-1, 4));
    }
    card
}

fn rule(dice: &mut Dice, index: usize) -> Json {
    let kind = dice.pick(&["count", "count", "count", "copies", "copies", "sum", "sum", "forbid"]);
    let mut rule = json!({"kind": kind, "code": format!("rule_{index}"), "of": dice.pick(&QUERIES).0});
    let low = if kind == "sum" { dice.between(-2, 9) } else { dice.between(0, 4) };
    match (kind, dice.below(4)) {
        ("forbid", _) => {}
        ("copies", 0) => rule["max_from"] = json!("limit"),
        ("copies", 1) => (rule["max"], rule["max_from"]) = (json!(2), json!("limit")),
        ("copies", _) => rule["max"] = json!(dice.between(1, 3)),
        (_, 0) => rule["min"] = json!(low),
        (_, 1) => rule["max"] = json!(low),
        (_, 2) => (rule["min"], rule["max"]) = (json!(low), json!(low + dice.between(0, 2))),
        _ => rule["one_of"] = json!([low + dice.between(2, 4), low]),
    }
    if kind == "sum" {
        rule["attribute"] = json!("cost");
    }
    if dice.one_in(3) {
        rule["when"] = json!(dice.pick(&QUERIES).0);
    }
    if dice.one_in(8) {
        rule[dice.pick(&["from", "until"])] = json!(dice.pick(&["2026-06-14", "2026-06-15", "2026-06-16"]));
    }
    if dice.one_in(10) {
        rule["severity"] = json!("warning");
    }
    rule
}
