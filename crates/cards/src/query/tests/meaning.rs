//! What each part of the language finds.

use serde_json::json;

use super::{TIDE, everything, slugs};
use crate::testing::tide;

#[track_caller]
fn finds(query: &str, expected: &str) {
    assert_eq!(slugs(&TIDE, &everything(query)).unwrap().join(" "), expected, "{query}");
}

#[test]
fn bare_words_are_parts_of_the_name_or_the_text() {
    finds("", "bosuns-call crab crab-king deja-vu pearl");
    finds("RAW", "bosuns-call deja-vu");
    finds("each king", "crab-king");
    finds("name:crab -text:crab", "crab");
}

#[test]
fn a_phrase_keeps_its_words_together_across_line_breaks() {
    finds("\"draw two\"", "deja-vu");
    finds("\"two draw\"", "");
    finds("text:\"then draw\"", "bosuns-call");
    finds("\"or\"", "");
}

#[test]
fn case_accents_quotes_and_dashes_never_matter() {
    finds("NAME:deja", "deja-vu");
    finds("de\u{301}ja", "deja-vu");
    finds("bosun's", "bosuns-call");
    finds(r#"text:"\"ahoy\" - then""#, "bosuns-call");
    finds("“crab king” OR Type:RELIC", "crab-king pearl");
    finds("–type:unit cost:−2", "bosuns-call");
}

#[test]
fn a_colon_contains_for_prose_has_for_a_list_and_equals_elsewhere() {
    finds("name:crab", "crab crab-king");
    finds("name=crab", "crab");
    finds("text=\"draw two cards.\"", "deja-vu");
    finds("text=draw", "");
    finds("faction:reef", "crab crab-king");
    finds("traits:\"hard shell\"", "crab");
    finds("traits:shell", "");
    finds("type:uni", "");
    finds("unique:yes", "crab-king");
    finds("unique:false", "pearl");
}

#[test]
fn a_mark_matches_itself_and_stays_out_of_comparisons() {
    finds("cost:x", "deja-vu");
    finds("cost<=1", "bosuns-call crab");
    finds("cost<1", "bosuns-call");
    finds("cost>1", "crab-king");
    finds("cost>=1", "crab crab-king");
    finds("cost!=1", "bosuns-call crab-king");
    finds("-cost:1", "bosuns-call crab-king deja-vu pearl");
    finds("cost>9223372036854775807 or cost<-9223372036854775808", "");
}

#[test]
fn not_binds_tightest_and_or_loosest() {
    finds("type:relic or type:unit cost>1", "crab-king pearl");
    finds("(type:relic or type:unit) cost>1", "crab-king");
    finds("-(type:relic or type:unit)", "bosuns-call deja-vu");
    finds("--type:relic", "pearl");
}

#[test]
fn every_card_has_an_id_a_set_zones_and_a_legality() {
    finds("id:crab or id:tide.pearl or id:other.deja-vu", "crab pearl");
    finds("set:core type!=unit", "bosuns-call deja-vu pearl");
    finds("zone:side", "crab crab-king");
    finds("-legal:standard", "crab-king");
}

#[test]
fn a_pasted_name_finds_its_card_first_whatever_it_holds() {
    let names = [
        "A.B.C. Warrior",
        "Æther: Vial",
        "Signal (Red",
        "Cut // Run",
        "\"Ace",
        "-Ghost",
        "Win or Lose",
        "or",
        "cost>1",
        "R&R",
        "12 Pounder",
        "<=>",
        "龍",
        "Lose",
    ];
    let cards = names
        .iter()
        .zip(0..)
        .map(|(name, id)| json!({"id": format!("c{id}"), "name": name, "type": "unit", "cost": id}));
    let snapshot = tide(&cards.collect(), &json!([]));
    for (id, name) in names.iter().enumerate() {
        for sort in ["", "-cost"] {
            let pasted = format!(" {} ", name.to_uppercase());
            let found = slugs(&snapshot, &crate::query::Search { sort, ..everything(&pasted) }).unwrap();
            assert_eq!(found[0], format!("c{id}"), "{name}");
        }
    }
}
