//! Use cases: each checks access, runs one transaction and announces what it changed.

pub mod accounts;
pub mod admin;
pub mod catalogue;
pub mod collections;
pub mod community;
pub mod decks;
pub mod discovery;
pub mod games;
pub mod health;
mod housekeeping;
pub mod jobs;
mod keyed_mutex;
pub mod limits;
mod memory;
pub mod picture_links;
mod precondition;
mod preemption;
pub mod previews;
pub mod publishing;
mod quotas;
pub mod simulations;
mod startup;
mod state;
mod worker_pool;

pub use precondition::Precondition;
pub use startup::start;
pub use state::AppState;
pub use worker_pool::Requester;

pub use crate::store::idempotency::Key as IdempotencyKey;
