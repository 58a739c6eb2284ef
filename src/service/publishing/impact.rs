//! What a change of cards does to stored decks.

use std::sync::Arc;

use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::snapshot::Snapshot;

use crate::error::Result;
use crate::ids::DeckId;
use crate::service::catalogue::discard;
use crate::service::{AppState, Requester};
use crate::store::catalogue::usage;
use crate::store::decks::{self, Deck};
use crate::time::today;

/// Decks are judged this many at a time, which bounds memory and lets other uploads take turns.
const DECKS_AT_ONCE: usize = 500;

/// How many decks are legal `before` and not `after`. Only those that hold a `touched` card can be, and
/// `after` is made only if there are any.
pub(super) async fn decks_made_illegal(
    app: &AppState,
    requester: &Requester,
    touched: Vec<String>,
    before: Arc<Snapshot>,
    after: impl FnOnce() -> Arc<Snapshot> + Send + 'static,
) -> Result<usize> {
    let holders = app.database.read(move |connection| usage::decks_holding(connection, &touched)).await?;
    if holders.is_empty() {
        discard((before, after));
        return Ok(0);
    }
    let snapshots = Arc::new((before, app.packing.run(requester, move || Ok(after())).await?));
    let mut count = 0;
    for batch in Vec::from_iter(holders.into_keys()).chunks(DECKS_AT_ONCE).map(<[DeckId]>::to_vec) {
        let read = app.database.read(move |connection| {
            batch.iter().filter_map(|id| decks::find(connection, id).transpose()).collect()
        });
        let (decks, snapshots): (Vec<Deck>, _) = (read.await?, Arc::clone(&snapshots));
        let is_spoilt = move |deck: &Deck| is_legal(&snapshots.0, deck) && !is_legal(&snapshots.1, deck);
        count += app.packing.run(requester, move || Ok(decks.into_iter().filter(is_spoilt).count())).await?;
    }
    discard(snapshots);
    Ok(count)
}

fn is_legal(snapshot: &Snapshot, deck: &Deck) -> bool {
    snapshot.format(&deck.content.format).is_some_and(|format| {
        let judge = Judge { snapshot, format, viewer: deck.owner.as_deref().into(), date: today() };
        judge.verdict(&deck.content.cards).legal
    })
}
