//! What becomes of published work when its author leaves, or an admin takes it down.

use serde_json::json;

use super::*;
use crate::harness::{PASSWORD, Server, quarterdeck};

fn leave(user: &Client) {
    user.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
}

/// A public set of one card of the same name, and a public format that allows it.
fn publish_fan_set(fan: &Client, slug: &str) {
    let path = format!("/systems/tidewater/sets/{slug}?visibility=public");
    upload(fan, &path, &format!("name,type\n{slug},unit\n")).expect(201);
    let format = with(standard(), json!({"extends": "standard", "sets": [slug], "rules": []}));
    fan.put(&format!("/formats/{slug}"), &format).expect(201);
}

#[test]
fn an_account_exports_its_work_and_leaves_behind_only_what_others_use() {
    let server = Server::start();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    publish_tidewater(&alice);
    alice.put("/formats/unused", &standard()).expect(201);
    alice.put("/systems/sketch", &definition()).expect(201);
    upload(&alice, "/systems/sketch/sets/core", CORE).expect(201);
    ["eel", "crab"].into_iter().for_each(|slug| publish_fan_set(&bob, slug));
    let deck = save(&carol, with(list(&[("bob~eel", 1)]), json!({"format": "bob~eel"})));
    save(&bob, with(list(&[("bob~crab", 1)]), json!({"format": "bob~crab"})));

    let counts = |user: &Client| {
        let export = user.get("/me/export").expect(200);
        ["systems", "sets", "cards", "formats"]
            .map(|kind| export["published"][kind].as_array().unwrap().len())
    };
    assert_eq!([&alice, &bob, &carol].map(counts), [[2, 2, 16, 2], [0, 2, 2, 2], [0; 4]]);

    leave(&bob);
    leave(&alice);
    let server = server.restart();
    assert_eq!(carol.at(&server).get(&deck).expect(200)["verdict"]["legal"], true);
    assert_eq!(server.get("/formats?system=tidewater").each("id"), ["bob~eel", "standard"]);
    assert_eq!(server.get("/systems/tidewater/sets").each("id"), ["core", "bob~eel"]);
    for gone in ["/systems/sketch", "/cards/sketch.kraken", "/cards/tidewater.bob~crab"] {
        server.get(gone).problem(404, "not_found");
    }
}

#[test]
fn what_is_taken_down_leaves_lists_and_keeps_working() {
    let server = Server::start();
    let (alice, bob) = (server.user("alice"), server.user("bob"));
    publish_tidewater(&alice);
    publish_fan_set(&bob, "eel");
    let take_down = |target: [&str; 2]| {
        let mut command = quarterdeck();
        command.env("DATABASE_URL", &server.database.url).args(["admin", "take-down"]).args(target);
        command.output().unwrap().status.success()
    };
    let targets = [["set", "tidewater/bob~eel"], ["format", "bob~eel"], ["system", "tidewater"]];
    assert_eq!(targets.map(take_down), [true; 3]);
    assert_eq!(
        [["system", "naval"], ["set", "tidewater/none"], ["format", "none"]].map(take_down),
        [false; 3]
    );

    let server = server.restart();
    for path in ["/systems/tidewater/sets/bob~eel", "/formats/bob~eel", "/systems/tidewater"] {
        let read = server.get(path).expect(200);
        assert_eq!((&read["visibility"], &read["archived"]), (&json!("unlisted"), &json!(true)));
    }
    assert!(!server.get("/systems").text().contains("tidewater"));
    assert!(violations(&server, &with(list(&[("bob~eel", 1)]), json!({"format": "bob~eel"}))).is_empty());
}
