//! Rewrites what `serde(flatten)` generates into the plain objects that client generators handle best.

use serde_json::{Map, Value};

pub(super) fn simplify(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(simplify),
        Value::Object(schema) => {
            schema.values_mut().for_each(simplify);
            merge_all_of(schema);
        }
        _ => {}
    }
}

/// An `allOf` of inline objects becomes one object.
fn merge_all_of(schema: &mut Map<String, Value>) {
    let Some(Value::Array(parts)) = schema.get("allOf") else { return };
    if !parts.iter().all(|part| part["type"] == "object") {
        return;
    }
    let properties = parts.iter().filter_map(|part| part["properties"].as_object()).flatten();
    let properties: Map<_, _> = properties.map(|(name, property)| (name.clone(), property.clone())).collect();
    let required: Vec<_> =
        parts.iter().filter_map(|part| part["required"].as_array()).flatten().cloned().collect();
    schema.remove("allOf");
    schema.extend([
        ("type".into(), "object".into()),
        ("properties".into(), properties.into()),
        ("required".into(), required.into()),
    ]);
}
