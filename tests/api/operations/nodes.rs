//! Two processes on one database. On PostgreSQL they hear of each other by NOTIFY; on SQLite, where the
//! second would be `quarterdeck admin`, by watching the file.

use std::sync::Arc;
use std::thread;

use serde_json::json;

use super::relay::{Link, Relay};
use super::{assert_whole, eventually, new_deck, next_move, practice_game};
use crate::harness::{Client, Database, Server, postgres_server, require_postgres};

/// The statuses of one request sent through both nodes at once, lowest first.
fn race(user: &Client, nodes: &[Server; 2], send: impl Fn(&Client) -> u16 + Sync) -> [u16; 6] {
    let clients: [_; 6] = std::array::from_fn(|number| user.at(&nodes[number % 2]));
    let mut statuses = thread::scope(|scope| {
        clients.each_ref().map(|client| scope.spawn(|| send(client))).map(|sent| sent.join().unwrap())
    });
    statuses.sort_unstable();
    statuses
}

#[test]
fn nodes_that_start_together_seed_once_and_of_racing_writes_one_wins() {
    let database = Arc::new(Database::new());
    let nodes = thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| Server::on(&database, &[]))).map(|node| node.join().unwrap())
    });
    assert_eq!(nodes[0].get("/systems").expect(200), nodes[1].get("/systems").expect(200));
    assert_eq!(nodes[1].get("/cards/naval.harbor-sloop/revisions").items().len(), 1);

    let alice = nodes[0].user("alice");
    let deck = format!("/decks/{}", alice.post("/decks", &new_deck()).expect(201)["id"].as_str().unwrap());
    let saves =
        race(&alice, &nodes, |client| client.header("If-Match", "\"1\"").put(&deck, &new_deck()).status);
    assert_eq!(saves, [200, 412, 412, 412, 412, 412]);

    let game = practice_game(&alice);
    let chosen = next_move(&alice, &game).unwrap();
    let moves = race(&alice, &nodes, |client| client.post(&format!("{game}/actions"), &chosen).status);
    assert_eq!(moves, [200, 409, 409, 409, 409, 409]);

    alice.send("POST", "/auth/logout", b"").expect(204);
    eventually("the other node refused the token", || alice.at(&nodes[1]).get("/me").status == 401);
    assert_whole(&database);
}

#[test]
fn a_catalogue_change_reaches_another_node_even_one_that_was_cut_off() {
    let publisher = Server::start();
    let relay = postgres_server().map(|_| Relay::to(&publisher.database.url));
    let reader = Server::on(
        &publisher.database,
        &[("DATABASE_URL", relay.as_ref().map_or(&publisher.database.url, |relay| &relay.url))],
    );
    let alice = publisher.user("alice");
    let system =
        json!({"name": "Tide", "visibility": "public", "zones": ["main"], "types": {"unit": "main"}});
    alice.put("/systems/tide", &system).expect(201);
    reader.get("/systems/tide").expect(200);

    let publish = |name: &str| {
        let card = json!({"id": name.to_lowercase(), "name": name, "type": "unit"});
        assert!(alice.put("/systems/tide/sets/core", &json!([card])).status < 300)
    };
    publish("Eel");
    eventually("the card arrived", || reader.get("/cards/tide.eel").status == 200);
    relay.iter().for_each(|relay| relay.set(Link::Cut));
    publish("Crab");
    relay.iter().for_each(|relay| relay.set(Link::Open));
    eventually("the node caught up", || reader.get("/cards/tide.crab").status == 200);
    assert_whole(&publisher.database);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_catalogue_edit_is_on_every_node_once_it_is_answered() {
    require_postgres();
    let writer = Server::start();
    let reader = Server::on(&writer.database, &[]);
    let alice = writer.user("alice");
    let system =
        json!({"name": "Tide", "visibility": "public", "zones": ["main"], "types": {"unit": "main"}});
    alice.put("/systems/tide", &system).expect(201);
    reader.get("/systems/tide").expect(200);
    for draft in 0..10 {
        let text = format!("Draft {draft}.");
        assert!(alice.put("/systems/tide/sets/core", &json!([{"name": "Eel", "text": text}])).status < 300);
        assert_eq!(reader.get("/cards/tide.eel").expect(200)["text"], text);
    }
    alice.patch("/systems/tide", &json!({"visibility": "private"})).expect(200);
    reader.get("/cards/tide.eel").problem(404, "not_found");
}
