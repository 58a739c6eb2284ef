//! `quarterdeck tune`: searches for swaps that make a deck win more bot games, with no server.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;
use quarterdeck_cards::catalogue::{CardId, Viewer};
use quarterdeck_cards::deck::LegalDeck;
use quarterdeck_cards::text::{fold, join_prose};
use quarterdeck_games::bots::Bot;
use quarterdeck_games::simulation::Difference;
use quarterdeck_games::tuner::{DEFAULT_GAMES, DEFAULT_SWAPS, Settings, Swap, Tuner, TuningResult};
use serde::Serialize;

use super::built_in_game::{BuiltInGame, GameArguments, points, progress_bar};
use super::print;
use crate::service::simulations::random_seed;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// The deck to improve: a starter deck's id or a deck list's file
    #[arg(long, value_name = "STARTER_ID_OR_FILE")]
    deck: String,
    /// An opposing deck; up to 8 [default: the format's starter decks]
    #[arg(long, value_name = "STARTER_ID_OR_FILE")]
    against: Vec<String>,
    /// A card of which no copy may be removed, by its id or its name
    #[arg(long, value_name = "CARD")]
    keep: Vec<String>,
    /// The most copies to replace
    #[arg(long, default_value_t = DEFAULT_SWAPS)]
    swaps: u32,
    /// The most games to play; a quarter of them measure the gain
    #[arg(long, default_value_t = DEFAULT_GAMES)]
    games: u32,
    /// The bot that plays both seats: random, greedy or search
    #[arg(long, default_value = "greedy")]
    bot: Bot,
    /// The same seed gives the same result [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Output<'a> {
    against: &'a [String],
    bot: Bot,
    seed: u64,
    #[serde(flatten)]
    result: &'a TuningResult,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let game = BuiltInGame::load(&arguments.game)?;
    let (deck, legal) = game.deck(&arguments.deck)?;
    let against = if arguments.against.is_empty() { game.starters() } else { arguments.against.clone() };
    let opponents: Vec<_> =
        against.iter().map(|name| Ok(game.deck(name)?.1)).collect::<anyhow::Result<_>>()?;
    let settings = Settings {
        keep: arguments.keep.iter().map(|card| find_in(&legal, card)).collect::<anyhow::Result<_>>()?,
        swaps: arguments.swaps,
        games: arguments.games,
        bot: arguments.bot,
        seed: arguments.seed.unwrap_or_else(random_seed),
    };
    let tuner = Tuner {
        judge: game.judge()?,
        referee: game.referee,
        table: &game.table(2),
        options: &game.options,
        deck: &deck,
        opponents: &opponents,
        settings: &settings,
    };
    let mut progress = tuner.start(Viewer::Stranger)?;
    let bar = progress_bar(settings.games)?;
    let result = loop {
        tuner.step(&mut progress)?;
        bar.set_position(progress.played());
        if let Some(result) = progress.result() {
            break result;
        }
    };
    bar.finish_and_clear();
    let output = Output { against: &against, bot: settings.bot, seed: settings.seed, result };
    print(&if arguments.json { serde_json::to_string_pretty(&output)? + "\n" } else { readable(&output)? })
}

fn find_in(deck: &LegalDeck, wanted: &str) -> anyhow::Result<CardId> {
    let mut cards = deck.entries().iter().map(|entry| &entry.card);
    let found = cards.find(|card| card.id.as_str() == wanted || fold(&card.face.name) == fold(wanted));
    Ok(found.with_context(|| format!("the deck has no card `{wanted}` to keep"))?.id.clone())
}

fn readable(Output { against, bot, seed, result }: &Output) -> Result<String, std::fmt::Error> {
    let TuningResult { swaps, before, after, gain, .. } = result;
    let mut out = String::new();
    writeln!(
        out,
        "{bot} bot games against {}, seed {seed}. Brackets hold 95% intervals.\n",
        join_prose(against, "and")
    )?;
    let Some(Difference { effect, low, high }) = *gain else {
        writeln!(
            out,
            "No swap was found that clearly helps. The deck wins {before} of {} games.",
            before.games
        )?;
        return Ok(out);
    };
    for copies in swaps.chunk_by(PartialEq::eq) {
        let Swap { remove, add } = &copies[0];
        writeln!(out, "Replace {} {remove} with {add}", copies.len())?;
    }
    writeln!(out, "\nIn {} games that the search never saw:", before.games)?;
    writeln!(out, "Before: {before}\nAfter:  {after}\nGain:   {} points", points(effect, low, high))?;
    Ok(out)
}
