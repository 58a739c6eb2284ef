#![cfg(target_os = "linux")]

use std::io::Read;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::relay::{Link, Relay};
use super::{assert_whole, eventually, new_deck, next_move, practice_game};
use crate::harness::{Client, Database, Server, postgres_server};

fn signal(server: &Server, name: &str) {
    let kill = format!("kill -{name} {}", server.process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// A write that was sent, with its answer if one arrived.
struct Sent {
    path: String,
    key: String,
    body: Value,
    answer: Option<Value>,
}

/// Writes until the server dies or `next` has no more.
fn write_until_killed(
    user: &Client,
    path: &str,
    answered: &AtomicUsize,
    next: impl Fn() -> Option<Value>,
) -> Vec<Sent> {
    let mut sent = Vec::<Sent>::new();
    while sent.len() < 2000
        && sent.last().is_none_or(|last| last.answer.is_some())
        && let Some(body) = next()
    {
        let key = format!("{:x}", rand::random::<u64>());
        let reply = user.header("Idempotency-Key", &key).try_send(
            "POST",
            &format!("/api/v1{path}"),
            body.to_string().as_bytes(),
        );
        let answer = reply.ok().map(|reply| reply.expect(if path == "/decks" { 201 } else { 200 }));
        answered.fetch_add(1, Ordering::SeqCst);
        sent.push(Sent { path: path.to_owned(), key, body, answer });
    }
    sent
}

/// `QUARTERDECK_TEST_KILLS` sets the number of rounds.
#[test]
fn after_kill_9_every_acknowledged_write_is_there_and_a_retry_takes_effect_once() {
    let rounds = std::env::var("QUARTERDECK_TEST_KILLS").map_or(3, |rounds| rounds.parse().unwrap());
    let mut server = Server::start();
    for round in 0..rounds {
        let user = server.user(&format!("writer-{round}"));
        let game = practice_game(&user);
        let answered = AtomicUsize::new(0);
        let version =
            |user: &Client| user.get(&format!("{game}?seat=0")).expect(200)["version"].as_u64().unwrap();
        let first_version = version(&user);
        let moves_path = format!("{game}/actions");
        let (decks, moves) = thread::scope(|scope| {
            let savers = [(); 3].map(|()| {
                scope.spawn(|| write_until_killed(&user, "/decks", &answered, || Some(new_deck())))
            });
            let mover =
                scope.spawn(|| write_until_killed(&user, &moves_path, &answered, || next_move(&user, &game)));
            eventually("writes were answered", || answered.load(Ordering::SeqCst) > 12);
            thread::sleep(Duration::from_micros(round * 7919 % 20_000));
            signal(&server, "KILL");
            (
                savers.into_iter().flat_map(|saver| saver.join().unwrap()).collect::<Vec<_>>(),
                mover.join().unwrap(),
            )
        });

        server = server.restart();
        let user = user.at(&server);
        for deck in decks.iter().filter_map(|sent| sent.answer.as_ref()) {
            assert_eq!(&user.get(&format!("/decks/{}", deck["id"].as_str().unwrap())).expect(200), deck);
        }
        assert!(
            version(&user)
                >= first_version + moves.iter().filter(|sent| sent.answer.is_some()).count() as u64
        );
        for Sent { path, key, body, .. } in decks.iter().chain(&moves) {
            assert!(user.header("Idempotency-Key", key).post(path, body).status < 300);
        }
        assert_eq!(user.get("/decks?mine=true&limit=500").items().len(), decks.len().min(500));
        assert_eq!(version(&user), first_version + moves.len() as u64);
    }
    assert_whole(&server.database);
}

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

    signal(&server, "TERM");
    // A stream that was cut off, and not ended, would be an error here.
    stream.body_mut().as_reader().read_to_end(&mut Vec::new()).unwrap();
    drop(stream);
    assert!(server.process.wait().unwrap().success());
    assert_whole(&server.database);
}
