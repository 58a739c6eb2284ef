//! Which cards a copy of an earlier version has wrong.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{CardIndex, Set};
use quarterdeck_cards::snapshot::Format;

use super::LoadedSystem;
use crate::error::{Error, Result};
use crate::service::{AppState, Requester};
use crate::store::catalogue::history::{self, Past};

/// The system owner's cards that differ from how they were at a version, in order of id.
/// Version 0 is before the system began.
pub async fn changed_since(
    app: &AppState,
    requester: &Requester,
    system: &Arc<LoadedSystem>,
    version: i64,
) -> Result<Vec<CardIndex>> {
    let today = Arc::clone(system);
    let past = app.database.read(move |connection| history::past(connection, &today, version)).await?;
    if past.is_none() && version != 0 {
        let message = format!("The system has no version {version}. Start again from its bulk download.");
        return Err(Error::field("unknown_version", "/since", message));
    }
    let system = Arc::clone(system);
    let compare = move || {
        let catalogue = system.catalogue();
        let has_changed = past.as_ref().map(|past| differs(&system, past, version));
        let official = catalogue.cards_of(None).filter(|card| catalogue.is_visible(*card, system.anyone()));
        let mut changed: Vec<_> =
            official.filter(|index| has_changed.as_ref().is_none_or(|test| test(*index))).collect();
        changed.sort_unstable_by_key(|index| &catalogue.card(*index).id);
        Ok(changed)
    };
    app.advising.run(requester, compare).await
}

/// Tells whether a card's face, printings, release or legality have changed.
fn differs<'a>(system: &'a LoadedSystem, past: &'a Past, version: i64) -> impl Fn(CardIndex) -> bool {
    let then = past.published_at.date();
    let today = system.date;
    let is_dated = |format: &Format| format.spec.rules.iter().any(|rule| rule.from.or(rule.until).is_some());
    let with_former = |format: &'a Format| {
        let was_seen = |former: &&Format| former.id == format.id && system.can_see(former, system.anyone());
        (format, past.formats.iter().find(was_seen))
    };
    let mut formats: Vec<_> = system.official_formats(system.anyone()).map(with_former).collect();
    formats.retain(|(format, former)| {
        former.is_none_or(|former| former.spec != format.spec) || (then != today && is_dated(format))
    });
    let is_redated = |set: &&Set| {
        system.release_version_of_set(&set.id) > version
            || set.released_on.is_some_and(|day| then < day && day <= today)
    };
    let redated: Vec<_> = system.catalogue().sets_of(None).iter().filter(is_redated).collect();
    move |index| {
        let card = system.catalogue().card(index);
        past.cards_changed_since.contains(card.id.as_str())
            || redated.iter().any(|set| card.is_in(&set.id))
            || formats.iter().any(|(format, former)| {
                system.allows(format, index, today)
                    != former.is_some_and(|former| system.allows(former, index, then))
            })
    }
}
