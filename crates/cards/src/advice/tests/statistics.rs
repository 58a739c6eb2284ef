//! Counts, curves, odds and limits.

use serde_json::{Value as Json, json};

use crate::advice::{Stats, StatsRequest, costs, stats};
use crate::deck::DeckList;
use crate::deck::tests::{cards, deck};
use crate::json::FieldError;
use crate::testing::{anchored_tide, judge, snapshot, tide};

fn described(list: &str, request: Json) -> Result<Stats, FieldError> {
    let rules = json!([
        {"kind": "count", "code": "size", "of": "zone:main", "min": 40, "max": 60},
        {"kind": "count", "code": "all", "max": 70},
        {"kind": "sum", "code": "budget", "attribute": "cost", "max": 10, "when": "id:kraken"},
        {"kind": "count", "code": "expired", "of": "zone:side", "max": 1, "until": "2020-01-01"},
        {"kind": "forbid", "code": "banned", "of": "id:eel"},
    ]);
    stats(&judge(&tide(&cards(), &rules), "standard"), &deck(list), &serde_json::from_value(request).unwrap())
}

#[test]
fn cards_are_counted_by_zone_by_type_and_along_the_curve() {
    let stats =
        json!(described("3 crab, 1 kraken, 2 surge@side, 4 eel@side, 1 pearl, 9 squid", json!({})).unwrap());
    assert_eq!(stats["total"], 11);
    let zones = json!([{"zone": "main", "count": 6, "min": 40, "max": 60}, {"zone": "relics", "count": 1}, {"zone": "side", "count": 4}]);
    assert_eq!(stats["zones"], zones);
    for (kind, count) in [("unit", 8), ("spell", 2), ("relic", 1)] {
        assert!(
            stats["types"].as_array().unwrap().contains(&json!({"type": kind, "count": count})),
            "{kind}"
        );
    }
    let points = json!([{"value": 1, "count": 3}, {"value": 9, "count": 1}]);
    assert_eq!(
        stats["curve"],
        json!({"attribute": "cost", "points": points, "without_value": 2, "mean": 3.0})
    );
}

