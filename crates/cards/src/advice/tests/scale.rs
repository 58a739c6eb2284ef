//! Repairs in a system of 30,000 cards, with the longest lists and the most rules.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use super::{changes, checked_repair};
use crate::advice::Repair;
use crate::catalogue::{Card, CardId, Catalogue, Face, Printing, Value};
use crate::deck::tests::deck;
use crate::snapshot::{Format, Snapshot};
use crate::testing::{judge, tide};

fn formats() -> [(&'static str, Json); 3] {
    let copies = json!({"kind": "copies", "code": "copies", "max": 3});
    let size = json!({"kind": "count", "code": "size", "of": "zone:main", "min": 60, "max": 60});
    let side = json!({"kind": "count", "code": "side", "of": "zone:side", "one_of": [0, 15]});
    let budget = json!({"kind": "sum", "code": "budget", "attribute": "limit", "max": 100_000});
    let quota = |step: usize| json!({"kind": "count", "code": "quota", "of": format!("limit>={}", step * 150), "max": 200 - step});
    [
        ("usual", json!([size, side, copies])),
        ("priced", json!([size, copies, budget])),
        ("tangled", [size.clone(), copies.clone()].into_iter().chain((0..198).map(quota)).collect()),
    ]
}

/// Card `c<n>` has n as its `limit`, so a sum over that tells every card from every other.
static HUGE: LazyLock<Snapshot> = LazyLock::new(|| {
    let card = |index: i64| Card {
        id: CardId::new("tide", &format!("c{index}")),
        revision: 1,
        face: Face {
            name: format!("Card {index}"),
            kind: if index % 3 == 2 { "spell" } else { "unit" }.to_owned(),
            attributes: [("cost", index % 7), ("limit", index)]
                .map(|(name, value)| (name.to_owned(), Value::Integer(value)))
                .into(),
            ..Face::default()
        },
        printings: vec![Printing::of("core")],
    };
    let formats = formats().map(|(id, rules)| {
        let spec = json!({"system": "tide", "name": id, "visibility": "public", "rules": rules});
        Format::new(id.into(), 1, serde_json::from_value(spec).unwrap())
    });
    let system = tide(&crate::deck::tests::cards(), &json!([])).catalogue().system().clone();
    let catalogue =
        Catalogue::new("tide".into(), system, Vec::new(), (0..30_000).map(card).collect(), |_| false);
    Snapshot::new(1, None, catalogue, formats.into())
});

fn repaired(format: &str, entries: usize, entry: impl Fn(usize) -> String) -> Repair {
    let list = deck(&(0..entries).map(|index| entry(index) + ",").collect::<String>());
    checked_repair(&judge(&HUGE, format), &list)
}

#[test]
fn usual_rules_get_proven_repairs() {
    for (entries, count, fewest) in [(0, 1, 60), (20, 4, 20), (1000, 999, 999_000 - 60)] {
        let repair = repaired("usual", entries, |index| format!("{count} c{index}"));
        assert_eq!((changes(&repair), repair.minimal), (fewest, true));
    }
}

#[test]
fn copies_split_over_zones_get_a_proven_repair() {
    // Each of 20 cards has 3 copies in the main deck and 1 at the side.
    let repair = repaired("usual", 40, |index| {
        format!("{} c{}{}", 3 - index % 2 * 2, index / 2 * 3, ["", "@side"][index % 2])
    });
    assert_eq!((changes(&repair), repair.minimal), (20, true));
}

#[test]
fn a_sum_that_tells_all_cards_apart_still_gets_a_repair() {
    // Three of these costly cards fit the budget beside the cheapest, so 57 are swapped.
    let repair = repaired("priced", 20, |index| format!("3 c{}", 29_000 + index));
    assert_eq!((changes(&repair), repair.verdict.legal), (114, true));
}

#[test]
fn past_the_budget_a_repair_is_legal_but_not_called_minimal() {
    let entry = |index: usize| format!("999 c{}{}", index / 2 * 60, ["", "@side"][index % 2]);
    for format in ["tangled", "priced"] {
        let repair = repaired(format, 1000, entry);
        assert!(repair.verdict.legal && !repair.minimal, "{format}");
    }
}
