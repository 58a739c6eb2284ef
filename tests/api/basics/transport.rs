//! What browsers, caches and proxies rely on: HEAD, compression, ETags and the web app's pages.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use flate2::read::GzDecoder;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Client, Server};

fn start_game(user: &Client) -> String {
    let game = json!({"system": "air-land-sea", "visibility": "public", "seats": [{}, {}]});
    format!("/api/v1/games/{}", user.post("/games", &game).expect(201)["id"].as_str().unwrap())
}

#[test]
fn large_text_is_compressed_for_a_client_that_accepts_gzip() {
    let server = Server::start();
    let alice = server.user("alice");
    let browser = alice.header("Accept-Encoding", "gzip, deflate, br, zstd");
    for path in [
        "/api/v1/cards",
        "/api/v1/decks",
        "/api/v1/systems/naval/bulk",
        "/api/v1/cards/naval.harbor-sloop/image.svg",
        "/app/main.js",
        "/openapi.json",
        "/docs/swagger-ui.css",
    ] {
        let plain = alice.send_to_root("GET", path, b"");
        let compressed = browser.send_to_root("GET", path, b"");
        assert_eq!(plain.header("content-encoding"), "", "{path}");
        assert_eq!(compressed.header("content-encoding"), "gzip", "{path}");
        let mut unpacked = Vec::new();
        GzDecoder::new(&compressed.bytes[..]).read_to_end(&mut unpacked).unwrap();
        assert!(unpacked == plain.bytes && compressed.bytes.len() < plain.bytes.len(), "{path}");
        for reply in [plain, compressed] {
            assert!(reply.header("vary").eq_ignore_ascii_case("accept-encoding"), "{path}");
        }
    }
    // Only what was compressed beforehand has a known length.
    assert_ne!(browser.send_to_root("GET", "/app/main.js", b"").header("content-length"), "");
    assert_eq!(browser.get("/me/export").header("content-encoding"), "gzip");

    for path in ["/me", "/cards/naval.harbor-sloop/image.png"] {
        assert_eq!(browser.get(path).header("content-encoding"), "", "{path}");
    }
    for refusal in ["gzip;q=0", "br, identity;q=0"] {
        server.header("Accept-Encoding", refusal).get("/cards").expect(200);
    }
    let stream = browser.open("GET", &format!("{}/events", start_game(&alice)), b"").unwrap();
    assert_eq!((stream.status().as_u16(), stream.headers().get("content-encoding")), (200, None));
}

