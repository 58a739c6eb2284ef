//! Rows of cells as cards, whatever file they came from.

use std::collections::HashMap;

use super::cells::{self, Cell};
use super::columns::{Column, Vocabulary};
use super::faults::Faults;
use super::{MAX_ROWS, MAX_VALUES, Row, Sheet, SheetError, Target, too_many_rows};
use crate::syntax::{excerpt, quoted};
use quarterdeck_cards::catalogue::{AttributeKind, CardId, Face, Value};
use quarterdeck_cards::text::{MAX_SLUG_LENGTH, fold, is_slug, slug};

/// The first row of a name.
struct Namesake {
    row: usize,
    /// Whether it has no id, and has not been told so.
    needs_id: bool,
}

pub(super) struct Rows<'a> {
    target: Target<'a>,
    pub(super) columns: Vocabulary<'a, Column>,
    types: Vocabulary<'a, &'a str>,
    pub(super) faults: Faults,
    pub(super) warnings: Faults,
    rows: Vec<Row>,
    names: HashMap<String, Namesake>,
    /// The first row of each id.
    ids: HashMap<CardId, usize>,
    rows_seen: usize,
    values_seen: usize,
}

/// A row as far as it has been read.
#[derive(Default)]
struct Draft {
    id: Option<CardId>,
    number: Option<String>,
    face: Face,
    bad: Vec<Column>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(target: Target<'a>) -> Self {
        Self {
            target,
            columns: Vocabulary::columns(target.system),
            types: Vocabulary::types(target.system),
            faults: Faults::default(),
            warnings: Faults::default(),
            rows: Vec::new(),
            names: HashMap::new(),
            ids: HashMap::new(),
            rows_seen: 0,
            values_seen: 0,
        }
    }

    /// Takes one row. A column in `excused` has been reported missing for the whole sheet.
    pub(super) fn add(
        &mut self,
        row: usize,
        cells: &[(Column, Cell)],
        excused: &[Column],
    ) -> Result<(), SheetError> {
        self.rows_seen += 1;
        if self.rows_seen > MAX_ROWS {
            return Err(too_many_rows());
        }
        let mut draft = Draft { bad: excused.to_vec(), ..Draft::default() };
        for (column, cell) in cells {
            if let Err(message) = self.fill(&mut draft, *column, cell) {
                self.refuse(row, &mut draft, *column, message);
            }
        }
        if self.values_seen > MAX_VALUES {
            return Err(SheetError::TooLarge(format!(
                "A sheet holds at most {MAX_VALUES} attribute values."
            )));
        }
        if draft.face.name.is_empty() {
            self.refuse(row, &mut draft, Column::Name, "A card needs a name.".to_owned());
        }
        if draft.face.kind.is_empty() {
            self.refuse(row, &mut draft, Column::Type, "A card needs a type.".to_owned());
        } else {
            self.derive_text(row, &mut draft);
        }
        if !draft.face.name.is_empty() && !draft.bad.contains(&Column::Id) {
            let id = self.identify(row, &draft);
            if self.faults.is_empty() {
                self.rows.push(Row { id, number: draft.number, face: draft.face });
            }
        }
        Ok(())
    }

    /// Reports a cell, once.
    fn refuse(&mut self, row: usize, draft: &mut Draft, column: Column, message: String) {
        if !draft.bad.contains(&column) {
            draft.bad.push(column);
            self.faults.add(row, self.columns.word(column), || message);
        }
    }

