//! What an editor reads besides searches.

use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::json;

use super::*;
use crate::harness::Server;

#[test]
fn an_editor_can_complete_look_up_and_download() {
    let server = Server::with(&[("QUARTERDECK_PUBLIC_URL", "https://cards.example")]);
    publish_tidewater(&server.user("alice"));
    let complete =
        |typed| server.query("/cards/autocomplete", &[("system", "tidewater"), ("q", typed)]).each("name");
    for (typed, name) in
        [("kr", "Kraken"), ("karken", "Kraken"), ("hoal", "Sprat Shoal"), ("guard reef", "Reef Guard")]
    {
        assert_eq!(complete(typed), [name]);
    }
    assert_eq!(server.get("/cards/autocomplete?q=s&limit=3").items().len(), 3);

    let wanted = json!({
        "system": "tidewater",
        "ids": ["naval.harbor-sloop", "tidewater.nothing", "tidewater.pearl"],
        "names": ["CAPTAIN ysolde", "Pearl", "Nobody"],
    });
    let found = server.post("/cards/lookup", &wanted);
    assert_eq!(
        found.each("id"),
        ["naval.harbor-sloop", "tidewater.pearl", "tidewater.ysolde-drowned", "tidewater.ysolde-young"]
    );
    assert_eq!(found.expect(200)["not_found"], json!(["tidewater.nothing", "Nobody"]));
    server.post("/cards/lookup", &json!({"ids": vec!["a.b"; 1001]})).invalid("/ids");

    let fields = server.get("/systems/tidewater/fields").items();
    let field = |name: &str| fields.iter().find(|field| field["name"] == name).unwrap();
    assert_eq!(
        (&field("cost")["kind"], &field("legal")["values"]),
        (&json!("integer"), &json!(["standard"]))
    );
    for name in ["type", "zone", "set", "legal"] {
        let value = field(name)["values"][0].as_str().unwrap();
        assert!(!search(&server, "tidewater", &format!("{name}:{value}")).is_empty());
    }

    let bulk = |accepted| server.header("Accept-Encoding", accepted).get("/systems/naval/bulk");
    let (packed, plain, mut unpacked) = (bulk("br, gzip"), bulk("gzip;q=0"), Vec::new());
    assert_eq!((packed.header("content-encoding"), plain.header("content-encoding")), ("gzip", ""));
    GzDecoder::new(&*packed.bytes).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain.bytes);
    assert_eq!(plain.items().len(), server.get("/cards").expect(200)["total"]);

    let database = server.get("/systems/tidewater/cockatrice.xml").text();
    assert_eq!(database.matches("<card>").count(), 8);
    assert!(database.contains("https://cards.example/api/v1/cards/tidewater.kraken/image.png"), "{database}");
    for rest in ["bulk", "changes", "fields", "cockatrice.xml", "sets/core", "sets/core/sheet"] {
        let path = format!("/systems/tidewater/{rest}");
        assert_eq!(
            server.header("If-None-Match", server.get(&path).header("etag")).get(&path).status,
            304,
            "{path}"
        );
    }
}

#[test]
fn a_picture_changes_with_its_card_and_with_no_other() {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    for path in ["/cards/naval.harbor-sloop/image.png", "/systems/tidewater/back.png"] {
        let picture = server.get(path);
        assert!(picture.header("content-type") == "image/png" && picture.bytes.starts_with(b"\x89PNG"));
    }
    let paths =
        ["reef-guard", "deja-vu-mk-ii-again"].map(|card| format!("/cards/tidewater.{card}/image.svg"));
    let [guard, spell] = paths.clone().map(|path| server.get(&path));
    assert_eq!(spell.header("content-type"), "image/svg+xml");
    assert!(spell.header("content-security-policy").starts_with("default-src 'none'"));
    assert!(spell.text().contains("&amp;") && !spell.text().contains("<b>"));

    upload(&alice, CORE_SET, &CORE.replace("Blocks first", "Flees <u>first")).expect(200);
    let again = |path, earlier: &Reply| server.header("If-None-Match", earlier.header("etag")).get(path);
    let changed = again(&paths[0], &guard).text();
    assert!(changed.contains("Flees") && changed.contains("&lt;u") && !changed.contains("<u>"));
    assert_eq!(again(&paths[1], &spell).status, 304);
}
