//! The record of what admins have taken down.

use std::collections::HashSet;

use diesel::prelude::*;
use quarterdeck_cards::catalogue::author_of;
use serde::Deserialize;

use super::schema::{systems, take_downs};
use super::{LayerId, StoredSystem, cards};
use crate::error::Result;
use crate::store::{Connection, from_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Set,
    Format,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Set => "set",
            Self::Format => "format",
        }
    }
}

/// The caller raises the version of the system's layer, so that every node sees the change.
pub fn mark_system(connection: &mut Connection, system: &str, is_taken_down: bool) -> Result<()> {
    diesel::update(systems::table.find(system))
        .set(systems::is_taken_down.eq(is_taken_down))
        .execute(connection)?;
    Ok(())
}

/// The caller raises the version of the set's or format's layer, so that every node sees the change.
pub fn mark(
    connection: &mut Connection,
    system: &str,
    kind: Kind,
    id: &str,
    is_taken_down: bool,
) -> Result<()> {
    diesel::delete(take_downs::table.find((system, kind.name(), id))).execute(connection)?;
    if is_taken_down {
        let row = (take_downs::system_id.eq(system), take_downs::kind.eq(kind.name()), take_downs::id.eq(id));
        diesel::insert_into(take_downs::table).values(row).execute(connection)?;
    }
    Ok(())
}

pub(super) fn in_layer(connection: &mut Connection, layer: &LayerId) -> Result<Vec<(Kind, String)>> {
    let rows = take_downs::table.filter(take_downs::system_id.eq(layer.system.as_str()));
    let rows = rows.select((take_downs::kind, take_downs::id)).load::<(String, String)>(connection)?;
    let in_layer = rows.into_iter().filter(|(_, id)| author_of(id) == layer.fan());
    in_layer.map(|(kind, id)| Ok((from_name(&kind)?, id))).collect()
}

/// Those of some ids that are taken down, each after its system's.
pub(super) fn among(
    connection: &mut Connection,
    kind: Kind,
    ids: &[String],
) -> Result<HashSet<(String, String)>> {
    let rows = take_downs::table.filter(take_downs::kind.eq(kind.name()).and(take_downs::id.eq_any(ids)));
    Ok(rows.select((take_downs::system_id, take_downs::id)).load(connection)?.into_iter().collect())
}

/// The cards that a layer's taken-down sets hold or once held.
pub fn cards(connection: &mut Connection, system: &StoredSystem, fan: Option<&str>) -> Result<Vec<String>> {
    let sets: Vec<_> = system.layer(fan).taken_down_sets.iter().map(String::as_str).collect();
    cards::ever_in(connection, &system.layer_id(fan), &sets, 0)
}
