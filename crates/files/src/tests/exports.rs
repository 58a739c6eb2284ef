use serde_json::Value as Json;

use super::*;
use crate::export::MAX_TABLETOP_CARDS;

fn written(list: &str, kind: ExportKind) -> String {
    write("Raid & <Run>", &read(list).cards, kind, &standard()).unwrap()
}

#[test]
fn text_is_plain_where_that_is_enough() {
    assert_eq!(
        written("5 Star\n2 scout-b\n12x Pounder\n3 Volley\n1 R&R\nSB: 1 R&R", ExportKind::Text),
        "// Name: Raid & <Run>\n\n// main (18)\n3 Volley\n12x Pounder\n1 R&R\n2 Scout [tide.scout-b]\n\n\
         // stars (5)\n5 Star\n\n// side (1)\n1 R&R\n"
    );
}

#[test]
fn csv_opens_formulas_as_text() {
    assert_eq!(
        written("2 =Sum", ExportKind::Csv),
        "count,name,id,zone,type,set,number,deck_name\r\n2,'=Sum,tide.sum,main,ship,core,1,Raid & <Run>\r\n"
    );
}

#[test]
fn a_cockatrice_deck_names_cards_as_the_database_does() {
    let deck = written("2 R&R\n1 scout-b\n5 Star\n1 Xebec", ExportKind::Cockatrice);
    assert!(deck.contains("<deckname>Raid &amp; &lt;Run&gt;</deckname>"), "{deck}");
    assert!(deck.contains("<zone name=\"side\">\n    <card number=\"5\" name=\"Star\" setShortName=\"CORE\" collectorNumber=\"2\"/>"));

    let catalogue = TIDE.catalogue();
    let cards = ["r-r", "scout-b", "xebec", "volley", "hulk"]
        .map(|slug| catalogue.find(&format!("tide.{slug}"), Viewer::Stranger).unwrap());
    let database = cockatrice_database(catalogue, &cards, &|_| "https://cards.example/?a&b".to_owned());
    for name in ["R&amp;R", "Scout [tide.scout-b]", "Xebec"] {
        assert!(
            deck.contains(&format!("name=\"{name}\"")) && database.contains(&format!("<name>{name}</name>")),
            "{name}"
        );
    }
    assert!(database.contains("<name>GALE</name>\n      <longname>Gale &amp; Storm</longname>"));
    assert!(database.contains(r#"<set picurl="https://cards.example/?a&amp;b" num="3">CORE</set>"#));
    assert_eq!(database.matches("<card>").count(), 4);
}

#[test]
fn tabletop_has_a_pile_for_each_zone_and_a_lone_card_is_no_deck() {
    let saved: Json = serde_json::from_str(&written("2 Cutter\n1 Xebec\n1 Star", ExportKind::Tts)).unwrap();
    let [main, star] = &saved["ObjectStates"].as_array().unwrap()[..] else { panic!("{saved}") };
    assert_eq!((&main["Name"], &main["DeckIDs"]), (&json!("DeckCustom"), &json!([100, 100, 200])));
    assert_eq!(main["ContainedObjects"][2]["Nickname"], "Xebec");
    assert_eq!(main["CustomDeck"]["2"]["FaceURL"], "https://cards.example/tide.xebec.png?a&b");
    assert_eq!((&star["Name"], &star["CardID"]), (&json!("Card"), &json!(300)));
    assert_eq!(star["CustomDeck"]["3"]["BackURL"], "https://cards.example/back.png");
    assert_ne!(main["Transform"]["posX"], star["Transform"]["posX"]);

    let huge = list("tide", &[("star", MAX_TABLETOP_CARDS + 1)]);
    assert_eq!(write("", &huge, ExportKind::Tts, &standard()), Err(ExportError::TooLarge));
}

#[test]
fn an_unknown_or_hidden_card_is_written_by_id_and_reported_on_import() {
    let list = list("tide", &[("bob~secret", 1), ("star", 5)]);
    for kind in round_trip::KINDS {
        let file = write("", &list, kind, &standard()).unwrap();
        assert!(!file.contains("Secret"), "{file}");
        let imported = read(&file);
        assert_eq!(
            (imported.cards.entries().len(), &*imported.problems[0].code),
            (1, "unknown_card"),
            "{file}"
        );
    }
    let unknown = ExportError::UnknownCard("tide.bob~secret".into());
    assert_eq!(write("", &list, ExportKind::Tts, &standard()), Err(unknown));
}
