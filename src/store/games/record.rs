//! The results of finished games, by deck.

use diesel::dsl::count_star;
use diesel::prelude::*;

use super::schema::deck_results;
use crate::error::Result;
use crate::ids::{DeckId, GameId};
use crate::store::Connection;

#[derive(Insertable)]
#[diesel(table_name = deck_results)]
pub struct ResultRow<'a> {
    pub game_id: &'a GameId,
    pub seat: i32,
    pub deck_id: &'a DeckId,
    pub revision: i32,
    pub is_shared: bool,
    pub outcome: &'a str,
    pub by_owner: bool,
    pub against_bot: bool,
}

/// How many results agree in the other fields.
#[derive(Queryable)]
pub struct ResultCount {
    pub revision: i32,
    pub by_owner: bool,
    pub against_bot: bool,
    pub outcome: String,
    pub games: i64,
}

pub fn insert_result(connection: &mut Connection, row: &ResultRow) -> Result<()> {
    diesel::insert_into(deck_results::table).values(row).execute(connection)?;
    Ok(())
}

/// With `shared_only`, counts the revisions that were saved while the deck was shared.
pub fn count_results(
    connection: &mut Connection,
    deck: &DeckId,
    shared_only: bool,
) -> Result<Vec<ResultCount>> {
    use deck_results::{against_bot, by_owner, deck_id, is_shared, outcome, revision};
    let counts = deck_results::table
        .filter(deck_id.eq(deck))
        .filter(is_shared.eq(true).or(is_shared.eq(shared_only)))
        .group_by((revision, by_owner, against_bot, outcome))
        .select((revision, by_owner, against_bot, outcome, count_star()));
    Ok(counts.load(connection)?)
}
