//! `quarterdeck backup` and `quarterdeck restore`.

mod pending_file;

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Args;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use self::pending_file::PendingFile;
use super::print;
use crate::settings::DatabaseSettings;
use crate::store::backup;

#[derive(Args)]
pub struct Arguments {
    /// The backup file
    file: PathBuf,
    #[command(flatten)]
    database: DatabaseSettings,
}

pub fn take(Arguments { file, database }: &Arguments) -> anyhow::Result<ExitCode> {
    ensure!(!file.exists(), "{} exists already", file.display());
    let cannot_write = || format!("cannot write {}", file.display());
    let pending = PendingFile::create(file).with_context(cannot_write)?;
    let mut out = BufWriter::new(GzEncoder::new(&pending.file, Compression::default()));
    let rows = backup::write(database.database_url.expose(), &mut out)?;
    out.into_inner()
        .map_err(|error| error.into_error())
        .and_then(GzEncoder::finish)
        .with_context(cannot_write)?;
    pending.persist().with_context(cannot_write)?;
    print(&format!("Backed up {rows} rows to {}.\n", file.display()))
}

pub fn restore(Arguments { file, database }: &Arguments) -> anyhow::Result<ExitCode> {
    let source = File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let restored = backup::restore(database.database_url.expose(), BufReader::new(GzDecoder::new(source)))?;
    if !restored.skipped.is_empty() {
        eprintln!("Left out, because they are not Quarterdeck's: {}.", restored.skipped.join(", "));
    }
    print(&format!("Restored {} rows.\n", restored.rows))
}
