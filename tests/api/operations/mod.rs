//! Running the service in public: several nodes, faults and backups.

mod backups;
mod databases;
mod faults;
mod jobs;
mod kept;
mod kills;
mod limits;
mod nodes;
mod outages;
mod overload;
mod privacy;
mod proxies;
mod relay;

use std::process::Output;

use serde_json::{Value, json};

use crate::harness::{Client, Database, Reply, eventually, quarterdeck};

fn run(database: &Database, arguments: &[&str]) -> Output {
    quarterdeck().env("DATABASE_URL", &database.url).args(arguments).output().unwrap()
}

#[track_caller]
fn assert_refused(database: &Database, arguments: &[&str], cause: &str) {
    let output = run(database, arguments);
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
        "{output:?}"
    );
}

/// The check with which every test here ends.
#[track_caller]
fn assert_whole(database: &Database) {
    let output = run(database, &["admin", "check"]);
    assert!(output.status.success(), "{output:?}");
}

fn new_deck() -> Value {
    json!({"name": "Kept \"whole\" \\ ü\u{1f6a2}", "format": "ensign", "cards": [{"card": "naval.harbor-sloop", "count": 3}]})
}

/// Starts a naval game in which one user holds both seats, and gives its path.
fn practice_game(user: &Client) -> String {
    let seats = json!([{"deck": "ensign-iron-wall"}, {"deck": "ensign-wolf-pack"}]);
    let game =
        user.post("/games", &json!({"system": "naval", "format": "ensign", "seats": seats})).expect(201);
    format!("/games/{}", game["id"].as_str().unwrap())
}

/// The body of a legal move; `None` if the game is over or the server has gone.
fn next_move(user: &Client, game: &str) -> Option<Value> {
    let read = |path: String| {
        user.try_send("GET", &format!("/api/v1{path}"), b"").ok().map(|reply: Reply| reply.expect(200))
    };
    let seat = read(format!("{game}?seat=0"))?["to_act"].get(0)?.clone();
    let actions = read(format!("{game}/actions?seat={seat}"))?;
    Some(json!({"version": actions["version"], "seat": seat, "action": actions["items"][0]}))
}
