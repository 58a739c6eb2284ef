//! A sheet as an XLSX workbook.
//!
//! General spreadsheet crates build whole styles and grids from the sizes that a file claims. Uploads come
//! from strangers, so this reads the four parts that matter itself, each within a limit.

mod package;
mod styles;
mod worksheet;

use self::package::Package;
use self::worksheet::{Shared, Worksheet};
use super::rows::Rows;
use super::table::{Header, no_header};
use super::{Sheet, SheetError, Target};
use crate::syntax::quoted;
use crate::syntax::xml::{Xml, XmlError};

/// The most worksheets in a workbook.
const MAX_WORKSHEETS: usize = 100;

impl From<XmlError> for SheetError {
    fn from(error: XmlError) -> Self {
        damaged(error)
    }
}

fn damaged(cause: impl std::fmt::Display) -> SheetError {
    SheetError::Unreadable(format!("The file is no XLSX workbook, or a damaged one: {cause}."))
}

/// Reads the first visible worksheet that has a header.
pub(super) fn read(bytes: &[u8], target: Target) -> Result<Sheet, SheetError> {
    let mut package = Package::open(bytes)?;
    let root = package.links("")?;
    let workbook = root.of_kind("officeDocument").unwrap_or("xl/workbook.xml");
    let links = package.links(workbook)?;
    let worksheets = visible_worksheets(&package.part(workbook)?)?;
    let mut linked = |kind| links.of_kind(kind).map_or(Ok(String::new()), |path| package.part(path));
    let shared = Shared::new(&linked("sharedStrings")?, styles::read(&linked("styles")?)?)?;

    let (mut rows, mut nearest) = (Rows::new(target), None);
    for (name, link) in &worksheets {
        let xml = package.part(links.of_id(link).ok_or_else(|| damaged("a worksheet is missing"))?)?;
        match Header::find(Worksheet::new(&xml, &shared), &rows) {
            Ok(header) if header.is_complete() => {
                nearest = Some((header, name, xml));
                break;
            }
            Ok(header) if nearest.is_none() => nearest = Some((header, name, xml)),
            Err(error) if error != no_header() => return Err(error),
            Ok(_) | Err(_) => {}
        }
    }
    let (header, name, xml) = nearest.ok_or_else(no_header)?;
    for (other, _) in worksheets.iter().filter(|(other, _)| other != name) {
        let message = || format!("Only the worksheet {} is read, not {}.", quoted(name), quoted(other));
        rows.warnings.add(1, "", message);
    }
    header.read(Worksheet::new(&xml, &shared), &mut rows)?;
    rows.finish()
}

/// The name of each, and the id of its link.
fn visible_worksheets(workbook: &str) -> Result<Vec<(String, String)>, SheetError> {
    let (mut xml, mut worksheets) = (Xml::new(workbook), Vec::new());
    while let Some(element) = xml.element()? {
        if element.name() == "sheet" && element.attribute("state").is_none_or(|state| state == "visible") {
            let [name, link] =
                ["name", "id"].map(|name| element.attribute(name).unwrap_or_default().into_owned());
            worksheets.push((name, link));
        }
        if worksheets.len() > MAX_WORKSHEETS {
            return Err(SheetError::TooLarge(format!("A workbook has at most {MAX_WORKSHEETS} worksheets.")));
        }
    }
    Ok(worksheets)
}
