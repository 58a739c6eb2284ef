//! Plays bot games from `seed-data/` and prints who won. Run with `--help` for the flags.

mod seed_data;
mod timing;

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::Arc;

use cpu_time::ProcessTime;
use quarterdeck_games as games;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::referee::{GameSetup, Referee};
use quarterdeck_games::simulation::{Report, Simulation, Tally, WinRate};
use seed_data::SeedData;
use serde_json::Value as Json;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
cargo bench -p quarterdeck-games --bench matchups -- [FLAGS]

  --system ID      default: each playable system
  --format ID      default: the system's first
  --decks A,B      starter decks by seat; default: the format's first ones
  --pairings       play every pair of the format's starter decks instead
  --bots A,B       one for each seat; default: greedy,random
  --options JSON   the game's options
  --games N        for each matchup; default: 100
  --seed N         default: 1
  --swap           play half of the games with bots and decks in reverse seat order
  --threads N      default: 1
  --cards          print each card's win rate when drawn and when not, in the given seat order
  --timing N       play N more games to time each bot's decisions";

struct Flags {
    system: Option<String>,
    format: Option<String>,
    decks: Option<Vec<String>>,
    pairings: bool,
    bots: Vec<Bot>,
    options: Json,
    games: u64,
    seed: u64,
    swap: bool,
    threads: usize,
    cards: bool,
    timing: u64,
}

fn list<T: std::str::FromStr>(text: &str) -> Result<Vec<T>, T::Err> {
    text.split(',').map(str::parse).collect()
}

impl Flags {
    fn parse(mut arguments: pico_args::Arguments) -> Fallible<Self> {
        let flags = Self {
            system: arguments.opt_value_from_str("--system")?,
            format: arguments.opt_value_from_str("--format")?,
            decks: arguments.opt_value_from_fn("--decks", list)?,
            pairings: arguments.contains("--pairings"),
            bots: arguments.opt_value_from_fn("--bots", list)?.unwrap_or(vec![Bot::Greedy, Bot::Random]),
            options: arguments.opt_value_from_str("--options")?.unwrap_or_default(),
            games: arguments.opt_value_from_str("--games")?.unwrap_or(100),
            seed: arguments.opt_value_from_str("--seed")?.unwrap_or(1),
            swap: arguments.contains("--swap"),
            threads: arguments.opt_value_from_str("--threads")?.unwrap_or(1),
            cards: arguments.contains("--cards"),
            timing: arguments.opt_value_from_str("--timing")?.unwrap_or(0),
        };
        match arguments.finish().first() {
            Some(unknown) => Err(format!("unknown argument {unknown:?}\n\n{USAGE}").into()),
            None => Ok(flags),
        }
    }
}

fn main() -> ExitCode {
    let mut arguments = pico_args::Arguments::from_env();
    // Only `cargo bench` passes `--bench`; `cargo test --all-targets` should not play for minutes.
    if !arguments.contains("--bench") || arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    let played = Flags::parse(arguments).and_then(|flags| match &flags.system {
        Some(system) => {
            play_system(games::referee(system).ok_or(format!("{system} is not playable"))?, &flags)
        }
        None => games::referees().try_for_each(|referee| play_system(referee, &flags)),
    });
    played.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play_system(referee: &'static dyn Referee, flags: &Flags) -> Fallible<()> {
    let data = SeedData::load(referee, flags.format.as_deref())?;
    let starters = data.starters();
    let line_ups = match &flags.decks {
        Some(decks) => vec![decks.clone()],
        None if flags.pairings => {
            let later = |place| starters.iter().skip(place + 1);
            let pairs = starters.iter().enumerate().flat_map(|(place, a)| later(place).map(move |b| [a, b]));
            pairs.map(|pair| pair.map(String::clone).to_vec()).collect()
        }
        None => vec![starters.iter().cycle().take(flags.bots.len()).cloned().collect()],
    };
    line_ups.iter().try_for_each(|decks| play_matchup(&data, decks, flags))
}

fn play_matchup(data: &SeedData, decks: &[String], flags: &Flags) -> Fallible<()> {
    let seats = flags.bots.len();
    let run = |setup: &Arc<dyn GameSetup>, bots, games| {
        let simulation = Simulation { setup: &**setup, bots, seed: flags.seed, impact: false };
        simulation.run(games, flags.threads, || ControlFlow::Continue(()))
    };
    let as_given = data.prepare(seats, decks, &flags.options)?;
    let reversed = data.prepare(seats, &decks.iter().rev().cloned().collect::<Vec<_>>(), &flags.options)?;
    let reversed_bots: Vec<_> = flags.bots.iter().rev().copied().collect();
    let halfway = if flags.swap { flags.games.div_ceil(2) } else { flags.games };

    let started = ProcessTime::try_now()?;
    let halves =
        [run(&as_given, &flags.bots, 0..halfway), run(&reversed, &reversed_bots, halfway..flags.games)];
    let seconds = started.try_elapsed()?.as_secs_f64();

    let [given, swapped] = halves.each_ref().map(Tally::report);
    let mut both = Tally::default();
    halves.into_iter().for_each(|half| both.merge(half));
    let whole = both.report();

    println!("{}: {} games{}", data.title(), whole.games, if flags.swap { ", seats swapped" } else { "" });
    for (seat, bot) in flags.bots.iter().enumerate() {
        let wins = WinRate::new(given.wins[seat] + swapped.wins[seats - 1 - seat], whole.games);
        println!("  {:<36} {wins}", format!("{bot} {}", decks.get(seat).map_or("", String::as_str)));
    }
    print_summary(&whole, seconds);
    if flags.timing > 0 {
        timing::print(&as_given, &flags.bots, flags.seed, flags.timing)?;
    }
    for record in given.cards.iter().filter(|_| flags.cards) {
        let seat = record.seat;
        let card = record.card.slug();
        println!("  seat {seat} {card:<29} drawn {:<19} not drawn {}", record.drawn, record.not_drawn);
    }
    Ok(())
}

fn print_summary(report: &Report, cpu_seconds: f64) {
    if let Some(wins) = report.first_player_win_rate {
        println!("  {:<36} {wins}", "first player");
    }
    for (reason, count) in &report.endings {
        println!("  {:<36} {}", format!("ended by {reason}"), WinRate::new(*count, report.games));
    }
    let decisions = report.decisions as f64;
    println!(
        "  {} draws; {:.1} decisions a game; {cpu_seconds:.2} CPU s: {:.2} µs a decision, {:.0} decisions a second",
        report.draws,
        report.length.mean,
        cpu_seconds * 1e6 / decisions,
        decisions / cpu_seconds,
    );
}
