//! Many bot games, counted. A game's number and the seed fix how it goes, and counts add up in any
//! order, so neither threads nor batches change a result.

mod impact;
mod report;
mod tally;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};
use std::panic::resume_unwind;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

pub(crate) use impact::PairedWins;
pub use impact::{CardImpact, Difference};
pub use report::{CardRecord, GameLength, Report, WinRate};
pub use tally::Tally;

use crate::bots::Bot;
use crate::engine::{Seat, Seeded};
use crate::referee::GameSetup;
use quarterdeck_cards::catalogue::CardId;

/// A numbered series of bot games with one setup.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use quarterdeck_games::bots::Bot;
/// use quarterdeck_games::simulation::Simulation;
/// use quarterdeck_games::engine::TableSpec;
/// # use quarterdeck_files::bundle::Bundle;
/// # let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../seed-data/air-land-sea");
/// # let files = ["system.json", "sets.json", "sets/core.json"].map(|name| (name.to_owned(), std::fs::read(folder.join(name)).unwrap()));
/// # let snapshot = Bundle::read("air-land-sea", files)?.snapshot(quarterdeck_games::playable("air-land-sea"))?;
///
/// let referee = quarterdeck_games::referee("air-land-sea").unwrap();
/// let setup = referee.prepare(&TableSpec::new(&snapshot, 2, None), &serde_json::Value::Null, &[])?;
/// let simulation = Simulation { setup: &*setup, bots: &[Bot::Greedy, Bot::Random], seed: 7, impact: false };
///
/// // A run can be split, and its parts added up.
/// let mut tally = simulation.run(0..4, 1, || ControlFlow::Continue(()));
/// tally.merge(simulation.run(4..10, 2, || ControlFlow::Continue(())));
/// assert_eq!(tally.games(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Simulation<'a> {
    pub setup: &'a dyn GameSetup,
    /// One for each seat.
    pub bots: &'a [Bot],
    pub seed: u64,
    /// Whether each game is played again for each card of seat 0, with blanks in that card's place.
    pub impact: bool,
}

/// The table without one of seat 0's cards.
struct BlankedSetup {
    card: CardId,
    /// `None` if the seat has nothing left, and so loses.
    setup: Option<Box<dyn GameSetup>>,
}

impl Simulation<'_> {
    /// The cards whose impact is measured.
    pub fn measured_cards(&self) -> Vec<CardId> {
        if self.impact { self.setup.deck_cards(Seat(0)) } else { Vec::new() }
    }

    fn play(&self, number: u64, blanked: &[BlankedSetup], tally: &mut Tally) {
        let seed = Seeded::stream_seed(self.seed, number);
        let playout = self.setup.playout(self.bots, seed);
        for BlankedSetup { card, setup } in blanked {
            let won_without =
                setup.as_ref().is_some_and(|setup| setup.playout(self.bots, seed).is_won_by(Seat(0)));
            tally.record_impact(card, playout.is_won_by(Seat(0)), won_without);
        }
        tally.record(playout);
    }

    /// Plays a range of games on up to `threads` threads, the caller's among them.
    ///
    /// `after_game` is called once for each game, on the thread that played it. After it breaks, games
    /// under way are finished and no more begin. The tally always covers the first [`Tally::games`] of
    /// the range, so a run can be resumed from there.
    pub fn run(
        &self,
        games: Range<u64>,
        threads: usize,
        after_game: impl Fn() -> ControlFlow<()> + Sync,
    ) -> Tally {
        let blank = |card| BlankedSetup { setup: self.setup.with_blanks(Seat(0), &card), card };
        let blanked: Vec<_> = self.measured_cards().into_iter().map(blank).collect();
        let next = AtomicU64::new(games.start);
        let stopped = AtomicBool::new(false);
        let work = || {
            let mut tally = Tally::new(self.bots.len());
            while !stopped.load(Relaxed)
                && let number = next.fetch_add(1, Relaxed)
                && games.contains(&number)
            {
                self.play(number, &blanked, &mut tally);
                if after_game().is_break() {
                    stopped.store(true, Relaxed);
                }
            }
            tally
        };
        thread::scope(|scope| {
            // A thread that cannot be started leaves its games to the others.
            let others: Vec<_> = (1..threads)
                .zip(games.clone().skip(1))
                .map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            let mut tally = work();
            for other in others {
                tally.merge(other.join().unwrap_or_else(|cause| resume_unwind(cause)));
            }
            tally
        })
    }
}
