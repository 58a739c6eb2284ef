//! The tables through which decks are found by their cards, their tags and parts of their names.
//!
//! Terms and suffixes have no index by deck, which would double their size. A deck's rows are found by its content.

use std::collections::BTreeSet;

use diesel::prelude::*;
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::text::fold;

use super::schema::{deck_fan_cards, deck_name_suffixes, deck_terms};
use super::{Content, Deck};
use crate::error::Result;
use crate::ids::DeckId;
use crate::store::{BATCH, Connection, on_backend};
use crate::time::Timestamp;

/// In characters. A longer word is looked up by its start.
const SUFFIX_LENGTH: usize = 8;

/// A card's term is its id, which never starts with `#`.
pub(super) fn tag_term(tag: &str) -> String {
    format!("#{}", fold(tag))
}

fn terms(content: &Content) -> BTreeSet<String> {
    let cards = content.cards.entries().iter().map(|entry| entry.card.to_string());
    cards.chain(content.tags.iter().map(|tag| tag_term(tag))).collect()
}

fn fan_cards(content: &Content) -> BTreeSet<&str> {
    let cards = content.cards.entries().iter().map(|entry| &entry.card);
    cards.filter(|card| card.author().is_some()).map(|card| card.as_str()).collect()
}

fn shortened(text: &str) -> String {
    text.chars().take(SUFFIX_LENGTH).collect()
}

/// Only public decks have any. A user's own decks are few enough to scan.
fn name_suffixes(content: &Content) -> BTreeSet<String> {
    if content.visibility != Visibility::Public {
        return BTreeSet::new();
    }
    let name = fold(&content.name);
    let starts = name.char_indices().filter(|(_, letter)| *letter != ' ');
    starts.map(|(start, _)| shortened(&name[start..])).collect()
}

/// The rows of a deck's terms, as of this revision.
#[diesel::dsl::auto_type(no_type_alias)]
fn stored_terms<'a>(deck: &'a Deck) -> _ {
    let id: &'a DeckId = &deck.id;
    let terms: BTreeSet<String> = terms(&deck.content);
    let is_public: bool = deck.content.visibility == Visibility::Public;
    let updated_at: Timestamp = deck.updated_at;
    deck_terms::table
        .filter(deck_terms::term.eq_any(terms))
        .filter(deck_terms::is_public.eq(is_public))
        .filter(deck_terms::updated_at.eq(updated_at))
        .filter(deck_terms::deck_id.eq(id))
}

#[diesel::dsl::auto_type(no_type_alias)]
fn stored_suffixes<'a>(deck: &'a Deck) -> _ {
    let id: &'a DeckId = &deck.id;
    let suffixes: BTreeSet<String> = name_suffixes(&deck.content);
    deck_name_suffixes::table
        .filter(deck_name_suffixes::suffix.eq_any(suffixes))
        .filter(deck_name_suffixes::deck_id.eq(id))
}

/// For a deck that is being deleted, at its newest revision.
pub(super) fn remove(connection: &mut Connection, deck: &Deck) -> Result<()> {
    diesel::delete(stored_terms(deck)).execute(connection)?;
    diesel::delete(stored_suffixes(deck)).execute(connection)?;
    Ok(())
}

pub(super) fn update(connection: &mut Connection, deck: &Deck, previous: Option<&Deck>) -> Result<()> {
    let Deck { id, content, .. } = deck;
    if let Some(previous) = previous {
        diesel::delete(stored_terms(previous)).execute(connection)?;
    }
    let is_public = content.visibility == Visibility::Public;
    let listing = (deck_terms::is_public.eq(is_public), deck_terms::updated_at.eq(deck.updated_at));
    let rows = Vec::from_iter(
        terms(content)
            .into_iter()
            .map(|term| (deck_terms::deck_id.eq(id), deck_terms::term.eq(term), listing)),
    );
    for batch in rows.chunks(BATCH) {
        on_backend!(connection => diesel::insert_into(deck_terms::table).values(batch.to_vec()).execute(connection))?;
    }

    let held_before = previous.map(|previous| fan_cards(&previous.content)).unwrap_or_default();
    for card in fan_cards(content).difference(&held_before) {
        let row = (deck_fan_cards::deck_id.eq(id), deck_fan_cards::card_id.eq(card));
        let insert = diesel::insert_into(deck_fan_cards::table).values(row);
        on_backend!(connection => insert.on_conflict_do_nothing().execute(connection))?;
    }

    let suffixes = name_suffixes(content);
    if suffixes != previous.map(|previous| name_suffixes(&previous.content)).unwrap_or_default() {
        if let Some(previous) = previous {
            diesel::delete(stored_suffixes(previous)).execute(connection)?;
        }
        let rows = suffixes
            .iter()
            .map(|suffix| (deck_name_suffixes::deck_id.eq(id), deck_name_suffixes::suffix.eq(suffix)));
        let rows: Vec<_> = rows.collect();
        on_backend!(connection => diesel::insert_into(deck_name_suffixes::table).values(rows).execute(connection))?;
    }
    Ok(())
}

/// The public decks whose names may have a folded word in them, or `None` if there are more than `most`.
pub(super) fn named_like(
    connection: &mut Connection,
    word: &str,
    most: usize,
) -> Result<Option<Vec<DeckId>>> {
    let first = shortened(word);
    let last = format!("{first}{}", char::MAX);
    let rows = deck_name_suffixes::table.filter(deck_name_suffixes::suffix.between(first, last));
    let decks = rows.select(deck_name_suffixes::deck_id).limit(most as i64 + 1).load(connection)?;
    Ok((decks.len() <= most).then_some(decks))
}

/// The public decks that have a card or a tag, or `None` if there are more than `most`.
pub(super) fn with_term(connection: &mut Connection, term: &str, most: usize) -> Result<Option<Vec<DeckId>>> {
    let rows = deck_terms::table.filter(deck_terms::term.eq(term).and(deck_terms::is_public.eq(true)));
    let decks = rows.select(deck_terms::deck_id).limit(most as i64 + 1).load(connection)?;
    Ok((decks.len() <= most).then_some(decks))
}

/// Whether the indexes say what a deck's revisions do. Those come newest first.
pub(super) fn are_right(connection: &mut Connection, revisions: &[Deck]) -> Result<bool> {
    let Some(newest @ Deck { id, content, .. }) = revisions.first() else { return Ok(true) };
    let term_count: i64 = stored_terms(newest).count().get_result(connection)?;
    let suffix_count: i64 = stored_suffixes(newest).count().get_result(connection)?;
    let stored_cards =
        deck_fan_cards::table.filter(deck_fan_cards::deck_id.eq(id)).select(deck_fan_cards::card_id);
    let ever_held = revisions.iter().flat_map(|deck| fan_cards(&deck.content)).map(str::to_owned);

    Ok(term_count == terms(content).len() as i64
        && suffix_count == name_suffixes(content).len() as i64
        && BTreeSet::from_iter(stored_cards.load::<String>(connection)?) == ever_held.collect())
}
