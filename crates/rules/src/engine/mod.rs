//! What every game has in common: the [`Rulebook`] trait, chance, seats and events, and the one
//! adapter ([`Referee`]) through which the service plays any of them as JSON.

mod chance;
#[cfg(test)]
pub(crate) mod conformance;
mod events;
mod referee;
mod rulebook;
mod seat;

#[cfg(test)]
pub(crate) use chance::Scripted;
pub use chance::{Chance, Recording, Seeded};
pub(crate) use events::Events;
pub use events::{Audience, SeatNames};
pub(crate) use referee::Adapter;
pub use referee::{Corrupt, Played, Position, Prepared, Referee, Rejection, Schemas, Terms, Told};
pub(crate) use rulebook::Rulebook;
pub use rulebook::{Outcome, Refusal, SetupError, Table};
pub use seat::{Seat, Seats};
