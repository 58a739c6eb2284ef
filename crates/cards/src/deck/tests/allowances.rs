//! `allow`, and rules on cards.

use serde_json::{Value as Json, json};

use super::{cards, codes, deck, verdict, with_fans};
use crate::catalogue::{CardFault, Face, Playable};
use crate::deck::{MAX_DECK_RULES_LENGTH, read_deck_rules};
use crate::query::Search;
use crate::snapshot::{Format, Snapshot};
use crate::testing::{TODAY, judge, snapshot, tide};

fn forbid(of: &str) -> Json {
    json!({"kind": "forbid", "code": "barred", "of": of})
}

fn allow(of: &str, max: i64) -> Json {
    json!({"kind": "allow", "code": "barred", "of": of, "max": max})
}

#[test]
fn an_allowance_exempts_so_many_copies_from_the_forbids_of_its_code() {
    let rules = json!([forbid("faction:deep"), forbid("cost>=2"), allow("", 2), {"kind": "forbid", "code": "other", "of": "id:kraken"}]);
    assert!(verdict(&rules, "2 eel, 9 crab").legal, "a copy uses room once, and only if it is forbidden");
    assert_eq!(codes(&verdict(&rules, "3 eel")), ["barred", "barred"]);
    assert_eq!(codes(&verdict(&rules, "1 kraken")), ["other"]);
}

#[test]
fn overlapping_allowances_fit_if_any_way_of_sharing_does() {
    // A crab comes first and fits both, but has to leave the first to the eels.
    let rules = json!([forbid(""), allow("type:unit", 2), allow("faction:reef", 2)]);
    assert!(verdict(&rules, "2 crab, 2 eel").legal);
    let violation = &verdict(&rules, "1 crab, 3 eel").violations[0];
    assert_eq!((violation.actual, json!(violation.cards)), (1, json!(["tide.eel"])));
}

#[test]
fn legal_finds_a_card_that_a_fan_card_of_the_pool_allows() {
    let rules = json!([{"kind": "forbid", "code": "needs_coral", "of": "id:kraken"}]);
    let snapshot = with_fans(&[
        ("alice~with", json!({"sets": ["alice~reef"], "rules": rules})),
        ("alice~without", json!({"rules": rules})),
    ]);
    assert!(judge(&snapshot, "alice~with").verdict(&deck("1 alice~coral, 1 kraken")).legal);
    for (query, total) in [("legal:alice~with id:kraken", 1), ("legal:alice~without id:kraken", 0)] {
        assert_eq!(
            snapshot.search(&Search { query, ..Search::default() }, TODAY).unwrap().total,
            total,
            "{query}"
        );
    }
}

#[test]
fn warnings_are_shared_out_apart_from_violations() {
    let warning = json!({"kind": "forbid", "code": "barred", "of": "id:crab", "severity": "warning"});
    let rules = json!([warning, forbid("id:eel"), allow("", 2)]);
    let both = verdict(&rules, "2 crab, 2 eel");
    assert!(both.legal && both.warnings.is_empty());
    let crabs = verdict(&rules, "3 crab, 2 eel");
    assert!(crabs.legal && crabs.warnings.len() == 1);
}

#[test]
fn a_cards_rules_apply_once_while_it_is_in_the_deck() {
    let mut cards = cards();
    let missing_anchor = json!({"kind": "forbid", "code": "never", "of": "-faction:$leader"});
    cards[0]["deck_rules"] =
        json!([allow("id:eel", 2), {"kind": "count", "code": "size", "max": 5}, missing_anchor]);
    let snapshot = tide(&cards, &json!([forbid("faction:deep")]));
    let judge = judge(&snapshot, "standard");
    let verdict = |list: &str| judge.verdict(&deck(list));
    assert!(verdict("1 crab, 2 eel").legal && verdict("9 minnow").legal);
    assert_eq!(codes(&verdict("1 eel")), ["barred"]);
    let twice = verdict("2 crab, 1 crab@side, 3 eel");
    assert_eq!(codes(&twice), ["barred", "size"]);
    assert_eq!(json!(twice.violations[1].rule), json!({"card": "tide.crab", "pointer": "/deck_rules/1"}));

    let is_allowed =
        |id: &str| snapshot.allows(judge.format, snapshot.catalogue().index_of(id).unwrap(), TODAY);
    assert!(is_allowed("tide.eel") && !is_allowed("tide.kraken"));
}

#[test]
fn a_cards_rules_that_no_longer_fit_the_system_admit_nothing() {
    let mut cards = cards();
    cards[0]["deck_rules"] = json!([forbid("colour:red")]);
    let verdict = judge(&tide(&cards, &json!([])), "standard").verdict(&deck("1 crab"));
    assert_eq!((codes(&verdict), verdict.legal_in.len()), (vec!["format_invalid"], 0));
}

#[test]
fn cards_rules_have_limits_of_their_own() {
    let mut cards = cards();
    let many = json!(vec![forbid("id:a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q|r|s"); 1250]);
    cards.as_array_mut().unwrap().iter_mut().for_each(|card| card["deck_rules"] = many.clone());
    let snapshot = tide(&cards, &json!([]));
    let verdict = |list: &str| judge(&snapshot, "standard").verdict(&deck(list));
    assert!(verdict("1 crab, 1 eel, 1 ebb, 1 surge").legal);
    assert_eq!(codes(&verdict("1 crab, 1 eel, 1 ebb, 1 surge, 1 pearl")), ["too_many_rules"]);

    let read = |rules: &Json| read_deck_rules(&format!("{rules:#}"), "tide", snapshot.catalogue().system());
    // Only with its indentation is this past the limit.
    let indented = json!(vec![forbid("cost>1"); 400]);
    assert!(format!("{indented:#}").len() > MAX_DECK_RULES_LENGTH);
    assert_eq!(read(&indented).map(|rules| rules.len()), Ok(400));
    assert!(read(&json!(vec![forbid(""); 1000])).unwrap_err().contains("at most 20000 characters"));
}

#[test]
fn no_allowance_lifts_a_rule_that_a_rulebook_relies_on() {
    struct Fleet;
    impl Playable for Fleet {
        fn formats(&self) -> &'static [&'static str] {
            &["space-fleet"]
        }

        fn card_text(&self, _: &Face) -> Result<String, CardFault> {
            Ok(String::new())
        }
    }
    let built_in = snapshot("space-fleet");
    let mixed = json!({
        "system": "space-fleet", "name": "Mixed", "visibility": "public", "extends": "space-fleet",
        "rules": [{"kind": "allow", "code": "one_side"}],
    });
    let mixed = Format::new("mixed".into(), 1, serde_json::from_value(mixed).unwrap());
    let catalogue = built_in.catalogue().clone().with_game(Some(&Fleet));
    let of_side = |side: &str| {
        let units = catalogue
            .cards()
            .filter(|card| card.face.string("side") == Some(side) && card.face.kind != "tactic");
        json!({"card": units.min_by_key(|card| card.face.integer("cost")).unwrap().id, "count": 1})
    };
    let list = serde_json::from_value(json!([of_side("crown"), of_side("league")])).unwrap();
    let snapshot = Snapshot::new(1, None, catalogue, built_in.formats().cloned().chain([mixed]).collect());
    assert!(judge(&snapshot, "mixed").verdict(&list).legal);
    assert_eq!(codes(&judge(&snapshot, "mixed").admit(&list).unwrap_err()), ["one_side"]);
}
