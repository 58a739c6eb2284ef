//! Bad sheets, definitions and formats are refused whole, with their causes.

use std::fmt::Write;

use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn whatever_is_at_fault_is_named_and_nothing_is_stored() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    alice.put("/systems/other", &definition()).expect(201);
    alice
        .put("/formats/heir", &json!({"system": "tidewater", "name": "Heir", "extends": "standard"}))
        .expect(201);
    alice.patch("/formats/heir", &json!({"rules": standard()["rules"]})).expect(200);
    let before = version(&server);

    let sheet = "name,type,cost\nEel,unit,1\nCrab,unit,two\nGull,bird,3\n";
    let problem = upload(&alice, CORE_SET, sheet).problem(422, "invalid_sheet");
    let cells = problem["cells"].as_array().unwrap().iter().map(|cell| json!([cell["row"], cell["column"]]));
    assert_eq!(cells.collect::<Value>(), json!([[3, "cost"], [4, "type"]]));
    assert_eq!(problem["errors"][0]["pointer"], "/3/cost");
    for unreadable in ["", "PK\x03\x04 no workbook", "[{\"name\": "] {
        upload(&alice, CORE_SET, unreadable).problem(422, "invalid_sheet");
    }
    upload(&alice, "/systems/tidewater/sets/Core_2", CORE).invalid("/id");
    upload(&alice, &format!("{CORE_SET}?visibility=private"), CORE).invalid("/visibility");
    upload(&alice, &format!("{CORE_SET}?name="), CORE).invalid("/name");
    upload(&alice, CORE_SET, &format!("name,type\n{}", "a,unit\n".repeat(100_001)))
        .problem(413, "body_too_large");

    let redefine = |patch: Value| alice.patch("/systems/tidewater", &patch).problem(422, "invalid_field");
    assert_says(&redefine(json!({"types": {"relic": null}})), "tidewater.pearl");
    assert_says(&redefine(json!({"attributes": {"limit": null}})), "tidewater.kraken");
    assert_says(&redefine(json!({"attributes": {"faction": "integer"}})), "faction");
    assert_says(&redefine(json!({"attributes": {"name": "text"}})), "every card");
    let renamed = json!({"zones": ["deck", "relics"], "types": {"unit": "deck", "spell": "deck"}});
    assert_says(&redefine(renamed), "The format `heir`");
    alice.put("/systems/a.b", &definition()).invalid("/id");

    let rewrite = |fields: Value| alice.put("/formats/standard", &with(standard(), fields));
    let forbid = |query: &str| json!({"kind": "forbid", "code": "banned", "of": query});
    rewrite(json!({"rules": [forbid("colour:red")]})).invalid("/rules/0/of");
    rewrite(json!({"rules": [with(forbid("pearl"), json!({"maximum": 1}))]})).invalid("/rules/0/maximum");
    rewrite(json!({"extends": "heir", "visibility": "private"})).invalid("/extends");
    rewrite(json!({"system": "other"})).invalid("/system");
    assert_says(
        &rewrite(json!({"rules": vec![forbid("cost>8"); 200]})).problem(422, "invalid_field"),
        "`heir`",
    );
    assert_eq!(version(&server), before);

    let widened = alice.patch("/systems/tidewater", &json!({"attributes": {"rarity": "text"}})).expect(200);
    assert_eq!(widened["attributes"], with(definition()["attributes"].take(), json!({"rarity": "text"})));
}

#[test]
fn quotas_bound_what_one_user_publishes() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    publish_tidewater(&alice);
    let mut sheet = "name,type\n".to_owned();
    (0..=10_000).for_each(|number| writeln!(sheet, "Eel {number},unit").unwrap());
    for query in ["?dry_run=true", ""] {
        let refused = upload(&bob, &format!("/systems/tidewater/sets/eels{query}"), &sheet);
        assert_says(&refused.problem(409, "quota_exceeded"), "10000 fan cards");
    }
    (1..50).for_each(|number| drop(alice.put(&format!("/systems/game-{number}"), &definition()).expect(201)));
    alice.put("/systems/one-more", &definition()).problem(409, "quota_exceeded");
    alice.put("/systems/game-1", &definition()).expect(200);
}
