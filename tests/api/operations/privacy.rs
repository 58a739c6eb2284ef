//! Who can read the SQLite file, and what stays in it.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use diesel::connection::SimpleConnection;
use diesel::{Connection, SqliteConnection};
use serde_json::json;

use super::{assert_whole, eventually, run};
use crate::harness::{Client, Database, PASSWORD, Server};

const FILES: [&str; 3] = ["test.db", "test.db-wal", "test.db-shm"];
const SECRET: &str = "Zanzibar";

fn mode_of(database: &Database, name: &str) -> u32 {
    fs::metadata(database.folder().join(name)).unwrap().permissions().mode() & 0o777
}

/// Another process reads the files: closing one here would drop this process's own SQLite locks on it.
fn holds(database: &Database, text: &str) -> bool {
    let mut grep = std::process::Command::new("grep");
    grep.args(["-qsi", text]).args(FILES).current_dir(database.folder()).status().unwrap().success()
}

#[test]
fn only_its_owner_can_read_a_new_database_an_existing_one_or_a_backup() {
    let server = Server::on(&Arc::new(Database::sqlite()), &[]);
    let database = Arc::clone(&server.database);
    assert_eq!(FILES.map(|name| mode_of(&database, name)), [0o600; 3]);

    for name in FILES {
        fs::set_permissions(database.folder().join(name), Permissions::from_mode(0o664)).unwrap();
    }
    let _server = server.restart();
    assert_eq!(FILES.map(|name| mode_of(&database, name)), [0o600; 3]);

    assert!(run(&database, &["backup", database.folder().join("backup").to_str().unwrap()]).status.success());
    assert_eq!(mode_of(&database, "backup"), 0o600);
}

/// Saves and edits a deck whose notes vary in length, so that pages split and rows overflow.
fn write_deck(user: &Client, word: &str, number: usize) {
    let notes = format!("{word} ").repeat(number * number * 7 % 900);
    let deck = json!({"name": word, "description": notes, "tags": [word], "format": "ensign", "cards": []});
    let saved = user.header("Idempotency-Key", &format!("{word}-{number}")).post("/decks", &deck).expect(201);
    let path = format!("/decks/{}", saved["id"].as_str().unwrap());
    user.patch(&path, &json!({"name": format!("{word} {number}")})).expect(200);
}

#[test]
fn a_deleted_accounts_text_is_overwritten_even_if_a_backup_was_being_read() {
    let server = Server::on(&Arc::new(Database::sqlite()), &[]);
    let alice = server.user("alice");
    let bob = server.user("bob");
    let system = json!({"name": SECRET, "zones": ["main"], "types": {"unit": "main"}});
    alice.put("/systems/tide", &system).expect(201);
    alice.put("/systems/tide/sets/core", &json!([{"name": SECRET, "type": "unit"}])).expect(201);
    alice.post("/tokens", &json!({"name": SECRET, "scopes": ["decks:read"]})).expect(201);
    for number in 0..60 {
        write_deck(&alice, SECRET, number);
        write_deck(&bob, "Mombasa", number);
    }

    let mut reader = SqliteConnection::establish(&server.database.url["sqlite://".len()..]).unwrap();
    reader.batch_execute("BEGIN; SELECT count(*) FROM decks").unwrap();
    alice.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
    write_deck(&bob, "Mombasa", 60);
    assert!(holds(&server.database, SECRET), "the reader's snapshot still needs it");
    drop(reader);

    eventually("the text was overwritten", || !holds(&server.database, SECRET));
    assert!(holds(&server.database, "Mombasa"));
    assert_whole(&server.database);
}

#[test]
fn text_that_an_earlier_release_left_in_free_space_is_overwritten() {
    let database = Arc::new(Database::sqlite());
    let notes = SECRET.repeat(100_000);
    database.execute(&format!("CREATE TABLE notes AS SELECT '{notes}' AS note; DELETE FROM notes"));
    assert!(holds(&database, SECRET));
    let _server = Server::on(&database, &[]);
    eventually("the text was overwritten", || !holds(&database, SECRET));
}
