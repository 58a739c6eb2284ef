//! A second validator, which shares no code with the first and looks at one physical card at a time.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::random::{Dice, Entry, QUERIES, World, list};
use crate::testing::{TODAY, judge};

type Copy<'a> = (&'a Json, &'a str);

fn matches(query: &Json, (card, zone): &Copy) -> bool {
    QUERIES.iter().find(|(text, _)| query == text).unwrap().1(card, zone)
}

/// The total of each way in which the cards break the rule.
fn breaches(rule: &Json, deck: &[Copy]) -> Vec<i64> {
    let today = TODAY.to_string();
    if rule["from"].as_str().is_some_and(|from| *from > *today)
        || rule["until"].as_str().is_some_and(|until| *until < *today)
        || (rule["when"].is_string() && !deck.iter().any(|copy| matches(&rule["when"], copy)))
    {
        return Vec::new();
    }
    let cards: Vec<_> =
        deck.iter().filter(|copy| matches(&rule["of"], copy)).map(|(card, _)| *card).collect();
    if rule["kind"] == "copies" {
        let names: BTreeSet<_> = cards.iter().map(|card| card["name"].as_str()).collect();
        let too_many = |name: Option<&str>| {
            let copies: Vec<_> = cards.iter().filter(|card| card["name"].as_str() == name).collect();
            let own = |card: &Json| card["limit"].as_i64().filter(|_| rule["max_from"].is_string());
            let mut limits = copies.iter().filter_map(|card| own(card).or(rule["max"].as_i64()));
            limits.any(|limit| copies.len() as i64 > limit).then_some(copies.len() as i64)
        };
        return names.into_iter().filter_map(too_many).collect();
    }
    let worth = |card: &&Json| if rule["kind"] == "sum" { card["cost"].as_i64().unwrap_or(0) } else { 1 };
    let total: i64 = cards.iter().map(worth).sum();
    let is_broken = (rule["kind"] == "forbid" && total > 0)
        || rule["min"].as_i64().is_some_and(|min| total < min)
        || rule["max"].as_i64().is_some_and(|max| total > max)
        || rule["one_of"].as_array().is_some_and(|totals| totals.iter().all(|allowed| *allowed != total));
    if is_broken { vec![total] } else { Vec::new() }
}

#[test]
fn the_validator_agrees_with_a_naive_one_on_random_formats_and_decks() {
    let (mut legal, mut illegal) = (0, 0);
    for seed in 0..400 {
        let dice = &mut Dice::new(seed);
        let world = World::new(dice, 8, 1 + seed as usize % 4);
        for _ in 0..15 {
            let entries: Vec<Entry> = world.entries(dice, 6, 12);
            let (mut deck, mut faults) = (Vec::new(), BTreeSet::new());
            for (card, zone, count) in &entries {
                let Some(face) = world.cards.get(*card) else {
                    faults.insert("unknown_card");
                    continue;
                };
                let allowed = zone.filter(|zone| world.zones(*card).contains(zone));
                faults.extend((allowed != *zone).then_some("wrong_zone"));
                deck.extend((0..*count).map(|_| (face, allowed.unwrap_or(world.zones(*card)[0]))));
            }
            let verdict = judge(&world.snapshot, "standard").verdict(&list(&entries));
            let mut is_legal = faults.is_empty();
            for rule in &world.rules {
                let is_warning = rule["severity"] == "warning";
                let reported = if is_warning { &verdict.warnings } else { &verdict.violations };
                let found = reported.iter().filter(|violation| rule["code"] == violation.code);
                let expected = breaches(rule, &deck);
                assert_eq!(
                    found.map(|violation| violation.actual).collect::<Vec<_>>(),
                    expected,
                    "seed {seed}: {rule}"
                );
                is_legal &= is_warning || expected.is_empty();
            }
            let others = super::codes(&verdict).into_iter().filter(|code| !code.starts_with("rule_"));
            assert_eq!(others.collect::<BTreeSet<_>>(), faults, "seed {seed}");
            assert_eq!(
                (verdict.legal, verdict.legal_in == ["standard"]),
                (is_legal, is_legal),
                "seed {seed}"
            );
            *(if is_legal { &mut legal } else { &mut illegal }) += 1;
        }
    }
    assert!(legal > 1000 && illegal > 1000, "{legal} legal and {illegal} illegal decks");
}
