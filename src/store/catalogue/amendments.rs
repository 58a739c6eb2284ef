//! A change to nothing but a card's private values is no erratum. It is written into the current revision.

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{CardId, Face, System};

use super::schema::card_revisions;
use super::{LayerId, rows_of};
use crate::error::Result;
use crate::store::{Connection, from_json, to_json};

#[derive(Debug)]
pub struct Amendment {
    pub card: CardId,
    pub revision: u32,
    /// It has the new private values.
    pub face: Face,
}

/// Gives how many bytes the stored faces grow by. This cannot be undone, so it is never staged.
pub(super) fn write(
    connection: &mut Connection,
    amendments: &[Amendment],
    system: &System,
    version: i64,
) -> Result<i64> {
    let mut growth = 0;
    for amendment in amendments {
        let row = card_revisions::table.find((amendment.card.as_str(), amendment.revision as i32));
        // The stored face may hold values that its printings still take from it.
        let before: String = row.select(card_revisions::face).first(connection)?;
        let mut face = from_json(&before)?;
        system.copy_private_values(&amendment.face, &mut face);
        let after = to_json(&face)?;
        growth += after.len() as i64 - before.len() as i64;
        let values = (card_revisions::face.eq(after), card_revisions::amended_version.eq(version));
        diesel::update(row).set(values).execute(connection)?;
    }
    Ok(growth)
}

/// The cards that were amended after a version.
pub(super) fn since(connection: &mut Connection, layer: &LayerId, version: i64) -> Result<Vec<String>> {
    let amended = rows_of!(card_revisions::author_id, layer.system.as_str(), layer.fan())
        .filter(card_revisions::amended_version.gt(version));
    Ok(amended.select(card_revisions::card_id).load(connection)?)
}
