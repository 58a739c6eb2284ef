//! Idempotency keys: a request that is sent again takes effect once.

use std::time::Duration;

use diesel::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Connection, Tx, from_json, stored_bytes, to_json};
use crate::error::{Error, Result};
use crate::ids::Username;
use crate::time::Timestamp;

table! {
    idempotency_keys (user_id, name) {
        user_id -> Text,
        name -> Text,
        fingerprint -> Text,
        outcome -> Text,
        created_at -> BigInt,
    }
}
use idempotency_keys as keys;

const LIFETIME: Duration = Duration::from_hours(24);
const DELETED_AT_ONCE: i64 = 100;

/// A key, with a digest of the request that carried it.
#[derive(Debug, Clone)]
pub struct Key {
    pub user: Username,
    pub name: String,
    pub fingerprint: String,
}

/// The stored outcome of the request with this key, if it has been made before.
pub fn earlier<T: DeserializeOwned>(connection: &mut Connection, key: &Key) -> Result<Option<T>> {
    let live =
        keys::table.find((&key.user, &key.name)).filter(keys::created_at.gt(Timestamp::now() - LIFETIME));
    match live.select((keys::fingerprint, keys::outcome)).first::<(String, String)>(connection).optional()? {
        None => Ok(None),
        Some((fingerprint, outcome)) if fingerprint == key.fingerprint => from_json(&outcome).map(Some),
        Some(_) => Err(Error::field(
            "idempotency_key_reused",
            "",
            "This Idempotency-Key was used for another request.",
        )),
    }
}

/// Does `work` unless the key has been used, and stores its outcome in the same transaction.
pub fn once<T: Serialize + DeserializeOwned>(
    tx: &mut Tx,
    key: Option<&Key>,
    work: impl FnOnce(&mut Tx) -> Result<T>,
) -> Result<T> {
    let Some(key) = key else { return work(tx) };
    tx.lock(&format!("idempotency {} {}", key.user, key.name))?;
    if let Some(outcome) = earlier(tx, key)? {
        return Ok(outcome);
    }
    let outcome = work(tx)?;
    save_outcome(tx, key, &to_json(&outcome)?)?;
    Ok(outcome)
}

/// An outcome may be a whole deck, so it counts toward the user's storage until it is deleted.
fn save_outcome(connection: &mut Connection, key: &Key, outcome: &str) -> Result<()> {
    delete_if_expired(connection, &key.user, &key.name)?;
    let row = (
        keys::user_id.eq(&key.user),
        keys::name.eq(&key.name),
        keys::fingerprint.eq(&key.fingerprint),
        keys::outcome.eq(outcome),
        keys::created_at.eq(Timestamp::now()),
    );
    diesel::insert_into(keys::table).values(row).execute(connection)?;
    stored_bytes::add(connection, Some(&key.user), outcome.len() as i64)
}

fn delete_if_expired(connection: &mut Connection, user: &Username, name: &str) -> Result<()> {
    let expired = keys::table.find((user, name)).filter(keys::created_at.le(Timestamp::now() - LIFETIME));
    let outcome: Option<String> =
        diesel::delete(expired).returning(keys::outcome).get_result(connection).optional()?;
    stored_bytes::add(connection, Some(user), -(outcome.unwrap_or_default().len() as i64))
}

/// Deletes a few expired keys. False once there are none.
pub fn delete_some_expired(connection: &mut Connection) -> Result<bool> {
    let expired = keys::table.filter(keys::created_at.le(Timestamp::now() - LIFETIME));
    let oldest = expired.order(keys::created_at).limit(DELETED_AT_ONCE).select((keys::user_id, keys::name));
    let found: Vec<(Username, String)> = oldest.load(connection)?;
    for (user, name) in &found {
        delete_if_expired(connection, user, name)?;
    }
    Ok(!found.is_empty())
}

/// Deletes a few of a deleted user's keys. False once there are none.
pub fn delete_some_of(connection: &mut Connection, user: &Username) -> Result<bool> {
    let own = keys::table.filter(keys::user_id.eq(user));
    let names: Vec<String> = own.limit(DELETED_AT_ONCE).select(keys::name).load(connection)?;
    Ok(diesel::delete(own.filter(keys::name.eq_any(names))).execute(connection)? > 0)
}
