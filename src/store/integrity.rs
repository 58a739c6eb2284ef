//! Checks that what is stored is whole.

use std::collections::{BTreeSet, HashSet};

use diesel::prelude::*;
use diesel::sql_query;
use diesel::sql_types::Text;
use quarterdeck_cards::catalogue::{Viewer, author_of};

use super::Connection;
use super::backend::Location;
use super::catalogue::{StoredSystem, take_downs};
use super::decks::{self, Deck};
use crate::error::Result;
use crate::ids::DeckId;

#[derive(QueryableByName)]
struct Finding {
    #[diesel(sql_type = Text)]
    finding: String,
}

/// Each query lists what breaks one invariant. A deck at revision 0 has been deleted, and is being erased.
const INVARIANTS: [&str; 11] = [
    "SELECT DISTINCT 'deck ' || t.deck_id || ' is listed under cards or tags that it no longer has' AS finding FROM deck_terms t
     WHERE NOT EXISTS (SELECT 1 FROM decks d WHERE d.id = t.deck_id AND d.is_public = t.is_public AND d.updated_at = t.updated_at)",
    "SELECT DISTINCT 'deck ' || s.deck_id || ' is listed under a name that it no longer has' AS finding FROM deck_name_suffixes s
     WHERE NOT EXISTS (SELECT 1 FROM decks d WHERE d.id = s.deck_id AND d.is_public AND replace(d.folded_name, s.suffix, '') <> d.folded_name)",
    "SELECT 'deck ' || d.id || ' has a wrong count of likes or comments' AS finding FROM decks d
     WHERE d.likes <> (SELECT count(*) FROM deck_likes l WHERE l.deck_id = d.id)
     OR d.comments <> (SELECT count(*) FROM deck_comments c WHERE c.deck_id = d.id)",
    "SELECT 'card ' || a.card_id || ' lacks the file of its art' AS finding FROM art a WHERE a.hash IS NOT NULL
     AND NOT EXISTS (SELECT 1 FROM art_files f WHERE f.system_id = a.system_id AND f.fan = a.fan AND f.hash = a.hash)",
    "SELECT 'deck ' || d.id || ' lacks some of its revisions' AS finding FROM decks d
     WHERE d.revision <> (SELECT count(*) FROM deck_revisions r WHERE r.deck_id = d.id AND r.revision <= d.revision)",
    "SELECT 'deck ' || d.id || ' is missing from its owner''s changes' AS finding FROM decks d
     WHERE d.owner_id IS NOT NULL AND d.revision > 0 AND NOT EXISTS
     (SELECT 1 FROM deck_changes c WHERE c.deck_id = d.id AND c.owner_id = d.owner_id AND NOT c.is_deleted)",
    "SELECT 'deck ' || d.id || ' has a revision beyond its newest' AS finding
     FROM decks d JOIN deck_revisions r ON r.deck_id = d.id WHERE d.revision > 0 AND r.revision > d.revision",
    "SELECT 'system ' || s.id || ' lacks some of its versions' AS finding FROM systems s
     WHERE NOT s.is_deleted AND s.version <> (SELECT count(*) FROM system_versions v WHERE v.system_id = s.id)",
    "SELECT 'card ' || card_id || ' lacks a revision, or has two current ones' AS finding FROM card_revisions
     GROUP BY card_id HAVING count(*) <> max(revision) OR count(*) - count(until_version) <> 1",
    "SELECT 'card ' || p.card_id || ' is printed but has no revision' AS finding FROM printings p
     WHERE NOT EXISTS (SELECT 1 FROM card_revisions c WHERE c.card_id = p.card_id)",
    "SELECT 'card ' || c.card_id || ' has a revision of a version that does not exist' AS finding
     FROM card_revisions c JOIN systems s ON s.id = c.system_id
     WHERE NOT s.is_deleted
     AND c.since_version > CASE WHEN c.author_id IS NULL THEN s.version ELSE
         (SELECT coalesce(max(version), 0) FROM fan_versions v WHERE v.system_id = s.id AND v.author_id = c.author_id) END
     AND NOT EXISTS (SELECT 1 FROM staged_edits e WHERE e.system_id = s.id AND e.fan = coalesce(c.author_id, ''))",
];

