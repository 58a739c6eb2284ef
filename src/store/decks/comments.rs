//! Comments on decks. Each deck's row keeps the count.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::schema::{deck_comments, decks};
use crate::error::Result;
use crate::ids::{CommentId, DeckId, Username};
use crate::store::{Connection, Tx};
use crate::time::Timestamp;

#[derive(Debug, Clone, Serialize, Deserialize, Queryable, Insertable)]
#[diesel(table_name = deck_comments, treat_none_as_default_value = false)]
pub struct Comment {
    pub id: CommentId,
    pub deck_id: DeckId,
    pub author_id: Username,
    /// Markdown.
    pub body: String,
    pub created_at: Timestamp,
}

pub fn find(connection: &mut Connection, id: &CommentId) -> Result<Option<Comment>> {
    Ok(deck_comments::table.find(id).first(connection).optional()?)
}

/// Up to `limit` of a deck's comments that come after the one given, oldest first.
pub fn on(
    connection: &mut Connection,
    deck: &DeckId,
    after: Option<(Timestamp, CommentId)>,
    limit: usize,
) -> Result<Vec<Comment>> {
    use deck_comments::{created_at, id};
    let mut query = deck_comments::table.filter(deck_comments::deck_id.eq(deck)).into_boxed();
    if let Some((moment, last)) = after {
        query = query.filter(created_at.ge(moment).and(created_at.gt(moment).or(id.gt(last))));
    }
    Ok(query.order((created_at, id)).limit(limit as i64).load(connection)?)
}

pub fn count_by(connection: &mut Connection, author: &Username) -> Result<i64> {
    Ok(deck_comments::table.filter(deck_comments::author_id.eq(author)).count().get_result(connection)?)
}

/// Oldest first.
pub fn all_by(connection: &mut Connection, author: &Username) -> Result<Vec<Comment>> {
    let own = deck_comments::table.filter(deck_comments::author_id.eq(author));
    Ok(own.order((deck_comments::created_at, deck_comments::id)).load(connection)?)
}

/// The caller holds the deck's lock.
pub fn insert(connection: &mut Connection, comment: &Comment) -> Result<()> {
    diesel::insert_into(deck_comments::table).values(comment).execute(connection)?;
    add_to_count(connection, &comment.deck_id, 1)
}

pub fn delete(tx: &mut Tx, comment: &Comment) -> Result<()> {
    tx.lock(&comment.deck_id)?;
    let deleted = diesel::delete(deck_comments::table.find(&comment.id)).execute(&mut **tx)?;
    add_to_count(tx, &comment.deck_id, -(deleted as i32))
}

/// Deletes one of a user's comments. False once there are none.
pub fn delete_one_by(tx: &mut Tx, author: &Username) -> Result<bool> {
    let own = deck_comments::table.filter(deck_comments::author_id.eq(author));
    let Some(comment) = own.first(&mut **tx).optional()? else { return Ok(false) };
    delete(tx, &comment).map(|()| true)
}

pub fn set_closed(connection: &mut Connection, deck: &DeckId, is_closed: bool) -> Result<()> {
    diesel::update(decks::table.find(deck)).set(decks::comments_closed.eq(is_closed)).execute(connection)?;
    Ok(())
}

fn add_to_count(connection: &mut Connection, deck: &DeckId, change: i32) -> Result<()> {
    diesel::update(decks::table.find(deck))
        .set(decks::comments.eq(decks::comments + change))
        .execute(connection)?;
    Ok(())
}
