use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::tests::round_trip::awkward_name;
use crate::tests::seeded;
use quarterdeck_cards::catalogue::{Card, Catalogue, Printing};

pub(super) fn by_id(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort_by(|left, right| left.id.cmp(&right.id));
    rows
}

fn assert_uploads_unchanged(catalogue: &Catalogue, set: &str, target: Target, rows: Vec<Row>) {
    let rows = by_id(rows);
    for kind in [SheetKind::Csv, SheetKind::Json] {
        let file = write(catalogue, set, kind).bytes;
        let sheet = read(&file, Charset::default(), target).unwrap();
        assert_eq!(
            (&by_id(sheet.rows), sheet.warnings),
            (&rows, vec![]),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
    let csv = String::from_utf8(write(catalogue, set, SheetKind::Csv).bytes).unwrap();
    for record in syntax::delimited::records(&csv, b',') {
        assert!(
            record.unwrap().cells.iter().all(|(_, cell)| !cell.starts_with(['=', '+', '-', '@'])),
            "{csv}"
        );
    }
}

fn card() -> impl Strategy<Value = serde_json::Value> {
    let cost = select(vec![
        json!(null),
        json!(0),
        json!(-3),
        json!(1_000_000_000),
        json!("X"),
        json!("*"),
        json!("-"),
    ]);
    let prose = || vec((awkward_name(), select(&["\n", " \r\n", "\t", "\u{a0}", "\n\n+"][..])), 0..3);
    let number = option::of(select(&["007", "1.10", "-1", "12a", "1e3"][..]));
    (awkward_name(), cost, prose(), prose(), vec(awkward_name(), 0..3), any::<Option<bool>>(), number).prop_map(
        |(name, cost, text, faction, traits, unique, number)| {
            let [text, faction] = [text, faction].map(|parts| parts.into_iter().map(|(part, gap)| part + gap).collect::<String>());
            json!({
                "name": name, "type": "unit", "cost": cost, "text": text, "faction": faction, "traits": traits,
                "unique": unique, "number": number, "image_url": unique.map(|_| "https://cards.example/a b,c.png"),
            })
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_set_downloads_as_a_sheet_that_uploads_unchanged(mut cards in vec(card(), 1..6), author in option::of(Just("alice"))) {
        for (card, index) in cards.iter_mut().zip(1..) {
            card["id"] = json!(format!("{}0100{index}", if index == 2 { "-" } else { "" }));
        }
        let target = Target { author, ..target() };
        let rows = read(json!(cards).to_string().as_bytes(), Charset::default(), target).unwrap().rows;
        let set = if author.is_some() { "alice~reef" } else { "core" };
        let cards = rows.iter().cloned().map(|Row { id, face, printing }| {
            Card { id, revision: 1, face, printings: vec![Printing { set: set.into(), ..printing }] }
        });
        let catalogue = Catalogue::new("tide".into(), SYSTEM.clone(), Vec::new(), cards.collect(), |_| false);
        assert_uploads_unchanged(&catalogue, set, target, rows);
    }
}
