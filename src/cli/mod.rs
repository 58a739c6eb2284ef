//! The command line.

mod admin;
mod backup;
mod built_in_game;
mod folder;
mod inspect;
mod publish;
mod serve;
mod simulate;
mod tune;
mod validate;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::api;
use crate::settings::Settings;

/// A card database and deck-building service that enforces deck rules and referees games.
/// With no command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service
    Serve(Box<Settings>),
    /// Judge a deck list, or check a designer's folder, with no server. Exits 0 if legal, 1 if illegal, 2 if unreadable
    Validate(validate::Arguments),
    /// Propose a system.json from a sheet, with no server
    Inspect(inspect::Arguments),
    /// Publish a folder of sheets and formats on a server
    Publish(publish::Arguments),
    /// Write a consistent copy of the database to a file, while it is in use
    Backup(backup::Arguments),
    /// Load a backup into a new database of either kind
    Restore(backup::Arguments),
    /// Play bot games between decks, with no server, and report who wins
    Simulate(Box<simulate::Arguments>),
    /// Search for swaps that make a deck win more bot games, with no server
    Tune(Box<tune::Arguments>),
    /// Manage users and what they have shared; it works while the service runs
    Admin(admin::Arguments),
    /// Print the OpenAPI document
    Openapi,
}

/// Also what clap exits with on a usage error.
const FAILURE: u8 = 2;

pub fn run() -> ExitCode {
    let Cli { command, settings } = Cli::parse();
    let outcome = match command.unwrap_or(Command::Serve(Box::new(settings))) {
        Command::Serve(settings) => serve::run(*settings),
        Command::Validate(arguments) => validate::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Publish(arguments) => publish::run(&arguments),
        Command::Backup(arguments) => backup::take(&arguments),
        Command::Restore(arguments) => backup::restore(&arguments),
        Command::Simulate(arguments) => simulate::run(&arguments),
        Command::Tune(arguments) => tune::run(&arguments),
        Command::Admin(arguments) => admin::run(arguments),
        Command::Openapi => api::document().and_then(|document| print(&document)),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(FAILURE)
    })
}

/// One line each. A sheet's text must not be able to drive the terminal.
fn indented(lines: &[impl ToString]) -> String {
    lines.iter().map(|line| format!("\n  {}", line.to_string().replace(char::is_control, " "))).collect()
}

/// Unlike `print!`, it does not panic when the reader has gone, as under `| head`.
fn print(text: &str) -> anyhow::Result<ExitCode> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}
