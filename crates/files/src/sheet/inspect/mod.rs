//! Proposes a system from a sheet, such that the same sheet then uploads as it is.

mod attributes;
mod doubts;
mod raw_sheet;
mod roles;

use std::cmp::Reverse;
use std::collections::HashSet;

use indexmap::IndexMap;
use quarterdeck_cards::catalogue::{System, Zones};
use quarterdeck_cards::text::{fold, slug};
use serde::Serialize;

use self::raw_sheet::RawSheet;
use self::roles::Roles;
use super::card_types::loose;
use super::columns::{Column, Columns, Reading};
use super::{CellFault, SheetError, Target};
use crate::Charset;
use crate::syntax::excerpt;

const ZONE: &str = "main";
/// The type of cards that the sheet gives none.
const PLAIN_TYPE: &str = "card";
const SAMPLES: usize = 3;
const SAMPLE_LENGTH: usize = 60;

/// What to inspect, besides the bytes.
#[derive(Debug, Clone, Copy, Default)]
pub struct InspectOptions<'a> {
    /// The proposed system's name.
    pub name: Option<&'a str>,
    pub charset: Charset,
    /// As in [`Target::worksheet`].
    pub worksheet: Option<&'a str>,
    /// The designer's corrections: headers, each with the column or attribute that it is, or empty to leave it out.
    pub columns: Option<&'a IndexMap<String, String>>,
    /// A system to compare the columns with.
    pub compared: Option<Target<'a>>,
}

/// A sheet, and the system that it implies.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = SheetInspection))]
pub struct Inspection {
    /// It can be published as it is, and the sheet then uploads unedited.
    pub system: System,
    /// How many cards the sheet holds.
    pub cards: usize,
    pub columns: Vec<InspectedColumn>,
    /// A workbook's visible worksheets. Empty for any other file.
    pub worksheets: Vec<String>,
    /// The one that was read, or `*` for all. Null for a file that is no workbook.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub worksheet: Option<String>,
    /// What an upload would read but not use, and what the proposal may have got wrong.
    pub warnings: Vec<CellFault>,
    /// The cells that no system could take, such as a spreadsheet's errors. An upload is refused until they are fixed.
    pub faults: Vec<CellFault>,
}

/// One column of a sheet.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct InspectedColumn {
    /// `Column G` for a column with no header, and `Icon (2)` for a second `Icon`.
    pub header: String,
    /// What the proposed system reads it as: an attribute, or a column such as `name`. Empty if it is left out.
    pub proposed: String,
    /// What the compared system reads it as. Empty if it is told to leave it out, and null if it does not know it.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub known_as: Option<String>,
    /// Its first few different values.
    pub samples: Vec<String>,
    /// How many of its cells hold a date, a spreadsheet's error or something else that cannot be read.
    pub unreadable_cells: usize,
}

/// Looks at a sheet of any kind that [`read`](super::read) takes.
///
/// ```
/// use quarterdeck_cards::catalogue::AttributeKind;
/// use quarterdeck_files::sheet::{InspectOptions, inspect};
///
/// let found = inspect(b"Title,Est. Value\nOar,1\nMast,X", InspectOptions::default())?;
/// assert_eq!(found.cards, 2);
/// assert_eq!(found.system.attributes["est_value"], AttributeKind::Integer);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn inspect(bytes: &[u8], options: InspectOptions) -> Result<Inspection, SheetError> {
    let mut raw = RawSheet::of(bytes, options.charset, options.worksheet)?;
    raw.correct(options.columns.into_iter().flatten());
    let name_columns = roles::name_columns(&raw);
    if name_columns.is_empty() {
        return Err(SheetError::Unreadable(
            "No column of the sheet could be the cards' names, which have up to 200 characters.".to_owned(),
        ));
    }
    raw.drop_totals(&name_columns);
    let rows = raw.rows.len();
    raw.keep_rows_with(&name_columns);

    let name = options.name.unwrap_or("New game").to_owned();
    let mut system = System { name, zones: vec![ZONE.to_owned()], ..System::default() };
    system.sheet.skip_unnamed = raw.rows.len() < rows;
    let roles = Roles::of(&raw, &name_columns);
    system.sheet.allow_namesakes = has_namesakes(&raw, &roles, &name_columns);
    propose_types(&raw, &roles, &mut system);
    require_sound(&system)?;
    let proposed = attributes::propose(&raw, &roles, &mut system);
    map_headers(&raw, &proposed, &mut system);
    require_sound(&system)?;

    let doubts = doubts::find(&raw, &roles, &proposed, &system);
    let columns = describe_columns(&raw, proposed, options.compared);
    let cards = raw.rows.len();
    let worksheets = std::mem::take(&mut raw.worksheets);
    let worksheet = raw.worksheet.take();
    drop(raw);
    let target = Target { worksheet: options.worksheet, ..Target::new("", &system, None) };
    let (cards, mut warnings, faults) = match super::read(bytes, options.charset, target) {
        Ok(sheet) => (sheet.rows.len(), sheet.warnings, Vec::new()),
        Err(SheetError::Cells(faults)) => (cards, Vec::new(), faults),
        Err(error) => return Err(error),
    };
    warnings.extend(doubts);
    Ok(Inspection { system, cards, columns, worksheets, worksheet, warnings, faults })
}

