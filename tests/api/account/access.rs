//! Walks every operation that the server describes, so that a new route cannot go unguarded.

use serde_json::{Value, json};

use super::{app, publish, save_deck, scoped, start_game, text};
use crate::harness::{Client, PASSWORD, Server, UNLIMITED};

const SCOPES: [&str; 5] = ["decks:read", "decks:write", "games:play", "catalogue:read", "catalogue:write"];

/// All that may take no notice of a token.
const OPEN: [&str; 12] = [
    "answer_consent_page",
    "check_health",
    "check_readiness",
    "get_author",
    "get_metrics",
    "get_oauth_metadata",
    "issue_oauth_tokens",
    "log_in",
    "refresh_tokens",
    "register",
    "revoke_oauth_token",
    "show_consent_page",
];

/// One private thing of each kind, under the word that stands before its id in a path.
struct Belongings(Vec<(&'static str, String)>);

impl Belongings {
    fn of(owner: &Client) -> Self {
        publish(owner, "private");
        owner.put("/me/collections/tidewater", &json!({"sets": ["core"], "cards": {}})).expect(200);
        let deck = save_deck(owner, "unlisted");
        let comment = owner.post(&format!("{deck}/comments"), &json!({"text": "Hush now"})).expect(201);
        let report = json!({"kind": "comment", "subject": comment["id"], "reason": "Hush"});
        let report = owner.post("/reports", &report).expect(201);
        owner.patch(&deck, &json!({"visibility": "private"})).expect(200);
        owner.post("/auth/register", &json!({"username": "carol", "password": PASSWORD})).expect(201);
        owner.put("/systems/tidewater/members/carol", &json!({"role": "maintainer"})).expect(201);
        let id_in = |path: String| path.rsplit('/').next().unwrap().to_owned();
        let bots =
            json!({"system": "air-land-sea", "games": 1, "seats": [{"bot": "random"}, {"bot": "random"}]});
        let tuning = json!({"deck": "space-fleet-crown-armada", "games": 64, "options": {"rounds": 1}});
        scoped(owner, &SCOPES);
        let list = json!({"format": "standard", "cards": [{"card": "tidewater.pearl", "count": 1}]});
        owner.post("/decks/export?as=tts", &list).expect(200);
        let mut picture = std::io::Cursor::new(Vec::new());
        image::RgbImage::new(8, 8).write_to(&mut picture, image::ImageFormat::Png).unwrap();
        owner.send("PUT", "/cards/tidewater.pearl/art", picture.get_ref()).expect(201);
        Self(vec![
            ("picture-links", "tidewater".into()),
            ("systems", "tidewater".into()),
            ("members", "carol".into()),
            ("sets", "core".into()),
            ("formats", "standard".into()),
            ("cards", "tidewater.pearl".into()),
            ("revisions", "1".into()),
            ("decks", id_in(deck)),
            ("comments", text(&comment, "id").into()),
            ("reports", text(&report, "id").into()),
            ("collections", "tidewater".into()),
            ("users", "alice".into()),
            ("games", id_in(start_game(owner, "private"))),
            ("simulations", text(&owner.post("/simulations", &bots).expect(202), "id").into()),
            ("tunings", text(&owner.post("/tunings", &tuning).expect(202), "id").into()),
            ("tokens", owner.get("/tokens").each("id").remove(0)),
            ("apps", owner.get("/me/apps").each("id").remove(0)),
        ])
    }

    fn fill(&self, pattern: &str) -> String {
        let pattern = pattern.replace("/games/{id}/cards/{card}", "/games/{id}/cards/air-land-sea.ambush");
        let mut segments: Vec<_> = pattern.split('/').collect();
        for place in 1..segments.len() {
            if segments[place].starts_with('{') {
                let found = self.0.iter().find(|(kind, _)| *kind == segments[place - 1]);
                segments[place] =
                    &found.unwrap_or_else(|| panic!("give the owner something for {pattern}")).1;
            }
        }
        segments.join("/")
    }

    /// Their names start alike, and the ids that were not chosen are long.
    fn show_in(&self, body: &str) -> bool {
        body.contains("Hush") || self.0.iter().any(|(_, id)| id.len() > 20 && body.contains(id))
    }
}

/// An operation, aimed at the owner's things, with the body from its example.
struct Call<'a> {
    method: String,
    pattern: &'a str,
    operation: &'a Value,
    target: String,
    media_type: &'a str,
    body: String,
}

impl<'a> Call<'a> {
    fn all(document: &'a Value, belongings: &Belongings) -> Vec<Self> {
        let mut calls = Vec::new();
        for (pattern, operations) in document["paths"].as_object().unwrap() {
            for (method, operation) in operations.as_object().unwrap() {
                let bodies = operation["requestBody"]["content"].as_object().into_iter().flatten();
                let mut examples = bodies.filter_map(|(media_type, body)| {
                    let schema =
                        body["schema"]["$ref"].as_str().and_then(|name| document.pointer(&name[1..]));
                    let example =
                        body.get("example").or(schema.and_then(|schema| schema["examples"].get(0)))?;
                    Some((&**media_type, example.as_str().map_or_else(|| example.to_string(), str::to_owned)))
                });
                let (media_type, body) = examples.next().unwrap_or(("application/json", String::new()));
                let mut parameters = operation["parameters"].as_array().into_iter().flatten();
                let query = parameters.find_map(|parameter| match parameter["name"].as_str()? {
                    "q" => Some("?q=hush"),
                    "format" if parameter["required"] == true => Some("?format=standard"),
                    _ => None,
                });
                let query = query.unwrap_or_default();
                // The example's own system would make it another format of the same name.
                let body = if pattern.ends_with("/formats/{id}") && method == "put" {
                    json!({"system": "tidewater", "name": "Hush Rules", "rules": []}).to_string()
                } else {
                    body
                };
                let method = method.to_uppercase();
                let target = belongings.fill(pattern) + query;
                calls.push(Self { method, pattern, operation, target, media_type, body });
            }
        }
        calls
    }

    /// The status and the body; that of an event stream is left unread.
    fn by(&self, client: &Client) -> (u16, String) {
        let client = client.header("Content-Type", self.media_type);
        let mut response = client.open(&self.method, &self.target, self.body.as_bytes()).unwrap();
        let is_stream = response.body().mime_type() == Some("text/event-stream");
        let bytes = if is_stream { Vec::new() } else { response.body_mut().read_to_vec().unwrap() };
        (response.status().as_u16(), String::from_utf8_lossy(&bytes).into_owned())
    }

    fn security(&self) -> &[Value] {
        self.operation["security"].as_array().unwrap()
    }

    fn scope(&self) -> Option<&str> {
        self.security().iter().find_map(|way| way["bearer"][0].as_str())
    }

    fn needs_password(&self) -> bool {
        self.operation["x-password-sign-in"] == true
    }
}

#[test]
fn every_operation_admits_the_owner_and_nobody_else() {
    // Each call takes new tokens, which come to more than a user's quota.
    let server = Server::with(&[UNLIMITED]);
    let alice = server.user("alice");
    let bob = server.user("bob");
    let admin = server.promoted_user("admin");
    let editor =
        server.with_token(text(&app::tokens(&server, &[("scope", &SCOPES.join(" "))]), "access_token"));
    let belongings = Belongings::of(&alice);
    let document = server.send_to_root("GET", "/openapi.json", b"").expect(200);
    let (open, mut calls): (Vec<_>, Vec<_>) =
        Call::all(&document, &belongings).into_iter().partition(|call| call.security().is_empty());
    let mut open: Vec<_> = open.iter().map(|call| text(call.operation, "operationId")).collect();
    open.sort_unstable();
    assert_eq!(open, OPEN);

    let mut faults = Vec::new();
    let mut check =
        |call: &Call, who: &str, (status, body): (u16, String), is_right: &dyn Fn(u16, &str) -> bool| {
            if status >= 500 || !is_right(status, &body) {
                faults.push(format!("{} {} as {who}: {status} {body:.200}", call.method, call.pattern));
            }
        };
    // What is destroyed goes last, the deepest first, and a user's own account after all else.
    calls.sort_by_key(|call| {
        let is_account = call.pattern.ends_with("/me") || call.pattern.ends_with("/password");
        let is_system = call.pattern.ends_with("/systems/{id}");
        let is_part = ["/art", "/like", "/{comment}"].iter().any(|end| call.pattern.ends_with(end));
        (is_account, call.method == "DELETE", call.method != "GET", !is_part, is_system)
    });
    for call in &calls {
        let (is_aimed, is_optional) = (call.pattern.contains('{'), call.security().contains(&json!({})));
        // Publishing says that an id is taken, or that the body names an unknown system.
        let is_hidden = |status, body: &str| {
            status == 404 || (call.method == "PUT" && (status == 409 || body.contains("unknown_system")))
        };
        let is_shut_out =
            |status, body: &str| !belongings.show_in(body) && (!is_aimed || is_hidden(status, body));
        let is_refused = |code: &'static str| move |status, body: &str| status == 403 && body.contains(code);

        check(call, "a forger", call.by(&server.with_token("qdp_forged")), &|status, _| status == 401);
        match is_optional {
            true => check(call, "a stranger", call.by(&server), &is_shut_out),
            false => check(call, "a stranger", call.by(&server), &|status, _| status == 401),
        }
        // A token of his own, since one of the operations signs it out.
        if !call.needs_password() {
            check(call, "another user", call.by(&scoped(&bob, &SCOPES)), &is_shut_out);
        } else if is_aimed || call.method == "GET" {
            check(call, "another user", call.by(&bob), &is_shut_out);
        }
        if call.needs_password() {
            check(
                call,
                "a token",
                call.by(&scoped(&alice, &SCOPES)),
                &is_refused("password_sign_in_required"),
            );
            check(call, "an app", call.by(&editor), &is_refused("password_sign_in_required"));
        } else if let Some(scope) = call.scope() {
            let others: Vec<_> = SCOPES.into_iter().filter(|other| *other != scope).collect();
            check(call, "a token without the scope", call.by(&scoped(&alice, &others)), &|status, body| {
                is_refused("missing_scope")(status, body) || (is_optional && is_shut_out(status, body))
            });
        }
    }
    for call in &mut calls {
        let scopes = [call.scope().unwrap_or(SCOPES[0]), "decks:read", "catalogue:read"];
        let by_password = if call.pattern.contains("/reports") { &admin } else { &alice };
        let owner = if call.needs_password() { by_password.clone() } else { scoped(&alice, &scopes) };
        if call.pattern.ends_with("/password") {
            call.body = call.body.replace("staple upon staple", PASSWORD);
        }
        // It may be refused for what it says or for when it comes, but never for who sent it.
        let is_admitted = |status, _: &str| status < 300 || [409, 422].contains(&status);
        check(call, "the owner", call.by(&owner), &is_admitted);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_read_answers_head_and_no_shared_cache_may_keep_an_answer_to_a_token() {
    let server = Server::start();
    let alice = server.user("alice");
    app::tokens(&server, &[]);
    let belongings = Belongings::of(&alice);
    let document = server.send_to_root("GET", "/openapi.json", b"").expect(200);
    for call in Call::all(&document, &belongings).iter().filter(|call| call.method == "GET") {
        let [get, head] = ["GET", "HEAD"].map(|method| alice.open(method, &call.target, b"").unwrap());
        assert_eq!(head.status(), get.status(), "{}", call.pattern);
        for name in ["content-type", "cache-control"] {
            assert_eq!(head.headers().get(name), get.headers().get(name), "{}", call.pattern);
        }
        let caching = get.headers()["cache-control"].to_str().unwrap();
        assert!(caching.contains("private") || caching.contains("no-store"), "{}: {caching}", call.pattern);
    }
    let head = server.send("HEAD", "/cards", b"");
    assert_eq!(head.header("content-length"), server.get("/cards").bytes.len().to_string());
    // An unlisted deck is private to whoever has its id, with or without a token.
    let unlisted = server.get(&format!("{}/revisions", save_deck(&alice, "unlisted")));
    assert!(unlisted.status == 200 && unlisted.header("cache-control").contains("no-store"));
}

#[test]
fn every_operation_refuses_an_overlong_body_without_reading_it() {
    let server = Server::start();
    let alice = server.user("alice");
    app::tokens(&server, &[]);
    let belongings = Belongings::of(&alice);
    let document = serde_json::from_str(include_str!("../../../openapi/openapi.json")).unwrap();
    let mut calls = Call::all(&document, &belongings);
    calls.retain(|call| call.operation["requestBody"].is_object());
    assert!(calls.len() >= 50);
    for call in calls {
        let status = alice.status_of_declaring(&format!("{} {}", call.method, call.target), 1 << 40);
        // OAuth prescribes its own errors.
        assert_eq!(status, if call.pattern.starts_with("/oauth") { 400 } else { 413 }, "{}", call.pattern);
    }
}
