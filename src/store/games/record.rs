//! How each revision of a deck has fared.

use std::collections::BTreeMap;

use diesel::dsl::count_star;
use diesel::prelude::*;
use serde::Serialize;
use utoipa::ToSchema;

use super::schema::deck_results as results;
use super::{GameResult, Holder, Table};
use crate::error::Result;
use crate::ids::DeckId;
use crate::store::Connection;

const WIN: &str = "win";
const LOSS: &str = "loss";
const DRAW: &str = "draw";

/// Counts of finished games.
#[derive(Debug, Clone, Copy, Default, Serialize, ToSchema)]
pub struct Score {
    pub games: i64,
    pub wins: i64,
    pub losses: i64,
    pub draws: i64,
}

impl Score {
    fn add(&mut self, outcome: &str, games: i64) {
        self.games += games;
        match outcome {
            WIN => self.wins += games,
            LOSS => self.losses += games,
            _ => self.draws += games,
        }
    }
}

/// Counts a finished game for each deck that a user played in it.
pub(super) fn add(connection: &mut Connection, table: &Table, result: &GameResult) -> Result<()> {
    for (seat, place) in table.seated().filter(|_| !table.is_practice()) {
        let (Holder::User(_), Some(deck)) = (&place.holder, &place.deck) else { continue };
        let outcome = match result.winners {
            winners if winners.contains(seat) => WIN,
            winners if winners.is_empty() => DRAW,
            _ => LOSS,
        };
        let row = (
            results::game_id.eq(&table.id),
            results::seat.eq(i32::from(seat.0)),
            results::deck_id.eq(&deck.id),
            results::revision.eq(deck.revision),
            results::is_shared.eq(deck.is_shared),
            results::outcome.eq(outcome),
        );
        diesel::insert_into(results::table).values(row).execute(connection)?;
    }
    Ok(())
}

/// A deck's score in all and by revision; with `shared_only`, over the revisions saved while it was shared.
pub fn record(
    connection: &mut Connection,
    deck: &DeckId,
    shared_only: bool,
) -> Result<(Score, BTreeMap<i32, Score>)> {
    let counts = results::table
        .filter(results::deck_id.eq(deck))
        .filter(results::is_shared.eq(true).or(results::is_shared.eq(shared_only)))
        .group_by((results::revision, results::outcome))
        .select((results::revision, results::outcome, count_star()));
    let (mut total, mut revisions) = (Score::default(), BTreeMap::<_, Score>::new());
    for (revision, outcome, games) in counts.load::<(i32, String, i64)>(connection)? {
        total.add(&outcome, games);
        revisions.entry(revision).or_default().add(&outcome, games);
    }
    Ok((total, revisions))
}
