//! Edits that are written in many transactions, and the limit on what a user stores.

use std::collections::BTreeSet;
use std::thread;

use serde_json::json;

use super::*;
use crate::harness::{Server, UNLIMITED, eventually};

const CARDS: usize = 2000;

fn count(user: &Client, query: &str) -> u64 {
    let page = user.query("/cards", &[("system", "tidewater"), ("q", query), ("limit", "1")]);
    page.expect(200)["total"].as_u64().unwrap()
}

#[test]
fn a_large_upload_appears_all_at_once() {
    let server = Server::with(&[UNLIMITED]);
    let other_node = Server::on(&server.database, &[UNLIMITED]);
    let alice = server.user("alice");
    alice.put("/systems/tidewater", &definition()).expect(201);
    upload(&alice, CORE_SET, &many_cards(CARDS, "Old")).expect(201);

    let mut seen = BTreeSet::new();
    thread::scope(|scope| {
        scope.spawn(|| upload(&alice, CORE_SET, &many_cards(CARDS, "New")).expect(200));
        eventually("the other node has the new cards", || {
            seen.insert(count(&other_node, "text:new"));
            seen.contains(&(CARDS as u64))
        });
    });
    assert!(seen.is_subset(&BTreeSet::from([0, CARDS as u64])), "{seen:?}");
    assert_eq!(server.database.count("staged_edits"), 0);
    server.assert_whole();
}

#[test]
fn an_upload_that_is_cut_short_leaves_nothing_and_blocks_nobody() {
    let mut server = Server::with(&[UNLIMITED]);
    let alice = server.user("alice");
    publish_tidewater(&alice);
    let stored = "card_revisions WHERE system_id = 'tidewater'";
    let sheet = many_cards(20_000, "Lost");
    thread::scope(|scope| {
        scope.spawn(|| alice.try_send("PUT", "/api/v1/systems/tidewater/sets/large", sheet.as_bytes()).ok());
        eventually("some cards are staged", || server.database.count(stored) > 8);
        server.process.kill().unwrap();
    });
    assert_eq!(server.database.count("staged_edits"), 1, "the upload ended before the kill");

    let server = server.restart();
    let alice = alice.at(&server);
    server.assert_whole();
    assert_eq!(count(&server, ""), 8);
    server.get("/cards/tidewater.unit-0/revisions").problem(404, "not_found");
    upload(&alice, "/systems/tidewater/sets/large", &many_cards(1, "Kept")).expect(201);
    assert_eq!(server.get("/cards/tidewater.unit-0").expect(200)["revision"], 1);
    assert_eq!(server.database.count(stored), 9);
    server.assert_whole();
}

#[test]
fn a_deleted_system_is_gone_at_once_and_then_erased() {
    let server = Server::start();
    let alice = server.user("alice");
    alice.put("/systems/tidewater", &definition()).expect(201);
    upload(&alice, CORE_SET, &many_cards(CARDS, "Text")).expect(201);
    alice.delete("/systems/tidewater").expect(204);
    server.get("/cards/tidewater.unit-7").problem(404, "not_found");
    alice.put("/systems/tidewater", &definition()).problem(409, "id_retired");

    eventually("the rows are erased", || server.database.count("systems WHERE id = 'tidewater'") == 0);
    assert_eq!(server.database.count("card_revisions WHERE system_id = 'tidewater'"), 0);
    server.assert_whole();
}

#[test]
fn a_user_stores_no_more_than_the_quota_and_can_make_room() {
    let server = Server::with(&[("QUARTERDECK_STORAGE_QUOTA", "1")]);
    let alice = server.user("alice");
    alice.put("/systems/tidewater", &definition()).expect(201);
    let sheet = |letter: &str| many_cards(600, &letter.repeat(1000));
    upload(&alice, CORE_SET, &sheet("a")).expect(201);
    assert_says(&upload(&alice, CORE_SET, &sheet("b")).problem(409, "quota_exceeded"), "1 MiB");

    let deck = save(&alice, json!({"format": "ensign", "cards": []}));
    let rewrite =
        |round: usize| alice.patch(&deck, &json!({"description": format!("{round} {}", "n".repeat(9000))}));
    let refusal = (0..60).map(rewrite).find(|reply| reply.status != 200).unwrap();
    refusal.problem(409, "quota_exceeded");
    save(&server.user("bob"), json!({"format": "ensign", "cards": []}));

    alice.delete(&deck).expect(204);
    save(&alice, json!({"format": "ensign", "cards": []}));

    // The answer that is kept for a retry outlasts its deck.
    let large =
        json!({"name": "Large", "format": "ensign", "cards": [], "meta": {"filler": "n".repeat(60_000)}});
    let is_refused = |round: u32| {
        let reply = alice.header("Idempotency-Key", &round.to_string()).post("/decks", &large);
        reply.status == 409
            || alice.delete(&format!("/decks/{}", reply.expect(201)["id"].as_str().unwrap())).status != 204
    };
    assert!((0..20).any(is_refused));
}

#[test]
fn a_fan_gets_back_the_room_of_cards_that_go_with_their_system() {
    let server = Server::with(&[("QUARTERDECK_STORAGE_QUOTA", "1")]);
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    let sheet = many_cards(600, &"a".repeat(1000));
    for system in ["/systems/tidewater", "/systems/other"] {
        alice.put(system, &definition()).expect(201);
    }
    upload(&bob, "/systems/tidewater/sets/reef", &sheet).expect(201);
    bob.delete("/systems/tidewater/sets/bob~reef").expect(204);
    upload(&bob, "/systems/other/sets/reef", &sheet).problem(409, "quota_exceeded");

    alice.delete("/systems/tidewater").expect(204);
    eventually("the cards were erased", || {
        server.database.count("stored_bytes WHERE user_id = 'bob' AND bytes = 0") == 1
    });
    upload(&bob, "/systems/other/sets/reef", &sheet).expect(201);
}
