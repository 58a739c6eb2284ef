//! A system as it was on an earlier day, or will be under its dated rules on a later one.

use std::sync::Arc;

use chrono::{DateTime, NaiveDate, Utc};
use quarterdeck_cards::snapshot::{Format, Snapshot};
use serde::Deserialize;
use tokio::sync::Mutex;

use super::{LoadedSystem, unknown_format};
use crate::error::Result;
use crate::service::AppState;
use crate::store::catalogue::{self, SystemRow};
use crate::time::Timestamp;

/// A moment, or a date, which stands for the end of that day in UTC.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct AsOf(Timestamp);

impl AsOf {
    pub fn date(self) -> NaiveDate {
        self.0.date()
    }
}

impl TryFrom<String> for AsOf {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let end_of_day =
            text.parse::<NaiveDate>().ok().and_then(|date| date.and_hms_milli_opt(23, 59, 59, 999));
        let moment = end_of_day.map(|end| end.and_utc()).or_else(|| text.parse::<DateTime<Utc>>().ok());
        moment
            .map(|moment| Self(moment.into()))
            .ok_or("Give a date such as 2026-03-01, or a time in RFC 3339.")
    }
}

/// The earlier version that was last asked for, with the row of the system at the time of asking. An
/// editor asks for one date again and again, and only one is built at a time.
#[derive(Default)]
pub(super) struct Recent(Mutex<Option<(SystemRow, Arc<Snapshot>)>>);

/// The cards and rules of a moment. Before a format and its cards were first published, it is those.
pub async fn as_of(
    app: &AppState,
    edition: &Arc<LoadedSystem>,
    format: &str,
    AsOf(moment): AsOf,
) -> Result<Arc<Snapshot>> {
    if moment >= edition.row.updated_at {
        return Ok(edition.snapshot());
    }
    let (system, named) = (edition.row.id.clone(), format.to_owned());
    let version = app.database.read(move |connection| {
        let then = catalogue::version_at(connection, &system, moment)?;
        Ok(then.max(catalogue::first_usable_version(connection, &system, &named)?))
    });
    let version = version.await?.ok_or_else(|| unknown_format(format))?;
    if version >= edition.row.version {
        return Ok(edition.snapshot());
    }
    let mut recent = app.catalogues.history.0.lock().await;
    if let Some((_, snapshot)) =
        recent.as_ref().filter(|(row, then)| *row == edition.row && then.version() == version as u64)
    {
        return Ok(Arc::clone(snapshot));
    }
    let today = Arc::clone(edition);
    let snapshot = app.database.read(move |connection| {
        let visibility = today.catalogue().system().visibility;
        let amend_formats = |formats: &mut Vec<Format>| {
            formats.iter_mut().for_each(|format| bring_up_to_date(format, &today))
        };
        catalogue::load_version(
            connection,
            &today.row,
            version,
            |system| system.visibility = visibility,
            amend_formats,
        )
    });
    let snapshot = Arc::new(snapshot.await?);
    *recent = Some((edition.row.clone(), Arc::clone(&snapshot)));
    Ok(snapshot)
}

/// Who may see a format is always today's answer, and today's dated rules speak of the past too.
fn bring_up_to_date(format: &mut Format, today: &Snapshot) {
    if let Some(current) = today.format(&format.id) {
        format.spec = Arc::new((*format.spec).clone().with_dated_rules_of(&current.spec));
        Arc::make_mut(&mut format.spec).visibility = current.spec.visibility;
    }
}
