//! Repairs in made-up formats.

use serde_json::{Value as Json, json};

use super::{changes, checked_repair, checked_repair_keeping};
use crate::advice::{Popular, Repair, repair_toward};
use crate::catalogue::Viewer;
use crate::deck::tests::{cards, deck, with_fans};
use crate::testing::{TODAY, anchored_tide, judge, tide};

fn repaired(rules: &Json, list: &str) -> Repair {
    checked_repair(&judge(&tide(&cards(), rules), "standard"), &deck(list))
}

#[track_caller]
fn check(rules: &Json, list: &str, add: &str, remove: &str) {
    let repair = repaired(rules, list);
    assert_eq!((repair.add, repair.remove, repair.minimal), (deck(add), deck(remove), true));
}

#[test]
fn a_legal_list_is_left_exactly_as_it_is() {
    let repair = repaired(&json!([]), "1 eel@main, 1 crab, 1 eel");
    assert!(repair.minimal && repair.cards == deck("1 eel@main, 1 crab, 1 eel"));
}

#[test]
fn the_players_order_and_spelling_stay_and_new_cards_come_last() {
    let rules = json!([{"kind": "count", "code": "relics", "of": "type:relic", "min": 1}, {"kind": "copies", "code": "copies", "max": 3}]);
    assert_eq!(
        repaired(&rules, "5 surge@main, 2 squid, 1 crab@side").cards,
        deck("3 surge@main, 1 crab@side, 1 pearl")
    );
}

#[test]
fn a_tie_goes_to_keeping_the_players_cards() {
    let rules = json!([{"kind": "count", "code": "relics", "of": "type:relic", "one_of": [0, 4]}]);
    check(&rules, "1 pearl", "", "1 pearl");
    check(&rules, "2 pearl", "2 pearl", "");
}

#[test]
fn a_card_in_a_wrong_zone_is_the_first_choice_to_fill_its_right_one() {
    let rules = json!([{"kind": "count", "code": "size", "of": "zone:main", "min": 3}]);
    check(&rules, "1 crab, 2 surge@side", "2 surge", "2 surge@side");
}

#[test]
fn removing_one_card_can_lift_a_rule_from_many() {
    let singleton = json!([{"kind": "copies", "code": "singleton", "max": 1, "when": "id:kraken"}]);
    check(&singleton, "1 kraken, 3 crab, 3 eel", "", "1 kraken");
    let limits = json!([{"kind": "copies", "code": "copies", "max": 4, "max_from": "limit"}]);
    check(&limits, "1 siren-old, 4 siren-new", "", "1 siren-old");
}

#[test]
fn a_sum_can_be_repaired_by_adding_a_negative_card() {
    check(&json!([{"kind": "sum", "code": "budget", "attribute": "cost", "max": 6}]), "10 crab", "2 ebb", "");
}

#[test]
fn added_cards_share_the_players_faction_and_fill_the_gap_in_the_curve() {
    let card = |(faction, cost): (&str, i64)| json!({"name": format!("{faction} {cost}"), "type": "unit", "faction": faction, "cost": cost});
    let cards =
        ["deep", "reef", "sky"].into_iter().flat_map(|faction| [1, 5].map(|cost| card((faction, cost))));
    let snapshot =
        tide(&cards.collect(), &json!([{"kind": "count", "code": "size", "of": "zone:main", "min": 6}]));
    let added = |list: &str| checked_repair(&judge(&snapshot, "standard"), &deck(list)).add;
    assert_eq!(added("4 reef-5"), deck("2 reef-1"));
    assert_eq!(added("5 sky-1"), deck("1 sky-5"));
}

#[test]
fn popular_cards_are_added_up_to_their_usual_copies_and_removed_last() {
    let unit = |name: &str| json!({"name": name, "type": "unit", "faction": "reef", "cost": 1});
    let size = json!([{"kind": "count", "code": "size", "min": 5, "max": 5}]);
    let snapshot = tide(&["ant", "bee", "cod", "dab"].map(unit).into_iter().collect(), &size);
    let judge = judge(&snapshot, "standard");
    for (first, second) in [("dab", "cod"), ("bee", "dab")] {
        let popular = [(first, 0.9, 1), (second, 0.2, 3)].map(|(slug, share, copies)| Popular {
            card: format!("tide.{slug}").as_str().into(),
            share,
            copies,
        });
        let filled = repair_toward(&judge, &deck("2 ant"), &[], &popular);
        let expected = deck(&format!("2 ant, 1 {first}, 2 {second}"));
        assert_eq!(judge.standing(&filled.cards), judge.standing(&expected));
        let trimmed = repair_toward(&judge, &deck(&format!("2 ant, 1 {first}, 3 {second}")), &[], &popular);
        assert_eq!(trimmed.remove, deck("1 ant"));
    }
}

