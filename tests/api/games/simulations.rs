//! Simulations as stored jobs.

use serde_json::json;

use super::*;
use crate::harness::{Server, quarterdeck};

fn request(games: u32) -> Value {
    let seats = json!([{"bot": "random", "deck": WOLF_PACK}, {"bot": "random"}]);
    with(ensign(seats), json!({"games": games, "seed": 11}))
}

fn start(user: &Client, request: &Value) -> String {
    let reply = user.post("/simulations", request);
    let path = format!("/simulations/{}", id(&reply.expect(202)));
    assert_eq!(reply.header("location"), format!("/api/v1{path}"));
    path
}

fn finished(user: &Client, simulation: &str) -> Value {
    read_until(user, simulation, |simulation| simulation["status"] == "finished")
}

#[test]
fn a_simulation_gives_the_report_that_the_command_line_gives_for_its_seed() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let keyed = alice.header("Idempotency-Key", "once");
    let simulation = start(&keyed, &request(40));
    assert_eq!(start(&keyed, &request(40)), simulation);
    let done = finished(&alice, &simulation);
    assert_eq!((&done["played"], &done["report"]["games"]), (&json!(40), &json!(40)));

    let arguments = ["--bots", "random,random", "--games", "40", "--seed", "11", "--threads", "3", "--json"];
    let offline = quarterdeck().args(["simulate", "--deck", WOLF_PACK]).args(arguments).output().unwrap();
    let offline: Value = serde_json::from_slice(&offline.stdout).unwrap();
    for (field, value) in done["report"].as_object().unwrap() {
        assert_eq!(&offline[field], value, "{field}");
    }
    let reseeded = start(&alice, &with(request(40), json!({"seed": 12})));
    assert_ne!(finished(&alice, &reseeded)["report"], done["report"]);
    assert_eq!(all_pages(&alice, "/simulations", 1)[1..], [done]);

    bob.get(&simulation).problem(404, "not_found");
    bob.delete(&simulation).problem(404, "not_found");
    assert!(bob.get("/simulations").items().is_empty());
    let refused = |fields| alice.post("/simulations", &with(request(1), fields));
    refused(json!({"games": 0})).invalid("/games");
    refused(json!({"games": 100_001})).invalid("/games");
    refused(json!({"games": 1001, "seats": [{"bot": "search"}, {}]})).invalid("/games");
    refused(json!({"seats": [{}]})).invalid("/seats");
    refused(json!({"seats": [{}, {"deck": "captain-home-fleet"}]})).problem(422, "deck_illegal");
}

#[test]
fn a_long_simulation_shows_progress_holds_up_no_other_and_can_be_stopped_or_deleted() {
    let server = Server::start();
    let alice = server.user("alice");
    let endless = with(request(100_000), json!({"seats": [{}, {}]}));
    let long = start(&alice, &endless);
    finished(&alice, &start(&alice, &request(2)));
    let running = read_until(&alice, &long, |simulation| simulation["played"] != 0);
    assert_eq!((&running["status"], &running["report"]["games"]), (&json!("running"), &running["played"]));

    start(&alice, &endless);
    start(&alice, &endless);
    alice.post("/simulations", &endless).problem(409, "quota_exceeded");
    let stop = || alice.post(&format!("{long}/stop"), &json!({})).expect(200);
    let stopped = stop();
    assert_eq!((&stopped["status"], &stopped["report"]["games"]), (&json!("stopped"), &stopped["played"]));
    let last = start(&alice, &endless);

    // Another user's turn comes, and by then any slice of the stopped simulation has ended.
    let bob = server.user("bob");
    finished(&bob, &start(&bob, &request(2)));
    assert_eq!(stop(), stopped);
    alice.delete(&last).expect(204);
    alice.get(&last).problem(404, "not_found");
    start(&alice, &endless);
}

