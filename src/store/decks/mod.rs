//! Decks and their immutable revisions.

mod purge;
mod search;

use std::collections::BTreeSet;

use diesel::prelude::*;
pub use purge::delete_some_of;
use purge::has_live_owner;
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::deck::DeckList;
use quarterdeck_cards::text::fold;
pub use search::{Filter, ListScope, search};
use serde::{Deserialize, Serialize};

use super::{BATCH, Connection, from_json, on_backend, to_json};
use crate::error::{Error, Result};
use crate::ids::{DeckId, Username};
use crate::time::Timestamp;

table! {
    decks (id) {
        id -> Text,
        owner_id -> Nullable<Text>,
        system_id -> Text,
        format_id -> Text,
        folded_name -> Text,
        is_public -> Bool,
        revision -> Integer,
        parent_id -> Nullable<Text>,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

table! {
    deck_revisions (deck_id, revision) {
        deck_id -> Text,
        revision -> Integer,
        format_id -> Text,
        is_shared -> Bool,
        content -> Text,
        created_at -> BigInt,
    }
}

table! {
    deck_terms (deck_id, term) {
        deck_id -> Text,
        term -> Text,
        is_public -> Bool,
        updated_at -> BigInt,
    }
}

joinable!(deck_revisions -> decks (deck_id));
joinable!(deck_terms -> decks (deck_id));
allow_tables_to_appear_in_same_query!(decks, deck_revisions, deck_terms);

/// What one revision of a deck says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    pub name: String,
    pub description: String,
    pub tags: Vec<String>,
    pub visibility: Visibility,
    pub system: String,
    pub format: String,
    pub cards: DeckList,
}

/// A deck at one revision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deck {
    pub id: DeckId,
    /// `None` for a starter deck.
    pub owner: Option<Username>,
    pub parent: Option<DeckId>,
    pub created_at: Timestamp,
    pub revision: i32,
    /// When this revision was saved.
    pub updated_at: Timestamp,
    pub content: Content,
}

type Row = (DeckId, Option<Username>, Option<DeckId>, Timestamp, i32, Timestamp, String);

const COLUMNS: (
    decks::id,
    decks::owner_id,
    decks::parent_id,
    decks::created_at,
    deck_revisions::revision,
    deck_revisions::created_at,
    deck_revisions::content,
) = (
    decks::id,
    decks::owner_id,
    decks::parent_id,
    decks::created_at,
    deck_revisions::revision,
    deck_revisions::created_at,
    deck_revisions::content,
);

fn from_row((id, owner, parent, created_at, revision, updated_at, content): Row) -> Result<Deck> {
    Ok(Deck { id, owner, parent, created_at, revision, updated_at, content: from_json(&content)? })
}

/// Each deck with its newest revision.
#[diesel::dsl::auto_type]
fn newest() -> _ {
    decks::table.inner_join(
        deck_revisions::table
            .on(deck_revisions::deck_id.eq(decks::id).and(deck_revisions::revision.eq(decks::revision))),
    )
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
        .filter(decks::id.eq(id).and(deck_revisions::revision.le(newest)))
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
    Ok(decks::table.filter(decks::owner_id.eq(owner)).count().get_result(connection)?)
}

/// Stores a deck's first revision, or its next. The caller holds the deck's lock.
pub fn save(connection: &mut Connection, deck: &Deck) -> Result<()> {
    let Deck { id, content, .. } = deck;
    let is_public = content.visibility == Visibility::Public;
    let head = (
        decks::system_id.eq(&content.system),
        decks::format_id.eq(&content.format),
        decks::folded_name.eq(fold(&content.name)),
        decks::is_public.eq(is_public),
        decks::revision.eq(deck.revision),
        decks::updated_at.eq(deck.updated_at),
    );
    if deck.revision == 1 {
        let origin = (
            decks::owner_id.eq(&deck.owner),
            decks::parent_id.eq(&deck.parent),
            decks::created_at.eq(deck.created_at),
        );
        diesel::insert_into(decks::table).values((decks::id.eq(id), origin, head)).execute(connection)?;
    } else {
        diesel::update(decks::table.find(id)).set(head).execute(connection)?;
        diesel::delete(deck_terms::table.filter(deck_terms::deck_id.eq(id))).execute(connection)?;
    }
    let revision = (
        deck_revisions::deck_id.eq(id),
        deck_revisions::revision.eq(deck.revision),
        deck_revisions::format_id.eq(&content.format),
        deck_revisions::is_shared.eq(content.visibility.is_shared()),
        deck_revisions::content.eq(to_json(content)?),
        deck_revisions::created_at.eq(deck.updated_at),
    );
    diesel::insert_into(deck_revisions::table).values(revision).execute(connection)?;

    let terms = terms(content);
    let listing = (deck_terms::is_public.eq(is_public), deck_terms::updated_at.eq(deck.updated_at));
    let rows: Vec<_> =
        terms.iter().map(|term| (deck_terms::deck_id.eq(id), deck_terms::term.eq(term), listing)).collect();
    for batch in rows.chunks(BATCH) {
        on_backend!(connection => diesel::insert_into(deck_terms::table).values(batch.to_vec()).execute(connection))?;
    }
    Ok(())
}

/// Fails unless every revision of a deck can be read, and the deck is found by its cards and tags.
pub fn verify(connection: &mut Connection, id: &DeckId) -> Result<()> {
    // A deleted user's deck may be half deleted.
    if find(connection, id)?.is_none() {
        return Ok(());
    }
    let revisions = revisions(connection, id, i32::MAX, false, i32::MAX as usize)?;
    let stored = deck_terms::table
        .filter(deck_terms::deck_id.eq(id))
        .select(deck_terms::term)
        .load::<String>(connection)?;
    let is_indexed =
        revisions.first().is_some_and(|newest| terms(&newest.content) == BTreeSet::from_iter(stored));
    if is_indexed { Ok(()) } else { Err(Error::internal("its index of cards and tags is wrong")) }
}

fn terms(content: &Content) -> BTreeSet<String> {
    let cards = content.cards.entries().iter().map(|entry| entry.card.to_string());
    cards.chain(content.tags.iter().map(|tag| tag_term(tag))).collect()
}

/// A card's term is its id, which never starts with `#`.
fn tag_term(tag: &str) -> String {
    format!("#{}", fold(tag))
}

pub fn delete(connection: &mut Connection, id: &DeckId) -> Result<()> {
    diesel::delete(decks::table.find(id)).execute(connection)?;
    Ok(())
}
