//! Exporting an account, and deleting it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{app, log_in, publish, save_deck, scoped, start_game, text};
use crate::harness::{PASSWORD, Server};

#[test]
fn an_export_holds_every_revision_and_no_secret() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    assert_eq!(alice.get("/me/export").expect(200)["decks"], json!([]));
    let edited = save_deck(&alice, "private");
    // More than are read from the database at once.
    for revision in 2..=102 {
        alice.patch(&edited, &json!({"name": format!("Draft {revision} ]}}")})).expect(200);
    }
    alice.post("/decks/ensign-iron-wall/fork", &json!({})).expect(201);
    save_deck(&bob, "public");
    scoped(&alice, &["decks:read"]);
    app::tokens(&server, &[]);
    publish(&alice, "private");
    let game = start_game(&alice, "private");

    let reply = alice.get("/me/export");
    let export = reply.expect(200);
    assert_eq!(export["account"], alice.get("/me").expect(200));
    assert_eq!(export["tokens"], json!(alice.get("/tokens").items()));
    assert_eq!(export["apps"][0]["client_id"], app::ORIGIN);
    assert!(game.ends_with(text(&export["games"][0], "id")));
    assert_eq!(export["published"]["cards"][0]["name"], "Hush Pearl");
    let [first, fork] = &export["decks"].as_array().unwrap()[..] else { panic!("alice has two decks") };
    let numbers: Vec<_> =
        first["revisions"].as_array().unwrap().iter().map(|saved| saved["revision"].clone()).collect();
    assert_eq!(numbers, (1..=102).rev().map(Value::from).collect::<Vec<_>>());
    assert_eq!(
        (text(first, "name"), text(&first["revisions"][101], "name")),
        ("Draft 102 ]}", "Hush Squadron")
    );
    assert_eq!(fork["cards"], server.get("/decks/ensign-iron-wall").expect(200)["cards"]);
    assert_eq!(fork["parent"], "ensign-iron-wall");
    assert!(["argon2", "qdp_", "qdr_"].iter().all(|secret| !reply.text().contains(secret)));
}

#[test]
fn a_deleted_account_leaves_nothing_but_its_name() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let deck = save_deck(&alice.header("Idempotency-Key", "first"), "public");
    let fork = bob.post(&format!("{deck}/fork"), &json!({})).expect(201);
    publish(&alice, "public");
    alice.post("/decks", &json!({"name": "Her own", "format": "standard", "cards": []})).expect(201);
    let game = start_game(&alice, "public");
    let script = scoped(&alice, &["decks:read"]);
    let editor = app::tokens(&server, &[]);
    let code = app::code(&server, &[]);

    alice.json("DELETE", "/me", &json!({})).problem(422, "invalid_field");
    alice.json("DELETE", "/me", &json!({"password": "not the password"})).problem(403, "wrong_password");
    script.get(&deck).expect(200);
    // An upload whose token is checked before the deletion, and whose body arrives after it.
    let sheet = "name,type,rank,attack,defense,movement,arrows\nLate,ship,1,1,1,1,n\n";
    let token = text(&log_in(&server, "alice", PASSWORD).expect(200), "access_token").to_owned();
    let mut upload = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let headers = format!("Host: test\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", sheet.len());
    write!(upload, "PUT /api/v1/systems/naval/sets/late HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
    alice.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
    upload.write_all(sheet.as_bytes()).unwrap();
    assert_eq!(BufReader::new(upload).lines().next().unwrap().unwrap(), "HTTP/1.1 401 Unauthorized");

    for client in [alice, script, server.with_token(text(&editor, "access_token"))] {
        client.get("/me").problem(401, "invalid_token");
    }
    app::assert_refused(&app::redeem(&server, &code, &[]), "invalid_grant");
    for path in [&deck, &game, "/systems/tidewater"] {
        server.get(path).problem(404, "not_found");
    }
    bob.get(&format!("/decks/{}", text(&fork, "id"))).expect(200);
    log_in(&server, "alice", PASSWORD).problem(401, "invalid_credentials");
    server
        .post("/auth/register", &json!({"username": "Alice", "password": PASSWORD}))
        .problem(409, "username_taken");
    // Foreign keys would refuse this if any row still named her.
    let enforce = if server.database.url.starts_with("sqlite") { "PRAGMA foreign_keys = ON;" } else { "" };
    server.database.execute(&format!("{enforce} DELETE FROM users WHERE id = 'alice'"));
}
