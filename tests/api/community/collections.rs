//! Recording what one owns, and searching by it.

use serde_json::json;

use super::{cards, publish_tide, save};
use crate::harness::{Client, Server};

const COLLECTION: &str = "/me/collections/tide";

#[test]
fn a_collection_filters_searches_and_shows_what_a_deck_lacks() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    publish_tide(&bob);
    let names = (0..1100).map(|number| format!("Fry {number}"));
    bob.put(
        "/systems/tide/sets/shoal",
        &names.clone().map(|name| json!({"name": name, "type": "unit"})).collect(),
    )
    .expect(201);
    assert_eq!(alice.get(COLLECTION).expect(200), json!({"system": "tide", "sets": [], "cards": {}}));
    alice.put(COLLECTION, &json!({"sets": ["none"], "cards": {}})).problem(422, "unknown_set");
    alice
        .put(COLLECTION, &json!({"sets": [], "cards": {"naval.harbor-sloop": 1}}))
        .problem(422, "unknown_card");
    alice.put(COLLECTION, &json!({"sets": [], "cards": {"tide.eel": 10_000}})).invalid("/cards/tide.eel");
    // A collection has no history, so a part that is left out must not be taken as empty.
    alice.put(COLLECTION, &json!({"sets": ["core"]})).invalid("/cards");
    bob.put("/systems/tide/sets/more", &json!([{"name": "Whale", "type": "unit"}])).expect(201);

    alice.put(COLLECTION, &json!({"sets": ["core"], "cards": {"tide.crab": 1, "tide.ray": 5}})).expect(200);
    let patch = json!({"cards": {"tide.ray": null, "tide.seal": 0, "tide.fry-7": 2}});
    let counts = json!({"tide.crab": 1, "tide.seal": 0, "tide.fry-7": 2});
    assert_eq!(alice.patch(COLLECTION, &patch).expect(200)["cards"], counts);
    let search = |user: &Client, owned| {
        user.query("/cards", &[("system", "tide"), ("q", "type:unit"), ("owned", owned)])
    };
    let owned = ["crab", "eel", "Fry 7", "gull", "kraken", "ray"];
    assert_eq!(search(&alice, "true").each("name"), owned);
    assert_eq!(search(&alice, "false").expect(200)["total"], 1101);
    assert!(search(&bob, "true").items().is_empty() && bob.get("/me/collections").items().is_empty());
    search(&server, "true").problem(401, "unauthenticated");
    let list = json!({"format": "standard", "cards": [], "q": "type:unit", "owned": true});
    assert_eq!(alice.post("/decks/candidates", &list).each("name"), owned);

    let wanted = [("admiral", 1), ("crab", 3), ("eel", 9), ("seal", 2), ("fry-7", 2), ("whale", 1)];
    let deck = server.get(&format!("/decks/{}", save(&bob, &wanted, &json!({})))).expect(200);
    let missing = alice.post(&format!("{COLLECTION}/missing"), &deck).expect(200);
    assert_eq!(
        missing,
        json!({"cards": cards(&[("crab", 2), ("seal", 2), ("whale", 1)]), "has_collection": true})
    );
    let list = json!({"format": "standard", "cards": cards(&[("admiral", 1), ("eel", 1)]), "owned": true});
    assert_eq!(alice.post("/decks/suggestions", &list).each("card"), ["tide.crab", "tide.fry-7"]);

    let import = |mode: &str, file: &str| {
        let report =
            alice.send("POST", &format!("{COLLECTION}/import?mode={mode}"), file.as_bytes()).expect(200);
        (report, alice.get(COLLECTION).expect(200))
    };
    // More cards than a deck can hold.
    let (report, after) = import(
        "update",
        &String::from_iter(names.map(|name| format!("3 {name}\n")).chain(["2 Wahle".into()])),
    );
    assert_eq!((&report["cards"], &report["problems"][0]["suggestions"]), (&json!(1100), &json!(["Whale"])));
    assert_eq!([&after["cards"]["tide.fry-7"], &after["cards"]["tide.crab"]], [3, 1]);
    assert_eq!(
        import("add", "Count,Name,Condition\n2,Crab,Near Mint\n1,Crab,Played").1["cards"]["tide.crab"],
        4
    );
    assert_eq!(import("replace", "1 Nothing").1["cards"]["tide.crab"], 4);
    assert_eq!(
        import("replace", "1 Whale").1,
        json!({"system": "tide", "sets": ["core"], "cards": {"tide.whale": 1}})
    );

    alice.delete(COLLECTION).expect(204);
    alice.delete(COLLECTION).problem(404, "not_found");
    assert_eq!(server.database.count("stored_bytes WHERE user_id = 'alice' AND bytes = 0"), 1);
}
