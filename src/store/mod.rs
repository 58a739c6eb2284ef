//! The database: tables, rows and queries, each written once for SQLite and PostgreSQL.

pub mod accounts;
mod backend;
pub mod backup;
pub mod catalogue;
mod changes;
pub mod collections;
mod database;
pub mod decks;
mod failure;
pub mod games;
pub mod idempotency;
pub mod integrity;
pub mod jobs;
pub mod picture_secrets;
mod pool;
pub mod reports;
pub mod settings;
pub mod simulations;
pub mod stored_bytes;
pub mod tunings;
pub mod uptime;
mod writer;

pub use backend::Connection;
use backend::on_backend;
pub use changes::{Change, GameNews};
pub use database::{Database, Load, Tx};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// Rows in one statement. PostgreSQL takes at most 65,535 parameters, and SQLite 32,766.
const BATCH: usize = 1000;

pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}

pub fn from_json<T: DeserializeOwned>(stored: &str) -> Result<T> {
    serde_json::from_str(stored)
        .map_err(|error| Error::internal(format!("stored JSON is unreadable: {error}")))
}

/// Reads an enum that is stored as its name.
pub fn from_name<T: DeserializeOwned>(stored: &str) -> Result<T> {
    serde_json::from_value(stored.into()).map_err(Error::internal)
}
