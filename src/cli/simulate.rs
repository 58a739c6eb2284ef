//! `quarterdeck simulate`: bot games in a built-in system, with no server.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::thread::available_parallelism;

use anyhow::{Context, ensure};
use clap::{Args, value_parser};
use quarterdeck_cards::text::join_prose;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::simulation::{CardImpact, CardRecord, GameLength, Report, Simulation};
use serde::Serialize;

use super::built_in_game::{BuiltInGame, GameArguments, points, progress_bar};
use super::print;
use crate::service::simulations::random_seed;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// A starter deck's id or a deck list's file, once for each seat [default: the format's starter decks]
    #[arg(long = "deck", value_name = "STARTER_ID_OR_FILE")]
    decks: Vec<String>,
    /// One for each seat: random, greedy or search
    #[arg(long, value_delimiter = ',', default_value = "greedy,greedy")]
    bots: Vec<Bot>,
    /// How many games to play
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Measure what each card of the first deck does, by playing each game again with blanks in its place
    #[arg(long)]
    impact: bool,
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
    let Arguments { bots, impact, .. } = arguments;
    let game = BuiltInGame::load(&arguments.game)?;
    let table = game.table(bots.len());
    let needed = game.referee.check_options(&table, &game.options)?.decks_needed;
    ensure!(arguments.decks.len() <= needed, "this game takes {needed} decks, not {}", arguments.decks.len());
    ensure!(needed > 0 || !impact, "--impact measures a deck's cards, and this game has no decks");
    // Seats that were given no deck take the starter decks in turn.
    let starters = game.starters();
    let name = |seat| arguments.decks.get(seat).or(starters.iter().cycle().nth(seat)).cloned();
    let names: Vec<_> =
        (0..needed).map(name).collect::<Option<_>>().context("the format has no starter deck")?;
    let decks: Vec<_> = names.iter().map(|name| Ok(game.deck(name)?.1)).collect::<anyhow::Result<_>>()?;
    let prepared = game.referee.prepare(&table, &game.options, &decks)?;

    let seed = arguments.seed.unwrap_or_else(random_seed);
    let report = play(Simulation { setup: &*prepared, bots, seed, impact: *impact }, arguments)?;
    let output =
        Output { system: game.referee.system(), format: game.format, bots, decks: names, seed, report };
    print(&if arguments.json { serde_json::to_string_pretty(&output)? + "\n" } else { readable(&output)? })
}

fn play(simulation: Simulation, arguments: &Arguments) -> anyhow::Result<Report> {
    let cores = || available_parallelism().map_or(1, NonZeroUsize::get);
    let bar = progress_bar(arguments.games)?;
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
    if let Some(impact) = &report.impact {
        write_impact(&mut out, impact)?;
        return Ok(out);
    }
    if !report.cards.is_empty() {
        writeln!(out, "\nSeat  {:<36}{:<22}Wins when not drawn", "Card", "Wins when drawn")?;
    }
    for CardRecord { seat, card, drawn, not_drawn } in &report.cards {
        let not_drawn = if not_drawn.games == 0 { "always drawn".to_owned() } else { not_drawn.to_string() };
        writeln!(out, "{seat:<6}{:<36}{drawn:<22}{not_drawn}", card.as_str())?;
    }
    Ok(out)
}

fn write_impact(out: &mut String, impact: &[CardImpact]) -> std::fmt::Result {
    writeln!(out, "\n{:<36}Points of win rate that its copies add", "Card")?;
    for CardImpact { card, effect, low, high } in impact {
        writeln!(out, "{:<36}{}", card.as_str(), points(*effect, *low, *high))?;
    }
    let weakest: Vec<_> = CardImpact::weakest(impact).iter().map(|impact| impact.card.to_string()).collect();
    match &weakest[..] {
        [card] => writeln!(out, "\n{card} adds the least."),
        tied if tied.len() == impact.len() => {
            writeln!(out, "\nThese games cannot tell the cards apart. Play more.")
        }
        tied => writeln!(
            out,
            "\n{} add the least, and these games cannot tell them apart.",
            join_prose(tied, "and")
        ),
    }
}
