//! A system's `fields`.

use serde_json::json;

use super::{definition, with};
use crate::harness::Server;

const SYSTEM: &str = "/systems/tidewater";

#[test]
fn fields_are_stored_merged_and_checked() {
    let server = Server::start();
    let designer = server.user("designer");
    let fields = json!({
        "faction": {"label": "House", "aliases": ["f"]}, "traits": {"per_printing": true},
        "limit": {"on_face": false, "private": true},
    });
    designer.put(SYSTEM, &with(definition(), json!({"fields": fields}))).expect(201);
    let read = designer.get(SYSTEM).expect(200);
    assert_eq!(read["fields"], fields);
    assert_eq!(designer.put(SYSTEM, &read).expect(200)["version"], read["version"]);
    assert_eq!(designer.put(SYSTEM, &definition()).expect(200)["fields"], fields);

    let patch = json!({
        "attributes": {"traits": null},
        "fields": {"limit": {"label": "Most", "on_face": null}, "faction": null},
    });
    let patched = designer.patch(SYSTEM, &patch).expect(200);
    assert_eq!(patched["fields"], json!({"limit": {"label": "Most", "private": true}}));

    for (fields, pointer) in [
        (json!({"facton": {"private": true}}), "/fields/facton"),
        (json!({"cost": {"label": " "}}), "/fields/cost/label"),
        (json!({"cost": {"aliases": ["c", "faction"]}}), "/fields/cost/aliases/1"),
        (json!({"cost": {"aliases": ["name"]}}), "/fields/cost/aliases/0"),
        (json!({"cost": {"aliases": ["c:"]}}), "/fields/cost/aliases/0"),
        (json!({"cost": {"aliases": ["c"]}, "unique": {"aliases": ["c"]}}), "/fields/unique/aliases/0"),
    ] {
        designer.patch(SYSTEM, &json!({"fields": fields})).invalid(pointer);
    }
}
