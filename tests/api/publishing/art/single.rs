//! One picture at a time, and where it shows.

use super::*;

const SMALL_KRAKEN: &str = "/cards/tidewater.kraken/image.jpg?size=small";

#[test]
fn art_shows_in_every_picture_is_no_erratum_and_is_cached_for_good() {
    let (server, alice) = start();
    let before = version(&server);
    let page = server.get("/cards?system=tidewater");
    let art = alice.send("PUT", KRAKEN_ART, &png(RED)).expect(201);
    assert_eq!((&art["fit"], &art["width"]), (&json!("window"), &json!(60)));
    assert_eq!(art_of(&server, "kraken"), art);
    assert_eq!(server.get("/cards/tidewater.kraken/revisions").items().len(), 1);
    assert_eq!(
        server.header("If-None-Match", page.header("etag")).get("/cards?system=tidewater").status,
        200
    );
    assert_eq!(
        server.get(&format!("/systems/tidewater/changes?since={before}")).each("id"),
        ["tidewater.kraken"]
    );

    let small = format!("{}&size=small", path_of(&art["picture_url"]));
    for path in [path_of(&art["url"]), &small] {
        let picture = server.get(path);
        assert!(shows(&picture, 35, RED) && picture.header("content-type") == "image/jpeg");
        assert_eq!(picture.header("cache-control"), "public, max-age=31536000, s-maxage=3600, immutable");
    }
    assert!(!shows(&server.get(SMALL_KRAKEN), 75, RED));
    assert_eq!(server.get(SMALL_KRAKEN).header("cache-control"), "no-cache");
    assert!(shows(&server.get("/cards/tidewater.kraken/image.png"), 35, RED));
    let svg = server.get("/cards/tidewater.kraken/image.svg");
    assert!(
        svg.text().contains("data:image/jpeg")
            && svg.header("content-security-policy").contains("img-src data:")
    );
    for kind in ["tts", "cockatrice_cards"] {
        let file = server.post(&format!("/decks/export?as={kind}"), &list(&[("kraken", 1)])).text();
        assert!(file.replace("&amp;", "&").contains(art["picture_url"].as_str().unwrap()), "{file}");
    }

    // Neither the same picture again nor the same sheet changes anything.
    let uploaded = version(&server);
    assert_eq!(alice.send("PUT", KRAKEN_ART, &png(RED)).expect(200), art);
    assert_eq!(upload(&alice, CORE_SET, CORE).expect(200)["unchanged"], 8);
    assert_eq!(version(&server), uploaded);

    // An erratum keeps the art, and changes the card's address.
    upload(&alice, CORE_SET, &CORE.replace("Sink a unit", "Sink a ship")).expect(200);
    let revised = art_of(&server, "kraken");
    assert!(revised["url"] == art["url"] && revised["picture_url"] != art["picture_url"]);
    assert_eq!(server.get(&small).header("cache-control"), "no-cache");

    assert_eq!(alice.send("PUT", KRAKEN_ART, &whole_card(BLUE)).expect(200)["fit"], "card");
    assert!(shows(&server.get(SMALL_KRAKEN), 75, BLUE));
    server.get(path_of(&art["url"])).problem(404, "not_found");
    alice.send("PUT", &format!("{KRAKEN_ART}?fit=window"), &whole_card(BLUE)).expect(200);
    assert!(!shows(&server.get(SMALL_KRAKEN), 75, BLUE));

    alice.delete(KRAKEN_ART).expect(204);
    assert_eq!(art_of(&server, "kraken"), Value::Null);
    assert!(!shows(&server.get(SMALL_KRAKEN), 35, BLUE));
    alice.delete(KRAKEN_ART).problem(404, "not_found");
}

#[test]
fn art_belongs_to_one_printing_and_bad_uploads_lose_nothing() {
    let (server, alice) = start();
    upload(&alice, "/systems/tidewater/sets/promo", "name,type\nGrub,unit\n").expect(201);
    upload(&alice, "/systems/tidewater/sets/gift", "name,type,cost,faction\nPearl,relic,1,basic\n")
        .expect(201);
    let put =
        |query: &str, file: &[u8]| alice.send("PUT", &format!("/cards/tidewater.pearl/art{query}"), file);
    assert_says(&put("", &png(RED)).problem(422, "invalid_field"), "core or gift");
    put("?set=promo", &png(RED)).invalid("/set");
    put("?set=core&face=back", &png(RED)).invalid("/face");
    put("?set=none", &png(RED)).problem(404, "not_found");
    put("?set=core", &png(RED)).expect(201);
    let pearl = |query: &str| server.get(&format!("/cards/tidewater.pearl/image.jpg?size=small{query}"));
    assert!(shows(&pearl(""), 35, RED) && !shows(&pearl("&set=gift"), 35, RED));
    put("?set=gift", &png(GREEN)).expect(201);
    assert!(shows(&pearl(""), 35, GREEN));
    pearl("&set=promo").problem(404, "not_found");
    pearl("&face=back").problem(404, "not_found");

    let mut deck = list(&[("pearl", 1)]);
    deck["cards"][1]["printing"] = json!("core");
    assert!(server.post("/decks/export?as=tts", &deck).text().contains("pearl/image.jpg?set=core&"));

    let whole = png(BLUE);
    for (file, words) in [(&b""[..], "empty"), (b"<svg/>", "PNG, JPEG or WebP"), (&whole[..60], "cut short")]
    {
        assert_says(&put("?set=core", file).problem(422, "invalid_picture"), words);
    }
    let wide = encoded(&RgbImage::new(12_001, 1), ImageFormat::Png);
    assert_says(&put("?set=core", &wide).problem(422, "picture_too_large"), "12001 x 1");
    let bob = server.user("bob");
    bob.send("PUT", "/cards/tidewater.pearl/art?set=core", &whole).problem(403, "forbidden");
    bob.delete(CORE_ART).problem(403, "forbidden");
    bob.send("PUT", "/cards/naval.harbor-sloop/art", &whole).problem(403, "forbidden");
    assert!(shows(&server.get("/cards/tidewater.pearl/art?set=core"), 50, RED));

    // A card that leaves its set by mistake has its art again when it returns.
    upload(&alice, CORE_SET, &core_without("Pearl")).expect(200);
    server.get("/cards/tidewater.pearl/art?set=core").problem(404, "not_found");
    upload(&alice, CORE_SET, CORE).expect(200);
    assert!(shows(&server.get("/cards/tidewater.pearl/art?set=core"), 50, RED));

    // Noise is the hardest picture to keep small.
    put("?set=core&fit=card", &noise(340, 1)).expect(200);
    for small in [pearl("&set=core"), server.get("/cards/tidewater.pearl/art?set=core&size=small")] {
        assert!((5000..=27_000).contains(&small.bytes.len()), "{}", small.bytes.len());
    }
}
