//! The playable systems. No game imports another.

mod air_land_sea;
mod clear_the_decks;
mod naval;
mod space_fleet;

use crate::engine::Referee;

/// Every playable system.
pub fn referees() -> impl Iterator<Item = &'static dyn Referee> {
    [naval::REFEREE, air_land_sea::REFEREE, clear_the_decks::REFEREE, space_fleet::REFEREE]
        .into_iter()
        .flatten()
}

/// The referee of a system, if it is playable.
pub fn referee(system: &str) -> Option<&'static dyn Referee> {
    referees().find(|referee| referee.system() == system)
}
