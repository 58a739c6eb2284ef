//! A system as it was on an earlier day, or will be under its dated rules on a later one.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono::{DateTime, NaiveDate, Utc};
use quarterdeck_cards::catalogue::{CardId, Face, Viewer, author_of};
use quarterdeck_cards::deck::DeckList;
use quarterdeck_cards::snapshot::{Format, Snapshot};
use serde::Deserialize;

use super::{LoadedSystem, Revision, unknown_format};
use crate::error::Result;
use crate::service::AppState;
use crate::store::Connection;
use crate::store::catalogue::{StoredSystem, Wanted, history, members, versions};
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

/// Which cards of the past are needed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Those of the list, which is enough to judge it.
    List,
    /// Also every card that could be added to it.
    Pool,
}

/// A moment at which to judge a list.
#[derive(Debug, Clone, Copy)]
pub struct Past<'a> {
    pub as_of: AsOf,
    pub list: &'a DeckList,
    pub extent: Extent,
}

/// The cards and rules of a moment. Before a format and its cards were first published, it is those.
pub async fn as_of(
    app: &AppState,
    today: &Arc<LoadedSystem>,
    format: &str,
    Past { as_of: AsOf(moment), list, extent }: Past<'_>,
) -> Result<Arc<Snapshot>> {
    let cards = list.entries().iter().map(|entry| &entry.card);
    let cards = cards.filter(|card| extent == Extent::List || card.author().is_some());
    let wanted = Wanted {
        formats: BTreeSet::from([format.into()]),
        cards: cards.filter(|card| today.catalogue().index_of(card.as_str()).is_some()).cloned().collect(),
        whole_layers: extent == Extent::Pool,
    };
    let is_official = author_of(format).is_none() && wanted.cards.iter().all(|card| card.author().is_none());
    if moment >= Timestamp::now() || (is_official && moment >= today.row.updated_at) {
        return Ok(today.snapshot());
    }

    let system = Arc::clone(today);
    let format = format.to_owned();
    let read = app.database.read(move |connection| {
        let first = system.first_usable_at(connection, &format)?.ok_or_else(|| unknown_format(&format))?;
        let moment = moment.max(first);
        Ok((versions_then_and_now(connection, &system, &format, &wanted, moment)?, wanted, moment))
    });
    let (versions, wanted, moment) = read.await?;
    if versions.iter().all(|(then, now)| then >= now) {
        return Ok(today.snapshot());
    }
    let current = today.snapshot();
    let amend =
        move |past: &mut StoredSystem| apply_current_rules(Arc::make_mut(&mut past.snapshot), &current);
    Ok(app.catalogues.past_excerpt(today, wanted, moment, versions, amend).await?.snapshot())
}

/// The system as a user's deck shows it. That is today's, unless the deck's format has been hidden from the
/// user; then it is the deck's cards and format as they last were for them, so later work stays private.
pub async fn as_last_seen(
    app: &AppState,
    today: Arc<LoadedSystem>,
    user: Option<&str>,
    format: &str,
    list: &DeckList,
) -> Result<Arc<LoadedSystem>> {
    let is_hidden = |user: &&str| {
        today.format(format).is_some_and(|format| !today.can_see(format, Viewer::User(user)))
            && !today.is_moderated(format)
    };
    let Some(user) = user.filter(is_hidden).map(str::to_owned) else { return Ok(today) };
    let wanted = Wanted {
        formats: BTreeSet::from([format.into()]),
        cards: list.entries().iter().map(|entry| entry.card.clone()).collect(),
        whole_layers: false,
    };
    let is_private = today.format(format).is_some_and(|format| !format.spec.visibility.is_shared());
    let read = app.database.read(move |connection| {
        let left_at = members::left_at(connection, &today.row.id, &user)?;
        let hidden_at = members::hidden_at(connection, &today.row.id)?;
        // A former member saw a shared format until the system was hidden, but a private one only until leaving.
        for moment in [left_at.filter(|_| is_private), left_at.max(hidden_at)].into_iter().flatten() {
            let past = StoredSystem::excerpt(connection, today.row.clone(), &wanted, Some(moment))?;
            // A format that is private because an admin once took it down may be newer than that moment.
            if wanted.formats.iter().all(|format| past.format(format).is_some()) {
                return Ok(Arc::new(LoadedSystem::excerpt(past)));
            }
        }
        Ok(today)
    });
    read.await
}

/// For the owner's layer, and for each fan's that the format or the cards belong to.
fn versions_then_and_now(
    connection: &mut Connection,
    today: &LoadedSystem,
    format: &str,
    wanted: &Wanted,
    moment: Timestamp,
) -> Result<Vec<(i64, i64)>> {
    let mut fans =
        today.format(format).map(|found| today.fans_behind(format, &found.spec)).unwrap_or_default();
    fans.extend(wanted.cards.iter().filter_map(CardId::author));
    let layers = [None].into_iter().chain(fans.into_iter().map(Some));
    layers
        .map(|fan| Ok((versions::at(connection, &today.layer_id(fan), moment)?, today.layer_version(fan))))
        .collect()
}

/// Who may see a format is always today's answer, and today's dated rules speak of the past too.
fn apply_current_rules(past: &mut Snapshot, today: &Snapshot) {
    let amended = past.formats().filter_map(|format| {
        let current = today.format(&format.id)?;
        let mut spec = (*format.spec).clone().with_dated_rules_of(&current.spec);
        spec.visibility = current.spec.visibility;
        Some(Format::new(format.id.clone(), format.revision, spec))
    });
    for format in Vec::from_iter(amended) {
        past.put_format(format);
    }
}

/// Newest first.
pub async fn card_revisions(
    app: &AppState,
    system: Arc<LoadedSystem>,
    card: CardId,
) -> Result<Vec<Revision<Face>>> {
    app.database.read(move |connection| history::of_card(connection, system.catalogue(), &card)).await
}
