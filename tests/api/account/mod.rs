//! Accounts, the access that they give to others, and the guards around them.

mod access;
mod admin;
mod app;
mod consent;
mod leaving;
mod limits;
mod oauth;
mod tokens;
mod watching;

use serde_json::{Value, json};

use crate::harness::{Client, Reply};

fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_else(|| panic!("no text `{field}` in {value}"))
}

fn log_in(client: &Client, username: &str, password: &str) -> Reply {
    client.post("/auth/login", &json!({"username": username, "password": password}))
}

/// The same user, by a new personal token.
fn scoped(user: &Client, scopes: &[&str]) -> Client {
    let created = user.post("/tokens", &json!({"name": "Script", "scopes": scopes})).expect(201);
    user.with_token(text(&created, "token"))
}

/// Saves an empty deck, and gives its path.
fn save_deck(user: &Client, visibility: &str) -> String {
    let deck = json!({"name": "Hush Squadron", "format": "ensign", "cards": [], "visibility": visibility});
    format!("/decks/{}", text(&user.post("/decks", &deck).expect(201), "id"))
}

/// Publishes the system `tidewater` with its set `core` and its format `standard`.
fn publish(user: &Client, visibility: &str) {
    let system = json!({"name": "Hush", "visibility": visibility, "zones": ["main"], "types": {"unit": "main"}, "attributes": {}});
    user.put("/systems/tidewater", &system).expect(201);
    user.put("/systems/tidewater/sets/core", &json!([{"id": "pearl", "name": "Hush Pearl", "type": "unit"}]))
        .expect(201);
    let format = json!({"system": "tidewater", "name": "Hush Rules", "visibility": visibility, "rules": []});
    user.put("/formats/standard", &format).expect(201);
}

/// Starts a game in which the user holds both seats, and gives its path.
fn start_game(user: &Client, visibility: &str) -> String {
    let game = json!({"system": "air-land-sea", "visibility": visibility, "seats": [{}, {}]});
    format!("/games/{}", text(&user.post("/games", &game).expect(201), "id"))
}
