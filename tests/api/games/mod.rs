//! Games and simulations.

mod clocks;
mod command_line;
mod durability;
mod inbox;
mod leaving;
mod moves;
mod open_table;
mod pinning;
mod record;
mod rematch;
mod schemas;
mod secrecy;
mod simulations;
mod streams;
mod tables;
mod tunings;
mod whole_games;

use std::io::{BufRead, BufReader};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::harness::{Client, Reply};

const IRON_WALL: &str = "ensign-iron-wall";
const WOLF_PACK: &str = "ensign-wolf-pack";

fn id(resource: &Value) -> &str {
    resource["id"].as_str().unwrap()
}

fn version(game: &Value) -> u64 {
    game["version"].as_u64().unwrap()
}

/// The request for a naval game at Ensign.
fn ensign(seats: Value) -> Value {
    json!({"system": "naval", "format": "ensign", "seats": seats})
}

/// A request with more fields.
fn with(mut request: Value, fields: Value) -> Value {
    request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    request
}

/// Opens a table, and gives its path.
#[track_caller]
fn open(user: &Client, request: &Value) -> String {
    format!("/games/{}", id(&user.post("/games", request).expect(201)))
}

/// A naval game in which one user holds both seats.
fn practice() -> Value {
    ensign(json!([{"deck": IRON_WALL}, {"deck": WOLF_PACK}]))
}

/// A naval table with one seat to be taken.
fn challenge() -> Value {
    ensign(json!([{"deck": IRON_WALL}, {"open": true}]))
}

fn join(user: &Client, game: &str, deck: &str) -> Reply {
    user.post(&format!("{game}/join"), &json!({"deck": deck}))
}

/// Posts to a route of a game that needs no fields.
fn press(user: &Client, game: &str, route: &str) -> Reply {
    user.post(&format!("{game}/{route}"), &json!({}))
}

/// Saves a private copy of a starter deck, and gives its id.
fn copy_of(user: &Client, starter: &str, name: &str) -> String {
    id(&user.post(&format!("/decks/{starter}/fork"), &json!({"name": name})).expect(201)).to_owned()
}

fn act(user: &Client, game: &str, version: u64, action: &Value) -> Reply {
    user.post(&format!("{game}/actions"), &json!({"version": version, "action": action}))
}

/// Makes a move that has no fields, on the game as it stands.
#[track_caller]
fn just(user: &Client, game: &str, action: &str) -> Value {
    act(user, game, version(&user.get(game).expect(200)), &json!({"type": action})).expect(200)
}

/// The user whom a naval game waits for, and then the other.
fn by_turn<'a>(game: &str, seats: [&'a Client; 2]) -> [&'a Client; 2] {
    let mover = seats[0].get(game).expect(200)["to_act"][0].as_u64().unwrap() as usize;
    [seats[mover], seats[1 - mover]]
}

/// Every item of a list, read in pages.
fn all_pages(user: &Client, path: &str, limit: usize) -> Vec<Value> {
    let joint = if path.contains('?') { '&' } else { '?' };
    let mut items = Vec::new();
    let mut cursor = String::new();
    loop {
        let page = user.get(&format!("{path}{joint}limit={limit}{cursor}")).expect(200);
        items.extend(page["items"].as_array().unwrap().clone());
        let Some(next) = page["next_cursor"].as_str() else { return items };
        cursor = format!("&cursor={next}");
    }
}

/// Reads a resource until it is as wanted.
#[track_caller]
fn read_until(user: &Client, path: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let began = Instant::now();
    loop {
        let resource = user.get(path).expect(200);
        if is_wanted(&resource) {
            return resource;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "gave up on {resource}");
        thread::sleep(Duration::from_millis(100));
    }
}

/// Sends one request for each client at the same moment.
fn race(clients: &[Client], send: impl Fn(&Client) -> Reply + Sync) -> Vec<Reply> {
    thread::scope(|scope| {
        let sent: Vec<_> = clients.iter().map(|client| scope.spawn(|| send(client))).collect();
        sent.into_iter().map(|request| request.join().unwrap()).collect()
    })
}

fn sorted_statuses(replies: &[Reply]) -> Vec<u16> {
    let mut statuses: Vec<_> = replies.iter().map(|reply| reply.status).collect();
    statuses.sort_unstable();
    statuses
}

/// The frames of an event stream, as they arrive. The path includes `/events`.
fn frames(user: &Client, path: &str) -> impl Iterator<Item = Value> + use<> {
    let response = user.open("GET", &format!("/api/v1{path}"), b"").unwrap();
    assert_eq!(response.status(), 200);
    assert_eq!(response.headers()["content-type"], "text/event-stream");
    let mut id = String::new();
    BufReader::new(response.into_body().into_reader()).lines().filter_map(move |line| {
        let line = line.unwrap();
        if let Some(sent) = line.strip_prefix("id: ") {
            id = sent.to_owned();
        }
        let frame: Value = serde_json::from_str(line.strip_prefix("data: ")?).unwrap();
        assert_eq!(frame["version"].to_string(), id);
        Some(frame)
    })
}
