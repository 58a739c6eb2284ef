#![cfg(target_os = "linux")]

use std::io::Read;
use std::process::Command;
use std::sync::Arc;

use super::relay::{Link, Relay};
use super::{assert_whole, eventually, new_deck, practice_game};
use crate::harness::{Client, Database, Server, postgres_server};

/// While `fault` lasts, writes and `/readyz` fail and the catalogue is read; afterwards all is well again.
fn assert_recovers(server: &Server, user: &Client, fault: impl FnOnce(), mend: impl FnOnce()) {
    let ready = || server.send_to_root("GET", "/readyz", b"").status;
    let save = || user.header("Idempotency-Key", "once").post("/decks", &new_deck());
    assert_eq!(ready(), 200);
    fault();
    let refused = save();
    refused.problem(503, "database_unavailable");
    assert!(refused.header("retry-after").parse::<u32>().unwrap() > 0);
    assert_eq!(ready(), 503);
    for path in [
        "/cards?q=sloop",
        "/cards/naval.harbor-sloop",
        "/systems",
        "/systems/naval",
        "/formats",
        "/formats/ensign",
    ] {
        server.get(path).expect(200);
    }
    server.post("/decks/validate", &new_deck()).expect(200);

    mend();
    eventually("the node recovered", || ready() == 200);
    save().expect(201);
    assert_eq!(user.get("/decks?mine=true").items().len(), 1);
    assert_whole(&server.database);
}

#[test]
fn a_node_recovers_from_the_loss_of_its_database() {
    if postgres_server().is_some() {
        let database = Arc::new(Database::new());
        let relay = Relay::to(&database.url);
        let server = Server::on(&database, &[("DATABASE_URL", &relay.url)]);
        for (name, link) in [("alice", Link::Cut), ("bob", Link::Frozen)] {
            assert_recovers(&server, &server.user(name), || relay.set(link), || relay.set(Link::Open));
        }
    } else {
        assert_recovers_from_a_full_disk();
    }
}

/// SQLite's outage. A limit on the size of files stands in for the full disk.
fn assert_recovers_from_a_full_disk() {
    let mut ignoring_the_limits_signal = Command::new("sh");
    ignoring_the_limits_signal.args(["-c", "trap '' XFSZ; exec \"$0\"", env!("CARGO_BIN_EXE_quarterdeck")]);
    let server = Server::spawn(ignoring_the_limits_signal, &Arc::new(Database::new()), &[]);
    let limit = |size: &str| {
        let arguments = [format!("--pid={}", server.process.id()), format!("--fsize={size}:")];
        assert!(Command::new("prlimit").args(arguments).status().unwrap().success());
    };
    assert_recovers(&server, &server.user("alice"), || limit("1"), || limit("unlimited"));
}

#[test]
fn sigterm_drains_with_a_stream_open() {
    let mut server = Server::start();
    let alice = server.user("alice");
    let game = practice_game(&alice);
    let mut stream = alice.open("GET", &format!("/api/v1{game}/events?seat=0"), b"").unwrap();
    assert_eq!(stream.status(), 200);

    server.signal("TERM");
    // A stream that was cut off, and not ended, would be an error here.
    stream.body_mut().as_reader().read_to_end(&mut Vec::new()).unwrap();
    drop(stream);
    assert!(server.process.wait().unwrap().success());
    assert_whole(&server.database);
}
