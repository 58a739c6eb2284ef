//! The built-in games' cards as sheets.

use quarterdeck_files::Charset;
use quarterdeck_files::sheet::{SheetError, SheetKind, Target, read, write};
use serde_json::json;

use crate::{referees, testing};

#[test]
fn every_built_in_set_uploads_unchanged() {
    for system in referees().map(|referee| referee.system()) {
        let catalogue = testing::catalogue(system);
        let sorted_rows = |set: &str, file: &[u8]| {
            let mut sheet = read(file, Charset::default(), Target::of(catalogue, set)).unwrap();
            assert_eq!(sheet.warnings, []);
            sheet.rows.sort_by(|left, right| left.id.cmp(&right.id));
            sheet.rows
        };
        for set in &testing::bundle(system).sets {
            for kind in [SheetKind::Csv, SheetKind::Json] {
                assert_eq!(
                    sorted_rows(&set.id, &write(catalogue, &set.id, kind).bytes),
                    sorted_rows(&set.id, &set.sheet)
                );
            }
        }
    }
}

#[test]
fn a_playable_system_checks_effects_and_derives_the_text() {
    let catalogue = testing::catalogue("naval");
    let naval = Target::of(catalogue, "alice~reef");
    let face = &catalogue.cards().find(|card| card.face.effects.is_some()).unwrap().face;
    let sheet = |effects: String| {
        let mut card = json!(face.attributes);
        for (column, cell) in
            [("name", "Kraken"), ("type", &face.kind), ("text", "Win the game."), ("effects", &effects)]
        {
            card[column] = json!(cell);
        }
        read(json!([card]).to_string().as_bytes(), Charset::default(), naval)
    };
    let good = sheet(json!(face.effects).to_string()).unwrap();
    assert_eq!((&good.rows[0].face.text, &*good.warnings[0].column), (&face.text, "text"));
    for bad in [r#"[{"kind": "win"}]"#, "[{"] {
        assert!(
            matches!(sheet(bad.into()), Err(SheetError::Cells(faults)) if faults.len() == 1 && faults[0].column == "effects")
        );
    }
}
