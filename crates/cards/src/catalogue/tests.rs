//! A catalogue that was edited answers as one built afresh, and a card answers alike in any layer.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::{Card, CardId, Catalogue, Entry, Viewer};
use crate::deck::tests::random::Dice;
use crate::deck::tests::{cards, deck};
use crate::query::Search;
use crate::snapshot::{Format, Snapshot};
use crate::testing::{self, TODAY, judge, tide};

const AUTHORS: [Option<&str>; 3] = [None, Some("alice"), Some("bob")];
const QUERIES: [&str; 9] = [
    "",
    "ka",
    "cost>=2",
    "-cost:X",
    "traits:shell or unique:true",
    "zone:side",
    "text:\"draw a\"",
    "faction!=reef",
    "name=ka",
];
const SORTS: [&str; 6] = ["", "-name", "-cost", "traits,-type", "faction", "-unique,cost"];

fn random_card(dice: &mut Dice, author: Option<&str>) -> Card {
    let prefix = author.map(|author| format!("{author}~")).unwrap_or_default();
    let row = json!({
        "id": format!("{prefix}c{}", dice.below(12)),
        "name": dice.pick(&["Ka", "Kä", "Kraken", "Eel", "Zo ka", "Ab"]),
        "type": dice.pick(&["unit", "spell", "relic"]),
        "text": dice.pick(&["", "Draw a card.", "A ka draws."]),
        "cost": dice.pick(&[json!(1), json!(2), json!(7), json!("X"), Json::Null]),
        "faction": dice.pick(&[json!("Reef"), json!("deep"), Json::Null]),
        "traits": dice.pick(&[json!(["shell", "big"]), json!(["small"]), Json::Null]),
        "unique": dice.pick(&[json!(true), json!(false), Json::Null]),
    });
    let mut card = testing::card("tide", &row);
    card.printings[0].set = format!("{prefix}core").into();
    card
}

/// The cards that a search finds, read in pages of three.
fn found(snapshot: &Snapshot, query: &str, sort: &str) -> Vec<Card> {
    let mut cards = Vec::new();
    loop {
        let search = Search { query, sort, after: cards.last().copied(), limit: 3, viewer: Viewer::Stranger };
        let page = snapshot.search(&search, TODAY).unwrap();
        cards.extend(page.cards);
        if !page.has_more {
            assert_eq!(cards.len(), page.total);
            return cards.into_iter().map(|card| Card::clone(snapshot.catalogue().card(card))).collect();
        }
    }
}

fn built_afresh(like: &Snapshot, cards: Vec<Card>) -> Snapshot {
    let catalogue =
        Catalogue::new("tide".into(), like.catalogue().system().clone(), Vec::new(), cards, |_| false);
    Snapshot::new(1, None, catalogue, Vec::new())
}

#[test]
fn edited_layers_answer_as_one_indexed_layer_of_the_same_cards() {
    let dice = &mut Dice::new(11);
    let mut edited = tide(&json!([]), &json!([]));
    let mut truth = BTreeMap::new();
    // Without its `~`, a fan card is one of the owner's, and its id sorts in the same place.
    let as_owners = |card: &Card| Card {
        id: CardId::from(card.id.as_str().replace('~', "-").as_str()),
        printings: testing::card("tide", &json!({"name": "x", "type": "unit"})).printings,
        ..card.clone()
    };
    for round in 0..25 {
        let author = dice.pick(&AUTHORS);
        let batch: BTreeMap<_, _> = (0..=dice.below(5))
            .map(|_| random_card(dice, author))
            .map(|card| (card.id.clone(), card))
            .collect();
        edited.put_cards(author, batch.values().map(|card| Entry::new(card.clone(), false)).collect());
        truth.extend(batch);
        let flat = built_afresh(&edited, truth.values().map(as_owners).collect());
        for query in QUERIES {
            let sort = dice.pick(&SORTS);
            let query = format!("(set:core or set:alice~core or set:bob~core) {query}");
            let layered: Vec<_> = found(&edited, &query, sort).iter().map(as_owners).collect();
            assert_eq!(layered, found(&flat, &query, sort), "round {round}: {query} by {sort}");
        }
        assert_eq!(edited.catalogue().memory(), flat.catalogue().memory());
    }
}

fn format(id: &str, fields: Json) -> Format {
    let mut spec = json!({"system": "tide", "name": id, "visibility": "public"});
    spec.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Format::new(id.into(), 1, serde_json::from_value(spec).unwrap())
}

#[test]
fn a_verdict_follows_each_edit_and_the_earlier_snapshot_does_not() {
    let is_legal =
        |snapshot: &Snapshot| judge(snapshot, "bob~descendant").verdict(&deck("1 crab, 1 bob~eel")).legal;
    let entry = |row: Json, set: &str| {
        let mut card = testing::card("tide", &row);
        card.printings[0].set = set.into();
        vec![Entry::new(card, false)]
    };
    let unit = |id: &str, cost: i64| json!({"id": id, "name": id, "type": "unit", "cost": cost});
    let mut before = tide(&cards(), &json!([{"kind": "forbid", "code": "dear", "of": "cost>5"}]));
    before.put_cards(Some("bob"), entry(unit("bob~eel", 1), "bob~sea"));
    before.put_format(format("bob~descendant", json!({"extends": "standard", "sets": ["bob~sea"]})));
    assert!(is_legal(&before));

    let after = |edit: &dyn Fn(&mut Snapshot)| {
        let mut edited = before.clone();
        edit(&mut edited);
        is_legal(&edited)
    };
    assert!(after(&|next| next.put_cards(Some("alice"), entry(unit("alice~dear", 9), "alice~sea"))));
    assert!(after(&|next| next.put_cards(None, entry(unit("aardvark", 9), "core"))));
    assert!(!after(&|next| next.put_cards(None, entry(unit("crab", 9), "core"))));
    assert!(!after(&|next| next.put_cards(Some("bob"), entry(unit("bob~eel", 9), "bob~sea"))));
    let ban = json!({"rules": [{"kind": "forbid", "code": "banned", "of": "id:crab"}]});
    assert!(!after(&|next| next.replace_formats(None, vec![format("standard", ban.clone())])));
    assert!(!after(&|next| next.replace_formats(None, Vec::new())));
    assert!(is_legal(&before));
}

#[test]
fn cards_of_one_name_share_a_copy_limit_across_layers() {
    let mut snapshot = tide(&cards(), &json!([{"kind": "copies", "code": "copy_limit", "max": 2}]));
    let mut crab = testing::card("tide", &json!({"id": "bob~crab", "name": "CRAB", "type": "unit"}));
    crab.printings[0].set = "bob~sea".into();
    snapshot.put_cards(Some("bob"), vec![Entry::new(crab, false)]);
    snapshot.put_format(format("bob~descendant", json!({"extends": "standard", "sets": ["bob~sea"]})));
    assert!(judge(&snapshot, "bob~descendant").verdict(&deck("1 crab, 1 eel, 1 bob~crab")).legal);
    assert!(!judge(&snapshot, "bob~descendant").verdict(&deck("2 crab, 1 eel, 1 bob~crab")).legal);
}
