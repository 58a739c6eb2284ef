//! Many bot games, counted. A game's number and the seed fix how it goes, and counts add up in any
//! order, so neither threads nor batches change a result.

mod report;
mod tally;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};
use std::panic::resume_unwind;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

pub use report::{CardRecord, GameLength, Report, WinRate};
pub use tally::Tally;

use super::{Bot, Playout};
use crate::engine::Seeded;
use crate::referee::GameSetup;

/// An endless, numbered series of games at one table.
#[derive(Clone, Copy)]
pub struct Simulation<'a> {
    pub prepared: &'a dyn GameSetup,
    /// One for each seat.
    pub bots: &'a [Bot],
    pub seed: u64,
}

impl Simulation<'_> {
    fn game(&self, number: u64) -> Playout {
        self.prepared.playout(self.bots, Seeded::stream_seed(self.seed, number))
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
        let (next, stopped) = (AtomicU64::new(games.start), AtomicBool::new(false));
        let work = || {
            let mut tally = Tally::new(self.bots.len());
            while !stopped.load(Relaxed)
                && let number = next.fetch_add(1, Relaxed)
                && games.contains(&number)
            {
                tally.record(self.game(number));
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
