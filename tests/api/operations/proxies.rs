//! The service behind nginx, with the configurations that we ship. Only ports and file names are changed.

use std::io::{BufRead, BufReader};
use std::process::Command;

use serde_json::json;

use super::{eventually, new_deck, next_move, practice_game};
use crate::harness::{Client, Nginx, PASSWORD, Server, require_programs};

#[track_caller]
fn replace(configuration: &str, replacements: &[(&str, &str)]) -> String {
    replacements.iter().fold(configuration.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "the configuration no longer has `{from}`");
        text.replace(from, to)
    })
}

fn address_of(server: &Server) -> &str {
    server.url.trim_start_matches("http://")
}

/// The configuration in the operating guide, in front of `upstream`.
fn documented_proxy(upstream: &str) -> (Nginx, Client) {
    let guide = include_str!("../../../docs/operating.md");
    let site = guide.split("```nginx\n").nth(1).unwrap().split("```").next().unwrap();
    let nginx = Nginx::start(|port, folder| {
        replace(
            site,
            &[
                ("127.0.0.1:8080", upstream),
                ("listen 443", &format!("listen 127.0.0.1:{port}")),
                ("/etc/ssl/quarterdeck", &folder.display().to_string()),
            ],
        )
    });
    let client = Client::new(&format!("https://127.0.0.1:{}", nginx.port));
    (nginx, client)
}

/// The status of a sign-in from one of this machine's loopback addresses, which claims to be from elsewhere.
fn log_in_from(source: &str, proxy: &Client, username: &str, password: &str) -> String {
    let output = Command::new("curl")
        .args([
            "--silent",
            "--insecure",
            "--noproxy",
            "*",
            "--output",
            "/dev/null",
            "--write-out",
            "%{http_code}",
        ])
        .args([
            "--interface",
            source,
            "--header",
            &format!("X-Forwarded-For: 203.0.113.{}", rand::random::<u8>()),
        ])
        .args(["--json", &json!({"username": username, "password": password}).to_string()])
        .arg(format!("{}/api/v1/auth/login", proxy.url))
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

fn assert_everything_works_through(proxy: &Client, alice: &Client) {
    let metadata = proxy.send_to_root("GET", "/.well-known/oauth-authorization-server", b"").expect(200);
    assert_eq!(metadata["token_endpoint"], format!("{}/oauth/token", proxy.url));
    let picture = format!("{}/api/v1/cards/naval.harbor-sloop/image.png", proxy.url);
    assert!(proxy.get("/systems/naval/cockatrice.xml").text().contains(&picture));
    assert_eq!(proxy.send_to_root("HEAD", "/decks/ensign-iron-wall", b"").status, 200);
    assert_eq!(proxy.send_to_root("GET", "/metrics", b"").status, 403);

    let created = alice.post("/decks", &new_deck());
    let deck = format!("/decks/{}", created.expect(201)["id"].as_str().unwrap());
    let browser = alice.header("Accept-Encoding", "gzip");
    assert_eq!(browser.get("/cards").header("content-encoding"), "gzip");
    let editor = alice.header("If-Match", browser.get(&deck).header("etag"));
    editor.patch(&deck, &json!({"name": "Renamed"})).expect(200);
    editor.patch(&deck, &json!({"name": "Stale"})).problem(412, "stale_revision");

    // Larger than nginx takes by default.
    let oversized = vec![b' '; 3 << 20];
    alice.send("POST", "/decks/import?format=ensign", &oversized).problem(413, "body_too_large");

    // A proxy that buffered the stream would hold the second frame back.
    let game = practice_game(alice);
    let stream = browser.open("GET", &format!("/api/v1{game}/events?seat=0"), b"").unwrap();
    let lines = BufReader::new(stream.into_body().into_reader()).lines().map(Result::unwrap);
    let mut frames = lines.filter(|line| line.starts_with("id:"));
    let first = frames.next().unwrap();
    alice.post(&format!("{game}/actions"), &next_move(alice, &game).unwrap()).expect(200);
    assert_ne!(frames.next().unwrap(), first);
}

fn assert_one_guesser_locks_nobody_else_out(proxy: &Client) {
    require_programs(&["curl"]);
    let is_locked_out =
        (0..100).any(|number| log_in_from("127.0.0.2", proxy, &format!("u{number}"), "wrong") == "429");
    assert!(is_locked_out);
    assert_eq!(log_in_from("127.0.0.3", proxy, "alice", PASSWORD), "200");
}

#[test]
#[ignore = "needs nginx"]
fn the_documented_proxy_works_with_the_default_settings() {
    let server = Server::start();
    let (_nginx, proxy) = documented_proxy(address_of(&server));
    assert_everything_works_through(&proxy, &server.user("alice").at(&proxy));
    assert_one_guesser_locks_nobody_else_out(&proxy);
}

#[test]
#[ignore = "needs nginx"]
fn the_compose_files_load_balancer_works_behind_that_proxy_and_outlives_a_node() {
    let first = Server::start();
    let second = Server::on(&first.database, &[]);
    let balancer = Nginx::start(|port, _| {
        replace(
            include_str!("../../../deploy/balancer.conf"),
            &[
                ("listen 8080", &format!("listen 127.0.0.1:{port}")),
                ("first:8080", address_of(&first)),
                ("second:8080", address_of(&second)),
            ],
        )
    });
    let (_nginx, proxy) = documented_proxy(&format!("127.0.0.1:{}", balancer.port));
    let alice = first.user("alice").at(&proxy);
    assert_everything_works_through(&proxy, &alice);

    drop(first);
    eventually("the other node answered", || alice.get("/me").status == 200);
    for _ in 0..4 {
        alice.post("/decks", &new_deck()).expect(201);
    }
    assert_one_guesser_locks_nobody_else_out(&proxy);
}
