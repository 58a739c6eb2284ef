//! Systems and formats across the whole catalogue, by id. A list holds what is public and the viewer's own;
//! a list of archived things holds only the viewer's own.

use diesel::prelude::*;
use quarterdeck_cards::catalogue::{System, Visibility};

use super::SystemRow;
use super::schema::{formats, system_versions, systems};
use crate::error::Result;
use crate::store::{Connection, from_json};

pub fn listed_systems(
    connection: &mut Connection,
    viewer: Option<&str>,
    archived: bool,
) -> Result<Vec<(SystemRow, System)>> {
    let is_listed = systems::visibility.eq(Visibility::Public.as_str()).and(systems::is_archived.eq(false));
    let newest =
        system_versions::system_id.eq(systems::id).and(system_versions::version.eq(systems::version));
    let rows = systems::table
        .inner_join(system_versions::table.on(newest))
        .filter(is_listed.or(systems::owner_id.eq(viewer)))
        .filter(systems::is_archived.eq(archived))
        .order(systems::id)
        .filter(systems::is_deleted.eq(false))
        .select((SystemRow::as_select(), system_versions::definition));
    rows.load::<(SystemRow, String)>(connection)?
        .into_iter()
        .map(|(row, json)| Ok((row, from_json(&json)?)))
        .collect()
}

/// Each format's id, with its system's.
pub fn listed_formats(
    connection: &mut Connection,
    viewer: Option<&str>,
    archived: bool,
) -> Result<Vec<(String, String)>> {
    let public = Visibility::Public.as_str();
    let is_listed = formats::visibility
        .eq(public)
        .and(systems::visibility.eq(public))
        .and(systems::is_archived.eq(false))
        .and(formats::is_archived.eq(false));
    let rows = formats::table
        .inner_join(systems::table)
        .filter(is_listed.or(formats::owner_id.eq(viewer)))
        .filter(formats::is_archived.eq(archived));
    Ok(rows.order(formats::id).select((formats::id, formats::system_id)).load(connection)?)
}
