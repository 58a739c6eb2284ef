//! OAuth's authorization codes.

use diesel::prelude::*;

use crate::error::Result;
use crate::ids::{GrantId, Username};
use crate::store::Connection;
use crate::time::Timestamp;

table! {
    authorization_codes (hash) {
        hash -> Text,
        user_id -> Text,
        client_id -> Text,
        redirect_uri -> Text,
        challenge -> Text,
        scopes -> Text,
        expires_at -> BigInt,
        grant_id -> Nullable<Text>,
    }
}
use authorization_codes as codes;

#[derive(Queryable, Insertable)]
#[diesel(table_name = authorization_codes, treat_none_as_default_value = false)]
pub struct Code {
    pub hash: String,
    pub user_id: Username,
    pub client_id: String,
    /// As the app wrote it.
    pub redirect_uri: String,
    pub challenge: String,
    pub scopes: String,
    pub expires_at: Timestamp,
    /// The grant that it was redeemed for, which may since have ended.
    pub grant_id: Option<GrantId>,
}

pub fn insert(connection: &mut Connection, code: &Code) -> Result<()> {
    diesel::insert_into(codes::table).values(code).execute(connection)?;
    Ok(())
}

pub fn find(connection: &mut Connection, hash: &str) -> Result<Option<Code>> {
    Ok(codes::table.find(hash).first(connection).optional()?)
}

pub fn redeem(connection: &mut Connection, hash: &str, grant: &GrantId) -> Result<()> {
    diesel::update(codes::table.find(hash)).set(codes::grant_id.eq(grant)).execute(connection)?;
    Ok(())
}

pub fn delete_all_of(connection: &mut Connection, user: &Username) -> Result<()> {
    diesel::delete(codes::table.filter(codes::user_id.eq(user))).execute(connection)?;
    Ok(())
}

pub(super) fn delete_expired(connection: &mut Connection, before: Timestamp) -> Result<()> {
    diesel::delete(codes::table.filter(codes::expires_at.lt(before))).execute(connection)?;
    Ok(())
}
