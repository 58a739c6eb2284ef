//! Losing on time. Outages are in `operations::outages`.

use chrono::DateTime;
use serde_json::json;

use super::*;
use crate::harness::Server;

fn millis(time: &Value) -> i64 {
    DateTime::parse_from_rfc3339(time.as_str().unwrap()).unwrap().timestamp_millis()
}

#[test]
fn a_clock_runs_only_for_the_seat_that_is_waited_for_and_starts_again_with_each_move() {
    const DAY: i64 = 86_400_000;
    let server = Server::start();
    let alice = server.user("alice");
    let game = open(&alice, &with(practice(), json!({"turn_seconds": 86_400})));
    let assert_has_a_day = |game: Value| {
        let mover = game["to_act"][0].as_u64().unwrap() as usize;
        assert_eq!(game["seats"][1 - mover]["deadline"], Value::Null);
        // A stall of this machine since the move would count as an outage, and be added.
        let possible = millis(&game["updated_at"]) + DAY..=millis(&game["now"]) + DAY;
        assert!(possible.contains(&millis(&game["seats"][mover]["deadline"])), "{game}");
    };
    assert_has_a_day(alice.get(&game).expect(200));
    for _ in 0..2 {
        assert_has_a_day(just(&alice, &game, "end_phase"));
    }
    assert_eq!(just(&alice, &game, "resign")["now"], Value::Null);
}

#[test]
fn a_late_move_loses_even_if_no_job_has_looked_at_the_clock() {
    let server = Server::start();
    let alice = server.user("alice");
    let game = open(&alice, &with(practice(), json!({"turn_seconds": 1})));
    server.database.execute("UPDATE jobs SET due_at = due_at + 3600000");
    // An illegal move changes nothing for as long as it is in time.
    let illegal = json!({"type": "strike_port", "from": {"row": 2, "column": 2}});
    let replies = (0..600).map(|_| {
        thread::sleep(Duration::from_millis(100));
        act(&alice, &game, 1, &illegal)
    });
    replies.into_iter().find(|reply| reply.status != 422).unwrap().problem(409, "stale_version");
    assert_eq!(alice.get(&game).expect(200)["result"]["reason"], "timeout");
}

#[test]
fn a_clock_runs_out_across_a_restart() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    let game = open(&alice, &with(challenge(), json!({"turn_seconds": 2})));
    let late = join(&bob, &game, WOLF_PACK).expect(200)["to_act"][0].as_u64().unwrap();
    let server = server.restart();
    let alice = alice.at(&server);
    let ended = alice.get(&format!("{game}?wait=100&after=2")).expect(200);
    assert_eq!(ended["result"], json!({"winners": [1 - late], "reason": "timeout"}));
    let name = ["alice", "bob"][late as usize];
    assert_eq!(alice.get(&format!("{game}/log?after=2")).each("text"), [format!("{name} runs out of time.")]);
}
