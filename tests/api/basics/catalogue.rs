use serde_json::{Value, json};

use crate::harness::Server;

#[test]
fn systems_sets_formats_and_cards_are_read_without_an_account() {
    let server = Server::start();
    assert_eq!(
        server.get("/systems").each("id"),
        ["air-land-sea", "clear-the-decks", "naval", "space-fleet"]
    );
    let naval = server.get("/systems/naval").expect(200);
    assert_eq!(naval["types"].as_object().unwrap().len(), 9);
    assert_eq!(naval["play"]["formats"], json!(["ensign", "commander", "captain"]));
    assert_eq!(server.get("/systems/naval/sets").each("id"), ["core"]);
    assert_eq!(server.get("/formats?system=naval").each("id"), ["captain", "commander", "ensign"]);
    assert_eq!(server.get("/formats/ensign").expect(200)["rules"][0]["code"], "deck_size");

    let sloop = server.get("/cards/naval.harbor-sloop").expect(200);
    for (field, value) in [("system", "naval"), ("name", "Harbor Sloop"), ("type", "ship"), ("text", "")] {
        assert_eq!(sloop[field], value);
    }
    assert_eq!((&sloop["revision"], &sloop["printings"][0]["set"]), (&json!(1), &json!("core")));
    let legal_in = |kind: &str| server.get(&format!("/cards?q=type:{kind}")).items()[0]["legal_in"].clone();
    assert_eq!(legal_in("ship"), json!(["ensign", "commander", "captain"]));
    assert_eq!(legal_in("base"), json!(["captain"]));
    for path in [
        "/systems/chess",
        "/systems/chess/sets",
        "/formats/modern",
        "/cards/naval.kraken",
        "/cards/sloop",
        "/cards?system=chess",
    ] {
        server.get(path).problem(404, "not_found");
    }
}

#[test]
fn a_filtered_sorted_search_pages_through_exactly_the_matching_cards() {
    let server = Server::start();
    let all = server.get("/cards?system=naval&limit=500").items();
    assert!(all.len() >= 100);
    let attack = |card: &Value| card["attributes"]["attack"].as_i64().unwrap();
    let is_cheap_ship =
        |card: &&Value| card["type"] == "ship" && card["attributes"]["rank"].as_i64().unwrap() <= 2;
    let mut expected: Vec<_> = all.iter().filter(is_cheap_ship).cloned().collect();
    expected.sort_by_key(|card| -attack(card));

    let mut found = Vec::new();
    let mut cursor = None::<String>;
    loop {
        let mut parameters =
            vec![("system", "naval"), ("q", "type:ship rank<=2"), ("sort", "-attack"), ("limit", "4")];
        parameters.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
        let page = server.query("/cards", &parameters).expect(200);
        assert_eq!(page["total"], expected.len());
        found.extend(page["items"].as_array().unwrap().iter().cloned());
        cursor = page["next_cursor"].as_str().map(str::to_owned);
        if cursor.is_none() {
            break;
        }
    }
    assert_eq!(found, expected);

    for card in &all {
        let pasted = server.query("/cards", &[("q", card["name"].as_str().unwrap()), ("limit", "1")]);
        assert_eq!(pasted.items()[0]["id"], card["id"]);
    }
}

#[test]
fn a_query_error_gives_its_position_and_the_nearest_field() {
    let server = Server::start();
    let problem = server.query("/cards", &[("q", "type:ship atack>3")]).problem(400, "invalid_query");
    assert_eq!((&problem["position"], &problem["suggestion"]), (&json!(10), &json!("attack")));
    assert_eq!(server.get("/cards?sort=-defence").problem(400, "invalid_parameter")["suggestion"], "defense");
    for (query, pointer) in
        [("limit=0", "/limit"), ("limit=501", "/limit"), ("cursor=zzz", "/cursor"), ("colour=red", "/colour")]
    {
        assert_eq!(
            server.get(&format!("/cards?{query}")).problem(400, "invalid_parameter")["errors"][0]["pointer"],
            pointer
        );
    }
}

#[test]
fn catalogue_reads_earn_a_304_and_short_lists_page_too() {
    let server = Server::start();
    for path in [
        "/cards?q=sloop",
        "/cards/naval.harbor-sloop",
        "/systems",
        "/systems/naval",
        "/systems/naval/sets",
        "/formats",
        "/formats/ensign",
    ] {
        let tag = server.get(path).header("etag").to_owned();
        assert_eq!(server.header("If-None-Match", &tag).get(path).status, 304, "{path}");
        assert_eq!(server.header("If-None-Match", "\"other\"").get(path).status, 200, "{path}");
    }
    let first = server.get("/systems?limit=3").expect(200);
    let rest =
        server.query("/systems", &[("limit", "3"), ("cursor", first["next_cursor"].as_str().unwrap())]);
    assert_eq!(
        (rest.each("id"), &rest.expect(200)["next_cursor"]),
        (vec!["space-fleet".to_owned()], &Value::Null)
    );
}
