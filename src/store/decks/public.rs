//! Reads public decks in bulk.

use std::collections::HashMap;

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};

use super::schema::decks;
use super::{COLUMNS, Deck, from_row, has_live_owner, is_public_unindexed, newest};
use crate::error::Result;
use crate::ids::{DeckId, Username};
use crate::store::Connection;
use crate::time::Timestamp;

/// Those of the decks that are public, in the order given.
pub fn by_ids(connection: &mut Connection, ids: &[DeckId]) -> Result<Vec<Deck>> {
    let rows = newest().filter(decks::id.eq_any(ids).and(is_public_unindexed())).filter(has_live_owner());
    let mut found: Vec<_> =
        rows.select(COLUMNS).load(connection)?.into_iter().map(from_row).collect::<Result<_>>()?;
    let places: HashMap<_, _> = ids.iter().zip(0..).collect();
    found.sort_by_cached_key(|deck| places.get(&deck.id).copied());
    Ok(found)
}

/// Up to `limit` of a system's public decks that were saved after the one given, oldest first.
pub fn of_system(
    connection: &mut Connection,
    system: &str,
    after: Option<&(Timestamp, DeckId)>,
    limit: usize,
) -> Result<Vec<Deck>> {
    let mut query = newest().select(COLUMNS).filter(has_live_owner()).into_boxed();
    if let Some((moment, id)) = after {
        query =
            query.filter(decks::updated_at.ge(moment).and(decks::updated_at.gt(moment).or(decks::id.gt(id))));
    }
    let query = query.filter(decks::system_id.eq(system).and(decks::is_public.eq(true)));
    query
        .order((decks::updated_at, decks::id))
        .limit(limit as i64)
        .load(connection)?
        .into_iter()
        .map(from_row)
        .collect()
}

pub fn count(connection: &mut Connection) -> Result<i64> {
    Ok(decks::table.filter(decks::is_public).count().get_result(connection)?)
}

/// Up to `limit` public decks in order of creation, after the first `skipped`.
pub fn in_order(connection: &mut Connection, skipped: i64, limit: i64) -> Result<Vec<Deck>> {
    let public = decks::table.filter(decks::is_public).order((decks::created_at, decks::id));
    let ids: Vec<DeckId> = public.limit(limit).offset(skipped).select(decks::id).load(connection)?;
    by_ids(connection, &ids)
}

/// An author's public decks in one format.
#[derive(QueryableByName)]
pub struct FormatTotal {
    #[diesel(sql_type = Text)]
    pub format: String,
    #[diesel(sql_type = BigInt)]
    pub decks: i64,
    #[diesel(sql_type = BigInt)]
    pub likes: i64,
}

/// For each shared format, the one with the most decks first.
pub fn totals_of(connection: &mut Connection, author: &Username) -> Result<Vec<FormatTotal>> {
    let query = diesel::sql_query(
        "SELECT d.format_id AS format, count(*) AS decks, sum(d.likes) AS likes
         FROM decks d JOIN formats f ON f.id = d.format_id JOIN systems s ON s.id = d.system_id
         WHERE d.owner_id = $1 AND d.is_public <> FALSE AND f.visibility <> 'private' AND s.visibility <> 'private'
         GROUP BY d.format_id ORDER BY count(*) DESC, d.format_id",
    );
    Ok(query.bind::<Text, _>(author).load(connection)?)
}
