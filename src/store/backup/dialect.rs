//! Reads and writes a table as JSON, in each database's own SQL. Names in these statements always come
//! from our migrations, never from a backup.

use anyhow::Context;
use diesel::connection::DefaultLoadingMode;
use diesel::pg::PgRowByRowLoadingMode;
use diesel::prelude::*;
use diesel::sql_query;
use diesel::sql_types::Text;

use super::schema::Table;
use crate::store::Connection;

/// One of our tables, as it is in one database and one backup.
pub(super) struct Layout<'a> {
    table: &'a str,
    columns: Vec<Column>,
}

struct Column {
    quoted_name: String,
    /// In lower case.
    sql_type: String,
    /// Where its value is in each of the backup's rows.
    index: usize,
}

#[derive(QueryableByName)]
struct StoredColumn {
    #[diesel(sql_type = Text)]
    name: String,
    #[diesel(sql_type = Text)]
    sql_type: String,
}

#[derive(QueryableByName)]
struct Row {
    #[diesel(sql_type = Text)]
    json: String,
}

/// None, if the database has no such table.
fn stored_columns(connection: &mut Connection, table: &str) -> QueryResult<Vec<StoredColumn>> {
    let query = match connection {
        Connection::Sqlite(_) => "SELECT name, lower(type) AS sql_type FROM pragma_table_info(?)",
        Connection::Postgres(_) => {
            "SELECT attname::text AS name, format_type(atttypid, NULL) AS sql_type FROM pg_attribute
             WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped"
        }
    };
    sql_query(query).bind::<Text, _>(table).load(connection)
}

pub(super) fn has_table(connection: &mut Connection, table: &str) -> QueryResult<bool> {
    Ok(!stored_columns(connection, table)?.is_empty())
}

impl<'a> Layout<'a> {
    /// `in_backup` names the values in each of the backup's rows. Those that are not ours are left out.
    pub(super) fn new(
        connection: &mut Connection,
        table: &'a Table,
        in_backup: &[String],
    ) -> anyhow::Result<Self> {
        let stored = stored_columns(connection, &table.name)?;
        let column = |name: &String| {
            let lacks = |place| format!("{place} lacks the column {}.{name}", table.name);
            let found =
                stored.iter().find(|column| column.name == *name).with_context(|| lacks("the database"))?;
            let index =
                in_backup.iter().position(|other| other == name).with_context(|| lacks("the backup"))?;
            Ok(Column { quoted_name: format!("\"{name}\""), sql_type: found.sql_type.clone(), index })
        };
        Ok(Self {
            table: &table.name,
            columns: table.columns.iter().map(column).collect::<anyhow::Result<_>>()?,
        })
    }

    fn list(&self, expression: impl Fn(&Column) -> String) -> String {
        self.columns.iter().map(expression).collect::<Vec<_>>().join(", ")
    }

    /// Visits each row as a JSON array, holding one in memory at a time.
    pub(super) fn each_row(
        &self,
        connection: &mut Connection,
        mut visit: impl FnMut(&str) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let values =
            self.list(|Column { quoted_name: name, sql_type, .. }| match (&**sql_type, &connection) {
                ("blob", _) => format!("CASE WHEN {name} IS NOT NULL THEN hex({name}) END"),
                ("bytea", _) => format!("encode({name}, 'hex')"),
                ("boolean", Connection::Postgres(_)) => format!("{name}::int"),
                _ => name.clone(),
            });
        let query = |array: &str| {
            sql_query(format!("SELECT CAST({array}({values}) AS text) AS json FROM \"{}\"", self.table))
        };
        let visit = |row: QueryResult<Row>| visit(&row?.json);
        match connection {
            Connection::Sqlite(sqlite) => {
                query("json_array").load_iter::<Row, DefaultLoadingMode>(sqlite)?.try_for_each(visit)
            }
            Connection::Postgres(postgres) => query("json_build_array")
                .load_iter::<Row, PgRowByRowLoadingMode>(postgres)?
                .try_for_each(visit),
        }
    }

    /// Inserts rows, each a JSON array, with one statement.
    pub(super) fn insert(&self, connection: &mut Connection, rows: &[String]) -> anyhow::Result<()> {
        let is_sqlite = matches!(connection, Connection::Sqlite(_));
        let values = self.list(|Column { index, sql_type, .. }| match &**sql_type {
            "blob" => format!("unhex(value ->> {index})"),
            "bytea" => format!("decode(value ->> {index}, 'hex')"),
            _ if is_sqlite => format!("value ->> {index}"),
            _ => format!("(value ->> {index})::{sql_type}"),
        });
        let source = if is_sqlite { "json_each(?)" } else { "jsonb_array_elements($1::jsonb)" };
        let columns = self.list(|column| column.quoted_name.clone());
        sql_query(format!("INSERT INTO \"{}\" ({columns}) SELECT {values} FROM {source}", self.table))
            .bind::<Text, _>(format!("[{}]", rows.join(",")))
            .execute(connection)
            .with_context(|| format!("the rows of {} cannot be restored", self.table))?;
        Ok(())
    }
}
