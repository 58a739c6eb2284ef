//! Each kind of rule, and each field that a rule may carry.

use serde_json::{Value as Json, json};

use super::{cards, codes, deck, spec, verdict};
use crate::catalogue::Viewer;
use crate::deck::Verdict;
use crate::testing::{self, TODAY, tide};

#[track_caller]
pub(super) fn check(mut rule: Json, legal: &[&str], illegal: &[&str]) {
    rule["code"] = json!("rule");
    let rules = json!([rule]);
    legal.iter().for_each(|list| assert_eq!(verdict(&rules, list).violations, [], "{list}"));
    illegal.iter().for_each(|list| assert_eq!(codes(&verdict(&rules, list)), ["rule"], "{list}"));
}

#[test]
fn a_count_keeps_to_its_limits() {
    let range = json!({"kind": "count", "of": "type:unit", "min": 2, "max": 3});
    check(range, &["2 crab", "2 crab, 1 eel, 9 ebb"], &["", "1 crab, 5 ebb", "2 crab, 2 eel"]);
    check(json!({"kind": "count", "one_of": [0, 2]}), &["", "1 crab, 1 pearl"], &["1 crab", "3 crab"]);
    check(json!({"kind": "count", "one_of": [1, 3], "min": 2}), &["3 crab"], &["1 crab", "2 crab"]);
}

#[test]
fn a_zone_in_a_rule_is_the_zone_that_the_card_is_in() {
    let rule = json!({"kind": "count", "of": "zone:side", "max": 1});
    check(rule, &["5 crab, 1 crab@side", "5 crab@main"], &["1 crab@side, 1 eel@side"]);
}

#[test]
fn copies_are_counted_by_name() {
    let rule = json!({"kind": "copies", "of": "-faction:basic", "max": 3});
    check(
        rule,
        &["3 crab, 3 eel, 40 minnow", "2 siren-old, 1 siren-new"],
        &["4 crab", "2 siren-old, 2 siren-new"],
    );
}

#[test]
fn a_card_may_set_its_own_limit_and_the_lowest_among_namesakes_wins() {
    check(
        json!({"kind": "copies", "max": 3, "max_from": "limit"}),
        &["1 kraken", "10 minnow", "3 siren-new", "1 siren-old, 1 siren-new"],
        &["2 kraken", "11 minnow", "4 crab", "1 siren-old, 2 siren-new"],
    );
    check(json!({"kind": "copies", "max_from": "limit"}), &["999 crab"], &["2 kraken"]);
}

#[test]
fn a_sum_counts_marks_and_missing_values_as_nothing() {
    let rule = json!({"kind": "sum", "attribute": "cost", "min": -2, "max": 10});
    check(
        rule,
        &["1 kraken, 1 crab, 9 surge, 9 pearl", "2 kraken, 4 ebb", "1 ebb"],
        &["1 kraken, 1 eel", "2 ebb"],
    );
    check(json!({"kind": "sum", "attribute": "cost", "one_of": [4]}), &["2 eel"], &["3 crab"]);
}

#[test]
fn when_makes_a_rule_apply_only_beside_a_matching_card() {
    let rule = json!({"kind": "forbid", "of": "faction:deep", "when": "faction:reef"});
    check(rule, &["1 eel", "1 crab"], &["1 crab, 1 eel"]);
}

#[test]
fn a_dated_rule_holds_from_its_first_day_to_its_last() {
    let ban = json!([{"kind": "forbid", "code": "banned", "of": "id:kraken", "from": "2027-01-01", "until": "2027-01-31"}]);
    let snapshot = tide(&cards(), &ban);
    let kraken = snapshot.catalogue().find("tide.kraken", Viewer::Stranger).unwrap();
    for (date, is_legal) in
        [("2026-12-31", true), ("2027-01-01", false), ("2027-01-31", false), ("2027-02-01", true)]
    {
        let judge = snapshot.judge("standard", Viewer::Stranger, date.parse().unwrap()).unwrap();
        assert_eq!(judge.verdict(&deck("1 kraken")).legal, is_legal, "{date}");
        assert_eq!(snapshot.allows(judge.format, kraken, judge.date), is_legal, "{date}");
    }
}

#[test]
fn a_later_revision_says_when_its_dated_rules_held() {
    let size = json!({"kind": "count", "code": "size", "min": 1});
    let ban = json!({"kind": "forbid", "code": "banned", "of": "id:eel"});
    let lifted = json!({"kind": "forbid", "code": "banned", "of": "id:eel", "until": "2026-01-01"});
    let later = spec(&json!({"rules": [lifted, {"kind": "count", "code": "size", "min": 2}]}));
    let earlier = spec(&json!({"rules": [size, ban]}));
    assert_eq!(earlier.with_dated_rules_of(&later), spec(&json!({"rules": [size, lifted]})));
}

#[test]
fn a_warning_leaves_the_deck_and_the_card_legal() {
    let snapshot =
        tide(&cards(), &json!([{"kind": "forbid", "code": "risky", "of": "id:crab", "severity": "warning"}]));
    let judge = testing::judge(&snapshot, "standard");
    let verdict = judge.verdict(&deck("1 crab"));
    assert!(verdict.legal && verdict.legal_in == ["standard"]);
    assert_eq!(verdict.warnings[0].code, "risky");
    assert!(snapshot.allows(
        judge.format,
        snapshot.catalogue().find("tide.crab", Viewer::Stranger).unwrap(),
        TODAY
    ));
}

#[test]
fn the_largest_list_neither_overflows_nor_floods_the_verdict() {
    let card = |index| json!({"name": format!("C{index}"), "type": "unit", "cost": 1_000_000_000});
    let mut rules = vec![json!({"kind": "copies", "code": "copy_limit", "max": 3}); 5];
    rules.insert(0, json!({"kind": "sum", "code": "budget", "attribute": "cost", "max": 0}));
    let snapshot = tide(&(0..1000).map(card).collect(), &json!(rules));
    let list = deck(&(0..1000).map(|index| format!("999 c{index},")).collect::<String>());
    let verdict = testing::judge(&snapshot, "standard").verdict(&list);
    assert_eq!(verdict.violations[0].actual, 999_000 * 1_000_000_000);
    assert_eq!(verdict.violations.len(), Verdict::MAX_VIOLATIONS);
}
