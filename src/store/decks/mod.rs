//! Decks and their immutable revisions.

pub mod comments;
pub mod feed;
mod indexes;
pub mod likes;
pub mod public;
mod purge;
pub(super) mod schema;
mod search;
pub mod usage;

use diesel::dsl::not;
use diesel::prelude::*;
use purge::DELETED;
use purge::has_live_owner;
pub use purge::{delete, delete_some_of, erase_some};
use quarterdeck_cards::catalogue::{FormatId, SystemId, Visibility};
use quarterdeck_cards::deck::{DeckList, Meta};
use quarterdeck_cards::text::fold;
pub use search::{Filter, ListScope, Sort, SortKey, few_named_like, search};
use serde::{Deserialize, Serialize};

use self::schema::{deck_revisions, decks};
use super::{Change, Connection, Tx, from_json, stored_bytes, to_json};
use crate::error::{Error, Result};
use crate::ids::{DeckId, Username};
use crate::time::Timestamp;

/// What one revision of a deck says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    pub name: String,
    pub description: String,
    pub tags: Vec<String>,
    pub visibility: Visibility,
    pub system: SystemId,
    pub format: FormatId,
    pub cards: DeckList,
    #[serde(default, skip_serializing_if = "Meta::is_empty")]
    pub meta: Meta,
}

/// A deck at one revision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deck {
    pub id: DeckId,
    /// `None` for a starter deck.
    pub owner: Option<Username>,
    pub parent: Option<DeckId>,
    pub created_at: Timestamp,
    /// Whether an admin keeps it private.
    #[serde(default)]
    pub is_taken_down: bool,
    pub revision: i32,
    /// When this revision was saved.
    pub updated_at: Timestamp,
    pub content: Content,
    #[serde(default)]
    pub reactions: Reactions,
}

/// What others make of a deck. It belongs to no revision.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Queryable)]
pub struct Reactions {
    pub likes: i32,
    pub comments: i32,
    pub comments_closed: bool,
}

type Row = (DeckId, Option<Username>, Option<DeckId>, Timestamp, bool, i32, Timestamp, String, Reactions);

type Columns = (
    decks::id,
    decks::owner_id,
    decks::parent_id,
    decks::created_at,
    decks::is_taken_down,
    deck_revisions::revision,
    deck_revisions::created_at,
    deck_revisions::content,
    (decks::likes, decks::comments, decks::comments_closed),
);

const COLUMNS: Columns = (
    decks::id,
    decks::owner_id,
    decks::parent_id,
    decks::created_at,
    decks::is_taken_down,
    deck_revisions::revision,
    deck_revisions::created_at,
    deck_revisions::content,
    (decks::likes, decks::comments, decks::comments_closed),
);

fn from_row(
    (id, owner, parent, created_at, is_taken_down, revision, updated_at, content, reactions): Row,
) -> Result<Deck> {
    Ok(Deck {
        id,
        owner,
        parent,
        created_at,
        is_taken_down,
        revision,
        updated_at,
        content: from_json(&content)?,
        reactions,
    })
}

/// Each deck with its newest revision.
#[diesel::dsl::auto_type]
fn newest() -> _ {
    decks::table.inner_join(
        deck_revisions::table
            .on(deck_revisions::deck_id.eq(decks::id).and(deck_revisions::revision.eq(decks::revision))),
    )
}

/// A test of `is_public` that SQLite serves from no index, so that it takes the one that a query is meant for.
/// Comparing with a parameter would do that too, but where all decks are public, PostgreSQL's generic plan would
/// then expect no rows, and scan them all.
#[diesel::dsl::auto_type]
fn is_public_unindexed() -> _ {
    not(not(decks::is_public))
}

pub fn find(connection: &mut Connection, id: &DeckId) -> Result<Option<Deck>> {
    newest()
        .filter(decks::id.eq(id))
        .filter(has_live_owner())
        .select(COLUMNS)
        .first(connection)
        .optional()?
        .map(from_row)
        .transpose()
}

