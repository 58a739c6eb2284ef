//! `quarterdeck validate`: import and verdict, with no server.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Args;
use quarterdeck_cards::catalogue::{Viewer, Visibility};
use quarterdeck_cards::deck::{DeckList, FormatWarning, Judge, Verdict};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_cards::text::join_prose;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_files::{self as files, Charset, Imported, MAX_IMPORT_BYTES, Problem};
use serde::Serialize;

use super::folder::{Folder, entries, system_folders};
use super::{FAILURE, indented, print};
use crate::built_in;
use crate::time::today;

#[derive(Args)]
pub struct Arguments {
    /// A deck list in any form that can be imported, or `-` for standard input. Or a folder as `publish`
    /// takes it, to check its sheets and formats and judge each list in its decks/
    file: PathBuf,
    /// A designer's folder, whose cards and formats judge the list in place of the built-in ones
    #[arg(long)]
    folder: Option<PathBuf>,
    /// The format [default: ensign; with a folder, the one that the list names, or the folder's only one]
    #[arg(long)]
    format: Option<String>,
    /// The encoding of files that have no byte-order mark, such as windows-1252
    #[arg(long, default_value_t)]
    charset: Charset,
    /// Print the verdicts, the cards and the problems as JSON
    #[arg(long)]
    json: bool,
}

const DEFAULT_FORMAT: &str = "ensign";

/// The API's answer to an import, with the verdict's fields at the top as well.
#[derive(Serialize)]
struct DeckReport {
    #[serde(flatten)]
    summary: Verdict,
    name: Option<String>,
    cards: DeckList,
    problems: Vec<Problem>,
    verdict: Verdict,
}

impl DeckReport {
    fn new(Imported { name, cards, problems, .. }: Imported, judge: &Judge) -> Self {
        let verdict = judge.verdict(&cards);
        Self { summary: verdict.clone(), name, cards, problems, verdict }
    }

    fn exit_code(&self) -> u8 {
        match (self.problems.is_empty(), self.verdict.legal) {
            (true, true) => 0,
            (false, _) if self.cards.entries().is_empty() => FAILURE,
            _ => 1,
        }
    }
}

/// A designer's folder whose sheets and formats have no fault.
#[derive(Serialize)]
struct FolderReport {
    system: String,
    cards: usize,
    /// By format id.
    warnings: BTreeMap<String, Vec<FormatWarning>>,
    /// By file name.
    decks: BTreeMap<String, DeckReport>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let code = if arguments.file.is_dir() { check_folders(arguments)? } else { judge_list(arguments)? };
    Ok(ExitCode::from(code))
}

fn judge_list(arguments: &Arguments) -> anyhow::Result<u8> {
    let report = match &arguments.folder {
        Some(folder) => {
            let folders = system_folders(folder)?;
            let [folder] = folders.as_slice() else {
                bail!("{} holds several systems; give the folder of one", folder.display());
            };
            judge_in_folder(&arguments.file, &read_folder(folder, arguments.charset)?, arguments)?
        }
        None => judge_in_built_in(arguments)?,
    };
    print(&if arguments.json { serde_json::to_string_pretty(&report)? + "\n" } else { readable(&report)? })?;
    Ok(report.exit_code())
}

fn judge_in_built_in(Arguments { file, format, charset, .. }: &Arguments) -> anyhow::Result<DeckReport> {
    let format = format.as_deref().unwrap_or(DEFAULT_FORMAT);
    let bundles = built_in::bundles()?;
    let formats = |bundle: &Bundle| bundle.formats.iter().map(|(id, _)| id.clone()).collect::<Vec<_>>();
    let unknown = || {
        let known: Vec<_> = bundles.iter().flat_map(formats).collect();
        let known = join_prose(&known, "or");
        anyhow!("there is no built-in format `{format}`; choose {known}, or give a --folder")
    };
    let bundle = bundles.iter().find(|bundle| formats(bundle).iter().any(|id| id == format));
    let bundle = bundle.ok_or_else(unknown)?;
    let snapshot = bundle.snapshot(quarterdeck_games::playable(&bundle.id))?;
    let judge = snapshot.judge(format, Viewer::Stranger, today()).ok_or_else(unknown)?;
    Ok(DeckReport::new(import(file, *charset, &judge)?, &judge))
}

fn read_folder(path: &Path, charset: Charset) -> anyhow::Result<Snapshot> {
    let Folder { mut bundle, .. } = Folder::read(path, charset)?;
    ensure!(
        bundle.system.is_some(),
        "{} has no system.json. Fan sets need their system's server: use `publish --dry-run`",
        path.display()
    );
    // There are no accounts here, so nothing is hidden.
    bundle.formats.iter_mut().for_each(|(_, spec)| spec.visibility = Visibility::Public);
    Ok(bundle.snapshot(quarterdeck_games::playable(&bundle.id))?)
}

