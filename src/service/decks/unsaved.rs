//! Judging lists that are not saved, for which no account is needed.

use std::sync::Arc;

use chrono::NaiveDate;
use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::snapshot::Snapshot;

use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;
use crate::service::catalogue::{self, Past, unknown_format};

/// All that a [`Judge`] borrows, owned, so that it can move to another thread.
pub struct Unsaved {
    snapshot: Arc<Snapshot>,
    format: String,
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
        let (edition, viewer) = (app.catalogues.for_format(&format).await?, visitor.catalogue_viewer());
        edition.judge(&format, viewer)?;
        let (snapshot, date) = match past {
            Some(past) => (catalogue::as_of(app, &edition, &format, past).await?, past.as_of.date()),
            None => (edition.snapshot(), edition.date),
        };
        Ok(Self { snapshot, format, viewer: viewer.name().map(str::to_owned), date })
    }

    pub fn judge(&self) -> Result<Judge<'_>> {
        self.snapshot
            .judge(&self.format, self.viewer.as_deref().into(), self.date)
            .ok_or_else(|| unknown_format(&self.format))
    }
}
