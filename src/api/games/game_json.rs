//! A game as clients see it.

use actix_web::http::header;
use actix_web::{HttpResponse, HttpResponseBuilder};
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_games::bots::Bot;
use quarterdeck_games::engine::{Seat, Seats};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use crate::api::http::same_variants;
use crate::error::Result;
use crate::ids::{DeckId, GameId, Username};
use crate::service::AppState;
use crate::service::games::{
    self, GameAtVersion, ListedGame, Occupant, Progress, SeatedDeck, Status, Table, TableSeat, VisibleGame,
};
use crate::time::Timestamp;

/// What one seat, or a spectator, sees of a game.
#[derive(Serialize, ToSchema)]
#[schema(value_type = Object)]
pub(super) struct GameView(Box<RawValue>);

/// An action of the game's system.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(value_type = Object)]
pub(super) struct GameAction(pub Value);

/// The options of the game's system.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[schema(value_type = Object)]
pub(super) struct GameOptions(pub Value);

/// A table is `waiting` until its seats are full. One that is called off is `finished`.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum GameStatus {
    Waiting,
    Active,
    Finished,
}

/// How a game ended.
#[derive(Serialize, ToSchema)]
pub(super) struct GameResult {
    /// Empty for a draw, a cooperative game that was lost, and a table that was called off.
    winners: Seats,
    /// One of the system's own reasons, or `resigned`, `timeout` or `move_limit`. An open table's own are
    /// `agreed` and `restarted`. A table that never started has `cancelled`, `declined` or `deck_illegal`. New reasons may be added.
    #[schema(examples("port_destroyed"))]
    reason: String,
}

/// A game without its view.
#[derive(Serialize, ToSchema)]
pub struct GameSummary {
    id: GameId,
    system: String,
    /// Whose rules apply, which is also the `system` of its views: a built-in system's id, or `open-table`.
    engine: String,
    /// Null in a system without decks.
    #[schema(required)]
    format: Option<String>,
    options: GameOptions,
    visibility: Visibility,
    status: GameStatus,
    /// Rises by one with each change.
    version: i32,
    /// The seat from which the caller sees the game; null for a spectator.
    #[schema(required)]
    seat: Option<Seat>,
    to_act: Seats,
    /// Null until the game is finished.
    #[schema(required)]
    result: Option<GameResult>,
    seats: Vec<GameSeat>,
    creator: Username,
    /// Whether one user holds several seats.
    practice: bool,
    /// Null without one, and for a spectator.
    #[schema(required)]
    seed: Option<u64>,
    /// How long a user has for each move; null without a clock.
    #[schema(required)]
    turn_seconds: Option<u32>,
    #[schema(required)]
    rematch_of: Option<GameId>,
    created_at: Timestamp,
    updated_at: Timestamp,
}

/// A seat has a `user` or a `bot`, or is still `open` or kept for an `invite`.
#[derive(Default, Serialize, ToSchema)]
struct GameSeat {
    #[schema(required)]
    user: Option<Username>,
    #[schema(required)]
    bot: Option<Bot>,
    open: bool,
    #[schema(required)]
    invite: Option<Username>,
    /// Only for the seat from which the caller sees the game.
    #[schema(required)]
    deck: Option<SeatDeck>,
    /// When the seat loses on time, while its clock runs. An outage of the service moves it later.
    #[schema(required)]
    deadline: Option<Timestamp>,
}

/// The revision of a deck that a seat plays. The deck may since have changed or been deleted.
#[derive(Serialize, ToSchema)]
pub(super) struct SeatDeck {
    id: DeckId,
    revision: i32,
    name: String,
}

/// A game, from the caller's seat.
#[derive(Serialize, ToSchema)]
pub(super) struct Game {
    #[serde(flatten)]
    #[schema(inline)]
    summary: GameSummary,
    /// The server's time, against which deadlines count. Null unless a clock is running.
    #[schema(required)]
    now: Option<Timestamp>,
    /// The waiting or running rematch of a finished game. Null for a spectator.
    #[schema(required)]
    rematch: Option<GameId>,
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

same_variants!(GameStatus, Status: Waiting, Active, Finished);

impl From<&games::GameResult> for GameResult {
    fn from(result: &games::GameResult) -> Self {
        Self { winners: result.winners, reason: result.reason.clone() }
    }
}

impl From<&SeatedDeck> for SeatDeck {
    fn from(deck: &SeatedDeck) -> Self {
        Self { id: deck.id.clone(), revision: deck.revision, name: deck.name.clone() }
    }
}

impl GameView {
    pub(super) fn bytes(&self) -> usize {
        self.0.get().len()
    }

    pub(super) fn of(game: &GameAtVersion, seat: Option<Seat>) -> Result<Option<Self>> {
        Ok(game.state().map(|state| state.view(seat)).transpose()?.map(Self))
    }
}

impl GameSummary {
    pub(super) fn of(app: &AppState, game: &ListedGame) -> Self {
        Self::new(app, &game.table, game.version, game.updated_at, &game.progress, game.seat)
    }

    pub(super) fn each(app: &AppState, games: &[ListedGame]) -> Vec<Self> {
        games.iter().map(|game| Self::of(app, game)).collect()
    }

    fn new(
        app: &AppState,
        table: &Table,
        version: i32,
        updated_at: Timestamp,
        progress: &Progress,
        own_seat: Option<Seat>,
    ) -> Self {
        let outages = app.games.outages();
        let describe = |(number, seat): (Seat, &TableSeat)| {
            let common = GameSeat {
                deck: seat.deck.as_ref().filter(|_| own_seat == Some(number)).map(SeatDeck::from),
                deadline: outages.deadline(table, progress, number),
                ..GameSeat::default()
            };
            match seat.occupant.clone() {
                Occupant::User(user) => GameSeat { user: Some(user), ..common },
                Occupant::Bot(bot) => GameSeat { bot: Some(bot), ..common },
                Occupant::Open => GameSeat { open: true, ..common },
                Occupant::Invited(user) => GameSeat { invite: Some(user), ..common },
            }
        };
        Self {
            id: table.id.clone(),
            system: table.config.system.clone(),
            engine: table.config.engine().to_owned(),
            format: table.config.format.clone(),
            options: GameOptions(table.config.options.clone()),
            visibility: table.visibility,
            status: progress.status.into(),
            version,
            seat: own_seat,
            to_act: progress.to_act,
            result: progress.result.as_ref().map(GameResult::from),
            seats: table.numbered_seats().map(describe).collect(),
            creator: table.creator.clone(),
            practice: table.is_practice(),
            // Every user's seat in a seeded game is its creator's.
            seed: table.seed.filter(|_| own_seat.is_some()),
            turn_seconds: table.turn_seconds,
            rematch_of: table.rematch_of.clone(),
            created_at: table.created_at,
            updated_at,
        }
    }
}

/// A 200 that no cache may keep, since it holds one seat's secrets.
pub(super) fn uncached() -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.insert_header((header::CACHE_CONTROL, "no-store"));
    response
}

pub(super) fn ok(app: &AppState, VisibleGame { game, seat, rematch }: VisibleGame) -> Result<HttpResponse> {
    let step = &game.step;
    let summary = GameSummary::new(app, &game.table, step.version, step.at, &step.progress, seat);
    let now = summary.seats.iter().any(|seat| seat.deadline.is_some()).then(Timestamp::now);
    Ok(uncached().json(Game { summary, now, rematch, view: GameView::of(&game, seat)? }))
}
