//! Deletes a deck. A job erases a long history, so that other writes do not wait for it.

use serde::{Deserialize, Serialize};

use super::saving::own;
use crate::auth::{Caller, Scope};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::jobs::{self, Job, Next};
use crate::service::{AppState, Precondition};
use crate::store::{Tx, decks};
use crate::time::Timestamp;

pub async fn delete(app: &AppState, caller: Caller, id: DeckId, expected: Precondition) -> Result<()> {
    let user = caller.require(Scope::DecksWrite)?.clone();
    let deleted = app.database.write(move |tx| {
        tx.lock(&id)?;
        let deck = own(tx, &user, &id, &expected)?;
        let rest = decks::delete(tx, &deck)?.then_some(EraseDeck(id));
        rest.iter().try_for_each(|job| jobs::schedule(tx, job, Some(&user), Timestamp::now()))?;
        Ok(rest)
    });
    // Until its rows are gone, the deck keeps its formats and fan cards from being deleted.
    if let Some(job) = deleted.await? {
        jobs::wait_for(app, &job).await;
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct EraseDeck(DeckId);

impl Job for EraseDeck {
    const KIND: &'static str = "erase_deck";

    async fn run(&self, app: &AppState) -> Result<Next> {
        let id = self.0.clone();
        let step = move |tx: &mut Tx| tx.lock(&id).and_then(|()| decks::erase_some(tx, &id));
        jobs::in_short_transactions(&app.database, step).await
    }
}
