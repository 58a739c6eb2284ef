//! Near misses: actions that were once offered to some seat, slightly or grossly altered.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::is_code;
use crate::engine::{Chance, Refusal};

/// How many examples of each kind are remembered.
const MEMORY: usize = 24;
/// Both sides of each integer type's limits.
const EXTREMES: [i64; 19] = [
    0,
    -1,
    127,
    -128,
    128,
    255,
    256,
    32_767,
    -32_768,
    65_535,
    65_536,
    1_000_000,
    i32::MAX as i64,
    i32::MIN as i64,
    u32::MAX as i64,
    u32::MAX as i64 + 1,
    1 << 53,
    i64::MAX,
    i64::MIN,
];

#[derive(Default)]
pub(super) struct Mutator {
    /// What was offered in the latest positions.
    recent: Vec<Json>,
    /// Older actions, by type, so that rare ones are tried in every phase.
    by_type: BTreeMap<String, Vec<Json>>,
    /// Values seen in actions and views, by the name of their field.
    by_field: BTreeMap<String, Vec<Json>>,
    refusals: usize,
}

impl Mutator {
    pub(super) fn learn(&mut self, actions: Vec<Json>, view: &Json, chance: &mut dyn Chance) {
        self.learn_fields("", view, chance);
        for action in actions {
            self.learn_fields("", &action, chance);
            remember(self.by_type.entry(action["type"].to_string()).or_default(), &action, chance);
            remember(&mut self.recent, &action, chance);
        }
    }

    fn learn_fields(&mut self, field: &str, value: &Json, chance: &mut dyn Chance) {
        match value {
            Json::Object(fields) => {
                fields.iter().for_each(|(name, inner)| self.learn_fields(name, inner, chance))
            }
            Json::Array(items) => items.iter().for_each(|item| self.learn_fields(field, item, chance)),
            _ => match self.by_field.get_mut(field) {
                Some(seen) if seen.contains(value) => {}
                Some(seen) => remember(seen, value, chance),
                None => _ = self.by_field.insert(field.to_owned(), vec![value.clone()]),
            },
        }
    }

    /// A remembered action with up to two changes. With none it is stale, or another seat's.
    pub(super) fn mutant(&self, chance: &mut dyn Chance) -> Json {
        let kind = any_of(self.by_type.values(), chance);
        let mut action = any_of(if chance.below(3) == 0 { kind } else { &self.recent }, chance).clone();
        for _ in 0..[0, 1, 1, 1, 2][chance.index(5)] {
            self.mutate("", &mut action, chance);
        }
        action
    }

    fn mutate(&self, field: &str, value: &mut Json, chance: &mut dyn Chance) {
        match value {
            Json::Object(fields) => self.mutate_object(fields, chance),
            Json::Array(items) if !items.is_empty() => {
                let place = chance.index(items.len());
                let other = chance.index(items.len());
                match chance.below(8) {
                    0 => _ = items.remove(place),
                    1 => items.push(items[place].clone()),
                    2 => items.swap(place, other),
                    3 => *items = vec![items[place].clone(); [0, 300][chance.index(2)]],
                    _ => self.mutate(field, &mut items[place], chance),
                }
            }
            Json::Array(items) => items.push(self.seen_in(field, chance)),
            Json::Bool(flag) => *flag = !*flag,
            Json::Number(number) => {
                let number = number.as_i64().unwrap_or(0);
                *value = match chance.below(12) {
                    0..=3 => json!(number.saturating_add([-2, -1, 1, 2][chance.index(4)])),
                    4 => json!(number.saturating_neg()),
                    5 | 6 => self.seen_in(field, chance),
                    7 => any_of(&[json!(u64::MAX), json!(0.5), json!(1e300)], chance).clone(),
                    _ => json!(any_of(&EXTREMES, chance)),
                }
            }
            Json::String(text) if chance.below(8) == 0 => {
                *text = any_of(&[String::new(), format!("{text}é"), text.to_uppercase()], chance).clone();
            }
            Json::String(_) | Json::Null => *value = self.seen_in(field, chance),
        }
    }

    fn mutate_object(&self, fields: &mut serde_json::Map<String, Json>, chance: &mut dyn Chance) {
        let names: Vec<_> = fields.keys().filter(|name| *name != "type").cloned().collect();
        if names.is_empty() || chance.below(8) == 0 {
            // Grafting from an action of the same type reaches the optional fields.
            let relatives = fields.get("type").and_then(|kind| self.by_type.get(&kind.to_string()));
            if let Json::Object(donor) = any_of(relatives.unwrap_or(&self.recent), chance) {
                let (name, value) = any_of(donor, chance);
                fields.insert(name.clone(), value.clone());
            }
            return;
        }
        let name = any_of(&names, chance);
        match chance.below(10) {
            0 => _ = fields.remove(name),
            _ => self.mutate(name, &mut fields[name], chance),
        }
    }

    /// Mostly a value from a field of this name, else from any.
    fn seen_in(&self, field: &str, chance: &mut dyn Chance) -> Json {
        let namesakes = self.by_field.get(field).filter(|_| chance.below(5) > 0);
        let values = namesakes.unwrap_or_else(|| any_of(self.by_field.values(), chance));
        any_of(values, chance).clone()
    }

    pub(super) fn note_refusal(&mut self, refusal: &Refusal) {
        assert!(is_code(refusal.code) && !refusal.message.is_empty(), "{refusal:?} explains nothing");
        self.refusals += 1;
    }

    pub(super) fn assert_some_were_refused(&self) {
        assert!(self.refusals > 0, "no mutated action was ever refused");
    }
}

fn remember(memory: &mut Vec<Json>, value: &Json, chance: &mut dyn Chance) {
    if memory.len() < MEMORY {
        memory.push(value.clone());
    } else {
        memory[chance.index(MEMORY)] = value.clone();
    }
}

fn any_of<I: IntoIterator<IntoIter: ExactSizeIterator>>(items: I, chance: &mut dyn Chance) -> I::Item {
    let mut items = items.into_iter();
    items.nth(chance.index(items.len())).expect("there is something to pick from")
}
