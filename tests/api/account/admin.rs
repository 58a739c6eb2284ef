//! `quarterdeck admin`, beside a running server.

use std::process::Output;
use std::thread::sleep;
use std::time::Duration;

use super::{app, log_in, publish, save_deck, scoped, start_game, text};
use crate::harness::{PASSWORD, Server, quarterdeck};

fn run(database_url: &str, arguments: &[&str]) -> Output {
    quarterdeck().arg("admin").args(arguments).args(["--database-url", database_url]).output().unwrap()
}

#[track_caller]
fn admin(server: &Server, arguments: &[&str]) -> String {
    let output = run(&server.database.url, arguments);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// The server hears of another process's change a moment later.
#[track_caller]
fn soon(holds: impl Fn() -> bool) {
    assert!((0..1000).any(|_| holds() || {
        sleep(Duration::from_millis(20));
        false
    }));
}

#[test]
fn an_operator_promotes_suspends_and_resets_a_user() {
    let server = Server::start();
    let alice = server.user("alice");
    let script = scoped(&alice, &["decks:read"]);
    admin(&server, &["promote", "Alice"]);
    soon(|| alice.get("/me").expect(200)["is_admin"] == true);
    publish(&server.user("bob"), "private");
    alice.get("/systems/tidewater/members").expect(200);
    let publisher = scoped(&alice, &["catalogue:read", "catalogue:write"]);
    publisher.get("/systems/tidewater/members").problem(404, "not_found");
    publisher.delete("/systems/tidewater").problem(404, "not_found");
    admin(&server, &["demote", "alice"]);
    soon(|| alice.get("/me").expect(200)["is_admin"] == false);

    let code = app::code(&server, &[]);
    admin(&server, &["suspend", "alice"]);
    soon(|| alice.get("/me").status != 200);
    script.get("/me").problem(401, "account_suspended");
    log_in(&server, "alice", PASSWORD).problem(403, "account_suspended");
    log_in(&server, "alice", "not the password").problem(401, "invalid_credentials");
    assert_eq!(app::answer(&server, &[]).status, 403);
    app::assert_refused(&app::redeem(&server, &code, &[]), "invalid_grant");
    admin(&server, &["reinstate", "alice"]);
    script.get("/me").expect(200);

    let password = admin(&server, &["reset-password", "alice"]);
    soon(|| alice.get("/me").status == 401 && script.get("/me").status == 401);
    app::assert_refused(&app::redeem(&server, &code, &[]), "invalid_grant");
    log_in(&server, "alice", PASSWORD).problem(401, "invalid_credentials");
    log_in(&server, "alice", &password).expect(200);

    let absent = server.database.folder().join("absent.db");
    let elsewhere = format!("sqlite://{}", absent.display());
    for (url, cause) in [(&server.database.url, "no such user"), (&elsewhere, "no database at")] {
        let output = run(url, &["suspend", "nobody"]);
        assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause));
    }
    assert!(!absent.exists());
}

#[test]
fn an_operator_takes_down_anything_public() {
    let server = Server::start();
    let alice = server.user("alice");
    let deck = save_deck(&alice, "public");
    let game = start_game(&alice, "public");
    for (kind, path) in [("deck", &deck), ("game", &game)] {
        admin(&server, &["take-down", kind, text(&server.get(path).expect(200), "id")]);
        server.get(path).problem(404, "not_found");
    }
    server.get(&format!("{deck}/revisions/1")).problem(404, "not_found");
    assert_eq!(alice.get(&deck).expect(200)["visibility"], "private");

    publish(&alice, "public");
    for (kind, id, list) in [
        ("format", "standard", "/formats?system=tidewater"),
        ("set", "tidewater/core", "/systems/tidewater/sets"),
        ("system", "tidewater", "/systems"),
    ] {
        let is_listed = || server.get(list).each("id").iter().any(|listed| id.ends_with(listed));
        assert!(is_listed(), "{kind}");
        admin(&server, &["take-down", kind, id]);
        soon(|| !is_listed());
    }
    for [kind, id] in
        [["deck", "ensign-iron-wall"], ["deck", "absent"], ["game", "absent"], ["system", "naval"]]
    {
        assert_eq!(run(&server.database.url, &["take-down", kind, id]).status.code(), Some(2), "{kind} {id}");
    }
}