#[test]
fn head_of_an_event_stream_ends_and_leaves_the_connection_usable() {
    let server = Server::start();
    let game = start_game(&server.user("alice"));
    let mut connection = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    write!(connection, "HEAD {game}/events HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        assert_eq!((&connection).take(1).read_to_string(&mut head).unwrap(), 1);
    }
    assert!(head.starts_with("HTTP/1.1 200") && head.contains("text/event-stream"), "{head}");

    write!(connection, "GET /healthz HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n").unwrap();
    let mut next = String::new();
    connection.read_to_string(&mut next).unwrap();
    assert!(next.starts_with("HTTP/1.1 200") && next.ends_with(r#"{"status":"ok"}"#), "{next}");
}

#[test]
fn an_etag_still_matches_after_a_compressing_proxy_has_changed_it() {
    let server = Server::start();
    let alice = server.user("alice");
    let created = alice.post("/decks", &json!({"name": "Draft", "format": "ensign", "cards": []}));
    let deck = format!("/decks/{}", created.expect(201)["id"].as_str().unwrap());
    let catalogue_tag = server.get("/cards").header("etag").to_owned();
    // Apache and Caddy, Caddy with zstd, nginx, and two proxies in a row.
    for pattern in [r#""TAG-gzip""#, r#""TAG-zstd""#, r#"W/"TAG""#, r#"W/"TAG-gzip""#] {
        let changed = |tag: &str| pattern.replace("TAG", tag.trim_matches('"'));
        let editor = alice.header("If-Match", &changed(alice.get(&deck).header("etag")));
        editor.patch(&deck, &json!({"name": pattern})).expect(200);
        editor.patch(&deck, &json!({"name": "Stale"})).problem(412, "stale_revision");
        server.header("If-None-Match", &changed(&catalogue_tag)).get("/cards").expect(304);
    }
}

#[test]
fn a_page_of_the_web_app_is_served_to_any_client_that_accepts_html() {
    let server = Server::start();
    for path in ["/", "/decks/ensign-iron-wall", "/cards/naval.harbor-sloop"] {
        for accepted in ["text/html,application/xhtml+xml", "*/*", ""] {
            for method in ["GET", "HEAD"] {
                let page = server.header("Accept", accepted).send_to_root(method, path, b"");
                assert_eq!((page.status, page.header("content-type")), (200, "text/html; charset=utf-8"));
            }
        }
    }
    let program = server.header("Accept", "application/json");
    program.send_to_root("GET", "/decks/ensign-iron-wall", b"").problem(404, "not_found");
    for path in ["/api", "/api/v2/cards", "/favicon.ico", "/.well-known/openid-configuration", "/app/none.js"]
    {
        server.header("Accept", "*/*").send_to_root("GET", path, b"").problem(404, "not_found");
    }
    for (path, media_type) in
        [("/app/main.js", "text/javascript; charset=utf-8"), ("/app/mark.svg", "image/svg+xml")]
    {
        let file = server.send_to_root("GET", path, b"");
        assert_eq!(file.header("content-type"), media_type);
        server.header("If-None-Match", file.header("etag")).send_to_root("GET", path, b"").expect(304);
    }
}

#[test]
fn links_follow_the_forwarded_scheme_and_host_only_from_a_trusted_proxy() {
    let issuer = |server: &Server| {
        let client =
            server.header("X-Forwarded-Proto", "https").header("X-Forwarded-Host", "decks.example, inner");
        client.send_to_root("GET", "/.well-known/oauth-authorization-server", b"").expect(200)["issuer"]
            .clone()
    };
    assert_eq!(issuer(&Server::start()), "https://decks.example");
    let distrustful = Server::with(&[("QUARTERDECK_TRUSTED_PROXIES", "192.0.2.0/24")]);
    assert_eq!(issuer(&distrustful), distrustful.url);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "a release build is known by its sources, not by its file's date")]
fn a_catalogue_etag_outlasts_a_restart_but_not_a_new_binary() {
    let paths = [
        "/systems",
        "/systems/naval/bulk",
        "/cards?q=sloop",
        "/cards/naval.harbor-sloop",
        "/cards/naval.harbor-sloop/image.svg",
    ];
    let server = Server::start();
    let tags = paths.map(|path| server.get(path).header("etag").to_owned());
    let assert_statuses = |server: &Server, status: u16| {
        for (path, tag) in paths.iter().zip(&tags) {
            assert_eq!(server.header("If-None-Match", tag).get(path).status, status, "{path}");
        }
    };
    let server = server.restart();
    assert_statuses(&server, 304);

    // Another process copies it: a file that this one had open for writing could fail to run.
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let rebuilt = folder.path().join("quarterdeck");
    assert!(
        Command::new("cp").arg(env!("CARGO_BIN_EXE_quarterdeck")).arg(&rebuilt).status().unwrap().success()
    );
    assert_statuses(&Server::spawn(Command::new(rebuilt), &server.database, &[]), 200);
}

#[test]
fn no_value_of_a_header_that_the_server_reads_makes_it_fail() {
    const NAMES: [&str; 11] = [
        "Accept",
        "Accept-Encoding",
        "Authorization",
        "Content-Type",
        "Idempotency-Key",
        "If-Match",
        "If-None-Match",
        "X-Forwarded-For",
        "X-Forwarded-Host",
        "X-Forwarded-Proto",
        "X-Request-Id",
    ];
    const PARTS: [&str; 20] = [
        "\"",
        "W/",
        "*",
        ",",
        " ",
        ";q=",
        "=",
        "-gzip",
        "gzip",
        "1",
        ".",
        ":",
        "[::1]",
        "/",
        "%",
        "é",
        "Basic ",
        "Bearer ",
        "https",
        "text/html",
    ];
    let server = Server::start();
    let alice = server.user("alice");
    let created =
        alice.post("/decks", &json!({"name": "Draft", "format": "ensign", "cards": []})).expect(201);
    let deck = format!("/api/v1/decks/{}", created["id"].as_str().unwrap());
    let requests = [
        ("GET", "/api/v1/cards/naval.harbor-sloop", ""),
        ("GET", "/.well-known/oauth-authorization-server", ""),
        ("GET", "/decks/ensign-iron-wall", ""),
        ("PATCH", &deck, "{}"),
    ];
    let mut random = StdRng::seed_from_u64(1);
    for name in NAMES.repeat(12) {
        let length = random.random_range(0..6);
        let value: String = (0..length).map(|_| PARTS[random.random_range(..PARTS.len())]).collect();
        // The test client refuses to send an `Authorization` that is not ASCII.
        let value = if name == "Authorization" { value.replace('é', "e") } else { value };
        for (method, path, body) in requests {
            let reply = alice.header(name, &value).send_to_root(method, path, body.as_bytes());
            assert!(reply.status < 500, "{method} {path} with {name}: {value}");
        }
    }
}
