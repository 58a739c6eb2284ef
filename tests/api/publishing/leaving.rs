//! What becomes of published work when its author leaves.

use serde_json::json;

use super::*;
use crate::harness::{PASSWORD, Server};

fn leave(user: &Client) {
    user.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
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
fn an_export_has_the_earlier_revisions_of_published_work() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    upload(&alice, CORE_SET, &CORE.replace("Blocks first.", "Blocks last.")).expect(200);
    alice.patch("/formats/standard", &json!({"name": "Modern"})).expect(200);
    alice.patch("/systems/tidewater", &json!({"name": "Riptide"})).expect(200);

    let published = alice.get("/me/export").expect(200)["published"].take();
    let earlier = |thing: &Value, field: &str| -> Vec<Value> {
        thing["earlier_revisions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|revision| revision[field].clone())
            .collect()
    };
    let cards = published["cards"].as_array().unwrap();
    let guard = cards.iter().find(|card| card["id"] == "tidewater.reef-guard").unwrap();
    assert_eq!(earlier(guard, "text"), ["Blocks first."]);
    assert_eq!(earlier(&published["formats"][0], "name"), ["Standard"]);
    assert_eq!(earlier(&published["systems"][0], "name"), ["Tidewater"]);
}
