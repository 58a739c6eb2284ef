use std::fs;
use std::sync::Arc;

use super::{assert_whole, new_deck, next_move, practice_game, run};
use crate::harness::{Client, Database, Server};

#[track_caller]
fn assert_refused(database: &Database, arguments: &[&str], cause: &str) {
    let output = run(database, arguments);
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
        "{output:?}"
    );
}

/// When the suite runs on PostgreSQL, this goes from SQLite to PostgreSQL and back.
#[test]
fn a_backup_taken_while_serving_restores_whole_into_either_database() {
    let mut server = Server::on(&Arc::new(Database::sqlite()), &[]);
    let mut alice = server.user("alice");
    alice.post("/decks", &new_deck()).expect(201);
    let game = practice_game(&alice);
    let paths = [
        "/decks?mine=true",
        "/systems",
        "/cards?limit=500",
        &format!("{game}?seat=1"),
        &format!("{game}/log?seat=0"),
    ];
    let state = |client: &Client| paths.map(|path| client.get(path).expect(200));

    for target in [Database::new(), Database::sqlite()] {
        alice.post(&format!("{game}/actions"), &next_move(&alice, &game).unwrap()).expect(200);
        let (before, file) = (state(&alice), target.folder().join("backup").display().to_string());
        for (database, command) in [(&*server.database, "backup"), (&target, "restore")] {
            let output = run(database, &[command, &file]);
            assert!(output.status.success(), "{output:?}");
        }
        server = Server::on(&Arc::new(target), &[]);
        alice = alice.at(&server);
        assert_eq!(state(&alice), before);
        assert_whole(&server.database);
    }
}

#[test]
fn nothing_is_overwritten_and_a_damaged_backup_leaves_the_database_empty() {
    let (server, target) = (Server::start(), Database::new());
    let [file, cut] = ["backup", "cut"].map(|name| target.folder().join(name).display().to_string());
    assert_refused(&Database::sqlite(), &["backup", &file], "there is no database");
    assert!(run(&server.database, &["backup", &file]).status.success());
    assert_refused(&server.database, &["backup", &file], "exists already");
    assert_refused(&server.database, &["restore", &file], "not empty");

    let bytes = fs::read(&file).unwrap();
    for (damaged, cause) in [
        (&bytes[..bytes.len() / 2], "damaged"),
        (&bytes[..bytes.len() - 4], "damaged"),
        (b"a letter", "no Quarterdeck backup"),
    ] {
        fs::write(&cut, damaged).unwrap();
        assert_refused(&target, &["restore", &cut], cause);
    }
    assert!(run(&target, &["restore", &file]).status.success());
}

#[test]
fn the_integrity_check_names_what_is_damaged() {
    let database = Arc::clone(&Server::start().database);
    assert_whole(&database);
    database.execute(
        "DELETE FROM deck_revisions WHERE deck_id = 'ensign-iron-wall';
         DELETE FROM deck_terms WHERE deck_id = 'ensign-wolf-pack' AND term = 'naval.guiding-star';
         UPDATE card_revisions SET face = '{' WHERE card_id = 'naval.harbor-sloop'",
    );
    let output = run(&database, &["admin", "check"]);
    let printed = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    for damaged in ["deck ensign-iron-wall", "deck ensign-wolf-pack", "system naval"] {
        assert!(printed.contains(damaged), "{printed}");
    }
}
