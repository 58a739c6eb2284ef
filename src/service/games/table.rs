//! What is played and who sits where. Neither changes once play has begun.
//!
//! These types are stored as JSON, so a renamed field keeps its stored name.

use std::collections::BTreeMap;
use std::time::Duration;

use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::deck::DeckList;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::engine::{Seat, Seats};
use quarterdeck_games::referee::Referee;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::ids::{DeckId, GameId, Username};
use crate::store::decks::Deck;
use crate::time::Timestamp;

/// What is played, at a table or in a simulation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GameConfig {
    /// Whose cards are used.
    pub system: String,
    /// Whose rules apply. `None` stands for the engine that has the system's name.
    pub engine: Option<String>,
    pub format: Option<String>,
    pub options: Value,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Table {
    pub id: GameId,
    #[serde(rename = "contest")]
    pub config: GameConfig,
    pub visibility: Visibility,
    pub creator: Username,
    pub seed: Option<u64>,
    pub turn_seconds: Option<u32>,
    pub rematch_of: Option<GameId>,
    #[serde(rename = "places")]
    pub seats: Vec<TableSeat>,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TableSeat {
    #[serde(rename = "holder")]
    pub occupant: Occupant,
    /// Whether it was offered to anyone, and so is offered again if its user leaves.
    pub was_open: bool,
    pub deck: Option<SeatedDeck>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occupant {
    User(Username),
    Bot(Bot),
    Open,
    Invited(Username),
}

/// The revision of a deck that a seat plays.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SeatedDeck {
    pub id: DeckId,
    pub revision: i32,
    pub name: String,
    pub owner: Option<Username>,
    pub is_shared: bool,
    /// Emptied once the cards are pinned.
    pub cards: DeckList,
}

impl GameConfig {
    pub fn engine(&self) -> &str {
        self.engine.as_ref().unwrap_or(&self.system)
    }

    pub fn is_open_table(&self) -> bool {
        self.engine() == quarterdeck_games::OPEN_TABLE.engine()
    }

    pub fn referee(&self) -> Result<&'static dyn Referee> {
        let engine = self.engine();
        quarterdeck_games::referee_of_engine(engine)
            .ok_or_else(|| Error::internal(format!("there is no engine called {engine}")))
    }
}

impl From<Deck> for SeatedDeck {
    fn from(Deck { id, owner, revision, content, .. }: Deck) -> Self {
        let is_shared = content.visibility.is_shared();
        Self { id, revision, name: content.name, owner, is_shared, cards: content.cards }
    }
}

impl Table {
    pub fn numbered_seats(&self) -> impl Iterator<Item = (Seat, &TableSeat)> {
        Seat::all(self.seats.len()).zip(&self.seats)
    }

    pub fn seats_where(&self, is_wanted: impl Fn(&Occupant) -> bool) -> Seats {
        self.numbered_seats()
            .filter(|(_, seat)| is_wanted(&seat.occupant))
            .map(|(number, _)| number)
            .collect()
    }

    pub fn seats_of(&self, user: &Username) -> Seats {
        self.seats_where(|occupant| matches!(occupant, Occupant::User(seated) if seated == user))
    }

    pub fn invited_seat(&self, user: &Username) -> Option<Seat> {
        self.seats_where(|occupant| matches!(occupant, Occupant::Invited(invited) if invited == user)).first()
    }

    pub fn open_seat(&self) -> Option<Seat> {
        self.seats_where(|occupant| *occupant == Occupant::Open).first()
    }

    pub fn is_full(&self) -> bool {
        self.seats_where(|occupant| matches!(occupant, Occupant::Open | Occupant::Invited(_))).is_empty()
    }

    /// The lowest of `seats` that a bot holds.
    pub fn bot_among(&self, seats: Seats) -> Option<(Seat, Bot)> {
        self.numbered_seats().find_map(|(number, seat)| match seat.occupant {
            Occupant::Bot(bot) if seats.contains(number) => Some((number, bot)),
            _ => None,
        })
    }

    /// Whether a user holds any of `seats`.
    pub fn holds_any(&self, user: &Username, seats: Seats) -> bool {
        self.seats_of(user).iter().any(|seat| seats.contains(seat))
    }

    /// Whether one user holds several seats.
    pub fn is_practice(&self) -> bool {
        self.seats_of(&self.creator).iter().count() > 1
    }

    pub fn turn_time(&self) -> Option<Duration> {
        self.turn_seconds.map(|seconds| Duration::from_secs(seconds.into()))
    }

    pub fn has_member(&self, user: &Username) -> bool {
        self.creator == *user || !self.seats_of(user).is_empty() || self.invited_seat(user).is_some()
    }

    /// The creator and each user who has a seat, with whether that seat is still an invitation.
    pub fn members(&self) -> BTreeMap<&Username, bool> {
        let guests = self.seats.iter().filter_map(|seat| match &seat.occupant {
            Occupant::User(user) => Some((user, false)),
            Occupant::Invited(user) => Some((user, true)),
            Occupant::Bot(_) | Occupant::Open => None,
        });
        guests.chain([(&self.creator, false)]).collect()
    }
}
