//! How a designer's sheets differ from the plain form, so that they upload as they are.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::System;
use crate::json::{FieldError, step};
use crate::text::{MAX_NAME_LENGTH, check_name, nearest};

/// How a system's sheets are read. A key that has its default is left out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SheetLayout {
    /// Headers, each with the column that it stands for: an attribute, or a column such as `name`. An empty
    /// text leaves the column out.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, String>))]
    pub columns: IndexMap<String, String>,
    /// The type of a row that gives none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_type: Option<String>,
    /// Whether rows without ids may share a name. Each is then a card, and their ids are numbered.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_namesakes: bool,
    /// Whether a row with no name, such as a heading or a total, is skipped with a warning and not refused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skip_unnamed: bool,
}

impl SheetLayout {
    const MAX_COLUMNS: usize = 512;
    /// What a sheet can hold besides attributes.
    pub const COLUMNS: [&str; 13] = [
        "id",
        "name",
        "type",
        "number",
        "text",
        "effects",
        "image_url",
        "deck_rules",
        "formerly",
        "rulings",
        "back_name",
        "back_type",
        "back_text",
    ];

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

impl System {
    /// Every fault in a map of headers to columns, with pointers into it.
    pub fn column_faults(&self, columns: &IndexMap<String, String>) -> Vec<FieldError> {
        if columns.len() > SheetLayout::MAX_COLUMNS {
            return vec![FieldError::new("", format!("Map at most {} headers.", SheetLayout::MAX_COLUMNS))];
        }
        let fault = |(header, column): (&String, &String)| {
            let message =
                check_name(header, MAX_NAME_LENGTH).and_then(|()| self.check_column(column)).err()?;
            Some(FieldError::new(step(header), message))
        };
        columns.iter().filter_map(fault).collect()
    }

    /// Forgets what the layout says of attributes and types that the system no longer has.
    pub fn prune_sheet_layout(&mut self) {
        let mut layout = std::mem::take(&mut self.sheet);
        layout.columns.retain(|_, column| self.check_column(column).is_ok());
        layout.default_type.take_if(|kind| !self.types.contains_key(kind));
        self.sheet = layout;
    }

    pub(super) fn sheet_faults(&self) -> Vec<FieldError> {
        let columns = self.column_faults(&self.sheet.columns).into_iter();
        let unknown = self.sheet.default_type.iter().filter(|kind| !self.types.contains_key(*kind));
        let unknown = unknown.map(|_| FieldError::new("/sheet/default_type", "This is not in `types`."));
        columns.map(|fault| fault.within("/sheet/columns")).chain(unknown).collect()
    }

    fn check_column(&self, column: &str) -> Result<(), String> {
        let names = || SheetLayout::COLUMNS.into_iter().chain(self.attributes.keys().map(String::as_str));
        let is_on_back = |name: &str| self.attributes.contains_key(name) && !self.field(name).per_printing;
        if column.is_empty()
            || names().any(|name| name == column)
            || column.strip_prefix("back_").is_some_and(is_on_back)
        {
            return Ok(());
        }
        let hint =
            nearest(column, names()).map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default();
        Err(format!("This is no attribute, nor a column such as `name` or `text`.{hint}"))
    }
}
