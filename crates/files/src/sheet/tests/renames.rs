use proptest::prelude::*;

use super::round_trip::by_id;
use super::*;
use crate::tests::seeded;

/// Uploads the sheets in turn, each to its set. Gives the last, or the first refusal.
fn uploads_in(system: &System, sheets: &[(&str, &str)]) -> Result<Sheet, SheetError> {
    let mut history = Vec::new();
    let mut last = Sheet::default();
    for (set, file) in sheets {
        let catalogue = stored(system, &history);
        last = read(file.as_bytes(), Charset::default(), Target::of(&catalogue, set))?;
        history.push((*set, last.rows.clone()));
    }
    Ok(last)
}

fn slugs(sheet: &Sheet) -> String {
    sheet.rows.iter().map(|row| row.id.slug()).collect::<Vec<_>>().join(" ")
}

/// The slugs of the last of some sheets of one set.
fn after(sheets: &[&str]) -> String {
    let sheets: Vec<_> = sheets.iter().map(|sheet| ("core", *sheet)).collect();
    slugs(&uploads_in(&one_type(), &sheets).unwrap())
}

fn one_type() -> System {
    system_with(json!({"types": {"card": "main"}}))
}

const FIRST: &str = "name,cost,text\nOar,1,Row with Oar.\nMast,2,";

#[test]
fn a_row_without_an_id_keeps_the_card_of_its_name() {
    assert_eq!(after(&["id,name\ng1,Oar\ng2,Mast", "name,cost\nMAST,5\nOar,6\nKeel,1"]), "g2 g1 keel");
    assert_eq!(after(&["id,name\ng1,Oar", "name,cost\nKeel,3", "name\nOar"]), "g1");
    let reprint = uploads_in(&one_type(), &[("core", "id,name\ng1,Oar"), ("gale", "name\nOar")]);
    assert_eq!(slugs(&reprint.unwrap()), "g1");
}

#[test]
fn a_row_that_differs_only_in_its_name_is_a_rename() {
    assert_eq!(after(&[FIRST, "name,cost,text\nSpar,2,\nSweep,1,Row with Sweep."]), "mast oar");
    assert_eq!(after(&[FIRST, "name,cost,text\nOar,1,Row with Oar.\nSpar,3,"]), "oar spar");
    assert_eq!(after(&["name,number\nOar,1", "name,number\nSweep,2"]), "sweep");

    let sheets = ["name\nOar", "name\nSweep", "name\nPaddle"].map(|sheet| ("core", sheet));
    let sheet = uploads_in(&one_type(), &sheets).unwrap();
    assert_eq!(
        (slugs(&sheet), &sheet.rows[0].face.formerly),
        ("oar".into(), &vec!["Oar".into(), "Sweep".into()])
    );
}

#[test]
fn a_renamed_cards_id_is_not_given_to_a_new_card_of_its_old_name() {
    assert_eq!(after(&["name\nOar", "name\nSweep", "name,cost\nOar,9\nSweep,"]), "oar-2 oar");
    let other_set = [("core", "name\nOar"), ("core", "name\nSweep"), ("gale", "name,cost\nOar,9")];
    assert_eq!(slugs(&uploads_in(&one_type(), &other_set).unwrap()), "oar-2");
}

#[test]
fn formerly_settles_what_content_cannot() {
    let twins = "name,cost\nOar,1\nMast,1";
    let unsure = uploads_in(&one_type(), &[("core", twins), ("core", "name,cost\nSweep,1\nSpar,1")]).unwrap();
    assert_eq!(slugs(&unsure), "sweep spar");
    assert!(unsure.warnings[0].message.contains("`Mast` or `Oar`"), "{:?}", unsure.warnings);

    let settled = "name,cost,formerly\nSweep,7,Oar\nSpar,1,";
    assert_eq!(after(&[twins, settled]), "oar mast");
    let swapped = "name,formerly\nMast,Oar\nOar,Mast";
    assert_eq!(after(&[twins, swapped]), "oar mast");
    assert_eq!(after(&[twins, swapped, swapped]), "oar mast");
}

#[test]
fn a_reprint_under_the_old_name_is_refused_with_both_sets_named() {
    let old = "name,cost\nOar,1";
    let history = [("core", old), ("gale", old), ("core", "name,cost\nSweep,1")];
    let then = |sheet| uploads_in(&one_type(), &[&history[..], &[("gale", sheet)]].concat());
    let refusal = then(old).unwrap_err().to_string();
    assert!(["`gale`", "`core`", "`Sweep`"].iter().all(|word| refusal.contains(word)), "{refusal}");
    assert_eq!(slugs(&then("name,cost\nSweep,1").unwrap()), "oar");
    assert_eq!(slugs(&then("name,cost,formerly\nOar,1,Sweep").unwrap()), "oar");
}

#[test]
fn namesakes_keep_their_ids_through_sorting_and_edits() {
    let system = system_with(json!({"types": {"card": "main"}, "sheet": {"allow_namesakes": true}}));
    let first = ("core", "name,cost\nGold,1\nGold,2\nGold 2,0\nGold,3");
    let then = |sheet| uploads_in(&system, &[first, ("core", sheet)]).map(|sheet| slugs(&sheet));
    assert_eq!(then(first.1).unwrap(), "gold gold-3 gold-2 gold-4");
    assert_eq!(then("name,cost\nGold,3\nGold,7\nGold,1").unwrap(), "gold-4 gold-3 gold");
    assert_eq!(then("name,cost\nGold,10\nGold,20\nGold,30").unwrap(), "gold gold-3 gold-4");
    assert!(then("name,cost\nGold,10\nGold,20").unwrap_err().to_string().contains("Give the row an id"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_sheet_that_was_taken_changes_nothing_when_it_comes_again(
        sheets in prop::collection::vec((0..2usize, prop::collection::vec((0..7usize, 0..2u8, 0..14usize), 1..5)), 1..5),
        allow_namesakes: bool,
    ) {
        const NAMES: [&str; 7] = ["Oar", "Mast", "Oar!", "Oar 2", "Má", "Mã", "Sweep"];
        let system = system_with(json!({"types": {"card": "main"}, "sheet": {"allow_namesakes": allow_namesakes}}));
        let mut history = Vec::new();
        for (set, rows) in sheets {
            let set = ["core", "gale"][set];
            let row = |(name, cost, former): (usize, u8, usize)| format!("{},{cost},{}\n", NAMES[name], NAMES.get(former).unwrap_or(&""));
            let file = format!("name,cost,formerly\n{}", rows.into_iter().map(row).collect::<String>());
            let upload = |history: &[_]| read(file.as_bytes(), Charset::default(), Target::of(&stored(&system, history), set));
            let Ok(taken) = upload(&history) else { continue };
            history.push((set, taken.rows.clone()));
            prop_assert_eq!(upload(&history).map(|again| by_id(again.rows)), Ok(by_id(taken.rows)), "{}", file);
        }
    }
}
