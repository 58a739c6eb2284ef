//! The secrets that sign links to private pictures.

use diesel::prelude::*;

use super::accounts::users;
use super::{Connection, on_backend};
use crate::error::Result;
use crate::ids::Username;
use crate::time::Timestamp;

table! {
    picture_secrets (id) {
        id -> Text,
        user_id -> Text,
        system_id -> Text,
        secret -> Text,
        created_at -> BigInt,
    }
}
use picture_secrets as secrets;

#[derive(Queryable, Insertable)]
#[diesel(table_name = picture_secrets, treat_none_as_default_value = false)]
pub struct PictureSecret {
    pub id: String,
    pub user_id: Username,
    pub system_id: String,
    pub secret: String,
    pub created_at: Timestamp,
}

/// Does nothing if the user already has one for the system.
pub fn insert(connection: &mut Connection, secret: &PictureSecret) -> Result<()> {
    let insert = diesel::insert_into(secrets::table).values(secret);
    on_backend!(connection => insert.on_conflict_do_nothing().execute(connection))?;
    Ok(())
}

pub fn find(connection: &mut Connection, user: &Username, system: &str) -> Result<Option<PictureSecret>> {
    let found = secrets::table.filter(secrets::user_id.eq(user)).filter(secrets::system_id.eq(system));
    Ok(found.first(connection).optional()?)
}

/// A secret whose user is not suspended.
pub fn find_active(connection: &mut Connection, id: &str) -> Result<Option<PictureSecret>> {
    let found: Option<PictureSecret> = secrets::table.find(id).first(connection).optional()?;
    let Some(secret) = found else { return Ok(None) };
    let is_suspended: bool =
        users::table.find(&secret.user_id).select(users::is_suspended).first(connection)?;
    Ok((!is_suspended).then_some(secret))
}

pub fn all_of(connection: &mut Connection, user: &Username) -> Result<Vec<PictureSecret>> {
    Ok(secrets::table.filter(secrets::user_id.eq(user)).order(secrets::system_id).load(connection)?)
}

/// Says whether there was one.
pub fn delete(connection: &mut Connection, user: &Username, system: &str) -> Result<bool> {
    let found = secrets::table.filter(secrets::user_id.eq(user)).filter(secrets::system_id.eq(system));
    Ok(diesel::delete(found).execute(connection)? > 0)
}

pub fn delete_all_of(connection: &mut Connection, user: &Username) -> Result<()> {
    diesel::delete(secrets::table.filter(secrets::user_id.eq(user))).execute(connection)?;
    Ok(())
}
