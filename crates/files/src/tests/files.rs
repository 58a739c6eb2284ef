use super::*;

fn refusal(file: impl AsRef<[u8]>) -> String {
    match import(file.as_ref(), Charset::default(), &standard()) {
        Err(ImportError::Unreadable(cause)) => cause,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_encoding_and_line_end_reads_alike() {
    let text = "2 Bosun’s Café\n#\n1 Leviathan\n3 Cutter";
    let utf_16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let files = [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf_16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf_16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    for file in files {
        assert_eq!(brief(&read(&file)), "2 bosuns-cafe, 3 cutter, 3:unknown_card", "{file:?}");
    }
}

#[test]
fn another_encoding_is_read_only_when_it_is_named() {
    let files: [(&[u8], _, _); 2] = [
        (b"3 Cutter\r2 Bosun\x92s Caf\xe9\r\x1a", "windows-1252", 2),
        (
            &"3 Cutter\n2 Bosun's Cafe".encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(),
            "utf-16be",
            1,
        ),
    ];
    for (file, label, line) in files {
        let charset = Charset::default();
        assert_eq!(import(file, charset, &standard()), Err(EncodingError { line, charset }.into()));
        let imported = import(file, label.parse().unwrap(), &standard()).unwrap();
        assert_eq!(brief(&imported), "3 cutter, 2 bosuns-cafe");
    }
    let marked = import("\u{feff}Bosun’s Café".as_bytes(), "koi8-r".parse().unwrap(), &standard());
    assert_eq!(brief(&marked.unwrap()), "1 bosuns-cafe");
}

#[test]
fn a_file_that_is_no_list_is_refused_with_the_cause() {
    assert!(refusal(b"PK\x03\x04").contains("workbook"));
    assert!(refusal("<!DOCTYPE html><html></html>").contains("web page"));
    assert!(refusal("<html></html>").contains("`html`"));
    assert!(refusal("<deck>\n<card>R&R</card></deck>").contains("line 2"));
    assert!(refusal("<cockatrice_deck>\n<zone>").contains("line 2"));
    assert!(refusal("[{\"card\": \"Cutter\"},\n]").contains("line 2"));
    assert!(refusal(r#"{"error": "not found"}"#).contains("no deck list"));
    assert!(refusal("name,count\n\"Cutter,2\nXebec,1").contains("Row 2"));
}

#[test]
fn a_table_reads_by_its_header() {
    assert_reads([
        ("Name,Count\nCutter,2\n\"Nelson, Hero of the Nile\",1", "2 cutter, 1 nelson-hero-of-the-nile"),
        ("sep=;\n QTY ;Card Name;Price;\n2.0;Cutter;7;\n;;;\n1;'=Sum;8;", "2 cutter, 1 sum"),
        ("count\tname\tset\tnumber\n12\tPounder\n1\tScout\tGALE\t7", "12 pounder, 1 scout-c"),
        ("id, copies, zone\ntide.cutter, 2, \"Sideboard\"\nxebec, 1, main", "2 cutter@side, 1 xebec"),
        ("| Card | Qty |\n|---|---|\n| Cutter | 2 |", "2 cutter"),
        ("```csv\ncount,name\n2,Cutter\n1,Nope\n```", "2 cutter, 4:unknown_card"),
        ("name,count\nCutter,2\nTotal,2", "2 cutter"),
        ("name,count\nCutter,", "2:invalid_count"),
        ("count,name\n2,Cutter\nSideboard,\n1,Cutter", "2 cutter, 1 cutter@side"),
        ("name,count,notes\nCutter,two or so,\"a\nb\"\nStars,5,", "2:invalid_count, 4:unknown_card"),
        ("count,name\n2,Nelson, Hero of the Nile", "2:unreadable_line"),
        ("name,set,Anzahl\nCutter,core,2", "1 cutter, 1:invalid_count"),
        ("count,name,id\n2,Xebec,tide.cutter\n1,Old Name,tide.star", "1 star, 2:ambiguous_card"),
    ]);
    assert_eq!(read("Exported: 2026-01-02\ncount,name").name, None);
    assert_eq!(read("Cafe\u{301}\u{a0}Raid\ncount,name").name.as_deref(), Some("Café Raid"));
    assert_eq!(read("Night Raid,\n\ncount,name\n2,Cutter").name.as_deref(), Some("Night Raid"));
}

#[test]
fn json_reads_as_entries_a_deck_or_a_map() {
    let deck = r#"{"id": "x", "name": "Raid", "format": "standard", "revision": 2, "tags": ["2 Cutter", "stars"],
        "cards": [{"card": "tide.cutter", "count": 2, "zone": "side"}],
        "verdict": {"violations": [{"cards": ["tide.xebec"]}]}}"#;
    assert_eq!(read(deck).name.as_deref(), Some("Raid"));
    assert_reads([
        (deck, "2 cutter@side"),
        (r#"[{"card": "tide.cutter", "count": 2}, {"name": "Cutter", "quantity": "1"}]"#, "3 cutter"),
        (
            r#"[{"card": {"id": "tide.cutter", "name": "Cutter"}, "count": 2.0}, "3x Star"]"#,
            "2 cutter, 3 star",
        ),
        (r#"{"main": {"Cutter": 2}, "sideboard": {"Cutter": 1}}"#, "2 cutter, 1 cutter@side"),
        (
            "// mine\n[{\"card\": \"tide.nope\", \"count\": 1},\n{\"card\": \"Star\", \"count\": 0}]",
            "2:unknown_card, 3:invalid_count",
        ),
        (
            r#"[{"card": "Star", "cuont": 5}, {"card": "Star", "count": null}, null]"#,
            "1:invalid_count, 1:invalid_count, 1:unreadable_line",
        ),
        (
            r#"{"main": ["2 Cutter"], "extras": [{"name": "Xebec", "qty": 1}]}"#,
            "2 cutter, 1 xebec, 1:unknown_heading",
        ),
        (r#"{"Cutter": 2, "Cutter": 1}"#, "3 cutter"),
    ]);
}

#[test]
fn a_cockatrice_deck_reads_past_what_is_unknown() {
    let imported = read(
        r#"<?xml version="1.0" encoding="UTF-8"?>
        <cockatrice_deck version="1">
          <deckname>R&amp;R &#233;</deckname><bannerCard providerId="">Xebec</bannerCard>
          <zone name="main">
            <card number="2" name="R&amp;R"/><card number="1" name="R&#38;R" price="0"></card>
            <card number="1" name="Scout" setShortName="GALE" collectorNumber="7"/>
            <card number="1" name="Leviathan"/>
          </zone>
          <zone name="sideboard"><card number="5" name="Star"/><card number="1" name="Cutter"/></zone>
          <sideboard_plan><card name="Xebec"/></sideboard_plan>
        </cockatrice_deck>"#,
    );
    assert_eq!(imported.name.as_deref(), Some("R&R é"));
    assert_eq!(brief(&imported), "3 r-r, 1 scout-c, 5 star, 1 cutter@side, 7:unknown_card");
}
