//! Edits that meet other edits, and the saves and tables that rely on what is edited.

use std::sync::Barrier;
use std::thread;

use serde_json::json;

use super::*;
use crate::harness::{Server, UNLIMITED};

#[test]
fn an_edit_of_an_outdated_copy_is_refused() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    for path in ["/systems/tidewater", CORE_SET, "/formats/standard"] {
        let first_read = alice.header("If-Match", alice.get(path).header("etag"));
        let saved = first_read.patch(path, &json!({"name": "First"}));
        saved.expect(200);
        first_read.patch(path, &json!({"name": "Second"})).problem(412, "stale_revision");
        first_read.delete(path).problem(412, "stale_revision");
        assert_eq!(alice.get(path).expect(200)["name"], "First");
        alice.header("If-Match", saved.header("etag")).patch(path, &json!({"name": "Third"})).expect(200);
    }

    let first_read = alice.header("If-Match", alice.get(CORE_SET).header("etag"));
    upload(&first_read, CORE_SET, &CORE.replace("Blocks first.", "Blocks last.")).expect(200);
    upload(&first_read, CORE_SET, CORE).problem(412, "stale_revision");
}

#[test]
fn an_edit_leaves_the_tags_of_other_sets_and_formats_good() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    let paths = [CORE_SET, "/formats/standard"];
    let readers = paths.map(|path| alice.header("If-Match", alice.get(path).header("etag")));
    upload(&alice, "/systems/tidewater/sets/more", "name,type\nEel,unit\n").expect(201);
    for (path, reader) in paths.iter().zip(readers) {
        reader.patch(path, &json!({"name": "Renamed"})).expect(200);
    }
}

#[test]
fn creating_never_replaces_even_what_is_archived() {
    let server = Server::start();
    let creator = server.user("alice").header("If-None-Match", "*");
    publish_tidewater(&creator);
    let alice = creator.header("If-None-Match", "\"other\"");
    for path in [CORE_SET, "/formats/standard", "/systems/tidewater"] {
        alice.patch(path, &json!({"archived": true})).expect(200);
    }
    creator.put("/systems/tidewater", &definition()).problem(412, "already_exists");
    upload(&creator, CORE_SET, "name,type\nEel,unit\n").problem(412, "already_exists");
    creator.put("/formats/standard", &standard()).problem(412, "already_exists");
    assert_eq!(server.get(CORE_SET).expect(200)["card_count"], 8);
}

fn at_once(first: impl FnOnce() -> Reply + Send, second: impl FnOnce() -> Reply + Send) -> (Reply, Reply) {
    let start = Barrier::new(2);
    thread::scope(|scope| {
        let first = scope.spawn(|| {
            start.wait();
            first()
        });
        start.wait();
        let second = second();
        (first.join().unwrap(), second)
    })
}

#[test]
fn of_two_conditional_edits_on_two_nodes_exactly_one_is_saved() {
    let server = Server::with(&[UNLIMITED]);
    let other_node = Server::on(&server.database, &[UNLIMITED]);
    let alice = server.user("alice");
    publish_tidewater(&alice);
    let path = "/formats/standard";
    let mut tag = alice.get(path).header("etag").to_owned();
    for round in 0..10 {
        let here = alice.header("If-Match", &tag);
        let there = here.at(&other_node);
        let (first, second) = at_once(
            || here.patch(path, &json!({"name": format!("Here {round}")})),
            || there.patch(path, &json!({"name": format!("There {round}")})),
        );
        let (winner, loser) = if first.status == 200 { (first, second) } else { (second, first) };
        winner.expect(200);
        loser.problem(412, "stale_revision");
        tag = winner.header("etag").to_owned();
    }
}

#[test]
fn a_deck_is_never_saved_on_what_is_being_hidden_or_deleted() {
    let server = Server::with(&[UNLIMITED]);
    let other_node = Server::on(&server.database, &[UNLIMITED]);
    publish_tidewater(&server.user("alice"));
    let fan = server.user("bob");
    let player = server.user("carol").at(&other_node);
    for round in 0..16 {
        let slug = format!("eel-{round}");
        let id = format!("bob~{slug}");
        publish_fan_set(&fan, &slug);
        let (path, deck) = if round % 2 == 0 {
            (format!("/formats/{id}"), with(list(&[]), json!({"format": id})))
        } else {
            fan.delete(&format!("/formats/{id}")).expect(204);
            (format!("/systems/tidewater/sets/{id}"), list(&[(&id, 1)]))
        };
        let (removal, saving) = at_once(
            || {
                if round % 4 < 2 {
                    fan.delete(&path)
                } else {
                    fan.patch(&path, &json!({"visibility": "private"}))
                }
            },
            || player.post("/decks", &with(deck, json!({"name": "Racing"}))),
        );
        let outcome = (removal.status, saving.status);
        assert!(matches!(outcome, (409, 201) | (200 | 204, 422)), "{path}: {outcome:?} {}", saving.text());
    }
    server.assert_whole();
}

#[test]
fn the_check_finds_a_deck_whose_cards_or_format_its_owner_cannot_see() {
    let server = Server::start();
    publish_tidewater(&server.user("alice"));
    publish_fan_set(&server.user("bob"), "eel");
    save(&server.user("carol"), with(list(&[("bob~eel", 1)]), json!({"format": "bob~eel"})));
    server.assert_whole();
    let findings = || String::from_utf8(server.admin(&["check"]).stdout).unwrap();

    server.database.execute("UPDATE sets SET visibility = 'private' WHERE id = 'bob~eel'");
    assert!(findings().contains("cannot see its card tidewater.bob~eel"), "{}", findings());
    server.database.execute("UPDATE format_revisions SET definition = replace(definition, 'public', 'private') WHERE format_id = 'bob~eel'");
    assert!(findings().contains("cannot see its format bob~eel"), "{}", findings());
}

#[test]
fn an_earlier_revision_of_another_players_deck_stays_restorable() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let carol = server.user("carol");
    publish_tidewater(&alice);
    upload(&alice, "/systems/tidewater/sets/promo", "name,type\nSquid,unit\n").expect(201);
    publish_fan_set(&bob, "eel");
    bob.delete("/formats/eel").expect(204);
    let deck = save(&carol, list(&[("bob~eel", 1), ("squid", 1)]));
    carol.patch(&deck, &list(&[])).expect(200);

    let fan_set = "/systems/tidewater/sets/bob~eel";
    assert_says(&bob.delete(fan_set).problem(409, "in_use"), "earlier revision");
    bob.patch(fan_set, &json!({"visibility": "private"})).problem(409, "in_use");
    alice.delete("/systems/tidewater/sets/promo").expect(204);

    let restored = carol.send("POST", &format!("{deck}/revisions/1/restore"), b"").expect(200);
    assert_eq!(restored["cards"].as_array().unwrap().len(), 3);
    server.assert_whole();
}

#[test]
fn a_format_stays_while_a_table_waits_in_it() {
    let server = Server::start();
    let alice = server.user("alice");
    alice.put("/formats/mine", &json!({"system": "naval", "name": "Mine", "extends": "ensign"})).expect(201);
    let seats = json!([{"deck": "ensign-iron-wall"}, {"open": true}]);
    let table = alice.post("/games", &json!({"system": "naval", "format": "alice~mine", "seats": seats}));
    let id = table.expect(201)["id"].take();

    assert_says(&alice.delete("/formats/mine").problem(409, "in_use"), "waiting");
    alice.send("POST", &format!("/games/{}/cancel", id.as_str().unwrap()), b"").expect(200);
    alice.delete("/formats/mine").expect(204);
}
