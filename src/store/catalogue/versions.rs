//! The versions of layers, and the locks that hold them still.

use std::collections::BTreeSet;

use diesel::dsl::max;
use diesel::prelude::*;
use quarterdeck_cards::catalogue::System;

use super::LayerId;
use super::schema::{fan_versions, system_versions};
use crate::error::Result;
use crate::ids::Username;
use crate::store::{Connection, from_json};
use crate::time::Timestamp;

/// A fan's newest version, which is 0 before the first edit.
pub(super) fn of_fan(connection: &mut Connection, system: &str, fan: &str) -> Result<i64> {
    let versions =
        fan_versions::table.filter(fan_versions::system_id.eq(system).and(fan_versions::author_id.eq(fan)));
    Ok(versions.select(max(fan_versions::version)).first::<Option<i64>>(connection)?.unwrap_or(0))
}

/// Every fan's newest version, in order of name.
pub(super) fn of_fans(connection: &mut Connection, system: &str) -> Result<Vec<(Username, i64)>> {
    let versions = fan_versions::table
        .filter(fan_versions::system_id.eq(system))
        .group_by(fan_versions::author_id)
        .order(fan_versions::author_id)
        .select((fan_versions::author_id, max(fan_versions::version).assume_not_null()));
    Ok(versions.load(connection)?)
}

/// The version that was the newest at a moment, which is 0 before the first.
pub fn at(connection: &mut Connection, layer: &LayerId, moment: Timestamp) -> Result<i64> {
    let system = layer.system.as_str();
    let version: Option<i64> = match layer.fan() {
        None => system_versions::table
            .filter(system_versions::system_id.eq(system).and(system_versions::created_at.le(moment)))
            .select(max(system_versions::version))
            .first(connection)?,
        Some(fan) => fan_versions::table
            .filter(fan_versions::system_id.eq(system).and(fan_versions::author_id.eq(fan)))
            .filter(fan_versions::created_at.le(moment))
            .select(max(fan_versions::version))
            .first(connection)?,
    };
    Ok(version.unwrap_or(0))
}

/// `None` for a version that the layer has not had.
pub fn published_at(connection: &mut Connection, layer: &LayerId, version: i64) -> Result<Option<Timestamp>> {
    let system = layer.system.as_str();
    let moment = match layer.fan() {
        None => system_versions::table
            .find((system, version))
            .select(system_versions::created_at)
            .first(connection),
        Some(fan) => fan_versions::table
            .find((system, fan, version))
            .select(fan_versions::created_at)
            .first(connection),
    };
    Ok(moment.optional()?)
}

pub(super) fn definition(connection: &mut Connection, system: &str, version: i64) -> Result<System> {
    let row = system_versions::table.find((system, version)).select(system_versions::definition);
    from_json(&row.first::<String>(connection)?)
}

/// Keeps the owner's layer and these fans' from changing until the transaction ends. The lock on `edited` is
/// exclusive, and the others are shared. They are taken in one order, which avoids deadlock.
pub fn lock(
    connection: &mut Connection,
    system: &str,
    fans: &BTreeSet<Username>,
    edited: Option<&LayerId>,
) -> Result<()> {
    for fan in [None].into_iter().chain(fans.iter().map(Some)) {
        let name = format!("layer {system} {}", fan.map_or("", |fan| fan));
        if edited.is_some_and(|edited| edited.fan.as_ref() == fan) {
            connection.lock(&name)?;
        } else {
            connection.lock_shared(&name)?;
        }
    }
    Ok(())
}
