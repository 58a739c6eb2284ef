//! Tests of the query language and of search.

mod errors;
mod meaning;
mod naive;
mod order;
mod scope;
mod syntax;

use std::sync::LazyLock;

use serde_json::json;

use super::{Search, SearchError};
use crate::snapshot::Snapshot;
use crate::testing::{TODAY, tide};

static TIDE: LazyLock<Snapshot> = LazyLock::new(|| {
    let cards = json!([
        {"name": "Crab", "type": "unit", "cost": 1, "faction": "Reef", "traits": ["small", "hard shell"]},
        {"name": "Crab King", "type": "unit", "cost": 5, "faction": "Reef", "unique": true, "text": "Each Crab gets +1."},
        {"name": "Déjà Vu", "type": "spell", "cost": "X", "faction": "Deep Reef", "text": "Draw two cards."},
        {"name": "Bosun’s Call", "type": "spell", "cost": -2, "text": "Say “ahoy” — then\ndraw a card."},
        {"name": "Pearl", "type": "relic", "unique": false},
    ]);
    tide(&cards, &json!([{"kind": "forbid", "code": "banned", "of": "cost>=5"}]))
});

fn slugs<'a>(snapshot: &'a Snapshot, search: &Search) -> Result<Vec<&'a str>, SearchError> {
    let cards = snapshot.search(search, TODAY)?.cards;
    Ok(cards.into_iter().map(|card| snapshot.catalogue().card(card).id.slug()).collect())
}

fn everything(query: &str) -> Search<'_> {
    Search { query, limit: usize::MAX, ..Search::default() }
}
