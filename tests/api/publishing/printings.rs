//! Reprints, release dates, back faces and rulings.

use serde_json::json;

use super::*;
use crate::harness::Server;

const FIRST: &str = "name,type,cost,number,artist,image_url\nOar,unit,1,1,Jo,https://art.example/1.png\n";
const SECOND: &str = "name,type,cost,number,artist,image_url\nOar,unit,1,9,Al,\nMast,unit,2,10,Al,\n";
const GALE_SET: &str = "/systems/tidewater/sets/gale";

fn define(designer: &Client, fields: Value) {
    let attributes = json!({"cost": "integer", "artist": "text"});
    designer
        .put("/systems/tidewater", &with(definition(), json!({"attributes": attributes, "fields": fields})))
        .expect(201);
}

fn oar(user: &Client) -> Value {
    user.get("/cards/tidewater.oar").expect(200)
}

fn artists(card: &Value) -> Vec<Option<&str>> {
    card["printings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|printing| printing["attributes"]["artist"].as_str())
        .collect()
}

#[test]
fn a_reprint_has_its_own_artist_and_picture_and_is_no_erratum() {
    let server = Server::start();
    let alice = server.user("alice");
    define(&alice, json!({"artist": {"per_printing": true}}));
    upload(&alice, CORE_SET, FIRST).expect(201);
    assert_eq!(upload(&alice, GALE_SET, SECOND).expect(201)["revised_reprints"], json!([]));
    let card = oar(&server);
    let printings = json!([
        {"set": "core", "number": "1", "attributes": {"artist": "Jo"}, "image_url": "https://art.example/1.png"},
        {"set": "gale", "number": "9", "attributes": {"artist": "Al"}},
    ]);
    assert_eq!((&card["printings"], &card["attributes"]), (&printings, &json!({"cost": 1})));
    assert_eq!((&card["revision"], &card["image_url"]), (&json!(1), &json!("https://art.example/1.png")));
    assert_eq!(search(&server, "tidewater", "artist:jo"), ["tidewater.oar"]);
    assert_eq!(search(&server, "tidewater", "artist:al"), ["tidewater.mast", "tidewater.oar"]);

    let published = version(&server);
    for (set, sheet) in [(CORE_SET, FIRST), (GALE_SET, SECOND)] {
        upload(&alice, set, sheet).expect(200);
        upload(&alice, set, &server.get(&format!("{set}/sheet")).text()).expect(200);
    }
    assert_eq!(version(&server), published);

    let report = upload(&alice, CORE_SET, &FIRST.replace("Jo", "Joan")).expect(200);
    assert_eq!(report["cards"][0]["fields"], json!([{"field": "artist", "before": "Jo", "after": "Joan"}]));
    assert_eq!(
        (oar(&server)["revision"].as_i64(), artists(&oar(&server))),
        (Some(1), vec![Some("Joan"), Some("Al")])
    );
    alice.patch("/systems/tidewater", &json!({"attributes": {"artist": null}})).invalid("/attributes/artist");
}

#[test]
fn an_attribute_can_come_to_belong_to_printings_and_loses_nothing() {
    let server = Server::start();
    let alice = server.user("alice");
    define(&alice, json!({}));
    upload(&alice, CORE_SET, FIRST).expect(201);
    upload(&alice, GALE_SET, &FIRST.replace(",1,Jo", ",9,Jo")).expect(201);
    alice.patch("/systems/tidewater", &json!({"fields": {"artist": {"per_printing": true}}})).expect(200);
    assert_eq!(
        (artists(&oar(&server)), &oar(&server)["attributes"]),
        (vec![Some("Jo"); 2], &json!({"cost": 1}))
    );
    assert_eq!(upload(&alice, CORE_SET, FIRST).expect(200)["unchanged"], 1);

    upload(&alice, CORE_SET, &FIRST.replace("Jo", "")).expect(200);
    assert_eq!(
        (oar(&server)["revision"].as_i64(), artists(&oar(&server))),
        (Some(1), vec![None, Some("Jo")])
    );
    upload(&alice, CORE_SET, &FIRST.replace("unit,1,1,Jo", "unit,4,1,")).expect(200);
    assert_eq!(
        (oar(&server)["revision"].as_i64(), artists(&oar(&server))),
        (Some(2), vec![None, Some("Jo")])
    );
}

#[test]
fn a_format_can_bar_cards_until_their_first_set_is_released() {
    let server = Server::start();
    let alice = server.user("alice");
    define(&alice, json!({"artist": {"per_printing": true}}));
    upload(&alice, CORE_SET, FIRST).expect(201);
    upload(&alice, GALE_SET, SECOND).expect(201);
    let format =
        |more| with(json!({"system": "tidewater", "name": "A format", "visibility": "public"}), more);
    alice.put("/formats/preview", &format(json!({}))).expect(201);
    alice.put("/formats/released", &format(json!({"released_only": true}))).expect(201);
    alice.put("/formats/standard", &format(json!({"extends": "released"}))).expect(201);
    let both = json!({"format": "standard", "cards": [{"card": "tidewater.oar", "count": 1}, {"card": "tidewater.mast", "count": 1}]});
    save(&alice, both.clone());

    let undated = version(&server);
    let rehearsal =
        upload(&alice, &format!("{GALE_SET}?released_on=2999-03-01&dry_run=true"), SECOND).expect(200);
    assert_eq!(rehearsal["decks_made_illegal"], 1);
    for bad in ["1 March", "2999-02-30", "27-03-01"] {
        alice.patch(GALE_SET, &json!({"released_on": bad})).invalid("/released_on");
    }
    assert_eq!(
        alice.patch(GALE_SET, &json!({"released_on": "2999-03-01"})).expect(200)["released_on"],
        "2999-03-01"
    );
    upload(&alice, GALE_SET, SECOND).expect(200);

    let verdict = server.post("/decks/validate", &both).expect(200);
    assert_eq!(
        (codes(&verdict), &verdict["legal_in"]),
        (vec!["not_in_pool".to_owned()], &json!(["preview"]))
    );
    assert_eq!(verdict["violations"][0]["message"], "Mast: it is not released until 2999-03-01.");
    assert_eq!(search(&server, "tidewater", "legal:standard"), ["tidewater.oar"]);
    let empty = json!({"format": "standard", "cards": []});
    assert_eq!(server.post("/decks/candidates", &empty).each("id"), ["tidewater.oar"]);
    let mast = server.get("/cards/tidewater.mast").expect(200);
    assert_eq!((&mast["spoiler"], oar(&server).get("spoiler")), (&json!(true), None));
    let changes = server.get(&format!("/systems/tidewater/changes?since={undated}")).text();
    assert!(changes.contains(r#""spoiler":true"#), "{changes}");

    for released in [json!("2001-01-01"), json!(null)] {
        alice.patch(GALE_SET, &json!({"released_on": released})).expect(200);
        assert_eq!(violations(&server, &both), [""; 0]);
    }
}

#[test]
fn a_deck_chooses_a_printing_and_keeps_it_through_files() {
    let server = Server::start();
    let alice = server.user("alice");
    define(&alice, json!({"artist": {"per_printing": true}}));
    upload(&alice, CORE_SET, FIRST).expect(201);
    upload(&alice, GALE_SET, SECOND).expect(201);
    alice.put("/formats/standard", &json!({"system": "tidewater", "name": "Open"})).expect(201);
    let wrong = json!([{"card": "tidewater.mast", "count": 1, "printing": "core"}]);
    alice
        .post("/decks", &json!({"name": "A deck", "format": "standard", "cards": wrong}))
        .invalid("/cards/0/printing");

    let cards = json!([
        {"card": "tidewater.oar", "count": 1},
        {"card": "tidewater.oar", "count": 2, "printing": "gale"},
        {"card": "tidewater.oar", "count": 3, "printing": "core"},
    ]);
    let deck = save(&alice, json!({"format": "standard", "cards": cards}));
    let export = |kind: &str| alice.get(&format!("{deck}/export?as={kind}")).text();
    assert!(export("arena").contains("1 Oar\n2 Oar (GALE) 9\n3 Oar (CORE) 1"), "{}", export("arena"));
    assert!(export("text").contains("6 Oar"), "{}", export("text"));
    for kind in ["arena", "csv", "forge", "cockatrice", "json"] {
        let imported =
            alice.send("POST", "/decks/import?format=standard", export(kind).as_bytes()).expect(200);
        assert_eq!(imported["cards"], cards, "{kind}");
    }

    alice.delete(GALE_SET).expect(204);
    let saved = alice.patch(&deck, &json!({"name": "Still mine", "cards": cards})).expect(200);
    assert_eq!((&saved["cards"], &saved["verdict"]["legal"]), (&cards, &json!(true)));
}

#[test]
fn a_card_has_a_back_face_and_the_rulings_of_all_its_sheets() {
    let server = Server::start();
    let alice = server.user("alice");
    define(&alice, json!({}));
    alice
        .put("/formats/standard", &json!({"system": "tidewater", "name": "Open", "visibility": "public"}))
        .expect(201);
    let sheet = |rulings: &str| {
        format!(
            "name,type,back_name,back_cost,back_text,rulings\nOar,unit,Storm Gull,3,Soar.,{rulings}\nMast,unit\n"
        )
    };
    upload(&alice, CORE_SET, &sheet("")).expect(201);
    upload(&alice, CORE_SET, &sheet("2027-03-01: It floats.")).expect(200);
    upload(&alice, GALE_SET, &sheet("\"2027-03-01: It floats.\n2026-05-05: It is wood.\"")).expect(201);

    let card = oar(&server);
    assert_eq!(
        card["back"],
        json!({"name": "Storm Gull", "type": "unit", "text": "Soar.", "attributes": {"cost": 3}})
    );
    let rulings =
        json!([{"date": "2026-05-05", "text": "It is wood."}, {"date": "2027-03-01", "text": "It floats."}]);
    assert_eq!((&card["rulings"], &card["revision"]), (&rulings, &json!(1)));
    assert!(alice.get("/me/export").text().contains("It is wood."));

    for query in ["gull", r#"name="storm gull""#, "name=oar", "text:soar"] {
        assert_eq!(search(&server, "tidewater", query), ["tidewater.oar"], "{query}");
    }
    assert_eq!(search(&server, "tidewater", "cost:3"), [""; 0]);
    assert_eq!(server.get("/cards/autocomplete?system=tidewater&q=r").each("id"), ["tidewater.oar"]);
    for name in ["Oar", "storm gull", "Oar // Storm Gull"] {
        assert_eq!(search(&server, "tidewater", name), ["tidewater.oar"], "{name}");
        let found = server.post("/cards/lookup", &json!({"system": "tidewater", "names": [name]}));
        assert_eq!(found.each("id"), ["tidewater.oar"], "{name}");
        let imported =
            server.send("POST", "/decks/import?format=standard", format!("2 {name}").as_bytes()).expect(200);
        assert_eq!(imported["cards"], json!([{"card": "tidewater.oar", "count": 2}]), "{name}");
    }
}

#[test]
fn an_outdated_sheet_does_not_undo_the_erratum_of_another_sets_sheet() {
    let server = Server::start();
    let alice = server.user("alice");
    define(&alice, json!({}));
    let costing = |cost: u8| format!("name,type,cost\nOar,unit,{cost}\n");
    let cost = || oar(&server)["attributes"]["cost"].clone();
    upload(&alice, CORE_SET, &costing(1)).expect(201);
    assert_eq!(
        upload(&alice, GALE_SET, &costing(2)).expect(201)["revised_reprints"],
        json!(["tidewater.oar"])
    );
    for query in ["", "?dry_run=true"] {
        let refusal =
            upload(&alice, &format!("{CORE_SET}{query}"), &costing(1)).problem(422, "sheets_disagree");
        assert_says(&refusal, "`core` and `gale` disagree about tidewater.oar");
    }
    assert_eq!(cost(), 2);

    // Either sheet can make a new erratum, and take its own back.
    for next in [3, 1] {
        upload(&alice, CORE_SET, &costing(next)).expect(200);
        assert_eq!(cost(), next);
    }
    upload(&alice, GALE_SET, &costing(2)).problem(422, "sheets_disagree");
    upload(&alice, &format!("{GALE_SET}?allow_reverts=true"), &costing(2)).expect(200);
    assert_eq!(cost(), 2);
}

#[test]
fn rules_and_searches_read_every_printing_that_may_be_seen_and_no_other() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    define(&alice, json!({"artist": {"per_printing": true}, "cost": {"per_printing": true}}));
    upload(&alice, CORE_SET, FIRST).expect(201);
    upload(&alice, GALE_SET, &format!("{SECOND}Idol,relic,,11,Jo,\n")).expect(201);
    let trial = |sets: &[&str], rule: Value, slugs: &[&str]| {
        let definition = json!({"system": "tidewater", "sets": sets, "anchors": {"leader": "type:relic"}, "rules": [rule]});
        let cards: Value =
            slugs.iter().map(|slug| json!({"card": format!("tidewater.{slug}"), "count": 1})).collect();
        json!({"definition": definition, "cards": cards})
    };
    let forbid = |query: &str| json!({"kind": "forbid", "code": "no", "of": query});

    // Only Oar's first printing is by the leader's artist.
    let other_artists = |slugs| trial(&[], forbid("-artist:$leader"), slugs);
    assert!(violations(&server, &other_artists(&["idol", "oar"])).is_empty());
    assert_eq!(violations(&server, &other_artists(&["idol", "mast"])), ["no"]);
    assert_eq!(
        server.post("/decks/stats", &other_artists(&["oar", "mast"])).expect(200)["curve"]["mean"],
        1.5
    );

    let sheet = |values: &str| format!("id,name,type,cost,number,artist\neel,Eel,unit,{values}\n");
    upload(&bob, "/systems/tidewater/sets/open?visibility=public", &sheet("1,1,Bo")).expect(201);
    upload(&bob, "/systems/tidewater/sets/secret", &sheet("7,70,Zed")).expect(201);
    for term in ["artist:zed", "cn>5", "cost:7", "set:bob~secret", "set:bob~secret cn:70"] {
        let query = format!("id:bob~eel {term}");
        assert_eq!([&bob, &alice].map(|user| search(user, "tidewater", &query).len()), [1, 0], "{term}");
        assert!(violations(&alice, &trial(&["bob~open"], forbid(term), &["bob~eel"])).is_empty(), "{term}");
        assert_eq!(violations(&bob, &trial(&["bob~secret"], forbid(term), &["bob~eel"])), ["no"], "{term}");
    }
    let budget = json!({"kind": "sum", "code": "budget", "attribute": "cost", "max": 1});
    assert!(violations(&alice, &trial(&["bob~open"], budget, &["bob~eel"])).is_empty());
    let peek = trial(&["bob~open", "bob~secret"], forbid("artist:zed"), &["bob~eel"]);
    alice.post("/decks/validate", &peek).expect(422);

    let misspelt = with(standard(), json!({"rules": [forbid("set:gail")]}));
    assert_eq!(alice.put("/formats/standard", &misspelt).expect(201)["warnings"][0]["code"], "unknown_set");
}
