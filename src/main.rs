//! Quarterdeck: a card database and deck-building service that enforces deck rules and referees games.
//!
//! Imports run one way: `cli` → `api` → `service` → `store`, and each may use the crates `cards`, `files` and `games`.

mod api;
mod auth;
mod built_in;
mod cli;
mod error;
mod ids;
mod pictures;
mod service;
mod settings;
mod store;
mod time;

fn main() -> std::process::ExitCode {
    cli::run()
}
