use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::tests::seeded;

/// Inspects a sheet, and uploads it to the proposed system.
fn propose(file: &str) -> (serde_json::Value, Sheet) {
    let found = inspect(file.as_bytes(), InspectOptions::default()).unwrap();
    assert_eq!((found.system.faults(), &found.faults), (vec![], &vec![]), "{file}");
    let sheet = read(file.as_bytes(), Charset::default(), Target::new("new", &found.system, None)).unwrap();
    assert_eq!((sheet.rows.len(), &sheet.skipped_columns), (found.cards, &vec![]), "{file}");
    (json!(found.system), sheet)
}

fn names(sheet: &Sheet) -> Vec<&str> {
    sheet.rows.iter().map(|row| &*row.face.name).collect()
}

#[test]
fn each_column_gets_the_narrowest_kind_that_loses_nothing() {
    let (system, sheet) = propose(
        "Title,Type,Est. Value,HP,Rare?,Colors,Code,Range,Quote,Artist,Design notes,Qty,Effect,Set\n\
         Oar,Gear,1,2,yes,\"red, blue\",007,1-2,\"Row, row.\",Jo,too cheap,3,Draw.,A\n\
         Mast,gear,X,,no,red,010,3,\"Up, up.\",Al,,1,,A\n\
         Cook,Crew,,-1,,,,,,,,1,,B",
    );
    assert_eq!(system["types"], json!({"Gear": "main", "Crew": "main"}));
    let attributes = json!({
        "est_value": "integer", "hp": "integer", "rare": "boolean", "colors": "list", "code": "text", "range": "text",
        "quote": "text", "artist": "text", "design_notes": "text", "qty": "integer", "card_set": "text",
    });
    assert_eq!(system["attributes"], attributes);
    let fields = json!({
        "est_value": {"label": "Est. Value"}, "hp": {"label": "HP"}, "rare": {"label": "Rare?"}, "artist": {"per_printing": true},
        "design_notes": {"on_face": false, "private": true}, "qty": {"on_face": false}, "card_set": {"label": "Set"},
    });
    assert_eq!(system["fields"], fields);
    assert_eq!(system["sheet"], json!({"columns": {"Effect": "text"}}));
    assert_eq!(sheet.rows[0].face.text, "Draw.");
}

#[test]
fn a_type_is_proposed_in_its_usual_spelling() {
    let (system, _) = propose("name,type\nA,GEAR\nB,gear\nC,gear\nD,crew.\nE,crew\nF,ｓｈｉｐ\nG,ship");
    assert_eq!(system["types"], json!({"gear": "main", "crew": "main", "ship": "main"}));
}

#[test]
fn a_row_of_totals_changes_nothing_in_the_proposal() {
    for (clean, total) in [
        ("name,type,cost,rare\nOar,gear,1,yes\nMast,crew,2,no", "Total,,3,1"),
        ("name,cost\nOar,700\nMast,500", "Total:,\"1,200\""),
    ] {
        let (system, sheet) = propose(&format!("{clean}\n{total}"));
        assert_eq!(system, propose(clean).0);
        assert_eq!(names(&sheet), ["Oar", "Mast"]);
    }
}

#[test]
fn the_header_and_the_names_are_found_in_untidy_sheets() {
    let files = [
        "Oar Wars;;\nTitle;v3;\n;;\nCost;Card Name;Text\n1;Oar;a, b, c\n2;Mast;d, e, f",
        "Qty\tPiece\tImage\n1\tOar\toar.png\n1\tMast\tmast.png",
        ",cost,type\nOar,1,gear\nMast,2,",
        "カード名,コスト,種類\nOar,1,道具\nMast,2,道具",
        "name,type,cost\n,GEAR,\nOar,gear,1\nname,type,cost\nMast,gear,2\n,Total,3",
        "id,number,name,icon,icon,type\n1,,Oar,a,b,gear\n1,,Mast,c,d,gear",
        "Name\nOar\nMast",
        r#"[{"title": "Oar", "tags": ["a"], "stats": {"a": 1}}, {"title": "Mast", "cost": 2}]"#,
    ];
    for file in files {
        assert_eq!(names(&propose(file).1), ["Oar", "Mast"], "{file}");
    }
    assert_eq!(
        names(&propose("name,value\nGold,1\nGold,1\n\"Gold\nBar\",2").1),
        ["Gold", "Gold", "Gold Bar"]
    );
}

