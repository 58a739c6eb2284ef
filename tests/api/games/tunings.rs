//! Tunings as stored jobs, and `quarterdeck tune`.

use serde_json::json;

use super::*;
use crate::harness::{Server, quarterdeck};

const WING: &str = "space-fleet.mace-wing";
const AFTERBURN: &str = "space-fleet.afterburn";

fn fleet(user: &Client, format: &str, cards: &[(&str, u32)]) -> Value {
    let cards = Vec::from_iter(cards.iter().map(|(card, count)| json!({"card": card, "count": count})));
    user.post("/decks", &json!({"name": "Fleet", "format": format, "cards": cards})).expect(201)
}

fn start(user: &Client, request: &Value) -> String {
    let reply = user.post("/tunings", request);
    let path = format!("/tunings/{}", id(&reply.expect(202)));
    assert_eq!(reply.header("location"), format!("/api/v1{path}"));
    path
}

fn ended(user: &Client, tuning: &str) -> Value {
    read_until(user, tuning, |tuning| tuning["status"] == "finished" || tuning["status"] == "failed")
}

#[test]
fn a_tuning_improves_a_weak_deck_as_the_command_line_does_for_its_seed() {
    let server = Server::start();
    let alice = server.user("alice");
    let weak = fleet(&alice, "space-fleet", &[(WING, 1), (AFTERBURN, 2)]);
    let other = fleet(&alice, "space-fleet", &[(WING, 2)]);
    let request = json!({"deck": weak["id"], "against": [other["id"]], "keep": [WING], "swaps": 2,
                         "games": 192, "seed": 1, "options": {"rounds": 6}});
    let keyed = alice.header("Idempotency-Key", "once");
    let tuning = start(&keyed, &request);
    assert_eq!(start(&keyed, &request), tuning);

    let folder = tempfile::tempdir().unwrap();
    let [weak_file, other_file] = ["weak.txt", "other.txt"].map(|name| folder.path().join(name));
    std::fs::write(&weak_file, "1 Mace Wing\n2 Afterburn\n").unwrap();
    std::fs::write(&other_file, "2 Mace Wing\n").unwrap();
    let flags = r#"tune --system space-fleet --swaps 2 --games 192 --seed 1 --options {"rounds":6} --json"#;
    let mut command = quarterdeck();
    command.args(flags.split(' ')).args(["--keep", "mace wing", "--deck"]).arg(weak_file);
    let offline = command.arg("--against").arg(other_file).output().unwrap();
    let offline: Value = serde_json::from_slice(&offline.stdout).unwrap();

    let done = ended(&alice, &tuning);
    let result = &done["result"];
    assert_eq!((&done["status"], &done["played"]), (&json!("finished"), &json!(192)));
    assert!(result["gain"]["low"].as_f64() > Some(0.0), "{result}");
    assert_eq!([&result["swaps"][0]["remove"], &result["swaps"][1]["remove"]], [AFTERBURN; 2]);
    assert_eq!((&offline["swaps"], &offline["after"]["wins"]), (&result["swaps"], &result["after"]["wins"]));
    let tuned = json!({"format": "space-fleet", "cards": result["cards"]});
    assert_eq!(alice.post("/decks/validate", &tuned).expect(200)["legal"], true);
    assert_eq!(alice.get("/me/export").expect(200)["tunings"], json!([done]));
    assert_eq!(all_pages(&alice, "/tunings", 1), [done]);
}

#[test]
fn a_tuning_is_refused_at_its_field_limited_by_a_quota_and_cancelled() {
    let server = Server::start();
    let alice = server.user("alice");
    let request = json!({"deck": WOLF_PACK});
    let refused = |fields| alice.post("/tunings", &with(request.clone(), fields));
    refused(json!({"swaps": 21})).invalid("/swaps");
    refused(json!({"games": 100_001})).invalid("/games");
    refused(json!({"against": []})).invalid("/against");
    refused(json!({"keep": [WING]})).invalid("/keep/0");
    refused(json!({"options": {"shared_deck": true}})).invalid("/options");
    refused(json!({"against": ["captain-home-fleet"]})).problem(422, "deck_illegal");
    refused(json!({"deck": "nowhere"})).problem(404, "not_found");

    let [first, _] = [(); 2].map(|()| start(&alice, &request));
    assert_eq!(alice.get(&first).expect(200)["against"].as_array().unwrap().len(), 3);
    alice.post("/tunings", &request).problem(409, "quota_exceeded");
    alice.delete(&first).expect(204);
    alice.get(&first).problem(404, "not_found");
    start(&alice, &request);
}

#[test]
fn a_tuning_in_a_fan_format_goes_on_after_a_kill_and_fails_when_its_deck_is_banned() {
    let server = Server::start();
    let alice = server.user("alice");
    let format = json!({"system": "space-fleet", "name": "Skirmish", "extends": "space-fleet"});
    alice.put("/formats/skirmish", &format).expect(201);
    let deck = fleet(&alice, "alice~skirmish", &[(WING, 1)]);
    let tuning = start(&alice, &json!({"deck": deck["id"], "against": [deck["id"]], "games": 100_000}));
    read_until(&alice, &tuning, |tuning| tuning["played"] != 0);
    let database = std::sync::Arc::clone(&server.database);
    drop(server);
    // The lease is ended here only to spare the test its seconds.
    database.execute("UPDATE jobs SET due_at = 0");

    let server = Server::on(&database, &[]);
    let alice = alice.at(&server);
    let stored = alice.get(&tuning).expect(200)["played"].as_u64();
    read_until(&alice, &tuning, |tuning| tuning["played"].as_u64() > stored);
    let ban = json!([{"kind": "forbid", "code": "banned", "of": "type:bomber"}]);
    alice.put("/formats/skirmish", &with(format, json!({"rules": ban}))).expect(200);
    let failed = ended(&alice, &tuning);
    assert!(failed["failure"].as_str().unwrap().contains("Mace Wing"), "{failed}");
}
