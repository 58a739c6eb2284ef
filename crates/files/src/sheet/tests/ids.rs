use super::*;
use quarterdeck_cards::catalogue::{Card, Printing};

/// The slugs that these names get in the set `core`, beside stored cards of `(slug, name, set)`.
fn slugs(names: &[&str], stored: &[(&str, &str, &str)]) -> Vec<String> {
    let cards = stored.iter().map(|(slug, name, set)| Card {
        id: CardId::new("tide", slug),
        revision: 1,
        face: Face { name: (*name).into(), kind: "unit".into(), ..Face::default() },
        printings: vec![Printing::of(set)],
    });
    let catalogue = Catalogue::new("tide".into(), SYSTEM.clone(), Vec::new(), cards.collect(), |_| false);
    let file = format!("name,type\n{},unit", names.join(",unit\n"));
    let sheet = read(file.as_bytes(), Charset::default(), Target::of(&catalogue, "core")).unwrap();
    sheet.rows.iter().map(|row| row.id.slug().to_owned()).collect()
}

// The suffixes are the CRC-32 of `má` and of `mã`.
const CHEEK: &str = "ma-fe489692";
const HORSE: &str = "ma-1046f7be";

#[test]
fn names_that_differ_in_accents_are_two_cards_in_any_order() {
    assert_eq!(slugs(&["Má", "Mã"], &[]), [CHEEK, HORSE]);
    assert_eq!(slugs(&["Mã", "Má"], &[]), [HORSE, CHEEK]);
    assert_eq!(slugs(&["Má"], &[]), ["ma"]);
    assert_eq!(rows("id,name,type\nma,Má,unit\n,Mã,unit")[1].id.slug(), HORSE);
    assert_eq!(places("name,type\nMá,unit\nMÁ,unit"), "2 id, 3 id");
}

#[test]
fn a_stored_card_keeps_its_id_when_its_rival_comes_or_goes() {
    assert_eq!(slugs(&["Mã", "Má"], &[("ma", "Má", "core")]), [HORSE, "ma"]);
    assert_eq!(slugs(&["Mã"], &[("ma", "Má", "core"), (HORSE, "Mã", "core")]), [HORSE]);
    assert_eq!(slugs(&["Má"], &[(CHEEK, "Má", "core"), (HORSE, "Mã", "core")]), [CHEEK]);
}

#[test]
fn other_accents_correct_the_sets_own_card_but_reprint_no_other_sets() {
    assert_eq!(slugs(&["Má"], &[("ma", "Ma", "core")]), ["ma"]);
    assert_eq!(slugs(&["Mã"], &[("ma", "Má", "gale")]), [HORSE]);
    assert_eq!(slugs(&["Má"], &[("ma", "Má", "gale")]), ["ma"]);
}
