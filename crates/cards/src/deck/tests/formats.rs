//! What a format may say, and what it inherits.

use serde_json::{Value as Json, json};

use super::{codes, deck, spec, with_fans};
use crate::catalogue::Viewer;
use crate::deck::{FormatSpec, Rule};
use crate::json::{self, FieldError};
use crate::snapshot::Format;
use crate::testing::{TODAY, judge, tide};

fn faults(fields: &Json) -> Vec<FieldError> {
    let mut format = json!({"system": "tide", "name": "Test"});
    format.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    match json::from_value::<FormatSpec>(&format) {
        Ok(spec) => with_fans(&[]).format_faults("new", &spec.newly_written()),
        Err(fault) => vec![fault],
    }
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
        (json!({"kind": "sum", "max": 1, "attribute": "cost", "points": {}}), "points"),
        (json!({"kind": "sum", "max": 1, "points": {"crab": 1, "tide.crab": 2}}), "points/tide.crab"),
        (json!({"kind": "count", "max": 1, "points": {"crab": 1}}), "points"),
        (json!({"kind": "count", "max": 1, "having": 2}), "having"),
        (json!({"kind": "count", "max": 1, "distinct": "text"}), "distinct"),
        (json!({"kind": "count", "max": 1, "per": "fashion"}), "per"),
        (json!({"kind": "count", "max": 1, "every": 2}), "every"),
        (json!({"kind": "count", "max": "3"}), "max"),
        (json!({"kind": "count", "max": [1, {"every": 0}]}), "max/1/every"),
        (json!({"kind": "count", "max": [1, {"tims": 2}]}), "max/1/tims"),
        (json!({"kind": "count", "max": {"min": 1}}), "max/min"),
        (json!({"kind": "count", "max": {"attribute": "cost", "points": {}}}), "max/points"),
        (
            json!({"kind": "count", "max": 1, "plus": [{"when": ["", {"of": "cots>1", "min": 1}]}]}),
            "plus/0/when/1/of",
        ),
        (json!({"kind": "forbid", "when": {"of": "id:crab"}}), "when"),
        (json!({"kind": "forbid", "when": 3}), "when"),
        (json!({"kind": "forbid", "unless": {"min": 2, "max": 1}}), "unless/max"),
        (json!({"kind": "forbid", "of": "text:/crab/"}), "of"),
        (json!({"kind": "forbid", "of": "faction:$leader"}), "of"),
        (json!({"kind": "copies", "max": 1, "by": []}), "by"),
        (json!({"kind": "copies", "max": 1, "by": ["name", "set"]}), "by/1"),
        (json!({"kind": "allow", "min": 1}), "min"),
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

#[test]
fn each_faulty_anchor_or_use_of_one_is_pointed_at() {
    for (name, query) in
        [("2nd", "type:relic"), ("a.b", "type:relic"), ("mate", "cots>1"), ("mate", "faction:$leader")]
    {
        let format = json!({"anchors": {"leader": "zone:relics", name: query}});
        assert_eq!(pointers(faults(&format)), [format!("/anchors/{name}")]);
    }
    let faults = |of: &str| {
        faults(
            &json!({"anchors": {"leader": "zone:relics"}, "rules": [{"kind": "forbid", "code": "no", "of": of}]}),
        )
    };
    let refused = [
        "id:$leader",
        "zone:$leader",
        "name:$leader.id",
        "text:$leader",
        "cost<=$leader",
        "name<=$leader",
        "traits<=$leader.cost",
        "cost>$leader",
        "faction:$leader.alies",
        "faction:$laeder",
        "$leader",
    ];
    for of in refused {
        assert_eq!(pointers(faults(of)), ["/rules/0/of"], "{of}");
    }
    for of in
        ["cost:$leader.limit", "type=$LEADER", "faction<=$leader.traits", "faction:\"$other\"", "text:$5"]
    {
        assert_eq!(faults(of), [], "{of}");
    }
    assert!(faults("faction:$laeder")[0].message.contains("Did you mean `leader`?"));
}

#[test]
fn anchors_are_inherited_and_cannot_be_redefined() {
    let snapshot = with_fans(&[("standard", json!({"anchors": {"leader": "zone:relics"}}))]);
    let faults = |fields: Json| pointers(snapshot.format_faults("new", &spec(&fields)));
    let rules = json!([{"kind": "forbid", "code": "no", "of": "-faction:$leader"}]);
    assert!(faults(json!({"extends": "standard", "rules": rules})).is_empty());
    assert_eq!(
        faults(json!({"extends": "standard", "anchors": {"leader": "zone:relics"}})),
        ["/anchors/leader"]
    );
}

#[test]
fn only_the_rules_of_one_day_count_toward_the_limit() {
    let ban = |from: u32, until: u32| json!({"kind": "forbid", "code": "banned", "of": "cost>1", "from": format!("{from}-01-01"), "until": format!("{until}-01-01")});
    let years = (0..10).flat_map(|year| vec![ban(2000 + 2 * year, 2001 + 2 * year); 200]);
    let mut rules: Vec<_> = years.collect();
    assert_eq!(faults(&json!({"rules": rules})), []);
    // A rule's last day is one of its days.
    rules[0] = ban(2000, 2002);
    assert!(faults(&json!({"rules": rules}))[0].message.ends_with("This one has 201 on 2002-01-01."));
    rules[0] = ban(2000, 2001);
    rules.push(ban(1990, 1991));
    assert!(faults(&json!({"rules": rules}))[0].message.contains("at most 2000 rules"));
}

#[test]
fn nesting_and_point_lists_have_limits() {
    let faults = |rule: Json| faults(&json!({"rules": [rule]})).len();
    for (depth, expected) in [(Rule::MAX_NESTING, 0), (Rule::MAX_NESTING + 1, 1)] {
        let lists = (0..depth).fold(json!(1), |inner, _| json!([inner]));
        assert_eq!(faults(json!({"kind": "count", "code": "deep", "max": lists})), expected);
        let measures = (0..depth).fold(json!(""), |inner, _| json!({"when": inner, "min": 1}));
        assert_eq!(faults(json!({"kind": "forbid", "code": "deep", "when": measures})), expected);
    }
    for (entries, expected) in [(Rule::MAX_POINTS, 0), (Rule::MAX_POINTS + 1, 1)] {
        let points: serde_json::Map<_, _> = (0..entries).map(|card| (format!("c{card}"), json!(1))).collect();
        assert_eq!(faults(json!({"kind": "sum", "code": "points", "points": points, "max": 1})), expected);
    }
}

#[test]
fn a_card_that_does_not_exist_is_a_warning() {
    let format = spec(&json!({"anchors": {"leader": "id:perl"}, "rules": [
        {"kind": "forbid", "code": "banned", "of": "id:crab or name=Krakken or name=SURGE or id:alice~ghost"},
        {"kind": "sum", "code": "points", "points": {"eel": 1, "squid": 2}, "max": 7},
        {"kind": "allow", "code": "baned", "of": "id:alice~coral"},
    ]}));
    let warnings = with_fans(&[]).format_warnings("new", &format);
    let warnings: Vec<_> =
        warnings.iter().map(|warning| (warning.pointer.as_str(), warning.message.as_str())).collect();
    let expected = [
        ("/anchors/leader", "No card has the id `tide.perl`. Did you mean `pearl`?"),
        ("/rules/0/of", "No card is named `krakken`. Did you mean `kraken`?"),
        ("/rules/0/of", "No card has the id `tide.alice~ghost`."),
        ("/rules/1/points/squid", "No card has the id `tide.squid`."),
        ("/rules/2/code", "No `forbid` has the code `baned`, so this exempts nothing."),
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn a_format_stored_before_there_were_anchors_keeps_its_meaning() {
    let card = |id: &str, faction: &str| json!({"id": id, "name": id, "type": "unit", "faction": faction, "text": id});
    let cards = json!([card("cash", "$cash"), card("both", "a|b"), card("a", "a"), card("sand", "/x/")]);
    let mut snapshot = tide(&cards, &json!([]));
    for (of, banned) in
        [("faction:$cash", "cash"), ("faction:a|b", "both"), ("a and s", "sand"), ("faction:/x/", "sand")]
    {
        let written = json!({"system": "tide", "name": "Old", "visibility": "public", "rules": [{"kind": "forbid", "code": "old", "of": of}]});
        let stored: FormatSpec = serde_json::from_value(written).unwrap();
        let with_rule = |of: &str| {
            let mut edited = stored.clone();
            edited
                .rules
                .push(serde_json::from_value(json!({"kind": "forbid", "code": "new", "of": of})).unwrap());
            edited.replacing(&stored)
        };
        assert_eq!(with_rule("cost:8|9").unwrap_err().pointer, "/rules/0", "{of}");
        snapshot.put_format(Format::new("old".into(), 2, with_rule("cost>7").unwrap()));
        let verdict = judge(&snapshot, "old").verdict(&deck("1 cash, 1 both, 1 a, 1 sand"));
        assert_eq!(json!(verdict.violations[0].cards), json!([format!("tide.{banned}")]), "{of}");
    }
}
