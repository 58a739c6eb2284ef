//! The routes that serve the rule language: budgets, candidates, `keep`, trials, warnings and rules on cards.

use std::sync::Arc;

use serde_json::{Value, json};

use super::codes;
use super::examples::{edited, published};
use crate::harness::{Client, Database, Server, quarterdeck};

fn with(mut body: Value, fields: &Value) -> Value {
    body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    body
}

#[test]
fn a_budget_names_its_rule_and_each_cards_share() {
    let server = published();
    let list = edited(&server, "influence", "+1 novice");
    let violation = &server.post("/decks/validate", &list).expect(200)["violations"][0];
    assert_eq!(violation["message"], "Influence: 7 of 6, from Bell Ringer (6) and Novice (1).");
    assert_eq!(violation["rule"], json!({"format": "influence", "pointer": "/rules/4"}));

    let stats = server.post("/decks/stats", &list).expect(200);
    let budget =
        stats["budgets"].as_array().unwrap().iter().find(|budget| budget["code"] == "influence").unwrap();
    assert_eq!((&budget["actual"], &budget["max"], &budget["kept"]), (&json!(7), &json!(6), &json!(false)));
    assert_eq!(
        budget["cards"],
        json!([{"card": "influence.bell-ringer", "share": 6}, {"card": "influence.novice", "share": 1}])
    );
}

#[test]
fn candidates_follow_the_leader_and_page_like_a_search() {
    let server = published();
    let candidates = |edits: &str, fields: Value| {
        server.post("/decks/candidates", &with(edited(&server, "leader-rules", edits), &fields))
    };
    // The Smuggler's allowance is full, and still offers level 0.
    assert_eq!(candidates("", json!({"q": "type:spell"})).each("name"), ["Chalk Circle"]);
    let archivist = "-1 smuggler, +1 archivist";
    assert_eq!(
        candidates(archivist, json!({"q": "type:spell"})).each("name"),
        ["Chalk Circle", "Second Sight"]
    );
    assert_eq!(candidates("-1 smuggler", json!({})).expect(200)["total"], 12);

    let first = candidates("", json!({"q": "type:tool", "sort": "-level", "limit": 2}));
    assert_eq!(first.each("name"), ["Hidden Skiff", "False Papers"]);
    assert_eq!(first.items()[0], server.get("/cards/leader-rules.hidden-skiff").expect(200));
    let next = json!({"q": "type:tool", "sort": "-level", "cursor": first.expect(200)["next_cursor"]});
    assert_eq!(candidates("", next).each("name"), ["Hand Lens", "Lantern", "Lockpick", "Rope"]);

    candidates("", json!({"q": "class:$leader"})).problem(400, "invalid_query");
    candidates("", json!({"zone": "attic"})).invalid("/zone");
    candidates("", json!({"format": "modern"})).problem(422, "unknown_format");

    let priced = with(edited(&server, "influence", ""), &json!({"q": "Novice", "costs": true}));
    let costs = &server.post("/decks/candidates", &priced).expect(200)["costs"];
    assert_eq!(costs, &json!({"influence.novice": {"influence": 1}}));
}

#[test]
fn repair_removes_no_card_that_is_to_be_kept() {
    let server = published();
    let list = edited(&server, "lists", "+1 hour-key");
    let keeping =
        |keep: &[&str]| server.post("/decks/repair", &with(list.clone(), &json!({"keep": keep}))).expect(200);
    assert_eq!(keeping(&["lists.hour-key"])["remove"], json!([{"card": "lists.glass-crown", "count": 3}]));
    let impossible = keeping(&["lists.hour-key", "lists.glass-crown"]);
    assert_eq!((&impossible["verdict"]["legal"], &impossible["remove"]), (&json!(false), &json!([])));
}

fn tidewater(server: &Server) -> Client {
    let alice = server.user("alice");
    let system = json!({
        "name": "Tidewater", "visibility": "public", "zones": ["main", "leader"],
        "types": {"unit": "main", "leader": "leader"}, "attributes": {"faction": "text"},
    });
    alice.put("/systems/tide", &system).expect(201);
    alice.put("/systems/tide/sets/core", &sheet(&json!(null))).expect(201);
    alice
}

fn sheet(admirals_rules: &Value) -> Value {
    json!([
        {"name": "Admiral", "type": "leader", "faction": "reef", "deck_rules": admirals_rules},
        {"name": "Crab", "type": "unit", "faction": "reef"},
        {"name": "Eel", "type": "unit", "faction": "deep"},
    ])
}

fn standard() -> Value {
    json!({
        "system": "tide", "name": "Standard", "visibility": "public", "anchors": {"leader": "zone:leader"},
        "rules": [{"kind": "forbid", "code": "faction", "of": "-faction:$leader"}],
    })
}

fn two_eels() -> Value {
    json!([{"card": "tide.admiral", "count": 1}, {"card": "tide.eel", "count": 2}])
}

