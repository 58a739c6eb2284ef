//! A list in JSON: an array of entries, a map from cards to counts or entries, or a deck that holds those.

use serde_json::value::RawValue;

use crate::import::builder::ListBuilder;
use crate::import::entry::{Entry, Fault};
use crate::import::{Field, Fields, ImportError, MAX_IMPORT_LINES, Section, too_many_lines};
use crate::syntax::encoding::LineNumbers;
use crate::syntax::json::{self, JsonError, Members, is_nested};

/// How deep the entries may lie, as in `{"deck": {"boards": {"main": {"cards": [...]}}}}`.
const MAX_DEPTH: usize = 4;
/// Keys that hold the list without naming a zone.
const WRAPPERS: [&str; 8] = ["deck", "entries", "data", "list", "items", "boards", "zones", "slots"];

impl From<JsonError> for ImportError {
    fn from(error: JsonError) -> Self {
        match error {
            JsonError::Malformed(_) => Self::Unreadable(error.to_string()),
            JsonError::TooLong(_) => too_many_lines(),
        }
    }
}

pub(super) fn read(file: &str, list: &mut ListBuilder) -> Result<(), ImportError> {
    let file = json::uncommented(file);
    let mut reader = Reader { file: &file, lines: LineNumbers::new(&file), list };
    if reader.read_list(&file, 0)? {
        return Ok(());
    }
    let shape = r#"{"cards": [{"card": "<id or name>", "count": 3}]}"#;
    Err(ImportError::Unreadable(format!("The JSON holds no deck list. Send {shape}.")))
}

fn is_number(value: &RawValue) -> bool {
    value.get().starts_with(|first: char| first.is_ascii_digit() || first == '-')
}

/// The members of a value that is an object.
fn members_of(value: &RawValue) -> Result<Option<Members<'_>>, JsonError> {
    value.get().starts_with('{').then(|| json::object(value.get(), MAX_IMPORT_LINES)).transpose()
}

struct Reader<'r, 'a> {
    file: &'r str,
    lines: LineNumbers,
    list: &'r mut ListBuilder<'a>,
}

impl Reader<'_, '_> {
    fn line_of(&self, value: &RawValue) -> usize {
        self.lines.at(value.get().as_ptr().addr() - self.file.as_ptr().addr())
    }

    /// Reads an array or an object, and says whether it was a list or held one.
    fn read_list(&mut self, source: &str, depth: usize) -> Result<bool, ImportError> {
        if source.trim_start().starts_with('[') {
            json::array(source, MAX_IMPORT_LINES)?.into_iter().try_for_each(|item| self.read_item(item))?;
            return Ok(true);
        }
        let members = json::object(source, MAX_IMPORT_LINES)?;
        if members.iter().all(|(_, value)| is_number(value)) {
            for (card, count) in &members {
                let fields = [(Field::Card, card.as_str()), (Field::Count, count.get())];
                let entry = self.list.lookup.read_fields(&fields.into_iter().collect());
                self.list.add(self.line_of(count), &format!("{card}: {count}"), entry)?;
            }
            return Ok(true);
        }
        if depth > 0 && members.iter().all(|(_, value)| self.is_entry(value)) {
            members.iter().try_for_each(|(_, item)| self.read_item(item))?;
            return Ok(true);
        }
        Ok(depth <= MAX_DEPTH && self.read_deck(&members, depth)?)
    }

    /// Reads a deck's details and the members that hold cards, and says whether there were any.
    fn read_deck(&mut self, members: &Members, depth: usize) -> Result<bool, ImportError> {
        let outer = self.list.section.clone();
        let mut has_list = false;
        for (key, value) in members {
            let heading = self.list.lookup.headings.find(key);
            if key == "meta" && value.get().starts_with('{') {
                self.read_meta(value);
            } else if WRAPPERS.contains(&key.as_str()) && is_nested(value) {
                has_list |= self.read_list(value.get(), depth + 1)?;
            } else if let Some(heading) = heading.filter(|_| is_nested(value)) {
                self.list.section = heading.section.clone().unwrap_or(outer.clone());
                has_list |= self.read_part(value, depth)?;
            } else if let Some(leader) = heading.and_then(|heading| heading.section.clone())
                && matches!(leader, Section::Leader(Some(_)) | Section::Companion(Some(_)))
                && value.get().len() > 2
                && value.get().starts_with('"')
            {
                self.list.section = leader;
                self.read_item(value)?;
            } else if key != "tags" && self.holds_cards(value)? {
                self.list.report_heading(self.line_of(value), key);
                has_list |= self.read_list(value.get(), depth + 1)?;
            } else {
                self.read_detail(key, value)?;
            }
            self.list.section = outer.clone();
        }
        Ok(has_list)
    }