/// A deck's revisions from `newest` down; with `shared_only`, those saved while it was shared.
pub fn revisions(
    connection: &mut Connection,
    id: &DeckId,
    newest: i32,
    shared_only: bool,
    limit: usize,
) -> Result<Vec<Deck>> {
    let rows = decks::table
        .inner_join(deck_revisions::table)
        .filter(decks::id.eq(id).and(decks::revision.ne(DELETED)))
        .filter(deck_revisions::revision.le(newest))
        .filter(deck_revisions::is_shared.eq(true).or(deck_revisions::is_shared.eq(shared_only)))
        .order(deck_revisions::revision.desc())
        .limit(limit as i64);
    rows.select(COLUMNS).load(connection)?.into_iter().map(from_row).collect()
}

/// Those of the decks that are public.
pub fn public_among(connection: &mut Connection, ids: &[DeckId]) -> Result<Vec<DeckId>> {
    Ok(decks::table
        .filter(decks::id.eq_any(ids).and(decks::is_public))
        .filter(has_live_owner())
        .select(decks::id)
        .load(connection)?)
}

pub fn count_owned_by(connection: &mut Connection, owner: &Username) -> Result<i64> {
    let owned = decks::table.filter(decks::owner_id.eq(owner).and(decks::revision.ne(DELETED)));
    Ok(owned.count().get_result(connection)?)
}

/// Stores a deck's first revision, or the one after `previous`. The caller holds the deck's lock.
pub fn save(tx: &mut Tx, deck: &Deck, previous: Option<&Deck>) -> Result<()> {
    let Deck { id, content, .. } = deck;
    previous.into_iter().chain([deck]).for_each(|deck| announce_if_public(tx, id, &deck.content));
    let connection = &mut **tx;
    let is_public = content.visibility == Visibility::Public;
    let head = (
        decks::system_id.eq(content.system.as_str()),
        decks::format_id.eq(content.format.as_str()),
        decks::folded_name.eq(fold(&content.name)),
        decks::is_public.eq(is_public),
        decks::revision.eq(deck.revision),
        decks::updated_at.eq(deck.updated_at),
        decks::is_taken_down.eq(deck.is_taken_down),
    );
    if previous.is_none() {
        let origin = (
            decks::owner_id.eq(&deck.owner),
            decks::parent_id.eq(&deck.parent),
            decks::created_at.eq(deck.created_at),
        );
        diesel::insert_into(decks::table).values((decks::id.eq(id), origin, head)).execute(connection)?;
    } else {
        diesel::update(decks::table.find(id)).set(head).execute(connection)?;
    }
    let json = to_json(content)?;
    let revision = (
        deck_revisions::deck_id.eq(id),
        deck_revisions::revision.eq(deck.revision),
        deck_revisions::format_id.eq(content.format.as_str()),
        deck_revisions::is_shared.eq(content.visibility.is_shared()),
        deck_revisions::content.eq(&json),
        deck_revisions::created_at.eq(deck.updated_at),
    );
    diesel::insert_into(deck_revisions::table).values(revision).execute(connection)?;
    indexes::update(connection, deck, previous)?;
    stored_bytes::add(connection, deck.owner.as_ref(), json.len() as i64)?;
    feed::record(connection, deck, false)
}

/// A deck's newest revision, once every revision has been read and its indexes have been found right. It is
/// `None` for a deleted user's deck, which may be half deleted.
pub fn verify(connection: &mut Connection, id: &DeckId) -> Result<Option<Deck>> {
    let Some(newest) = find(connection, id)? else { return Ok(None) };
    let revisions = revisions(connection, id, i32::MAX, false, i32::MAX as usize)?;
    if !indexes::are_right(connection, &revisions)? {
        return Err(Error::internal("its indexes of cards, tags and words are wrong"));
    }
    Ok(Some(newest))
}

fn announce_if_public(tx: &mut Tx, id: &DeckId, content: &Content) {
    if content.visibility == Visibility::Public {
        tx.announce(Change::PublicDeck(content.system.clone(), id.clone()));
    }
}
