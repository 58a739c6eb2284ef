//! Reads and writes any table as JSON, in each database's own SQL. Names in these statements always come
//! from the database's catalogue, never from a backup.

use anyhow::Context;
use diesel::connection::DefaultLoadingMode;
use diesel::pg::PgRowByRowLoadingMode;
use diesel::prelude::*;
use diesel::sql_query;
use diesel::sql_types::Text;

use crate::store::Connection;

#[derive(Debug, Clone)]
pub(super) struct Table {
    pub name: String,
    pub columns: Vec<Column>,
}

#[derive(Debug, Clone, QueryableByName)]
pub(super) struct Column {
    #[diesel(sql_type = Text)]
    owner: String,
    #[diesel(sql_type = Text)]
    pub name: String,
    /// The SQL type, in lower case.
    #[diesel(sql_type = Text)]
    kind: String,
}

#[derive(QueryableByName)]
struct Reference {
    #[diesel(sql_type = Text)]
    child: String,
    #[diesel(sql_type = Text)]
    parent: String,
}

#[derive(QueryableByName)]
struct Row {
    #[diesel(sql_type = Text)]
    json: String,
}

impl Table {
    /// The same table, with these of its columns in this order.
    pub(super) fn with_columns(&self, names: &[String]) -> Option<Self> {
        let columns =
            names.iter().map(|name| self.columns.iter().find(|column| column.name == *name).cloned());
        Some(Self { name: self.name.clone(), columns: columns.collect::<Option<_>>()? })
    }

    fn list(&self, expression: impl Fn(usize, &str, &str) -> String) -> String {
        let columns = self.columns.iter().enumerate();
        columns
            .map(|(index, column)| expression(index, &format!("\"{}\"", column.name), &column.kind))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The service's tables, each after those that it refers to.
pub(super) fn tables(connection: &mut Connection) -> anyhow::Result<Vec<Table>> {
    let (columns, references) = match connection {
        Connection::Sqlite(_) => (
            "SELECT t.name AS owner, c.name AS name, lower(c.type) AS kind FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid",
            "SELECT t.name AS child, r.\"table\" AS parent FROM sqlite_schema t, pragma_foreign_key_list(t.name) r",
        ),
        Connection::Postgres(_) => (
            "SELECT table_name::text AS owner, column_name::text AS name, data_type::text AS kind
             FROM information_schema.columns WHERE table_schema = current_schema() ORDER BY table_name, ordinal_position",
            "SELECT conrelid::regclass::text AS child, confrelid::regclass::text AS parent FROM pg_constraint WHERE contype = 'f'",
        ),
    };
    let references: Vec<Reference> = sql_query(references).load(connection)?;
    let columns: Vec<Column> = sql_query(columns).load(connection)?;
    let tables = columns.chunk_by(|left, right| left.owner == right.owner);
    let tables = tables.map(|columns| Table { name: columns[0].owner.clone(), columns: columns.to_vec() });
    let mut waiting: Vec<_> = tables.filter(|table| !table.name.starts_with("__diesel")).collect();
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let waits = |table: &Table| {
            let mut parents = references.iter().filter(|reference| reference.child == table.name);
            parents.any(|reference| waiting.iter().any(|other| other.name == reference.parent))
        };
        let free = waiting
            .iter()
            .position(|table| !waits(table))
            .context("the tables refer to each other in a cycle")?;
        ordered.push(waiting.remove(free));
    }
    Ok(ordered)
}

/// Visits each row as a JSON array, holding one in memory at a time.
pub(super) fn each_row(
    connection: &mut Connection,
    table: &Table,
    mut visit: impl FnMut(&str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let values = table.list(|_, column, kind| match (kind, &connection) {
        ("blob", _) => format!("CASE WHEN {column} IS NOT NULL THEN hex({column}) END"),
        ("bytea", _) => format!("encode({column}, 'hex')"),
        ("boolean", Connection::Postgres(_)) => format!("{column}::int"),
        _ => column.to_owned(),
    });
    let query = |array: &str| {
        sql_query(format!("SELECT CAST({array}({values}) AS text) AS json FROM \"{}\"", table.name))
    };
    let visit = |row: QueryResult<Row>| visit(&row?.json);
    match connection {
        Connection::Sqlite(sqlite) => {
            query("json_array").load_iter::<Row, DefaultLoadingMode>(sqlite)?.try_for_each(visit)
        }
        Connection::Postgres(postgres) => {
            query("json_build_array").load_iter::<Row, PgRowByRowLoadingMode>(postgres)?.try_for_each(visit)
        }
    }
}

/// Inserts a JSON array of rows, and returns how many there were.
pub(super) fn insert(connection: &mut Connection, table: &Table, rows: &str) -> anyhow::Result<u64> {
    let is_sqlite = matches!(connection, Connection::Sqlite(_));
    let values = table.list(|index, _, kind| match kind {
        "blob" => format!("unhex(value ->> {index})"),
        "bytea" => format!("decode(value ->> {index}, 'hex')"),
        _ if is_sqlite => format!("value ->> {index}"),
        _ => format!("(value ->> {index})::{kind}"),
    });
    let source = if is_sqlite { "json_each(?)" } else { "jsonb_array_elements($1::jsonb)" };
    let columns = table.list(|_, column, _| column.to_owned());
    let insert =
        sql_query(format!("INSERT INTO \"{}\" ({columns}) SELECT {values} FROM {source}", table.name));
    let inserted = insert.bind::<Text, _>(rows).execute(connection);
    Ok(inserted.with_context(|| format!("the rows of {} cannot be restored", table.name))? as u64)
}
