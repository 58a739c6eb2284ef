//! Each user's deck changes, in the order in which they were committed.
//!
//! A change takes its stamp by updating the user's row in `deck_feeds`, which stays locked until the commit.
//! So a reader that sees one stamp also sees every smaller one, whichever node wrote it. A time or a database
//! sequence would not do, since those are taken in one order and committed in another.

use diesel::dsl::case_when;
use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::schema::{deck_changes, deck_feeds, decks};
use super::{COLUMNS, Deck, from_row, newest};
use crate::error::Result;
use crate::ids::{DeckId, Username};
use crate::store::{Connection, on_backend};
use crate::time::Timestamp;

/// How many of a user's deletions are remembered.
const MAX_DELETIONS: i64 = 10_000;

/// How far a client has read.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Position {
    /// It has the saves up to this stamp.
    saves: i64,
    /// It needs no deletion up to this stamp. While a first sync is paged, this is ahead of `saves`.
    deletions: i64,
}

pub struct FeedPage {
    pub saved: Vec<Deck>,
    pub deleted: Vec<DeckId>,
    pub next: Position,
    pub has_more: bool,
}

/// Call it last in the transaction, since the user's other saves wait from here to the commit.
pub(super) fn record(connection: &mut Connection, deck: &Deck, is_deleted: bool) -> Result<()> {
    let Some(owner) = &deck.owner else { return Ok(()) };
    let stamp = next_stamp(connection, owner)?;
    let change = (deck_changes::stamp.eq(stamp), deck_changes::is_deleted.eq(is_deleted));
    let row = (deck_changes::deck_id.eq(&deck.id), deck_changes::owner_id.eq(owner), change);
    let insert = diesel::insert_into(deck_changes::table).values(row);
    on_backend!(connection => insert.on_conflict(deck_changes::deck_id).do_update().set(change).execute(connection))?;
    if is_deleted { forget_old_deletions(connection, owner) } else { Ok(()) }
}

/// A hybrid logical clock. Keeping up with the time means that after a backup is restored, new changes still
/// come after the cursors that clients hold.
fn next_stamp(connection: &mut Connection, owner: &Username) -> Result<i64> {
    let now = Timestamp::now();
    let first = (deck_feeds::owner_id.eq(owner), deck_feeds::newest.eq(now), deck_feeds::horizon.eq(0));
    let later = case_when(deck_feeds::newest.ge(now), deck_feeds::newest + 1).otherwise(now);
    let insert = diesel::insert_into(deck_feeds::table).values(first);
    Ok(on_backend!(connection => insert
        .on_conflict(deck_feeds::owner_id)
        .do_update()
        .set(deck_feeds::newest.eq(later))
        .returning(deck_feeds::newest)
        .get_result(connection))?)
}

fn forget_old_deletions(connection: &mut Connection, owner: &Username) -> Result<()> {
    let deletions =
        deck_changes::table.filter(deck_changes::owner_id.eq(owner).and(deck_changes::is_deleted));
    let excess =
        deletions.order(deck_changes::stamp.desc()).offset(MAX_DELETIONS).select(deck_changes::stamp);
    if let Some(horizon) = excess.first::<i64>(connection).optional()? {
        diesel::delete(deletions.filter(deck_changes::stamp.le(horizon))).execute(connection)?;
        diesel::update(deck_feeds::table.find(owner))
            .set(deck_feeds::horizon.eq(horizon))
            .execute(connection)?;
    }
    Ok(())
}

/// The greatest stamp that has been forgotten, and the greatest that has been given.
fn bounds(connection: &mut Connection, owner: &Username) -> Result<(i64, i64)> {
    let feed = deck_feeds::table.find(owner).select((deck_feeds::horizon, deck_feeds::newest));
    Ok(feed.first(connection).optional()?.unwrap_or_default())
}

/// The changes after a position, or without one every deck. `None` for a position that the feed cannot go on
/// from: its deletions are forgotten, or the database has been restored to before it.
pub fn read(
    connection: &mut Connection,
    owner: &Username,
    since: Option<Position>,
    limit: usize,
) -> Result<Option<FeedPage>> {
    let since = match since {
        Some(since) => since,
        None => Position { saves: 0, deletions: bounds(connection, owner)?.1 },
    };
    let mut rows: Vec<(DeckId, i64, bool)> = deck_changes::table
        .filter(deck_changes::owner_id.eq(owner).and(deck_changes::stamp.gt(since.saves)))
        .filter(deck_changes::is_deleted.eq(false).or(deck_changes::stamp.gt(since.deletions)))
        .order(deck_changes::stamp)
        .limit(limit as i64 + 1)
        .select((deck_changes::deck_id, deck_changes::stamp, deck_changes::is_deleted))
        .load(connection)?;
    // After the rows, so that a deletion that was forgotten before they were read is noticed.
    let (horizon, newest_stamp) = bounds(connection, owner)?;
    if since.deletions < horizon || since.deletions.max(since.saves) > newest_stamp {
        return Ok(None);
    }
    let has_more = rows.len() > limit;
    rows.truncate(limit);
    let last = rows.last().map_or(since.saves, |(_, stamp, _)| *stamp);
    let deletions = last.max(since.deletions);
    let next = Position { saves: if has_more { last } else { deletions }, deletions };

    let ids = |wanted: bool| rows.iter().filter(move |row| row.2 == wanted).map(|(id, ..)| id.clone());
    // A deck that has been saved or deleted since the rows were read has a later stamp, so it comes again.
    let saved = newest().filter(decks::id.eq_any(ids(false))).order((decks::updated_at, decks::id));
    let saved = saved.select(COLUMNS).load(connection)?.into_iter().map(from_row).collect::<Result<_>>()?;
    Ok(Some(FeedPage { saved, deleted: ids(true).collect(), next, has_more }))
}

/// Removes the feed of a user whose account is deleted.
pub fn delete(connection: &mut Connection, owner: &Username) -> Result<()> {
    diesel::delete(deck_feeds::table.find(owner)).execute(connection)?;
    Ok(())
}
