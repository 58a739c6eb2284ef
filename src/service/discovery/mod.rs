//! Finds and counts a system's public decks, from an index in this node's memory.
//!
//! Whether a deck is legal changes with errata, format edits and dates, and exact counts of the cards that are
//! played together have a row for each pair. Stored, either would make saves and bans costly. So the index is
//! derived, like a catalogue's snapshot: it is loaded when first needed, and then follows each change.

mod cache;
mod entry;
mod index;
mod judged;
mod neighbours;
#[cfg(test)]
mod tests;
mod usage;

use std::collections::HashSet;

use quarterdeck_cards::advice::Popular;
use quarterdeck_cards::catalogue::{CardId, CardSet, Viewer};
use quarterdeck_cards::deck::DeckList;
use quarterdeck_cards::text::fold;

pub use self::cache::{DeckIndexes, keep_current};
use self::cache::{Formats, open};
pub use self::index::Conditions;
pub use self::neighbours::{Played, Suggestions};
pub use self::usage::{CardUsage, DeckCount, FormatUsage};
use super::catalogue::LoadedSystem;
use super::decks::Unsaved;
use super::{AppState, Requester};
use crate::error::Result;
use crate::ids::DeckId;
use crate::store::decks::{self, Deck, Filter, SortKey};

/// Up to `limit` of a system's public decks that come after a place in the filter's order.
pub async fn search(
    app: &AppState,
    requester: &Requester,
    system: &str,
    filter: &Filter,
    conditions: &Conditions,
    after: Option<&SortKey>,
    limit: usize,
) -> Result<Vec<SortKey>> {
    let words = fold(filter.words.as_deref().unwrap_or_default());
    let named = match words.clone() {
        words if words.is_empty() => None,
        words => app.database.read(move |connection| decks::few_named_like(connection, &words)).await?,
    };
    let formats = match &filter.format {
        _ if conditions.is_empty() => Formats::None,
        Some(format) => Formats::One(format.as_str().into()),
        None => Formats::All,
    };
    let index = open(app, requester, system, formats).await?;
    let matching = index.matching(filter, conditions, named.as_deref());
    Ok(index.page(&matching, &words, filter.sort, after, limit))
}

/// The counts may be a moment older than the catalogue, so what they name is checked again.
fn is_shared(system: &LoadedSystem, card: &CardId) -> bool {
    system.catalogue().find(card.as_str(), Viewer::Stranger).is_some()
}

/// The system has the format, and the caller may see both.
pub async fn card_usage(
    app: &AppState,
    requester: &Requester,
    system: &LoadedSystem,
    format: &str,
    card: &str,
    limit: usize,
) -> Result<CardUsage> {
    let mut index = open(app, requester, &system.row.id, Formats::One(format.into())).await?;
    let mut usage = index.card_usage(format, card, limit);
    usage.played_with.retain(|tally| is_shared(system, &tally.card));
    Ok(usage)
}

/// The system has the format, and the caller may see both. With a `kind`, only cards of that type are listed.
pub async fn format_usage(
    app: &AppState,
    requester: &Requester,
    system: &LoadedSystem,
    format: &str,
    kind: Option<&str>,
    limit: usize,
) -> Result<FormatUsage> {
    let catalogue = system.catalogue();
    let is_listed = |card: &CardId| {
        let card = catalogue.find(card.as_str(), Viewer::Stranger);
        card.is_some_and(|card| kind.is_none_or(|kind| catalogue.card(card).face.kind == kind))
    };
    let index = open(app, requester, &system.row.id, Formats::One(format.into())).await?;
    let mut usage = index.format_usage(format, is_listed, limit);
    usage.leaders.retain(|tally| is_shared(system, &tally.card));
    Ok(usage)
}

/// The legal public decks that are most like one, in its format.
pub async fn similar(
    app: &AppState,
    requester: &Requester,
    deck: &Deck,
    limit: usize,
) -> Result<Vec<DeckId>> {
    let index = open(app, requester, &deck.content.system, Formats::One(deck.content.format.clone())).await?;
    Ok(index.similar(deck, limit))
}

/// The cards that the decks most like a list play, and that the list may take but does not hold. With `among`,
/// only those cards are suggested.
pub async fn suggest(
    app: &AppState,
    requester: &Requester,
    unsaved: Unsaved,
    list: DeckList,
    among: Option<CardSet>,
) -> Result<Suggestions> {
    let (system, format) = unsaved.ids();
    let index = open(app, requester, system, Formats::One(format.into())).await?;
    let mut suggestions = index.played_by_similar(format, &list, true);
    drop(index);
    let is_quick = unsaved.is_quick(&list);
    let narrow = move || {
        let judge = unsaved.judge()?;
        let candidates = judge.candidate_cards(&list, None);
        let has_leader = !judge.standing(&list).leaders.is_empty();
        let held: HashSet<_> = list.entries().iter().map(|entry| &entry.card).collect();
        let may_take =
            |card| candidates.contains(card) && among.as_ref().is_none_or(|among| among.contains(card));
        suggestions.played.retain(|played| {
            !(held.contains(&played.card) || (has_leader && played.is_leader))
                && judge.catalogue().find(played.card.as_str(), Viewer::Stranger).is_some_and(may_take)
        });
        Ok(suggestions)
    };
    if is_quick { narrow() } else { app.advising.run(requester, narrow).await }
}

/// What a repair prefers. Starter decks are left out, so that a server without users' decks repairs as the
/// offline package does. A repair needs no database, so while that is down it prefers nothing.
pub async fn popular_for(
    app: &AppState,
    requester: &Requester,
    unsaved: &Unsaved,
    list: &DeckList,
) -> Vec<Popular> {
    let (system, format) = unsaved.ids();
    let index = open(app, requester, system, Formats::One(format.into())).await;
    let index = index.inspect_err(|error| tracing::debug!(%error, "a repair goes without usage"));
    let Suggestions { played, of } =
        index.map(|index| index.played_by_similar(format, list, false)).unwrap_or_default();
    let popular =
        |Played { card, decks, copies, .. }| Popular { card, share: decks as f64 / of as f64, copies };
    played.into_iter().map(popular).collect()
}
