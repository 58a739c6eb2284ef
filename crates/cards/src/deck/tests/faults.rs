//! Lists that try to slip past the rules, and the limits of a list itself.

use serde_json::{Value as Json, json};

use super::{cards, codes, deck, verdict, with_fans};
use crate::catalogue::{CardId, Viewer};
use crate::deck::{DeckList, read_deck_rules};
use crate::testing::{TODAY, judge, tide};

fn three_copies() -> Json {
    json!([{"kind": "copies", "code": "copy_limit", "max": 3}])
}

#[test]
fn copies_split_over_entries_or_zones_add_up() {
    for list in ["2 crab, 1 eel, 2 crab", "2 crab, 2 crab@main", "3 crab, 1 crab@side"] {
        let verdict = verdict(&three_copies(), list);
        assert_eq!((codes(&verdict), verdict.violations[0].actual), (vec!["copy_limit"], 4), "{list}");
    }
}

#[test]
fn copies_split_over_reprints_add_up_whatever_the_case_of_the_name() {
    let cards = json!([{"id": "a", "name": "Café Noir", "type": "unit"}, {"id": "b", "name": "CAFE\u{301} noir", "type": "unit"}]);
    let verdict = judge(&tide(&cards, &three_copies()), "standard").verdict(&deck("2 a, 2 b"));
    assert_eq!(verdict.violations[0].cards, ["tide.a", "tide.b"].map(CardId::from));
}

#[test]
fn names_that_differ_in_an_accent_are_different_cards() {
    let card = |(id, name)| json!({"id": id, "name": name, "type": "unit"});
    let cards = [("a", "Má"), ("b", "Mã"), ("c", "MÁ")].map(card);
    let names = json!({"kind": "count", "code": "names", "distinct": "name", "min": 2});
    let snapshot = tide(&json!(cards), &json!([three_copies()[0], names]));
    let verdict = |list: &str| judge(&snapshot, "standard").verdict(&deck(list));
    assert!(verdict("3 a, 3 b").legal);
    assert_eq!(codes(&verdict("2 a, 1 b, 2 c")), ["copy_limit"]);
    assert_eq!(codes(&verdict("1 a, 1 c")), ["names"]);
}

#[test]
fn cards_outside_the_main_zone_neither_count_toward_it_nor_escape_bans() {
    let rules = json!([
        {"kind": "count", "code": "size", "of": "zone:main", "min": 2, "max": 2},
        {"kind": "forbid", "code": "banned", "of": "id:kraken or id:pearl"},
    ]);
    assert!(verdict(&rules, "2 crab, 3 eel@side").legal);
    assert_eq!(codes(&verdict(&rules, "1 crab, 1 eel@side")), ["size"]);
    let banned = verdict(&rules, "2 crab, 1 kraken@side, 1 pearl");
    assert_eq!(banned.violations[0].message, "Kraken and Pearl: not allowed in this format.");
}

#[test]
fn a_card_in_a_wrong_zone_is_reported_and_counts_in_its_default() {
    let rules = json!([{"kind": "count", "code": "size", "of": "zone:main", "min": 3}]);
    let verdict = verdict(&rules, "1 ebb@side, 1 ebb@side, 1 crab@attic");
    assert_eq!(codes(&verdict), ["wrong_zone", "wrong_zone"]);
    assert_eq!(verdict.violations[0].actual, 2);
    assert_eq!(verdict.violations[1].message, "Crab: it belongs in main or side, not in attic.");
    assert!(verdict.legal_in.is_empty());
}

#[test]
fn an_unknown_card_is_named_and_counts_toward_nothing() {
    let verdict = verdict(&json!([{"kind": "count", "code": "size", "max": 1}]), "1 crab, 5 squid");
    assert_eq!(codes(&verdict), ["unknown_card"]);
    assert_eq!(verdict.violations[0].cards, [CardId::from("tide.squid")]);
}

