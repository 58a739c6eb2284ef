//! Turns rows of cells into cards, whatever file they came from.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexSet;
use quarterdeck_cards::catalogue::{AttributeKind, BackFace, CardId, Face, Printing, Value};
use quarterdeck_cards::deck::read_deck_rules;
use quarterdeck_cards::text::fold;

use super::card_types::CardTypes;
use super::cells::{self, Cell};
use super::columns::{Column, Columns, Heading, Reading};
use super::faults::{Faults, Place};
use super::ids::{self, Claim};
use super::{
    MAX_ROWS, MAX_VALUES, Sheet, SheetError, Target, rulings, too_many_rows, too_many_values, totals,
};
use crate::syntax::{excerpt, quoted};

pub(super) struct RowReader<'a> {
    target: Target<'a>,
    pub(super) columns: Columns,
    types: CardTypes<'a>,
    pub(super) faults: Faults,
    pub(super) warnings: Faults,
    skipped_columns: IndexSet<String>,
    /// The name of the worksheet that is being read, where several are.
    worksheet: Option<Rc<str>>,
    /// The type of a row that gives none.
    default_type: Option<&'a str>,
    claims: Vec<Claim>,
    rows_seen: usize,
    values_seen: usize,
}

/// A row as far as it has been read.
#[derive(Default)]
struct PartialRow {
    id: Option<CardId>,
    face: Face,
    printing: Printing,
    bad: Vec<Column>,
}

impl PartialRow {
    fn back(&mut self) -> &mut BackFace {
        self.face.back.get_or_insert_default()
    }
}

impl<'a> RowReader<'a> {
    pub(super) fn new(target: Target<'a>) -> Self {
        let mut reader = Self {
            target,
            columns: Columns::of(&target),
            types: CardTypes::of(target.system),
            faults: Faults::default(),
            warnings: Faults::default(),
            skipped_columns: IndexSet::new(),
            worksheet: None,
            default_type: None,
            claims: Vec::new(),
            rows_seen: 0,
            values_seen: 0,
        };
        reader.default_type = reader.systems_default_type();
        reader
    }

