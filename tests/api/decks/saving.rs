use std::thread;

use serde_json::{Value, json};

use super::{BRIG, SLOOP, STARTER, codes, copies, save};
use crate::harness::Server;

#[test]
fn a_deck_is_created_read_replaced_patched_and_deleted() {
    let server = Server::start();
    let alice = server.user("alice");
    let cards = [copies(SLOOP, 2), copies(BRIG, 1), copies(SLOOP, 2)];
    let body = json!({"name": "Sloops & <b>", "format": "ensign", "cards": cards, "description": "Fast.", "tags": ["swarm"]});
    let created = alice.post("/decks", &body);
    let mut deck = created.expect(201);
    let path = created.header("location").strip_prefix("/api/v1").unwrap();
    assert_eq!(
        (created.header("etag"), &deck["visibility"], &deck["author"]),
        ("\"1\"", &json!("private"), &json!("alice"))
    );
    assert_eq!(deck["cards"], json!([copies(SLOOP, 4), copies(BRIG, 1)]));
    assert_eq!(codes(&deck["verdict"]), ["deck_size", "star_count", "flagship_count", "copy_limit"]);
    assert_eq!(alice.header("If-None-Match", "\"1\"").get(path).expect(200), deck);

    deck["name"] = json!("Sent back whole");
    assert_eq!(alice.put(path, &deck).expect(200)["revision"], 2);
    let replaced = alice.put(path, &json!({"name": "Bare", "format": "captain", "cards": []})).expect(200);
    assert_eq!((&replaced["description"], &replaced["tags"]), (&json!("Fast."), &json!(["swarm"])));
    assert_eq!(replaced["verdict"]["format"], "captain");

    let patch = alice.header("Content-Type", "application/merge-patch+json");
    let patched =
        patch.send("PATCH", path, br#"{"description": null, "visibility": "unlisted"}"#).expect(200);
    assert_eq!(
        (&patched["name"], &patched["description"], &patched["revision"]),
        (&json!("Bare"), &json!(""), &json!(4))
    );
    alice.patch(path, &json!({"name": null})).invalid("/name");

    alice.delete(path).expect(204);
    alice.get(path).problem(404, "not_found");
    alice.delete(path).problem(404, "not_found");
}

#[test]
fn a_failed_save_leaves_the_deck_as_it_was() {
    let server = Server::start();
    let alice = server.user("alice");
    let path = save(&alice, &json!({}));
    let before = alice.get(&path).expect(200);

    let unknown = alice.patch(&path, &json!({"cards": [copies(BRIG, 1), copies("naval.kraken", 1)]}));
    assert_eq!(unknown.problem(422, "unknown_card")["errors"][0]["pointer"], "/cards/1/card");
    alice.patch(&path, &json!({"format": "modern"})).problem(422, "unknown_format");
    alice.patch(&path, &json!({"format": "space-fleet"})).problem(422, "unknown_card");
    assert_eq!(alice.get(&path).expect(200), before);
}

#[test]
fn of_two_tabs_saving_one_revision_exactly_one_wins() {
    let server = Server::start();
    let alice = server.user("alice");
    let path = save(&alice, &json!({}));
    let at_first = alice.header("If-Match", "\"1\"");
    let mut statuses = thread::scope(|scope| {
        let tabs = [(); 8].map(|()| scope.spawn(|| at_first.patch(&path, &json!({"name": "Mine"})).status));
        tabs.map(|tab| tab.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 412, 412, 412, 412, 412, 412, 412]);

    at_first.delete(&path).problem(412, "stale_revision");
    alice.header("If-Match", "nonsense").delete(&path).problem(412, "stale_revision");
    alice.header("If-Match", "\"1\", W/\"2\"").patch(&path, &json!({})).expect(200);
    alice.header("If-Match", "*").delete(&path).expect(204);
}

#[test]
fn a_request_sent_again_with_its_idempotency_key_takes_effect_once() {
    let server = Server::start();
    let alice = server.user("alice").header("Idempotency-Key", "k1");
    let bob = server.user("bob").header("Idempotency-Key", "k1");
    let paths = thread::scope(|scope| {
        [(); 6].map(|()| scope.spawn(|| save(&alice, &json!({})))).map(|retry| retry.join().unwrap())
    });
    assert!(paths.iter().all(|path| *path == paths[0]));
    assert_eq!(alice.get("/decks?mine=true").items().len(), 1);

    alice
        .post("/decks", &json!({"name": "Other", "format": "ensign", "cards": []}))
        .problem(422, "idempotency_key_reused");
    assert_ne!(save(&bob, &json!({})), paths[0]);
    let fork =
        || alice.header("Idempotency-Key", "k2").send("POST", &format!("{STARTER}/fork"), b"").expect(201);
    assert_eq!(fork(), fork());

    server.database.execute("UPDATE idempotency_keys SET created_at = created_at - 86400001");
    assert_ne!(save(&alice, &json!({})), paths[0]);
}

#[test]
fn each_built_in_format_has_three_legal_starter_decks_that_nobody_can_change() {
    let server = Server::start();
    for format in ["ensign", "commander", "captain", "space-fleet"] {
        let starters = server.get(&format!("/decks?starter=true&format={format}")).items();
        let is_sound =
            |deck: &Value| deck["verdict"]["legal"] == true && deck["verdict"]["warnings"] == json!([]);
        assert!(starters.len() >= 3 && starters.iter().all(is_sound), "{format}: {starters:?}");
    }
    server.user("alice").delete(STARTER).problem(403, "forbidden");
}

#[test]
fn an_import_and_a_nameless_json_export_can_be_saved_as_they_are() {
    let server = Server::start();
    let alice = server.user("alice");
    let cards = json!([{"card": "naval.harbor-sloop", "count": 3}]);
    let exported =
        alice.post("/decks/export?as=json", &json!({"format": "ensign", "cards": cards})).expect(200);
    let imported = alice.post("/decks/import?format=ensign", &exported).expect(200);
    for body in [exported, imported] {
        let saved = alice.post("/decks", &body).expect(201);
        assert_eq!((&saved["name"], &saved["cards"]), (&json!("Untitled deck"), &cards));
    }
}

#[test]
fn a_repeated_tag_is_kept_once() {
    let server = Server::start();
    let body = json!({"name": "Tagged", "format": "ensign", "cards": [], "tags": ["Café", "swarm", "cafe"]});
    assert_eq!(server.user("alice").post("/decks", &body).expect(201)["tags"], json!(["Café", "swarm"]));
}
