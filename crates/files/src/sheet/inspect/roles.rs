//! Which columns of a sheet hold the name, the type and the other things that every card has.

use std::cmp::Reverse;
use std::collections::HashSet;

use quarterdeck_cards::catalogue::System;
use quarterdeck_cards::text::{check_name, fold};

use super::raw_sheet::{RawColumn, RawSheet, RawTable};
use crate::sheet::columns::{Column, letters};
use crate::sheet::{Target, cells, rulings};
use crate::syntax::whole_number;

/// Headers by their [`key`], the likeliest first.
const NAMES: &[&str] = &[
    "name",
    "cardname",
    "title",
    "cardtitle",
    "nom",
    "nombre",
    "nome",
    "naam",
    "kartenname",
    "titel",
    "titre",
    "titolo",
    "titulo",
    "название",
    "名前",
    "名称",
    "カード名",
];
const ROLES: [(Column, &[&str]); 11] = [
    (Column::Id, &["id", "cardid"]),
    (Column::Type, &["type", "cardtype", "kind", "category", "typ", "tipo"]),
    (Column::Number, &["number", "cardnumber", "collectornumber", "cardno", "no", "nr"]),
    (
        Column::Text,
        &[
            "text",
            "cardtext",
            "rulestext",
            "rules",
            "effect",
            "effects",
            "effecttext",
            "ability",
            "abilities",
            "abilitytext",
            "description",
            "desc",
            "body",
            "texte",
            "texto",
            "testo",
        ],
    ),
    (Column::ImageUrl, &["imageurl", "image", "art", "picture"]),
    (Column::DeckRules, &["deckrules"]),
    (Column::Formerly, &["formerly", "formername"]),
    (Column::Rulings, &["rulings"]),
    (Column::BackName, &["backname"]),
    (Column::BackType, &["backtype"]),
    (Column::BackText, &["backtext"]),
];
/// A column of rules text is no column of names, however different its values.
const LONGEST_USUAL_NAME: usize = 40;

/// A header as it is compared: `cardnumber` for `Card #`.
pub(super) fn key(header: &str) -> String {
    letters(&fold(header).replace('#', "number"))
}

pub(super) fn is_name_header(header: &str) -> bool {
    NAMES.contains(&key(header).as_str())
}

pub(super) fn is_type(text: &str) -> bool {
    check_name(text, System::MAX_LABEL_LENGTH).is_ok()
}

pub(super) fn is_file_name(text: &str) -> bool {
    let extension = text.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    matches!(
        extension.as_deref(),
        Some("png" | "jpg" | "jpeg" | "svg" | "gif" | "webp" | "bmp" | "tif" | "tiff" | "psd")
    )
}

fn distinct(column: &RawColumn) -> usize {
    column.texts().map(fold).collect::<HashSet<_>>().len()
}

fn corrected_to(role: Column, raw: &RawSheet) -> Option<usize> {
    raw.columns.iter().position(|column| column.correction.as_deref() == Some(role.fixed_name()))
}

/// The columns of names. Worksheets may each head theirs differently, as `Monster` and `Item`.
pub(super) fn name_columns(raw: &RawSheet) -> Vec<usize> {
    let mut found = Vec::new();
    for table in &raw.tables {
        if !table.columns.iter().any(|column| found.contains(column)) {
            // A column that an earlier table has for something else cannot be the name as well.
            let is_free = |column: &usize| {
                let mut sharing = raw.tables.iter().filter(|other| other.columns.contains(column));
                sharing.all(|other| !other.columns.iter().any(|own| found.contains(own)))
            };
            let free: Vec<_> = table.columns.iter().copied().filter(is_free).collect();
            found.extend(name_column(raw, table, &free));
        }
    }
    found
}

