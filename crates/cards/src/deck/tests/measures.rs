//! Amounts, conditions, `distinct`, `per` and `by`.

use serde_json::json;

use super::rules::check;
use super::verdict;

#[test]
fn a_distinct_value_counts_once_and_a_list_gives_each_item() {
    let factions = json!({"kind": "count", "distinct": "faction", "max": 1});
    check(factions, &["3 eel, 1 kraken, 2 pearl"], &["1 eel, 1 crab"]);
    check(json!({"kind": "count", "distinct": "traits", "one_of": [2]}), &["5 crab, 1 eel"], &["1 eel"]);
    check(json!({"kind": "count", "distinct": "cost", "max": 1}), &["1 crab, 1 surge"], &["1 crab, 1 eel"]);
}

#[test]
fn having_counts_only_the_values_that_enough_copies_hold() {
    let rule = json!({"kind": "count", "distinct": "name", "having": 2, "max": 1});
    check(
        rule,
        &["2 crab, 1 eel, 1 ebb"],
        &["2 crab, 1 siren-old, 1 siren-new", "2 eel, 1 crab, 1 crab@side"],
    );
}

#[test]
fn a_distinct_value_weighs_as_its_heaviest_card() {
    let rule = json!({"kind": "sum", "attribute": "cost", "distinct": "name", "one_of": [4, -2]});
    check(rule, &["3 siren-old, 2 siren-new", "4 ebb"], &["1 siren-old"]);
    let points = json!({"kind": "sum", "points": {"crab": 1, "tide.EEL": 3}, "distinct": "name", "max": 3});
    check(points, &["4 eel, 9 kraken"], &["1 crab, 1 eel"]);
}

#[test]
fn division_rounds_down_and_comes_before_multiplication() {
    let max = |list: &str| {
        let rule = json!({"kind": "count", "code": "rule", "min": 99, "max": {"attribute": "cost", "every": 2, "times": -10}});
        verdict(&json!([rule]), list).violations[0].max
    };
    assert_eq!([max("3 crab"), max("2 ebb, 1 crab")], [Some(-10), Some(20)]);
}

#[test]
fn conditions_take_queries_measures_and_lists() {
    let when = json!({"kind": "forbid", "of": "id:kraken", "when": ["id:crab", {"of": "id:eel", "min": 1, "max": 2}]});
    check(
        when,
        &["1 kraken, 1 crab", "1 kraken, 1 eel", "1 kraken, 1 crab, 3 eel"],
        &["1 kraken, 1 crab, 2 eel"],
    );
    let unless = json!({"kind": "forbid", "of": "id:kraken", "unless": ["id:crab", "id:eel"]});
    check(unless, &["1 kraken, 1 crab, 1 eel"], &["1 kraken, 1 crab"]);
    let discount = json!({"kind": "sum", "attribute": "cost", "max": 4, "plus": {"of": "id:eel", "times": -2, "when": "id:pearl"}});
    check(discount, &["9 eel, 1 pearl"], &["3 eel"]);
}

#[test]
fn per_gives_a_violation_for_each_value_against_limits_from_the_whole_deck() {
    let rule =
        json!({"kind": "count", "code": "guests", "per": "faction", "min": 2, "max": {"of": "type:relic"}});
    let verdict = verdict(&json!([rule]), "1 crab, 3 eel, 1 kraken, 3 minnow, 3 pearl");
    let found = verdict
        .violations
        .iter()
        .map(|violation| (violation.value.as_deref(), violation.actual, violation.max));
    assert_eq!(found.collect::<Vec<_>>(), [(Some("deep"), 4, Some(3)), (Some("reef"), 1, Some(3))]);
}

#[test]
fn by_says_what_makes_two_cards_the_same() {
    check(
        json!({"kind": "copies", "by": ["name", "cost"], "max": 2}),
        &["2 siren-old, 2 siren-new"],
        &["3 siren-old"],
    );
    // Neither has a faction, and a mark is no cost.
    check(
        json!({"kind": "copies", "by": ["faction", "cost"], "max": 1}),
        &["1 surge, 1 ebb"],
        &["1 surge, 1 pearl"],
    );
}

#[test]
fn the_greatest_numbers_neither_overflow_nor_leave_javascripts_range() {
    let huge = json!({"points": {"crab": 1_000_000_000}, "times": 1_000_000_000});
    let rule = json!({"kind": "count", "code": "rule", "plus": [huge, huge], "max": huge});
    assert_eq!(verdict(&json!([rule]), "999 crab").violations[0].actual, (1 << 53) - 1);
}
