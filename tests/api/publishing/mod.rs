//! Designers' systems, sets and formats, and what editors read of them.

mod art;
mod command_line;
mod concurrency;
mod conveniences;
mod encodings;
mod errata;
mod fans;
mod fields;
mod journey;
mod large_edits;
mod layers;
mod leaving;
mod members;
mod memory;
mod ownership;
mod previews;
mod printings;
mod private_fields;
mod refusals;
mod searching;
mod sheets;
mod tabletop;
mod take_downs;
mod write_only;

use serde_json::{Value, json};

use crate::harness::{Client, Reply};

const CORE_SET: &str = "/systems/tidewater/sets/core";

/// A made-up game, with what real ones have: namesakes, cards with limits of their own, and an `X`.
const CORE: &str = "\
Name,Type,ID,Number,Cost,Faction,Traits,Unique,Limit,Text
Tide Pool,unit,,1,0,basic,,,,
Reef Guard,unit,,2,2,coral,\"soldier, merfolk\",no,,Blocks first.
Kraken,unit,,3,8,deep,beast,yes,1,\"Sink a unit.\nThen \"\"sink\"\" another.\"
Sprat Shoal,unit,,4,1,coral,beast,no,9,
Captain Ysolde,unit,ysolde-young,5,3,coral,soldier,yes,,
Captain Ysolde,unit,ysolde-drowned,6,5,deep,ghost,yes,,
\"Déjà Vu, Mk. II (“Again!”)\",spell,,7,X,deep,,,,Draw X cards. <b>&</b>
Pearl,relic,,8,1,basic,,,,
";

fn definition() -> Value {
    json!({
        "name": "Tidewater", "visibility": "public", "zones": ["main", "relics"],
        "types": {"unit": "main", "spell": "main", "relic": "relics"},
        "attributes": {"cost": "integer", "faction": "text", "traits": "list", "unique": "boolean", "limit": "integer"},
    })
}

fn standard() -> Value {
    json!({"system": "tidewater", "name": "Standard", "visibility": "public", "rules": [
        {"kind": "count", "code": "deck_size", "of": "zone:main", "min": 20, "max": 40},
        {"kind": "count", "code": "relic_count", "of": "type:relic", "one_of": [0, 5]},
        {"kind": "copies", "code": "copy_limit", "of": "-faction:basic", "max": 3, "max_from": "limit"},
        {"kind": "sum", "code": "budget", "of": "zone:main", "attribute": "cost", "max": 30},
    ]})
}

/// `base` with some fields replaced.
fn with(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

fn upload(user: &Client, path: &str, sheet: &str) -> Reply {
    user.header("Content-Type", "application/octet-stream").send("PUT", path, sheet.as_bytes())
}

/// The three requests. Gives the upload's report.
fn publish_tidewater(designer: &Client) -> Value {
    designer.put("/systems/tidewater", &definition()).expect(201);
    let report = upload(designer, CORE_SET, CORE).expect(201);
    designer.put("/formats/standard", &standard()).expect(201);
    report
}

/// A public set of one card of the same name, and a public format that allows it.
fn publish_fan_set(fan: &Client, slug: &str) {
    let path = format!("/systems/tidewater/sets/{slug}?visibility=public");
    upload(fan, &path, &format!("name,type\n{slug},unit\n")).expect(201);
    let format = with(standard(), json!({"extends": "standard", "sets": [slug], "rules": []}));
    fan.put(&format!("/formats/{slug}"), &format).expect(201);
}

/// A sheet of cards named `Unit 0` and on, which all have this text.
fn many_cards(count: usize, text: &str) -> String {
    let rows = (0..count).map(|number| format!("Unit {number},unit,{text}\n"));
    format!("name,type,text\n{}", rows.collect::<String>())
}

/// [`CORE`] without the row that starts with a name.
fn core_without(name: &str) -> String {
    CORE.lines().filter(|row| !row.starts_with(name)).map(|row| format!("{row}\n")).collect()
}

/// A list in Standard of twenty basic cards, which is legal, and these.
fn list(cards: &[(&str, u32)]) -> Value {
    let cards = [("tide-pool", 20)].iter().chain(cards);
    let cards: Vec<_> =
        cards.map(|(slug, count)| json!({"card": format!("tidewater.{slug}"), "count": count})).collect();
    json!({"format": "standard", "cards": cards})
}

/// Saves a list, and gives the deck's path.
fn save(user: &Client, list: Value) -> String {
    let deck = user.post("/decks", &with(list, json!({"name": "A deck"}))).expect(201);
    format!("/decks/{}", deck["id"].as_str().unwrap())
}

fn codes(verdict: &Value) -> Vec<String> {
    let violations = verdict["violations"].as_array().unwrap().iter();
    violations.map(|violation| violation["code"].as_str().unwrap().to_owned()).collect()
}

fn violations(user: &Client, list: &Value) -> Vec<String> {
    codes(&user.post("/decks/validate", list).expect(200))
}

fn search(user: &Client, system: &str, query: &str) -> Vec<String> {
    user.query("/cards", &[("system", system), ("q", query)]).each("id")
}

fn version(user: &Client) -> i64 {
    user.get("/systems/tidewater").expect(200)["version"].as_i64().unwrap()
}

#[track_caller]
fn assert_says(problem: &Value, words: &str) {
    assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
}
