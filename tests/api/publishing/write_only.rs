//! A token that may write and not read learns nothing private from the answers to its writes.

use serde_json::json;

use super::*;
use crate::harness::Server;

const SECRET: &str = "Hush";

fn with_only(user: &Client, scope: &str) -> Client {
    let created = user.post("/tokens", &json!({"name": "Script", "scopes": [scope]})).expect(201);
    user.with_token(created["token"].as_str().unwrap())
}

#[test]
fn writing_a_private_deck_does_not_read_it() {
    let server = Server::start();
    let alice = server.user("alice");
    let writer = with_only(&alice, "decks:write");
    let deck = save(&alice, json!({"format": "ensign", "cards": [], "description": SECRET}));

    let stale = writer.header("If-Match", "\"7\"").patch(&deck, &json!({}));
    assert!(!stale.problem(412, "stale_revision").to_string().contains(SECRET));
    writer.patch(&deck, &json!({})).expect(204);
    writer.patch(&deck, &json!({"name": "Renamed"})).expect(204);
    assert_eq!(alice.get(&deck).expect(200)["name"], "Renamed");
    writer.send("POST", &format!("{deck}/revisions/1/restore"), b"").expect(204);
    writer.post(&format!("{deck}/fork"), &json!({})).problem(403, "missing_scope");
    writer.patch(&deck, &json!({"visibility": "public"})).problem(403, "missing_scope");
    let replaced = writer.put(&deck, &json!({"name": "Whole", "format": "ensign", "cards": []}));
    assert!(replaced.status < 300 && !replaced.text().contains(SECRET), "{}", replaced.text());
    server.get(&deck).problem(404, "not_found");
}

#[test]
fn writing_private_published_work_does_not_read_it() {
    let server = Server::start();
    let alice = server.user("alice");
    let writer = with_only(&alice, "catalogue:write");
    let private = json!({"visibility": "private", "description": SECRET});
    alice.put("/systems/tidewater", &with(definition(), private.clone())).expect(201);
    upload(&alice, CORE_SET, &many_cards(1, SECRET)).expect(201);
    alice.put("/formats/standard", &with(standard(), private)).expect(201);

    for path in ["/systems/tidewater", CORE_SET, "/formats/standard"] {
        writer.patch(path, &json!({})).expect(204);
    }
    for path in ["/systems/tidewater", "/formats/standard"] {
        writer.patch(path, &json!({"visibility": "public"})).problem(403, "missing_scope");
    }
    let report = upload(&writer, &format!("{CORE_SET}?dry_run=true"), &many_cards(1, "Other"));
    assert!(!report.expect(200).to_string().contains(SECRET));
    let report = upload(&writer, &format!("{CORE_SET}?dry_run=true"), "name,type,cost\nOther,spell,1\n");
    assert!(!report.expect(200).to_string().contains("unit-0"));
    let misfit = writer.patch("/systems/tidewater", &json!({"types": {"unit": null}}));
    assert!(!misfit.problem(422, "invalid_field").to_string().contains("unit-0"));

    let sheet = "id,name,type,rank,attack,defense,movement,arrows\nghost,Ghost,ship,1,1,1,1,n\n";
    upload(&alice, "/systems/naval/sets/secret", sheet).expect(201);
    upload(&writer, "/systems/naval/sets/open?visibility=public", sheet).problem(403, "missing_scope");
}
