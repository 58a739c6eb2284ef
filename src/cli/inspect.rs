//! `quarterdeck inspect`: proposes a system from a sheet, with no server.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use quarterdeck_cards::text::join_prose;
use quarterdeck_files::Charset;
use quarterdeck_files::sheet::{self, InspectOptions, Inspection};

use super::{indented, print};

#[derive(Args)]
pub struct Arguments {
    /// A CSV, TSV, XLSX or JSON sheet
    sheet: PathBuf,
    /// The game's name [default: the file's]
    #[arg(long)]
    name: Option<String>,
    /// The workbook's worksheet to read, or `*` for all [default: the first that has a header]
    #[arg(long)]
    worksheet: Option<String>,
    /// The encoding of a sheet that has no byte-order mark, such as windows-1252
    #[arg(long, default_value_t)]
    charset: Charset,
    /// Print all that was found, and not only the system
    #[arg(long)]
    json: bool,
}

/// The system goes to standard output, so that it can be saved as `system.json`. It exits 1 if cells are at fault.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let path = arguments.sheet.display();
    let mut bytes = Vec::new();
    // One byte past the limit is enough to be refused.
    let read = File::open(&arguments.sheet)
        .and_then(|file| file.take(sheet::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {path}"))?;
    let options = InspectOptions {
        name: arguments.name.as_deref().or(arguments.sheet.file_stem().and_then(|stem| stem.to_str())),
        charset: arguments.charset,
        worksheet: arguments.worksheet.as_deref(),
        ..InspectOptions::default()
    };
    let found = sheet::inspect(&bytes, options).with_context(|| path.to_string())?;
    if arguments.json {
        print(&(serde_json::to_string_pretty(&found)? + "\n"))?;
    } else {
        print(&(serde_json::to_string_pretty(&found.system)? + "\n"))?;
        eprintln!("{path}: {} cards{}", found.cards, indented(&notes(&found)));
    }
    Ok(ExitCode::from(u8::from(!found.faults.is_empty())))
}

fn notes(found: &Inspection) -> Vec<String> {
    let left_out = found.columns.iter().filter(|column| column.proposed.is_empty());
    let left_out: Vec<_> = left_out.map(|column| format!("`{}`", column.header)).collect();
    let left_out = (!left_out.is_empty()).then(|| format!("Left out: {}.", join_prose(&left_out, "and")));
    found.faults.iter().chain(&found.warnings).map(ToString::to_string).chain(left_out).collect()
}
