//! What an edit does to stored decks.

use std::sync::Arc;

use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::snapshot::Snapshot;

use super::commit::Plan;
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::{AppState, Requester};
use crate::store::Connection;
use crate::store::catalogue::Edit;
use crate::store::decks::{self, Deck, usage};
use crate::time::today;

/// Decks are judged this many at a time, which bounds memory and lets other work take turns.
const DECKS_AT_ONCE: usize = 200;

/// How many decks, anyone's, are legal before an edit and not after it.
pub(super) async fn decks_made_illegal<T>(
    app: &AppState,
    requester: &Requester,
    plan: &Plan<T>,
) -> Result<usize> {
    if plan.edit.changes_nothing(&plan.before) {
        return Ok(0);
    }
    let before = plan.before.snapshot();
    let edit = Arc::clone(&plan.edit);
    let affected = app.database.read(move |connection| affected_decks(connection, &before, &edit)).await?;
    if affected.is_empty() {
        return Ok(0);
    }
    let before = plan.before.snapshot();
    let edit = Arc::clone(&plan.edit);
    let snapshots =
        app.packing.run(requester, move || Ok(Arc::new((edit.preview(&before)?, before)))).await?;
    let mut count = 0;
    for batch in affected.chunks(DECKS_AT_ONCE).map(<[DeckId]>::to_vec) {
        let read = move |connection: &mut Connection| {
            batch.iter().filter_map(|id| decks::find(connection, id).transpose()).collect()
        };
        let decks: Vec<Deck> = app.database.read(read).await?;
        let snapshots = Arc::clone(&snapshots);
        let judge = move || {
            let (after, before) = &*snapshots;
            Ok(decks.iter().filter(|deck| is_legal(before, deck) && !is_legal(after, deck)).count())
        };
        count += app.packing.run(requester, judge).await?;
    }
    Ok(count)
}

/// The decks whose verdict the edit could change.
fn affected_decks(connection: &mut Connection, before: &Snapshot, edit: &Edit) -> Result<Vec<DeckId>> {
    let decks = match edit {
        Edit::PutSet { cards, .. } | Edit::DeleteSet(cards) => {
            let catalogue = before.catalogue();
            let existing = cards.changes.iter().filter(|change| !change.is_new_card());
            let mut ids = Vec::from_iter(existing.map(|change| change.card.to_string()));
            if let Edit::PutSet { set, .. } = edit
                && catalogue.set(&set.id).is_some_and(|stored| stored.released_on != set.released_on)
            {
                ids.extend(
                    catalogue.in_set(&set.id).into_iter().map(|card| catalogue.card(card).id.to_string()),
                );
            }
            usage::holding(connection, &ids)?
        }
        Edit::PutFormat { id, .. } => {
            let formats =
                before.descendants_of(id).map(|format| format.id.to_string()).chain([id.to_string()]);
            usage::in_formats(connection, &Vec::from_iter(formats))?
        }
        Edit::PutSystem { definition, .. } if !before.catalogue().system().has_structure_of(definition) => {
            usage::in_formats(
                connection,
                &Vec::from_iter(before.formats().map(|format| format.id.to_string())),
            )?
        }
        Edit::PutSystem { .. }
        | Edit::DeleteSystem
        | Edit::Team(_)
        | Edit::DeleteFormat(_)
        | Edit::Art(_) => {
            return Ok(Vec::new());
        }
    };
    Ok(decks.into_iter().collect())
}

fn is_legal(snapshot: &Snapshot, deck: &Deck) -> bool {
    snapshot.format(&deck.content.format).is_some_and(|format| {
        let judge = Judge { snapshot, format, viewer: deck.owner.as_deref().into(), date: today() };
        judge.verdict(&deck.content.cards).legal
    })
}
