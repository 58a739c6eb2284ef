//! A list in JSON: an array of entries, a deck that holds one, or a map from cards to counts.

use serde_json::value::RawValue;

use super::draft::Draft;
use super::fields::{Field, Fields};
use super::line::Fault;
use super::{ImportError, MAX_IMPORT_LINES, Section, check_lines};
use crate::syntax::encoding::LineNumbers;
use crate::syntax::json::{Shape, shape, uncommented};

/// How deep the entries may lie, as in `{"deck": {"cards": {"main": [...]}}}`.
const MAX_DEPTH: usize = 4;

type Members<'t> = [(String, &'t RawValue)];

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), ImportError> {
    let text = uncommented(text);
    Reader { text: &text, lines: LineNumbers::new(&text), draft }.list(&text, 0)
}

fn level(source: &str) -> Result<Shape<'_>, ImportError> {
    let shape = shape(source, MAX_IMPORT_LINES).map_err(ImportError::Unreadable)?;
    match &shape {
        Shape::Array(items) => check_lines(items.len())?,
        Shape::Object(members) => check_lines(members.len())?,
        Shape::Null | Shape::Scalar(_) => {}
    }
    Ok(shape)
}

fn is_nested(value: &RawValue) -> bool {
    value.get().starts_with(['[', '{'])
}

struct Reader<'r, 'a> {
    text: &'r str,
    lines: LineNumbers,
    draft: &'r mut Draft<'a>,
}

impl Reader<'_, '_> {
    fn line(&self, value: &RawValue) -> usize {
        self.lines.at(value.get().as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn list(&mut self, source: &str, depth: usize) -> Result<(), ImportError> {
        let no_list = || {
            let shape = r#"{"cards": [{"card": "<id or name>", "count": 3}]}"#;
            ImportError::Unreadable(format!("The JSON holds no deck list. Send {shape}."))
        };
        let is_count =
            |value: &RawValue| value.get().starts_with(|first: char| first.is_ascii_digit() || first == '-');
        match level(source)? {
            Shape::Array(items) => items.into_iter().try_for_each(|item| self.item(item)),
            Shape::Object(members) if members.iter().all(|(_, value)| is_count(value)) => {
                members.iter().try_for_each(|(card, count)| {
                    let fields = [(Field::Card, card.clone()), (Field::Count, count.get().to_owned())];
                    let fields = fields.into_iter().collect();
                    let read = self.draft.names.entry(&fields);
                    self.draft.add_asked(
                        self.line(count),
                        &format!("{card}: {count}"),
                        read,
                        self.draft.names.asked_in(&fields),
                    )
                })
            }
            Shape::Object(members) if depth < MAX_DEPTH => {
                self.deck(&members, depth)?.then_some(()).ok_or_else(no_list)
            }
            _ => Err(no_list()),
        }
    }

    /// Reads the members that hold cards, and says whether there were any.
    fn deck(&mut self, members: &Members, depth: usize) -> Result<bool, ImportError> {
        let (outer, mut has_cards) = (self.draft.section.clone(), false);
        for (key, value) in members {
            let heading = self.draft.names.headings.find(key).map(|heading| heading.section.clone());
            let wrapper = matches!(key.as_str(), "entries" | "data" | "list" | "items").then_some(None);
            if let Some(section) = heading.or(wrapper).filter(|_| is_nested(value)) {
                // `deck` wraps the whole list, not just its main zone.
                self.draft.section = section.filter(|_| key != "deck").unwrap_or(outer.clone());
                self.list(value.get(), depth + 1)?;
                has_cards = true;
            } else if matches!(Field::of(key), Some(Field::Name | Field::DeckName))
                && let Shape::Scalar(name) = level(value.get())?
            {
                self.draft.name(&name);
            } else if key == "format" {
                self.draft.details.format = serde_json::from_str(value.get()).ok();
            } else if key == "description" {
                self.draft.details.description = serde_json::from_str(value.get()).ok();
            } else if key == "tags" {
                self.draft.details.tags = serde_json::from_str(value.get()).unwrap_or_default();
            }
        }
        self.draft.section = Section::default();
        Ok(has_cards)
    }

    fn item(&mut self, item: &RawValue) -> Result<(), ImportError> {
        let names = self.draft.names;
        let mut asked = (None, None);
        let read = match level(item.get())? {
            Shape::Scalar(line) => return self.draft.add(self.line(item), &line, names.line(&line)),
            Shape::Object(members) => {
                let fields: Fields = labelled(&members, true)?.into_iter().collect();
                let has_stray =
                    members.iter().any(|(key, _)| Field::of(key).is_none_or(|field| field == Field::Count));
                let read = names.entry(&fields);
                asked = names.asked_in(&fields);
                if read.is_ok() && has_stray && fields.get(Field::Count).is_none() {
                    Err(Fault::UnclearCount("This entry has no `count`."))
                } else {
                    read
                }
            }
            Shape::Null | Shape::Array(_) => {
                Err(Fault::Unreadable("An entry is an object with `card` and `count`.".to_owned()))
            }
        };
        self.draft.add_asked(self.line(item), item.get(), read, asked)
    }
}

/// The known members of an entry, with those of a whole card in the place of its id.
fn labelled(members: &Members, is_entry: bool) -> Result<Vec<(Field, String)>, ImportError> {
    let mut fields = Vec::new();
    for (key, value) in members {
        let Some(field) = Field::of(key).filter(|field| is_entry || *field != Field::Count) else { continue };
        match level(value.get())? {
            Shape::Null => {}
            Shape::Scalar(text) => fields.push((field, text)),
            Shape::Object(card) if is_entry && field == Field::Card => fields.extend(labelled(&card, false)?),
            Shape::Object(_) | Shape::Array(_) => fields.push((field, value.get().to_owned())),
        }
    }
    Ok(fields)
}
