//! What a system says about the look of its cards: its symbols, and the colours of their frames.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::System;
use crate::json::{FieldError, step};
use crate::text::{MAX_NAME_LENGTH, check_name};

const MAX_SYMBOLS: usize = 200;
const MAX_SYMBOL_TEXT_LENGTH: usize = 12;
const MAX_FRAME_COLOURS: usize = 100;

/// A system's symbols, each under the way that it is written in a card's text, such as `[coin]`.
pub type Symbols = BTreeMap<String, Symbol>;

/// What is shown in place of a symbol's code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Symbol {
    /// What it is called, for screen readers and tooltips.
    #[cfg_attr(feature = "openapi", schema(max_length = 40))]
    pub label: String,
    /// The characters that stand for it.
    #[cfg_attr(feature = "openapi", schema(max_length = 12))]
    pub text: String,
    /// Draws it on a disc of this colour, given as `#rrggbb`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false, pattern = "^#[0-9a-fA-F]{6}$"))]
    pub colour: Option<String>,
}

/// What decides the colour of a card's frame.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = CardFrame))]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// An attribute that is not private, or `type`.
    pub attribute: String,
    /// A colour as `#rrggbb` for each value. One is chosen for a value that is left out.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(required))]
    pub colours: BTreeMap<String, String>,
}

impl Frame {
    /// The `attribute` that stands for the card's type.
    pub const TYPE: &str = "type";
}

/// The red, green and blue of a colour that is written `#rrggbb`.
///
/// ```
/// assert_eq!(quarterdeck_cards::catalogue::rgb("#1D5a96"), Some([0x1d, 0x5a, 0x96]));
/// ```
pub fn rgb(colour: &str) -> Option<[u8; 3]> {
    let is_hexadecimal =
        |digits: &&str| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let digits = colour.strip_prefix('#').filter(is_hexadecimal)?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

impl System {
    pub(super) fn appearance_faults(&self) -> Vec<FieldError> {
        let mut faults = Vec::new();
        let mut report = |pointer: String, checked: Result<(), String>| {
            faults.extend(checked.err().map(|message| FieldError::new(pointer, message)));
        };
        report("/symbols".into(), check_at_most(self.symbols.len(), MAX_SYMBOLS));
        for (code, symbol) in self.symbols.iter().take(MAX_SYMBOLS) {
            let pointer = format!("/symbols{}", step(code));
            report(pointer.clone(), check_name(code, Self::MAX_LABEL_LENGTH));
            report(format!("{pointer}/label"), check_name(&symbol.label, Self::MAX_LABEL_LENGTH));
            report(format!("{pointer}/text"), check_name(&symbol.text, MAX_SYMBOL_TEXT_LENGTH));
            report(format!("{pointer}/colour"), symbol.colour.as_deref().map_or(Ok(()), check_colour));
        }
        if let Some(frame) = &self.frame {
            report("/frame/attribute".into(), self.check_frame_attribute(&frame.attribute));
            report("/frame/colours".into(), check_at_most(frame.colours.len(), MAX_FRAME_COLOURS));
            for (value, colour) in frame.colours.iter().take(MAX_FRAME_COLOURS) {
                let checked = check_name(value, MAX_NAME_LENGTH).and(check_colour(colour));
                report(format!("/frame/colours{}", step(value)), checked);
            }
        }
        faults
    }

    fn check_frame_attribute(&self, attribute: &str) -> Result<(), String> {
        if attribute == Frame::TYPE {
            return Ok(());
        }
        self.check_declared(attribute)?;
        if self.field(attribute).private {
            return Err(format!(
                "`{attribute}` is private, and the frame's colour would give its values away."
            ));
        }
        Ok(())
    }
}

fn check_at_most(amount: usize, most: usize) -> Result<(), String> {
    if amount <= most { Ok(()) } else { Err(format!("Give at most {most}, not {amount}.")) }
}

fn check_colour(colour: &str) -> Result<(), String> {
    rgb(colour).map(drop).ok_or_else(|| "Give a colour as `#rrggbb`, such as `#1d5a96`.".to_owned())
}
