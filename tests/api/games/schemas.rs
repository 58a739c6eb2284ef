//! Each system's types in the OpenAPI document.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::quarterdeck;

#[test]
fn views_actions_and_events_are_real_schemas_under_a_discriminator() {
    let text = String::from_utf8(quarterdeck().arg("openapi").output().unwrap().stdout).unwrap();
    let document: Value = serde_json::from_str(&text).unwrap();
    let schemas = document["components"]["schemas"].as_object().unwrap();
    let named = text.split("\"#/components/schemas/").skip(1).map(|rest| rest.split('"').next().unwrap());
    // OpenAPI 3.1 cannot name the type of a stream's messages.
    let named = named.chain(["UserEvent"]);
    assert_eq!(named.collect::<BTreeSet<_>>(), schemas.keys().map(String::as_str).collect());

    let assert_discriminates = |name: &str, property: &str| {
        let union = &schemas[name];
        let discriminator = &schemas[name]["discriminator"];
        let mapping = discriminator["mapping"].as_object().unwrap();
        assert_eq!(discriminator["propertyName"], property);
        assert_eq!(union["oneOf"].as_array().unwrap().len(), mapping.len());
        for (tag, target) in mapping {
            assert!(union["oneOf"].as_array().unwrap().contains(&json!({"$ref": target})), "{name} {tag}");
            let variant = document.pointer(&target.as_str().unwrap()[1..]).unwrap();
            assert_eq!(variant["properties"][property]["enum"], json!([tag]));
            assert!(variant["required"].as_array().unwrap().contains(&property.into()), "{name} {tag}");
        }
        mapping.keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(
        assert_discriminates("GameView", "system"),
        ["air-land-sea", "clear-the-decks", "naval", "open-table", "space-fleet"]
    );
    for system in ["Naval", "AirLandSea", "ClearTheDecks", "SpaceFleet", "OpenTable"] {
        assert!(assert_discriminates(&format!("{system}Action"), "type").contains(&"resign".to_owned()));
        assert!(assert_discriminates(&format!("{system}Event"), "type").len() > 5);
    }
    for (name, schema) in schemas.iter().filter(|(name, _)| name.starts_with("Game")) {
        assert!(schema["type"] != "object" || schema["properties"].is_object(), "{name} is a bare object");
    }
}
