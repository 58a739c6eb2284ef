//! From a spreadsheet to enforced deck rules.

use std::fmt::Write;

use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn three_requests_give_a_searchable_catalogue_with_enforced_rules() {
    let server = Server::start();
    let alice = server.user("alice");
    let report = publish_tidewater(&alice);
    assert_eq!((report["added"].as_array().unwrap().len(), &report["unchanged"]), (8, &json!(0)));

    let kraken = server.get("/cards/tidewater.kraken").expect(200);
    assert_eq!(kraken["text"], "Sink a unit.\nThen \"sink\" another.");
    assert_eq!(
        kraken["attributes"],
        json!({"cost": 8, "faction": "deep", "traits": ["beast"], "unique": true, "limit": 1})
    );
    assert_eq!(kraken["legal_in"], json!(["standard"]));
    assert_eq!(search(&server, "tidewater", "traits:beast cost<=2"), ["tidewater.sprat-shoal"]);
    for query in ["cost:X", "deja vu, mk. ii (\"again!\")"] {
        assert_eq!(search(&server, "tidewater", query), ["tidewater.deja-vu-mk-ii-again"]);
    }

    let promos = json!([
        {"name": "Pearl", "type": "relic", "number": "P1", "cost": 1, "faction": "basic"},
        {"name": "Lamp", "type": "relic", "number": "P2"},
    ]);
    let reprinted = alice.put("/systems/tidewater/sets/promos?name=Promos%202027", &promos);
    assert_eq!(reprinted.header("location"), "/api/v1/systems/tidewater/sets/promos");
    assert_eq!(reprinted.expect(201)["revised_reprints"], json!([]));
    let pearl = server.get("/cards/tidewater.pearl").expect(200);
    assert_eq!(
        pearl["printings"],
        json!([{"set": "core", "number": "8"}, {"set": "promos", "number": "P1"}])
    );
    assert_eq!(pearl["revision"], 1);
    assert_eq!(server.get("/systems/tidewater/sets").each("name"), ["core", "Promos 2027"]);

    let cases: [(&[_], &[&str]); 6] = [
        (&[("sprat-shoal", 9), ("kraken", 1), ("deja-vu-mk-ii-again", 3), ("pearl", 5)], &[]),
        (&[("kraken", 2)], &["copy_limit"]),
        (&[("ysolde-young", 2), ("ysolde-drowned", 2)], &["copy_limit"]),
        (&[("pearl", 4)], &["relic_count"]),
        (&[("kraken", 1), ("ysolde-drowned", 3), ("sprat-shoal", 8)], &["budget"]),
        (&[("tide-pool", 21)], &["deck_size"]),
    ];
    for (cards, expected) in cases {
        assert_eq!(violations(&server, &list(cards)), expected, "{cards:?}");
    }
    let server = server.restart();
    assert_eq!(server.get("/cards/tidewater.kraken").expect(200), kraken);
}

#[test]
fn sending_again_what_is_there_changes_nothing() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    alice.patch(CORE_SET, &json!({"name": "Core / \"Set\"", "description": "The first."})).expect(200);
    let before = version(&server);

    let mut rows = server.get(&format!("{CORE_SET}/sheet?as=json")).expect(200);
    rows.as_array_mut().unwrap().reverse();
    let download = server.get(&format!("{CORE_SET}/sheet"));
    assert!(download.header("content-disposition").contains("core-set.csv"));
    for sheet in [CORE, &download.text(), &rows.to_string()] {
        assert_eq!(upload(&alice, CORE_SET, sheet).expect(200)["unchanged"], 8);
    }
    for path in ["/systems/tidewater", "/formats/standard"] {
        let read = server.get(path).expect(200);
        for saved in [alice.put(path, &read).expect(200), alice.patch(path, &read).expect(200)] {
            // The answer to a save has a few more fields, and can be sent back too.
            assert_eq!(with(saved.clone(), read.clone()), saved);
            assert_eq!(alice.put(path, &saved).expect(200), saved);
        }
    }
    let set = server.get(CORE_SET).expect(200);
    assert_eq!((&set["description"], &set["card_count"]), (&json!("The first."), &json!(8)));
    assert_eq!(alice.patch(CORE_SET, &set).expect(200), set);
    let zones = &definition()["zones"];
    let types = &definition()["types"];
    alice
        .put("/systems/tidewater", &json!({"name": "Tidewater", "zones": zones, "types": types}))
        .expect(200);
    alice.put("/formats/standard", &json!({"system": "tidewater", "name": "Standard"})).expect(200);
    assert_eq!(version(&server), before);
}

#[test]
fn a_sheet_of_thirty_thousand_cards_is_published() {
    let server = Server::start();
    let alice = server.user("alice");
    alice.put("/systems/tidewater", &definition()).expect(201);
    let mut sheet = "name,type,cost\n".to_owned();
    (0..30_000).for_each(|number| writeln!(sheet, "Drifter {number},unit,{}", number % 10).unwrap());
    assert_eq!(upload(&alice, CORE_SET, &sheet).expect(201)["added"].as_array().unwrap().len(), 30_000);
    assert_eq!(server.get("/cards?system=tidewater&q=cost:7").expect(200)["total"], 3000);
    let completed = server.get("/cards/autocomplete?system=tidewater&q=dirfter%2029999").each("name");
    assert_eq!(completed[0], "Drifter 29999");
}

#[test]
fn uploads_that_race_on_two_nodes_all_arrive() {
    let first = Server::start();
    let second = Server::on(&first.database, &[]);
    let alice = first.user("alice");
    publish_tidewater(&alice);
    std::thread::scope(|scope| {
        for (number, node) in [&first, &second].repeat(3).into_iter().enumerate() {
            let alice = alice.at(node);
            let path = format!("/systems/tidewater/sets/pack-{number}");
            scope.spawn(move || {
                upload(&alice, &path, &format!("name,type\nBuoy {number},unit\n")).expect(201)
            });
        }
    });
    assert_eq!(second.get("/systems/tidewater/changes?since=3").items().len(), 6);
}

#[test]
fn a_workbook_is_known_by_its_bytes() {
    let server = Server::start();
    let alice = server.user("alice");
    let types = json!({"types": {"unit": "main", "support_craft": "main"}});
    alice.put("/systems/tidewater", &with(definition(), types)).expect(201);
    let workbook = include_bytes!("../../../crates/files/tests/fixtures/cards.xlsx");
    let report = alice.header("Content-Type", "text/csv").send("PUT", CORE_SET, workbook).expect(201);
    assert_eq!(report["added"], json!(["tidewater.ace-pilot", "tidewater.cafe"]));
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("`Notes`"));
}
