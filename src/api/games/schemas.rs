//! Turns each referee's types into components of the OpenAPI document.

use std::collections::BTreeMap;

use quarterdeck_games as games;
use quarterdeck_games::referee::{Referee, Schemas};
use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

use super::frame_json::TableEvent;
use super::play::Resign;

pub(super) const TEMPLATE: &str = "ActionTemplate";
const RESIGN: &str = "ResignAction";
const COMPONENTS: &str = "#/components/schemas/";

/// Adds each game's options, views, actions, templates, events and effects, and makes the components that stand for
/// those of any game into unions of them.
pub fn add_schemas(schemas: &mut Map<String, Value>) {
    schemas.insert(RESIGN.to_owned(), json!(Resign::schema())["oneOf"][0].take());
    add(schemas, "TableEvent", json!(TableEvent::schema()));
    let mut unions = BTreeMap::from([("GameEvent", vec![reference("TableEvent")])]);
    let mut views = Map::new();
    for referee in games::engines() {
        let prefix = pascal_case(referee.system());
        let Schemas { options, view, action, event, template, effects, components } = referee.schemas();
        let own = components.into_iter().map(|(name, schema)| (name, json!(schema))).collect();
        let mut importer = Importer { prefix: &prefix, own, schemas };
        let roots = [
            ("GameOptions", "Options", Some(json!(options))),
            ("GameView", "View", Some(tagged_view(referee, json!(view)))),
            ("GameAction", "Action", Some(json!(action))),
            ("GameEvent", "Event", Some(json!(event))),
            (TEMPLATE, "Template", template.map(|template| json!(template))),
        ];
        for (union, name, schema) in roots {
            unions
                .entry(union)
                .or_default()
                .extend(schema.map(|schema| reference(&importer.import(name, schema))));
        }
        for (name, schema) in effects {
            unions.entry("CardEffect").or_default().push(reference(&importer.import(&name, json!(schema))));
        }
        views.insert(referee.system().to_owned(), format!("{COMPONENTS}{prefix}View").into());
        add_variant(&mut schemas[&format!("{prefix}Action")], "resign", RESIGN);
    }
    for (name, members) in unions {
        // Only views say which system they are of; two systems may each have an action of one `type`.
        let mut union = match name {
            "GameView" => {
                json!({"oneOf": members, "discriminator": {"propertyName": "system", "mapping": views}})
            }
            _ => json!({"anyOf": members}),
        };
        let described = schemas.get(name).and_then(|placeholder| placeholder.get("description")).cloned();
        let description = match name {
            TEMPLATE => "The ranges of a continuous move.",
            _ => "An effect, in the vocabulary of the card's game. Later releases may add more.",
        };
        union["description"] = described.unwrap_or_else(|| description.into());
        schemas.insert(name.to_owned(), union);
    }
}

fn tagged_view(referee: &dyn Referee, mut view: Value) -> Value {
    view["properties"]["system"] = json!({"type": "string", "enum": [referee.system()]});
    push(&mut view["required"], "system".into());
    view
}

/// Copies one game's types into the document, under names that begin with its own.
struct Importer<'a> {
    prefix: &'a str,
    own: BTreeMap<String, Value>,
    schemas: &'a mut Map<String, Value>,
}

impl Importer<'_> {
    /// Adds a type with all that it refers to, and gives its name in the document.
    fn import(&mut self, name: &str, mut schema: Value) -> String {
        // A type of the engine's or the catalogue's, such as a seat, is there already.
        if self.schemas.get(name) == Some(&schema) && !schema.to_string().contains("$ref") {
            return name.to_owned();
        }
        let name = format!("{}{name}", self.prefix);
        if !self.schemas.contains_key(&name) {
            // Taking the name first ends the walk at a type that refers to itself.
            self.schemas.insert(name.clone(), Value::Null);
            self.rewrite(&mut schema);
            add(self.schemas, &name, schema);
        }
        name
    }

    fn rewrite(&mut self, value: &mut Value) {
        if let Some((name, target)) = self.target(value) {
            value["$ref"] = format!("{COMPONENTS}{}", self.import(&name, target)).into();
        } else if let Some(merged) = self.merged(value) {
            *value = merged;
            self.rewrite(value);
        } else if let Value::Object(fields) = value {
            fields.values_mut().for_each(|field| self.rewrite(field));
        } else if let Value::Array(items) = value {
            items.iter_mut().for_each(|item| self.rewrite(item));
        }
    }

    fn target(&self, value: &Value) -> Option<(String, Value)> {
        let name = value.get("$ref")?.as_str()?.strip_prefix(COMPONENTS)?;
        Some((name.to_owned(), self.own.get(name)?.clone()))
    }

    /// A variant that wraps a struct is an `allOf` of that struct and its tag. This is the two as one object.
    fn merged(&self, value: &Value) -> Option<Value> {
        let mut merged = json!({"type": "object", "properties": {}, "required": []});
        for part in value.get("allOf")?.as_array()? {
            let part = self.target(part).map_or_else(|| part.clone(), |(_, target)| target);
            for (name, property) in part.get("properties")?.as_object()? {
                merged["properties"][name] = property.clone();
            }
            part["required"]
                .as_array()
                .into_iter()
                .flatten()
                .for_each(|name| push(&mut merged["required"], name.clone()));
        }
        if let Some(description) = value.get("description") {
            merged["description"] = description.clone();
        }
        Some(merged)
    }
}

/// Adds a component. The variants of a tagged enum become components too, under a discriminator.
fn add(schemas: &mut Map<String, Value>, name: &str, mut schema: Value) {
    if let Some((property, tags)) = tags(&schema) {
        let variants = std::mem::replace(&mut schema["oneOf"], json!([]));
        schema["discriminator"] = json!({"propertyName": property, "mapping": {}});
        for (tag, variant) in tags.iter().zip(variants.as_array().into_iter().flatten()) {
            let variant_name = format!("{name}{}", pascal_case(tag));
            add_variant(&mut schema, tag, &variant_name);
            schemas.insert(variant_name, variant.clone());
        }
    }
    schemas.insert(name.to_owned(), schema);
}

/// The property that tells the variants of an enum apart, with its value in each.
fn tags(schema: &Value) -> Option<(&'static str, Vec<String>)> {
    ["type", "kind"].into_iter().find_map(|property| {
        let tag = |variant: &Value| match variant["properties"][property]["enum"].as_array()?.as_slice() {
            [Value::String(tag)] => Some(tag.clone()),
            _ => None,
        };
        Some((property, schema["oneOf"].as_array()?.iter().map(tag).collect::<Option<_>>()?))
    })
}

fn add_variant(union: &mut Value, tag: &str, name: &str) {
    push(&mut union["oneOf"], reference(name));
    union["discriminator"]["mapping"][tag] = format!("{COMPONENTS}{name}").into();
}

fn push(array: &mut Value, item: Value) {
    match array {
        Value::Array(items) => items.push(item),
        absent => *absent = json!([item]),
    }
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("{COMPONENTS}{name}")})
}

fn pascal_case(words: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    words.split(['-', '_']).map(capitalised).collect()
}
