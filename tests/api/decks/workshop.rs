use serde_json::{Value, json};

use super::{BRIG, SLOOP, STARTER, codes, copies, save, sorted};
use crate::harness::Server;

#[test]
fn a_verdict_needs_no_account_and_gives_every_violation_at_once() {
    let server = Server::start();
    let starter = server.get(STARTER).expect(200);
    let legal = server.post("/decks/validate", &starter).expect(200);
    assert_eq!(
        (&legal["legal"], &legal["legal_in"]),
        (&json!(true), &json!(["ensign", "commander", "captain"]))
    );

    let misplaced = json!({"card": BRIG, "count": 1, "zone": "stars"});
    let cards = [
        copies(SLOOP, 2),
        copies(SLOOP, 2),
        copies("naval.kraken", 1),
        copies("naval.naval-arsenal", 1),
        misplaced,
    ];
    let verdict = server.post("/decks/validate", &json!({"format": "commander", "cards": cards})).expect(200);
    assert_eq!(
        codes(&verdict),
        ["unknown_card", "wrong_zone", "deck_size", "star_count", "flagship_count", "copy_limit", "tier"]
    );
    assert_eq!(
        verdict["violations"][5],
        json!({
            "code": "copy_limit", "message": "Harbor Sloop: 4 copies, at most 3 allowed.", "cards": [SLOOP],
            "actual": 4, "max": 3, "rule": {"format": "commander", "pointer": "/rules/3"},
        })
    );
    server.post("/decks/validate", &json!({"format": "modern", "cards": []})).problem(422, "unknown_format");
    server
        .post("/decks/validate", &json!({"format": "ensign", "cards": [], "as_of": "soon"}))
        .invalid("/as_of");
}

#[test]
fn repair_makes_the_fewest_changes_and_stats_give_exact_odds() {
    let server = Server::start();
    let list = json!({"format": "ensign", "cards": [copies(SLOOP, 4)]});
    let repair = server.post("/decks/repair", &list).expect(200);
    let added: u64 =
        repair["add"].as_array().unwrap().iter().map(|entry| entry["count"].as_u64().unwrap()).sum();
    // One sloop too many; then 37 cards to reach 40, and five stars.
    assert_eq!((&repair["remove"], added), (&json!([copies(SLOOP, 1)]), 42));
    assert_eq!((&repair["minimal"], &repair["verdict"]["legal"]), (&json!(true), &json!(true)));

    let repaired = json!({"format": "ensign", "cards": repair["cards"]});
    let stats = server.post("/decks/stats?turn=5&query=type:flagship", &repaired).expect(200);
    // By turn 5 a player has seen 10 of 40 cards.
    assert!((stats["odds"]["query"]["by_turn"][4].as_f64().unwrap() - 0.25).abs() < 1e-12, "{stats}");
    server.post("/decks/stats?query=tpye:ship", &repaired).problem(400, "invalid_parameter");
}

#[test]
fn every_export_imports_as_the_same_deck_under_an_awkward_name() {
    let server = Server::start();
    let alice = server.user("alice");
    let starter = server.get("/decks/captain-home-fleet").expect(200);
    let name = "=R&D / \"Café\" <1>";
    let path = save(&alice, &json!({"name": name, "format": "captain", "cards": starter["cards"]}));
    for kind in ["text", "json", "csv", "code", "cockatrice"] {
        let file = alice.get(&format!("{path}/export?as={kind}"));
        assert!(
            file.header("content-disposition").starts_with("attachment; filename=\"r-d-cafe-1."),
            "{file:?}"
        );
        let imported = server.send("POST", "/decks/import?format=captain", &file.bytes).expect(200);
        assert_eq!(
            (sorted(&imported["cards"]), &imported["problems"]),
            (sorted(&starter["cards"]), &json!([])),
            "{kind}"
        );
        let unsaved = server.post(&format!("/decks/export?as={kind}"), &alice.get(&path).expect(200));
        assert_eq!(unsaved.text(), file.text());
    }
    let tabletop: Value = alice.get(&format!("{path}/export?as=tts")).expect(200);
    assert!(tabletop["ObjectStates"].to_string().contains(&format!("{}/api/v1/cards/naval.", server.url)));
    alice.get(&format!("{path}/export?as=pdf")).problem(400, "invalid_parameter");
}

#[test]
fn an_import_reports_each_line_that_it_does_not_understand() {
    let server = Server::start();
    let import = |file: &[u8]| server.send("POST", "/decks/import?format=ensign", file);
    let imported = import("• 2× harbor sloop\r\n3 Gun Brgi\r\n".as_bytes()).expect(200);
    assert_eq!(imported["cards"], json!([copies(SLOOP, 2)]));
    assert_eq!(
        (&imported["problems"][0]["line"], &imported["problems"][0]["suggestions"][0]),
        (&json!(2), &json!("Gun Brig"))
    );
    import("1 Harbor Sloop\n".repeat(100_000).as_bytes()).problem(413, "body_too_large");
    server.send("POST", "/decks/import", b"1 Harbor Sloop").problem(400, "invalid_parameter");
}
