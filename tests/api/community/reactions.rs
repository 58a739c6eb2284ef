//! Likes, comments and reports, and what becomes of them with their deck and their user.

use std::sync::Arc;
use std::thread;

use serde_json::{Value, json};

use super::{publish_tide, save, text};
use crate::harness::{Client, Database, PASSWORD, Reply, Server, quarterdeck};

fn comment(user: &Client, deck: &str, words: &str) -> Reply {
    user.post(&format!("{deck}/comments"), &json!({"text": words}))
}

fn report(user: &Client, kind: &str, subject: &str) -> Reply {
    user.post("/reports", &json!({"kind": kind, "subject": subject, "reason": "Spam"}))
}

#[test]
fn likes_and_comments_count_once_outlast_a_backup_and_leave_with_their_user() {
    let server = Server::start();
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| server.user(name));
    publish_tide(&alice);
    let id = save(&alice, &[("crab", 1)], &json!({"visibility": "unlisted"}));
    let deck = format!("/decks/{id}");
    let like = format!("{deck}/like");
    let comments = format!("{deck}/comments");
    let counts = |client: &Client| {
        let deck = client.get(&deck).expect(200);
        ["likes", "comments", "revision"].map(|field| deck[field].as_u64().unwrap())
    };
    thread::scope(|scope| {
        for user in [&bob, &carol, &bob, &carol, &bob] {
            scope.spawn(|| user.send("PUT", &like, b"").expect(204));
        }
    });
    assert_eq!(counts(&server), [2, 0, 1]);
    assert_eq!(bob.get("/decks?liked=true").each("id"), [&*id]);
    assert_eq!([&bob, &alice].map(|user| user.get(&like).expect(200)["liked"] == true), [true, false]);
    for _ in 0..2 {
        carol.delete(&like).expect(204);
    }
    let retrying = bob.header("Idempotency-Key", "once");
    let first = comment(&retrying, &deck, "Try [[Eel]] <b>").expect(201);
    assert_eq!(comment(&retrying, &deck, "Try [[Eel]] <b>").expect(201), first);
    assert_eq!(first["html"], "<p>Try <a href=\"/cards/tide.eel\">Eel</a> &lt;b&gt;</p>\n");
    let carols = ["One", "Two", "Three"]
        .map(|words| format!("{comments}/{}", text(&comment(&carol, &deck, words).expect(201), "id")));
    comment(&bob, &deck, " \n").invalid("/text");
    comment(&bob, &deck, &"a".repeat(4001)).invalid("/text");
    let page = server.get(&format!("{comments}?limit=3")).expect(200);
    assert_eq!((&page["items"][0], &page["total"]), (&first, &json!(4)));
    assert_eq!(server.query(&comments, &[("cursor", text(&page, "next_cursor"))]).items().len(), 1);

    bob.delete(&carols[0]).problem(403, "forbidden");
    alice.delete(&carols[0]).expect(204);
    bob.patch(&comments, &json!({"closed": true})).problem(403, "forbidden");
    alice.patch(&comments, &json!({"closed": true})).expect(204);
    comment(&bob, &deck, "More").problem(409, "comments_closed");
    let mut whole = alice.get(&deck).expect(200);
    whole["visibility"] = "private".into();
    alice.put(&deck, &whole).expect(200);
    assert!(bob.get("/decks?liked=true").items().is_empty());
    for refused in [
        bob.get(&comments),
        comment(&bob, &deck, "Hello?"),
        carol.send("PUT", &like, b""),
        carol.delete(&like),
    ] {
        refused.problem(404, "not_found");
    }
    alice.send("PUT", &like, b"").problem(409, "deck_private");
    carol.delete(&carols[1]).expect(204);
    let shared = alice.patch(&deck, &json!({"visibility": "public"})).expect(200);
    assert_eq!((counts(&server), &shared["comments_closed"]), ([1, 2, 3], &json!(true)));
    assert_eq!(carol.post(&format!("{deck}/fork"), &json!({})).expect(201)["likes"], 0);

    report(&bob, "deck", &id).expect(201);
    report(&carol, "comment", text(&first, "id")).expect(201);
    let collection =
        bob.put("/me/collections/tide", &json!({"sets": [], "cards": {"tide.eel": 2}})).expect(200);
    let restored = Arc::new(Database::new());
    let file = restored.folder().join("backup");
    for (database, command) in [(&server.database, "backup"), (&restored, "restore")] {
        assert!(
            quarterdeck()
                .env("DATABASE_URL", &database.url)
                .arg(command)
                .arg(&file)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let server = Server::on(&restored, &[]);
    let [alice, bob] = [alice, bob].map(|user| user.at(&server));
    let export = bob.get("/me/export").expect(200);
    assert_eq!([&export["likes"][0]["deck"], &export["reports"][0]["subject"]], [&json!(id); 2]);
    assert_eq!((&export["comments"][0]["text"], &export["collections"][0]), (&first["text"], &collection));

    bob.json("DELETE", "/me", &json!({"password": PASSWORD})).expect(204);
    assert_eq!(counts(&server), [0, 1, 3]);
    assert_eq!(server.get(&comments).each("text"), ["Three"]);
    assert_eq!(["deck_likes", "reports", "collections"].map(|table| restored.count(table)), [0; 3]);
    server.assert_whole();
    alice.delete(&deck).expect(204);
    assert_eq!(restored.count("deck_comments"), 0);

    let flood = (0..60)
        .map(|_| comment(&alice, "/decks/ensign-iron-wall", "Again"))
        .find(|reply| reply.status != 201);
    flood.unwrap().problem(429, "rate_limited");
}

#[test]
fn anyone_reports_what_they_can_see_and_an_admin_takes_it_down() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    let admin = server.promoted_user("admin");
    publish_tide(&alice);
    let deck = save(&alice, &[("crab", 1)], &json!({"name": "Buy now", "description": "Cheap pills"}));
    let hidden = save(&alice, &[], &json!({"visibility": "private"}));
    let rude = comment(&bob, "/decks/ensign-iron-wall", "Rude").expect(201);
    let ghost = json!([{"name": "Ghost", "type": "unit"}]);
    bob.put("/systems/tide/sets/haunt?visibility=public", &ghost).expect(201);
    bob.put("/systems/tide/sets/secret", &json!([{"name": "Secret", "type": "unit"}])).expect(201);
    for (kind, subject) in [("deck", &*hidden), ("card", "tide.bob~secret"), ("comment", "none")] {
        report(&server, kind, subject).problem(404, "not_found");
    }
    for reporter in [&bob, &bob, &server] {
        report(reporter, "deck", &deck).expect(201);
    }
    alice.patch(&format!("/decks/{deck}"), &json!({"description": "Innocent"})).expect(200);
    let open = admin.get("/reports").items();
    assert_eq!(open.len(), 2, "a user's second report replaces the first");
    assert!(open.iter().all(|report| report["excerpt"] == "Cheap pills" && report["author"] == "alice"));
    bob.get("/reports").problem(403, "forbidden");

    let resolve = |user: &Client, report: &Value, status: &str| {
        user.patch(&format!("/reports/{}", text(report, "id")), &json!({"status": status}))
    };
    resolve(&bob, &open[0], "taken_down").problem(404, "not_found");
    resolve(&admin, &open[0], "dismissed").expect(200);
    assert_eq!(admin.get("/reports?status=dismissed").items().len(), 2);
    server.get(&format!("/decks/{deck}")).expect(200);
    resolve(&admin, &open[0], "taken_down").expect(200);
    resolve(&admin, &open[0], "dismissed").problem(409, "already_taken_down");
    alice.patch(&format!("/decks/{deck}"), &json!({"visibility": "public"})).problem(403, "taken_down");

    for (kind, subject) in [("comment", text(&rude, "id")), ("card", "tide.bob~ghost")] {
        resolve(&admin, &report(&alice, kind, subject).expect(201), "taken_down").expect(200);
    }
    assert!(server.get("/decks/ensign-iron-wall/comments").items().is_empty());
    server.get("/cards/tide.bob~ghost").problem(404, "not_found");
    server.get("/cards/tide.crab").expect(200);
    let built_in = report(&alice, "card", "naval.harbor-sloop").expect(201);
    resolve(&admin, &built_in, "taken_down").problem(403, "forbidden");
    assert_eq!(admin.get("/reports").each("id"), [text(&built_in, "id")]);

    let flood = (0..30).map(|_| report(&bob, "deck", "ensign-iron-wall")).find(|reply| reply.status != 201);
    flood.unwrap().problem(429, "rate_limited");
    server.assert_whole();
}
