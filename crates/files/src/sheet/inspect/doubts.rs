//! What a designer should look at in a proposal, although the sheet uploads.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{AttributeKind, System};

use super::raw_sheet::{RawCell, RawColumn, RawSheet};
use super::roles::Roles;
use crate::sheet::CellFault;
use crate::sheet::cells;
use crate::sheet::columns::Column;
use crate::syntax::quoted;

pub(super) fn find(raw: &RawSheet, roles: &Roles, proposed: &[String], system: &System) -> Vec<CellFault> {
    let columns = raw.columns.iter().zip(proposed);
    let left_out = columns.clone().filter(|(column, name)| name.is_empty() && column.correction.is_none());
    let left_out = left_out.filter_map(|(column, _)| unreadable(column));
    let texts = columns.filter(|(_, name)| system.attributes.get(*name) == Some(&AttributeKind::Text));
    let numbers = texts.filter_map(|(column, _)| mostly_numbers(column));
    left_out.chain(numbers).chain(untyped(raw, roles, system)).collect()
}

fn unreadable(column: &RawColumn) -> Option<CellFault> {
    let (row, cause) = column.first_fault.as_ref()?;
    Some(CellFault {
        row: *row,
        column: column.label.clone(),
        message: format!("The column is left out. {cause}"),
    })
}

fn at(column: &RawColumn, cell: &RawCell, message: String) -> CellFault {
    CellFault { row: cell.row_number, column: column.label.clone(), message }
}

fn mostly_numbers(column: &RawColumn) -> Option<CellFault> {
    let is_other = |cell: &&RawCell| cells::attribute(&cell.text, false, AttributeKind::Integer).is_err();
    let others: Vec<_> = column.cells.iter().filter(is_other).collect();
    let first = others.first().filter(|_| 2 * others.len() < column.cells.len())?;
    let value = quoted(&first.text);
    Some(at(
        column,
        first,
        format!("{value} is no plain whole number, so the column is text and cannot be added up."),
    ))
}

/// A row with no type among rows that have one is often a heading.
fn untyped(raw: &RawSheet, roles: &Roles, system: &System) -> Option<CellFault> {
    let kind = quoted(system.sheet.default_type.as_ref()?);
    let typed: HashSet<_> = raw.columns[roles.get(Column::Type)?].cells.iter().map(|cell| cell.row).collect();
    let names = &raw.columns[roles.get(Column::Name)?];
    let first = names.cells.iter().find(|cell| !typed.contains(&cell.row))?;
    let name = quoted(&first.text);
    Some(at(names, first, format!("Rows with no type, such as {name}, become cards of the type {kind}.")))
}
