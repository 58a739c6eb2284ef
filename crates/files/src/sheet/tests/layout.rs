use super::*;

pub(super) const CLEAN: &str =
    "name,type,cost,traits,text\nCafé,support_craft,3,\"a, b\",\"One\nTwo\"\n\"\"\"Ace\"\" Pilot\",unit,,,\n";

#[test]
fn an_ordinary_file_reads_as_a_clean_one() {
    let clean = rows(CLEAN);
    assert_eq!((&*clean[0].face.text, &*clean[1].face.name), ("One\nTwo", "\"Ace\" Pilot"));
    let files = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " \u{a0}\n"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t").replace("a\t b", "a|b").replace("\"\"\"Ace\"\" Pilot\"", "\"Ace\" Pilot"),
        CLEAN.replace(',', ", "),
        CLEAN.replace('é', "e\u{301}").replace(" Pilot", "\u{a0}Pilot").replace("support_craft", "Support Craft"),
        format!("Reef, second printing\n\n{CLEAN},,,,\n\n"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("```csv\n{CLEAN}```"),
        ", TEXT ,Name,,Type ,Cost,Traits,Image URL\n,\"One\nTwo\",Café,,support_craft,3,a;b\n\n,,\"Ace\" Pilot,,unit".into(),
        r#"// cards
        [{"Name": "Café", "type": "support_craft", "cost": 3.0, "traits": ["a", "b"], "text": "One\r\nTwo"},
         {"name": "\"Ace\" Pilot", "type": "unit", "cost": null, "traits": []}]"#
            .into(),
    ];
    for file in files {
        assert_eq!(rows(&file), clean, "{file}");
    }
    let utf_16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(rows(utf_16), clean);
}

#[test]
fn a_row_of_totals_is_skipped_with_a_warning() {
    for total in ["Total,,3,,", "TOTAL:,,\"1,200\",2,", "Grand total,,,,"] {
        let sheet = read(format!("{CLEAN}{total}").as_bytes(), Charset::default(), target()).unwrap();
        assert_eq!(sheet.rows, rows(CLEAN), "{total}");
        let [warning] = &sheet.warnings[..] else { panic!("{:?}", sheet.warnings) };
        assert!(warning.row == 4 && warning.message.contains("looks like a total"), "{warning}");
    }
}

#[test]
fn a_card_named_total_is_told_by_its_type_its_id_or_its_words() {
    let system = system_with(json!({"types": {"unit": "main"}}));
    for card in ["Total,unit,,3,", "Total,,7,3,", "Total,,,3,Draw.", "Total War,,,3,"] {
        let file = format!("name,type,id,cost,text\n{card}");
        let sheet = read(file.as_bytes(), Charset::default(), Target::new("tide", &system, None)).unwrap();
        assert_eq!((sheet.rows.len(), sheet.warnings.len()), (1, 0), "{card}");
    }
}

#[test]
fn another_encoding_is_read_only_when_it_is_named() {
    let file = encoding_rs::WINDOWS_1251.encode("name,type\r\nOar,unit\r\nДракон,unit").0;
    let refusal = EncodingError { line: 3, charset: Charset::default() };
    assert_eq!(read(&file, Charset::default(), target()), Err(refusal.into()));
    let sheet = read(&file, "windows-1251".parse().unwrap(), target()).unwrap();
    assert_eq!(sheet.rows, rows("name,type\nOar,unit\nДракон,unit"));
}

#[test]
fn every_fault_is_reported_by_the_row_that_a_spreadsheet_shows() {
    let sheet = "Title\n\nname,type,cost,text\nA,unit,one,\"two\nlines\"\n\n,boat,2\nB,unit,1,a,b";
    assert_eq!(places(sheet), "4 cost, 6 type, 6 name, 7 E");
    let json = r#"[{"name": "A", "type": "unit", "cost": [1]}, 7, {"name": "B", "name": "C", "cots": 1}, {"name": "D", "type": "unit", "cots": 2}]"#;
    assert_eq!(places(json), "1 cost, 2 , 3 cots, 3 name, 3 type");
}

#[test]
fn a_bad_header_is_reported_once_with_the_nearest_column() {
    let found = faults("Nmae,type,cots,cost,Cost\nA,unit,1,1,1\nB,unit,1,1,1");
    let found: Vec<_> = found.iter().map(ToString::to_string).collect();
    let expected = [
        "Row 1, column Nmae: The system has no column `Nmae`. Did you mean `name`?",
        "Row 1, column cots: The system has no column `cots`. Did you mean `cost`?",
        "Row 1, column Cost: This column comes twice.",
        "Row 1, column name: The sheet needs a column `name`.",
    ];
    assert_eq!(found, expected);
}

#[test]
fn faults_past_the_limit_are_counted() {
    let found = faults(format!("name,type\n{}", ",unit\n".repeat(MAX_FAULTS + 234)));
    assert_eq!(found.len(), MAX_FAULTS + 1);
    assert_eq!(found[MAX_FAULTS].message, "These are the first 1000 of 1234 faults.");
}

#[test]
fn a_file_that_is_no_sheet_is_refused_with_the_cause() {
    let files: [(&[u8], &str); 7] = [
        (b"", "no header"),
        (b"just,some\nwords,here", "no header"),
        (b"name,type\n\"A,unit\nB,\"unit\"", "Row 2 has a quote"),
        (b"{\"cards\": []}", "an array"),
        (b"[{\"name\": \"A\"", "malformed"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "Office"),
    ];
    for (file, cause) in files {
        let refusal = read(file, Charset::default(), target());
        assert!(
            matches!(&refusal, Err(SheetError::Unreadable(message)) if message.contains(cause)),
            "{refusal:?}"
        );
    }
}

#[test]
fn a_sheet_past_a_limit_is_refused() {
    let files = [
        vec![0; MAX_BYTES + 1],
        format!("name,type\n{}", ",unit\n".repeat(MAX_ROWS + 1)).into_bytes(),
        format!("[{}{{}}]", "{},".repeat(MAX_ROWS)).into_bytes(),
        format!("name,type\nA,unit{}x", ",".repeat(MAX_COLUMNS)).into_bytes(),
    ];
    for file in files {
        assert!(matches!(read(&file, Charset::default(), target()), Err(SheetError::TooLarge(_))));
    }
}
