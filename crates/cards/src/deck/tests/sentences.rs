//! What a player is told.

use serde_json::{Value as Json, json};

use super::{cards, deck, verdict};
use crate::deck::Violation;
use crate::testing::{anchored_tide, judge};

fn messages(violations: &[Violation]) -> Vec<&str> {
    violations.iter().map(|violation| violation.message.as_str()).collect()
}

#[test]
fn every_violation_comes_at_once_with_a_sentence_and_no_query() {
    let rules = json!([
        {"kind": "count", "code": "deck_size", "of": "zone:main", "min": 40, "max": 60},
        {"kind": "count", "code": "relics", "of": "type:relic", "one_of": [0, 5]},
        {"kind": "copies", "code": "copy_limit", "max": 4},
        {"kind": "sum", "code": "influence", "attribute": "cost", "max": 10},
        {"kind": "count", "code": "factions", "distinct": "faction", "max": 1},
        {"kind": "count", "code": "guests", "per": "faction", "max": 4},
        {"kind": "forbid", "code": "sides", "of": "faction:deep", "when": "faction:reef"},
        {"kind": "forbid", "code": "loyalty", "of": "type:unit -faction:$leader"},
        {"kind": "forbid", "code": "small", "of": "traits:small"},
        {"kind": "allow", "code": "small", "max": 3},
        {"kind": "count", "code": "own", "of": "id:eel", "min": 1, "max": 2, "message": "{cards}: {actual}, not {min}-{max}."},
    ]);
    let snapshot = anchored_tide(&cards(), &json!({"leader": "zone:side"}), &rules);
    let verdict = judge(&snapshot, "standard").verdict(&deck("3 crab, 1 crab@side, 5 eel, 1 pearl"));
    let expected = [
        "Deck size: 8, but it must be 40 to 60.",
        "Relics: 1, but it must be 0 or 5.",
        "Eel: 5 copies, at most 4 allowed.",
        "Influence: 14 of 10, from Eel (10) and Crab (4).",
        "Factions: 2 of 1, from deep (Eel) and reef (Crab).",
        "Guests (deep): 5 of 4, from Eel.",
        "Eel: not allowed in this format with Crab.",
        "Eel: not allowed in this format with Crab.",
        "Crab: 1 too many, with room for 3.",
        "Eel: 5, not 1-2.",
    ];
    assert_eq!(messages(&verdict.violations), expected);
    let influence = json!({
        "code": "influence", "message": expected[3], "cards": ["tide.crab", "tide.eel"], "actual": 14, "max": 10,
        "rule": {"format": "standard", "pointer": "/rules/3"},
    });
    assert_eq!(json!(verdict.violations[3]), influence);
}

fn ban(of: &str, from: &str, until: Option<&str>) -> Json {
    json!({"kind": "forbid", "code": "banned", "of": of, "from": from, "until": until})
}

#[test]
fn a_ban_gives_its_date_and_a_coming_one_is_a_warning() {
    let rules = json!([
        ban("id:eel", "2026-01-01", Some("2026-12-31")),
        ban("id:eel|crab", "2027-01-01", Some("2027-06-30")),
        ban("id:eel|crab|kraken|ebb", "2027-07-01", None),
        {"kind": "allow", "code": "banned", "of": "id:ebb", "from": "2027-07-01"},
    ]);
    let all = verdict(&rules, "1 eel, 1 crab, 1 kraken, 1 ebb");
    assert_eq!(
        messages(&all.violations),
        ["Eel: not allowed in this format since 2026-01-01 until 2026-12-31."]
    );
    let coming = [
        "Crab: not allowed in this format from 2027-01-01 until 2027-06-30.",
        "Kraken: not allowed in this format from 2027-07-01.",
    ];
    assert_eq!(messages(&all.warnings), coming);
    assert_eq!(all.warnings[1].from, "2027-07-01".parse().ok());
    assert!(verdict(&rules, "1 crab").legal);
}