fn require_sound(system: &System) -> Result<(), SheetError> {
    let refuse = |fault| Err(SheetError::Unreadable(format!("These columns make no system. {fault}")));
    system.faults().first().map_or(Ok(()), refuse)
}

/// Whether two rows that have no id of their own would get the same one.
fn has_namesakes(raw: &RawSheet, roles: &Roles, name_columns: &[usize]) -> bool {
    let ids = roles.get(Column::Id).map(|column| &raw.columns[column].cells);
    if ids.is_some_and(|ids| ids.len() == raw.rows.len()) {
        return false;
    }
    let mut seen: HashSet<_> = ids.into_iter().flatten().map(|cell| slug(&cell.text)).collect();
    !name_columns.iter().flat_map(|column| raw.columns[*column].texts()).all(|name| seen.insert(slug(name)))
}

/// The types are those in the column, or else the worksheets where there are several.
fn propose_types(raw: &RawSheet, roles: &Roles, system: &mut System) {
    let cells = |column| roles.get(column).into_iter().flat_map(|column| &raw.columns[column].cells);
    let typed: HashSet<_> = cells(Column::Type).map(|cell| cell.row).collect();
    let untyped = raw.rows.iter().filter(|row| !typed.contains(&row.index));
    let by_worksheet = untyped.map(|row| row.worksheet.as_deref().filter(|name| roles::is_type(name)));
    let by_worksheet: Vec<_> = by_worksheet.collect();

    let given = cells(Column::Type).chain(cells(Column::BackType)).map(|cell| cell.text.as_str());
    let mut types = usual_spellings(given.chain(by_worksheet.iter().flatten().copied()));
    if types.is_empty() || by_worksheet.contains(&None) {
        let plain = *types.entry(PLAIN_TYPE.to_owned()).or_insert(PLAIN_TYPE);
        system.sheet.default_type = (types.len() > 1).then(|| plain.to_owned());
    }
    system.types = types.into_values().map(|kind| (kind.to_owned(), Zones::One(ZONE.to_owned()))).collect();
}

/// The commonest spelling of each type, by its [`loose`] form. Of equals it takes the shortest, which has no stray mark.
fn usual_spellings<'a>(types: impl Iterator<Item = &'a str>) -> IndexMap<String, &'a str> {
    let mut counts = IndexMap::<String, IndexMap<&str, usize>>::new();
    for spelling in types {
        *counts.entry(loose(&fold(spelling))).or_default().entry(spelling).or_default() += 1;
    }
    let usual = counts.into_iter().filter_map(|(kind, spellings)| {
        let (spelling, _) =
            spellings.into_iter().min_by_key(|(spelling, count)| (Reverse(*count), spelling.len()))?;
        Some((kind, spelling))
    });
    usual.collect()
}

/// Maps each header that the system would otherwise read as something else than is proposed.
fn map_headers(raw: &RawSheet, proposed: &[String], system: &mut System) {
    // Mapping one header can change what another is taken for.
    loop {
        let columns = Columns::of(&Target::new("", system, None));
        let mapped_before = system.sheet.columns.len();
        for table in &raw.tables {
            for (column, reading) in table.columns.iter().zip(columns.read(&table.headings)) {
                let wanted = columns.named(&proposed[*column]).map_or(Reading::Ignored, Reading::Read);
                if reading != wanted {
                    system
                        .sheet
                        .columns
                        .insert(raw.columns[*column].label.clone(), proposed[*column].clone());
                }
            }
        }
        if system.sheet.columns.len() == mapped_before {
            return;
        }
    }
}

fn describe_columns(raw: &RawSheet, proposed: Vec<String>, compared: Option<Target>) -> Vec<InspectedColumn> {
    let mut known = vec![None; raw.columns.len()];
    if let Some(columns) = compared.map(|target| Columns::of(&target)) {
        for table in &raw.tables {
            for (column, reading) in table.columns.iter().zip(columns.read(&table.headings)) {
                known[*column] = match reading {
                    Reading::Read(read) => Some(columns.name(read).to_owned()),
                    Reading::Ignored => Some(String::new()),
                    _ => None,
                };
            }
        }
    }
    let described = raw.columns.iter().zip(proposed).zip(known).map(|((column, proposed), known_as)| {
        let mut seen = HashSet::new();
        let different = column.texts().filter(|text| seen.insert(*text));
        let samples = different.take(SAMPLES).map(|text| excerpt(text, SAMPLE_LENGTH)).collect();
        InspectedColumn {
            header: column.label.clone(),
            proposed,
            known_as,
            samples,
            unreadable_cells: column.bad_cells,
        }
    });
    described.collect()
}
