//! Tests of the validator, and the made-up decks and formats that other modules' tests share.

mod allowances;
mod anchors;
mod faults;
mod formats;
mod measures;
mod naive;
pub(crate) mod random;
mod rules;
mod sentences;
mod tiers;

use serde_json::{Value as Json, json};

use super::{DeckList, Verdict};
use crate::catalogue::{Card, CardId, Catalogue, Face, Printing, Set, Visibility};
use crate::snapshot::{Format, Snapshot};
use crate::testing::{self, tide};

pub(crate) fn cards() -> Json {
    json!([
        {"name": "Crab", "type": "unit", "cost": 1, "faction": "reef", "traits": ["small", "shell"]},
        {"name": "Eel", "type": "unit", "cost": 2, "faction": "deep"},
        {"name": "Kraken", "type": "unit", "cost": 9, "faction": "deep", "limit": 1, "unique": true},
        {"name": "Minnow", "type": "unit", "cost": 0, "faction": "basic", "limit": 10},
        {"id": "siren-old", "name": "Siren", "type": "unit", "cost": 3, "limit": 2},
        {"id": "siren-new", "name": "Siren", "type": "unit", "cost": 4},
        {"name": "Surge", "type": "spell", "cost": "X"},
        {"name": "Ebb", "type": "spell", "cost": -2},
        {"name": "Pearl", "type": "relic"},
    ])
}

/// A list in the system `tide`, written as `3 crab, 1 eel@side`.
pub(crate) fn deck(text: &str) -> DeckList {
    let entry = |entry: &str| {
        let (count, card) = entry.trim().split_once(' ').unwrap();
        let (slug, zone) = card.split_once('@').map_or((card, None), |(slug, zone)| (slug, Some(zone)));
        json!({"card": CardId::new("tide", slug), "count": count.parse::<u32>().unwrap(), "zone": zone})
    };
    serde_json::from_value(text.split_terminator(',').map(entry).collect()).unwrap()
}

fn verdict(rules: &Json, list: &str) -> Verdict {
    testing::judge(&tide(&cards(), rules), "standard").verdict(&deck(list))
}

fn codes(verdict: &Verdict) -> Vec<&str> {
    verdict.violations.iter().map(|violation| violation.code.as_str()).collect()
}

/// `tide` with a history: Crab is reprinted in `second`, Eel is withdrawn, and alice has a public set
/// `alice~reef` (Coral) and a private one, `alice~vault` (Coral again, and Ghost).
pub(crate) fn with_fans(formats: &[(&str, Json)]) -> Snapshot {
    let plain = tide(&cards(), &json!([]));
    let printing = |set: &&str| Printing::of(set);
    let mut cards: Vec<Card> = plain.catalogue().cards().map(|card| Card::clone(card)).collect();
    for card in &mut cards {
        match card.id.slug() {
            "crab" => card.printings.push(printing(&"second")),
            "eel" => card.printings.clear(),
            _ => {}
        }
    }
    let fan_card = |slug: &str, name: &str, sets: &[&str]| Card {
        id: CardId::new("tide", slug),
        revision: 1,
        face: Face { name: name.to_owned(), kind: "unit".to_owned(), ..Face::default() },
        printings: sets.iter().map(printing).collect(),
    };
    let mut coral = fan_card("alice~coral", "Coral", &["alice~reef", "alice~vault"]);
    let allowance = json!([{"kind": "allow", "code": "needs_coral", "of": "id:kraken"}]);
    coral.face.deck_rules = serde_json::from_value(allowance).unwrap();
    cards.push(coral);
    cards.push(fan_card("alice~ghost", "Ghost", &["alice~vault"]));
    let sets = ["core", "second", "alice~reef", "alice~vault"].map(|id| {
        let visibility = if id == "alice~vault" { Visibility::Private } else { Visibility::Public };
        Set { visibility, ..Set::public(id, id) }
    });
    let system = plain.catalogue().system().clone();
    let catalogue =
        Catalogue::new("tide".into(), system, sets.into(), cards, |card| card.face.name == "Ghost");
    let formats = formats.iter().map(|(id, fields)| Format::new((*id).into(), 1, spec(fields)));
    Snapshot::new(7, Some("olga"), catalogue, formats.collect())
}

/// A public format of `tide` with these further fields.
fn spec(fields: &Json) -> super::FormatSpec {
    let mut spec = json!({"system": "tide", "name": "Test", "visibility": "public"});
    spec.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    serde_json::from_value::<super::FormatSpec>(spec).unwrap().newly_written()
}
