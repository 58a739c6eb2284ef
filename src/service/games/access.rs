//! The one rule for who may see a game, and from which seat.

use quarterdeck_games::engine::{Seat, Seats};

use super::Moment;
use crate::auth::{Scope, Visitor};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::store::games::{Status, Table};

/// Someone who asks about a game.
#[derive(Debug, Clone)]
pub struct Onlooker {
    pub visitor: Visitor,
    /// The seat that the request names.
    pub seat: Option<Seat>,
}

impl Onlooker {
    /// A token without the scope looks on as a stranger.
    pub(super) fn user(&self) -> Option<&Username> {
        self.visitor.0.as_ref()?.with(Scope::GamesPlay)
    }

    /// The seats from which the onlooker may see a game: none for a spectator.
    pub(super) fn seats(&self, moment: &Moment) -> Result<Seats> {
        let table = &moment.table;
        if !table.visibility.is_shared() {
            // Whoever may take a seat has to know what is played there.
            let is_on_offer = moment.step.progress.status == Status::Waiting && table.open_seat().is_some();
            let caller =
                self.visitor.0.as_ref().filter(|caller| is_on_offer || table.has_member(&caller.user));
            caller.ok_or_else(|| Error::not_found("game"))?.require(Scope::GamesPlay)?;
        }
        let held = self.user().map_or(Seats::NONE, |user| table.seats_of(user));
        match self.seat {
            None => Ok(held),
            Some(seat) if held.contains(seat) => Ok(Seats::only(seat)),
            Some(seat) => Err(not_your_seat(format!("You do not hold seat {seat}."))),
        }
    }

    /// The seat from which the onlooker sees a game as it stands.
    pub fn viewer(&self, moment: &Moment) -> Result<Option<Seat>> {
        Ok(foremost(self.seats(moment)?, moment.step.progress.to_act))
    }

    /// The seat for which the onlooker moves.
    pub fn player(&self, moment: &Moment) -> Result<Seat> {
        self.viewer(moment)?.ok_or_else(|| not_your_seat("You hold no seat in this game."))
    }

    /// The seat from which the onlooker follows a game over time, which must not change with the turn.
    pub(super) fn steady_viewer(&self, moment: &Moment) -> Result<Option<Seat>> {
        Ok(self.seats(moment)?.first())
    }
}

/// Of a user's seats, the first that the game waits for, or else the first.
pub(super) fn foremost(held: Seats, to_act: Seats) -> Option<Seat> {
    held.iter().find(|seat| to_act.contains(*seat)).or(held.first())
}

pub(super) fn not_your_seat(detail: impl Into<String>) -> Error {
    Error::new(Kind::Forbidden, "not_your_seat", detail)
}

/// Tells a user why a request was refused only if that user may see the game.
pub(super) fn unless_hidden(table: &Table, user: &Username, refusal: Error) -> Error {
    if table.visibility.is_shared() || table.has_member(user) { refusal } else { Error::not_found("game") }
}
