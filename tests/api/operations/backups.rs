use std::fs::{self, File};
use std::io::{Read, Write};
use std::sync::Arc;

use diesel::prelude::*;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::{assert_refused, assert_whole, new_deck, next_move, practice_game, run};
use crate::harness::{Client, Database, Server};

/// Backs a database up, and gives the file's path and its text.
fn back_up(database: &Database) -> (String, String) {
    let path = database.folder().join("backup").display().to_string();
    let output = run(database, &["backup", &path]);
    assert!(output.status.success(), "{output:?}");
    let mut text = String::new();
    GzDecoder::new(File::open(&path).unwrap()).read_to_string(&mut text).unwrap();
    (path, text)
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
        let before = state(&alice);
        let file = target.folder().join("backup").display().to_string();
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
    let server = Server::start();
    let target = Database::new();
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

/// On PostgreSQL this also shows that both sets of migrations make the same tables and columns.
#[test]
fn a_backup_holds_every_column_that_the_migrations_make() {
    let database = Arc::clone(&Server::start().database);
    let (_, text) = back_up(&database);
    let mut backed_up = Vec::new();
    for marker in text.lines().filter(|line| line.starts_with(r#"{"table""#)) {
        let marker: Value = serde_json::from_str(marker).unwrap();
        for column in marker["columns"].as_array().unwrap() {
            backed_up.push(format!("{}.{}", marker["table"].as_str().unwrap(), column.as_str().unwrap()));
        }
    }
    let select = |sql| diesel::select(diesel::dsl::sql::<diesel::sql_types::Text>(sql));
    let mut stored: Vec<String> = match database.url.strip_prefix("sqlite://") {
        Some(path) => select(
            "t.name || '.' || c.name FROM sqlite_schema t, pragma_table_xinfo(t.name) c WHERE t.type = 'table'",
        )
        .load(&mut SqliteConnection::establish(path).unwrap()),
        None => select(
            "table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = 'public'",
        )
        .load(&mut PgConnection::establish(&database.url).unwrap()),
    }
    .unwrap();
    stored.retain(|column| !column.starts_with("__diesel") && !column.starts_with("sqlite_stat"));
    stored.sort();
    backed_up.sort();
    assert_eq!(backed_up, stored);
}

#[test]
fn tables_views_and_columns_that_are_not_ours_are_left_out_and_left_alone() {
    const FOREIGN: &str = "CREATE TABLE notes (note TEXT); INSERT INTO notes VALUES ('Zanzibar');
                           CREATE VIEW all_notes AS SELECT * FROM notes";
    let server = Server::start();
    let alice = server.user("alice");
    server.database.execute(FOREIGN);
    server.database.execute("ALTER TABLE users ADD COLUMN port TEXT DEFAULT 'Zanzibar'");
    let (file, text) = back_up(&server.database);
    assert!(!text.contains("Zanzibar"));

    let target = Arc::new(Database::new());
    target.execute(FOREIGN);
    assert_refused(&target, &["backup", &format!("{file}-2")], "nothing of Quarterdeck's");
    let output = run(&target, &["restore", &file]);
    assert!(output.status.success(), "{output:?}");
    alice.at(&Server::on(&target, &[])).get("/me").expect(200);
    target.execute("SELECT * FROM all_notes");
}

#[test]
fn a_backup_in_which_release_0_1_put_foreign_tables_restores() {
    let server = Server::start();
    let alice = server.user("alice");
    let (file, text) = back_up(&server.database);
    let (start, rest) = text.split_once('\n').unwrap();
    let (tables, end) = rest.trim_end().rsplit_once('\n').unwrap();
    // PostgreSQL writes a `json` column as it was stored, with its line breaks.
    let view = "{\"table\":\"pg_stat_statements\",\"columns\":[\"plan\"]}\n[{\"steps\":\n[1]\n}]\n[null]";
    let tables = tables
        .replace(r#"{"table":"users","columns":["#, r#"{"table":"users","columns":["port","#)
        .replace("\n[\"alice\"", "\n[\"Zanzibar\",\"alice\"");
    let end = json!({"rows": serde_json::from_str::<Value>(end).unwrap()["rows"].as_u64().unwrap() + 2});
    let mut old = GzEncoder::new(File::create(&file).unwrap(), Compression::fast());
    writeln!(old, "{start}\n{view}\n{tables}\n{end}").unwrap();
    old.finish().unwrap();

    let target = Arc::new(Database::new());
    let output = run(&target, &["restore", &file]);
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("pg_stat_statements, users.port"), "{output:?}");
    alice.at(&Server::on(&target, &[])).get("/me").expect(200);
    assert_whole(&target);
}

#[test]
#[cfg(target_os = "linux")]
fn a_backup_that_is_killed_halfway_leaves_no_file() {
    use std::os::unix::process::ExitStatusExt;

    let server = Server::start();
    let folder = tempfile::TempDir::new().unwrap();
    // Past this limit on a file's size, the kernel kills the writer with SIGXFSZ.
    let output = std::process::Command::new("prlimit")
        .args(["--fsize=4096", "--core=0", env!("CARGO_BIN_EXE_quarterdeck"), "backup", "backup"])
        .env("DATABASE_URL", &server.database.url)
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(output.status.signal(), Some(25), "{output:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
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