#[test]
fn a_deck_is_admitted_exactly_when_the_tables_format_finds_it_legal() {
    let snapshot = with_fans(&[("loose", json!({})), ("strict", json!({"rules": three_copies()}))]);
    let list = deck("1 pearl, 2 crab, 2 crab@main");
    let refusal = judge(&snapshot, "strict").admit(&list).unwrap_err();
    assert_eq!(*refusal, judge(&snapshot, "strict").verdict(&list));
    assert_eq!((refusal.legal_in, refusal.catalogue_version), (vec!["loose".into()], 7));

    let admitted = judge(&snapshot, "loose").admit(&list).unwrap();
    let entries =
        admitted.entries().iter().map(|entry| (entry.card.id.slug(), entry.zone.as_str(), entry.count));
    assert_eq!(entries.collect::<Vec<_>>(), [("crab", "main", 4), ("pearl", "relics", 1)]);
}

#[test]
fn an_erratum_changes_the_verdict() {
    let rules = json!([{"kind": "sum", "code": "budget", "attribute": "cost", "max": 3}]);
    let mut changed = cards();
    changed[0]["cost"] = json!(2);
    let is_legal = |cards: &Json| judge(&tide(cards, &rules), "standard").verdict(&deck("3 crab")).legal;
    assert!(is_legal(&cards()) && !is_legal(&changed));
}

#[test]
fn withdrawn_and_fan_cards_are_outside_the_pool_but_still_count() {
    let snapshot = with_fans(&[("standard", json!({"rules": three_copies()}))]);
    let verdict = judge(&snapshot, "standard").verdict(&deck("4 eel, 1 alice~coral"));
    assert_eq!(codes(&verdict), ["not_in_pool", "not_in_pool", "copy_limit"]);
    assert_eq!(verdict.violations[0].message, "Coral: it is not in this format's sets.");
    assert_eq!(verdict.violations[1].message, "Eel: it has been withdrawn.");
}

#[test]
fn a_private_card_is_unknown_to_all_but_its_author() {
    let snapshot = with_fans(&[("standard", json!({}))]);
    for (viewer, code) in
        [(None, "unknown_card"), (Some("olga"), "unknown_card"), (Some("alice"), "not_in_pool")]
    {
        let verdict =
            snapshot.judge("standard", Viewer::from(viewer), TODAY).unwrap().verdict(&deck("1 alice~ghost"));
        assert_eq!(codes(&verdict), [code]);
        assert_eq!(verdict.violations[0].message.contains("Ghost"), viewer == Some("alice"));
    }
}

#[test]
fn a_list_has_limits_on_its_counts_and_its_length() {
    let reads = |count: i64, entries: usize| {
        serde_json::from_value::<DeckList>(json!(vec![json!({"card": "tide.crab", "count": count}); entries]))
            .is_ok()
    };
    assert!(reads(1, 0) && reads(1, 1000) && reads(999, 1));
    assert!(!reads(0, 1) && !reads(-1, 1) && !reads(1000, 1) && !reads(1 << 32 | 1, 1) && !reads(1, 1001));
}

#[test]
fn merging_adds_entries_up_and_spills_past_the_largest_count() {
    assert_eq!(deck("600 crab, 1 eel, 600 crab, 2 eel").merged(), deck("999 crab, 201 crab, 3 eel"));
    assert!(DeckList::from_counts([(CardId::from("tide.crab"), None, u32::MAX)]).is_err());
}

#[test]
fn rules_on_a_card_and_bans_to_come_have_the_limits_of_one_day() {
    let ban = |query: String| json!({"kind": "forbid", "code": "no", "of": query});
    let snapshot = tide(&cards(), &json!([]));
    let on_card = |words: usize| {
        let rules = json!([ban("eel ".repeat(words))]).to_string();
        read_deck_rules(&rules, "tide", snapshot.catalogue().system())
    };
    assert!(on_card(64).is_ok() && on_card(65).is_err_and(|fault| fault.contains("64 words")));

    let dated = |(day, name): (&str, &str)| {
        let mut rule = ban(format!("{name} ").repeat(30));
        (rule["from"], rule["until"]) = (day.into(), day.into());
        rule
    };
    let bans = [("2027-01-03", "kraken"), ("2027-01-02", "eel"), ("2027-01-01", "crab")].map(dated);
    let warnings = verdict(&json!(bans), "1 crab, 1 eel, 1 kraken").warnings;
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.cards[0].slug())), ["crab", "eel"]);
}
