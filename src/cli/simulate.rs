//! `quarterdeck simulate`: bot games in a built-in system, with no server.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::thread::available_parallelism;

use anyhow::{Context, anyhow, bail, ensure};
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::{Judge, LegalDeck};
use quarterdeck_cards::text::join_prose;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_games as games;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::simulation::{CardRecord, GameLength, Report, Simulation};
use serde::Serialize;
use serde_json::Value;

use super::{print, validate};
use crate::built_in::{self, DEFAULT_SYSTEM};
use crate::service::simulations::random_seed;
use crate::time::today;

#[derive(Args)]
pub struct Arguments {
    /// A built-in system
    #[arg(long, default_value = DEFAULT_SYSTEM)]
    system: String,
    /// A built-in format [default: the system's simplest]
    #[arg(long)]
    format: Option<String>,
    /// A starter deck's id or a deck list's file, once for each seat [default: the format's starter decks]
    #[arg(long = "deck", value_name = "STARTER_ID_OR_FILE")]
    decks: Vec<String>,
    /// One for each seat: random, greedy or search
    #[arg(long, value_delimiter = ',', default_value = "greedy,greedy")]
    bots: Vec<Bot>,
    /// How many games to play
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// The system's options, as in a request for a game
    #[arg(long, value_name = "JSON", value_parser = |json: &str| serde_json::from_str::<Value>(json))]
    options: Option<Value>,
    /// The same seed gives the same result on any number of threads [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many games to play at once [default: the number of cores]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Output<'a> {
    system: &'a str,
    format: Option<&'a str>,
    bots: &'a [Bot],
    decks: Vec<String>,
    seed: u64,
    #[serde(flatten)]
    report: Report,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { system, bots, .. } = arguments;
    let bundles = built_in::bundles()?;
    let found = bundles.iter().find(|bundle| bundle.id == *system).zip(games::referee(system));
    let (bundle, referee) = found.with_context(|| {
        let known: Vec<_> = bundles.iter().map(|bundle| bundle.id.clone()).collect();
        format!("there is no built-in system `{system}`; choose {}", join_prose(&known, "or"))
    })?;
    let format = choose_format(arguments, referee.formats())?;
    let snapshot = bundle.snapshot(quarterdeck_games::playable(&bundle.id))?;
    let table = quarterdeck_games::engine::TableSpec::new(&snapshot, bots.len(), format);
    let options = arguments.options.clone().unwrap_or_default();
    let needed = referee.check_options(&table, &options)?.decks_needed;
    ensure!(arguments.decks.len() <= needed, "this game takes {needed} decks, not {}", arguments.decks.len());
    let judge = format.and_then(|format| snapshot.judge(format, Viewer::Stranger, today()));
    let seat_deck =
        |seat| deck(bundle, judge.as_ref().context("the system has no format")?, &arguments.decks, seat);
    let (names, decks): (_, Vec<_>) = (0..needed).map(seat_deck).collect::<anyhow::Result<_>>()?;
    let prepared = referee.prepare(&table, &options, &decks)?;

    let seed = arguments.seed.unwrap_or_else(random_seed);
    let report = play(Simulation { setup: &*prepared, bots, seed }, arguments)?;
    let output = Output { system, format, bots, decks: names, seed, report };
    print(&if arguments.json { serde_json::to_string_pretty(&output)? + "\n" } else { readable(&output)? })
}

fn choose_format(arguments: &Arguments, formats: &[&'static str]) -> anyhow::Result<Option<&'static str>> {
    let Some(named) = &arguments.format else { return Ok(formats.first().copied()) };
    ensure!(!formats.is_empty(), "{} has no formats, since it has no decks", arguments.system);
    let known: Vec<_> = formats.iter().map(ToString::to_string).collect();
    let unknown =
        || anyhow!("{} has no format `{named}`; choose {}", arguments.system, join_prose(&known, "or"));
    formats.iter().copied().find(|format| format == named).map(Some).ok_or_else(unknown)
}

/// The name and the cards of a seat's deck. Seats that were given none take the starter decks in turn.
fn deck(
    bundle: &Bundle,
    judge: &Judge,
    given: &[String],
    seat: usize,
) -> anyhow::Result<(String, LegalDeck)> {
    let format = &judge.format.id;
    let starters = bundle.decks.iter().filter(|(_, starter)| starter.format == **format).map(|(id, _)| id);
    let name = given.get(seat).or(starters.cycle().nth(seat)).context("the format has no starter deck")?;
    let cards = match bundle.decks.get(name) {
        Some(starter) => starter.cards.clone(),
        None => {
            let imported = validate::import(Path::new(name), Default::default(), judge)
                .context("the deck is no starter deck")?;
            if let Some(problem) = imported.problems.first() {
                bail!("{name}, line {}: {}", problem.line, problem.message);
            }
            imported.cards
        }
    };
    let legal = judge.admit(&cards).map_err(|verdict| {
        let violations: Vec<_> = verdict.violations.into_iter().map(|violation| violation.message).collect();
        anyhow!("{name} is not legal in {format}:\n  {}", violations.join("\n  "))
    })?;
    Ok((name.clone(), legal))
}

/// The bar goes to standard error, and only if that is a terminal.
fn play(simulation: Simulation, arguments: &Arguments) -> anyhow::Result<Report> {
    let cores = || available_parallelism().map_or(1, NonZeroUsize::get);
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?;
    let bar = ProgressBar::new(arguments.games.into()).with_style(style);
    let tally =
        simulation.run(0..arguments.games.into(), arguments.threads.map_or_else(cores, usize::from), || {
            bar.inc(1);
            ControlFlow::Continue(())
        });
    bar.finish_and_clear();
    Ok(tally.report())
}

fn readable(
    Output { system, format, bots, decks, seed, report }: &Output,
) -> Result<String, std::fmt::Error> {
    let mut out = String::new();
    let format = format.map(|format| format!(" ({format})")).unwrap_or_default();
    writeln!(out, "{} games of {system}{format}, seed {seed}. Brackets hold 95% intervals.\n", report.games)?;
    for (seat, (bot, rate)) in bots.iter().zip(&report.win_rates).enumerate() {
        let deck = decks.get(seat).map(|deck| format!(" with {deck}")).unwrap_or_default();
        writeln!(out, "Seat {seat}, {bot}{deck}: {} wins, {rate}", rate.wins)?;
    }
    writeln!(out, "Draws: {}", report.draws)?;
    if let Some(rate) = report.first_player_win_rate {
        writeln!(out, "The first player wins: {rate}")?;
    }
    let GameLength { mean, shortest, longest } = report.length;
    writeln!(out, "Decisions in a game: {mean:.1} on average, from {shortest} to {longest}")?;
    let endings: Vec<_> = report.endings.iter().map(|(reason, games)| format!("{reason} {games}")).collect();
    writeln!(out, "Endings: {}", endings.join(", "))?;
    if !report.cards.is_empty() {
        writeln!(out, "\nSeat  {:<36}{:<22}Wins when not drawn", "Card", "Wins when drawn")?;
    }
    for CardRecord { seat, card, drawn, not_drawn } in &report.cards {
        let not_drawn = if not_drawn.games == 0 { "always drawn".to_owned() } else { not_drawn.to_string() };
        writeln!(out, "{seat:<6}{:<36}{drawn:<22}{not_drawn}", card.as_str())?;
    }
    Ok(out)
}
