//! Time without service is charged to no player's clock.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use chrono::{DateTime, TimeDelta};
use diesel::connection::SimpleConnection;
use diesel::{Connection, PgConnection, SqliteConnection};
use serde_json::{Value, json};

use super::relay::{Link, Relay};
use super::{eventually, next_move};
use crate::harness::{Client, Database, Server, require_postgres};

const TURN_SECONDS: u64 = 5;
const OUTAGE: Duration = Duration::from_secs(TURN_SECONDS + 1);

/// A game in which one user holds both seats, and its first deadline.
struct TimedGame {
    path: String,
    deadline: Value,
}

fn deadline(game: &Value) -> Value {
    game["seats"][game["to_act"][0].as_u64().unwrap() as usize]["deadline"].clone()
}

fn between(earlier: &Value, later: &Value) -> TimeDelta {
    let time = |text: &Value| DateTime::parse_from_rfc3339(text.as_str().unwrap()).unwrap();
    time(later) - time(earlier)
}

impl TimedGame {
    fn start(user: &Client) -> Self {
        let table = json!({"system": "air-land-sea", "seats": [{}, {}], "turn_seconds": TURN_SECONDS});
        let game = user.post("/games", &table).expect(201);
        Self { path: format!("/games/{}", game["id"].as_str().unwrap()), deadline: deadline(&game) }
    }

    /// The first deadline has passed, and a move is still in time.
    fn assert_playable(&self, user: &Client) {
        let chosen = next_move(user, &self.path).expect("the game was lost on time");
        let game = user.post(&format!("{}/actions", self.path), &chosen).expect(200);
        assert!(between(&self.deadline, &game["updated_at"]) > TimeDelta::zero());
    }

    /// The clock runs on after the outage, and runs out that much later.
    fn assert_runs_out_late(&self, user: &Client) {
        let ended = user.get(&format!("{}?wait=100&after=1", self.path)).expect(200);
        assert_eq!(ended["result"]["reason"], "timeout");
        assert!(between(&self.deadline, &ended["updated_at"]).to_std().unwrap() >= OUTAGE, "{ended}");
    }
}

#[test]
fn clocks_stop_while_the_server_is_down() {
    let server = Server::start();
    let alice = server.user("alice");
    let database = Arc::clone(&server.database);
    let [played, abandoned] = [(); 2].map(|()| TimedGame::start(&alice));
    drop(server);
    thread::sleep(OUTAGE);

    let server = Server::on(&database, &[]);
    let alice = alice.at(&server);
    let shown = deadline(&alice.get(&played.path).expect(200));
    assert!(between(&played.deadline, &shown).to_std().unwrap() >= OUTAGE);
    played.assert_playable(&alice);
    abandoned.assert_runs_out_late(&alice);
}

#[test]
fn clocks_stop_while_the_database_is_locked() {
    let server = Server::start();
    let alice = server.user("alice");
    let url = &server.database.url;
    let (mut other, lock): (Box<dyn SimpleConnection>, _) = match url.strip_prefix("sqlite://") {
        Some(path) => (
            Box::new(SqliteConnection::establish(path).unwrap()),
            "PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE",
        ),
        None => {
            (Box::new(PgConnection::establish(url).unwrap()), "BEGIN; LOCK TABLE games IN EXCLUSIVE MODE")
        }
    };
    let [played, abandoned] = [(); 2].map(|()| TimedGame::start(&alice));
    other.batch_execute(lock).unwrap();
    thread::sleep(OUTAGE);
    other.batch_execute("COMMIT").unwrap();

    played.assert_playable(&alice);
    abandoned.assert_runs_out_late(&alice);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn clocks_stop_while_no_node_reaches_the_database_and_run_while_one_does() {
    require_postgres();
    let database = Arc::new(Database::new());
    let relay = Relay::to(&database.url);
    let [first, second] = [(); 2].map(|()| Server::on(&database, &[("DATABASE_URL", &relay.url)]));
    let alice = first.user("alice");
    let [played, abandoned] = [(); 2].map(|()| TimedGame::start(&alice));
    relay.set(Link::Frozen);
    thread::sleep(OUTAGE);
    relay.set(Link::Open);

    eventually("the node recovered", || second.send_to_root("GET", "/readyz", b"").status == 200);
    played.assert_playable(&alice.at(&second));
    drop(first);
    abandoned.assert_runs_out_late(&alice.at(&second));
}