#[test]
fn a_format_is_tried_unsaved_and_saved_with_warnings() {
    let server = Server::start();
    let alice = tidewater(&server);
    let tried = |definition: Value| {
        server.post("/decks/validate", &json!({"definition": definition, "cards": two_eels()}))
    };
    assert_eq!(codes(&tried(standard()).expect(200)), ["faction"]);
    tried(with(standard(), &json!({"anchors": {}}))).invalid("/definition/rules/0/of");
    let nested = json!([{"kind": "count", "code": "size", "max": [1, {"evry": 2}]}]);
    tried(with(standard(), &json!({"rules": nested}))).invalid("/definition/rules/0/max/1/evry");
    tried(with(standard(), &json!({"system": "nowhere"}))).problem(422, "unknown_system");

    let saved = alice.put("/formats/standard", &standard()).expect(201);
    assert_eq!((&saved["anchors"], &saved["warnings"]), (&standard()["anchors"], &json!([])));
    let heir = json!({
        "system": "tide", "name": "Heir", "extends": "standard",
        "rules": [{"kind": "forbid", "code": "banned", "of": "id:krab faction:$leader"}],
    });
    let warning = json!({
        "code": "unknown_card", "pointer": "/rules/0/of",
        "message": "No card has the id `tide.krab`. Did you mean `crab`?",
    });
    assert_eq!(alice.put("/formats/heir?dry_run=true", &heir).expect(200)["warnings"], json!([warning]));
    let saved = alice.put("/formats/heir", &heir).expect(201);
    assert_eq!((&saved["warnings"], &saved["rules"]), (&json!([warning]), &heir["rules"]));
    alice.put("/formats/heir", &saved).expect(200);
    alice.patch("/formats/heir", &json!({"anchors": {"leader": "type:unit"}})).invalid("/anchors/leader");
    // The heir relies on the anchor.
    alice.patch("/formats/standard", &json!({"anchors": null, "rules": []})).problem(422, "invalid_field");
}

#[test]
fn rules_on_a_card_are_checked_revised_kept_and_exported() {
    let server = Server::start();
    let alice = tidewater(&server);
    alice.put("/formats/standard", &standard()).expect(201);
    let deck = json!({"name": "Eels", "format": "standard", "cards": two_eels()});
    let path = format!("/decks/{}", alice.post("/decks", &deck).expect(201)["id"].as_str().unwrap());
    assert_eq!(codes(&alice.get(&path).expect(200)["verdict"]), ["faction"]);

    let misspelt = json!([{"kind": "allow", "code": "faction", "of": "factoin:deep"}]);
    let refusal = alice.put("/systems/tide/sets/core", &sheet(&misspelt));
    assert!(refusal.status == 422 && refusal.text().contains("At /0/of"), "{}", refusal.text());

    let rules = json!([{"kind": "allow", "code": "faction", "of": "faction:deep", "max": 2}]);
    let report = alice.put("/systems/tide/sets/core", &sheet(&rules)).expect(200);
    assert_eq!(report["changed"], json!(["tide.admiral"]));
    let as_text = alice.put("/systems/tide/sets/core", &sheet(&rules.to_string().into())).expect(200);
    assert_eq!(as_text["unchanged"], 3);

    let server = server.restart();
    let alice = alice.at(&server);
    assert_eq!(alice.get("/decks?mine=true").items()[0]["verdict"]["legal"], true);
    let admiral = server.get("/cards/tide.admiral").expect(200);
    assert_eq!((&admiral["revision"], &admiral["deck_rules"]), (&json!(2), &rules));
    let bulk = server.get("/systems/tide/bulk").expect(200);
    assert_eq!((&bulk["items"][0], &bulk["formats"][0]["anchors"]), (&admiral, &standard()["anchors"]));
    for kind in ["csv", "json"] {
        let file = alice.get(&format!("/systems/tide/sets/core/sheet?as={kind}"));
        assert_eq!(alice.send("PUT", "/systems/tide/sets/core", &file.bytes).expect(200)["unchanged"], 3);
    }
}

#[test]
fn a_backup_keeps_anchors_and_rules_on_cards() {
    let server = Server::start();
    let alice = tidewater(&server);
    alice.put("/formats/standard", &standard()).expect(201);
    let rules = json!([{"kind": "allow", "code": "faction", "of": "faction:deep", "max": 1}]);
    alice.put("/systems/tide/sets/core", &sheet(&rules)).expect(200);

    let target = Arc::new(Database::new());
    let file = target.folder().join("backup");
    for (database, command) in [(&server.database, "backup"), (&target, "restore")] {
        let output =
            quarterdeck().env("DATABASE_URL", &database.url).arg(command).arg(&file).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    let restored = Server::on(&target, &[]);
    assert_eq!(restored.get("/cards/tide.admiral").expect(200)["deck_rules"], rules);
    let list = json!({"format": "standard", "cards": two_eels()});
    let verdict = restored.post("/decks/validate", &list).expect(200);
    // The format's anchor bars both eels, and the Admiral's rule lets one in.
    assert_eq!(codes(&verdict), ["faction"]);
    assert_eq!(verdict["violations"][0]["actual"], 1);
}