#[test]
fn a_simulation_goes_on_after_a_kill_and_a_corrupt_one_fails_alone() {
    let server = Server::start();
    let alice = server.user("alice");
    let endless = with(request(100_000), json!({"seats": [{}, {"bot": "random"}]}));
    let [simulation, corrupt] = [(); 2].map(|()| start(&alice, &endless));
    let played = read_until(&alice, &simulation, |simulation| simulation["played"] != 0)["played"].as_u64();
    let database = std::sync::Arc::clone(&server.database);
    drop(server);
    // The leases are ended here only to spare the test their seconds.
    let corrupt_id = corrupt.rsplit('/').next().unwrap();
    database.execute(&format!(
        "UPDATE jobs SET due_at = 0; UPDATE simulations SET setup = 'x' WHERE id = '{corrupt_id}'"
    ));

    let server = Server::on(&database, &[]);
    let alice = alice.at(&server);
    let stored = alice.get(&simulation).expect(200)["played"].as_u64();
    assert!(stored >= played);
    read_until(&alice, &corrupt, |simulation| simulation["status"] == "failed");
    let later = read_until(&alice, &simulation, |simulation| simulation["played"].as_u64() > stored);
    alice.delete(&simulation).expect(204);
    let in_one_go = start(&alice, &with(endless, json!({"games": later["played"]})));
    assert_eq!(finished(&alice, &in_one_go)["report"], later["report"]);
}

#[test]
fn a_card_that_cannot_be_played_has_no_impact_and_a_planted_strong_one_ranks_first() {
    let server = Server::start();
    let alice = server.user("alice");
    let play = |play| json!([with(json!({"kind": "play"}), play)]);
    let bombard = json!({"steps": vec![json!({"kind": "damage_port", "who": "enemy", "amount": 30}); 2]});
    // No deck has support craft at Ensign.
    let hunt = json!({"target": {"side": "enemy", "class": "support_craft"},
                      "steps": [{"kind": "damage", "on": "target", "amount": 9}]});
    let cards = json!([
        {"name": "Doom", "type": "action", "rank": 1, "effects": play(bombard)},
        {"name": "Dud", "type": "action", "rank": 1, "effects": play(hunt)},
    ]);
    alice.put("/systems/naval/sets/planted", &cards).expect(201);
    let format = json!({"system": "naval", "name": "Planted", "extends": "ensign", "sets": ["planted"]});
    alice.put("/formats/planted", &format).expect(201);
    let mut cards = alice.get(&format!("/decks/{WOLF_PACK}")).expect(200)["cards"].take();
    let planted = ["doom", "dud"].map(|slug| json!({"card": format!("naval.alice~{slug}"), "count": 3}));
    cards.as_array_mut().unwrap().extend(planted);
    let deck = alice
        .post("/decks", &json!({"name": "Planted", "format": "alice~planted", "cards": cards}))
        .expect(201);

    let seats = json!([{"bot": "random", "deck": deck["id"]}, {"bot": "random"}]);
    let plain = with(request(40), json!({"format": "alice~planted", "seats": seats}));
    let measuring = with(plain.clone(), json!({"impact": true}));
    let mut report = finished(&alice, &start(&alice, &measuring))["report"].take();
    let impact = report.as_object_mut().unwrap().remove("impact").unwrap();
    assert_eq!(impact[0]["card"], "naval.alice~doom");
    assert!(impact[0]["low"].as_f64() > Some(0.0), "{impact}");
    let dud = impact.as_array().unwrap().iter().find(|card| card["card"] == "naval.alice~dud").unwrap();
    assert_eq!(dud["effect"], 0.0);
    assert_eq!(finished(&alice, &start(&alice, &plain))["report"], report);

    let refused = |fields| alice.post("/simulations", &with(measuring.clone(), fields));
    // The limit counts each game once whole, and once more for each card.
    let most = 100_000 / (impact.as_array().unwrap().len() + 1);
    refused(json!({"games": most + 1})).invalid("/games");
    refused(json!({"seats": [{"bot": "search"}, {}]})).invalid("/impact");
    refused(json!({"system": "air-land-sea", "format": null, "seats": [{}, {}]})).invalid("/impact");
}
