//! A game keeps the cards and decks with which it started.

use serde_json::json;

use super::*;
use crate::harness::{PASSWORD, Server, eventually};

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

/// Saves a deck of rafts, and gives its id.
fn raft_deck(user: &Client) -> String {
    let fleet = (0..13).map(|number| json!({"card": format!("naval.alice~raft-{number}"), "count": 3}));
    let rest = [
        json!({"card": "naval.black-petrel", "count": 1}),
        json!({"card": "naval.guiding-star", "count": 5}),
    ];
    let deck = json!({"name": "Rafts", "format": FORMAT, "cards": Vec::from_iter(fleet.chain(rest))});
    id(&user.post("/decks", &deck).expect(201)).to_owned()
}

#[test]
fn a_game_serves_its_cards_as_it_pinned_them_and_a_fan_card_only_once_it_is_shown() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    let own_cards = all_pages(&server, "/cards?system=naval", 500).len();
    alice.put(RAFTS, &rafts(4)).expect(201);
    alice.put("/formats/regatta", &regatta(json!({"extends": "ensign"}))).expect(201);
    let seats = json!([{"deck": raft_deck(&alice)}, {"open": true}]);
    let game = open(&alice, &with(ensign(seats), json!({"format": FORMAT, "visibility": "public"})));
    let cards = |user: &Client| user.get(&format!("{game}/cards")).items();
    let fan_cards =
        |user: &Client| Vec::from_iter(cards(user).into_iter().filter(|card| id(card).contains('~')));
    assert!(cards(&alice).is_empty());
    join(&bob, &game, IRON_WALL).expect(200);
    assert_eq!(
        [cards(&alice).len(), cards(&bob).len(), cards(&server).len()],
        [own_cards + 13, own_cards, own_cards]
    );
    assert!(cards(&alice).iter().all(|card| card["current"] == true));

    while alice.get(&game).expect(200)["to_act"] != json!([0]) {
        just(&bob, &game, "end_phase");
    }
    let listed = alice.get(&format!("{game}/actions")).expect(200);
    let launch =
        listed["items"].as_array().unwrap().iter().find(|action| action["type"] == "launch").unwrap();
    let raft = launch["card"].as_str().unwrap();
    let picture = format!("{game}/cards/{raft}/image.svg");
    bob.get(&picture).problem(404, "not_found");
    act(&alice, &game, version(&listed), launch).expect(200);
    let printed = server.get(&format!("/cards/{raft}/image.svg")).bytes;

    alice.put(RAFTS, &rafts(9)).expect(200);
    let assert_pinned = || {
        for user in [&bob, &*server] {
            let [shown] = &fan_cards(user)[..] else { panic!("one raft has been shown") };
            assert_eq!(id(shown), raft);
            assert_eq!([&shown["attributes"]["attack"], &shown["revision"]], [4, 1]);
            assert_eq!(shown["current"], false);
            assert!(user.get(&picture).bytes == printed);
        }
    };
    assert_pinned();
    assert!(server.get(&format!("/cards/{raft}/image.svg")).bytes != printed);
    // A game from before pins were recorded goes by the time at which it started.
    server.database.execute("UPDATE game_tables SET cards = NULL");
    assert_pinned();
    assert_eq!(cards(&bob).len(), own_cards + 1);
}

#[test]
fn a_game_that_has_shown_a_taken_down_card_is_served_only_to_its_players() {
    let server = Server::start();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    alice.put(RAFTS, &rafts(4)).expect(201);
    alice.put("/formats/regatta", &regatta(json!({"extends": "ensign"}))).expect(201);
    let deck = raft_deck(&alice);
    let seats = json!([{"deck": deck}, {"open": true}]);
    let game = open(&alice, &with(ensign(seats), json!({"format": FORMAT, "visibility": "public"})));
    join(&bob, &game, IRON_WALL).expect(200);
    while alice.get(&game).expect(200)["to_act"] != json!([0]) {
        just(&bob, &game, "end_phase");
    }
    launch(&alice, &game);
    let fan_cards = |user: &Client| {
        let cards = user.get(&format!("{game}/cards")).items();
        Vec::from_iter(cards.iter().map(|card| id(card).to_owned()).filter(|id| id.contains('~')))
    };
    let [raft] = &fan_cards(&server)[..] else { panic!("one raft has been shown") };
    let assert_served = |user: &Client, is_served: bool| {
        let pictures = ["svg", "png"].map(|kind| format!("/cards/{raft}/image.{kind}"));
        for route in ["", "/cards", "/log", &pictures[0], &pictures[1]] {
            let answer = user.get(&format!("{game}{route}"));
            if is_served {
                assert_eq!(answer.status, 200, "{route}");
            } else {
                answer.problem(403, "taken_down");
            }
        }
        if is_served {
            assert!(fan_cards(user).contains(raft));
        } else {
            user.get(&format!("{game}/events")).problem(403, "taken_down");
            user.get(&format!("{game}/replay")).problem(403, "taken_down");
        }
    };
    let assert_only_players_are_served = || {
        assert_served(&server, false);
        assert_served(&carol, false);
        assert_served(&alice, true);
        assert_served(&bob, true);
    };
    let set = "/systems/naval/sets/alice~rafts";
    let moderate = |command, is_taken_down: bool| {
        assert!(server.admin(&[command, "set", "naval/alice~rafts"]).status.success());
        let is_marked = || alice.get(set).expect(200)["taken_down"] == true;
        eventually("the node hears of it", || is_marked() == is_taken_down);
    };

    moderate("take-down", true);
    assert_only_players_are_served();
    moderate("lift", false);
    assert_served(&server, true);

    // The game holds a copy of the card, which must stay down when the set is gone.
    moderate("take-down", true);
    alice.delete(&format!("/decks/{deck}")).expect(204);
    alice
        .put(
            "/formats/regatta",
            &json!({"system": "naval", "name": "Regatta", "visibility": "public", "sets": []}),
        )
        .expect(200);
    alice.delete(set).expect(204);
    assert_only_players_are_served();
    alice.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
    let history = format!("card_revisions WHERE card_id = '{raft}'");
    eventually("the card's history is erased", || server.database.count(&history) == 0);
    assert_served(&server, false);
    assert_served(&bob, true);
}

#[test]
fn an_erratum_a_ban_and_a_deleted_deck_change_only_games_that_have_not_started() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    alice.put(RAFTS, &rafts(4)).expect(201);
    alice.put("/formats/regatta", &regatta(json!({}))).expect(201);
    let deck = raft_deck(&alice);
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
