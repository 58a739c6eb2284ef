use serde_json::json;

use super::{BRIG, SLOOP, copies, save};
use crate::harness::Server;

#[test]
fn every_save_is_a_revision_that_can_be_read_compared_and_restored() {
    let server = Server::start();
    let alice = server.user("alice");
    let path = save(&alice, &json!({"name": "First", "cards": [copies(SLOOP, 3)]}));
    alice.patch(&path, &json!({"name": "Second", "cards": [copies(SLOOP, 1), copies(BRIG, 2)]})).expect(200);
    alice
        .patch(&path, &json!({"name": "Third", "cards": [copies(BRIG, 3)], "visibility": "public"}))
        .expect(200);

    let newest = alice.get(&format!("{path}/revisions?limit=2"));
    assert_eq!(newest.each("name"), ["Third", "Second"]);
    let cursor = newest.expect(200)["next_cursor"].as_str().unwrap().to_owned();
    assert_eq!(alice.get(&format!("{path}/revisions?cursor={cursor}")).each("name"), ["First"]);
    alice.get(&format!("{path}/revisions/4")).problem(404, "not_found");

    let changes = |query: &str| {
        let diff = alice.get(&format!("{path}/diff{query}")).expect(200);
        json!([diff["add"], diff["remove"]])
    };
    assert_eq!(changes(""), json!([[copies(BRIG, 1)], [copies(SLOOP, 1)]]));
    assert_eq!(changes("?from=1&to=2"), json!([[copies(BRIG, 2)], [copies(SLOOP, 2)]]));
    assert_eq!(changes("?to=1"), json!([[copies(SLOOP, 3)], []]));
    let other = save(&alice, &json!({}));
    assert_eq!(
        changes(&format!("?against={}", &other["/decks/".len()..])),
        json!([[copies(BRIG, 3)], [copies(SLOOP, 1)]])
    );

    let restore = format!("{path}/revisions/1/restore");
    alice.header("If-Match", "\"2\"").send("POST", &restore, b"").problem(412, "stale_revision");
    let restored = alice.send("POST", &restore, b"").expect(200);
    assert_eq!(
        (&restored["revision"], &restored["name"], &restored["visibility"]),
        (&json!(4), &json!("First"), &json!("public"))
    );
    assert_eq!(restored["cards"], json!([copies(SLOOP, 3)]));
}

#[test]
fn others_see_only_the_revisions_saved_while_the_deck_was_shared() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let path = save(&alice, &json!({"name": "Secret", "cards": [copies(BRIG, 3)]}));
    alice
        .patch(&path, &json!({"name": "Shown", "cards": [copies(SLOOP, 1)], "visibility": "public"}))
        .expect(200);

    assert_eq!(bob.get(&format!("{path}/revisions")).each("name"), ["Shown"]);
    bob.get(&format!("{path}/revisions/1")).problem(404, "not_found");
    bob.get(&format!("{path}/diff?from=1")).problem(404, "not_found");
    bob.post(&format!("{path}/fork"), &json!({"revision": 1})).problem(404, "not_found");
    assert!(!bob.get(&format!("{path}/diff")).text().contains(BRIG));

    alice.patch(&path, &json!({"visibility": "private"})).expect(200);
    bob.get(&format!("{path}/revisions/2")).problem(404, "not_found");
}
