//! A third-party app, and the browser of its user. No redirect is ever followed.

use std::collections::BTreeMap;

use serde_json::Value;
use url::Url;

use crate::harness::{Client, PASSWORD, Reply};

pub const ORIGIN: &str = "https://editor.example";
pub const REDIRECT: &str = "https://editor.example/back?tab=1";
/// The pair in appendix B of RFC 7636.
pub const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

const REQUEST: &Pairs = &[
    ("response_type", "code"),
    ("client_id", ORIGIN),
    ("redirect_uri", REDIRECT),
    ("scope", "decks:read decks:write"),
    ("state", "a b&c"),
    ("code_challenge", CHALLENGE),
    ("code_challenge_method", "S256"),
];

pub type Pairs<'a> = [(&'a str, &'a str)];

/// Of parameters with one name, the last stands.
fn encode(layers: &[&Pairs]) -> String {
    serde_urlencoded::to_string(BTreeMap::from_iter(layers.concat())).unwrap()
}

pub fn post_form(client: &Client, path: &str, layers: &[&Pairs]) -> Reply {
    let client = client.header("Content-Type", "application/x-www-form-urlencoded");
    client.send_to_root("POST", path, encode(layers).as_bytes())
}

/// Opens the consent page for a good request with some changes.
pub fn ask(client: &Client, changes: &Pairs) -> Reply {
    client.send_to_root("GET", &format!("/oauth/authorize?{}", encode(&[REQUEST, changes])), b"")
}

/// Allows the request as alice, but for the changes.
pub fn answer(client: &Client, changes: &Pairs) -> Reply {
    let consent = [("username", "alice"), ("password", PASSWORD), ("decision", "allow")];
    post_form(client, "/oauth/authorize", &[REQUEST, &consent, changes])
}

/// The parameters with which the browser returns to the app.
#[track_caller]
pub fn returned(reply: &Reply) -> BTreeMap<String, String> {
    assert_eq!(reply.status, 303, "{}", reply.text());
    Url::parse(reply.header("location")).unwrap().query_pairs().into_owned().collect()
}

pub fn code(client: &Client, changes: &Pairs) -> String {
    returned(&answer(client, changes))["code"].clone()
}

pub fn redeem(client: &Client, code: &str, changes: &Pairs) -> Reply {
    let request = [
        ("grant_type", "authorization_code"),
        ("code", code),
        ("client_id", ORIGIN),
        ("redirect_uri", REDIRECT),
        ("code_verifier", VERIFIER),
    ];
    post_form(client, "/oauth/token", &[&request, changes])
}

pub fn refresh(client: &Client, token: &str, changes: &Pairs) -> Reply {
    let request = [("grant_type", "refresh_token"), ("refresh_token", token), ("client_id", ORIGIN)];
    post_form(client, "/oauth/token", &[&request, changes])
}

/// The whole flow, as far as the tokens.
pub fn tokens(client: &Client, changes: &Pairs) -> Value {
    redeem(client, &code(client, changes), changes).expect(200)
}

#[track_caller]
pub fn assert_refused(reply: &Reply, error: &str) {
    assert_eq!(reply.expect(400)["error"], error, "{}", reply.text());
    assert_eq!(reply.header("cache-control"), "no-store");
}
