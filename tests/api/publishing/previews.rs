//! What a designer is told before and after a change.

use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn a_sheet_that_moves_names_between_ids_is_refused_unless_that_is_meant() {
    let server = Server::start();
    let alice = server.user("alice");
    alice.put("/systems/tidewater", &definition()).expect(201);
    upload(&alice, CORE_SET, "id,name,type\n1,Rope,unit\n2,Sail,unit\n").expect(201);
    let name_of_first = || server.get("/cards/tidewater.1").expect(200)["name"].take();

    let row_inserted = "id,name,type\n1,Hull,unit\n2,Rope,unit\n3,Sail,unit\n";
    for path in [CORE_SET, &format!("{CORE_SET}?dry_run=true")] {
        let problem = upload(&alice, path, row_inserted).problem(422, "names_moved");
        assert_says(&problem, "`Rope` and `Sail`");
    }
    upload(&alice, CORE_SET, "id,name,type\n1,Sail,unit\n").problem(422, "names_moved");
    assert_eq!(name_of_first(), "Rope");

    upload(&alice, CORE_SET, "id,name,type\n1,Cable,unit\n2,Sail,unit\n3,Sail,unit\n").expect(200);
    assert_eq!(name_of_first(), "Cable");
    upload(&alice, &format!("{CORE_SET}?allow_moves=true"), row_inserted).expect(200);
    assert_eq!(name_of_first(), "Hull");
}

#[test]
fn an_upload_report_names_the_cards_and_what_changed() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    let sheet = core_without("Pearl").replace("Reef Guard,unit,,2,2,", "Reef Guard,unit,,2,3,")
        + "Eel,unit,,9,1,deep,,,,\n";
    let report = upload(&alice, CORE_SET, &sheet).expect(200);
    let mut cards = report["cards"].as_array().unwrap().clone();
    cards.sort_by_key(|card| card["name"].to_string());
    let cost = json!({"field": "cost", "before": 2, "after": 3});
    assert_eq!(
        cards,
        [
            json!({"id": "tidewater.eel", "name": "Eel", "change": "added", "fields": []}),
            json!({"id": "tidewater.pearl", "name": "Pearl", "change": "withdrawn", "fields": []}),
            json!({"id": "tidewater.reef-guard", "name": "Reef Guard", "change": "changed", "fields": [cost]}),
        ]
    );
}

#[test]
fn a_dry_run_counts_the_decks_that_a_change_would_break_and_stores_nothing() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    publish_tidewater(&alice);
    publish_fan_set(&bob, "eel");
    save(&bob, list(&[("kraken", 1)]));
    save(&bob, with(list(&[("kraken", 1)]), json!({"format": "bob~eel"})));
    save(&bob, list(&[("kraken", 2)]));
    save(&bob, list(&[("reef-guard", 1)]));
    let before = version(&server);

    let ban = json!([{"kind": "forbid", "code": "banned", "of": "name=Kraken"}]);
    let preview =
        alice.put("/formats/standard?dry_run=true", &with(standard(), json!({"rules": ban}))).expect(200);
    assert_eq!((&preview["decks_made_illegal"], &preview["created"]), (&json!(2), &json!(false)));
    assert_eq!(alice.put("/formats/new?dry_run=true", &standard()).expect(200)["created"], true);

    let moved = with(definition(), json!({"types": {"unit": "relics", "spell": "main", "relic": "relics"}}));
    assert_eq!(alice.put("/systems/tidewater?dry_run=true", &moved).expect(200)["decks_made_illegal"], 3);
    assert_eq!(alice.put("/systems/new?dry_run=true", &definition()).expect(200)["created"], true);

    assert_eq!(version(&server), before);
    alice.get("/formats/new").problem(404, "not_found");
    alice.get("/systems/new").problem(404, "not_found");
}

#[test]
fn a_field_lists_its_values_with_the_commonest_first() {
    let server = Server::start();
    publish_tidewater(&server.user("alice"));
    let fields = server.get("/systems/tidewater/fields").items();
    let faction = fields.iter().find(|field| field["name"] == "faction").unwrap();
    let counts = [("coral", 3), ("deep", 3), ("basic", 2)];
    assert_eq!(
        faction["counts"],
        json!(counts.map(|(value, count)| json!({"value": value, "count": count})))
    );
}
