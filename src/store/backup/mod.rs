//! Backups in a form that either database can load: lines of JSON.
//!
//! The first line lists the migrations. Each table follows as a line that names it and its columns, and
//! then a line for each row. The last line counts the rows, so that a file that was cut short shows.
//! Booleans are 0 and 1, and bytes are hexadecimal.

mod dialect;
mod schema;

use std::io::{BufRead, Write};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use self::dialect::Layout;
use super::Connection;
use super::backend::Location;

const MIGRATIONS_TABLE: &str = "__diesel_schema_migrations";
const DAMAGED: &str = "the backup is damaged";
const VERSION: u32 = 1;
/// About how many bytes of rows one statement restores.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Marker {
    Start { quarterdeck_backup: u32, migrations: Vec<String> },
    Table { table: String, columns: Vec<String> },
    End { rows: u64 },
}

#[derive(Default)]
pub struct Restored {
    pub rows: u64,
    /// Tables, views and columns that are not ours. Release 0.1 copied them into its backups.
    pub skipped: Vec<String>,
}

/// Copies a snapshot of our tables, while the database is in use. It returns the number of rows.
pub fn write(url: &str, out: &mut impl Write) -> anyhow::Result<u64> {
    let connection = &mut Location::parse(url)?.open_existing()?;
    connection.begin_reading()?;
    ensure!(dialect::has_table(connection, MIGRATIONS_TABLE)?, "the database holds nothing of Quarterdeck's");
    let migrations = connection.applied_migrations()?;
    let tables = schema::tables(Some(&migrations))?;
    writeln!(out, "{}", serde_json::to_string(&Marker::Start { quarterdeck_backup: VERSION, migrations })?)?;
    let mut rows = 0;
    for table in tables {
        let marker = Marker::Table { table: table.name.clone(), columns: table.columns.clone() };
        writeln!(out, "{}", serde_json::to_string(&marker)?)?;
        Layout::new(connection, &table, &table.columns)?.each_row(connection, |row| {
            rows += 1;
            Ok(writeln!(out, "{row}")?)
        })?;
    }
    writeln!(out, "{}", serde_json::to_string(&Marker::End { rows })?)?;
    Ok(rows)
}

/// Loads a backup, whole or not at all, into a database that has none of our tables. Then it migrates it.
pub fn restore(url: &str, backup: impl BufRead) -> anyhow::Result<Restored> {
    let location = Location::parse(url)?;
    // By value and not by line, since a skipped table's JSON column may hold line breaks.
    let mut values = serde_json::Deserializer::from_reader(backup).into_iter::<Box<RawValue>>();
    let start = values.next().and_then(|value| serde_json::from_str(value.ok()?.get()).ok());
    let Some(Marker::Start { quarterdeck_backup, migrations }) = start else {
        bail!("this is no Quarterdeck backup")
    };
    ensure!(quarterdeck_backup <= VERSION, "the backup is newer than this binary; run a newer Quarterdeck");
    let tables = schema::tables(Some(&migrations))?;

    let connection = &mut location.open()?;
    connection.require_utf8()?;
    connection.begin_writing()?;
    for schema::Table { name, .. } in schema::tables(None)? {
        let is_taken = dialect::has_table(connection, &name)?;
        ensure!(!is_taken, "the database is not empty (it has the table {name}); restore into a new one");
    }
    connection.apply_migrations(Some(&migrations))?;
    let restored = load(connection, &tables, values)?;
    connection.apply_migrations(None)?;
    connection.commit()?;
    Ok(restored)
}

fn load(
    connection: &mut Connection,
    tables: &[schema::Table],
    values: impl Iterator<Item = serde_json::Result<Box<RawValue>>>,
) -> anyhow::Result<Restored> {
    let mut restored = Restored::default();
    let mut rows_read = 0;
    let mut is_complete = false;
    // `None` within a table that is skipped.
    let mut batch: Option<Batch> = None;
    for value in values {
        let value = value.context(DAMAGED)?;
        ensure!(!is_complete, DAMAGED);
        if value.get().starts_with('[') {
            rows_read += 1;
            if let Some(batch) = &mut batch {
                batch.push(connection, value.get())?;
                restored.rows += 1;
            }
            continue;
        }
        if let Some(mut finished) = batch.take() {
            finished.flush(connection)?;
        }
        match serde_json::from_str(value.get()).context(DAMAGED)? {
            Marker::Table { table: name, columns } => match tables.iter().find(|table| table.name == name) {
                Some(table) => {
                    let foreign = columns.iter().filter(|column| !table.columns.contains(column));
                    restored.skipped.extend(foreign.map(|column| format!("{name}.{column}")));
                    batch = Some(Batch {
                        layout: Layout::new(connection, table, &columns)?,
                        rows: Vec::new(),
                        bytes: 0,
                    });
                }
                None => restored.skipped.push(name),
            },
            Marker::End { rows } => is_complete = rows == rows_read,
            Marker::Start { .. } => bail!(DAMAGED),
        }
    }
    ensure!(is_complete, "the backup is incomplete");
    Ok(restored)
}

/// Rows of one table that wait to be inserted together.
struct Batch<'a> {
    layout: Layout<'a>,
    rows: Vec<String>,
    bytes: usize,
}

impl Batch<'_> {
    fn push(&mut self, connection: &mut Connection, row: &str) -> anyhow::Result<()> {
        self.rows.push(row.to_owned());
        self.bytes += row.len();
        if self.bytes > BATCH_BYTES { self.flush(connection) } else { Ok(()) }
    }

    fn flush(&mut self, connection: &mut Connection) -> anyhow::Result<()> {
        self.bytes = 0;
        self.layout.insert(connection, &std::mem::take(&mut self.rows))
    }
}
