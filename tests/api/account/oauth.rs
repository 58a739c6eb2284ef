//! An app's codes and tokens.

use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::app::{self, ORIGIN, assert_refused, post_form, redeem, refresh};
use super::{save_deck, text};
use crate::harness::{Reply, Server};

const OTHER: &str = "https://other.example";

fn me(server: &Server, tokens: &Value) -> Reply {
    server.with_token(text(tokens, "access_token")).get("/me")
}

#[test]
fn a_code_works_once_and_only_for_the_request_that_it_answers() {
    let server = Server::with(&[("QUARTERDECK_PUBLIC_URL", "https://decks.example/")]);
    server.user("alice");
    let found = server.send_to_root("GET", "/.well-known/oauth-authorization-server", b"").expect(200);
    assert_eq!(found["issuer"], "https://decks.example");
    assert_eq!(found["token_endpoint"], "https://decks.example/oauth/token");
    assert_eq!(found["code_challenge_methods_supported"], json!(["S256"]));

    let code = app::code(&server, &[]);
    for (fault, error) in [
        (("code", "qdc_unknown"), "invalid_grant"),
        (("code", "\0"), "invalid_request"),
        (("code_verifier", &*"a".repeat(43)), "invalid_grant"),
        (("code_verifier", ""), "invalid_request"),
        (("redirect_uri", "https://editor.example/back"), "invalid_grant"),
        (("redirect_uri", "https://EDITOR.example/back?tab=1"), "invalid_grant"),
        (("client_id", OTHER), "invalid_grant"),
        (("client_id", "editor"), "invalid_client"),
        (("client_id", ""), "invalid_request"),
        (("grant_type", "password"), "unsupported_grant_type"),
        (("padding", &*"a".repeat(32 << 10)), "invalid_request"),
    ] {
        assert_refused(&redeem(&server, &code, &[fault]), error);
    }
    let form = server.header("Content-Type", "application/x-www-form-urlencoded");
    let twice = form.send_to_root(
        "POST",
        "/oauth/token",
        b"grant_type=refresh_token&refresh_token=a&refresh_token=b",
    );
    assert_refused(&twice, "invalid_request");

    let tokens = redeem(&server, &code, &[]).expect(200);
    assert_eq!((text(&tokens, "scope"), &tokens["expires_in"]), ("decks:read decks:write", &json!(900)));
    assert_refused(&redeem(&server, &code, &[("code_verifier", &"a".repeat(43))]), "invalid_grant");
    assert_eq!(me(&server, &tokens).expect(200)["scopes"], json!(["decks:read", "decks:write"]));
    assert_refused(&redeem(&server, &code, &[]), "invalid_grant");
    me(&server, &tokens).problem(401, "invalid_token");
    assert_refused(&refresh(&server, text(&tokens, "refresh_token"), &[]), "invalid_grant");

    let raced = app::code(&server, &[]);
    let statuses = thread::scope(|scope| {
        [(); 6]
            .map(|()| scope.spawn(|| redeem(&server, &raced, &[]).status))
            .map(|racer| racer.join().unwrap())
    });
    assert_eq!(statuses.iter().filter(|status| **status == 200).count(), 1, "{statuses:?}");

    let late = app::code(&server, &[]);
    server.database.execute("UPDATE authorization_codes SET expires_at = expires_at - 120000");
    assert_refused(&redeem(&server, &late, &[]), "invalid_grant");
}