/// PostgreSQL has no such checks of its own files.
const SQLITE_INVARIANTS: [&str; 2] = [
    "SELECT integrity_check AS finding FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
    "SELECT 'a row of ' || \"table\" || ' refers to a missing one of ' || parent AS finding FROM pragma_foreign_key_check",
];

/// What is wrong with accounts, the catalogue and decks, and whatever `more` finds, all at one moment.
pub fn check(
    url: &str,
    more: impl FnOnce(&mut Connection) -> Result<Vec<String>>,
) -> anyhow::Result<Vec<String>> {
    let connection = &mut Location::parse(url)?.open_existing()?;
    connection.begin_reading()?;
    let own: &[&str] = if matches!(connection, Connection::Sqlite(_)) { &SQLITE_INVARIANTS } else { &[] };
    let mut findings = Vec::new();
    for invariant in own.iter().chain(&INVARIANTS) {
        findings
            .extend(sql_query(*invariant).load::<Finding>(connection)?.into_iter().map(|row| row.finding));
    }
    let deck_ids = sql_query("SELECT id AS finding FROM decks").load::<Finding>(connection)?;
    let mut unchecked: BTreeSet<_> = deck_ids.into_iter().map(|row| DeckId(row.finding)).collect();
    for Finding { finding: id } in sql_query("SELECT id AS finding FROM systems").load(connection)? {
        match check_system(connection, &id, &mut unchecked) {
            Ok(found) => findings.extend(found),
            Err(error) => findings.push(format!("system {id}: {error}")),
        }
    }
    // A damaged system must not hide damage to its decks.
    for id in unchecked {
        findings.extend(decks::verify(connection, &id).err().map(|error| format!("deck {id}: {error}")));
    }
    findings.extend(more(connection)?);
    Ok(findings)
}

/// What is wrong with the decks of a system, which it removes from `unchecked`.
fn check_system(
    connection: &mut Connection,
    id: &str,
    unchecked: &mut BTreeSet<DeckId>,
) -> Result<Vec<String>> {
    let Some(system) = StoredSystem::load(connection, id)? else { return Ok(Vec::new()) };
    let mut taken_down = HashSet::from_iter(take_downs::cards(connection, &system, None)?);
    for fan in system.fans() {
        taken_down.extend(take_downs::cards(connection, &system, Some(&fan))?);
    }
    let formats: Vec<_> = system.snapshot.formats().map(|format| format.id.to_string()).collect();
    let mut findings = Vec::new();
    for id in decks::usage::in_formats(connection, &formats)? {
        unchecked.remove(&id);
        let fault = match decks::verify(connection, &id) {
            Ok(deck) => deck.and_then(|deck| hidden_from_owner(&system, &taken_down, &deck)),
            Err(error) => Some(error.to_string()),
        };
        findings.extend(fault.map(|fault| format!("deck {id}: {fault}")));
    }
    Ok(findings)
}

/// No card or fan format that a deck uses can be hidden from its owner, except by an admin. The system and
/// its owner's formats can be.
fn hidden_from_owner(system: &StoredSystem, taken_down: &HashSet<String>, deck: &Deck) -> Option<String> {
    let snapshot = &system.snapshot;
    let owner = Viewer::from(deck.owner.as_deref());
    let format = &deck.content.format;
    let is_hidden = |author| {
        !owner.is(Some(author))
            && !snapshot.format(format).is_some_and(|format| format.spec.visibility.is_shared())
    };
    if author_of(format).is_some_and(is_hidden) && !system.is_format_taken_down(format) {
        return Some(format!("its owner cannot see its format {format}"));
    }
    let mut cards = deck.content.cards.entries().iter().map(|entry| entry.card.as_str());
    let hidden =
        cards.find(|card| snapshot.catalogue().find(card, owner).is_none() && !taken_down.contains(*card));
    hidden.map(|card| format!("its owner cannot see its card {card}"))
}
