//! Restarts, damage and several nodes.

use serde_json::json;

use super::*;
use crate::harness::{Server, quarterdeck, require_postgres};

/// A game that bots take a while to play by themselves.
fn among_bots() -> Value {
    json!({"system": "air-land-sea", "seats": [{"bot": "random"}, {"bot": "random"}], "options": {"scoring": "extended"}, "seed": 3})
}

fn story(user: &Client, game: &str) -> Vec<Value> {
    assert_eq!(user.get(&format!("{game}?wait=100")).expect(200)["status"], "finished");
    all_pages(user, &format!("{game}/log"), 500).into_iter().map(|mut entry| entry["event"].take()).collect()
}

#[test]
fn games_go_on_after_a_kill_and_a_corrupt_one_fails_alone() {
    let server = Server::start();
    let alice = server.user("alice");
    let [game, corrupt] = [(); 2].map(|()| open(&alice, &practice()));
    just(&alice, &game, "end_phase");
    let reads =
        |user: &Client| ["", "/actions", "/log"].map(|read| user.get(&format!("{game}{read}")).expect(200));
    let before = reads(&alice);
    let corrupt_id = corrupt.rsplit('/').next().unwrap();
    server.database.execute(&format!(
        "UPDATE game_tables SET setup = NULL WHERE game_id = '{corrupt_id}';
         INSERT INTO jobs (kind, payload, due_at) VALUES ('move_bot', '\"{corrupt_id}\"', 0)"
    ));
    let interrupted = open(&alice, &among_bots());

    let server = server.restart();
    let alice = alice.at(&server);
    assert_eq!(reads(&alice), before);
    assert_eq!(version(&just(&alice, &game, "end_phase")), 3);
    assert_eq!(story(&alice, &interrupted), story(&alice, &open(&alice, &among_bots())));
    alice.get(&corrupt).problem(500, "internal");
    assert_eq!(alice.get("/games").items().len(), 4);

    server
        .database
        .execute(&format!("DELETE FROM game_steps WHERE version = 2 AND game_id = '{}'", id(&before[0])));
    let check =
        quarterdeck().env("DATABASE_URL", &server.database.url).args(["admin", "check"]).output().unwrap();
    let findings = String::from_utf8([check.stdout, check.stderr].concat()).unwrap();
    let is_named = |game: &str| findings.contains(game.rsplit('/').next().unwrap());
    assert!(!check.status.success());
    assert_eq!([&corrupt, &game, &interrupted].map(|game| is_named(game)), [true, true, false], "{findings}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn two_nodes_serve_one_game_and_one_takes_over_from_the_other() {
    require_postgres();
    let first = Server::start();
    let second = Server::on(&first.database, &[]);
    let alice = first.user("alice");
    let bob = second.user("bob");
    let game = open(&alice, &challenge());
    let mut stream = frames(&alice, &format!("{game}/events"));
    assert_eq!(version(&stream.next().unwrap()), 1);
    let joins = race(&[bob.clone(), bob.at(&first)], |user| join(user, &game, WOLF_PACK));
    assert_eq!(sorted_statuses(&joins), [200, 409]);
    assert_eq!(stream.next().unwrap()["status"], "active");

    // Each node in turn remembers a version that the other has passed.
    for (now, node) in (2..8).zip([&first, &second].into_iter().cycle()) {
        let mover = by_turn(&game, [&alice, &bob])[0].at(node);
        let made = act(&mover, &game, now, &json!({"type": "end_phase"})).expect(200);
        assert_eq!(mover.at(&first).get(&game).expect(200), made);
        assert_eq!(version(&stream.next().unwrap()), now + 1);
    }

    let orphan = open(&alice, &among_bots());
    drop((stream, first));
    let alice = alice.at(&second);
    assert_eq!(story(&alice, &orphan), story(&alice, &open(&alice, &among_bots())));
}
