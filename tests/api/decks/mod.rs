//! Decks.

mod command_line;
mod editor_data;
mod examples;
mod files;
mod finding;
mod history;
mod rules;
mod saving;
mod sharing;
mod sync;
mod workshop;

use serde_json::{Value, json};

use crate::harness::Client;

const SLOOP: &str = "naval.harbor-sloop";
const BRIG: &str = "naval.gun-brig";
const STARTER: &str = "/decks/ensign-iron-wall";

fn copies(card: &str, count: u32) -> Value {
    json!({"card": card, "count": count})
}

/// Saves an Ensign deck of one sloop with these fields laid over it, and gives its path.
fn save(client: &Client, fields: &Value) -> String {
    let mut deck = json!({"name": "Sloops", "format": "ensign", "cards": [copies(SLOOP, 1)]});
    deck.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    format!("/decks/{}", client.post("/decks", &deck).expect(201)["id"].as_str().unwrap())
}

fn codes(verdict: &Value) -> Vec<&str> {
    verdict["violations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|violation| violation["code"].as_str().unwrap())
        .collect()
}

fn sorted(cards: &Value) -> Vec<String> {
    let mut entries: Vec<_> = cards.as_array().unwrap().iter().map(Value::to_string).collect();
    entries.sort();
    entries
}
