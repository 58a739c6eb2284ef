//! Backups in a form that either database can load: lines of JSON.
//!
//! The first line lists the migrations. Each table follows as a line that names it and its columns, and
//! then a line for each row. The last line counts the rows, so that a file that was cut short shows.
//! Booleans are 0 and 1, and bytes are hexadecimal. Tables are found by asking the database, so a new one
//! cannot be left out.

mod dialect;

use std::io::{BufRead, Write};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use self::dialect::Table;
use super::Connection;
use super::backend::Location;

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

/// Copies the database as it is at one moment, while it is in use. It returns the number of rows.
pub fn write(url: &str, out: &mut impl Write) -> anyhow::Result<u64> {
    let mut connection = Location::parse(url)?.open_existing()?;
    connection.begin_reading()?;
    let tables = dialect::tables(&mut connection)?;
    ensure!(!tables.is_empty(), "the database is empty");
    let start = Marker::Start { quarterdeck_backup: VERSION, migrations: connection.applied_migrations()? };
    writeln!(out, "{}", serde_json::to_string(&start)?)?;
    let mut rows = 0;
    for table in tables {
        let columns = table.columns.iter().map(|column| column.name.clone()).collect();
        writeln!(out, "{}", serde_json::to_string(&Marker::Table { table: table.name.clone(), columns })?)?;
        dialect::each_row(&mut connection, &table, |row| {
            rows += 1;
            Ok(writeln!(out, "{row}")?)
        })?;
    }
    writeln!(out, "{}", serde_json::to_string(&Marker::End { rows })?)?;
    Ok(rows)
}

/// Loads a backup into an empty database, whole or not at all, and then migrates it.
pub fn restore(url: &str, backup: impl BufRead) -> anyhow::Result<u64> {
    let location = Location::parse(url)?;
    let mut lines = backup.lines();
    let start = lines.next().and_then(|line| serde_json::from_str(&line.ok()?).ok());
    let Some(Marker::Start { quarterdeck_backup, migrations }) = start else {
        bail!("this is no Quarterdeck backup")
    };
    ensure!(quarterdeck_backup <= VERSION, "the backup is newer than this binary; run a newer Quarterdeck");

    let mut connection = location.open()?;
    connection.begin_writing()?;
    ensure!(
        dialect::tables(&mut connection)?.is_empty(),
        "the database is not empty; restore into a new one"
    );
    connection.apply_migrations(Some(&migrations))?;
    let rows = load(&mut connection, lines)?;
    connection.apply_migrations(None)?;
    connection.commit()?;
    Ok(rows)
}

fn load(
    connection: &mut Connection,
    lines: impl Iterator<Item = std::io::Result<String>>,
) -> anyhow::Result<u64> {
    let known = dialect::tables(connection)?;
    let (mut table, mut batch, mut loaded, mut expected) = (None::<Table>, String::new(), 0, None);
    for line in lines {
        let line = line.context("the backup is damaged")?;
        let is_row = line.starts_with('[');
        if !batch.is_empty() && (!is_row || batch.len() > BATCH_BYTES) {
            let rows = format!("[{}]", std::mem::take(&mut batch).trim_end_matches(','));
            loaded += dialect::insert(connection, table.as_ref().context("the backup is damaged")?, &rows)?;
        }
        if is_row {
            batch.extend([&line, ","]);
            continue;
        }
        match serde_json::from_str(&line).context("the backup is damaged")? {
            Marker::Table { table: name, columns } => {
                let found = known
                    .iter()
                    .find(|table| table.name == name)
                    .and_then(|table| table.with_columns(&columns));
                table = Some(
                    found
                        .with_context(|| format!("the backup's table {name} does not fit its migrations"))?,
                );
            }
            Marker::End { rows } => expected = Some(rows),
            Marker::Start { .. } => bail!("the backup is damaged"),
        }
    }
    ensure!(expected == Some(loaded), "the backup is incomplete");
    Ok(loaded)
}