fn judge_in_folder(file: &Path, snapshot: &Snapshot, arguments: &Arguments) -> anyhow::Result<DeckReport> {
    let known: Vec<_> = snapshot.formats().map(|format| format.id.as_str()).collect();
    let first = *known.first().context("the folder has no file in formats/")?;
    let judge = |format: &str| {
        let unknown = || anyhow!("the folder has no format `{format}`; choose {}", join_prose(&known, "or"));
        snapshot.judge(format, Viewer::Stranger, today()).ok_or_else(unknown)
    };
    // A folder's formats all have the same pool, so any of them can read the list.
    let imported = import(file, arguments.charset, &judge(first)?)?;
    let named = imported.format.as_deref().filter(|format| known.contains(format));
    let format = arguments.format.as_deref().or(named).or((known.len() == 1).then_some(first));
    let format = format.with_context(|| {
        format!("{} names no format; give --format {}", file.display(), join_prose(&known, "or"))
    })?;
    let judge = judge(format)?;
    Ok(DeckReport::new(imported, &judge))
}

fn check_folders(arguments: &Arguments) -> anyhow::Result<u8> {
    ensure!(arguments.folder.is_none(), "with --folder, give a deck list and not another folder");
    let folders = system_folders(&arguments.file)?;
    let reports =
        folders.iter().map(|folder| check_folder(folder, arguments)).collect::<anyhow::Result<Vec<_>>>()?;
    print(&match arguments.json {
        true => serde_json::to_string_pretty(&reports)? + "\n",
        false => reports.iter().map(readable_folder).collect::<Result<String, _>>()?,
    })?;
    Ok(reports.iter().flat_map(|report| report.decks.values()).map(DeckReport::exit_code).max().unwrap_or(0))
}

fn check_folder(folder: &Path, arguments: &Arguments) -> anyhow::Result<FolderReport> {
    let snapshot = read_folder(folder, arguments.charset)?;
    let warnings = snapshot
        .formats()
        .map(|format| (format.id.to_string(), snapshot.format_warnings(&format.id, &format.spec)));
    let decks = folder.join("decks");
    let files = if decks.is_dir() { entries(&decks)? } else { Vec::new() };
    let decks = files.into_iter().filter(|(_, file)| file.is_file());
    let decks = decks.map(|(name, file)| Ok((name, judge_in_folder(&file, &snapshot, arguments)?)));
    Ok(FolderReport {
        system: snapshot.catalogue().id().to_string(),
        cards: snapshot.catalogue().cards().count(),
        warnings: warnings.collect(),
        decks: decks.collect::<anyhow::Result<_>>()?,
    })
}

fn readable_folder(report: &FolderReport) -> Result<String, std::fmt::Error> {
    let FolderReport { system, cards, warnings, decks } = report;
    let mut out = format!("{system}: {cards} cards\n");
    for (format, warnings) in warnings {
        writeln!(out, "{system}/formats/{format}.json: no errors{}", indented(warnings))?;
    }
    for (file, deck) in decks {
        write!(out, "{system}/decks/{file}: {}", readable(deck)?)?;
    }
    Ok(out)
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

fn readable(report: &DeckReport) -> Result<String, std::fmt::Error> {
    let verdict = &report.verdict;
    let mut out = String::new();
    let cards: u32 = report.cards.entries().iter().map(|entry| entry.count.get()).sum();
    let name = report.name.as_deref().unwrap_or("The list");
    let ruling = if verdict.legal { "legal" } else { "not legal" };
    writeln!(out, "{name} ({cards} cards) is {ruling} in {}.", verdict.format)?;
    verdict
        .violations
        .iter()
        .try_for_each(|violation| writeln!(out, "  {}: {}", violation.code, violation.message))?;
    verdict.warnings.iter().try_for_each(|warning| writeln!(out, "  warning: {}", warning.message))?;
    if !verdict.legal && !verdict.legal_in.is_empty() {
        writeln!(out, "It is legal in {}.", join_prose(&verdict.legal_in, "and"))?;
    }
    if !report.problems.is_empty() {
        writeln!(out, "These lines were not understood, and do not count:")?;
    }
    for Problem { line, text, message, suggestions, .. } in &report.problems {
        writeln!(out, "  line {line}: {}\n    {message}", text.replace(char::is_control, " "))?;
        if !suggestions.is_empty() {
            writeln!(out, "    Did you mean {}?", join_prose(suggestions, "or"))?;
        }
    }
    Ok(out)
}
