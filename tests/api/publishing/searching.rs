//! Searching a designer's system: aliases, parts of values, printings and punctuation.

use serde_json::json;

use super::*;
use crate::harness::Server;

const FIRST: &str = "\
name,type,number,faction,artist,text
Smuggler's Lugger,unit,010,Deep Reef,Ann Lee,
Man-o'-War,unit,9,Coral,Bo Leeward,Stings.
Lugger Hunter of Smugglers,unit,10a,,Cy,
St. Elmo,spell,2,Coral,,
";
const SECOND: &str = "\
name,type,number,faction,artist,text
St. Elmo,spell,30,Coral,Di,
Anchor,relic,2,,Ann Lee,
";

#[test]
fn a_search_takes_aliases_parts_numbers_and_names_without_punctuation() {
    let server = Server::start();
    let alice = server.user("alice");
    let fields = json!({"faction": {"label": "House", "aliases": ["f"]}, "artist": {"per_printing": true}});
    let attributes = json!({"faction": "text", "artist": "text", "release": "text"});
    alice
        .put("/systems/tidewater", &with(definition(), json!({"attributes": attributes, "fields": fields})))
        .expect(201);
    for (set, sheet, day) in [("zenith", FIRST, "2020-03-01"), ("abyss", SECOND, "2999-01-01")] {
        let path = format!("/systems/tidewater/sets/{set}");
        upload(&alice, &path, sheet).expect(201);
        alice.patch(&path, &json!({"released_on": day})).expect(200);
    }
    let ask = |query: &str, sort: &str| {
        server.query("/cards", &[("system", "tidewater"), ("q", query), ("sort", sort)])
    };
    // The system's own attribute wins over the field of every card.
    assert!(ask("release:2020", "").items().is_empty());
    alice.patch("/systems/tidewater", &json!({"attributes": {"release": null}})).expect(200);

    let [anchor, hunter, man, lugger, elmo] =
        ["Anchor", "Lugger Hunter of Smugglers", "Man-o'-War", "Smuggler's Lugger", "St. Elmo"];
    let cases: [(&str, &str, &[&str]); 27] = [
        ("t:unit f:coral", "", &[man]),
        ("f:reef", "", &[]),
        ("f~=reef", "", &[lugger]),
        ("artist~=LEE -artist~=\"nn l\"", "", &[man]),
        ("-has:f", "", &[anchor, hunter]),
        ("has:text", "", &[man]),
        ("set:zenith -has:artist", "", &[elmo]),
        ("number:2", "", &[anchor, elmo]),
        ("set:abyss number:2", "", &[anchor]),
        ("(number:2 has:artist) set:abyss|nothing", "", &[anchor]),
        ("number:10", "", &[lugger]),
        ("number:10A", "", &[hunter]),
        ("s:zenith cn>9", "", &[hunter, lugger]),
        ("release:2020 t:spell", "", &[elmo]),
        ("release>2020-03-01", "", &[anchor]),
        ("is:spoiler", "", &[anchor]),
        ("smugglers lugger", "", &[lugger, hunter]),
        ("smugglers t:unit", "", &[hunter, lugger]),
        ("name:\"man o war\" or n=\"st elmo\"", "", &[man, elmo]),
        ("manowar", "", &[man]),
        ("name:smuggler's", "", &[hunter, lugger]),
        ("set:zenith", "number", &[elmo, man, lugger, hunter]),
        ("set:abyss", "-number", &[elmo, anchor]),
        ("", "set,number", &[anchor, elmo, man, lugger, hunter]),
        ("", "release,-number", &[hunter, lugger, man, elmo, anchor]),
        ("", "-release", &[anchor, hunter, man, lugger, elmo]),
        ("t:unit", "-f", &[lugger, man, hunter]),
    ];
    for (query, sort, expected) in cases {
        assert_eq!(ask(query, sort).each("name"), expected, "{query} by {sort}");
    }
    let first = server.get("/cards?system=tidewater&sort=set,number&limit=2").expect(200);
    let rest =
        format!("/cards?system=tidewater&sort=set,number&cursor={}", first["next_cursor"].as_str().unwrap());
    assert_eq!(server.get(&rest).each("name"), [man, lugger, hunter]);
    for (query, words) in [
        ("has:artst", "`artist`"),
        ("artist~lee", "artist~="),
        ("t~=un", "text and list"),
        ("release>soon", "a date"),
    ] {
        assert_says(&ask(query, "").problem(400, "invalid_query"), words);
    }

    assert_eq!(first["system"], "tidewater");
    assert_eq!(server.get("/cards?q=lugger").expect(200)["system"], "naval");
    let fields = server.get("/systems/tidewater/fields").items();
    let field = |name: &str| fields.iter().find(|field| field["name"] == name).unwrap();
    assert_eq!((&field("faction")["label"], &field("faction")["aliases"]), (&json!("House"), &json!(["f"])));
    assert_eq!(field("legal")["aliases"], json!(["format"]));
    assert_eq!(field("type")["counts"][0], json!({"value": "unit", "count": 3}));
    assert_eq!(
        field("set")["counts"],
        json!([{"value": "zenith", "count": 4}, {"value": "abyss", "count": 2}])
    );
    assert_eq!(field("artist")["counts"][0], json!({"value": "Ann Lee", "count": 2}));

    // A rule takes the same terms, but a name in it means only what it says.
    let forbid =
        |of: &str| with(standard(), json!({"rules": [{"kind": "forbid", "code": "banned", "of": of}]}));
    alice.put("/formats/standard", &forbid("f~=reef or name:manowar or t:spell or t:relic")).expect(201);
    assert_eq!(ask("format:standard", "").each("name"), [hunter, man]);
    let candidates = server
        .post("/decks/candidates", &json!({"format": "standard", "cards": [], "q": "zzz", "types": true}));
    assert_eq!(candidates.expect(200)["types"], json!(["unit"]));
    alice.patch("/systems/tidewater", &json!({"fields": {"faction": null}})).invalid("");
    alice.put("/formats/standard", &forbid("is:spoiler")).invalid("/rules/0/of");
}
