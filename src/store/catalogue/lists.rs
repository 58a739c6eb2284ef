//! Systems and formats across the whole catalogue, by id. A list holds what is public, the viewer's own,
//! and what the viewer sees as a member; a list of archived things holds only the last two.

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};
use quarterdeck_cards::catalogue::{Role, System, Visibility};

use super::SystemRow;
use super::members::FAN_ID;
use super::schema::{formats, system_members, system_versions, systems, take_downs};
use crate::error::Result;
use crate::store::{Connection, from_json};

/// The ids of the systems in which the viewer has a role.
#[diesel::dsl::auto_type(no_type_alias)]
fn systems_as<'a>(role: Role, viewer: Option<&'a str>) -> _ {
    let role: &'static str = role.as_str();
    let user: &'a str = viewer.unwrap_or_default();
    system_members::table
        .filter(system_members::user_id.eq(user))
        .filter(system_members::role.eq(role))
        .filter(system_members::left_at.is_null())
        .select(system_members::system_id)
}

pub fn listed_systems(
    connection: &mut Connection,
    viewer: Option<&str>,
    archived: bool,
) -> Result<Vec<SystemRow>> {
    let is_listed = systems::visibility.eq(Visibility::Public.as_str()).and(systems::is_archived.eq(false));
    let is_maintained = systems::id.eq_any(systems_as(Role::Maintainer, viewer));
    let is_read = systems::id.eq_any(systems_as(Role::Reader, viewer)).and(systems::is_taken_down.eq(false));
    let rows = systems::table
        .filter(is_listed.or(systems::owner_id.eq(viewer)).or(is_maintained).or(is_read))
        .filter(systems::is_archived.eq(archived))
        .order(systems::id)
        .filter(systems::is_deleted.eq(false));
    Ok(rows.select(SystemRow::as_select()).load(connection)?)
}

/// As of the row's version. `None` if the system has been deleted since.
pub fn definition(connection: &mut Connection, row: &SystemRow) -> Result<Option<System>> {
    let version = system_versions::table.find((row.id.as_str(), row.version));
    let json: Option<String> = version.select(system_versions::definition).first(connection).optional()?;
    json.as_deref().map(from_json).transpose()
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
    let taken_down = take_downs::table.filter(take_downs::kind.eq("format")).select(take_downs::id);
    let is_maintained = systems::id.eq_any(systems_as(Role::Maintainer, viewer));
    let is_read = systems::id
        .eq_any(systems_as(Role::Reader, viewer))
        .and(systems::is_taken_down.eq(false))
        .and(formats::id.ne_all(taken_down));
    let is_seen_as_member = formats::id.not_like(FAN_ID).and(is_maintained.or(is_read));
    let rows = formats::table
        .inner_join(systems::table)
        .filter(is_listed.or(formats::owner_id.eq(viewer)).or(is_seen_as_member))
        .filter(formats::is_archived.eq(archived));
    Ok(rows.order(formats::id).select((formats::id, formats::system_id)).load(connection)?)
}

/// A system with a bound on its size.
#[derive(QueryableByName)]
pub struct SystemSize {
    #[diesel(sql_type = Text)]
    pub id: String,
    /// Withdrawn and private ones included.
    #[diesel(sql_type = BigInt)]
    pub cards: i64,
}

/// The systems that everyone's list holds.
pub fn public_system_sizes(connection: &mut Connection) -> Result<Vec<SystemSize>> {
    let query = diesel::sql_query(
        "SELECT s.id, (SELECT count(*) FROM card_revisions c WHERE c.system_id = s.id AND c.revision = 1) AS cards
         FROM systems s WHERE s.visibility = 'public' AND NOT s.is_archived AND NOT s.is_deleted ORDER BY s.id",
    );
    Ok(query.load(connection)?)
}
