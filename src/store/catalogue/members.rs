//! A system's members, and handing a system to a new owner.

use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use quarterdeck_cards::catalogue::{Role, Visibility};

use super::SystemRow;
use super::schema::{format_revisions, formats, sets, system_members, systems};
use crate::error::Result;
use crate::ids::Username;
use crate::store::{Connection, from_name, on_backend, stored_bytes};
use crate::time::Timestamp;

/// A `LIKE` pattern for the ids of fans' sets and formats.
pub(super) const FAN_ID: &str = "%~%";

#[derive(Debug, Clone)]
pub struct Member {
    pub system: String,
    pub user: Username,
    pub role: Role,
    pub is_offered_ownership: bool,
}

/// A change to who owns a system or works on it.
#[derive(Debug, Clone)]
pub enum TeamChange {
    Put(Username, Role),
    Remove(Username),
    /// These maintainers, and no others, may take the system over.
    Offer(Vec<Username>),
    /// The former owner stays as a maintainer, unless their account is deleted.
    HandOver {
        to: Username,
        keeps_former: bool,
    },
}

type Backend = <Connection as diesel::Connection>::Backend;

fn current(
    connection: &mut Connection,
    rows: system_members::BoxedQuery<'_, Backend>,
) -> Result<Vec<Member>> {
    use system_members::{is_offered_ownership, left_at, role, system_id, user_id};
    let rows = rows.filter(left_at.is_null()).order((system_id, user_id));
    let rows = rows.select((system_id, user_id, role, is_offered_ownership));
    let member = |(system, user, name, is_offered): (String, Username, String, bool)| {
        Ok(Member { system, user, role: from_name(&name)?, is_offered_ownership: is_offered })
    };
    rows.load(connection)?.into_iter().map(member).collect()
}

/// By username. The owner is not among them.
pub fn of_system(connection: &mut Connection, system: &str) -> Result<Vec<Member>> {
    current(connection, system_members::table.filter(system_members::system_id.eq(system)).into_boxed())
}

/// By system.
pub fn of_user(connection: &mut Connection, user: &Username) -> Result<Vec<Member>> {
    current(connection, system_members::table.filter(system_members::user_id.eq(user)).into_boxed())
}

/// When a system was hidden, if it is private.
pub fn hidden_at(connection: &mut Connection, system: &str) -> Result<Option<Timestamp>> {
    let hidden = systems::table.find(system).filter(systems::visibility.eq(Visibility::Private.as_str()));
    Ok(hidden.select(systems::hidden_at).first(connection).optional()?.flatten())
}

/// When a former member left a system.
pub fn left_at(connection: &mut Connection, system: &str, user: &str) -> Result<Option<Timestamp>> {
    let member = system_members::table.find((system, user));
    Ok(member.select(system_members::left_at).first(connection).optional()?.flatten())
}

/// Forgets a deleted user, who has left every system already.
pub fn delete_all_of(connection: &mut Connection, user: &Username) -> Result<()> {
    diesel::delete(system_members::table.filter(system_members::user_id.eq(user))).execute(connection)?;
    Ok(())
}

/// What the owner's layer adds to its owner's storage.
pub fn owned_bytes(connection: &mut Connection, system: &str) -> Result<i64> {
    let of_cards: i64 = systems::table.find(system).select(systems::stored_bytes).first(connection)?;
    let of_formats: i64 = format_revisions::table
        .inner_join(formats::table)
        .filter(formats::system_id.eq(system).and(formats::id.not_like(FAN_ID)))
        .select(sql::<BigInt>("coalesce(sum(octet_length(definition)), 0)"))
        .first(connection)?;
    Ok(of_cards + of_formats)
}

impl TeamChange {
    /// The caller raises the system's version, so that every node sees the change.
    pub(super) fn write(&self, connection: &mut Connection, row: &SystemRow) -> Result<()> {
        let system = row.id.as_str();
        match self {
            Self::Put(user, role) => put(connection, system, user, *role),
            Self::Remove(user) => {
                let leaving = (
                    system_members::left_at.eq(Timestamp::now()),
                    system_members::is_offered_ownership.eq(false),
                );
                diesel::update(system_members::table.find((system, user)))
                    .set(leaving)
                    .execute(connection)?;
                Ok(())
            }
            Self::Offer(users) => offer(connection, system, users),
            Self::HandOver { to, keeps_former } => {
                hand_over(connection, row, to)?;
                let former = row.owner_id.as_ref().filter(|_| *keeps_former);
                former.map_or(Ok(()), |former| put(connection, system, former, Role::Maintainer))
            }
        }
    }
}

fn put(connection: &mut Connection, system: &str, user: &Username, role: Role) -> Result<()> {
    let key = (system_members::system_id, system_members::user_id);
    let standing = (
        system_members::role.eq(role.as_str()),
        system_members::is_offered_ownership.eq(false),
        system_members::left_at.eq(None::<Timestamp>),
    );
    let insert =
        diesel::insert_into(system_members::table).values((key.0.eq(system), key.1.eq(user), standing));
    on_backend!(connection => insert.on_conflict(key).do_update().set(standing).execute(connection))?;
    Ok(())
}

fn offer(connection: &mut Connection, system: &str, users: &[Username]) -> Result<()> {
    let all = system_members::table.filter(system_members::system_id.eq(system));
    diesel::update(all).set(system_members::is_offered_ownership.eq(false)).execute(connection)?;
    diesel::update(all.filter(system_members::user_id.eq_any(users)))
        .set(system_members::is_offered_ownership.eq(true))
        .execute(connection)?;
    Ok(())
}

fn hand_over(connection: &mut Connection, row: &SystemRow, to: &Username) -> Result<()> {
    let system = row.id.as_str();
    offer(connection, system, &[])?;
    diesel::delete(system_members::table.find((system, to))).execute(connection)?;
    diesel::update(systems::table.find(system)).set(systems::owner_id.eq(to)).execute(connection)?;
    let sets = sets::table.filter(sets::system_id.eq(system).and(sets::id.not_like(FAN_ID)));
    diesel::update(sets).set(sets::owner_id.eq(to)).execute(connection)?;
    let formats = formats::table.filter(formats::system_id.eq(system).and(formats::id.not_like(FAN_ID)));
    diesel::update(formats).set(formats::owner_id.eq(to)).execute(connection)?;
    let bytes = owned_bytes(connection, system)?;
    stored_bytes::add(connection, row.owner_id.as_ref(), -bytes)?;
    stored_bytes::add(connection, Some(to), bytes)
}
