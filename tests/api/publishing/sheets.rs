//! A designer's own sheet, from the proposal of a system to renamed cards.

use serde_json::json;

use super::*;
use crate::harness::Server;

const SHEET: &str = "Title,Est. Value,Effect,Notes\nOar,1,Row.,too cheap?\nMast,2,Sail.,\nKeel,2,Sail.,\n";
const SET: &str = "/systems/oars/sets/core";

fn inspect(user: &Client, query: &str, sheet: &str) -> Reply {
    user.header("Content-Type", "application/octet-stream").send(
        "POST",
        &format!("/sheets/inspect{query}"),
        sheet.as_bytes(),
    )
}

/// Publishes [`SHEET`] as it is proposed, with a format that has no rules.
fn publish_oars(designer: &Client) {
    let found = inspect(designer, "?name=Oars", SHEET).expect(200);
    assert_eq!(found["cards"], 3);
    designer.get("/systems/oars").problem(404, "not_found");
    designer.put("/systems/oars", &found["system"]).expect(201);
    assert_eq!(upload(designer, SET, SHEET).expect(201)["warnings"], json!([]));
    designer.put("/formats/oars", &json!({"system": "oars", "name": "Open"})).expect(201);
}

#[test]
fn a_sheet_is_inspected_published_and_given_new_columns() {
    let server = Server::start();
    let alice = server.user("alice");
    inspect(&server, "", SHEET).expect(401);
    inspect(&alice, "", "").problem(422, "invalid_sheet");
    publish_oars(&alice);
    assert_eq!(search(&alice, "oars", "est_value<2 text:row"), ["oars.oar"]);
    inspect(&server.user("bob"), "?system=oars", SHEET).problem(404, "not_found");

    let wider = SHEET.replace("Notes", "Notes,Weight");
    let report = upload(&alice, SET, &wider).expect(200);
    assert_eq!((&report["skipped_columns"], &report["unchanged"]), (&json!(["Weight"]), &json!(3)));
    let columns = &inspect(&alice, "?system=oars", &wider).expect(200)["columns"];
    assert_eq!((&columns[2]["known_as"], &columns[4]["known_as"]), (&json!("text"), &json!(null)));

    let misspelt = SHEET.replace("Est. Value", "Est. Valeu");
    assert_says(&upload(&alice, SET, &misspelt).problem(422, "invalid_sheet"), "Did you mean `est_value`?");
    let mapped = |column: &str| {
        let query =
            serde_urlencoded::to_string([("columns", json!({"Est. Valeu": column}).to_string())]).unwrap();
        upload(&alice, &format!("{SET}?{query}"), &misspelt)
    };
    assert_eq!(mapped("est_value").expect(200)["unchanged"], 3);
    mapped("value").problem(400, "invalid_parameter");

    let layout = |column| json!({"sheet": {"columns": {"Price": column}}});
    alice.patch("/systems/oars", &layout("price")).invalid("/sheet/columns/Price");
    alice
        .patch("/systems/oars", &with(layout("price"), json!({"attributes": {"price": "integer"}})))
        .expect(200);
    let without = alice.patch("/systems/oars", &json!({"attributes": {"price": null}})).expect(200);
    assert_eq!(without.get("sheet"), None);
}

#[test]
fn a_renamed_card_stays_in_decks_and_imports_by_its_former_names() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_oars(&alice);
    let cards = json!([{"card": "oars.mast", "count": 1}, {"card": "oars.oar", "count": 2}]);
    let deck = save(&alice, json!({"format": "oars", "cards": cards}));

    let report = upload(&alice, SET, &SHEET.replace("Oar", "Sweep")).expect(200);
    assert_eq!((&report["renamed"], &report["withdrawn"]), (&json!(["oars.oar"]), &json!([])));
    assert_eq!(report["cards"][0]["fields"], json!([{"field": "name", "before": "Oar", "after": "Sweep"}]));

    let settled =
        "Title,Est. Value,Effect,Formerly\nPaddle,5,Row.,Sweep\nSpar,2,Sail.,Mast\nHull,2,Sail.,Keel\n";
    assert_eq!(upload(&alice, SET, settled).expect(200)["renamed"].as_array().unwrap().len(), 3);
    assert_eq!(upload(&alice, SET, settled).expect(200)["unchanged"], 3);
    let downloaded = alice.get(&format!("{SET}/sheet")).text();
    assert_eq!(upload(&alice, SET, &downloaded).expect(200)["unchanged"], 3);

    assert_eq!(alice.get(&deck).expect(200)["verdict"]["legal"], true);
    assert_eq!(alice.get("/cards/oars.oar").expect(200)["formerly"], json!(["Oar", "Sweep"]));
    for list in ["1 Mast\n2 Oar", "1 Spar\n1 Sweep\n1 Paddle", "name,count\nMast,1\nOar,2"] {
        let imported = alice.send("POST", "/decks/import?format=oars", list.as_bytes()).expect(200);
        assert_eq!((&imported["cards"], &imported["problems"]), (&cards, &json!([])), "{list}");
    }
}
