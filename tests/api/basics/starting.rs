use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread;

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Client, Database, Server, quarterdeck};

#[test]
fn with_no_settings_it_makes_a_sqlite_file_and_prints_its_addresses() {
    let folder = TempDir::new().unwrap();
    let mut command = quarterdeck();
    let mut process =
        command.args(["--bind", "127.0.0.1:0"]).current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(process.stdout.take().unwrap()).lines().take(2);
    let urls: Vec<_> = lines.map(|line| line.unwrap().split(' ').next_back().unwrap().to_owned()).collect();
    let card = Client::new(&urls[0]).get("/cards/naval.harbor-sloop");
    process.kill().unwrap();
    process.wait().unwrap();

    assert_eq!(urls[1], format!("{}/docs", urls[0]));
    assert_eq!(card.expect(200)["name"], "Harbor Sloop");
    assert!(folder.path().join("quarterdeck.db").exists());
}

#[test]
fn a_wrong_database_url_is_a_clear_error_that_makes_no_file_and_shows_no_password() {
    let folder = TempDir::new().unwrap();
    let no_server_here = format!("postgres://quarterdeck:hunter2@/decks?host={}", folder.path().display());
    for (url, cause) in [
        ("mysql://quarterdeck:hunter2@localhost/decks", "must start with sqlite:// or postgres://"),
        ("decks.db", "must start with sqlite:// or postgres://"),
        ("sqlite://no/such/folder/decks.db", "cannot open no/such/folder/decks.db"),
        ("sqlite::memory:", "needs a file"),
        ("sqlite://decks.db?mode=memory", "needs a file"),
        ("sqlite://decks.db?mode=rw", "cannot open decks.db"),
        (&no_server_here, "cannot connect to PostgreSQL"),
        (&no_server_here.replace("hunter2", "hunter2%"), "percent-encoded"),
        #[cfg(not(feature = "postgres-tls"))]
        (&format!("{no_server_here}&sslmode=require"), "--features postgres-tls"),
    ] {
        let output = quarterdeck().env("DATABASE_URL", url).current_dir(&folder).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(cause) && !message.contains("hunter2"),
            "{message}"
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn starting_again_changes_nothing_and_keeps_acknowledged_writes_and_sign_ins() {
    let server = Server::start();
    let alice = server.user("alice");
    let state = |client: &Client| {
        ["/systems", "/formats", "/decks", "/decks?mine=true"].map(|path| client.get(path).expect(200))
    };
    alice.post("/decks", &json!({"name": "Kept", "format": "ensign", "cards": []})).expect(201);
    let before = state(&alice);

    let server = server.restart();
    assert_eq!(state(&alice.at(&server)), before);
}

#[test]
fn a_newer_binarys_cards_arrive_as_revisions() {
    let server = Server::start();
    let attack = server.get("/cards/naval.harbor-sloop").expect(200)["attributes"]["attack"].take();
    server.database.execute(&format!(
        r#"UPDATE card_revisions SET face = replace(face, '"attack":{attack}', '"attack":3') WHERE card_id = 'naval.harbor-sloop'"#,
    ));
    let server = server.restart();

    let revisions = server.get("/cards/naval.harbor-sloop/revisions").items();
    let attacks: Vec<_> =
        revisions.iter().map(|card| json!([card["revision"], card["attributes"]["attack"]])).collect();
    assert_eq!(attacks, [json!([2, attack]), json!([1, 3])]);
    assert_eq!(server.get("/cards/naval.gun-brig").expect(200)["revision"], 1);
}

#[test]
fn a_binary_refuses_a_database_newer_than_itself() {
    let database = Server::start().database.clone();
    database.execute("INSERT INTO __diesel_schema_migrations (version) VALUES ('29990101000000')");
    let output =
        quarterdeck().env("DATABASE_URL", &database.url).args(["--bind", "127.0.0.1:0"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("newer than this binary"), "{output:?}");
}

#[test]
fn a_short_signing_secret_is_refused() {
    let database = Database::new();
    let output = quarterdeck()
        .envs([("DATABASE_URL", &*database.url), ("QUARTERDECK_JWT_SECRET", "short")])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("at least 32 bytes"), "{output:?}");
}

#[test]
fn a_public_url_that_is_more_than_an_origin_is_refused() {
    let database = Database::sqlite();
    for (url, cause) in [
        ("https://example.com/decks", "cannot be served under a path"),
        ("https://example.com/?a=b", "only a scheme, a host and a port"),
        ("example.com:8080", "no http or https URL"),
    ] {
        let arguments = ["--bind", "127.0.0.1:0", "--public-url", url];
        let output = quarterdeck().env("DATABASE_URL", &database.url).args(arguments).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn concurrent_writers_all_succeed() {
    let server = Server::start();
    let alice = server.user("alice");
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| {
                for _ in 0..8 {
                    alice
                        .post("/decks", &json!({"name": "One of many", "format": "ensign", "cards": []}))
                        .expect(201);
                }
            });
        }
    });
    assert_eq!(alice.get("/decks?mine=true&limit=500").items().len(), 128);
}
