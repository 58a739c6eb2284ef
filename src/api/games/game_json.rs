//! A game, and one step of it, as clients see them.

use actix_web::http::header;
use actix_web::{HttpResponse, HttpResponseBuilder};
use quarterdeck_games::engine::{Seat, Seats};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use crate::error::Result;
use crate::service::games::{Entry, GameSummary, Moment};
use crate::store::games::{GameResult, Status};
use crate::time::Timestamp;

/// What one seat, or a spectator, sees of a game.
#[derive(Serialize, ToSchema)]
#[schema(value_type = Object)]
struct GameView(Box<RawValue>);

/// An action of the game's system.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(value_type = Object)]
pub(super) struct GameAction(pub Value);

/// A game, from the caller's seat.
#[derive(Serialize, ToSchema)]
pub(super) struct Game {
    #[serde(flatten)]
    #[schema(inline)]
    summary: GameSummary,
    /// Null until play begins.
    #[schema(required)]
    view: Option<GameView>,
}

/// One version of a game: what happened, and how the game then stood.
#[derive(Serialize, ToSchema)]
pub(super) struct GameFrame {
    version: i32,
    at: Timestamp,
    status: Status,
    /// The seat from which it is seen; null for a spectator.
    #[schema(required)]
    seat: Option<Seat>,
    to_act: Seats,
    /// When the first running clock runs out.
    #[schema(required)]
    deadline: Option<Timestamp>,
    #[schema(required)]
    result: Option<GameResult>,
    /// The seat whose move led here; null if no move did.
    #[schema(required)]
    actor: Option<Seat>,
    /// That move, for its own seat only.
    #[schema(required)]
    action: Option<GameAction>,
    log: Vec<Entry>,
    /// Null until play begins.
    #[schema(required)]
    view: Option<GameView>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct SeatParams {
    /// One of the caller's seats. By default, the first of them that the game waits for.
    #[param(value_type = Option<u8>)]
    pub seat: Option<Seat>,
}

fn view(moment: &Moment, viewer: Option<Seat>) -> Result<Option<GameView>> {
    Ok(moment.position().map(|position| position.view(viewer)).transpose()?.map(GameView))
}

impl GameFrame {
    pub(super) fn new(moment: &Moment, viewer: Option<Seat>) -> Result<Self> {
        let (step, made) = (&moment.step, moment.step.action.as_ref());
        Ok(Self {
            version: step.version,
            at: step.at,
            status: step.progress.status,
            seat: viewer,
            to_act: step.progress.to_act,
            deadline: step.progress.first_deadline(),
            result: step.progress.result.clone(),
            actor: made.map(|made| made.seat),
            action: made.filter(|made| viewer == Some(made.seat)).map(|made| GameAction(made.action.clone())),
            log: moment.entries(viewer)?,
            view: view(moment, viewer)?,
        })
    }
}

/// A 200 that no cache may keep, since it holds one seat's secrets.
pub(super) fn uncached() -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.insert_header((header::CACHE_CONTROL, "no-store"));
    response
}

pub(super) fn ok(moment: &Moment, viewer: Option<Seat>) -> Result<HttpResponse> {
    Ok(uncached().json(Game { summary: GameSummary::of(moment, viewer), view: view(moment, viewer)? }))
}