    fn systems_default_type(&self) -> Option<&'a str> {
        self.target.system.sheet.default_type.as_deref().or(self.types.only())
    }

    /// The rows that follow are from this worksheet. If it is named for a card type, they have that by default.
    pub(super) fn enter_worksheet(&mut self, name: &str, is_one_of_several: bool) {
        self.worksheet = is_one_of_several.then(|| name.into());
        let named = self.types.find(name).or_else(|| self.types.find(name.strip_suffix(['s', 'S'])?));
        self.default_type = named.or(self.systems_default_type());
    }

    pub(super) fn place(&self, row: usize) -> Place {
        Place { row, worksheet: self.worksheet.clone() }
    }

    /// The columns that a sheet must have.
    pub(super) fn required(&self) -> &'static [Column] {
        if self.default_type.is_some() { &[Column::Name] } else { &[Column::Name, Column::Type] }
    }

    /// Reports a heading unless its column is read.
    pub(super) fn report_heading(&mut self, row: usize, heading: &Heading, reading: Reading) {
        let place = self.place(row);
        let Heading { text, label, .. } = heading;
        match reading {
            Reading::Read(_) | Reading::Ignored => {}
            Reading::Repeated => self.faults.add(&place, text, || "This column comes twice.".to_owned()),
            Reading::NearMiss(column) => self.faults.add(&place, text, || {
                format!(
                    "The system has no column {}. Did you mean `{}`?",
                    quoted(text),
                    self.columns.name(column)
                )
            }),
            Reading::Unknown => {
                self.skipped_columns.insert(label.clone());
                self.warnings.add(&place, label, || match text.as_str() {
                    "" => "This column has no header, so it is skipped.".to_owned(),
                    _ => format!("The system has no use for the column {}, so it is skipped.", quoted(text)),
                });
            }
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
        let place = self.place(row);
        let is_name = |(column, cell): &(Column, Cell)| {
            *column == Column::Name && !cell.clean().is_ok_and(|text| text.is_empty())
        };
        if self.target.system.sheet.skip_unnamed && !cells.iter().any(is_name) {
            self.warnings.add(&place, "name", || "This row has no name, so it is skipped.".to_owned());
            return Ok(());
        }
        if cells.iter().all(fits_a_total) && cells.iter().any(is_name) {
            let message =
                "This row looks like a total, so it is skipped. If it is a card, give it a type or an id.";
            self.warnings.add(&place, "name", || message.to_owned());
            return Ok(());
        }
        let mut partial = PartialRow { bad: excused.to_vec(), ..PartialRow::default() };
        for (column, cell) in cells {
            if let Err(message) = self.fill(&mut partial, *column, cell) {
                self.refuse(&place, &mut partial, *column, message);
            }
        }
        if self.values_seen > MAX_VALUES {
            return Err(too_many_values());
        }
        self.complete(&place, &mut partial);
        let PartialRow { id, face, printing, bad } = partial;
        if !face.name.is_empty() && !bad.contains(&Column::Id) {
            self.claims.push(Claim { place, chosen: id, face, printing });
        }
        Ok(())
    }

    /// Fills in what a row may leave out, and refuses what it may not.
    fn complete(&mut self, place: &Place, partial: &mut PartialRow) {
        if partial.face.name.is_empty() {
            self.refuse(place, partial, Column::Name, "A card needs a name.".to_owned());
        }
        if partial.face.kind.is_empty() && !partial.bad.contains(&Column::Type) {
            self.default_type.unwrap_or_default().clone_into(&mut partial.face.kind);
        }
        if partial.face.kind.is_empty() {
            return self.refuse(place, partial, Column::Type, "A card needs a type.".to_owned());
        }
        if let Some(back) = &mut partial.face.back {
            if back.name.is_empty() {
                back.name.clone_from(&partial.face.name);
            }
            if back.kind.is_empty() {
                back.kind.clone_from(&partial.face.kind);
            }
        }
        self.derive_text(place, partial);
    }

    /// Reports a cell, once.
    fn refuse(&mut self, place: &Place, partial: &mut PartialRow, column: Column, message: String) {
        if !partial.bad.contains(&column) {
            partial.bad.push(column);
            self.faults.add(place, self.columns.name(column), || message);
        }
    }

    fn fill(&mut self, partial: &mut PartialRow, column: Column, cell: &Cell) -> Result<(), String> {
        let text = &*cell.clean()?;
        if text.is_empty() {
            return Ok(());
        }
        let system = self.target.system;
        let is_nested = matches!(cell, Cell::Nested(_));
        let is_playable = self.target.game.is_some();
        match column {
            Column::Effects if !is_playable => {
                return Err(
                    "Only the cards of a playable system have effects. Describe them in `text`.".to_owned()
                );
            }
            Column::BackName | Column::BackType | Column::BackText | Column::BackAttribute(_)
                if is_playable =>
            {
                return Err("The cards of a playable system have one face.".to_owned());
            }
            Column::Effects => partial.face.effects = cells::effects(text)?,
            Column::DeckRules => {
                partial.face.deck_rules = read_deck_rules(text, self.target.system_id, system)?
            }
            Column::Formerly => partial.face.formerly = cells::former_names(text, is_nested)?,
            Column::Rulings => {
                partial.printing.rulings = rulings::read(text)?;
                self.values_seen += partial.printing.rulings.len();
            }
            Column::Attribute(index) | Column::BackAttribute(index)
                if let Some((name, kind)) = system.attributes.get_index(index)
                    && (!is_nested || *kind == AttributeKind::List) =>
            {
                let Some(value) = cells::attribute(text, is_nested, *kind)? else { return Ok(()) };
                self.values_seen += if let Value::List(items) = &value { items.len() } else { 1 };
                let attributes: &mut BTreeMap<_, _> = match column {
                    Column::BackAttribute(_) => &mut partial.back().attributes,
                    _ if system.field(name).per_printing => &mut partial.printing.attributes,
                    _ => &mut partial.face.attributes,
                };
                attributes.insert(name.clone(), value);
            }
            Column::Id if !is_nested => partial.id = Some(self.target.chosen_id(text)?),
            Column::Name if !is_nested => partial.face.name = cells::name(text)?,
            Column::Type if !is_nested => partial.face.kind = self.card_type(text)?,
            Column::Number if !is_nested => partial.printing.number = Some(cells::collector_number(text)?),
            Column::Text if !is_nested => partial.face.text = cells::prose(text)?,
            Column::ImageUrl if !is_nested => partial.printing.image_url = Some(cells::image_url(text)?),
            Column::BackName if !is_nested => partial.back().name = cells::name(text)?,
            Column::BackType if !is_nested => partial.back().kind = self.card_type(text)?,
            Column::BackText if !is_nested => partial.back().text = cells::prose(text)?,
            _ => return Err("This takes a single value, not an array or object.".to_owned()),
        }
        Ok(())
    }

    fn card_type(&self, text: &str) -> Result<String, String> {
        // Looking for the nearest type is wasted on a fault that is only counted.
        let refusal = || if self.faults.is_full() { String::new() } else { self.types.refusal(text) };
        self.types.find(text).map(str::to_owned).ok_or_else(refusal)
    }

    /// In a playable system the effects say what a card does, so its text cannot say otherwise.
    fn derive_text(&mut self, place: &Place, partial: &mut PartialRow) {
        match self.target.game.map(|game| game.card_text(&partial.face)) {
            Some(Ok(text)) => {
                if !partial.face.text.is_empty() && fold(&partial.face.text) != fold(&text) {
                    let message =
                        || format!("The text is made from the card's effects, and reads: \"{text}\"");
                    self.warnings.add(place, "text", message);
                }
                partial.face.text = text;
            }
            Some(Err(fault)) => {
                let column = self.columns.named(&fault.column).unwrap_or(Column::Effects);
                self.refuse(place, partial, column, excerpt(&fault.message, 1000));
            }
            None => {}
        }
    }

    pub(super) fn finish(mut self) -> Result<Sheet, SheetError> {
        let rows = ids::assign(self.claims, &self.target, &mut self.faults, &mut self.warnings);
        if !self.faults.is_empty() {
            return Err(SheetError::Cells(self.faults.into_list("faults")));
        }
        if rows.is_empty() {
            self.warnings.add(&Place::TOP, "", || "The sheet holds no cards.".to_owned());
        }
        let skipped_columns = self.skipped_columns.into_iter().collect();
        Ok(Sheet { rows, warnings: self.warnings.into_list("warnings"), skipped_columns })
    }
}

fn fits_a_total((column, cell): &(Column, Cell)) -> bool {
    cell.clean().is_ok_and(|text| match column {
        Column::Name => totals::is_name(&text),
        Column::Id | Column::Type => text.is_empty(),
        _ => totals::is_number(&text),
    })
}
