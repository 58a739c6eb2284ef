//! What a save changes in a system's symbols and frame.

use quarterdeck_cards::catalogue::{Frame, Symbols, System};

use super::Update;
use crate::error::Result;

/// A part that is `None` stays as it is.
#[derive(Debug, Clone, Default)]
pub struct AppearanceChanges {
    pub symbols: Option<Update<Symbols>>,
    pub frame: Option<Update<Option<Frame>>>,
}

impl AppearanceChanges {
    pub(super) fn apply_to(self, system: &mut System) -> Result<()> {
        // An attribute that is removed no longer colours the frame.
        system.frame.take_if(|frame| {
            frame.attribute != Frame::TYPE && !system.attributes.contains_key(&frame.attribute)
        });
        if let Some(update) = self.symbols {
            system.symbols = update.applied_to(&system.symbols, "/symbols")?;
        }
        if let Some(update) = self.frame {
            system.frame = update.applied_to(&system.frame, "/frame")?;
        }
        Ok(())
    }
}
