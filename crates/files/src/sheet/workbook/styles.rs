//! How a workbook shows its numbers, as far as that changes what they mean.

use std::collections::HashMap;

use crate::syntax::xml::{Xml, XmlError};

/// Excel's own limit on cell styles.
const MAX_STYLES: usize = 65_536;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum NumberStyle {
    #[default]
    Plain,
    /// With zeros in front up to this many digits, as an id like `01001` is kept.
    Padded(u8),
    Date,
}

impl NumberStyle {
    fn of_pattern(pattern: &str) -> Self {
        if pattern.bytes().all(|byte| byte == b'0') {
            return u8::try_from(pattern.len()).map_or(Self::Plain, Self::Padded);
        }
        // Quotes and square brackets hold literal text and colours, and a backslash one literal letter.
        let codes: String = pattern.split(['"', '[', ']']).step_by(2).collect();
        let codes = codes.split('\\').enumerate().flat_map(|(index, part)| part.chars().skip(index.min(1)));
        let mut codes = codes.map(|code| code.to_ascii_lowercase());
        if codes.any(|code| matches!(code, 'y' | 'm' | 'd' | 'h')) { Self::Date } else { Self::Plain }
    }
}

/// The style of numbers for each index that a cell may give.
pub(super) fn read(text: &str) -> Result<Vec<NumberStyle>, XmlError> {
    let (mut xml, mut custom, mut styles) = (Xml::new(text), HashMap::new(), Vec::new());
    let mut is_for_cells = false;
    while custom.len() + styles.len() < 2 * MAX_STYLES
        && let Some(element) = xml.element()?
    {
        let id = || element.attribute("numFmtId").and_then(|id| id.parse::<u32>().ok());
        match (element.depth, element.name()) {
            (2, name) => is_for_cells = name == "cellXfs",
            (3, "numFmt") => {
                custom.insert(
                    id(),
                    NumberStyle::of_pattern(&element.attribute("formatCode").unwrap_or_default()),
                );
            }
            (3, "xf") if is_for_cells => styles.push(match (custom.get(&id()), id()) {
                (Some(style), _) => *style,
                (None, Some(14..=22 | 45..=47)) => NumberStyle::Date,
                (None, _) => NumberStyle::Plain,
            }),
            _ => {}
        }
    }
    Ok(styles)
}