#[test]
fn a_correction_is_followed_and_a_system_is_compared() {
    let file = b"Name,Suit,Mana,cost,Junk\nOar,Cups,1,2,x\nMast,Swords,2,2,y";
    let columns = serde_json::from_value(json!({"suit": "type", "Mana": "energy", "Junk": ""})).unwrap();
    let options =
        InspectOptions { columns: Some(&columns), compared: Some(target()), ..InspectOptions::default() };
    let found = inspect(file, options).unwrap();
    assert_eq!(Vec::from_iter(found.system.types.keys()), ["Cups", "Swords"]);
    let read_as = found.columns.iter().map(|column| (&*column.proposed, column.known_as.as_deref()));
    assert_eq!(
        Vec::from_iter(read_as),
        [("name", Some("name")), ("type", None), ("energy", None), ("cost", Some("cost")), ("", None)]
    );
    assert_eq!((found.cards, found.warnings), (2, vec![]));
}

#[test]
fn what_no_system_could_take_is_named() {
    let found = inspect(b"name,text\nOar,Row, row\nMast,Up", InspectOptions::default()).unwrap();
    assert_eq!((found.faults[0].row, &*found.faults[0].column), (2, "C"));
    let doubtful =
        inspect(b"name,type,cost\nOar,gear,1\nMast,gear.,2g\nSpares,,3", InspectOptions::default()).unwrap();
    let places = doubtful.warnings.iter().map(|warning| (warning.row, &*warning.column));
    assert_eq!(Vec::from_iter(places), [(3, "cost"), (4, "name")]);
    assert_eq!(Vec::from_iter(doubtful.system.types.keys()), ["gear", "card"]);
    assert!(matches!(inspect(b" \n", InspectOptions::default()), Err(SheetError::Unreadable(_))));
}

const HEADERS: [&str; 26] = [
    "Title",
    "name",
    "Type",
    "type",
    "ID",
    "#",
    "Number",
    "Text",
    "Effects",
    "Cost",
    "Cost ($)",
    "cots",
    "",
    "1st",
    "Set",
    "zone",
    "Сила",
    "Notes",
    "Back name",
    "Back cost",
    "Back type",
    "formerly",
    "Rulings",
    "image_url",
    "Artist",
    "?",
];
const CELLS: [&str; 16] = [
    "",
    "",
    "1",
    "2",
    "X",
    "2.5",
    "yes",
    "a; b",
    "a",
    "Fire!",
    "Fire?",
    "Má",
    "Mã",
    "2027-03-01: No.",
    "https://a.example/a.png",
    "[1]",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_table_uploads_to_its_proposal_with_a_card_for_each_row(
        headers in prop::collection::vec(select(&HEADERS[..]), 0..7),
        cells in prop::collection::vec(prop::collection::vec(select(&CELLS[..]), 7), 1..6),
    ) {
        let line = |first: &str, others: &[&str]| format!("{first},{}\n", others[..headers.len()].join(","));
        let body: String = cells.iter().enumerate().map(|(index, row)| line(["Oar", "Mast", "Oar"][index % 3], row)).collect();
        prop_assert_eq!(propose(&(line("Name", &headers) + &body)).1.rows.len(), cells.len());
    }
}

#[test]
fn a_faction_gets_the_alias_f_unless_a_column_has_that_name() {
    let system = |sheet: &str| inspect(sheet.as_bytes(), InspectOptions::default()).unwrap().system;
    assert_eq!(system("Name,Faction\nOar,Reef").field("faction").aliases, ["f"]);
    assert!(system("Name,Faction,F\nOar,Reef,1").field("faction").aliases.is_empty());
}

#[test]
fn a_header_that_no_system_could_map_is_refused() {
    let refusal =
        inspect("Pie\u{ffff}ce,cost\nOar,1\nMast,2".as_bytes(), InspectOptions::default()).unwrap_err();
    assert!(refusal.to_string().contains("U+FFFF"), "{refusal}");
}
