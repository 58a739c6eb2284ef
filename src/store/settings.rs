//! Values that the service generates and stores, such as its signing secret.

use diesel::prelude::*;

use super::{Connection, on_backend};
use crate::error::Result;

table! {
    settings (name) {
        name -> Text,
        value -> Text,
    }
}

/// The stored value, which is `fresh` only for the first node that asks.
pub fn get_or_insert(connection: &mut Connection, name: &str, fresh: &str) -> Result<String> {
    let insert =
        diesel::insert_into(settings::table).values((settings::name.eq(name), settings::value.eq(fresh)));
    on_backend!(connection => insert.on_conflict_do_nothing().execute(connection))?;
    Ok(settings::table.find(name).select(settings::value).first(connection)?)
}

pub fn set(connection: &mut Connection, name: &str, value: &str) -> Result<()> {
    let insert =
        diesel::insert_into(settings::table).values((settings::name.eq(name), settings::value.eq(value)));
    on_backend!(connection => insert.on_conflict(settings::name).do_update().set(settings::value.eq(value)).execute(connection))?;
    Ok(())
}
