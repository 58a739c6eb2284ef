//! The one rule for who may see a game, and from which seat.

use std::sync::Arc;

use quarterdeck_games::engine::{Seat, Seats};

use super::game::GameAtVersion;
use super::spectators::check_may_watch;
use super::step::Status;
use super::table::Table;
use crate::auth::{Caller, Scope, Visitor};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::AppState;

/// Someone who asks about a game: a player or a spectator.
#[derive(Debug, Clone)]
pub struct GameViewer {
    pub visitor: Visitor,
    /// The seat that the request names.
    pub seat: Option<Seat>,
}

impl From<&Caller> for GameViewer {
    fn from(caller: &Caller) -> Self {
        Self { visitor: caller.clone().into(), seat: None }
    }
}

impl GameViewer {
    /// A token without the scope is treated as a stranger's.
    pub(super) fn player(&self) -> Option<&Caller> {
        self.visitor.0.as_ref().filter(|caller| caller.with(Scope::GamesPlay).is_some())
    }

    pub(super) fn user(&self) -> Option<&Username> {
        self.player().map(|caller| &caller.user)
    }

    /// The seats from which the viewer may see a game: none for a spectator.
    fn seats(&self, game: &GameAtVersion) -> Result<Seats> {
        let table = &game.table;
        if !table.visibility.is_shared() {
            // Whoever may take a seat has to know what is played there.
            let is_joinable = game.step.progress.status == Status::Waiting && table.open_seat().is_some();
            let caller =
                self.visitor.0.as_ref().filter(|caller| is_joinable || table.has_member(&caller.user));
            caller.ok_or_else(|| Error::not_found("game"))?.require(Scope::GamesPlay)?;
        }
        let held = self.user().map_or(Seats::NONE, |user| table.seats_of(user));
        match self.seat {
            None => Ok(held),
            Some(seat) if held.contains(seat) => Ok(Seats::only(seat)),
            Some(seat) => Err(not_your_seat(format!("You do not hold seat {seat}."))),
        }
    }

    async fn watching_seats(&self, app: &AppState, game: &Arc<GameAtVersion>) -> Result<Seats> {
        let seats = self.seats(game)?;
        if seats.is_empty() {
            check_may_watch(app, game, self.user().map(|user| &**user).into()).await?;
        }
        Ok(seats)
    }

    /// The seat from which the viewer sees a game as it stands.
    pub(super) async fn current_seat(
        &self,
        app: &AppState,
        game: &Arc<GameAtVersion>,
    ) -> Result<Option<Seat>> {
        Ok(default_seat(self.watching_seats(app, game).await?, game.step.progress.to_act))
    }

    /// As `current_seat`, for a viewer who has just opened or joined the table.
    pub(super) fn own_seat(&self, game: &GameAtVersion) -> Result<Option<Seat>> {
        Ok(default_seat(self.seats(game)?, game.step.progress.to_act))
    }

    /// The seat for which the viewer moves.
    pub(super) fn playing_seat(&self, game: &GameAtVersion) -> Result<Seat> {
        self.own_seat(game)?.ok_or_else(|| not_your_seat("You hold no seat in this game."))
    }

    /// The seat from which the viewer follows a game over time, which must not change with the turn.
    pub(super) async fn fixed_seat(&self, app: &AppState, game: &Arc<GameAtVersion>) -> Result<Option<Seat>> {
        Ok(self.watching_seats(app, game).await?.first())
    }
}

/// Of a user's seats, the first that the game waits for, or else the first.
pub(super) fn default_seat(held: Seats, to_act: Seats) -> Option<Seat> {
    held.iter().find(|seat| to_act.contains(*seat)).or(held.first())
}

pub(super) fn not_your_seat(detail: impl Into<String>) -> Error {
    Error::new(Kind::Forbidden, "not_your_seat", detail)
}

/// Tells a user why a request was refused only if that user may see the game.
pub(super) fn unless_hidden(table: &Table, user: &Username, refusal: Error) -> Error {
    if table.visibility.is_shared() || table.has_member(user) { refusal } else { Error::not_found("game") }
}
