//! What a deck keeps for its editor: `meta`, and each entry's printing and category.

use super::*;
use crate::harness::Server;

fn filed(card: &str, count: u32, category: &str) -> Value {
    json!({"card": card, "count": count, "category": category})
}

#[test]
fn meta_printings_and_categories_survive_history_forks_exports_and_repairs() {
    let server = Server::start();
    let alice = server.user("alice");
    let set = &server.get(&format!("/cards/{BRIG}")).expect(200)["printings"][0]["set"];
    // Neither a category that reads as a heading nor card names in `meta` may change the list.
    let cards = json!([
        filed(SLOOP, 2, "Maybeboard"),
        filed(SLOOP, 1, "=Ramp, \"early\""),
        {"card": BRIG, "count": 1, "printing": set},
    ]);
    let meta = json!({"Harbor Sloop": 3, "other": {"view": "grid"}});
    let path = save(&alice, &json!({"cards": cards, "meta": meta}));
    let assert_kept = |deck: &Value| assert_eq!((&deck["cards"], &deck["meta"]), (&cards, &meta));

    assert_kept(&alice.put(&path, &json!({"name": "Again", "format": "ensign", "cards": cards})).expect(200));
    assert_kept(&alice.send("POST", &format!("{path}/fork"), b"").expect(201));
    let exported = alice.get(&format!("{path}/export?as=json")).expect(200);
    assert_kept(&alice.post("/decks/import?format=ensign", &exported).expect(200));
    assert_kept(&alice.post("/decks/export?as=json", &exported).expect(200));
    assert_kept(&alice.get("/me/export").expect(200)["decks"][0]);
    let csv = alice.get(&format!("{path}/export?as=csv")).bytes;
    let imported = alice.send("POST", "/decks/import?format=ensign", &csv).expect(200);
    assert!(sorted(&imported["cards"]).contains(&cards[0].to_string()), "{imported}");
    assert!(sorted(&imported["cards"]).contains(&cards[1].to_string()), "{imported}");
    assert!(alice.get(&format!("{path}/export")).text().contains("3 Harbor Sloop"));

    let repaired = alice.post("/decks/repair", &exported).expect(200);
    assert_eq!(repaired["verdict"]["legal"], true);
    assert_eq!(repaired["cards"][0]["category"], "Maybeboard");
    assert_eq!(&repaired["cards"][2]["printing"], set);

    let patch = json!({"meta": {"Harbor Sloop": null, "other": {"zoom": 2}}, "cards": [copies(SLOOP, 3), copies(BRIG, 1)]});
    assert_eq!(alice.patch(&path, &patch).expect(200)["meta"], json!({"other": {"view": "grid", "zoom": 2}}));
    let diff = alice.get(&format!("{path}/diff")).expect(200);
    assert_eq!((&diff["add"], &diff["remove"]), (&json!([]), &json!([])));
    assert_eq!(alice.patch(&path, &json!({"meta": null})).expect(200)["meta"], json!({}));
    assert_kept(&alice.get(&format!("{path}/revisions/1")).expect(200));
    assert_kept(&alice.send("POST", &format!("{path}/revisions/1/restore"), b"").expect(200));

    let blank = json!({"cards": [filed(SLOOP, 1, " "), copies(SLOOP, 1)]});
    assert_eq!(alice.patch(&path, &blank).expect(200)["cards"], json!([copies(SLOOP, 2)]));
    alice.patch(&path, &json!({"cards": [filed(SLOOP, 1, &"x".repeat(201))]})).invalid("/cards/0/category");
    alice.patch(&path, &json!({"meta": []})).invalid("/meta");
    let half = |key: &str| json!({"meta": {key: "x".repeat(40_000)}});
    alice.patch(&path, &half("first")).expect(200);
    alice.patch(&path, &half("second")).invalid("/meta");
}
