//! A game's terms and who sits where. Neither changes once play has begun.

use std::collections::BTreeMap;

use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::deck::DeckList;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::engine::{Seat, Seats};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ids::{DeckId, Username, text_id};
use crate::time::Timestamp;

text_id! {
    /// A game's id: random and unguessable.
    GameId
}

/// What is played, at a table or in a simulation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Contest {
    pub system: String,
    pub format: Option<String>,
    pub options: Value,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Table {
    pub id: GameId,
    pub contest: Contest,
    pub visibility: Visibility,
    pub creator: Username,
    pub seed: Option<u64>,
    pub turn_seconds: Option<u32>,
    pub rematch_of: Option<GameId>,
    pub places: Vec<Place>,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Place {
    pub holder: Holder,
    /// Whether it was offered to anyone, and so is offered again if its user leaves.
    pub was_open: bool,
    pub deck: Option<Brought>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    User(Username),
    Bot(Bot),
    Open,
    Invited(Username),
}

/// The revision of a deck that was brought to a seat.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Brought {
    pub id: DeckId,
    pub revision: i32,
    pub name: String,
    pub owner: Option<Username>,
    pub is_shared: bool,
    /// Emptied once the cards are pinned.
    pub cards: DeckList,
}

impl Table {
    pub fn seated(&self) -> impl Iterator<Item = (Seat, &Place)> {
        Seat::all(self.places.len()).zip(&self.places)
    }

    pub fn seats_where(&self, is_wanted: impl Fn(&Holder) -> bool) -> Seats {
        self.seated().filter(|(_, place)| is_wanted(&place.holder)).map(|(seat, _)| seat).collect()
    }

    pub fn seats_of(&self, user: &Username) -> Seats {
        self.seats_where(|holder| matches!(holder, Holder::User(seated) if seated == user))
    }

    pub fn invited_seat(&self, user: &Username) -> Option<Seat> {
        self.seats_where(|holder| matches!(holder, Holder::Invited(invited) if invited == user)).first()
    }

    pub fn open_seat(&self) -> Option<Seat> {
        self.seats_where(|holder| *holder == Holder::Open).first()
    }

    pub fn is_full(&self) -> bool {
        self.seats_where(|holder| matches!(holder, Holder::Open | Holder::Invited(_))).is_empty()
    }

    /// The lowest of `seats` that a bot holds.
    pub fn bot_among(&self, seats: Seats) -> Option<(Seat, Bot)> {
        self.seated().find_map(|(seat, place)| match place.holder {
            Holder::Bot(bot) if seats.contains(seat) => Some((seat, bot)),
            _ => None,
        })
    }

    /// Whether one user holds several seats.
    pub fn is_practice(&self) -> bool {
        self.seats_of(&self.creator).iter().count() > 1
    }

    pub fn has_member(&self, user: &Username) -> bool {
        self.creator == *user || !self.seats_of(user).is_empty() || self.invited_seat(user).is_some()
    }

    /// The creator and each user who has a seat, with whether that seat is still an invitation.
    pub fn members(&self) -> BTreeMap<&Username, bool> {
        let guests = self.places.iter().filter_map(|place| match &place.holder {
            Holder::User(user) => Some((user, false)),
            Holder::Invited(user) => Some((user, true)),
            Holder::Bot(_) | Holder::Open => None,
        });
        guests.chain([(&self.creator, false)]).collect()
    }
}
