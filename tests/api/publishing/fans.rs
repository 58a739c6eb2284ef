//! Sets and formats in someone else's system.

use serde_json::json;

use super::*;
use crate::harness::Server;

const REEF: &str = "/systems/naval/sets/alice~reef";
const KRAKEN: &str = "naval.alice~kraken";

fn ship(name: &str) -> Value {
    json!({
        "name": name, "type": "ship", "rank": 1, "movement": 1, "attack": 4, "defense": 4, "arrows": ["n"],
        "effects": [{"kind": "trigger", "when": "arrival", "steps": [{"kind": "draw", "who": "you", "cards": 1}]}],
    })
}

fn reef_format(visibility: &str) -> Value {
    json!({"system": "naval", "name": "Reef", "extends": "ensign", "sets": ["reef"], "visibility": visibility})
}

/// A starter deck and a fan card.
fn with_kraken(user: &Client, format: &str) -> Value {
    let mut cards = user.get("/decks/ensign-iron-wall").expect(200)["cards"].take();
    cards.as_array_mut().unwrap().push(json!({"card": KRAKEN, "count": 1}));
    json!({"format": format, "cards": cards})
}

#[test]
fn fan_cards_play_only_in_formats_that_name_them() {
    let server = Server::start();
    let alice = server.user("alice");
    let unknown_effect = with(ship("Kraken"), json!({"effects": [{"kind": "win_at_once"}]}));
    let problem = alice.put(REEF, &json!([unknown_effect])).problem(422, "invalid_sheet");
    assert_eq!(problem["cells"][0]["column"], "effects");

    let uploaded = alice
        .put("/systems/naval/sets/reef?visibility=public", &json!([ship("Kraken"), ship("Harbor Sloop")]));
    assert_eq!(uploaded.header("location"), format!("/api/v1{REEF}"));
    assert_eq!(uploaded.expect(201)["added"], json!(["naval.alice~harbor-sloop", KRAKEN]));
    let card = server.get(&format!("/cards/{KRAKEN}")).expect(200);
    assert!(card["text"].as_str().unwrap().to_lowercase().contains("draw"), "{card}");
    assert_eq!((&card["effects"], &card["legal_in"]), (&ship("")["effects"], &json!([])));
    let sheet = server.get(&format!("{REEF}/sheet")).text();
    let again = upload(&alice, REEF, &sheet).expect(200);
    assert_eq!((&again["unchanged"], &again["visibility"]), (&json!(2), &json!("public")));

    let format = alice.put("/formats/reef", &reef_format("public")).expect(201);
    assert_eq!((&format["id"], &format["playable_as"]), (&json!("alice~reef"), &json!("ensign")));
    assert!(violations(&server, &with_kraken(&server, "alice~reef")).is_empty());
    assert_eq!(violations(&server, &with_kraken(&server, "ensign")), ["not_in_pool"]);

    assert_eq!(search(&server, "naval", "set:alice~reef").len(), 2);
    for user in [&*server, &alice] {
        let by_name = user.post("/cards/lookup", &json!({"names": ["Harbor Sloop", "Kraken"]}));
        let imported = user.send("POST", "/decks/import?format=ensign", b"3 Harbor Sloop");
        let paths = [
            "/cards?q=sloop",
            "/cards/autocomplete?q=sloop",
            "/systems/naval/bulk",
            "/systems/naval/changes?limit=500",
        ];
        for reply in paths.map(|path| user.get(path)).into_iter().chain([by_name, imported]) {
            assert!(
                reply.text().contains("naval.harbor-sloop") && !reply.text().contains("alice"),
                "{}",
                reply.text()
            );
        }
    }
}

