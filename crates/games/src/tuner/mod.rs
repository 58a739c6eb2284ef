//! Searches for swaps that make a deck win more bot games.
//!
//! The search is Thompson sampling. A linear model holds a value for one copy of each card. Each trial draws
//! plausible values, builds the best legal deck for them, plays a few games and updates the model. The deck
//! that is best by the final values is then compared with the original, on seeds that the search never used.

mod model;
mod swaps;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use model::LinearModel;
use quarterdeck_cards::catalogue::{CardId, Viewer};
use quarterdeck_cards::deck::{DeckList, Judge, LegalDeck};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
pub use swaps::Swap;
use swaps::SwapSpace;
use utoipa::ToSchema;

use crate::bots::Bot;
use crate::engine::{Chance, Seat, Seeded, SetupError, TableSpec};
use crate::referee::{CorruptData, GameSetup, Referee, decode, encode};
use crate::simulation::{Difference, PairedWins, WinRate};

pub const DEFAULT_SWAPS: u32 = 6;
pub const MAX_SWAPS: u32 = 20;
pub const DEFAULT_GAMES: u32 = 12_000;
pub const MIN_GAMES: u32 = 64;
pub const MAX_GAMES: u32 = 100_000;
pub const MAX_OPPONENTS: usize = 8;
/// The model grows with the square of the cards that it values. Past these, a seeded sample is taken.
const MAX_REMOVABLE: usize = 80;
const MAX_CARDS: usize = 200;
/// The seeds of one step.
const BATCH: u64 = 8;
/// The comparison plays one in this many of the games with each of its two decks.
const COMPARISON_SHARE: u64 = 8;
/// One trial in this many plays the original deck, so that the model can tell a gain from a smaller loss.
const CONTROL_INTERVAL: u64 = 8;
/// The variance of a win or a loss at even odds.
const GAME_VARIANCE: f64 = 0.25;

/// Independent streams under the tuning's seed.
#[derive(Clone, Copy)]
enum Stream {
    Cards,
    Values,
    SearchGames,
    ComparisonGames,
}

/// What the user chooses.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Settings {
    /// No copy of these is removed.
    pub keep: Vec<CardId>,
    /// The most copies to replace.
    pub swaps: u32,
    /// The most games to play, search and comparison together.
    pub games: u32,
    /// It plays both seats.
    pub bot: Bot,
    pub seed: u64,
}

/// A deck to improve, and what it plays against. It sits in seat 0.
pub struct Tuner<'a> {
    pub judge: Judge<'a>,
    pub referee: &'static dyn Referee,
    pub table: &'a TableSpec,
    pub options: &'a Json,
    pub deck: &'a DeckList,
    /// They take turns.
    pub opponents: &'a [LegalDeck],
    pub settings: &'a Settings,
}

/// What a tuning found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TuningResult {
    /// The deck after the swaps.
    pub cards: DeckList,
    /// One for each copy. Empty unless the gain's whole interval is above zero.
    pub swaps: Vec<Swap>,
    /// The original deck, in games that the search never saw.
    pub before: WinRate,
    /// `cards`, on the same seeds.
    pub after: WinRate,
    /// `after` less `before`. Null if there are no swaps.
    #[schema(required)]
    pub gain: Option<Difference>,
}

