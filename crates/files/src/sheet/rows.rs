//! Turns rows of cells into cards, whatever file they came from.

use super::cells::{self, Cell};
use super::columns::{Column, Vocabulary};
use super::faults::Faults;
use super::ids::{self, Claim};
use super::{MAX_ROWS, MAX_VALUES, Row, Sheet, SheetError, Target, too_many_rows};
use crate::syntax::excerpt;
use quarterdeck_cards::catalogue::{AttributeKind, CardId, Face, Printing, Value};
use quarterdeck_cards::deck::read_deck_rules;
use quarterdeck_cards::text::fold;

pub(super) struct RowReader<'a> {
    target: Target<'a>,
    pub(super) columns: Vocabulary<'a, Column>,
    types: Vocabulary<'a, &'a str>,
    pub(super) faults: Faults,
    pub(super) warnings: Faults,
    claims: Vec<Claim>,
    /// The printing and face for each claim, while there is no fault.
    cards: Vec<(Printing, Face)>,
    rows_seen: usize,
    values_seen: usize,
}

/// A row as far as it has been read.
#[derive(Default)]
struct PartialRow {
    id: Option<CardId>,
    printing: Printing,
    face: Face,
    bad: Vec<Column>,
}

impl<'a> RowReader<'a> {
    pub(super) fn new(target: Target<'a>) -> Self {
        Self {
            target,
            columns: Vocabulary::columns(target.system),
            types: Vocabulary::types(target.system),
            faults: Faults::default(),
            warnings: Faults::default(),
            claims: Vec::new(),
            cards: Vec::new(),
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
        let mut partial = PartialRow { bad: excused.to_vec(), ..PartialRow::default() };
        for (column, cell) in cells {
            if let Err(message) = self.fill(&mut partial, *column, cell) {
                self.refuse(row, &mut partial, *column, message);
            }
        }
        if self.values_seen > MAX_VALUES {
            return Err(SheetError::TooLarge(format!(
                "A sheet holds at most {MAX_VALUES} attribute values."
            )));
        }
        if partial.face.name.is_empty() {
            self.refuse(row, &mut partial, Column::Name, "A card needs a name.".to_owned());
        }
        if partial.face.kind.is_empty() {
            self.refuse(row, &mut partial, Column::Type, "A card needs a type.".to_owned());
        } else {
            self.derive_text(row, &mut partial);
        }
        if !partial.face.name.is_empty() && !partial.bad.contains(&Column::Id) {
            self.claims.push(Claim { row, name: partial.face.name.clone(), chosen: partial.id });
            if self.faults.is_empty() {
                self.cards.push((partial.printing, partial.face));
            }
        }
        Ok(())
    }

    /// Reports a cell, once.
    fn refuse(&mut self, row: usize, partial: &mut PartialRow, column: Column, message: String) {
        if !partial.bad.contains(&column) {
            partial.bad.push(column);
            self.faults.add(row, self.columns.word(column), || message);
        }
    }

    fn fill(&mut self, partial: &mut PartialRow, column: Column, cell: &Cell) -> Result<(), String> {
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
            Column::Effects => partial.face.effects = cells::effects(text)?,
            Column::DeckRules => {
                partial.face.deck_rules = read_deck_rules(text, self.target.system_id, self.target.system)?
            }
            Column::Attribute(index)
                if let Some((name, kind)) = attribute(index)
                    && (!is_nested || *kind == AttributeKind::List) =>
            {
                let value = cells::attribute(text, is_nested, *kind)?;
                self.values_seen += if let Some(Value::List(items)) = &value { items.len() } else { 1 };
                let attributes = match self.target.system.field(name).per_printing {
                    true => &mut partial.printing.attributes,
                    false => &mut partial.face.attributes,
                };
                attributes.extend(value.map(|value| (name.clone(), value)));
            }
            Column::Id if !is_nested => partial.id = Some(self.target.chosen_id(text)?),
            Column::Name if !is_nested => partial.face.name = cells::name(text)?,
            Column::Type if !is_nested => {
                // Looking for the nearest type is wasted on a fault that is only counted.
                let refusal = || {
                    if self.faults.is_full() { String::new() } else { self.types.refusal("card type", text) }
                };
                partial.face.kind = self.types.find(text).ok_or_else(refusal)?.to_owned();
            }
            Column::Number if !is_nested => partial.printing.number = Some(cells::collector_number(text)?),
            Column::Text if !is_nested => partial.face.text = cells::prose(text)?,
            Column::ImageUrl if !is_nested => partial.printing.image_url = Some(cells::image_url(text)?),
            _ => return Err("This takes a single value, not an array or object.".to_owned()),
        }
        Ok(())
    }

    /// In a playable system the effects say what a card does, so its text cannot say otherwise.
    fn derive_text(&mut self, row: usize, partial: &mut PartialRow) {
        match self.target.game.map(|game| game.card_text(&partial.face)) {
            Some(Ok(text)) => {
                if !partial.face.text.is_empty() && fold(&partial.face.text) != fold(&text) {
                    let message =
                        || format!("The text is made from the card's effects, and reads: \"{text}\"");
                    self.warnings.add(row, "text", message);
                }
                partial.face.text = text;
            }
            Some(Err(fault)) => {
                let column = self.columns.find(&fault.column).unwrap_or(Column::Effects);
                self.refuse(row, partial, column, excerpt(&fault.message, 1000));
            }
            None => {}
        }
    }

    pub(super) fn finish(mut self) -> Result<Sheet, SheetError> {
        let ids = ids::assign(&self.claims, &self.target, &mut self.faults);
        if !self.faults.is_empty() {
            return Err(SheetError::Cells(self.faults.into_list("faults")));
        }
        if ids.is_empty() {
            self.warnings.add(1, "", || "The sheet holds no cards.".to_owned());
        }
        let rows = ids.into_iter().zip(self.cards).map(|(id, (printing, face))| Row { id, face, printing });
        Ok(Sheet { rows: rows.collect(), warnings: self.warnings.into_list("warnings") })
    }
}
