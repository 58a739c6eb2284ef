//! Tables, moves, bots and clocks. Nothing here knows any one game: each is played through its referee.
//!
//! A game is a [`Table`] and one immutable `Step` for each version. `progression` and `seating` work out
//! the next step, and `storage::append` stores it together with the jobs and events that follow from it.

mod access;
pub mod account_data;
mod bots;
mod cache;
mod chat;
pub mod clocks;
mod feed;
mod game;
mod history;
mod integrity;
mod listing;
mod outages;
pub mod pinned_cards;
mod play;
mod progression;
mod reading;
pub mod record;
mod rematch;
mod saved_state;
mod seating;
mod shown_cards;
mod spectators;
mod step;
mod storage;
mod subscriptions;
mod table;
pub(super) mod table_rules;
mod tables;
mod user_events;

pub use access::GameViewer;
pub(super) use bots::MoveBot;
pub use cache::GameCache;
pub use chat::ChatMessage;
pub use feed::{Feed, FeedStart};
pub use game::GameAtVersion;
pub use history::{LogKey, NarratedEvent, log, replay};
pub use integrity::check;
pub use listing::{GameQuery, ListedGame, list};
pub use outages::Outages;
pub use play::{Action, MoveRequest, act};
use quarterdeck_cards::json::FieldError;
use quarterdeck_games::engine::SetupError;
use quarterdeck_games::referee::CorruptData;
pub use reading::{LongPoll, VisibleGame, read, read_as_player};
pub use rematch::rematch;
pub use step::{GameResult, Progress, Status, StoredEvent, TableEvent};
pub use table::{GameConfig, Occupant, SeatedDeck, Table, TableSeat};
pub use tables::{SeatRequest, TableRequest, cancel, create, decline, join};
pub use user_events::{GameNews, UserEvent, UserFeed, inbox};

use crate::error::Error;

impl From<CorruptData> for Error {
    fn from(corrupt: CorruptData) -> Self {
        Self::internal(corrupt)
    }
}

impl From<SetupError> for Error {
    fn from(SetupError { pointer, message }: SetupError) -> Self {
        FieldError::new(pointer, message).into()
    }
}
