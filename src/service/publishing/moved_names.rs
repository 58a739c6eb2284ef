//! Refuses a sheet that takes a name from one card and gives it to another.
//!
//! That is what a sheet does whose ids are row numbers, once a row is inserted. Decks hold ids, so they would
//! silently come to hold other cards.

use std::collections::HashMap;

use quarterdeck_cards::catalogue::{Card, CardId, Catalogue};
use quarterdeck_cards::json::FieldError;
use quarterdeck_cards::text::{identity, join_prose};
use quarterdeck_files::sheet::Row;

use super::set_diff::held_by;
use crate::error::{Error, Evidence, Kind, Result};

const MOST_IN_THE_SENTENCE: usize = 10;
const MOST_LISTED: usize = 100;

struct Move<'a> {
    name: &'a str,
    from: &'a CardId,
    to: &'a CardId,
}

pub(super) fn check(catalogue: &Catalogue, set: &str, rows: &[Row]) -> Result<()> {
    let moves = find(catalogue, set, rows);
    if moves.is_empty() {
        return Ok(());
    }
    let mut names: Vec<_> =
        moves.iter().take(MOST_IN_THE_SENTENCE).map(|moved| format!("`{}`", moved.name)).collect();
    if moves.len() > names.len() {
        names.push(format!("{} more", moves.len() - names.len()));
    }
    let detail = format!(
        "The sheet gives {} to other ids than before, so decks would come to hold other cards. \
         Give each card the id that it had, or send `allow_moves=true` if this is meant.",
        join_prose(&names, "and")
    );
    let error =
        |Move { name, from, to }: &Move| FieldError::new("", format!("`{name}` moves from {from} to {to}."));
    let errors = moves.iter().take(MOST_LISTED).map(error).collect();
    Err(Error::new(Kind::Invalid, "names_moved", detail).with(Evidence { errors, ..Evidence::default() }))
}

fn find<'a>(catalogue: &'a Catalogue, set: &str, rows: &'a [Row]) -> Vec<Move<'a>> {
    let stored = |id: &CardId| catalogue.index_of(id.as_str()).map(|card| &**catalogue.card(card));
    let is_called =
        |card: &Card, name: &str| card.face.name == name || identity(&card.face.name) == identity(name);
    let new_names: HashMap<_, _> = rows.iter().map(|row| (&row.id, row.face.name.as_str())).collect();

    // A card loses its name if the sheet renames it, or takes it out of the set.
    let affected = held_by(catalogue, set).chain(rows.iter().filter_map(|row| stored(&row.id)));
    let losers = affected.filter(|card| new_names.get(&card.id).is_none_or(|name| !is_called(card, name)));
    let lost: HashMap<_, _> = losers.map(|card| (identity(&card.face.name), &card.id)).collect();
    if lost.is_empty() {
        return Vec::new();
    }
    let gainers =
        rows.iter().filter(|row| stored(&row.id).is_none_or(|card| !is_called(card, &row.face.name)));
    gainers
        .filter_map(|row| {
            Some(Move { name: &row.face.name, from: lost.get(&identity(&row.face.name))?, to: &row.id })
        })
        .collect()
}