/// Of some columns of a table, the one that is headed as the name. Without one, that which looks most like names.
fn name_column(raw: &RawSheet, table: &RawTable, among: &[usize]) -> Option<usize> {
    let is_chosen = |column: &usize| raw.columns[*column].correction.as_deref() == Some("name");
    if let Some(chosen) = among.iter().copied().find(is_chosen) {
        return Some(chosen);
    }
    let rows = table.rows;
    let usable = || {
        let columns = among.iter().map(|index| (*index, &raw.columns[*index]));
        columns.filter(|(_, column)| {
            column.correction.is_none() && !column.is_nested() && (rows == 0 || !column.cells.is_empty())
        })
    };
    let headed = NAMES.iter().find_map(|name| usable().find(|(_, column)| key(&column.header) == *name));
    let likeness = |(index, column): &(usize, &RawColumn)| {
        let is_plain = |text: &str| {
            text.chars().count() <= LONGEST_USUAL_NAME && whole_number(text).is_none() && !is_file_name(text)
        };
        let header = key(&column.header);
        let is_called_so = header == "card" || header.ends_with("name") || header.ends_with("title");
        let is_full = 10 * column.cells.len() >= 9 * rows;
        let is_words = 10 * column.texts().filter(|text| is_plain(text)).count() >= 8 * column.cells.len();
        let has_other_role = ROLES.iter().any(|(_, headers)| headers.contains(&header.as_str()));
        let is_varied = 2 * distinct(column) > rows;
        let is_likely = is_words && is_varied && !has_other_role;
        (is_called_so && is_words, is_likely, is_full, is_words, is_varied, Reverse(*index))
    };
    let fitting = || usable().filter(|(_, column)| column.texts().all(|text| cells::name(text).is_ok()));
    headed.or_else(|| fitting().max_by_key(likeness)).map(|(index, _)| index)
}

/// For each column of a sheet, what it holds, or `None` for an attribute.
pub(super) struct Roles(Vec<Option<Column>>);

impl Roles {
    pub(super) fn of(raw: &RawSheet, name_columns: &[usize]) -> Self {
        let keys: Vec<_> = raw.columns.iter().map(|column| key(&column.header)).collect();
        let mut roles = vec![None; keys.len()];
        name_columns.iter().for_each(|column| roles[*column] = Some(Column::Name));
        for (role, headers) in ROLES {
            let headed = headers
                .iter()
                .flat_map(|header| keys.iter().enumerate().filter(move |(_, key)| key == header));
            let mut free = headed
                .map(|(index, _)| index)
                .filter(|index| roles[*index].is_none() && raw.columns[*index].correction.is_none());
            let found =
                corrected_to(role, raw).or_else(|| free.find(|index| fits(role, &raw.columns[*index], raw)));
            if let Some(index) = found {
                roles[index] = Some(role);
            }
        }
        Self(roles)
    }

    /// The index of the column that has a role.
    pub(super) fn get(&self, role: Column) -> Option<usize> {
        self.0.iter().position(|other| *other == Some(role))
    }

    pub(super) fn at(&self, index: usize) -> Option<Column> {
        self.0[index]
    }
}

/// Whether a column's values suit the role that its header suggests.
fn fits(role: Column, column: &RawColumn, raw: &RawSheet) -> bool {
    let mut texts = column.texts();
    let is_called_exactly = letters(&fold(&column.header)) == letters(role.fixed_name());
    match role {
        _ if column.cells.is_empty() => is_called_exactly && column.bad_cells == 0,
        Column::Formerly => {
            column.cells.iter().all(|cell| cells::former_names(&cell.text, cell.is_nested).is_ok())
        }
        Column::DeckRules => texts.all(|text| text.starts_with('[')),
        Column::Rulings => texts.all(|text| rulings::read(text).is_ok()),
        _ if column.is_nested() => false,
        Column::Id => {
            let system = System::default();
            let target = Target::new("", &system, None);
            let mut seen = HashSet::new();
            texts.all(|text| target.chosen_id(text).is_ok_and(|id| seen.insert(id)))
        }
        // There has to be room for the types of backs, of worksheets and of rows that have none.
        Column::Type => texts.all(is_type) && distinct(column) + raw.tables.len() <= System::MAX_TYPES - 10,
        Column::BackType => texts.all(is_type) && distinct(column) <= 10,
        // `#` and `No.` also head the number of copies, which repeats.
        Column::Number => {
            texts.all(|text| cells::collector_number(text).is_ok())
                && (is_called_exactly || 10 * distinct(column) > 9 * column.cells.len())
        }
        Column::ImageUrl => texts.all(|text| cells::image_url(text).is_ok()),
        Column::BackName => texts.all(|text| cells::name(text).is_ok()),
        _ => true,
    }
}
