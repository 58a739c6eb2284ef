//! A tiny invented system, for the examples in this crate's documentation.

use serde_json::{Value as Json, from_value, json};

use crate::catalogue::{Card, CardId, Catalogue, Printing};
use crate::deck::DeckList;
use crate::snapshot::{Format, Snapshot};
use crate::text::slug;

/// The system `tide`, with the format `standard`: one leader, and four cards of which those of other
/// factions cost no more than the leader's `influence`.
pub fn snapshot() -> Snapshot {
    let system = json!({
        "name": "Tide", "visibility": "public", "zones": ["main", "leader"],
        "types": {"unit": "main", "leader": "leader"},
        "attributes": {"cost": "integer", "faction": "text", "influence": "integer"},
    });
    let unit = |name: &str, faction: &str, cost: i64| json!({"name": name, "type": "unit", "text": "", "attributes": {"faction": faction, "cost": cost}});
    let admiral = json!({
        "name": "Admiral", "type": "leader", "text": "", "attributes": {"faction": "reef", "influence": 5},
        "deck_rules": [{"kind": "forbid", "code": "no_birds", "of": "faction:sky"}],
    });
    let faces = [
        admiral,
        unit("Crab", "reef", 1),
        unit("Eel", "deep", 2),
        unit("Gull", "sky", 1),
        unit("Kraken", "deep", 9),
    ];
    let standard = json!({
        "system": "tide", "name": "Standard", "visibility": "public", "anchors": {"leader": "zone:leader"},
        "rules": [
            {"kind": "count", "code": "leader", "of": "zone:leader", "min": 1, "max": 1},
            {"kind": "count", "code": "deck_size", "of": "zone:main", "min": 4},
            {"kind": "copies", "code": "copy_limit", "max": 3},
            {"kind": "sum", "code": "influence", "of": "-faction:$leader", "attribute": "cost",
             "max": {"of": "zone:leader", "attribute": "influence"}},
        ],
    });
    let cards = faces.into_iter().map(card).collect();
    let catalogue = Catalogue::new("tide".into(), read(system), Vec::new(), cards, |_| false);
    Snapshot::new(1, None, catalogue, vec![Format::new("standard".into(), 1, read(standard))])
}

/// A list of that system's cards, each by its slug and with its count.
pub fn list(entries: &[(&str, u32)]) -> DeckList {
    read(
        entries
            .iter()
            .map(|(card, count)| json!({"card": CardId::new("tide", card), "count": count}))
            .collect(),
    )
}

fn card(face: Json) -> Card {
    let id = CardId::new("tide", &slug(face["name"].as_str().unwrap_or_default()));
    Card { id, revision: 1, face: read(face), printings: vec![Printing::of("core")] }
}

#[expect(clippy::expect_used, reason = "the data is fixed, and the documentation's tests read all of it")]
fn read<T: serde::de::DeserializeOwned>(value: Json) -> T {
    from_value(value).expect("the example is well formed")
}