#[test]
fn a_refresh_rotates_stays_with_its_client_and_never_widens() {
    let server = Server::start();
    let alice = server.user("alice");
    let first = app::tokens(&server, &[]);
    let spent = text(&first, "refresh_token");
    assert_refused(&refresh(&server, spent, &[("client_id", OTHER)]), "invalid_grant");
    assert_refused(&refresh(&server, spent, &[("scope", "decks:read games:play")]), "invalid_scope");
    server.post("/auth/refresh", &json!({"refresh_token": spent})).problem(401, "invalid_token");
    let personal = alice.post("/tokens", &json!({"name": "Script", "scopes": ["decks:read"]})).expect(201);
    assert_refused(&refresh(&server, text(&personal, "token"), &[("client_id", "")]), "invalid_grant");

    let narrow = refresh(&server, spent, &[("scope", "decks:read")]).expect(200);
    assert_eq!(narrow["scope"], "decks:read");
    let refused = server.with_token(text(&narrow, "access_token")).post("/decks", &json!({}));
    refused.problem(403, "missing_scope");
    assert_eq!(
        refused.header("www-authenticate"),
        r#"Bearer error="insufficient_scope", scope="decks:write""#
    );
    assert_eq!(refresh(&server, spent, &[]).expect(200)["refresh_token"], narrow["refresh_token"]);
    assert_refused(&refresh(&server, spent, &[("client_id", OTHER)]), "invalid_grant");

    let basic = |client: &str| {
        server.header("Authorization", &format!("Basic {}", BASE64_STANDARD.encode(format!("{client}:"))))
    };
    let unnamed = [("client_id", "")];
    assert_refused(&refresh(&basic(OTHER), text(&narrow, "refresh_token"), &unnamed), "invalid_grant");
    let whole =
        refresh(&basic("https%3A%2F%2Feditor.example"), text(&narrow, "refresh_token"), &unnamed).expect(200);
    save_deck(&server.with_token(text(&whole, "access_token")), "private");

    server.database.execute("UPDATE grant_secrets SET spent_at = spent_at - 61000");
    assert_refused(&refresh(&server, spent, &[]), "invalid_grant");
    me(&server, &whole).problem(401, "invalid_token");
}

#[test]
fn a_native_app_signs_in_through_its_private_use_scheme() {
    const REDIRECT: &str = "com.example.app:/oauth2redirect";
    let server = Server::start();
    let alice = server.user("alice");
    for client in ["com.example.app", "com.example.app:/", "https://example.com"] {
        let request = [("client_id", client), ("redirect_uri", REDIRECT)];
        assert!(app::ask(&server, &request).text().contains("A program on this device that calls itself"));
        assert!(app::answer(&server, &request).header("location").starts_with(&format!("{REDIRECT}?code=")));
        let tokens = app::tokens(&server, &request);
        me(&server, &refresh(&server, text(&tokens, "refresh_token"), &request).expect(200)).expect(200);
    }
    assert_eq!(alice.get("/me/apps").each("client_id"), ["com.example.app", "https://example.com"]);
}

#[test]
fn an_apps_access_is_ended_by_the_app_or_by_its_user() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let revoke = |token: &str, client: &str| {
        post_form(&server, "/oauth/revoke", &[&[("token", token), ("client_id", client)]])
    };
    for kind in ["access_token", "refresh_token"] {
        let tokens = app::tokens(&server, &[]);
        assert_refused(&revoke(text(&tokens, kind), OTHER), "invalid_grant");
        me(&server, &tokens).expect(200);
        revoke(text(&tokens, kind), ORIGIN).expect(200);
        me(&server, &tokens).problem(401, "invalid_token");
        assert_refused(&refresh(&server, text(&tokens, "refresh_token"), &[]), "invalid_grant");
        revoke(text(&tokens, kind), ORIGIN).expect(200);
    }

    let laptop = app::tokens(&server, &[("scope", "")]);
    let phone = app::tokens(&server, &[("scope", "games:play")]);
    let other = app::tokens(&server, &[("client_id", OTHER), ("redirect_uri", OTHER)]);
    assert_eq!(alice.get("/me/apps").each("client_id"), [ORIGIN, OTHER]);
    let editor = &alice.get("/me/apps").items()[0];
    assert_eq!(editor["scopes"], json!(["decks:read", "games:play"]));
    assert!(bob.get("/me/apps").items().is_empty() && alice.get("/tokens").items().is_empty());

    let id = text(editor, "id");
    alice.delete(&format!("/tokens/{id}")).problem(404, "not_found");
    bob.delete(&format!("/me/apps/{id}")).problem(404, "not_found");
    alice.delete(&format!("/me/apps/{id}")).expect(204);
    assert_eq!([laptop, phone, other].map(|tokens| me(&server, &tokens).status), [401, 401, 200]);
}
