//! Reading a game, and moving in it.

use std::time::Duration;

use actix_web::web::{Data, Path};
use actix_web::{HttpResponse, get, post};
use quarterdeck_cards::json;
use quarterdeck_games::engine::Seat;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::openapi::schema::ArrayBuilder;
use utoipa::openapi::{Array, Ref};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::game_json::{Game, GameAction, SeatParams, ok, uncached};
use super::schemas::TEMPLATE;
use crate::api::http::{Address, Idempotent, Input, Params, Routes};
use crate::auth::{Caller, Scope, Visitor};
use crate::error::{Error, Result};
use crate::ids::GameId;
use crate::service::AppState;
use crate::service::games::{self, Action, GameViewer, LongPoll, MoveRequest};

const MAX_WAIT_SECONDS: u64 = 120;

pub fn routes(config: &mut Routes) {
    config.service(list_actions).service(play_action).service(get_game);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct GameParams {
    /// One of the caller's seats. By default, the first of them that the game waits for.
    #[param(value_type = Option<u8>)]
    seat: Option<Seat>,
    /// Hold the answer for up to this many seconds, until the caller can act or the game is over.
    #[serde(default)]
    #[param(maximum = 120)]
    wait: u64,
    /// With `wait`: hold it until the game is past this version instead.
    after: Option<i64>,
}

/// What a seat may do now.
#[derive(Serialize, ToSchema)]
struct ActionList {
    /// To be posted with the action.
    version: i32,
    seat: Seat,
    /// Each can be posted as it is. Where moves are continuous, and at an open table, they are a sample.
    #[schema(value_type = Vec<GameAction>)]
    items: Box<RawValue>,
    #[schema(schema_with = templates)]
    templates: Box<RawValue>,
}

fn templates() -> Array {
    let description = "The ranges of continuous moves. Empty where every move is listed.";
    ArrayBuilder::new().items(Ref::from_schema_name(TEMPLATE)).description(Some(description)).build()
}

/// A move.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"version": 1, "action": {"type": "end_phase"}})))]
struct ActionInput {
    /// The version of the game on which the move was chosen.
    version: i64,
    action: GameAction,
    /// For a caller with several seats. By default, the first of them that the game waits for.
    seat: Option<Seat>,
}

impl Input for ActionInput {}

/// The action that every system has.
#[derive(Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Resign {
    /// Gives up the game. It is allowed out of turn and on any version, and never listed. At an open table the
    /// others play on.
    Resign {},
}

fn parse_action(GameAction(action): GameAction) -> Result<Action> {
    if action["type"] != "resign" {
        return Ok(Action::Rules(action));
    }
    let Resign::Resign {} = json::from_value(&action).map_err(|fault| fault.within("/action"))?;
    Ok(Action::Resign)
}

/// Read a game
///
/// Players see it from their seats, and others as spectators. When a `wait` runs out, the answer is the
/// game as it stands.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])), params(("id" = String, Path), GameParams),
    responses(
        (status = 200, description = "The game.", body = Game),
        (status = 403, description = "`not_your_seat`, `missing_scope`, `not_a_member` or `taken_down`"),
    ),
)]
#[get("/games/{id}")]
async fn get_game(
    app: Data<AppState>,
    visitor: Visitor,
    Address(address): Address,
    id: Path<GameId>,
    Params(GameParams { seat, wait, after }): Params<GameParams>,
) -> Result<HttpResponse> {
    if wait > MAX_WAIT_SECONDS {
        return Err(Error::parameter("wait", format!("A request waits at most {MAX_WAIT_SECONDS} seconds.")));
    }
    let poll = LongPoll { timeout: Duration::from_secs(wait), after, address };
    let game = games::read(&app, &GameViewer { visitor, seat }, &id, poll).await?;
    ok(&app, game)
}

/// List the legal actions
///
/// A client that knows no rules can finish any game by posting these. `resign` is always allowed, and
/// never listed.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])), params(("id" = String, Path), SeatParams),
    responses(
        (status = 200, description = "The actions; none while the seat has nothing to do.", body = ActionList),
        (status = 403, description = "`not_your_seat` or `missing_scope`"),
    ),
)]
#[get("/games/{id}/actions")]
async fn list_actions(
    app: Data<AppState>,
    caller: Caller,
    id: Path<GameId>,
    Params(SeatParams { seat }): Params<SeatParams>,
) -> Result<HttpResponse> {
    caller.require(Scope::GamesPlay)?;
    let player = GameViewer { visitor: caller.into(), seat };
    let (game, seat) = games::read_as_player(&app, &player, &id).await?;
    let state = game.state().filter(|_| !game.is_finished());
    let items = or_empty(state.map(|state| state.actions(seat)).transpose()?)?;
    let templates = or_empty(state.map(|state| state.templates(seat)).transpose()?.flatten())?;
    Ok(uncached().json(ActionList { version: game.step.version, seat, items, templates }))
}

fn or_empty(array: Option<Box<RawValue>>) -> Result<Box<RawValue>> {
    array.map_or_else(|| RawValue::from_string("[]".to_owned()), Ok).map_err(Error::internal)
}

/// Make a move
///
/// Staleness is judged before the rules, and a refused move changes nothing. Where seats write their
/// moves in secret at the same time, one seat's move does not make another's stale. At an open table a move is
/// stale only if something that it touches has changed.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])), request_body = ActionInput,
    params(("id" = String, Path), SeatParams, ("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 200, description = "The game just after the move.", body = Game),
        (status = 403, description = "`not_your_seat` or `missing_scope`"),
        (status = 409, description = "`stale_version`: read the game again"),
        (status = 422, description = "The code of the rule that the move breaks, such as `not_your_turn`, `game_over` or `game_not_started`; or `invalid_field` or `idempotency_key_reused`"),
    ),
)]
#[post("/games/{id}/actions")]
async fn play_action(
    app: Data<AppState>,
    caller: Caller,
    id: Path<GameId>,
    Params(params): Params<SeatParams>,
    request: Result<Idempotent<ActionInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::GamesPlay)?;
    let request = request?;
    let key = request.key(user);
    let ActionInput { version, action, seat } = request.body;
    if seat.zip(params.seat).is_some_and(|(in_body, in_query)| in_body != in_query) {
        return Err(Error::parameter("seat", "The body names another seat."));
    }
    let player = GameViewer { visitor: caller.into(), seat: seat.or(params.seat) };
    let request = MoveRequest { version, action: parse_action(action)? };
    ok(&app, games::act(&app, &player, &id, &request, key).await?)
}
