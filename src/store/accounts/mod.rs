//! Users, and the grants by which they are signed in.

pub mod codes;

use diesel::prelude::*;

use super::decks::schema::decks;
use super::{Change, Connection, Tx, on_backend};
use crate::auth::GrantKind;
use crate::error::Result;
use crate::ids::{DeckId, GrantId, Username};
use crate::time::Timestamp;

table! {
    users (id) {
        id -> Text,
        password_hash -> Nullable<Text>,
        is_admin -> Bool,
        is_suspended -> Bool,
        created_at -> BigInt,
    }
}

table! {
    grants (id) {
        id -> Text,
        user_id -> Text,
        kind -> Text,
        name -> Text,
        scopes -> Text,
        created_at -> BigInt,
        expires_at -> Nullable<BigInt>,
    }
}

table! {
    grant_secrets (hash) {
        hash -> Text,
        grant_id -> Text,
        spent_at -> Nullable<BigInt>,
    }
}

joinable!(grants -> users (user_id));
joinable!(grant_secrets -> grants (grant_id));
allow_tables_to_appear_in_same_query!(users, grants, grant_secrets);

#[derive(Clone, Queryable, Insertable)]
#[diesel(table_name = users, treat_none_as_default_value = false)]
pub struct User {
    pub id: Username,
    /// `None` once the account is deleted.
    pub password_hash: Option<String>,
    pub is_admin: bool,
    pub is_suspended: bool,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, Queryable, Insertable)]
#[diesel(table_name = grants, treat_none_as_default_value = false)]
pub struct Grant {
    pub id: GrantId,
    pub user_id: Username,
    /// The name of a [`GrantKind`].
    pub kind: String,
    /// A personal token's name, or an app's origin.
    pub name: String,
    /// Separated by spaces.
    pub scopes: String,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
}

/// False if the name is taken.
pub fn insert_user(connection: &mut Connection, user: &User) -> Result<bool> {
    let inserted = on_backend!(connection => {
        diesel::insert_into(users::table).values(user).on_conflict_do_nothing().execute(connection)
    })?;
    Ok(inserted == 1)
}

/// A user who has not deleted the account.
pub fn user(connection: &mut Connection, id: &Username) -> Result<Option<User>> {
    Ok(users::table.find(id).filter(users::password_hash.is_not_null()).first(connection).optional()?)
}

/// Reads the user, under a lock that serializes changes to the account and its grants.
pub fn lock_user(tx: &mut Tx, id: &Username) -> Result<Option<User>> {
    tx.lock(&format!("account {id}"))?;
    user(tx, id)
}

/// Stores a user who was read by [`lock_user`].
pub fn update_user(tx: &mut Tx, user: &User) -> Result<()> {
    tx.announce(Change::Account(user.id.clone()));
    let row = (
        users::password_hash.eq(&user.password_hash),
        users::is_admin.eq(user.is_admin),
        users::is_suspended.eq(user.is_suspended),
    );
    diesel::update(users::table.find(&user.id)).set(row).execute(&mut **tx)?;
    Ok(())
}

/// Oldest first.
pub fn deck_ids_of(connection: &mut Connection, user: &Username) -> Result<Vec<DeckId>> {
    let owned = decks::table.filter(decks::owner_id.eq(user)).order((decks::created_at, decks::id));
    Ok(owned.select(decks::id).load(connection)?)
}

pub fn insert_grant(connection: &mut Connection, grant: &Grant) -> Result<()> {
    diesel::insert_into(grants::table).values(grant).execute(connection)?;
    Ok(())
}

pub fn grant_with_user(connection: &mut Connection, id: &GrantId) -> Result<Option<(Grant, User)>> {
    Ok(grants::table.find(id).inner_join(users::table).first(connection).optional()?)
}

/// A user's grants of one kind that have not expired, oldest first.
pub fn grants_of(connection: &mut Connection, user: &Username, kind: GrantKind) -> Result<Vec<Grant>> {
    let live = grants::expires_at.is_null().or(grants::expires_at.gt(Timestamp::now()));
    let held = grants::table.filter(grants::user_id.eq(user).and(grants::kind.eq(kind.name()))).filter(live);
    Ok(held.order((grants::created_at, grants::id)).load(connection)?)
}

/// False if it has been revoked.
pub fn extend_grant(connection: &mut Connection, id: &GrantId, until: Timestamp) -> Result<bool> {
    Ok(diesel::update(grants::table.find(id)).set(grants::expires_at.eq(until)).execute(connection)? == 1)
}

pub fn revoke_grant(tx: &mut Tx, user: &Username, id: &GrantId) -> Result<bool> {
    tx.announce(Change::Account(user.clone()));
    Ok(diesel::delete(grants::table.find(id).filter(grants::user_id.eq(user))).execute(&mut **tx)? == 1)
}

/// Revokes a user's grants of one kind, except `kept`.
pub fn revoke_others(tx: &mut Tx, user: &Username, kind: GrantKind, kept: &GrantId) -> Result<()> {
    tx.announce(Change::Account(user.clone()));
    let others = grants::user_id.eq(user).and(grants::kind.eq(kind.name())).and(grants::id.ne(kept));
    diesel::delete(grants::table.filter(others)).execute(&mut **tx)?;
    Ok(())
}

/// Revokes all of a user's sign-ins, tokens, apps and authorization codes.
pub fn revoke_all(tx: &mut Tx, user: &Username) -> Result<()> {
    tx.announce(Change::Account(user.clone()));
    diesel::delete(grants::table.filter(grants::user_id.eq(user))).execute(&mut **tx)?;
    codes::delete_all_of(tx, user)
}

pub fn insert_secret(connection: &mut Connection, hash: &str, grant: &GrantId) -> Result<()> {
    let row = (grant_secrets::hash.eq(hash), grant_secrets::grant_id.eq(grant));
    diesel::insert_into(grant_secrets::table).values(row).execute(connection)?;
    Ok(())
}

/// The grant that a secret belongs to, and when the secret was spent.
pub fn secret(connection: &mut Connection, hash: &str) -> Result<Option<(GrantId, Option<Timestamp>)>> {
    let secret = grant_secrets::table.find(hash).select((grant_secrets::grant_id, grant_secrets::spent_at));
    Ok(secret.first(connection).optional()?)
}

/// False if it had been spent already.
pub fn spend_secret(connection: &mut Connection, hash: &str) -> Result<bool> {
    let unspent = grant_secrets::table.find(hash).filter(grant_secrets::spent_at.is_null());
    Ok(diesel::update(unspent).set(grant_secrets::spent_at.eq(Timestamp::now())).execute(connection)? == 1)
}

/// Deletes expired grants, and secrets and codes that were spent before `spent_before`.
pub fn delete_expired(connection: &mut Connection, spent_before: Timestamp) -> Result<()> {
    diesel::delete(grants::table.filter(grants::expires_at.lt(Timestamp::now()))).execute(connection)?;
    diesel::delete(grant_secrets::table.filter(grant_secrets::spent_at.lt(spent_before)))
        .execute(connection)?;
    codes::delete_expired(connection, spent_before)
}
