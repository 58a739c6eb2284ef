//! Losing on time.

use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn a_clock_runs_only_for_the_seat_that_is_waited_for_and_starts_again_with_each_move() {
    let server = Server::start();
    let alice = server.user("alice");
    let game = open(&alice, &with(practice(), json!({"turn_seconds": 86_400})));
    let deadlines = |game: &Value| {
        let mover = game["to_act"][0].as_u64().unwrap() as usize;
        assert_eq!(game["seats"][1 - mover]["deadline"], Value::Null);
        let moment = |value: &Value| chrono::DateTime::parse_from_rfc3339(value.as_str().unwrap()).unwrap();
        (moment(&game["seats"][mover]["deadline"]) - moment(&game["updated_at"])).num_milliseconds()
    };
    assert_eq!(deadlines(&alice.get(&game).expect(200)), 86_400_000);
    for _ in 0..2 {
        assert_eq!(deadlines(&just(&alice, &game, "end_phase")), 86_400_000);
    }

    // A move that comes late loses, even if no node has looked at the clock.
    let quick = alice.post("/games", &with(practice(), json!({"turn_seconds": 1}))).expect(201);
    server.database.execute("UPDATE games SET due_at = NULL");
    thread::sleep(Duration::from_millis(1100));
    let game = format!("/games/{}", id(&quick));
    act(&alice, &game, 1, &json!({"type": "end_phase"})).problem(409, "stale_version");
    assert_eq!(alice.get(&game).expect(200)["result"]["reason"], "timeout");
}

#[test]
fn a_clock_runs_out_across_a_restart() {
    let server = Server::start();
    let (alice, bob) = (server.user("alice"), server.user("bob"));
    let game = open(&alice, &with(challenge(), json!({"turn_seconds": 2})));
    let late = join(&bob, &game, WOLF_PACK).expect(200)["to_act"][0].as_u64().unwrap();
    let server = server.restart();
    let alice = alice.at(&server);
    let ended = alice.get(&format!("{game}?wait=100&after=2")).expect(200);
    assert_eq!(ended["result"], json!({"winners": [1 - late], "reason": "timeout"}));
    let name = ["alice", "bob"][late as usize];
    assert_eq!(alice.get(&format!("{game}/log?after=2")).each("text"), [format!("{name} runs out of time.")]);
}
