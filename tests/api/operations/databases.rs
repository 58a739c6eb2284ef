//! Database URLs, and databases that are set up differently from ours.

use std::sync::Arc;
use std::thread;

use serde_json::json;
use url::Url;

use super::{assert_refused, assert_whole, new_deck, run};
use crate::harness::{Database, Server, quarterdeck, require_postgres};

#[test]
fn a_sqlite_url_is_read_as_sqlite_reads_it() {
    let database = Arc::new(Database::sqlite());
    let folder = database.folder().display();
    let start = |url: &str| Server::on(&database, &[("DATABASE_URL", url)]);
    let alice = start(&format!("sqlite://{folder}/my%20decks.db?mode=rwc")).user("alice");
    assert!(database.folder().join("my decks.db").exists());
    for url in [
        format!("sqlite:{folder}/my decks.db?cache=shared#part"),
        format!("sqlite:///{folder}/my%20decks.db?mode=rw"),
        format!("file://localhost{folder}/my%20decks.db"),
    ] {
        alice.at(&start(&url)).get("/me").expect(200);
    }

    // Release 0.1 made a file with the whole of such a name.
    for suffix in ["", "-wal"] {
        let [from, to] = ["my decks.db", "old.db?mode=rwc"].map(|name| format!("{folder}/{name}{suffix}"));
        std::fs::rename(from, to).unwrap();
    }
    alice.at(&start(&format!("sqlite://{folder}/old.db?mode=rwc"))).get("/me").expect(200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_postgres_url_is_read_as_libpq_reads_it() {
    require_postgres();
    let database = Arc::clone(&Server::start().database);
    let url = Url::parse(&database.url).unwrap();
    let user = url.username();
    let password = url.password().unwrap_or("what?no=password");
    let host = url.host_str().unwrap();
    let port = url.port().unwrap_or(5432);
    let name = &url.path()[1..];
    for spelling in [
        format!("postgresql://{user}:{password}@{host}:{port}/{name}"),
        format!("postgres://{user}:{password}@{host}:{port}/{name}?"),
        format!(
            "postgres:///{name}?host={host}&port={port}&user={user}&password={}",
            url.password().unwrap_or("")
        ),
        format!("host={host} port={port} user={user} password='{password}' dbname={name}"),
    ] {
        let output = quarterdeck().args(["admin", "check", "--database-url", &spelling]).output().unwrap();
        assert!(output.status.success(), "{spelling}: {output:?}");
    }
}

#[test]
fn a_database_that_is_not_utf8_is_refused() {
    let database = Database::with_options("ENCODING LATIN1 LOCALE 'C' TEMPLATE template0");
    if database.url.starts_with("sqlite") {
        database.execute("PRAGMA encoding = 'UTF-16le'; CREATE TABLE notes (note TEXT)");
    }
    assert_refused(&database, &["serve", "--bind", "127.0.0.1:0"], "needs UTF-8");

    let backup = database.folder().join("backup").display().to_string();
    assert!(run(&Server::start().database, &["backup", &backup]).status.success());
    assert_refused(&database, &["restore", &backup], "needs UTF-8");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn concurrent_edits_all_succeed_whatever_the_databases_default_isolation() {
    require_postgres();
    let database = Arc::new(Database::new());
    let name = database.url.rsplit('/').next().unwrap().split('?').next().unwrap();
    database.execute(&format!("ALTER DATABASE {name} SET default_transaction_isolation = serializable"));
    let server = Server::on(&database, &[]);
    let alice = server.user("alice");
    let deck = format!("/decks/{}", alice.post("/decks", &new_deck()).expect(201)["id"].as_str().unwrap());
    let retried = alice.header("Idempotency-Key", "once");
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                retried.post(&format!("{deck}/fork"), &json!({})).expect(201);
                for _ in 0..5 {
                    alice.post("/tokens", &json!({"name": "Script", "scopes": ["decks:read"]})).expect(201);
                    server.send_to_root("GET", "/readyz", b"").expect(200);
                }
            });
        }
    });
    assert_eq!(alice.get("/decks?mine=true").items().len(), 2);
    assert_whole(&database);
}
