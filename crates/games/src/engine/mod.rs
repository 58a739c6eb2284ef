//! What every game has in common: the `Rulebook` trait, chance, seats and events.

mod chance;
mod events;
mod rulebook;
mod seat;

#[cfg(test)]
pub(crate) use chance::Scripted;
pub use chance::{Chance, Recording, Seeded};
pub(crate) use events::Events;
pub use events::{Audience, SeatNames};
pub(crate) use rulebook::{EffectTypes, Rulebook};
pub use rulebook::{Outcome, Refusal, SetupError, TableSpec};
pub use seat::{Seat, Seats};
