//! The playable systems, and the engine and bots that they share. Nothing here reads a clock, a file or a socket.
//!
//! Imports run one way: [`tuner`] → [`simulation`] → [`referee`] → [`bots`] → [`engine`]. Each game imports
//! the last three, and no other game.
//!
//! Start at [`referee::Referee`], which plays any game through JSON, or [`simulation::Simulation`].
//!
//! Each game's folder has the same files for the same jobs, beside those for its own topics:
//!
//! | File | Holds |
//! |---|---|
//! | `setup` | What never changes during a game: the options and the pinned cards |
//! | `state` | The full state, secrets included |
//! | `action` | Moves as clients write them |
//! | `check` | Whether a move is legal, and if not why |
//! | `event` | What happened in a move |
//! | `view` | What a seat or a spectator sees |
//! | `redeal` | A random state that a seat cannot tell from the true one |
//! | `strategy` | How bots evaluate a state |

mod air_land_sea;
pub mod bots;
mod clear_the_decks;
#[cfg(test)]
mod conformance;
pub mod engine;
mod naval;
mod open_table;
pub mod referee;
#[cfg(test)]
mod sheet_tests;
pub mod simulation;
mod space_fleet;
#[cfg(test)]
mod testing;
pub mod tuner;

use quarterdeck_cards::catalogue::Playable;

use crate::referee::Referee;

/// The engine of every system that has no rulebook. Its players apply the rules themselves.
pub const OPEN_TABLE: &dyn Referee = open_table::REFEREE;

/// Every system that has a rulebook.
pub fn referees() -> impl Iterator<Item = &'static dyn Referee> {
    [naval::REFEREE, air_land_sea::REFEREE, clear_the_decks::REFEREE, space_fleet::REFEREE].into_iter()
}

/// Those, and the open table.
pub fn engines() -> impl Iterator<Item = &'static dyn Referee> {
    referees().chain([OPEN_TABLE])
}

/// The referee of a system, if it has a rulebook.
pub fn referee(system: &str) -> Option<&'static dyn Referee> {
    referees().find(|referee| referee.system() == system)
}

/// The referee that a stored game names.
pub fn referee_of_engine(engine: &str) -> Option<&'static dyn Referee> {
    engines().find(|referee| referee.engine() == engine)
}

/// What the catalogue needs of a system's rulebook, if it has one.
pub fn playable(system: &str) -> Option<&'static dyn Playable> {
    referee(system).map(|referee| referee as &dyn Playable)
}