#[test]
fn fan_work_is_private_at_first_and_what_is_shared_stays_whole() {
    let server = Server::start();
    let alice = server.user("alice");
    let bob = server.user("bob");
    let cards = json!([ship("Kraken")]);
    let public = json!({"visibility": "public"});
    let private = json!({"visibility": "private"});
    assert_eq!(alice.put(REEF, &cards).expect(201)["visibility"], "private");
    for path in
        [REEF, &format!("{REEF}/sheet"), &format!("/cards/{KRAKEN}"), &format!("/cards/{KRAKEN}/image.svg")]
    {
        assert_eq!((alice.get(path).status, bob.get(path).status), (200, 404), "{path}");
    }
    bob.put(REEF, &cards).problem(404, "not_found");
    bob.put("/systems/naval/sets/alice~other", &cards).problem(404, "not_found");
    bob.put("/systems/naval/sets/core", &cards).problem(403, "forbidden");
    bob.put("/formats/ensign", &reef_format("private")).problem(403, "forbidden");
    bob.put("/formats/reef", &with(reef_format("private"), json!({"sets": ["alice~reef"]})))
        .invalid("/sets/0");

    alice.put("/formats/reef", &reef_format("public")).invalid("/sets/0");
    alice.put("/formats/reef", &reef_format("private")).expect(201);
    alice.patch("/formats/reef", &public).invalid("/sets/0");
    alice.patch("/systems/naval/sets/reef", &public).expect(200);
    alice.patch("/formats/reef", &public).expect(200);
    assert_says(&alice.patch(REEF, &private).problem(409, "in_use"), "alice~reef");
    alice.put(&format!("{REEF}?visibility=private"), &cards).problem(409, "in_use");
    bob.put(REEF, &cards).problem(403, "forbidden");

    bob.put("/formats/heir", &json!({"system": "naval", "name": "Heir", "extends": "alice~reef"}))
        .expect(201);
    for refused in [alice.patch("/formats/alice~reef", &private), alice.delete("/formats/alice~reef")] {
        assert!(!refused.problem(409, "in_use").to_string().contains("heir"));
    }
    bob.delete("/formats/heir").expect(204);
    alice.delete("/formats/alice~reef").expect(204);

    let deck = save(&bob, with_kraken(&bob, "ensign"));
    alice.put(REEF, &json!([])).expect(200);
    alice.patch(REEF, &private).problem(409, "in_use");
    alice.delete(REEF).problem(409, "in_use");
    bob.delete(&deck).expect(204);
    alice.delete(REEF).expect(204);
    let stronger = json!([with(ship("Kraken"), json!({"attack": 5}))]);
    alice.put(REEF, &stronger).expect(201);
    assert_eq!(alice.get(&format!("/cards/{KRAKEN}")).expect(200)["revision"], 2);
}

#[test]
fn a_game_with_fan_cards_outlasts_their_withdrawal() {
    let server = Server::start();
    let alice = server.user("alice");
    alice.put(REEF, &json!([ship("Kraken")])).expect(201);
    alice.put("/formats/reef", &reef_format("private")).expect(201);
    let deck = save(&alice, with_kraken(&alice, "alice~reef"));
    let seats = json!([{"deck": deck.strip_prefix("/decks/")}, {"deck": "ensign-wolf-pack"}]);
    let start = |format| alice.post("/games", &json!({"system": "naval", "format": format, "seats": seats}));
    start("ensign").problem(422, "deck_illegal");
    let game = format!("/games/{}", start("alice~reef").expect(201)["id"].as_str().unwrap());
    let view = alice.get(&format!("{game}?seat=0")).expect(200)["view"].take();

    assert_eq!(alice.put(REEF, &json!([])).expect(200)["decks_made_illegal"], 1);
    start("alice~reef").problem(422, "deck_illegal");
    for path in [&deck, "/formats/reef", REEF] {
        alice.delete(path).expect(204);
    }
    let server = server.restart();
    let alice = alice.at(&server);
    let state = alice.get(&format!("{game}?seat=0")).expect(200);
    assert_eq!(state["view"], view);
    let seat = &state["to_act"][0];
    let actions = alice.get(&format!("{game}/actions?seat={seat}")).expect(200);
    let next = json!({"version": actions["version"], "seat": seat, "action": actions["items"][0]});
    alice.post(&format!("{game}/actions"), &next).expect(200);
}
