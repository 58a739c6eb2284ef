//! `and`, `|`, and names that look like syntax.

use serde_json::json;

use super::{TIDE, everything, slugs};
use crate::testing::tide;

#[test]
fn and_and_bars_mean_what_they_do_elsewhere() {
    let cases: [(&str, &[&str]); 11] = [
        ("faction:reef and cost>1", &["crab-king"]),
        ("type:relic or type:unit AND cost:1", &["crab", "pearl"]),
        ("(cost:1 or cost:5) and -unique:true", &["crab"]),
        ("type:relic|spell cost:X|-2", &["bosuns-call", "deja-vu"]),
        ("faction:\"deep reef\"|reef -type:unit", &["deja-vu"]),
        ("-type:unit|spell", &["pearl"]),
        ("cost!=1|5", &["bosuns-call"]),
        ("type:unit king|pearl", &["crab-king"]),
        ("type:relic | cost:1", &["crab", "pearl"]),
        ("type:relic||cost:1", &["crab", "pearl"]),
        ("type:relic|cost:1", &["crab", "pearl"]),
    ];
    for (query, expected) in cases {
        assert_eq!(slugs(&TIDE, &everything(query)).unwrap(), expected, "{query}");
    }
}

#[test]
fn a_pasted_name_comes_first_whatever_it_holds() {
    let names = [
        "Fire and Ice",
        "Fire | Ice",
        "/Ice/",
        "Ice*",
        "Not (Ice)",
        "Fire && Ice",
        "Má",
        "Mã",
        "A Fire of Ice",
    ];
    let cards =
        names.iter().zip(0..).map(|(name, id)| json!({"id": format!("c{id}"), "name": name, "type": "unit"}));
    let snapshot = tide(&cards.collect(), &json!([]));
    for (name, id) in names.into_iter().zip(0..) {
        assert_eq!(slugs(&snapshot, &everything(name)).unwrap()[0], format!("c{id}"), "{name}");
    }
    let found = |query: &str| slugs(&snapshot, &everything(query)).unwrap();
    assert_eq!(found("ma"), ["c6", "c7"], "accents are ignored in finding a card");
    assert_eq!(found("fire and"), ["c0"], "a name may be half typed");
    assert_eq!(found("name:/ice"), ["c2"], "text that a card holds is no pattern");
}

#[test]
fn a_name_is_found_without_its_punctuation() {
    assert_eq!(slugs(&TIDE, &everything("bosuns call")).unwrap(), ["bosuns-call"]);
}
