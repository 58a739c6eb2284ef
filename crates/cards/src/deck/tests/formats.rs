//! What a format may say, and what it inherits.

use crate::catalogue::Viewer;
use serde_json::{Value as Json, json};

use super::{codes, deck, spec, with_fans};
use crate::deck::{FormatSpec, Rule};
use crate::json::{self, FieldError};
use crate::testing::{TODAY, judge};

fn faults(fields: &Json) -> Vec<FieldError> {
    with_fans(&[]).format_faults("new", &spec(fields))
}

fn pointers(faults: Vec<FieldError>) -> Vec<String> {
    faults.into_iter().map(|fault| fault.pointer).collect()
}

#[test]
fn each_faulty_field_of_a_rule_is_pointed_at() {
    let cases = [
        (json!({"kind": "forbid", "code": "Bad Code"}), "code"),
        (json!({"kind": "forbid", "of": "cots>1"}), "of"),
        (json!({"kind": "forbid", "of": "type:unti"}), "of"),
        (json!({"kind": "forbid", "of": "legal:standard"}), "of"),
        (json!({"kind": "forbid", "when": "zone:attic"}), "when"),
        (json!({"kind": "forbid", "max": 1}), "max"),
        (json!({"kind": "forbid", "from": "2027-01-02", "until": "2027-01-01"}), "until"),
        (json!({"kind": "forbid", "message": " "}), "message"),
        (json!({"kind": "forbid", "message": "{cards} {cards}"}), "message"),
        (json!({"kind": "count"}), "max"),
        (json!({"kind": "count", "min": 2, "max": 1}), "max"),
        (json!({"kind": "count", "min": -1}), "min"),
        (json!({"kind": "count", "one_of": []}), "one_of"),
        (json!({"kind": "count", "one_of": vec![1; Rule::MAX_ONE_OF + 1]}), "one_of"),
        (json!({"kind": "count", "one_of": [1, 9], "min": 2, "max": 8}), "one_of"),
        (json!({"kind": "count", "max": 1, "attribute": "cost"}), "attribute"),
        (json!({"kind": "copies", "max": 3, "min": 1}), "min"),
        (json!({"kind": "copies", "max_from": "faction"}), "max_from"),
        (json!({"kind": "sum", "max": 1}), "attribute"),
        (json!({"kind": "sum", "max": 1, "attribute": "cots"}), "attribute"),
        (json!({"kind": "sum", "max": i64::MAX, "attribute": "cost"}), "max"),
    ];
    for (mut rule, field) in cases {
        rule.as_object_mut().unwrap().entry("code").or_insert(json!("rule"));
        let rules = json!({"rules": [{"kind": "count", "code": "sound", "min": 0}, rule]});
        assert_eq!(pointers(faults(&rules)), [format!("/rules/1/{field}")], "{rule}");
    }
}

#[test]
fn a_misspelt_word_in_a_rule_gets_a_suggestion() {
    let rule = json!({"kind": "sum", "code": "budget", "of": "type:unti", "attribute": "cots", "max": 1});
    let faults = faults(&json!({"rules": [rule]}));
    assert!(faults[0].message.ends_with("Did you mean `cost`?"), "{faults:?}");
    assert!(faults[1].message.ends_with("Did you mean `unit`? (at position 5)"), "{faults:?}");
}

#[test]
fn an_unknown_field_is_refused() {
    let format =
        json!({"system": "tide", "name": "Test", "rules": [{"kind": "count", "code": "size", "maximum": 1}]});
    assert_eq!(json::from_value::<FormatSpec>(&format).unwrap_err().pointer, "/rules/0/maximum");
}

#[test]
fn a_format_has_limits_on_its_rules_words_and_comparisons() {
    let forbid = |of: &str, terms: usize, rules: usize| {
        let rule = json!({"kind": "forbid", "code": "banned", "of": vec![of; terms].join(" or ")});
        pointers(faults(&json!({"rules": vec![rule; rules]})))
    };
    for (of, terms, most_rules) in [("id:crab", 20, 200), ("crab", 16, 4), ("cost>1", 100, 5)] {
        assert!(forbid(of, terms, most_rules).is_empty(), "{of}");
        assert_eq!(forbid(of, terms, most_rules + 1), ["/rules"], "{of}");
    }
}

#[test]
fn extends_takes_over_rules_and_pool_and_adds_to_them() {
    let snapshot = with_fans(&[
        ("standard", json!({"rules": [{"kind": "copies", "code": "copy_limit", "max": 3}]})),
        ("alice~reef", json!({"extends": "standard", "sets": ["alice~reef"]})),
        (
            "bob~lean",
            json!({"extends": "alice~reef", "rules": [{"kind": "count", "code": "size", "max": 3}]}),
        ),
    ]);
    let verdict = |list: &str| judge(&snapshot, "bob~lean").verdict(&deck(list));
    assert!(verdict("3 alice~coral").legal);
    assert_eq!(codes(&verdict("4 alice~coral")), ["copy_limit", "size"]);
    assert_eq!(verdict("1 crab").legal_in, ["standard"], "only the system owner's formats are listed");
}

#[test]
fn a_cycle_or_too_long_a_chain_of_extends_is_refused() {
    let ids = ["f0", "f1", "f2", "f3", "f4", "f5", "f6", "f7"];
    let link =
        |index: usize| (ids[index], json!({"extends": index.checked_sub(1).map(|parent| ids[parent])}));
    let snapshot = with_fans(&(0..ids.len()).map(link).collect::<Vec<_>>());
    let fault = |id: &str, parent: &str| snapshot.format_faults(id, &spec(&json!({"extends": parent}))).pop();
    assert_eq!(fault("new", "f6"), None);
    for (id, parent, cause) in [
        ("new", "f7", "at most 8"),
        ("f0", "f2", "cycle"),
        ("new", "new", "cycle"),
        ("new", "f9", "no format"),
    ] {
        let fault = fault(id, parent).unwrap();
        assert!(fault.pointer == "/extends" && fault.message.contains(cause), "{fault}");
    }
}

#[test]
fn private_sets_and_formats_serve_only_their_authors_private_formats() {
    let snapshot = with_fans(&[("alice~draft", json!({"visibility": "private"}))]);
    let faults = |id: &str, visibility: &str| {
        let fields = json!({"visibility": visibility, "sets": ["alice~vault"], "extends": "alice~draft"});
        pointers(snapshot.format_faults(id, &spec(&fields)))
    };
    assert!(faults("alice~mine", "private").is_empty());
    assert_eq!(faults("alice~mine", "public"), ["/sets/0", "/extends"]);
    assert_eq!(faults("bob~mine", "private"), ["/sets/0", "/extends"]);
    assert!(snapshot.judge("alice~draft", Viewer::User("bob"), TODAY).is_none());
}

#[test]
fn a_stored_format_that_no_longer_fits_its_system_admits_nothing() {
    let snapshot =
        with_fans(&[("stale", json!({"rules": [{"kind": "forbid", "code": "old", "of": "colour:red"}]}))]);
    let verdict = judge(&snapshot, "stale").verdict(&deck("1 crab"));
    assert_eq!(codes(&verdict), ["format_invalid"]);
    assert!(!verdict.legal && verdict.legal_in.is_empty());
}
