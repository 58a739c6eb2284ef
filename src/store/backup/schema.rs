//! Finds out which tables and columns are ours.
//!
//! A database may hold others' tables, views and columns too. Ours are whatever our migrations make in an
//! empty in-memory SQLite database, so no list has to be kept up to date.

use anyhow::Context;
use diesel::Connection as _;
use diesel::prelude::*;
use diesel::sql_query;
use diesel::sql_types::Text;

use crate::store::Connection;

pub(super) struct Table {
    pub name: String,
    pub columns: Vec<String>,
    /// The other tables that it refers to.
    parents: Vec<String>,
}

#[derive(QueryableByName)]
struct Name {
    #[diesel(sql_type = Text)]
    name: String,
}

/// The tables that these migrations make, or that all of them make. Each comes after those that it refers to.
pub(super) fn tables(migrations: Option<&[String]>) -> anyhow::Result<Vec<Table>> {
    let empty = &mut Connection::Sqlite(SqliteConnection::establish(":memory:")?);
    empty.apply_migrations(migrations)?;
    let names = "SELECT name FROM sqlite_schema
                 WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '__diesel_*' ORDER BY name";
    let mut unordered = Vec::new();
    for Name { name } in sql_query(names).load(empty)? {
        let mut list = |query| -> QueryResult<Vec<String>> {
            let rows = sql_query(query).bind::<Text, _>(&name).load::<Name>(empty)?;
            Ok(rows.into_iter().map(|row| row.name).collect())
        };
        let columns = list("SELECT name FROM pragma_table_info(?1) ORDER BY cid")?;
        let parents = list(r#"SELECT "table" AS name FROM pragma_foreign_key_list(?1) WHERE "table" <> ?1"#)?;
        unordered.push(Table { name, columns, parents });
    }
    sort_topologically(unordered)
}

fn sort_topologically(mut unordered: Vec<Table>) -> anyhow::Result<Vec<Table>> {
    let mut ordered = Vec::new();
    while !unordered.is_empty() {
        let is_ready = |table: &Table| unordered.iter().all(|other| !table.parents.contains(&other.name));
        let next =
            unordered.iter().position(is_ready).context("the tables refer to each other in a cycle")?;
        ordered.push(unordered.remove(next));
    }
    Ok(ordered)
}
