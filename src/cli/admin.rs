//! `quarterdeck admin`.

use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};

use crate::error::{Error, Result};
use crate::ids::{DeckId, GameId, Username};
use crate::service::publishing::{self, Published};
use crate::service::{admin, decks, games};
use crate::settings::DatabaseSettings;
use crate::store::{Database, Tx, integrity};

#[derive(Args)]
#[command(mut_arg("database_url", |argument| argument.global(true)))]
pub struct Arguments {
    #[command(flatten)]
    database: DatabaseSettings,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check that everything stored is whole. Exits 1 if it is not
    Check,
    #[command(flatten)]
    Change(Change),
}

#[derive(Subcommand)]
enum Change {
    /// Make a user an administrator, who may publish under `--publishers admins`
    Promote(User),
    /// Make an administrator an ordinary user
    Demote(User),
    /// Print a new random password for a user, and end all of their sign-ins, tokens and apps
    ResetPassword(User),
    /// Refuse a user's password and tokens
    Suspend(User),
    /// End a suspension
    Reinstate(User),
    /// Make something private, and keep it so
    TakeDown {
        /// What it is
        kind: Shared,
        /// Its id, as in the API
        id: String,
    },
    /// Let the owner of something that was taken down share it again
    Lift {
        /// What it is
        kind: Shared,
        /// Its id, as in the API
        id: String,
    },
}

#[derive(Args)]
struct User {
    #[arg(value_name = "USER", value_parser = |name: &str| Ok::<_, String>(Username(name.to_ascii_lowercase())))]
    name: Username,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shared {
    Deck,
    /// With its cards, sets and formats, and the decks in it
    System,
    /// Named as SYSTEM/SET; with the cards that no other shared set holds, and the decks that hold those
    Set,
    /// With the decks in it
    Format,
    /// It is deleted, for its players too
    Game,
}

pub fn run(Arguments { database, command }: Arguments) -> anyhow::Result<ExitCode> {
    let url = database.database_url.expose();
    let Command::Change(change) = command else { return check(url) };
    let database = Database::open_existing(url)?;
    let report = actix_web::rt::System::new().block_on(database.write(|tx| change.apply(tx)))?;
    super::print(&format!("{report}\n"))
}

fn check(url: &str) -> anyhow::Result<ExitCode> {
    let findings = integrity::check(url, games::check)?;
    if findings.is_empty() {
        return super::print("Everything stored is whole.\n");
    }
    super::print(&(findings.join("\n") + "\n")).map(|_| ExitCode::FAILURE)
}

impl Change {
    /// Does it, and says what was done.
    fn apply(self, tx: &mut Tx) -> Result<String> {
        match self {
            Self::Promote(User { name }) => {
                admin::set_admin(tx, &name, true).map(|()| format!("{name} is an administrator."))
            }
            Self::Demote(User { name }) => {
                admin::set_admin(tx, &name, false).map(|()| format!("{name} is an ordinary user."))
            }
            Self::ResetPassword(User { name }) => {
                admin::reset_password(tx, &name).map(|password| password.expose().to_owned())
            }
            Self::Suspend(User { name }) => {
                admin::set_suspended(tx, &name, true).map(|()| format!("{name} is suspended."))
            }
            Self::Reinstate(User { name }) => {
                admin::set_suspended(tx, &name, false).map(|()| format!("{name} can sign in."))
            }
            Self::TakeDown { kind, id } => {
                moderate(tx, kind, &id, true).map(|()| format!("{id} is taken down."))
            }
            Self::Lift { kind, id } => {
                moderate(tx, kind, &id, false).map(|()| format!("{id} can be shared again."))
            }
        }
    }
}

fn moderate(tx: &mut Tx, kind: Shared, id: &str, is_taken_down: bool) -> Result<()> {
    let published = match kind {
        Shared::Deck => return decks::set_taken_down(tx, &DeckId(id.to_owned()), is_taken_down),
        Shared::Game if is_taken_down => return admin::take_down_game(tx, &GameId(id.to_owned())),
        Shared::Game => {
            return Err(Error::forbidden("Taking a game down deletes it, which cannot be undone."));
        }
        Shared::System => Published::System(id),
        Shared::Set => {
            let (system, id) = id.split_once('/').unwrap_or(("", id));
            Published::Set { system, id }
        }
        Shared::Format => Published::Format(id),
    };
    if is_taken_down {
        publishing::take_down(tx, published)
    } else {
        publishing::lift_take_down(tx, published)
    }
}
