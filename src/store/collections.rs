//! What each user owns of each system.

use std::collections::{BTreeMap, BTreeSet};

use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use quarterdeck_cards::catalogue::CardId;
use serde::{Deserialize, Serialize};

use super::{Connection, from_json, stored_bytes, to_json};
use crate::error::Result;
use crate::ids::Username;

table! {
    collections (user_id, system_id) {
        user_id -> Text,
        system_id -> Text,
        content -> Text,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collection {
    /// The user has enough copies of every card of these sets, but for those in `cards`.
    pub sets: BTreeSet<String>,
    /// How many copies the user has, which may be none.
    pub cards: BTreeMap<CardId, u32>,
}

pub fn find(connection: &mut Connection, user: &Username, system: &str) -> Result<Option<Collection>> {
    let json =
        collections::table.find((user, system)).select(collections::content).first::<String>(connection);
    json.optional()?.as_deref().map(from_json).transpose()
}

/// The systems in which a user has a collection, in order.
pub fn systems_of(connection: &mut Connection, user: &Username) -> Result<Vec<String>> {
    let own = collections::table.filter(collections::user_id.eq(user));
    Ok(own.order(collections::system_id).select(collections::system_id).load(connection)?)
}

/// The caller holds the user's lock.
pub fn put(
    connection: &mut Connection,
    user: &Username,
    system: &str,
    collection: &Collection,
) -> Result<()> {
    delete(connection, user, system)?;
    let json = to_json(collection)?;
    let row =
        (collections::user_id.eq(user), collections::system_id.eq(system), collections::content.eq(&json));
    diesel::insert_into(collections::table).values(row).execute(connection)?;
    stored_bytes::add(connection, Some(user), json.len() as i64)
}

/// False if there was none. The caller holds the user's lock.
pub fn delete(connection: &mut Connection, user: &Username, system: &str) -> Result<bool> {
    let row = collections::table.find((user, system));
    let size = row.select(sql::<BigInt>("CAST(octet_length(content) AS BIGINT)"));
    let Some(bytes) = size.first::<i64>(connection).optional()? else { return Ok(false) };
    diesel::delete(row).execute(connection)?;
    stored_bytes::add(connection, Some(user), -bytes).map(|()| true)
}

/// Deletes one of the collections of a user whose account is deleted. False once there are none.
pub fn delete_one_of(connection: &mut Connection, user: &Username) -> Result<bool> {
    let Some(system) = systems_of(connection, user)?.pop() else { return Ok(false) };
    delete(connection, user, &system)
}
