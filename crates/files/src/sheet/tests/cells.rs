use super::*;

fn sheet(column: &str, cell: &str) -> String {
    format!("name,type,{column}\nCutter,unit,\"{}\"", cell.replace('"', "\"\""))
}

fn attribute(column: &str, cell: &str) -> Option<Value> {
    rows(sheet(column, cell)).remove(0).face.attributes.remove(column)
}

#[test]
fn numbers_and_marks_read_as_people_write_them() {
    for (cell, number) in [
        ("3", 3),
        (" 3.0 ", 3),
        ("3,00", 3),
        ("+3", 3),
        ("−3", -3),
        ("'-3", -3),
        ("３", 3),
        ("1.2E+3", 1200),
        ("1\u{a0}200", 1200),
    ] {
        assert_eq!(attribute("cost", cell), Some(Value::Integer(number)), "{cell}");
    }
    for (cell, mark) in [("X", "X"), ("x", "X"), ("*", "*"), ("-", "-"), ("—", "-")] {
        assert_eq!(attribute("cost", cell), Some(Value::Text(mark.into())), "{cell}");
    }
    assert_eq!(attribute("cost", " "), None);
}

#[test]
fn a_collector_number_is_text_unless_a_spreadsheet_has_respelled_it() {
    for (cell, number) in
        [("7.0", "7"), ("1.0E+01", "10"), ("１２", "12"), ("007", "007"), ("1E1", "1E1"), ("7a", "7a")]
    {
        assert_eq!(rows(sheet("number", cell))[0].printing.number.as_deref(), Some(number), "{cell}");
    }
}

#[test]
fn booleans_and_lists_read_as_people_write_them() {
    for (cell, flag) in [
        ("yes", true),
        ("TRUE", true),
        ("1", true),
        ("1.0", true),
        ("No", false),
        ("false", false),
        ("0", false),
    ] {
        assert_eq!(attribute("unique", cell), Some(Value::Boolean(flag)), "{cell}");
    }
    for cell in ["Sail, Oar", "Sail;Oar;", "Sail | Oar", "Sail\nOar", r#"["Sail", "Oar"]"#] {
        assert_eq!(attribute("traits", cell), Some(Value::List(vec!["Sail".into(), "Oar".into()])), "{cell}");
    }
    assert_eq!(attribute("traits", ", ,"), None);
}

#[test]
fn a_bad_cell_is_refused_in_its_column() {
    let bad = [
        (
            "cost",
            &["three", "2.5", "1.000", "1,200", "1 2", "NaN", "inf", "1e99", "1000000001", "#REF!", "3 gold"]
                [..],
        ),
        ("unique", &["maybe", "2"]),
        ("traits", &[&"a,".repeat(101), &"a".repeat(201), "[[1]]"]),
        ("text", &["a\u{1}b", &"a".repeat(10_001)]),
        ("id", &["Big Ship", "other.ship", "alice~ship", &"a".repeat(81)]),
        ("number", &[&"1".repeat(41)]),
        ("image_url", &["javascript:alert(1)", "ftp://host/a.png", "cards/a.png", "https://"]),
        ("effects", &["[]"]),
    ];
    for (column, cells) in bad {
        for cell in cells {
            assert_eq!(places(sheet(column, cell)), format!("2 {column}"), "{cell}");
        }
    }
}

#[test]
fn ids_stay_text_and_carry_a_fans_name() {
    let ids = |file: &str, author| {
        let sheet = read(file.as_bytes(), Charset::default(), Target { author, ..target() }).unwrap();
        sheet.rows.iter().map(|row| row.id.to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        ids("id,name,type\n01001,A,unit\n,Bosun’s Café,unit\ntide.c,C,unit", None),
        "tide.01001 tide.bosuns-cafe tide.c"
    );
    assert_eq!(
        ids("id,name,type\n,A,unit\nb,B,unit\nalice~c,C,unit\ntide.alice~d,D,unit", Some("alice")),
        "tide.alice~a tide.alice~b tide.alice~c tide.alice~d"
    );
    assert!(
        read(b"id,name,type\nbob~a,A,unit", Charset::default(), Target { author: Some("alice"), ..target() })
            .is_err()
    );
}

#[test]
fn rows_that_share_a_name_or_a_slug_need_ids() {
    assert_eq!(rows("id,name,type\na,Scout,unit\nb,Scout,unit").len(), 2);
    assert_eq!(places("name,type\nScout,unit\nSCOUT,unit\nScout,unit"), "2 id, 3 id, 4 id");
    assert_eq!(places("id,name,type\n,Scout,unit\nb,Scout,unit"), "2 id");
    assert_eq!(places("id,name,type\nb,Scout,unit\n,Scout,unit"), "3 id");
    assert_eq!(places("name,type\nFire!,unit\nFire?,unit"), "3 id");
    assert_eq!(places("id,name,type\na,A,unit\na,B,unit"), "3 id");
}
