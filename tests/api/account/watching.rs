//! Request ids, the log and the metrics.

use serde_json::{Value, json};

use super::{app, log_in, save_deck, text};
use crate::harness::{PASSWORD, Server};

fn entries(server: &Server) -> Vec<Value> {
    server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_failure_is_logged_with_its_cause_under_the_id_that_the_client_was_given() {
    let server = Server::with(&[("QUARTERDECK_LOG_FORMAT", "json")]);
    let id_for =
        |sent: &str| server.header("X-Request-Id", sent).get("/me").header("x-request-id").to_owned();
    assert_eq!(id_for("from-the-proxy.7"), "from-the-proxy.7");
    for unfit in ["", "two words", &"a".repeat(65)] {
        assert!(![unfit.to_owned(), String::new(), id_for(unfit)].contains(&id_for(unfit)));
    }

    let alice = server.user("alice");
    let deck = save_deck(&alice, "private");
    server.database.execute("UPDATE deck_revisions SET content = 'torn'");
    let failed = alice.get(&deck);
    assert!(!failed.problem(500, "internal").to_string().contains("unreadable"));
    assert!(failed.header("access-control-expose-headers").contains("x-request-id"));
    // On a busy machine any request may be logged as slow.
    let logged =
        entries(&server).into_iter().filter(|entry| entry["status"].is_number() && entry["level"] != "WARN");
    let [entry] = &logged.collect::<Vec<_>>()[..] else { panic!("only the failure is logged") };
    assert_eq!((text(entry, "level"), text(entry, "request_id")), ("ERROR", failed.header("x-request-id")));
    assert_eq!((text(entry, "route"), &entry["status"]), ("/api/v1/decks/{id}", &json!(500)));
    assert!(text(entry, "cause").contains("unreadable"));
}

#[test]
fn no_secret_reaches_the_fullest_log() {
    const KEY: &str = "a signing key that only this test knows";
    let server = Server::with(&[("QUARTERDECK_LOG", "trace"), ("QUARTERDECK_JWT_SECRET", KEY)]);
    let alice = server.user("alice");
    let session = log_in(&server, "alice", PASSWORD).expect(200);
    server.post("/auth/refresh", &session).expect(200);
    log_in(&server, "typed-in-the-wrong-box", "a-mistyped-password").expect(401);
    server.post("/auth/login", &json!({"username": 1, "password": PASSWORD})).expect(422);
    let personal = alice.post("/tokens", &json!({"name": "Script", "scopes": ["decks:read"]})).expect(201);
    let unlisted = save_deck(&alice, "unlisted");
    server.with_token(text(&personal, "token")).get(&unlisted).expect(200);
    server.get(&format!("/me?access_token={}", text(&personal, "token")));
    app::ask(&server, &[("state", "the-apps-state")]);
    let code = app::code(&server, &[("state", "the-apps-state")]);
    let granted = app::redeem(&server, &code, &[]).expect(200);
    server.database.execute("ALTER TABLE grant_secrets RENAME TO misplaced");
    assert!(app::refresh(&server, text(&granted, "refresh_token"), &[]).status >= 500);

    let log = server.log();
    assert!(
        log.contains("/oauth/authorize")
            && log.contains("a request failed")
            && log.contains("a password was wrong")
    );
    let tokens =
        [&session, &granted].map(|pair| [text(pair, "access_token"), text(pair, "refresh_token")]).concat();
    let typed = [
        KEY,
        PASSWORD,
        "horse",
        "typed-in-the-wrong-box",
        "a-mistyped-password",
        "the-apps-state",
        app::VERIFIER,
    ];
    let issued = [&code, text(&personal, "token"), unlisted.trim_start_matches("/decks/"), "$argon2"];
    for secret in tokens.into_iter().chain(typed).chain(issued) {
        assert!(!log.contains(secret), "the log holds {secret}");
    }
}

#[test]
fn metrics_count_by_route_pattern_and_hold_no_text_of_a_clients() {
    let server = Server::start();
    for path in ["/decks/ensign-iron-wall", "/decks/ensign-wolf-pack", "/decks/made-up", "/made-up"] {
        server.get(path);
    }
    let metrics = server.send_to_root("GET", "/metrics", b"").text();
    for line in [
        r#"http_request_duration_seconds_count{route="/api/v1/decks/{id}",method="GET",status="200"} 2"#,
        r#"http_request_duration_seconds_count{route="/api/v1/decks/{id}",method="GET",status="404"} 1"#,
        r#"http_request_duration_seconds_count{route="none",method="GET",status="404"} 1"#,
        r#"lane_jobs{lane="hashing"} 0"#,
        r#"lane_jobs{lane="bots"} 0"#,
        "database_connections_max 8",
        "database_requests_waiting 0",
    ] {
        assert!(metrics.contains(&format!("\nquarterdeck_{line}\n")), "no {line} in {metrics}");
    }
    assert!(!metrics.contains("made-up") && !metrics.contains("iron-wall"));
}
