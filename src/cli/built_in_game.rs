//! A built-in game and its decks, for the commands that play bot games with no server.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::{DeckList, Judge, LegalDeck};
use quarterdeck_cards::snapshot::Snapshot;
use quarterdeck_cards::text::join_prose;
use quarterdeck_files::bundle::Bundle;
use quarterdeck_games::engine::TableSpec;
use quarterdeck_games::referee::Referee;
use serde_json::Value;

use super::validate;
use crate::built_in::{self, DEFAULT_SYSTEM};
use crate::time::today;

#[derive(Args)]
pub(super) struct GameArguments {
    /// A built-in system
    #[arg(long, default_value = DEFAULT_SYSTEM)]
    system: String,
    /// A built-in format [default: the system's simplest]
    #[arg(long)]
    format: Option<String>,
    /// The system's options, as in a request for a game
    #[arg(long, value_name = "JSON", value_parser = |json: &str| serde_json::from_str::<Value>(json))]
    options: Option<Value>,
}

pub(super) struct BuiltInGame {
    pub referee: &'static dyn Referee,
    pub format: Option<&'static str>,
    pub options: Value,
    bundle: Bundle,
    snapshot: Snapshot,
}

impl BuiltInGame {
    pub fn load(GameArguments { system, format, options }: &GameArguments) -> anyhow::Result<Self> {
        let bundles = built_in::bundles()?;
        let known: Vec<_> = bundles.iter().map(|bundle| bundle.id.clone()).collect();
        let found = bundles.into_iter().find(|bundle| bundle.id == *system);
        let (bundle, referee) = found.zip(quarterdeck_games::referee(system)).with_context(|| {
            format!("there is no built-in system `{system}`; choose {}", join_prose(&known, "or"))
        })?;
        Ok(Self {
            referee,
            format: choose_format(referee, format.as_deref())?,
            options: options.clone().unwrap_or_default(),
            snapshot: bundle.snapshot(quarterdeck_games::playable(system))?,
            bundle,
        })
    }

    pub fn table(&self, seats: usize) -> TableSpec {
        TableSpec::new(&self.snapshot, seats, self.format)
    }

    pub fn judge(&self) -> anyhow::Result<Judge<'_>> {
        let judge = self.format.and_then(|format| self.snapshot.judge(format, Viewer::Stranger, today()));
        judge.with_context(|| format!("{} has no decks", self.bundle.id))
    }

    /// The ids of the format's starter decks.
    pub fn starters(&self) -> Vec<String> {
        let decks = self.bundle.decks.iter().filter(|(_, starter)| Some(&*starter.format) == self.format);
        decks.map(|(id, _)| id.clone()).collect()
    }

    /// A starter deck or a file, as it is written and as the format admits it.
    pub fn deck(&self, name: &str) -> anyhow::Result<(DeckList, LegalDeck)> {
        let judge = self.judge()?;
        let cards = match self.bundle.decks.get(name) {
            Some(starter) => starter.cards.clone(),
            None => {
                let imported = validate::import(Path::new(name), Default::default(), &judge)
                    .context("the deck is no starter deck")?;
                if let Some(problem) = imported.problems.first() {
                    bail!("{name}, line {}: {}", problem.line, problem.message);
                }
                imported.cards
            }
        };
        let legal = judge.admit(&cards).map_err(|verdict| {
            let violations: Vec<_> =
                verdict.violations.into_iter().map(|violation| violation.message).collect();
            anyhow!("{name} is not legal in {}:\n  {}", judge.format.id, violations.join("\n  "))
        })?;
        Ok((cards, legal))
    }
}

fn choose_format(referee: &dyn Referee, named: Option<&str>) -> anyhow::Result<Option<&'static str>> {
    let system = referee.system();
    let formats = referee.formats();
    let Some(named) = named else { return Ok(formats.first().copied()) };
    ensure!(!formats.is_empty(), "{system} has no formats, since it has no decks");
    let known: Vec<_> = formats.iter().map(ToString::to_string).collect();
    let unknown = || anyhow!("{system} has no format `{named}`; choose {}", join_prose(&known, "or"));
    formats.iter().copied().find(|format| *format == named).map(Some).ok_or_else(unknown)
}

/// The bar goes to standard error, and only if that is a terminal.
pub(super) fn progress_bar(games: u32) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?;
    Ok(ProgressBar::new(games.into()).with_style(style))
}

/// A change in win rate with its interval, in percentage points: `+5.2 (+1.0 to +9.4)`.
pub(super) fn points(effect: f64, low: f64, high: f64) -> String {
    let [effect, low, high] = [effect, low, high].map(|share| share * 100.0);
    format!("{effect:+.1} ({low:+.1} to {high:+.1})")
}
