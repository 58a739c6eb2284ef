//! How a deck has fared: in its owner's hands and in others', against people and against bots.

use std::collections::BTreeMap;

use super::step::GameResult;
use super::table::{Occupant, Table};
use crate::auth::{Scope, Visitor};
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::{AppState, decks};
use crate::store::Tx;
use crate::store::games::{self, ResultCount, ResultRow};

const WIN: &str = "win";
const LOSS: &str = "loss";
const DRAW: &str = "draw";

#[derive(Debug, Clone, Copy, Default)]
pub struct Score {
    pub wins: i64,
    pub losses: i64,
    pub draws: i64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ScoreByOpponent {
    pub against_people: Score,
    pub against_bots: Score,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ScoreByPlayer {
    pub by_owner: ScoreByOpponent,
    pub by_others: ScoreByOpponent,
}

#[derive(Default)]
pub struct DeckRecord {
    pub total: ScoreByPlayer,
    pub revisions: BTreeMap<i32, ScoreByPlayer>,
}

impl ScoreByPlayer {
    fn add(&mut self, count: &ResultCount) {
        let player = if count.by_owner { &mut self.by_owner } else { &mut self.by_others };
        let score = if count.against_bot { &mut player.against_bots } else { &mut player.against_people };
        match count.outcome.as_str() {
            WIN => score.wins += count.games,
            LOSS => score.losses += count.games,
            _ => score.draws += count.games,
        }
    }
}

/// Counts a finished game for each deck that a user played in it. Practice, solo and restarted games do not count.
pub(super) fn add(tx: &mut Tx, table: &Table, result: &GameResult) -> Result<()> {
    if table.is_practice() || table.seats.len() == 1 || result.reason == "restarted" {
        return Ok(());
    }
    let against_bot = table.seats.iter().any(|seat| matches!(seat.occupant, Occupant::Bot(_)));
    for (number, seat) in table.numbered_seats() {
        let (Occupant::User(user), Some(deck)) = (&seat.occupant, &seat.deck) else { continue };
        let outcome = match result.winners {
            winners if winners.contains(number) => WIN,
            winners if winners.is_empty() && !result.forfeited.contains(number) => DRAW,
            _ => LOSS,
        };
        let row = ResultRow {
            game_id: &table.id,
            seat: number.0.into(),
            deck_id: &deck.id,
            revision: deck.revision,
            is_shared: deck.is_shared,
            outcome,
            by_owner: deck.owner.as_ref() == Some(user),
            against_bot,
        };
        games::insert_result(tx, &row)?;
    }
    Ok(())
}

/// A deck's record, over the revisions that the visitor may see.
pub async fn read(app: &AppState, visitor: &Visitor, id: DeckId) -> Result<DeckRecord> {
    let is_own = decks::open(app, visitor, id.clone(), Scope::DecksRead).await?.is_own;
    let mut record = DeckRecord::default();
    for count in app.database.read(move |connection| games::count_results(connection, &id, !is_own)).await? {
        record.total.add(&count);
        record.revisions.entry(count.revision).or_default().add(&count);
    }
    Ok(record)
}
