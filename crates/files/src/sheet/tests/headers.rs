use super::*;

fn read_in(system: &System, file: &str) -> Result<Sheet, SheetError> {
    read(file.as_bytes(), Charset::default(), Target::new("tide", system, None))
}

#[test]
fn a_header_matches_whatever_its_punctuation_and_by_its_usual_synonyms() {
    let clean = rows("id,name,type,cost,text\nsh1-001,Oar,unit,1,Row.");
    for header in ["ID,[Name],@type,Cost ($),Text:", "Card ID,Title,Card Type,c.o.s.t.,Rules Text"] {
        assert_eq!(rows(format!("{header}\nSH1-001,Oar,unit,1,Row.")), clean, "{header}");
    }
    let both = read_in(&SYSTEM, "Title,Name,type\nthe Bold,Oru,unit").unwrap();
    assert_eq!((&*both.rows[0].face.name, both.skipped_columns), ("Oru", vec!["Title".to_owned()]));
}

#[test]
fn a_near_miss_is_refused_and_any_other_column_is_skipped() {
    for header in ["cots", "Costs", "Factoin", "nmber", "Mana Cost", "Uniq", "formery"] {
        assert_eq!(places(format!("name,type,{header}\nOar,unit,1")), format!("1 {header}"));
    }
    for header in ["Notes", "Note", "Date", "Tier", "HP", "Effect", "Flavor text", "Art"] {
        let sheet = read_in(&SYSTEM, &format!("name,type,{header}\nOar,unit,1\n,,a remark")).unwrap();
        assert_eq!(
            (sheet.rows, sheet.skipped_columns),
            (rows("name,type\nOar,unit"), vec![header.to_owned()])
        );
        assert_eq!(sheet.warnings[0].column, header);
    }
    let json = read_in(&SYSTEM, r#"[{"title": "Oar", "type": "unit", "notes": {"by": "me"}}]"#).unwrap();
    assert_eq!(json.skipped_columns, ["notes"]);
    let margin = read_in(&SYSTEM, "name,type,,\nOar,unit,,ask Jo").unwrap();
    assert_eq!(margin.skipped_columns, ["Column D"]);
}

#[test]
fn a_system_with_one_type_needs_no_column_for_it() {
    let system = system_with(json!({"types": {"card": "main"}}));
    let clean = read_in(&system, "name,type,cost\nOar,card,1").unwrap().rows;
    for file in [
        "name,cost\nOar,1",
        "name;cost;;\nOar;1;;",
        "name,type,cost\nOar,,1",
        "Title,Tide\n\nname,cost\nOar,1\nname,cost",
    ] {
        assert_eq!(read_in(&system, file).unwrap().rows, clean, "{file}");
    }
    assert_eq!(places("name,cost\nOar,1"), "1 type");
}

#[test]
fn a_system_can_map_headers_and_its_downloads_still_upload() {
    let columns = json!({"Karte": "name", "Type": "faction", "Art": "type", "cots": "", "Column E": "cost"});
    let system = system_with(json!({"sheet": {"columns": columns}}));
    let sheet = read_in(&system, "Karte,Type,Art,cots,\nOar,reef,unit,x,3").unwrap();
    assert_eq!((&sheet.rows, sheet.warnings), (&rows("name,faction,type,cost\nOar,reef,unit,3"), vec![]));

    let catalogue = stored(&system, &[("core", sheet.rows.clone())]);
    for kind in [SheetKind::Csv, SheetKind::Json] {
        let file = String::from_utf8(write(&catalogue, "core", kind).bytes).unwrap();
        assert_eq!(read_in(&system, &file).unwrap().rows, sheet.rows, "{file}");
    }
}

#[test]
fn a_systems_own_attribute_wins_over_a_newer_column() {
    let system =
        system_with(json!({"attributes": {"formerly": "text", "rulings": "integer", "title": "text"}}));
    let face = read_in(&system, "name,type,formerly,rulings,title\nOar,unit,a tree,2,Sir")
        .unwrap()
        .rows
        .remove(0)
        .face;
    assert_eq!(json!(face.attributes), json!({"formerly": "a tree", "rulings": 2, "title": "Sir"}));
    assert!(face.formerly.is_empty());
}

#[test]
fn backs_rulings_and_former_names_are_read_and_written() {
    let rulings = "2027-03-01: It floats.\nEven loaded.\n- 2026-01-05 – No.";
    let sheet = rows(format!(
        "name,type,Back Name,Back Cost,back_text,formerly,rulings\nPup,unit,Seal,4,Dive.,\"Cub, the Small\nKit\",\"{rulings}\"\nCoin,unit,,,Tails."
    ));
    let back = json!({"name": "Seal", "type": "unit", "text": "Dive.", "attributes": {"cost": 4}});
    assert_eq!(json!(sheet[0].face.back), back);
    assert_eq!(sheet[1].face.back.as_ref().unwrap().name, "Coin");
    assert_eq!(sheet[0].face.formerly, ["Cub, the Small", "Kit"]);
    assert_eq!(
        json!(sheet[0].printing.rulings),
        json!([{"date": "2027-03-01", "text": "It floats.\nEven loaded."}, {"date": "2026-01-05", "text": "No."}])
    );
    let catalogue = stored(&SYSTEM, &[("core", sheet.clone())]);
    for kind in [SheetKind::Csv, SheetKind::Json] {
        assert_eq!(rows(write(&catalogue, "core", kind).bytes), [sheet[1].clone(), sheet[0].clone()]);
    }
    for bad in [
        "No date.",
        "1/2/2027: Which month?",
        "2027-02-30: No such day.",
        "2027-03-01:",
        "2027-03-01: A\n3.4.2027 B",
        "[{}]",
    ] {
        assert_eq!(places(format!("name,type,rulings\nOar,unit,\"{bad}\"")), "2 rulings", "{bad}");
    }
}
