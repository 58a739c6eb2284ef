//! Rewrites generated schemas into the forms that client generators handle best.

use serde_json::{Map, Value};

/// The enums in responses that a release may add to.
const OPEN_SETS: [&str; 7] =
    ["AttributeKind", "Bot", "ClearTheDecksEnding", "InboxItemKind", "RuleKind", "Scope", "UserEventKind"];

/// A generated enum would refuse a new value, so these are strings that list today's values.
pub(super) fn open_sets(components: &mut Map<String, Value>) {
    for name in OPEN_SETS {
        if let Some(Value::Object(schema)) = components.get_mut(name)
            && let Some(values) = schema.remove("enum")
        {
            let description = schema.get("description").and_then(Value::as_str).unwrap_or_default();
            let description = format!("{description} One of `{values}`; later releases may add more.");
            schema.insert("description".to_owned(), description.trim().into());
            schema.insert("examples".to_owned(), values);
        }
    }
}

pub(super) fn simplify(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(simplify),
        Value::Object(schema) => {
            schema.values_mut().for_each(simplify);
            // Responses gain fields, and requests may carry the read-only fields of what was read.
            schema.retain(|name, value| name != "additionalProperties" || *value != false);
            merge_all_of(schema);
            describe_defaults(schema);
            if let Some([Value::Object(only)]) =
                schema.get("anyOf").and_then(Value::as_array).cloned().as_deref()
            {
                schema.remove("anyOf");
                schema.extend(only.clone());
            }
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
    if let [Value::Object(only)] = &parts[..] {
        let mut merged = only.clone();
        schema.remove("allOf");
        merged.append(schema);
        *schema = merged;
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

/// openapi-typescript makes a property that has a `default` required, so the description states it instead.
fn describe_defaults(schema: &mut Map<String, Value>) {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    for property in properties.filter_map(|(_, property)| property.as_object_mut()) {
        if let Some(default) = property.remove("default").filter(|default| !default.is_null()) {
            let description = property.get("description").and_then(Value::as_str).unwrap_or_default();
            let description = format!("{description} The default is `{default}`.");
            property.insert("description".to_owned(), description.trim().into());
        }
    }
}
