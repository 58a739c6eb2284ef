//! A running total of what each user has stored, for the storage quota.

use diesel::prelude::*;

use super::{Connection, on_backend};
use crate::error::Result;
use crate::ids::Username;

table! {
    stored_bytes (user_id) {
        user_id -> Text,
        bytes -> BigInt,
    }
}

pub fn of(connection: &mut Connection, user: &Username) -> Result<i64> {
    Ok(stored_bytes::table.find(user).select(stored_bytes::bytes).first(connection).optional()?.unwrap_or(0))
}

/// Adds to a user's total, or takes from it. What is built in has no user, and is not counted.
pub(super) fn add(connection: &mut Connection, user: Option<&Username>, bytes: i64) -> Result<()> {
    let Some(user) = user.filter(|_| bytes != 0) else { return Ok(()) };
    let row = (stored_bytes::user_id.eq(user), stored_bytes::bytes.eq(bytes));
    let insert = diesel::insert_into(stored_bytes::table).values(row);
    let total = stored_bytes::bytes.eq(stored_bytes::bytes + bytes);
    on_backend!(connection => insert.on_conflict(stored_bytes::user_id).do_update().set(total).execute(connection))?;
    Ok(())
}

/// Takes from the total of a user who may have deleted their account, and then has none.
pub(super) fn refund(connection: &mut Connection, user: &Username, bytes: i64) -> Result<()> {
    let total = stored_bytes::bytes.eq(stored_bytes::bytes - bytes);
    diesel::update(stored_bytes::table.find(user)).set(total).execute(connection)?;
    Ok(())
}

/// Removes the total of a user whose account is deleted.
pub fn delete(connection: &mut Connection, user: &Username) -> Result<()> {
    diesel::delete(stored_bytes::table.find(user)).execute(connection)?;
    Ok(())
}