#[test]
fn each_total_stands_beside_its_limits() {
    let totals = |list: &str| {
        let rules = described(list, json!({})).unwrap().rules;
        json!(
            rules
                .into_iter()
                .map(|rule| (rule.code, rule.actual, rule.applies, rule.kept))
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(
        totals("40 crab"),
        json!([["size", 40, true, true], ["all", 40, true, true], ["budget", 40, false, true]])
    );
    assert_eq!(
        totals("2 kraken"),
        json!([["size", 2, true, false], ["all", 2, true, true], ["budget", 18, true, false]])
    );
}

#[test]
fn the_naval_zones_show_their_tiers_limits_and_the_curve_is_by_rank() {
    let limits = |tier: &str| {
        let stats =
            stats(&judge(snapshot("naval"), tier), &DeckList::default(), &StatsRequest::default()).unwrap();
        assert_eq!(stats.curve.unwrap().attribute, "rank");
        json!(stats.zones.into_iter().map(|zone| (zone.min, zone.max, zone.one_of)).collect::<Vec<_>>())
    };
    assert_eq!(
        limits("ensign"),
        json!([[40, 60, null], [5, 5, null], [null, 0, null], [null, 0, null], [null, 0, null]])
    );
    assert_eq!(
        limits("captain"),
        json!([[40, 60, null], [5, 5, null], [null, null, null], [null, null, [0, 5]], [null, 1, null]])
    );
}

#[test]
fn the_odds_are_those_of_counting_every_possible_hand() {
    let request = json!({"turn": 12, "opening_hand": 2, "query": "cost>=2"});
    let odds = described("3 crab, 2 eel, 1 kraken, 6 minnow, 5 eel@side, 5 pearl", request).unwrap().odds;
    let query = odds.query.unwrap();
    assert_eq!((odds.deck_size, query.count, odds.cards.len()), (12, 3, 4));
    for card in odds.cards.iter().chain([&query]) {
        assert_eq!(card.by_turn.len(), 12);
        for (chance, drawn) in [&card.in_opening_hand].into_iter().chain(&card.by_turn).zip(2..) {
            let hands: Vec<_> =
                (0_u32..1 << 12).filter(|hand| hand.count_ones() == u32::min(drawn, 12)).collect();
            let holding = hands.iter().filter(|hand| hand.trailing_zeros() < card.count).count();
            assert!(
                (chance - holding as f64 / hands.len() as f64).abs() < 1e-12,
                "{card:?} after {drawn} cards"
            );
        }
    }
}

#[test]
fn by_default_one_card_in_forty_is_held_by_turn_five_a_quarter_of_the_time() {
    let odds = described("1 kraken, 39 minnow", json!({})).unwrap().odds;
    assert!((odds.cards[0].by_turn.last().unwrap() - 0.25).abs() < 1e-12);
}

#[test]
fn the_query_may_ask_for_legality_and_an_empty_deck_has_no_chance() {
    let query =
        |list: &str| described(list, json!({"query": "-legal:standard"})).unwrap().odds.query.unwrap();
    assert_eq!(query("2 eel, 5 crab").count, 2);
    assert_eq!(query("").by_turn, [0.0; 5]);
}

#[test]
fn a_bad_request_names_its_field() {
    assert!(described("", json!({"turn": 50, "opening_hand": 100, "curve": "limit"})).is_ok());
    let cases = [
        ("turn", json!(0)),
        ("turn", json!(51)),
        ("opening_hand", json!(101)),
        ("curve", json!("faction")),
        ("query", json!("cots>1")),
    ];
    for (field, value) in cases {
        assert_eq!(described("", json!({field: value})).unwrap_err().pointer, format!("/{field}"));
    }
}

#[test]
fn a_budget_gives_each_cards_share_after_its_discount() {
    let rules = json!([
        {"kind": "sum", "code": "influence", "of": "-faction:$leader", "attribute": "cost",
         "max": [5, {"of": "id:kraken"}], "plus": {"of": "id:eel", "times": -1}},
        {"kind": "count", "code": "guests", "per": "faction", "max": 3},
        {"kind": "count", "code": "size", "min": 1},
        {"kind": "forbid", "code": "spells", "of": "type:spell"},
        {"kind": "allow", "code": "spells", "max": 1},
    ]);
    let snapshot = anchored_tide(&cards(), &json!({"leader": "zone:side"}), &rules);
    let judge = judge(&snapshot, "standard");
    let list = deck("1 crab@side, 3 eel, 1 kraken, 2 surge");
    let stats = stats(&judge, &list, &StatsRequest::default()).unwrap();
    let budgets = stats.budgets.iter().map(|budget| {
        let shares: Vec<_> = budget.cards.iter().map(|share| (share.card.slug(), share.share)).collect();
        json!([budget.label, budget.value, budget.actual, budget.max, budget.kept, shares])
    });
    let expected = json!([
        ["Influence", null, 12, 6, false, [["eel", 3], ["kraken", 9]]],
        ["Guests", "deep", 4, 3, false, [["eel", 3], ["kraken", 1]]],
        ["Guests", "reef", 1, 3, true, [["crab", 1]]],
        ["Spells", null, 2, 1, false, [["surge", 2]]],
    ]);
    assert_eq!(budgets.collect::<Json>(), expected);
    assert_eq!(
        json!(stats.anchors),
        json!([{"name": "leader", "of": "zone:side", "zone": "side", "cards": ["tide.crab"]}])
    );

    let offered =
        ["tide.eel", "tide.crab", "tide.pearl"].map(|id| snapshot.catalogue().index_of(id).unwrap());
    let expected =
        json!({"tide.eel": {"guests": 1, "influence": 1}, "tide.crab": {"guests": 1}, "tide.pearl": {}});
    assert_eq!(json!(costs(&judge, &list, &offered, None)), expected);
    // Until a card matches it, a rule with `per` has no budget.
    assert_eq!(json!(costs(&judge, &deck(""), &offered[..1], None))["tide.eel"]["guests"], 1);
}
