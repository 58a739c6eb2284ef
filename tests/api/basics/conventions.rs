use serde_json::json;

use crate::harness::Server;

#[test]
fn the_frameworks_own_errors_are_problems_too() {
    let server = Server::start();
    server.get("/no-such-route").problem(404, "not_found");
    server.header("Accept", "text/html").get("/no-such-route").problem(404, "not_found");
    server.get("/decks/ensign-iron-wall/revisions/first").problem(404, "not_found");
    server.get("/decks/a%00b").problem(404, "not_found");
    server.get("/decks/a%0%30b").problem(404, "not_found");
    server.get("/decks/%ff%fe").problem(404, "not_found");
    let wrong_method = server.delete("/systems");
    wrong_method.problem(405, "method_not_allowed");
    assert_eq!(wrong_method.header("allow"), "GET, HEAD");
}

#[test]
fn a_bad_body_names_its_cause_and_stores_nothing() {
    let server = Server::start();
    let alice = server.user("alice");
    let raw =
        |media_type: &str, body: &[u8]| alice.header("Content-Type", media_type).send("POST", "/decks", body);
    raw("application/json", b"{\"name\": ").problem(400, "malformed_json");
    raw("application/json", b"\xff\xfe").problem(400, "malformed_json");
    raw("application/json", "[".repeat(10_000).as_bytes()).problem(400, "malformed_json");
    raw("application/json", br#"["Listed", "ensign", []]"#).invalid("");
    raw("application/json", br#"{"name": 1, "format"}"#).problem(400, "malformed_json");
    raw("application/json", br#"{"name": "A", "format": "ensign", "cards": []} {}"#)
        .problem(400, "malformed_json");
    raw("application/json", br#"{"name": "A", "name": "B"}"#).problem(422, "invalid_field");
    raw("text/plain", b"{}").problem(415, "unsupported_media_type");
    raw("application/json", &vec![b' '; (1 << 20) + 1]).problem(413, "body_too_large");

    let entry = |count| json!([{"card": "naval.harbor-sloop", "count": count}]);
    for (field, value, pointer) in [
        ("name", json!(""), "/name"),
        ("name", json!("a\u{0}b"), "/name"),
        ("name", json!("x".repeat(201)), "/name"),
        ("format", json!("ensign\u{0}"), "/format"),
        ("colour", json!("red"), "/colour"),
        ("visibility", json!("secret"), "/visibility"),
        ("tags", json!(vec!["tag"; 21]), "/tags"),
        ("cards", entry(json!(0)), "/cards/0/count"),
        ("cards", entry(json!(1000)), "/cards/0/count"),
        ("cards", entry(json!(1.5)), "/cards/0/count"),
        ("cards", json!([{"card": "naval.harbor-sloop"}]), "/cards/0/count"),
        ("cards", json!(vec![&entry(json!(1))[0]; 1001]), "/cards"),
    ] {
        let mut deck = json!({"name": "Fine", "format": "ensign", "cards": []});
        deck[field] = value;
        alice.post("/decks", &deck).invalid(pointer);
    }
    server.get("/decks?q=a%00b").problem(422, "invalid_parameter");
    assert_eq!(alice.get("/decks?mine=true").items().len(), 0);
}

#[test]
fn another_origin_may_write_and_read_the_headers_it_needs() {
    let server = Server::start();
    let preflight = server
        .header("Origin", "https://editor.example")
        .header("Access-Control-Request-Method", "PATCH")
        .header(
            "Access-Control-Request-Headers",
            "Authorization, Content-Type, If-Match, Idempotency-Key, Last-Event-ID",
        )
        .send("OPTIONS", "/decks/any", b"");
    assert_eq!((preflight.status, preflight.header("access-control-allow-origin")), (200, "*"));
    assert!(preflight.header("access-control-allow-methods").contains("PATCH"));
    for name in ["Authorization", "Content-Type", "If-Match", "Idempotency-Key", "Last-Event-ID"] {
        assert!(preflight.header("access-control-allow-headers").contains(name), "{name}");
    }
    for name in ["etag", "location", "retry-after", "www-authenticate"] {
        assert!(server.get("/me").header("access-control-expose-headers").contains(name), "{name}");
    }
}
