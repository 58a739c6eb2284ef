//! Which decks rely on some cards or formats.

use std::collections::BTreeSet;

use diesel::prelude::*;

use super::schema::{deck_fan_cards, deck_revisions, deck_terms, decks};
use crate::error::Result;
use crate::ids::DeckId;
use crate::store::{BATCH, Connection};

/// The decks whose newest revision holds any of the cards.
pub fn holding(connection: &mut Connection, cards: &[String]) -> Result<BTreeSet<DeckId>> {
    let mut found = BTreeSet::new();
    for batch in cards.chunks(BATCH) {
        let holding = deck_terms::table.filter(deck_terms::term.eq_any(batch));
        found.extend(holding.select(deck_terms::deck_id).distinct().load::<DeckId>(connection)?);
    }
    Ok(found)
}

/// The decks whose newest revision is in any of the formats.
pub fn in_formats(connection: &mut Connection, formats: &[String]) -> Result<BTreeSet<DeckId>> {
    let mut found = BTreeSet::new();
    for batch in formats.chunks(BATCH) {
        found.extend(
            decks::table
                .filter(decks::format_id.eq_any(batch))
                .select(decks::id)
                .load::<DeckId>(connection)?,
        );
    }
    Ok(found)
}

/// Whether anyone but `user` has a deck in a system.
pub fn others_have_decks(connection: &mut Connection, system: &str, user: &str) -> Result<bool> {
    let theirs = decks::table.filter(decks::system_id.eq(system).and(decks::owner_id.ne(user)));
    Ok(theirs.select(decks::id).first::<DeckId>(connection).optional()?.is_some())
}

/// Whether the newest revision of a deck of anyone but `user` holds one of the cards.
pub fn others_hold(connection: &mut Connection, cards: &[&str], user: &str) -> Result<bool> {
    for batch in cards.chunks(BATCH) {
        let theirs = deck_terms::term.eq_any(batch).and(decks::owner_id.ne(user));
        let first = deck_terms::table.inner_join(decks::table).filter(theirs).select(decks::id);
        if first.first::<DeckId>(connection).optional()?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether any revision of a deck of anyone but `user` holds one of the fan cards.
pub fn others_ever_held(connection: &mut Connection, cards: &[String], user: &str) -> Result<bool> {
    for batch in cards.chunks(BATCH) {
        let theirs = deck_fan_cards::card_id.eq_any(batch).and(decks::owner_id.ne(user));
        let first = deck_fan_cards::table.inner_join(decks::table).filter(theirs).select(decks::id);
        if first.first::<DeckId>(connection).optional()?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether any revision of a deck of anyone but `except` is in one of the formats.
pub fn ever_in_formats(connection: &mut Connection, formats: &[&str], except: &[&str]) -> Result<bool> {
    for batch in formats.chunks(BATCH) {
        let theirs = deck_revisions::format_id.eq_any(batch).and(decks::owner_id.ne_all(except));
        let first = deck_revisions::table.inner_join(decks::table).filter(theirs).select(decks::id);
        if first.first::<DeckId>(connection).optional()?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
