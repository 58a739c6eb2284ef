//! A game keeps the cards and decks with which it started.

use serde_json::json;

use super::*;
use crate::harness::Server;

const RAFTS: &str = "/systems/naval/sets/rafts?visibility=public";
const FORMAT: &str = "alice~regatta";

fn rafts(attack: u8) -> Value {
    let raft = |number| {
        json!({"name": format!("Raft {number}"), "type": "ship", "rank": 1, "movement": 1,
               "attack": attack, "defense": 4, "arrows": ["n"]})
    };
    (0..13).map(raft).collect()
}

fn regatta(fields: Value) -> Value {
    with(json!({"system": "naval", "name": "Regatta", "visibility": "public", "sets": ["rafts"]}), fields)
}

/// Launches a ship, and gives its attack.
fn launch(user: &Client, game: &str) -> Value {
    let listed = user.get(&format!("{game}/actions")).expect(200);
    let action =
        listed["items"].as_array().unwrap().iter().find(|action| action["type"] == "launch").unwrap();
    act(user, game, version(&listed), action).expect(200)["view"]["board"]["units"][0]["attack"].take()
}

#[test]
fn an_erratum_a_ban_and_a_deleted_deck_change_only_games_that_have_not_started() {
    let server = Server::start();
    let (alice, bob) = (server.user("alice"), server.user("bob"));
    alice.put(RAFTS, &rafts(4)).expect(201);
    alice.put("/formats/regatta", &regatta(json!({}))).expect(201);
    let fleet = (0..13).map(|number| json!({"card": format!("naval.alice~raft-{number}"), "count": 3}));
    let rest = [
        json!({"card": "naval.black-petrel", "count": 1}),
        json!({"card": "naval.guiding-star", "count": 5}),
    ];
    let deck = json!({"name": "Rafts", "format": FORMAT, "cards": Vec::from_iter(fleet.chain(rest))});
    let deck = id(&alice.post("/decks", &deck).expect(201)).to_owned();
    let table = |other| json!({"system": "naval", "format": FORMAT, "seats": [{"deck": deck}, other]});
    let mirror = with(table(json!({"deck": deck})), json!({"seed": 1}));
    alice.post("/games", &mirror).problem(422, "format_not_playable");

    alice.put("/formats/regatta", &regatta(json!({"extends": "ensign"}))).expect(200);
    let before = open(&alice, &mirror);
    alice.put(RAFTS, &rafts(9)).expect(200);
    let after = open(&alice, &mirror);
    let [orphaned, overtaken] = [(); 2].map(|()| open(&alice, &table(json!({"open": true}))));
    alice.delete(&format!("/decks/{deck}")).expect(204);
    assert_eq!(join(&bob, &orphaned, IRON_WALL).expect(200)["status"], "active");

    let ban = json!([{"kind": "forbid", "code": "banned", "of": "name:raft set:alice~rafts"}]);
    alice.put("/formats/regatta", &regatta(json!({"extends": "ensign", "rules": ban}))).expect(200);
    assert!(!join(&bob, &overtaken, IRON_WALL).problem(409, "table_closed").to_string().contains("Raft"));
    assert_eq!(alice.get(&overtaken).expect(200)["result"]["reason"], "deck_illegal");

    let server = server.restart();
    let alice = alice.at(&server);
    assert_eq!([launch(&alice, &before), launch(&alice, &after)], [4, 9]);
    assert_eq!(alice.get(&orphaned).expect(200)["seats"][0]["deck"]["name"], "Rafts");
}