    /// Reads what stands under a zone's name: a list, or one card as in `"commander": {"name": "Oru"}`.
    fn read_part(&mut self, value: &RawValue, depth: usize) -> Result<bool, ImportError> {
        let names_card = |(key, value): &(String, &RawValue)| {
            self.list.lookup.field(key) == Some(Field::Name) && !is_nested(value) || key == "card"
        };
        if self.list.section.is_short() && members_of(value)?.is_some_and(|all| all.iter().any(names_card)) {
            self.read_item(value)?;
            return Ok(true);
        }
        self.read_list(value.get(), depth + 1)
    }

    fn read_meta(&mut self, value: &RawValue) {
        match value.to_owned().try_into() {
            Ok(meta) => self.list.imported.meta = Some(meta),
            Err(cause) => self.list.report(self.line_of(value), "meta", "unreadable_line", cause),
        }
    }

    fn read_detail(&mut self, key: &str, value: &RawValue) -> Result<(), ImportError> {
        let imported = &mut self.list.imported;
        match key {
            "format" => imported.format = serde_json::from_str(value.get()).ok(),
            "description" => imported.description = serde_json::from_str(value.get()).ok(),
            "tags" => imported.tags = serde_json::from_str(value.get()).unwrap_or_default(),
            _ if is_nested(value) => {}
            _ if matches!(self.list.lookup.field(key), Some(Field::Name | Field::DeckName)) => {
                self.list.set_name(&json::text(value)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether a value is an object with a count and a card.
    fn is_entry(&self, value: &RawValue) -> bool {
        let Ok(Some(members)) = members_of(value) else { return false };
        let has_count = members.iter().any(|(key, _)| self.list.lookup.field(key) == Some(Field::Count));
        let names_card = |(key, _): &(String, &RawValue)| {
            key != "cards"
                && matches!(self.list.lookup.field(key), Some(Field::Card | Field::Name | Field::Id))
        };
        has_count && members.iter().any(names_card)
    }

    /// Whether a value under an unknown key opens as a list of cards does.
    fn holds_cards(&self, value: &RawValue) -> Result<bool, ImportError> {
        let is_counted_card = |item: &RawValue| {
            let entry = json::text(item).map(|line| self.list.lookup.read_line(&line));
            entry.is_ok_and(|entry| entry.is_counted() && entry.card.is_ok())
        };
        if value.get().starts_with('[') {
            let items = json::array(value.get(), MAX_IMPORT_LINES)?;
            return Ok(items.first().is_some_and(|item| self.is_entry(item) || is_counted_card(item)));
        }
        let members = members_of(value)?.unwrap_or_default();
        let is_card = |key: &str| self.list.lookup.is_name(key) || self.list.lookup.is_full_id(key);
        Ok(members
            .first()
            .is_some_and(|(key, value)| self.is_entry(value) || (is_number(value) && is_card(key))))
    }

    fn read_item(&mut self, item: &RawValue) -> Result<(), ImportError> {
        let lookup = self.list.lookup;
        let entry = match members_of(item)? {
            Some(members) => {
                let fields: Fields = self.fields_of(&members, true)?.into_iter().collect();
                let mut entry = lookup.read_fields(&fields);
                // An unknown key may be a misspelt `count`.
                let may_be_count = |(key, value): &(String, &RawValue)| match lookup.field(key) {
                    Some(field) => field == Field::Count,
                    None => !is_nested(value),
                };
                let needs_count = !self.list.section.is_short() && members.iter().any(may_be_count);
                if needs_count && fields.get(&Field::Count).is_none() {
                    entry.count = Err(Fault::UnclearCount("This entry has no `count`."));
                }
                entry
            }
            None if is_nested(item) || item.get() == "null" => {
                Entry::unreadable("An entry is an object with `card` and `count`.")
            }
            None => {
                let line = json::text(item)?;
                return self.list.add(self.line_of(item), &line, lookup.read_line(&line));
            }
        };
        self.list.add(self.line_of(item), item.get(), entry)
    }

    /// The known members of an entry, with those of a whole card in the place of its id.
    fn fields_of(&self, members: &Members, is_entry: bool) -> Result<Vec<(Field, String)>, ImportError> {
        let mut fields = Vec::new();
        for (key, value) in members {
            match (self.list.lookup.field(key), members_of(value)?) {
                (Some(Field::Card), Some(card)) if is_entry => fields.extend(self.fields_of(&card, false)?),
                (Some(Field::Count | Field::IsIn(_) | Field::Printing), _) if !is_entry => {}
                (Some(field), _) => fields.push((field, json::text(value)?.into_owned())),
                (None, _) => {}
            }
        }
        Ok(fields)
    }
}
