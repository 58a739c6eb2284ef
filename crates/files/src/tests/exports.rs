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
fn a_cockatrice_deck_names_cards_as_its_database_does() {
    let list = "2 R&R\n1 scout-b\n5 Star\n1 Xebec\n1 Volley\n1 Hulk\n1 tide.alice~kraken\nSB: 1 R&R";
    let deck = written(list, ExportKind::Cockatrice);
    assert!(deck.contains("<deckname>Raid &amp; &lt;Run&gt;</deckname>"), "{deck}");
    assert!(deck.contains("<zone name=\"side\">\n    <card number=\"5\" name=\"Star\" setShortName=\"CORE\" collectorNumber=\"2\"/>"));

    let database = written(list, ExportKind::CockatriceCards);
    let names =
        ["R&amp;R", "Scout [tide.scout-b]", "Star", "Xebec", "Volley [tide.volley]", "Hulk", "Kraken"];
    for name in names {
        assert!(deck.contains(&format!("name=\"{name}\"")), "{name}");
        assert!(database.contains(&format!("<name>{name}</name>")), "{name}");
    }
    assert_eq!(database.matches("<card>").count(), names.len());
    assert!(database.contains("<name>GALE</name>\n      <longname>Gale &amp; Storm</longname>"));
    assert!(
        database
            .contains(r#"<set picurl="https://cards.example/tide.volley.png?a&amp;b" num="3">CORE</set>"#)
    );
}

#[test]
fn other_programs_get_their_own_layout() {
    let written = |kind| written("2 R&R\n3 Volley (CORE)\nSB: 1 Cutter", kind);
    assert_eq!(
        written(ExportKind::Arena),
        "About\nName Raid & <Run>\n\nDeck\n3 Volley (CORE) 3\n2 R&R (CORE) 1\n\nSideboard\n1 Cutter (CORE) 1\n"
    );
    assert_eq!(
        written(ExportKind::Forge),
        "[metadata]\nName=Raid & <Run>\n[Main]\n3 Volley|CORE\n2 R&R|CORE\n[Sideboard]\n1 Cutter|CORE\n"
    );
    assert!(written(ExportKind::Mtgo).ends_with(
        "<Cards Quantity=\"2\" Sideboard=\"false\" Name=\"R&amp;R\"/>\n  \
         <Cards Quantity=\"1\" Sideboard=\"true\" Name=\"Cutter\"/>\n</Deck>\n"
    ));
    assert!(written(ExportKind::Octgn).contains(
        "<section name=\"side\" shared=\"False\">\n    <card qty=\"1\">Cutter</card>\n  </section>"
    ));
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
