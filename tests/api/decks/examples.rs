//! The formats in `examples/formats`, published with the command line and tried through the API.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::codes;
use crate::harness::{PASSWORD, Server, quarterdeck};

pub(super) const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/formats");

/// An edit of an example's sample deck, the codes that it then breaks, and the fewest changes that mend it.
type Case = (&'static str, &'static [&'static str], u64);

const CASES: [(&str, &[Case]); 7] = [
    (
        "influence",
        &[
            ("+1 novice", &["influence"], 1),
            // A third wall ends the shrine's discount.
            ("+1 toll-chain", &["influence"], 1),
            ("-1 harbor-mayor", &["leader"], 1),
            ("-1 porter", &["deck_size"], 1),
            ("+2 royal-charter", &["copy_limit"], 1),
            // Fifteen cards need five points of goals.
            ("+3 town-crier, +2 net-mender", &["goals"], 1),
        ],
    ),
    (
        "partners",
        &[
            ("-1 crag, +1 oak-bear", &["color_identity"], 2),
            ("-1 crag, +1 cinder-fox", &["singleton"], 2),
            ("-1 ember-twin@commander, -1 frost-twin@commander, +1 storm-queen@commander, +1 crag", &[], 0),
            ("-1 frost-twin@commander, +1 storm-queen@commander", &["partner"], 2),
            ("-1 frost-twin@commander, +1 crag", &["color_identity"], 2),
        ],
    ),
    (
        "inks",
        &[
            ("+1 wax-herald", &["inks"], 1),
            ("+2 sealed-envoy", &["inks"], 2),
            ("+1 blot-imp, +4 dawn-round", &["copy_limit"], 1),
        ],
    ),
    (
        "lists",
        &[
            ("+1 hour-key", &["restricted"], 1),
            ("+1 deep-purse", &[], 0),
            ("+2 twin-mirror", &["points"], 2),
            ("+1 loaded-die", &["banned"], 1),
        ],
    ),
    (
        "leader-rules",
        &[
            ("-1 lantern, +1 chalk-circle", &["class"], 2),
            ("-1 lantern, +1 field-notes", &["class"], 2),
            ("-1 smuggler, +1 archivist", &["class", "spells"], 6),
        ],
    ),
    (
        "sideboard",
        &[
            ("+1 pikeman@sideboard", &["copy_limit"], 1),
            ("+1 feint-2@sideboard", &[], 0),
            ("+2 sapper@sideboard", &["sideboard_size"], 1),
            ("-1 pikeman, +1 pikeman@sideboard", &["deck_size"], 1),
        ],
    ),
    ("rotation", &[("+1 hare", &["rotated"], 1), ("+3 wasp, +3 owl", &[], 0)]),
];

/// A server on which every example is published.
pub(super) fn published() -> Server {
    let server = Server::start();
    server.user("designer");
    let account = json!({"username": "designer", "password": PASSWORD});
    let tokens = server.post("/auth/login", &account).expect(200);
    let output = quarterdeck()
        .args(["publish", EXAMPLES, "--url", &server.url])
        .env("NO_PROXY", "127.0.0.1")
        .env("QUARTERDECK_TOKEN", tokens["access_token"].as_str().unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    server
}

/// An example's sample deck after edits such as `+1 hare, -2 owl@sideboard`, as the body of a request.
pub(super) fn edited(server: &Server, example: &str, edits: &str) -> Value {
    let sample = fs::read(format!("{EXAMPLES}/{example}/decks/sample.txt")).unwrap();
    let imported = server.send("POST", &format!("/decks/import?format={example}"), &sample).expect(200);
    assert_eq!(imported["problems"], json!([]), "{example}");
    let mut cards = imported["cards"].as_array().unwrap().clone();
    for (change, place) in edits.split(", ").filter_map(|edit| edit.split_once(' ')) {
        let change: i64 = change.parse().unwrap();
        let (slug, zone) = place.split_once('@').map_or((place, None), |(slug, zone)| (slug, Some(zone)));
        let card = format!("{example}.{slug}");
        match cards.iter_mut().find(|entry| entry["card"] == card && entry["zone"] == json!(zone)) {
            Some(entry) => entry["count"] = json!(entry["count"].as_i64().unwrap() + change),
            None => cards.push(json!({"card": card, "count": change, "zone": zone})),
        }
    }
    cards.retain(|entry| entry["count"] != 0);
    json!({"format": example, "cards": cards})
}

fn size(cards: &Value) -> u64 {
    cards.as_array().unwrap().iter().map(|entry| entry["count"].as_u64().unwrap()).sum()
}

#[test]
fn each_example_refuses_what_it_says_and_repair_mends_it() {
    let server = published();
    assert_eq!(fs::read_dir(EXAMPLES).unwrap().count(), CASES.len());
    for (example, cases) in CASES {
        let unedited: Case = ("", &[], 0);
        for (edits, expected, changes) in cases.iter().chain([&unedited]) {
            let list = edited(&server, example, edits);
            let verdict = server.post("/decks/validate", &list).expect(200);
            let found = BTreeSet::from_iter(codes(&verdict));
            assert_eq!(found, expected.iter().copied().collect(), "{example}: {edits}");

            let repair = server.post("/decks/repair", &list).expect(200);
            assert_eq!(
                (
                    &repair["verdict"]["legal"],
                    &repair["minimal"],
                    size(&repair["add"]) + size(&repair["remove"])
                ),
                (&json!(true), &json!(true), *changes),
                "{example}: {edits}"
            );
        }
    }
}

#[test]
fn rotation_and_bans_follow_the_date() {
    let server = published();
    let mut format = server.get("/formats/rotation").expect(200);
    format.as_object_mut().unwrap().retain(|field, _| ["system", "rules"].contains(&field.as_str()));
    let judged = |edits: &str, as_of: &str| {
        let cards = edited(&server, "rotation", edits)["cards"].take();
        server
            .post("/decks/validate", &json!({"definition": format, "cards": cards, "as_of": as_of}))
            .expect(200)
    };
    assert!(codes(&judged("+1 hare", "2025-08-31")).is_empty());
    assert_eq!(codes(&judged("+1 hare", "2025-09-01")), ["rotated"]);
    assert_eq!(codes(&judged("+1 owl", "2025-08-31")), ["rotated"]);
    assert_eq!(
        judged("+1 wasp", "2025-12-31")["violations"][0]["message"],
        "Wasp: not allowed in this format since 2025-03-01 until 2025-12-31."
    );

    let today = server.post("/decks/validate", &edited(&server, "rotation", "")).expect(200);
    assert_eq!((&today["legal"], &today["warnings"][0]["from"]), (&json!(true), &json!("2099-01-01")));
}

#[test]
fn the_manual_shows_each_example_as_it_is() {
    let manual = include_str!("../../../docs/format-examples.md");
    let blocks = manual.split("```json").skip(1).map(|block| block.split("```").next().unwrap());
    let shown: Vec<Value> = blocks.map(|block| serde_json::from_str(block).unwrap()).collect();
    for (example, _) in CASES {
        let format = fs::read(format!("{EXAMPLES}/{example}/formats/{example}.json")).unwrap();
        let format: Value = serde_json::from_slice(&format).unwrap();
        assert!(shown.contains(&format["rules"]), "{example}");
    }
}

#[test]
fn the_readmes_rules_give_the_sentences_that_it_shows() {
    let block = |language: &str| {
        let (_, rest) = include_str!("../../../README.md").split_once(&format!("```{language}\n")).unwrap();
        rest.split_once("```").unwrap().0
    };
    let mut definition: Value = serde_json::from_str(block("json")).unwrap();
    definition["system"] = json!("influence");
    let cards = [("harbor-mayor", 1), ("porter", 4), ("bell-ringer", 3)]
        .map(|(slug, count)| json!({"card": format!("influence.{slug}"), "count": count}));
    let verdict =
        published().post("/decks/validate", &json!({"definition": definition, "cards": cards})).expect(200);
    let sentences =
        verdict["violations"].as_array().unwrap().iter().map(|each| each["message"].as_str().unwrap());
    assert_eq!(Vec::from_iter(sentences), Vec::from_iter(block("text").lines()));
}
