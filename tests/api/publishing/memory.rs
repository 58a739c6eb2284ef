//! A node with more systems than fit in its memory budget.

use serde_json::json;

use super::*;
use crate::harness::{Server, UNLIMITED, eventually};

const SYSTEMS: usize = 6;
const BUDGET: u64 = 1 << 20;

/// Each system has a format and a public deck that is legal in it.
fn crowded_server() -> (Server, Client) {
    let server = Server::with(&[UNLIMITED, ("QUARTERDECK_CATALOGUE_MEMORY", "1")]);
    let alice = server.user("alice");
    for number in 0..SYSTEMS {
        let id = format!("game-{number}");
        alice.put(&format!("/systems/{id}"), &definition()).expect(201);
        upload(&alice, &format!("/systems/{id}/sets/core"), &many_cards(400, &"text ".repeat(20)))
            .expect(201);
        let rules = json!([{"kind": "count", "code": "size", "of": "zone:main", "min": 2}]);
        alice
            .put(&format!("/formats/{id}"), &with(standard(), json!({"system": id, "rules": rules})))
            .expect(201);
        let cards = json!([{"card": format!("{id}.unit-1"), "count": 2}]);
        save(&alice, json!({"format": id, "cards": cards, "visibility": "public"}));
    }
    (server, alice)
}

#[test]
fn systems_are_evicted_to_keep_the_budget_and_come_back_whole() {
    let (server, alice) = crowded_server();
    let loads = server.metric("catalogue_loads_total");
    for number in 0..SYSTEMS {
        assert_eq!(search(&server, &format!("game-{number}"), "name=\"Unit 399\"").len(), 1);
        assert!(server.metric("catalogue_bytes") <= BUDGET);
    }
    assert!(server.metric("catalogue_loads_total") > loads, "nothing was evicted");

    for id in alice.get("/decks?mine=true").each("id") {
        alice.delete(&format!("/decks/{id}")).expect(204);
    }
    for number in 0..SYSTEMS {
        alice.delete(&format!("/systems/game-{number}")).expect(204);
    }
    eventually("the memory is given back", || server.metric("catalogue_bytes") == 0);
}

#[test]
fn lists_load_no_system_and_follow_edits() {
    let (server, alice) = crowded_server();
    let legal_decks = || {
        let decks = server.get("/decks?starter=false").items();
        assert_eq!(decks.len(), SYSTEMS);
        decks.iter().filter(|deck| deck["verdict"]["legal"] == true).count()
    };
    let loads = server.metric("catalogue_loads_total");
    assert_eq!(legal_decks(), SYSTEMS);
    let formats = server.get("/formats?limit=100").each("id");
    assert_eq!(formats.iter().filter(|id| id.starts_with("game-")).count(), SYSTEMS);
    server.get("/systems").expect(200);
    assert_eq!(server.metric("catalogue_loads_total"), loads);

    let ban = json!({"rules": [{"kind": "forbid", "code": "banned", "of": "name:unit"}]});
    for number in 0..SYSTEMS {
        alice.patch(&format!("/formats/game-{number}"), &ban).expect(200);
        assert_eq!(legal_decks(), SYSTEMS - number - 1);
    }
}
