//! An attribute for each column that is nothing else: its name, its kind and how it is shown.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{AttributeKind, FieldOptions, System, Value};
use quarterdeck_cards::text::{check_name, fold};

use super::raw_sheet::{RawColumn, RawSheet};
use super::roles::{Roles, is_file_name, key};
use crate::sheet::cells::{self, LIST_SEPARATORS};
use crate::sheet::columns::{Column, column_letters, letters};

/// Words in a header that say what its column is for.
const OF_A_PRINTING: &[&str] = &["artist", "illustrator", "flavor", "flavour"];
const PRIVATE: &[&str] = &["note", "notes", "comment", "comments", "todo", "feedback"];
const OFF_THE_FACE: &[&str] = &["qty", "quantity", "count", "copies", "layout", "template"];
const LISTS: &[&str] = &["traits", "keywords", "tags", "subtypes"];
/// An item of a list is a word or a few.
const LONGEST_ITEM: usize = 24;
/// Leaves room for a prefix and a number.
const LONGEST_STEM: usize = 30;

/// Adds the attributes to the system. Gives what each column is to be read as, which is empty to leave it out.
pub(super) fn propose(raw: &RawSheet, roles: &Roles, system: &mut System) -> Vec<String> {
    let has_backs = roles.get(Column::BackName).is_some();
    let mut proposed = Vec::new();
    for (index, column) in raw.columns.iter().enumerate() {
        proposed.push(match roles.at(index) {
            Some(role) => role.fixed_name().to_owned(),
            None if column.correction.as_deref() == Some("") => String::new(),
            None if has_backs && let Some(name) = back_of(column, system) => name,
            None => add(column, system).unwrap_or_default(),
        });
    }
    // `f:` is what players of most games type for it. Without the alias it would ask for a format.
    if system.attributes.contains_key("faction") && !system.attributes.contains_key("f") {
        system.fields.entry("faction".to_owned()).or_default().aliases.push("f".to_owned());
    }
    proposed
}

/// `back_cost` for a column `Back cost` that follows `Cost`.
fn back_of(column: &RawColumn, system: &System) -> Option<String> {
    let header = key(&column.label);
    let front = header.strip_prefix("back")?;
    let (name, kind) = system.attributes.iter().find(|(name, _)| letters(name) == front)?;
    (!system.field(name).per_printing && values(column, *kind).is_some()).then(|| format!("back_{name}"))
}

/// `None` for a column that cannot be an attribute.
fn add(column: &RawColumn, system: &mut System) -> Option<String> {
    if system.attributes.len() == System::MAX_ATTRIBUTES || column.bad_cells > column.cells.len() {
        return None;
    }
    let header = fold(&column.header);
    let words = words_of(&header);
    let has_any = |known: &[&str]| words.iter().any(|word| known.contains(word));
    let kind = kind_of(column, has_any(LISTS))?;
    let name = free_name(&fold(column.correction.as_ref().unwrap_or(&column.header)), column.index, system);

    // What has no header is most often a remark in the margin.
    let private = has_any(PRIVATE) || header.is_empty();
    let is_files = !column.cells.is_empty() && column.texts().all(is_file_name);
    let options = FieldOptions {
        label: label(&column.header, &name),
        per_printing: has_any(OF_A_PRINTING) && !private,
        on_face: !(private || is_files || has_any(OFF_THE_FACE) || header == "#"),
        private,
        ..FieldOptions::default()
    };
    if options != FieldOptions::default() {
        system.fields.insert(name.clone(), options);
    }
    system.attributes.insert(name.clone(), kind);
    Some(name)
}

/// `None` unless every cell is of this kind.
fn values(column: &RawColumn, kind: AttributeKind) -> Option<Vec<Value>> {
    if column.is_nested() && kind != AttributeKind::List {
        return None;
    }
    let values =
        column.cells.iter().map(|cell| cells::attribute(&cell.text, cell.is_nested, kind).transpose());
    values.flatten().collect::<Result<_, _>>().ok()
}

/// The narrowest kind that takes every cell and loses nothing of it.
fn kind_of(column: &RawColumn, is_called_a_list: bool) -> Option<AttributeKind> {
    if column.is_nested() {
        return values(column, AttributeKind::List).map(|_| AttributeKind::List);
    }
    // As numbers, `007` would lose its zeros and the colour `12E400` its meaning.
    let is_code = |text: &str| {
        let is_padded =
            text.len() > 1 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
        is_padded || (text.contains(['e', 'E']) && !text.contains('+'))
    };
    let has_numbers = |values: Vec<Value>| values.iter().any(|value| matches!(value, Value::Integer(_)));
    let is_list = |values: Vec<Value>| is_called_a_list || is_of_shared_items(column, &values);
    Some(match column.cells.is_empty() {
        true => AttributeKind::Text,
        _ if !column.texts().any(is_code)
            && values(column, AttributeKind::Integer).is_some_and(has_numbers) =>
        {
            AttributeKind::Integer
        }
        _ if values(column, AttributeKind::Boolean).is_some() => AttributeKind::Boolean,
        _ if values(column, AttributeKind::List).is_some_and(is_list) => AttributeKind::List,
        _ => AttributeKind::Text,
    })
}

/// Whether the cells are different choices among the same few words, and not sentences with commas.
fn is_of_shared_items(column: &RawColumn, lists: &[Value]) -> bool {
    if !column.texts().any(|text| text.contains(LIST_SEPARATORS)) {
        return false;
    }
    let different: HashSet<_> = lists
        .iter()
        .filter_map(|list| if let Value::List(items) = list { Some(items) } else { None })
        .collect();
    let items: Vec<_> = different.into_iter().flatten().collect();
    let is_word = |item: &&String| {
        item.chars().count() <= LONGEST_ITEM
            && item.contains(char::is_alphabetic)
            && !item.ends_with(['.', '!', '?'])
    };
    items.iter().all(is_word)
        && items.iter().map(|item| fold(item)).collect::<HashSet<_>>().len() < items.len()
}

fn words_of(header: &str) -> Vec<&str> {
    header.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// A name that is valid, and that no column has yet.
fn free_name(header: &str, index: usize, system: &System) -> String {
    let mut stem = words_of(header).into_iter().filter(|word| word.is_ascii()).collect::<Vec<_>>().join("_");
    stem.truncate(LONGEST_STEM);
    let stem = match stem.trim_end_matches('_') {
        "" if header == "#" => "count".to_owned(),
        "" => format!("column_{}", column_letters(index).to_lowercase()),
        stem => stem.to_owned(),
    };
    // An attribute of such a name would take the place of a column that the sheet may have too.
    let is_free = |name: &String| {
        System::can_be_attribute(name)
            && !Column::is_fixed(name)
            && system.attributes.keys().all(|other| letters(other) != letters(name))
    };
    let stem = if System::can_be_attribute(&stem) && !Column::is_fixed(&stem) {
        stem
    } else {
        format!("card_{stem}")
    };
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(is_free).unwrap_or(stem)
}

/// The header, unless the attribute's name says the same.
fn label(header: &str, name: &str) -> Option<String> {
    let header = header.trim_matches(['@', '[', ']', '<', '>', '{', '}', '*', ':', ' ']);
    let is_abbreviation =
        (2..=3).contains(&header.len()) && header.bytes().all(|byte| byte.is_ascii_uppercase());
    let says_more = is_abbreviation || header.to_lowercase().replace([' ', '-'], "_") != name;
    (says_more && check_name(header, System::MAX_LABEL_LENGTH).is_ok()).then(|| header.to_owned())
}