/// How far a tuning has come. It can be stored between steps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    played: u64,
    stage: Stage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Stage {
    /// The swaps of the first `listed` removable cards are known.
    Listing {
        space: SwapSpace,
        listed: usize,
    },
    /// The model's weights are a value for each card, and then the win rate against each opponent.
    Searching {
        space: SwapSpace,
        model: LinearModel,
    },
    Comparing(Comparison),
    Finished(TuningResult),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Comparison {
    cards: DeckList,
    swaps: Vec<Swap>,
    seeds: u64,
    original_wins: u64,
    /// The tuned deck is the first.
    paired: PairedWins,
}

impl Progress {
    pub fn played(&self) -> u64 {
        self.played
    }

    /// `None` until the tuning has finished.
    pub fn result(&self) -> Option<&TuningResult> {
        if let Stage::Finished(result) = &self.stage { Some(result) } else { None }
    }

    pub fn save(&self) -> Result<Vec<u8>, CorruptData> {
        encode(self)
    }

    pub fn load(saved: &[u8]) -> Result<Self, CorruptData> {
        decode(saved)
    }
}

fn fault(pointer: impl Into<String>, message: impl Into<String>) -> SetupError {
    SetupError { pointer: pointer.into(), message: message.into() }
}

impl Tuner<'_> {
    /// Checks the settings, and chooses the cards to consider. Only those that `viewer` can see are added.
    pub fn start(&self, viewer: Viewer) -> Result<Progress, SetupError> {
        self.check()?;
        let chance: &mut dyn Chance = &mut Seeded::new(self.seed(Stream::Cards, 0));
        let mut cards = self.prepare(self.deck, 0)?.deck_cards(Seat(0));
        cards.retain(|card| !self.settings.keep.contains(card));
        chance.shuffle(&mut cards);
        cards.truncate(MAX_REMOVABLE);
        let removable = cards.len();

        let catalogue = self.judge.catalogue();
        let pool = self.judge.pool();
        let visible = pool.iter().filter(|card| catalogue.is_visible(*card, viewer));
        let mut others: Vec<_> = visible.map(|card| catalogue.card(card).id.clone()).collect();
        others.retain(|card| !cards.contains(card));
        others.sort();
        chance.shuffle(&mut others);
        cards.extend(others.into_iter().take(MAX_CARDS - removable));
        let space = SwapSpace { cards, removable, allowed: Vec::new() };
        Ok(Progress { played: 0, stage: Stage::Listing { space, listed: 0 } })
    }

    fn check(&self) -> Result<(), SetupError> {
        let Settings { keep, swaps, games, .. } = self.settings;
        if self.referee.check_options(self.table, self.options)?.decks_needed != 2 {
            return Err(fault("/options", "A tuning needs a game in which both seats bring a deck."));
        }
        if !(1..=MAX_OPPONENTS).contains(&self.opponents.len()) {
            return Err(fault("/against", format!("A tuning has from 1 to {MAX_OPPONENTS} opposing decks.")));
        }
        if !(1..=MAX_SWAPS).contains(swaps) {
            return Err(fault("/swaps", format!("A tuning makes from 1 to {MAX_SWAPS} swaps.")));
        }
        if !(MIN_GAMES..=MAX_GAMES).contains(games) {
            return Err(fault("/games", format!("A tuning plays from {MIN_GAMES} to {MAX_GAMES} games.")));
        }
        let is_missing = |card: &CardId| self.deck.entries().iter().all(|entry| entry.card != *card);
        match keep.iter().position(is_missing) {
            Some(index) => {
                Err(fault(format!("/keep/{index}"), format!("The deck has no {} to keep.", keep[index])))
            }
            None => Ok(()),
        }
    }

    /// Does a short piece of work, of at most 16 games. The result does not depend on when steps are taken.
    pub fn step(&self, progress: &mut Progress) -> Result<(), SetupError> {
        let Progress { played, stage } = progress;
        let search_games = u64::from(self.settings.games) - 2 * self.comparison_seeds();
        match stage {
            Stage::Listing { space, listed } if *listed < space.removable => {
                space.find_swaps_for(*listed, &self.judge, self.deck);
                *listed += 1;
            }
            Stage::Listing { space, .. } => {
                *stage = Stage::Searching { model: self.prior(space), space: std::mem::take(space) };
            }
            Stage::Searching { space, model }
                if *played + BATCH <= search_games && !space.allowed.is_empty() =>
            {
                self.play_trial(*played / BATCH, space, model)?;
                *played += BATCH;
            }
            Stage::Searching { space, model } => {
                let limit = self.settings.swaps as usize;
                let (cards, swaps) = space.best_deck(model.mean(), limit, &self.judge, self.deck);
                let swaps = swaps.into_iter().map(|swap| space.named(swap)).collect();
                let paired = PairedWins::default();
                *stage = Stage::Comparing(Comparison { cards, swaps, seeds: 0, original_wins: 0, paired });
            }
            Stage::Comparing(comparison) if comparison.seeds < self.comparison_seeds() => {
                self.compare(comparison)?;
                *played += 2 * BATCH;
            }
            Stage::Comparing(comparison) => *stage = Stage::Finished(self.conclude(comparison)),
            Stage::Finished(_) => {}
        }
        Ok(())
    }

    fn comparison_seeds(&self) -> u64 {
        u64::from(self.settings.games) / COMPARISON_SHARE / BATCH * BATCH
    }

    /// One copy matters less in a larger deck.
    fn prior(&self, space: &SwapSpace) -> LinearModel {
        let copies: u32 = self.deck.entries().iter().map(|entry| entry.count.get()).sum();
        let cards = space.cards.iter().map(|_| (0.0, 1.0 / f64::from(copies)));
        let opponents = self.opponents.iter().map(|_| (0.5, 0.3));
        LinearModel::new(&cards.chain(opponents).collect::<Vec<_>>())
    }

    fn play_trial(&self, trial: u64, space: &SwapSpace, model: &mut LinearModel) -> Result<(), SetupError> {
        let opponents = self.opponents.len() as u64;
        let opponent = (trial % opponents) as usize;
        let is_control = (trial / opponents).is_multiple_of(CONTROL_INTERVAL);
        // More swaps than will be made in the end teach the model about more cards in each game.
        let limit = if is_control { 0 } else { 2 * self.settings.swaps as usize };
        let values = model.sample(&mut Seeded::new(self.seed(Stream::Values, trial)));
        let (deck, swaps) = space.best_deck(&values, limit, &self.judge, self.deck);
        let setup = self.prepare(&deck, opponent)?;
        let games = trial * BATCH..(trial + 1) * BATCH;
        let wins = games.filter(|game| self.wins(&*setup, Stream::SearchGames, *game)).count();

        let mut inputs = vec![(space.cards.len() + opponent, 1.0)];
        inputs.extend(swaps.iter().flat_map(|swap| [(swap.add, 1.0), (swap.remove, -1.0)]));
        model.observe(&inputs, wins as f64 / BATCH as f64, GAME_VARIANCE / BATCH as f64);
        Ok(())
    }

    fn compare(&self, comparison: &mut Comparison) -> Result<(), SetupError> {
        let opponent = (comparison.seeds / BATCH) as usize % self.opponents.len();
        let original = self.prepare(self.deck, opponent)?;
        let tuned = self.prepare(&comparison.cards, opponent)?;
        for game in comparison.seeds..comparison.seeds + BATCH {
            let original_won = self.wins(&*original, Stream::ComparisonGames, game);
            comparison.original_wins += u64::from(original_won);
            comparison.paired.record(self.wins(&*tuned, Stream::ComparisonGames, game), original_won);
        }
        comparison.seeds += BATCH;
        Ok(())
    }

    /// Swaps whose gain could be luck are not recommended.
    fn conclude(&self, comparison: &Comparison) -> TuningResult {
        let Comparison { cards, swaps, seeds, original_wins, paired } = comparison.clone();
        let before = WinRate::new(original_wins, seeds);
        let gain = paired.difference(seeds);
        if gain.low <= 0.0 {
            return TuningResult {
                cards: self.deck.clone(),
                swaps: Vec::new(),
                before,
                after: before,
                gain: None,
            };
        }
        let after = WinRate::new(original_wins + paired.only_first - paired.only_second, seeds);
        TuningResult { cards, swaps, before, after, gain: Some(gain) }
    }

    fn prepare(&self, deck: &DeckList, opponent: usize) -> Result<Arc<dyn GameSetup>, SetupError> {
        let illegal = |_| fault("/deck", format!("The deck is not legal in {}.", self.judge.format.id));
        let decks = [self.judge.admit(deck).map_err(illegal)?, self.opponents[opponent].clone()];
        self.referee.prepare(self.table, self.options, &decks)
    }

    fn wins(&self, setup: &dyn GameSetup, stream: Stream, game: u64) -> bool {
        setup.playout(&[self.settings.bot; 2], self.seed(stream, game)).is_won_by(Seat(0))
    }

    fn seed(&self, stream: Stream, number: u64) -> u64 {
        Seeded::stream_seed(Seeded::stream_seed(self.settings.seed, stream as u64), number)
    }
}
