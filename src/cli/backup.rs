//! `quarterdeck backup` and `quarterdeck restore`.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Args;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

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
    // Only its owner can read a temporary file, and it takes the backup's name only once it is whole.
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let partial =
        NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let mut out = BufWriter::new(GzEncoder::new(partial.as_file(), Compression::default()));
    let rows = backup::write(database.database_url.expose(), &mut out)?;
    out.into_inner().map_err(|error| error.into_error())?.finish()?.sync_all()?;
    partial.persist_noclobber(file)?;
    print(&format!("Backed up {rows} rows to {}.\n", file.display()))
}

pub fn restore(Arguments { file, database }: &Arguments) -> anyhow::Result<ExitCode> {
    let source = File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let rows = backup::restore(database.database_url.expose(), BufReader::new(GzDecoder::new(source)))?;
    print(&format!("Restored {rows} rows.\n"))
}
