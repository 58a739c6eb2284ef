//! Anchors in rules, and the candidates that follow from them.

use serde_json::{Value as Json, json};

use super::{codes, deck, with_fans};
use crate::catalogue::Viewer;
use crate::deck::Judge;
use crate::query::Search;
use crate::snapshot::Snapshot;
use crate::testing::{TODAY, anchored_tide, judge};

fn led(rules: &Json) -> Snapshot {
    let cards = json!([
        {"name": "Pearl", "type": "relic", "faction": "Reef", "traits": ["red", "deep"], "limit": 2},
        {"name": "Lure", "type": "relic", "traits": ["blue"]},
        {"name": "Crab", "type": "unit", "faction": "reef", "traits": ["red"]},
        {"name": "Eel", "type": "unit", "faction": "deep", "traits": ["red", "blue"]},
        {"name": "Coin", "type": "spell", "faction": "$leader"},
    ]);
    anchored_tide(&cards, &json!({"leader": "zone:relics"}), rules)
}

fn candidates(judge: &Judge, list: &str, zone: Option<usize>, query: &str) -> Vec<String> {
    let search = Search { query, limit: 99, viewer: judge.viewer, ..Search::default() };
    let found = judge.candidates(&deck(list), zone, &search).unwrap().cards;
    found.into_iter().map(|card| judge.catalogue().card(card).face.name.clone()).collect()
}

#[test]
fn each_kind_of_term_matches_by_the_anchors_values() {
    let matching = |of: &str, leaders: &str| {
        let snapshot = led(&json!([{"kind": "forbid", "code": "found", "of": format!("zone:main {of}")}]));
        let verdict =
            judge(&snapshot, "standard").verdict(&deck(&format!("1 crab, 1 eel, 1 coin, {leaders}")));
        let cards = verdict.violations.iter().flat_map(|violation| &violation.cards);
        cards.map(|card| card.slug()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(matching("faction:$leader", "1 pearl"), "crab");
    assert_eq!(matching("faction:$leader", "1 lure"), "", "no value is shared");
    assert_eq!(matching("faction:$leader.traits", "1 pearl"), "eel");
    assert_eq!(matching("traits<=$leader", "1 pearl"), "coin crab");
    assert_eq!(matching("traits<=$leader", "1 pearl, 1 lure"), "coin crab eel");
    assert_eq!(matching("faction:\"$leader\"", "1 pearl"), "coin");
}

#[test]
fn a_missing_leader_is_one_violation() {
    let snapshot = led(&json!([
        {"kind": "count", "code": "leader", "of": "zone:relics", "min": 1},
        {"kind": "forbid", "code": "faction", "of": "-faction:$leader"},
        {"kind": "count", "code": "size", "min": [9, {"unless": {"of": "traits<=$leader", "min": 9}}]},
    ]));
    let verdict = |list: &str| judge(&snapshot, "standard").verdict(&deck(list));
    assert_eq!(codes(&verdict("1 eel")), ["leader"]);
    assert_eq!(codes(&verdict("1 eel, 1 pearl")), ["faction", "size"]);
}

#[test]
fn only_a_forbid_of_the_deck_as_sent_excludes_a_candidate() {
    let snapshot = led(&json!([
        {"kind": "forbid", "code": "faction", "of": "zone:main -faction:$leader"},
        {"kind": "allow", "code": "faction", "of": "traits:blue", "max": {"of": "zone:relics", "attribute": "limit"}},
        {"kind": "forbid", "code": "itself", "of": "id:coin", "when": "id:coin"},
        {"kind": "forbid", "code": "doubt", "severity": "warning"},
        {"kind": "count", "code": "none", "max": 0},
    ]));
    let judge = judge(&snapshot, "standard");
    let main = |list: &str| candidates(&judge, list, None, "-type:relic");
    assert_eq!(main(""), ["Coin", "Crab", "Eel"]);
    assert_eq!(main("1 pearl, 9 eel"), ["Crab", "Eel"], "a full allowance still exempts");
    assert!(main("1 lure").is_empty(), "one with no room at all does not");
    assert_eq!(candidates(&judge, "1 lure", Some(2), ""), ["Crab", "Eel"]);
    assert!(candidates(&judge, "1 lure", None, "Crab").is_empty(), "a pasted name has to be a candidate too");
}

#[test]
fn the_fan_cards_of_the_pool_are_judged_and_offered_like_any_other() {
    let rules = json!([{"kind": "forbid", "code": "type", "of": "-type:$leader or name:siren"}]);
    let format = json!({"visibility": "private", "sets": ["alice~vault"], "anchors": {"leader": "id:pearl|alice~ghost"}, "rules": rules});
    let snapshot = with_fans(&[("alice~mine", format)]);
    let judge = snapshot.judge("alice~mine", Viewer::User("alice"), TODAY).unwrap();
    assert_eq!(candidates(&judge, "1 alice~ghost", None, ""), ["Coral", "Crab", "Ghost", "Kraken", "Minnow"]);
    assert_eq!(candidates(&judge, "1 alice~ghost", None, "cor"), ["Coral"]);
    assert_eq!(candidates(&judge, "1 pearl", None, ""), ["Pearl"]);
    assert_eq!(codes(&judge.verdict(&deck("1 pearl, 1 alice~coral"))), ["type"]);
}
