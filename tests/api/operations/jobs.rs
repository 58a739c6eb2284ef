//! Housekeeping, and the jobs that finish deleting an account or a deck.

use std::sync::Arc;

use serde_json::json;

use super::{assert_whole, eventually, new_deck, practice_game};
use crate::harness::{Database, PASSWORD, Server};

#[test]
fn housekeeping_deletes_what_has_expired_and_keeps_the_rest() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    for user in [&alice, &bob] {
        user.header("Idempotency-Key", "once").post("/decks", &new_deck()).expect(201);
    }
    let database = &server.database;
    let owned_by = |user| {
        ["idempotency_keys", "grants"]
            .map(|table| database.count(&format!("{table} WHERE user_id = '{user}'")))
    };
    assert_eq!(owned_by("alice"), [1, 1]);

    database.execute(
        "UPDATE idempotency_keys SET created_at = 0 WHERE user_id = 'alice';
         UPDATE grants SET expires_at = 0 WHERE user_id = 'alice';
         UPDATE jobs SET due_at = 0 WHERE kind = 'housekeeping'",
    );
    eventually("the expired rows went", || owned_by("alice") == [0, 0]);
    assert_eq!(owned_by("bob"), [1, 1]);
    let in_five_minutes = chrono::Utc::now().timestamp_millis() + 300_000;
    eventually("the next run was scheduled", || {
        database.count(&format!("jobs WHERE due_at > {in_five_minutes}")) == 1
    });
}

/// Holds back the jobs that are queued from now on, as a long queue would.
fn delay_new_jobs(database: &Database) {
    database.execute(if database.url.starts_with("sqlite") {
        "CREATE TRIGGER delay AFTER INSERT ON jobs BEGIN UPDATE jobs SET due_at = due_at + 3600000; END"
    } else {
        "CREATE FUNCTION delay() RETURNS trigger AS 'BEGIN NEW.due_at := NEW.due_at + 3600000; RETURN NEW; END' LANGUAGE plpgsql;
         CREATE TRIGGER delay BEFORE INSERT ON jobs FOR EACH ROW EXECUTE FUNCTION delay()"
    });
}

#[test]
fn a_deleted_account_is_hidden_at_once_and_its_rows_go_even_after_a_kill() {
    let server = Server::start();
    let alice = server.user("alice");
    let deck = format!("/decks/{}", alice.post("/decks", &new_deck()).expect(201)["id"].as_str().unwrap());
    // More revisions, and more steps, than are deleted at once.
    for revision in 0..60 {
        alice.patch(&deck, &json!({"name": format!("Draft {revision}"), "visibility": "public"})).expect(200);
    }
    let bots = json!([{"bot": "random"}, {"bot": "random"}]);
    let table = json!({"system": "naval", "seats": bots, "seed": 1, "visibility": "public"});
    let game = format!("/games/{}", alice.post("/games", &table).expect(201)["id"].as_str().unwrap());
    assert!(alice.get(&format!("{game}?wait=100&after=110")).expect(200)["version"].as_u64() > Some(110));
    practice_game(&alice);
    let database = Arc::clone(&server.database);
    delay_new_jobs(&database);

    let body = json!({"password": PASSWORD}).to_string();
    let leaving = alice.header("Content-Type", "application/json");
    let request =
        std::thread::spawn(move || leaving.try_send("DELETE", "/api/v1/me", body.as_bytes()).is_ok());
    eventually("the token was revoked", || alice.get("/me").status == 401);
    for path in [&deck, &format!("{deck}/revisions/2"), &game, &format!("{game}/log")] {
        server.get(path).problem(404, "not_found");
    }
    for list in ["/decks?author=alice", "/decks?card=naval.harbor-sloop&starter=false", "/games"] {
        assert!(server.get(list).items().is_empty(), "{list}");
    }
    let rows = || ["games", "decks WHERE owner_id = 'alice'"].map(|table| database.count(table));
    assert_eq!(rows(), [2, 1]);
    drop(server);
    request.join().unwrap();
    assert_whole(&database);

    database.execute("UPDATE jobs SET due_at = 0");
    let _server = Server::on(&database, &[]);
    eventually("her rows went", || rows() == [0, 0]);
    assert_eq!(database.count("game_steps"), 0);
    assert_whole(&database);
}

#[test]
fn a_deck_with_a_long_history_is_hidden_at_once_and_its_rows_go_even_after_a_kill() {
    let server = Server::start();
    let alice = server.user("alice");
    let [deck, other] = [(); 2].map(|()| {
        let deck =
            format!("/decks/{}", alice.post("/decks", &new_deck()).expect(201)["id"].as_str().unwrap());
        // More revisions than are erased at once.
        for revision in 0..52 {
            alice
                .patch(&deck, &json!({"name": format!("Draft {revision}"), "visibility": "public"}))
                .expect(200);
        }
        deck
    });
    let database = Arc::clone(&server.database);
    let rows = || database.count("decks WHERE owner_id = 'alice'");
    alice.delete(&other).expect(204);
    assert_eq!(rows(), 1, "the answer waits for the job");

    delay_new_jobs(&database);
    let deleting = alice.header("Accept", "*/*");
    let path = format!("/api/v1{deck}");
    let request = std::thread::spawn(move || deleting.try_send("DELETE", &path, b"").is_ok());
    eventually("the deck was hidden", || alice.get(&deck).status == 404);
    alice.get(&format!("{deck}/revisions/2")).problem(404, "not_found");
    for list in ["/decks?mine=true", "/decks?author=alice", "/decks?card=naval.harbor-sloop&starter=false"] {
        assert!(alice.get(list).items().is_empty(), "{list}");
    }
    assert_eq!(alice.get("/me/export").expect(200)["decks"], json!([]));
    assert_eq!(rows(), 1);
    drop(server);
    request.join().unwrap();
    assert_whole(&database);

    database.execute("UPDATE jobs SET due_at = 0");
    let _server = Server::on(&database, &[]);
    eventually("its rows went", || rows() == 0);
    assert_whole(&database);
}