    fn fill(&mut self, draft: &mut Draft, column: Column, cell: &Cell) -> Result<(), String> {
        let text = &*cell.clean()?;
        if text.is_empty() {
            return Ok(());
        }
        let attribute = |index: usize| self.target.system.attributes.get_index(index);
        let is_nested = matches!(cell, Cell::Nested(_));
        match column {
            Column::Effects if self.target.game.is_none() => {
                return Err(
                    "Only the cards of a playable system have effects. Describe them in `text`.".to_owned()
                );
            }
            Column::Effects => draft.face.effects = cells::effects(text)?,
            Column::Attribute(index)
                if let Some((name, kind)) = attribute(index)
                    && (!is_nested || *kind == AttributeKind::List) =>
            {
                let value = cells::attribute(text, is_nested, *kind)?;
                self.values_seen += if let Some(Value::List(items)) = &value { items.len() } else { 1 };
                draft.face.attributes.extend(value.map(|value| (name.clone(), value)));
            }
            Column::Id if !is_nested => draft.id = Some(self.chosen_id(text)?),
            Column::Name if !is_nested => draft.face.name = cells::name(text)?,
            Column::Type if !is_nested => {
                // Looking for the nearest type is wasted on a fault that is only counted.
                let refusal = || {
                    if self.faults.is_full() { String::new() } else { self.types.refusal("card type", text) }
                };
                draft.face.kind = self.types.find(text).ok_or_else(refusal)?.to_owned();
            }
            Column::Number if !is_nested => draft.number = Some(cells::collector_number(text)?),
            Column::Text if !is_nested => draft.face.text = cells::prose(text)?,
            Column::ImageUrl if !is_nested => draft.face.image_url = Some(cells::image_url(text)?),
            _ => return Err("This takes a single value, not an array or object.".to_owned()),
        }
        Ok(())
    }

    fn card_id(&self, slug: &str) -> CardId {
        match self.target.author {
            Some(author) => CardId::new(self.target.system_id, &format!("{author}~{slug}")),
            None => CardId::new(self.target.system_id, slug),
        }
    }

    fn chosen_id(&self, text: &str) -> Result<CardId, String> {
        let chosen = cells::without_point(text);
        let chosen = chosen
            .split_once('.')
            .filter(|(system, _)| *system == self.target.system_id)
            .map_or(chosen, |(_, rest)| rest);
        let chosen = chosen
            .split_once('~')
            .filter(|(author, _)| Some(*author) == self.target.author)
            .map_or(chosen, |(_, rest)| rest);
        if is_slug(chosen) {
            return Ok(self.card_id(chosen));
        }
        let (given, example) = (quoted(text), slug(chosen));
        Err(format!("{given} is no id. Use up to {MAX_SLUG_LENGTH} of a-z, 0-9 and `-`, as in `{example}`."))
    }

    /// In a playable system the effects say what a card does, so its text cannot say otherwise.
    fn derive_text(&mut self, row: usize, draft: &mut Draft) {
        match self.target.game.map(|game| game.card_text(&draft.face)) {
            Some(Ok(text)) => {
                if !draft.face.text.is_empty() && fold(&draft.face.text) != fold(&text) {
                    let message =
                        || format!("The text is made from the card's effects, and reads: \"{text}\"");
                    self.warnings.add(row, "text", message);
                }
                draft.face.text = text;
            }
            Some(Err(fault)) => {
                let column = self.columns.find(&fault.column).unwrap_or(Column::Effects);
                self.refuse(row, draft, column, excerpt(&fault.message, 1000));
            }
            None => {}
        }
    }

    /// The row's id, which must not depend on the order of the rows.
    fn identify(&mut self, row: usize, draft: &Draft) -> CardId {
        let name = &draft.face.name;
        let id = draft.id.clone().unwrap_or_else(|| self.card_id(&slug(name)));
        let has_id = draft.id.is_some();
        let first = self.names.entry(fold(name)).or_insert(Namesake { row, needs_id: !has_id });
        if first.row != row {
            let message = |other| format!("Row {other} is also named {}. Give each an id.", quoted(name));
            if std::mem::take(&mut first.needs_id) {
                self.faults.add(first.row, "id", || message(row));
            }
            if !has_id {
                self.faults.add(row, "id", || message(first.row));
                return id;
            }
        }
        let first = *self.ids.entry(id.clone()).or_insert(row);
        if first != row {
            let message =
                || format!("Row {first} also has the id `{}`. Give each card an id of its own.", id.slug());
            self.faults.add(row, "id", message);
        }
        id
    }

    pub(super) fn finish(mut self) -> Result<Sheet, SheetError> {
        if !self.faults.is_empty() {
            return Err(SheetError::Cells(self.faults.into_list("faults")));
        }
        if self.rows.is_empty() {
            self.warnings.add(1, "", || "The sheet holds no cards.".to_owned());
        }
        Ok(Sheet { rows: self.rows, warnings: self.warnings.into_list("warnings") })
    }
}
