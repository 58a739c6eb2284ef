//! Personal tokens.

use serde_json::json;

use super::{save_deck, scoped, text};
use crate::harness::Server;

#[test]
fn a_personal_token_is_scoped_shown_once_and_ends_when_revoked_or_expired() {
    let server = Server::start();
    let alice = server.user("alice");
    let deck = save_deck(&alice, "private");
    let input = json!({"name": "Backup", "scopes": ["decks:read"], "expires_at": "2999-01-01T00:00:00.000Z"});
    let mut created = alice.post("/tokens", &input).expect(201);
    let secret = created.as_object_mut().unwrap().remove("token").unwrap();
    let script = server.with_token(secret.as_str().unwrap());
    assert_eq!(created["expires_at"], input["expires_at"]);
    assert_eq!(alice.get("/tokens").items(), [created.clone()]);
    // Were the token kept as it is, this would end it.
    server.database.execute("DELETE FROM grant_secrets WHERE hash LIKE '%qdp!_%' ESCAPE '!'");
    script.get(&deck).expect(200);
    script.delete(&deck).problem(403, "missing_scope");
    let path = format!("/tokens/{}", text(&created, "id"));
    alice.delete(&path).expect(204);
    script.get(&deck).problem(401, "invalid_token");
    alice.delete(&path).problem(404, "not_found");

    let expired = server.with_token(text(&alice.post("/tokens", &input).expect(201), "token"));
    server.database.execute("UPDATE grants SET expires_at = 1 WHERE kind = 'personal'");
    expired.get(&deck).problem(401, "invalid_token");
    assert!(alice.get("/tokens").items().is_empty());

    for (field, value, pointer) in [
        ("name", json!(" "), "/name"),
        ("scopes", json!([]), "/scopes"),
        ("scopes", json!(["everything"]), "/scopes/0"),
        ("expires_at", json!("2001-01-01T00:00:00Z"), "/expires_at"),
        ("expires_at", json!("+10000-01-01T00:00:00Z"), "/expires_at"),
    ] {
        let mut faulty = input.clone();
        faulty[field] = value;
        alice.post("/tokens", &faulty).invalid(pointer);
    }

    for _ in 0..100 {
        scoped(&alice, &["games:play"]);
    }
    alice.post("/tokens", &input).problem(409, "quota_exceeded");
    let page = alice.get("/tokens?limit=60").expect(200);
    assert_eq!(alice.query("/tokens", &[("cursor", text(&page, "next_cursor"))]).items().len(), 40);
}
