//! Checks that what is stored is whole.

use diesel::prelude::*;
use diesel::sql_query;
use diesel::sql_types::Text;

use super::backend::Location;
use super::{Connection, catalogue, decks};
use crate::error::Result;
use crate::ids::DeckId;

#[derive(QueryableByName)]
struct Finding {
    #[diesel(sql_type = Text)]
    finding: String,
}

/// Each query lists what breaks one invariant.
const INVARIANTS: [&str; 5] = [
    "SELECT 'deck ' || d.id || ' lacks some of its revisions' AS finding FROM decks d
     WHERE d.revision <> (SELECT count(*) FROM deck_revisions r WHERE r.deck_id = d.id AND r.revision <= d.revision)",
    "SELECT 'deck ' || d.id || ' has a revision beyond its newest' AS finding
     FROM decks d JOIN deck_revisions r ON r.deck_id = d.id WHERE r.revision > d.revision",
    "SELECT 'system ' || s.id || ' lacks some of its versions' AS finding FROM systems s
     WHERE s.version <> (SELECT count(*) FROM system_versions v WHERE v.system_id = s.id)",
    "SELECT 'card ' || card_id || ' lacks a revision, or has two current ones' AS finding FROM card_revisions
     GROUP BY card_id HAVING count(*) <> max(revision) OR count(*) - count(until_version) <> 1",
    "SELECT 'card ' || p.card_id || ' is printed but has no revision' AS finding FROM printings p
     WHERE NOT EXISTS (SELECT 1 FROM card_revisions c WHERE c.card_id = p.card_id)",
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
    for Finding { finding: id } in sql_query("SELECT id AS finding FROM systems").load(connection)? {
        let loaded = catalogue::system(connection, &id)?.map(|system| catalogue::load(connection, &system));
        findings.extend(loaded.and_then(Result::err).map(|error| format!("system {id}: {error}")));
    }
    for Finding { finding: id } in sql_query("SELECT id AS finding FROM decks").load(connection)? {
        findings.extend(
            decks::verify(connection, &DeckId(id.clone())).err().map(|error| format!("deck {id}: {error}")),
        );
    }
    findings.extend(more(connection)?);
    Ok(findings)
}
