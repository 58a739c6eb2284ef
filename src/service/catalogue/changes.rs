//! What a copy of an earlier version has wrong.

use std::collections::BTreeSet;
use std::sync::Arc;

use chrono::NaiveDate;
use quarterdeck_cards::catalogue::{CardIndex, Set, System};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::{Format, Legality, Snapshot};

use super::LoadedSystem;
use crate::error::{Error, Result};
use crate::service::{AppState, Requester};
use crate::store::catalogue::history::{self, Past};

pub struct CatalogueDiff {
    /// The system owner's cards that differ, in order of id.
    pub cards: Vec<CardIndex>,
    /// For the formats that the copy lacks. A new format would otherwise make every card differ.
    pub legality: Vec<Legality>,
}

/// Compares today's system with a copy of a version that was made on `date`, or else on the day of that version.
/// Version 0 is before the system began.
pub async fn changed_since(
    app: &AppState,
    requester: &Requester,
    system: &Arc<LoadedSystem>,
    version: i64,
    date: Option<NaiveDate>,
) -> Result<CatalogueDiff> {
    if version == system.row.version && date == Some(system.date) {
        return Ok(CatalogueDiff { cards: Vec::new(), legality: Vec::new() });
    }
    let today = Arc::clone(system);
    let past = app.database.read(move |connection| history::past(connection, &today, version)).await?;
    if past.is_none() && version != 0 {
        let message = format!("The system has no version {version}. Start again from its bulk download.");
        return Err(Error::field("unknown_version", "/since", message));
    }
    let system = Arc::clone(system);
    let compare = move || {
        let catalogue = system.catalogue();
        let cards = catalogue.cards_of(None).filter(|card| catalogue.is_visible(*card, system.anyone()));
        let mut changes = match past {
            Some(past) => differences(&system, cards.collect(), past, version, date),
            None => CatalogueDiff { cards: cards.collect(), legality: Vec::new() },
        };
        changes.cards.sort_unstable_by_key(|index| &catalogue.card(*index).id);
        Ok(changes)
    };
    app.advising.run(requester, compare).await
}

/// Keeps the cards whose face, printings or release have changed, or their legality in a format of the copy's.
fn differences(
    system: &LoadedSystem,
    mut cards: Vec<CardIndex>,
    past: Past,
    version: i64,
    date: Option<NaiveDate>,
) -> CatalogueDiff {
    let then = date.unwrap_or(past.published_at.date());
    let today = system.date;
    // Today's cards under the formats of that time.
    let mut earlier = Snapshot::clone(&system.snapshot());
    earlier.replace_formats(None, past.formats);

    let mut legality = Vec::new();
    let mut changed_formats = Vec::new();
    for format in system.official_formats(system.anyone()) {
        let Some(former) =
            earlier.format(&format.id).filter(|former| earlier.can_see(former, system.anyone()))
        else {
            legality.push(system.legality(format, &cards, today));
            continue;
        };
        let specs = ancestry(system, format);
        let is_dated =
            specs.iter().flat_map(|spec| &spec.rules).any(|rule| rule.from.or(rule.until).is_some());
        if specs != ancestry(&earlier, former) || (then != today && is_dated) {
            changed_formats.push((format, former));
        }
    }
    let is_reshaped = shape(&past.definition) != shape(system.catalogue().system());
    let is_redated = |set: &&Set| {
        system.release_version_of_set(&set.id) > version
            || set.released_on.is_some_and(|day| then < day && day <= today)
    };
    let redated: Vec<_> = system.catalogue().sets_of(None).iter().filter(is_redated).collect();
    cards.retain(|card| {
        let stored = system.catalogue().card(*card);
        is_reshaped
            || past.cards_changed_since.contains(stored.id.as_str())
            || redated.iter().any(|set| stored.is_in(&set.id))
            || changed_formats.iter().any(|(format, former)| {
                system.allows(format, *card, today) != earlier.allows(former, *card, then)
            })
    });
    CatalogueDiff { cards, legality }
}

/// The attributes that are left off a card's face. A change here changes the cards, with no new revision.
fn shape(system: &System) -> BTreeSet<(&String, bool, bool)> {
    let fields = system.fields.iter().filter(|(_, options)| options.private || options.per_printing);
    fields.map(|(name, options)| (name, options.private, options.per_printing)).collect()
}

/// A format's definition, and those of the formats that it extends.
fn ancestry<'a>(snapshot: &'a Snapshot, format: &'a Format) -> Vec<&'a FormatSpec> {
    let ancestry = snapshot.ancestry(&format.id, &format.spec).unwrap_or_default();
    ancestry.into_iter().map(|(_, spec)| spec).collect()
}
