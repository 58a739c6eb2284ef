//! What an admin takes down is private on every route, until an admin lifts that.

use serde_json::json;

use super::*;
use crate::harness::{Server, eventually};

#[track_caller]
fn moderate(server: &Server, arguments: [&str; 3]) {
    let output = server.admin(&arguments);
    assert!(output.status.success(), "{output:?}");
}

fn public(deck: Value) -> Value {
    with(deck, json!({"visibility": "public"}))
}

/// Every path that belongs to a card or a deck.
fn paths_of(card: &str, deck: &str) -> Vec<String> {
    let of_card = ["", "/image.svg", "/image.png", "/revisions"].map(|rest| format!("/cards/{card}{rest}"));
    let of_deck = ["", "/export", "/stats", "/revisions", "/revisions/1"].map(|rest| format!("{deck}{rest}"));
    of_card.into_iter().chain(of_deck).collect()
}

#[track_caller]
fn assert_status(user: &Client, paths: &[String], status: u16) {
    for path in paths {
        assert_eq!(user.get(path).status, status, "{path}");
    }
}

/// Whether any list, search or download that a stranger can read has this word.
fn is_mentioned(stranger: &Client, word: &str) -> Option<String> {
    let paths = [
        "/systems".to_owned(),
        "/formats".to_owned(),
        "/decks?starter=false".to_owned(),
        "/cards?system=tidewater".to_owned(),
        format!("/cards/autocomplete?system=tidewater&q={}", &word[..3]),
        "/systems/tidewater/sets".to_owned(),
        "/systems/tidewater/bulk".to_owned(),
        "/systems/tidewater/changes".to_owned(),
        "/systems/tidewater/fields".to_owned(),
        "/systems/tidewater/cockatrice.xml".to_owned(),
    ];
    let has_word = |reply: Reply| reply.status == 200 && reply.text().to_lowercase().contains(word);
    paths.into_iter().find(|path| has_word(stranger.get(path)))
}

#[test]
fn a_system_goes_with_its_cards_downloads_and_decks() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    publish_tidewater(&alice);
    publish_fan_set(&bob, "eel");
    let deck = save(&bob, public(list(&[("kraken", 1)])));
    let mut paths = paths_of("tidewater.kraken", &deck);
    let of_system = ["", "/bulk", "/changes", "/sets", "/sets/core/sheet", "/sets/bob~eel", "/back.png"];
    paths.extend(of_system.map(|rest| format!("/systems/tidewater{rest}")));
    paths.extend(["/formats/standard", "/formats/bob~eel", "/cards/tidewater.bob~eel"].map(str::to_owned));
    assert_status(&server, &paths, 200);

    moderate(&server, ["take-down", "system", "tidewater"]);
    eventually("the node hears of it", || server.get("/systems/tidewater").status == 404);
    assert_status(&server, &paths, 404);
    assert_eq!(is_mentioned(&server, "tidewater"), None);
    assert_eq!(alice.get("/systems/tidewater").expect(200)["taken_down"], true);
    assert_eq!(bob.get(&deck).expect(200)["cards"].as_array().unwrap().len(), 2);
    alice.patch("/systems/tidewater", &json!({"visibility": "unlisted"})).problem(403, "taken_down");
    alice.put("/systems/tidewater", &definition()).problem(403, "taken_down");
    server.assert_whole();

    moderate(&server, ["lift", "system", "tidewater"]);
    alice.put("/systems/tidewater", &definition()).expect(200);
    assert_status(&server, &paths, 200);
}

#[test]
fn an_owners_set_goes_with_the_cards_that_only_it_holds() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    let set = "/systems/tidewater/sets/promo";
    let sheet = "name,type,cost,faction\nSquid,unit,1,squidkin\nPearl,relic,1,basic\n";
    upload(&alice, set, sheet).expect(201);
    let deck = save(&server.user("bob"), public(list(&[("squid", 1)])));
    let mut paths = paths_of("tidewater.squid", &deck);
    paths.extend([set.to_owned(), format!("{set}/sheet")]);
    assert_status(&server, &paths, 200);
    assert!(is_mentioned(&server, "squid").is_some());

    moderate(&server, ["take-down", "set", "tidewater/promo"]);
    eventually("the node hears of it", || server.get(set).status == 404);
    let server = server.restart();
    let alice = alice.at(&server);
    assert_status(&server, &paths, 404);
    assert_eq!(is_mentioned(&server, "squid").filter(|path| !path.ends_with("/changes")), None);
    assert!(!server.get("/systems/tidewater/changes").text().contains("Squid"));
    assert_eq!(is_mentioned(&server, "promo"), None);
    server.get("/cards/tidewater.pearl").expect(200);
    assert_eq!(violations(&server, &list(&[("squid", 1)])), ["unknown_card"]);

    // Neither an edit, nor another set, nor deleting it and starting again brings the card back.
    alice.patch(set, &json!({"visibility": "public"})).problem(403, "taken_down");
    upload(&alice, "/systems/tidewater/sets/again", sheet).problem(403, "taken_down");
    upload(&alice, set, sheet).expect(200);
    assert_status(&server, &paths, 404);

    moderate(&server, ["lift", "set", "tidewater/promo"]);
    eventually("the node hears of it", || server.get(set).status == 200);
    assert_status(&server, &paths, 200);
}

#[test]
fn a_fans_set_and_format_and_a_deck_stay_down_until_that_is_lifted() {
    let server = Server::start();
    publish_tidewater(&server.user("alice"));
    let bob = server.user("bob");
    publish_fan_set(&bob, "eel");
    let deck = save(&bob, public(list(&[])));
    let in_format = save(&bob, public(with(list(&[]), json!({"format": "bob~eel"}))));
    let with_card = save(&bob, public(list(&[("bob~eel", 1)])));
    let share = json!({"visibility": "public"});

    for (kind, id, path, dependants) in [
        ("deck", &deck["/decks/".len()..], deck.as_str(), Vec::new()),
        ("format", "bob~eel", "/formats/bob~eel", vec![in_format]),
        (
            "set",
            "tidewater/bob~eel",
            "/systems/tidewater/sets/bob~eel",
            paths_of("tidewater.bob~eel", &with_card),
        ),
    ] {
        moderate(&server, ["take-down", kind, id]);
        eventually("the node hears of it", || server.get(path).status == 404);
        assert_status(&server, &dependants, 404);
        assert_eq!(bob.get(path).expect(200)["taken_down"], true);
        bob.patch(path, &share).problem(403, "taken_down");
        bob.patch(path, &json!({"name": "Mended"})).expect(200);

        moderate(&server, ["lift", kind, id]);
        server.get(path).problem(404, "not_found");
        bob.patch(path, &share).expect(200);
        assert_status(&server, &dependants, 200);
    }
}

#[test]
fn a_deck_that_was_taken_down_is_not_shared_by_restoring_it() {
    let server = Server::start();
    let bob = server.user("bob");
    let deck = save(&bob, public(json!({"format": "ensign", "cards": []})));
    moderate(&server, ["take-down", "deck", &deck["/decks/".len()..]]);
    bob.send("POST", &format!("{deck}/revisions/1/restore"), b"").expect(200);
    server.get(&deck).problem(404, "not_found");
}

#[test]
fn what_is_built_in_or_missing_cannot_be_taken_down() {
    let server = Server::start();
    for [kind, id] in
        [["system", "naval"], ["set", "naval/core"], ["set", "naval/bob~none"], ["format", "none"]]
    {
        assert_eq!(server.admin(&["take-down", kind, id]).status.code(), Some(2), "{id}");
    }
}
