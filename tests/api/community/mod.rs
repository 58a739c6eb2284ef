//! Decks that people find, talk about and learn from.

mod collections;
mod finding;
mod previews;
mod reactions;
mod usage;

use rand::prelude::*;
use serde_json::{Value, json};

use crate::harness::Client;

const UNITS: [&str; 6] = ["crab", "eel", "gull", "kraken", "ray", "seal"];
const LEADERS: [&str; 2] = ["admiral", "pirate"];

fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_else(|| panic!("no text `{field}` in {value}"))
}

/// One leader and at least four units, whose costs add up to at most 30. `more` are further rules.
fn standard(more: &[Value]) -> Value {
    let rules = [
        json!({"kind": "count", "code": "leader", "of": "zone:leader", "min": 1, "max": 1}),
        json!({"kind": "count", "code": "size", "of": "zone:main", "min": 4}),
        json!({"kind": "sum", "code": "budget", "attribute": "cost", "max": 30}),
    ];
    json!({
        "system": "tide", "name": "Standard", "visibility": "public", "anchors": {"leader": "zone:leader"},
        "rules": ([&rules[..], more].concat()),
    })
}

fn system(visibility: &str) -> Value {
    json!({
        "name": "Tide", "visibility": visibility, "zones": ["main", "leader"],
        "types": {"unit": "main", "leader": "leader"}, "attributes": {"cost": "integer"},
    })
}

fn core(krakens_cost: u32) -> Value {
    let cost = |name| if name == "kraken" { krakens_cost } else { 1 };
    let units = UNITS.map(|name| json!({"name": name, "type": "unit", "cost": cost(name)}));
    let leaders = LEADERS.map(|name| json!({"name": name, "type": "leader"}));
    [&units[..], &leaders].concat().into()
}

/// Publishes the system `tide`, with the set `core` and the format `standard`.
fn publish_tide(designer: &Client) {
    designer.put("/systems/tide", &system("public")).expect(201);
    designer.put("/systems/tide/sets/core", &core(2)).expect(201);
    designer.put("/formats/standard", &standard(&[])).expect(201);
}

fn cards(entries: &[(&str, u32)]) -> Value {
    entries.iter().map(|(slug, count)| json!({"card": format!("tide.{slug}"), "count": count})).collect()
}

/// Saves a public deck in Standard with these fields laid over it, and gives its id.
fn save(user: &Client, entries: &[(&str, u32)], fields: &Value) -> String {
    let mut deck =
        json!({"name": "A deck", "format": "standard", "visibility": "public", "cards": cards(entries)});
    deck.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    text(&user.post("/decks", &deck).expect(201), "id").to_owned()
}

/// Mostly legal.
fn random_entries(random: &mut StdRng) -> Vec<(&'static str, u32)> {
    let mut entries: Vec<_> = UNITS.into_iter().filter(|_| random.random()).map(|unit| (unit, 2)).collect();
    entries.extend(LEADERS.choose(random).filter(|_| random.random_bool(0.9)).map(|leader| (*leader, 1)));
    entries.shuffle(random);
    entries
}

fn holds(deck: &Value, card: &str) -> bool {
    deck["cards"].as_array().unwrap().iter().any(|entry| entry["card"] == card)
}