#[test]
fn an_oversized_list_loses_what_it_has_too_much_of() {
    check(&json!([{"kind": "count", "code": "size", "max": 8}]), "1 crab, 8 kraken, 1 surge", "", "2 kraken");
}

#[test]
fn a_format_that_no_list_can_meet_gets_an_honest_answer() {
    let impossible = [
        json!([{"kind": "count", "code": "size", "min": 9}, {"kind": "copies", "code": "copies", "max": 1}]),
        json!([{"kind": "sum", "code": "odd", "of": "id:eel or id:ebb", "attribute": "cost", "one_of": [7]}]),
        json!([{"kind": "count", "code": "size", "min": 1_000_000_000}]),
    ];
    for rules in impossible {
        assert!(!repaired(&rules, "2 crab").verdict.legal, "{rules}");
    }
}

#[test]
fn only_cards_in_the_pool_are_kept_or_added() {
    let size = json!([{"kind": "count", "code": "size", "of": "coral or ghost or eel", "min": 2}, {"kind": "copies", "code": "copies", "max": 1}]);
    let snapshot = with_fans(&[
        ("alice~open", json!({"sets": ["alice~reef"], "rules": size})),
        ("alice~draft", json!({"sets": ["alice~vault"], "rules": size, "visibility": "private"})),
    ]);
    let repair = |format| {
        checked_repair(&snapshot.judge(format, Viewer::User("alice"), TODAY).unwrap(), &deck("1 eel"))
    };
    assert!(!repair("alice~open").verdict.legal);
    assert_eq!(repair("alice~draft").cards, deck("1 alice~coral, 1 alice~ghost"));
}

/// Relics lead, and the other cards have to be of the leader's faction.
fn led(list: &str, keep: &[&str]) -> Repair {
    let card = |(name, kind, faction)| json!({"name": name, "type": kind, "faction": faction});
    let cards = [
        ("Pearl", "relic", "reef"),
        ("Lure", "relic", "deep"),
        ("Idol", "relic", "deep"),
        ("Crab", "spell", "reef"),
        ("Eel", "spell", "deep"),
    ];
    let rules = json!([
        {"kind": "count", "code": "leader", "of": "zone:relics", "min": 1, "max": 1},
        {"kind": "count", "code": "size", "of": "zone:main", "min": 4},
        {"kind": "forbid", "code": "faction", "of": "-faction:$leader"},
        {"kind": "forbid", "code": "banned", "of": "id:idol"},
    ]);
    let snapshot = anchored_tide(&json!(cards.map(card)), &json!({"leader": "zone:relics"}), &rules);
    let keep: Vec<_> = keep.iter().map(|card| format!("tide.{card}").as_str().into()).collect();
    checked_repair_keeping(&judge(&snapshot, "standard"), &deck(list), &keep)
}

#[test]
fn the_leader_stays_even_where_another_would_be_a_shorter_repair() {
    let repair = led("1 pearl, 4 eel", &[]);
    assert_eq!((repair.cards, repair.minimal), (deck("1 pearl, 4 crab"), true));
    assert_eq!(led("1 pearl@main, 4 eel", &[]).add, deck("4 crab, 1 pearl"));
}

#[test]
fn a_leader_that_no_legal_deck_holds_is_like_any_other_card() {
    for (list, keep) in [
        ("1 idol, 4 eel", &[][..]),
        ("1 pearl, 1 lure, 4 eel", &[]),
        ("1 pearl, 4 eel", &["eel"]),
        ("4 eel", &[]),
    ] {
        let repair = led(list, keep);
        let mut cards: Vec<_> = repair.cards.entries().iter().map(|entry| entry.card.slug()).collect();
        cards.sort_unstable();
        assert_eq!((cards, repair.minimal), (vec!["eel", "lure"], true), "{list}");
    }
}

#[test]
fn there_is_no_repair_if_no_legal_deck_holds_the_cards_to_keep() {
    assert!(!led("1 pearl, 4 eel", &["pearl", "eel"]).verdict.legal);
    assert!(!led("1 pearl, 4 crab, 1 squid", &["squid"]).verdict.legal);
    assert_eq!(changes(&led("1 pearl, 3 crab", &["eel"])), 1, "a card that the list lacks is not asked for");
}

#[test]
fn a_card_whose_own_rule_allows_the_others_may_be_the_shortest_repair() {
    let mut cards = cards();
    cards[8]["deck_rules"] = json!([{"kind": "allow", "code": "deep", "max": 3}]);
    let snapshot = tide(&cards, &json!([{"kind": "forbid", "code": "deep", "of": "faction:deep"}]));
    let repair = checked_repair(&judge(&snapshot, "standard"), &deck("4 eel"));
    assert_eq!((repair.cards, repair.minimal), (deck("3 eel, 1 pearl"), true));
}
