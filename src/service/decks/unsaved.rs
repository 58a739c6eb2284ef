//! Judging lists that are not saved, for which no account is needed.

use std::sync::Arc;

use chrono::NaiveDate;
use quarterdeck_cards::deck::{DeckList, FormatSpec, Judge};
use quarterdeck_cards::snapshot::{Format, Snapshot};

use super::Opened;
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::catalogue::{self, AsOf, Past, unknown_format};

/// All that a [`Judge`] borrows, owned, so that it can move to another thread.
pub struct Unsaved {
    snapshot: Arc<Snapshot>,
    format: String,
    /// The format, where it is not a stored one.
    definition: Option<Format>,
    /// Whether the viewer has a deck in the format, and so keeps it once it is hidden.
    is_kept: bool,
    viewer: Option<String>,
    date: NaiveDate,
}

impl Unsaved {
    pub async fn open(
        app: &AppState,
        visitor: &Visitor,
        format: String,
        past: Option<Past<'_>>,
    ) -> Result<Self> {
        let system = app.catalogues.for_format(&format).await?;
        let viewer = visitor.catalogue_viewer();
        system.judge(&format, viewer)?;
        let (snapshot, date) = match past {
            Some(past) => (catalogue::as_of(app, &system, &format, past).await?, past.as_of.date()),
            None => (system.snapshot(), system.date),
        };
        Ok(Self {
            snapshot,
            format,
            definition: None,
            is_kept: false,
            viewer: viewer.name().map(str::to_owned),
            date,
        })
    }

    /// Goes by a format that is not saved, as if the visitor had made it. `as_of` only picks its dated rules.
    pub async fn define(
        app: &AppState,
        visitor: &Visitor,
        spec: FormatSpec,
        as_of: Option<AsOf>,
    ) -> Result<Self> {
        let viewer = visitor.catalogue_viewer();
        let system = app.catalogues.get(&spec.system).await?.filter(|system| system.is_visible_to(viewer));
        let system = system.ok_or_else(|| {
            Error::field("unknown_system", "/definition/system", "There is no such system.")
        })?;
        // No stored format has a `_` in its id.
        let format = format!("{}~_unsaved", viewer.name().unwrap_or_default());
        Ok(Self {
            snapshot: system.snapshot(),
            definition: Some(Format::new(format.as_str().into(), 0, spec.newly_written())),
            format,
            is_kept: false,
            viewer: viewer.name().map(str::to_owned),
            date: as_of.map_or(system.date, AsOf::date),
        })
    }

    /// The ids of its system and its format.
    pub fn ids(&self) -> (&str, &str) {
        (self.snapshot.catalogue().id(), &self.format)
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.snapshot)
    }

    /// Whether judging a list is short enough work for a request thread.
    pub fn is_quick(&self, list: &DeckList) -> bool {
        self.definition.is_none() && self.judge().is_ok_and(|judge| judge.is_quick(list))
    }

    /// Judges as a stored deck is judged. Only its owner sees the private sets that its cards are printed in.
    pub fn of_deck(Opened { deck, system, is_own }: &Opened) -> Self {
        Self {
            snapshot: system.snapshot(),
            format: deck.content.format.to_string(),
            definition: None,
            is_kept: !system.is_moderated(&deck.content.format),
            viewer: deck.owner.as_deref().filter(|_| *is_own).map(str::to_owned),
            date: system.date,
        }
    }

    pub fn judge(&self) -> Result<Judge<'_>> {
        let viewer = self.viewer.as_deref().into();
        let Some(format) = &self.definition else {
            let stored = self.snapshot.format(&self.format);
            let format = stored.filter(|format| self.is_kept || self.snapshot.can_see(format, viewer));
            let format = format.ok_or_else(|| unknown_format(&self.format))?;
            return Ok(Judge { snapshot: &self.snapshot, format, viewer, date: self.date });
        };
        let faults = self.snapshot.format_faults(&format.id, &format.spec);
        if !faults.is_empty() {
            return Err(faults
                .into_iter()
                .map(|fault| fault.within("/definition"))
                .collect::<Vec<_>>()
                .into());
        }
        Ok(Judge { snapshot: &self.snapshot, format, viewer, date: self.date })
    }
}
