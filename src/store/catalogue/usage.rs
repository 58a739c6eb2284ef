//! What a user has published, and which decks rely on something.

use std::collections::{BTreeMap, BTreeSet};

use diesel::prelude::*;

use super::schema::{card_revisions, formats, printings, sets, systems};
use crate::error::Result;
use crate::ids::{DeckId, Username};
use crate::store::decks::{deck_revisions, deck_terms, decks};
use crate::store::{BATCH, Connection};

pub fn count_systems(connection: &mut Connection, owner: &str) -> Result<i64> {
    Ok(systems::table.filter(systems::owner_id.eq(owner)).count().get_result(connection)?)
}

pub fn count_sets(connection: &mut Connection, owner: &str) -> Result<i64> {
    Ok(sets::table.filter(sets::owner_id.eq(owner)).count().get_result(connection)?)
}

pub fn count_formats(connection: &mut Connection, owner: &str) -> Result<i64> {
    Ok(formats::table.filter(formats::owner_id.eq(owner)).count().get_result(connection)?)
}

/// Withdrawn ones included.
pub fn count_fan_cards(connection: &mut Connection, author: &str) -> Result<i64> {
    let firsts = card_revisions::author_id.eq(author).and(card_revisions::revision.eq(1));
    Ok(card_revisions::table.filter(firsts).count().get_result(connection)?)
}

/// The systems that a user owns, or has made anything in.
pub fn systems_with_work_of(connection: &mut Connection, user: &str) -> Result<BTreeSet<String>> {
    let fan_cards = card_revisions::table.filter(card_revisions::author_id.eq(user));
    let found: [Vec<String>; 4] = [
        systems::table.filter(systems::owner_id.eq(user)).select(systems::id).load(connection)?,
        sets::table.filter(sets::owner_id.eq(user)).select(sets::system_id).load(connection)?,
        formats::table.filter(formats::owner_id.eq(user)).select(formats::system_id).load(connection)?,
        fan_cards.select(card_revisions::system_id).distinct().load(connection)?,
    ];
    Ok(found.into_iter().flatten().collect())
}

/// The cards that a set holds or once held.
pub fn cards_ever_in(connection: &mut Connection, system: &str, set: &str) -> Result<Vec<String>> {
    let held = printings::table.filter(printings::system_id.eq(system).and(printings::set_id.eq(set)));
    Ok(held.select(printings::card_id).distinct().load(connection)?)
}

/// The decks that hold any of the cards, with their owners.
pub fn decks_holding(
    connection: &mut Connection,
    cards: &[String],
) -> Result<BTreeMap<DeckId, Option<Username>>> {
    let mut found = BTreeMap::new();
    for batch in cards.chunks(BATCH) {
        let holding = deck_terms::table.inner_join(decks::table).filter(deck_terms::term.eq_any(batch));
        let holding = holding.select((decks::id, decks::owner_id)).distinct();
        found.extend(holding.load::<(DeckId, Option<Username>)>(connection)?);
    }
    Ok(found)
}

/// Whether anyone but `except` has a deck in one of the formats. An earlier revision counts, since it could
/// not be read without its format.
pub fn formats_have_decks(
    connection: &mut Connection,
    formats: &[&str],
    except: Option<&str>,
) -> Result<bool> {
    for batch in formats.chunks(BATCH) {
        let theirs =
            deck_revisions::format_id.eq_any(batch).and(decks::owner_id.ne(except.unwrap_or_default()));
        let first = deck_revisions::table.inner_join(decks::table).filter(theirs).select(decks::id);
        if first.first::<DeckId>(connection).optional()?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
