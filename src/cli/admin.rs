//! `quarterdeck admin`.

use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};

use crate::error::Result;
use crate::ids::{DeckId, GameId, Username};
use crate::service::publishing::{self, Published};
use crate::service::{admin, games};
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
    /// Take something out of public view
    TakeDown {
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
    /// It becomes private
    Deck,
    /// It is unlisted and archived, so that the decks which use it stay whole
    System,
    /// Named as SYSTEM/SET; it is unlisted and archived
    Set,
    /// It is unlisted and archived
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
            Self::TakeDown { kind, id } => take_down(tx, kind, &id).map(|()| format!("{id} is taken down.")),
        }
    }
}

fn take_down(tx: &mut Tx, kind: Shared, id: &str) -> Result<()> {
    match kind {
        Shared::Deck => admin::take_down_deck(tx, &DeckId(id.to_owned())),
        Shared::System => publishing::take_down(tx, Published::System, id),
        Shared::Set => publishing::take_down(tx, Published::Set, id),
        Shared::Format => publishing::take_down(tx, Published::Format, id),
        Shared::Game => admin::take_down_game(tx, &GameId(id.to_owned())),
    }
}
