//! `quarterdeck validate`: import and verdict, with no server.

use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::Args;
use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::{DeckList, Judge, Verdict};
use quarterdeck_cards::text::join_prose;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_files::{self as files, Charset, Imported, MAX_IMPORT_BYTES, Problem};
use serde::Serialize;

use super::{FAILURE, print};
use crate::built_in;
use crate::time::today;

#[derive(Args)]
pub struct Arguments {
    /// Plain text, CSV, JSON, a Cockatrice deck or a deck code; `-` for standard input
    file: PathBuf,
    /// A built-in format
    #[arg(long, default_value = "ensign")]
    format: String,
    /// The file's encoding, such as windows-1252, if it has no byte-order mark
    #[arg(long, default_value_t)]
    charset: Charset,
    /// Print the verdict, the cards and the problems as JSON
    #[arg(long)]
    json: bool,
}

/// The API's answer to an import, with the verdict's fields at the top as well.
#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    summary: &'a Verdict,
    name: &'a Option<String>,
    cards: &'a DeckList,
    problems: &'a [Problem],
    verdict: &'a Verdict,
}

pub fn run(Arguments { file, format, charset, json }: &Arguments) -> anyhow::Result<ExitCode> {
    let bundles = built_in::bundles()?;
    let formats = |bundle: &Bundle| bundle.formats.iter().map(|(id, _)| id.clone()).collect::<Vec<_>>();
    let unknown = || {
        let known: Vec<_> = bundles.iter().flat_map(formats).collect();
        anyhow!("there is no built-in format `{format}`; choose {}", join_prose(&known, "or"))
    };
    let bundle = bundles.iter().find(|bundle| formats(bundle).contains(format)).ok_or_else(unknown)?;
    let snapshot = bundle.snapshot(quarterdeck_games::playable(&bundle.id))?;
    let judge = snapshot.judge(format, Viewer::Stranger, today()).ok_or_else(unknown)?;
    let imported = import(file, *charset, &judge)?;
    let verdict = judge.verdict(&imported.cards);
    let Imported { name, cards, problems, .. } = &imported;
    print(&match json {
        true => {
            serde_json::to_string_pretty(&Report {
                summary: &verdict,
                name,
                cards,
                problems,
                verdict: &verdict,
            })? + "\n"
        }
        false => readable(&imported, &verdict)?,
    })?;
    Ok(match (problems.is_empty(), verdict.legal) {
        (true, true) => ExitCode::SUCCESS,
        (false, _) if cards.entries().is_empty() => ExitCode::from(FAILURE),
        _ => ExitCode::FAILURE,
    })
}

/// Reads a deck list from a file, or from standard input for `-`.
pub(super) fn import(file: &Path, charset: Charset, judge: &Judge) -> anyhow::Result<Imported> {
    let read = || {
        let source: Box<dyn Read> =
            if file == "-" { Box::new(std::io::stdin()) } else { Box::new(File::open(file)?) };
        let mut bytes = Vec::new();
        source.take(MAX_IMPORT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        anyhow::Ok(files::import(&bytes, charset, judge)?)
    };
    read().with_context(|| format!("cannot read {}", file.display()))
}

fn readable(imported: &Imported, verdict: &Verdict) -> Result<String, std::fmt::Error> {
    let mut out = String::new();
    let cards: u32 = imported.cards.entries().iter().map(|entry| entry.count.get()).sum();
    let (name, ruling) =
        (imported.name.as_deref().unwrap_or("The list"), if verdict.legal { "legal" } else { "not legal" });
    writeln!(out, "{name} ({cards} cards) is {ruling} in {}.", verdict.format)?;
    verdict
        .violations
        .iter()
        .try_for_each(|violation| writeln!(out, "  {}: {}", violation.code, violation.message))?;
    verdict.warnings.iter().try_for_each(|warning| writeln!(out, "  warning: {}", warning.message))?;
    if !verdict.legal && !verdict.legal_in.is_empty() {
        writeln!(out, "It is legal in {}.", join_prose(&verdict.legal_in, "and"))?;
    }
    if !imported.problems.is_empty() {
        writeln!(out, "These lines were not understood, and do not count:")?;
    }
    for Problem { line, text, message, suggestions, .. } in &imported.problems {
        writeln!(out, "  line {line}: {}\n    {message}", text.replace(char::is_control, " "))?;
        if !suggestions.is_empty() {
            writeln!(out, "    Did you mean {}?", join_prose(suggestions, "or"))?;
        }
    }
    Ok(out)
}
