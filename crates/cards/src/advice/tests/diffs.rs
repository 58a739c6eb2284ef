//! The difference between two lists.

use serde_json::json;

use crate::advice::{Diff, diff};
use crate::deck::tests::{cards, deck};
use crate::testing::tide;

#[track_caller]
fn check(from: &str, to: &str, add: &str, remove: &str) {
    let snapshot = tide(&cards(), &json!([]));
    assert_eq!(
        diff(snapshot.catalogue(), &deck(from), &deck(to)),
        Diff { add: deck(add), remove: deck(remove) }
    );
}

#[test]
fn order_split_entries_and_a_written_default_zone_make_no_difference() {
    check("2 crab, 1 pearl@relics, 1 crab@main", "1 pearl, 3 crab", "", "");
}

#[test]
fn counts_zones_and_unknown_cards_do() {
    check(
        "3 crab, 1 eel, 1 squid",
        "1 crab, 1 eel@side, 2 ebb",
        "1 eel@side, 2 ebb",
        "2 crab, 1 eel, 1 squid",
    );
}

#[test]
fn a_difference_past_the_largest_count_takes_several_entries() {
    check("1 crab", "999 crab, 999 crab", "999 crab, 998 crab", "");
}
