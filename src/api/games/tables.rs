//! Opening, joining and leaving a table.

use actix_web::http::StatusCode;
use actix_web::http::header::{self, HeaderValue};
use actix_web::web::{Data, Path};
use actix_web::{HttpResponse, post};
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::json::FieldError;
use quarterdeck_games::bots::Bot;
use serde::Deserialize;
use utoipa::ToSchema;
use validator::Validate;

use super::game_json::{Game, GameOptions, ok};
use crate::api::PREFIX;
use crate::api::http::{Idempotent, Input, NoParams, Routes};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Result};
use crate::ids::{DeckId, GameId, Username};
use crate::service::AppState;
use crate::service::games::{self, GameConfig, Occupant, SeatRequest, TableRequest, VisibleGame};

/// More than any system takes; each has its own range.
const MAX_SEATS: usize = 8;

pub fn routes(config: &mut Routes) {
    config
        .service(create_game)
        .service(join_game)
        .service(decline_game)
        .service(cancel_game)
        .service(rematch_game);
}

/// A table to open.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"system": "naval", "format": "ensign", "seats": [{"deck": "ensign-iron-wall"}, {"bot": "greedy"}]})))]
struct GameInput {
    system: String,
    /// The format by which every deck is judged. By default, the system's simplest or first.
    format: Option<String>,
    #[schema(nullable = false)]
    options: Option<GameOptions>,
    /// `private` by default. Anyone may watch an `unlisted` or `public` game, and a public one is listed.
    #[schema(nullable = false)]
    visibility: Option<Visibility>,
    #[schema(min_items = 1, max_items = 8)]
    seats: Vec<SeatInput>,
    /// Fixes every shuffle, roll and bot. Only for a game in which you face yourself or bots.
    seed: Option<u64>,
    /// How long a user has for each move before losing on time. By default there is no clock.
    #[validate(range(min = 1, max = 2_592_000, message = "A clock is from 1 second to 30 days."))]
    #[schema(minimum = 1, maximum = 2_592_000)]
    turn_seconds: Option<u32>,
}

impl Input for GameInput {}

/// A seat with none of `bot`, `open` and `invite` is the caller's.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SeatInput {
    /// Any deck that the caller can see. A bot without one takes a starter deck.
    deck: Option<DeckId>,
    bot: Option<Bot>,
    /// For whoever has the game's id.
    #[serde(default)]
    open: bool,
    /// Kept for this user.
    invite: Option<Username>,
}

/// The deck for a seat.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"deck": "ensign-wolf-pack"})))]
struct JoinInput {
    /// Left out in a system without decks.
    deck: Option<DeckId>,
}

impl Input for JoinInput {}

pub(super) fn check_seat_count(seats: usize) -> Result<()> {
    let too_many = || FieldError::new("/seats", format!("No game has more than {MAX_SEATS} seats.")).into();
    (seats <= MAX_SEATS).then_some(()).ok_or_else(too_many)
}

pub(super) fn requested_config(
    system: String,
    format: Option<String>,
    options: Option<GameOptions>,
) -> GameConfig {
    GameConfig { system, engine: None, format, options: options.unwrap_or_default().0 }
}

impl GameInput {
    fn into_request(self, creator: &Username) -> Result<TableRequest> {
        check_seat_count(self.seats.len())?;
        let mut seats = Vec::<SeatRequest>::new();
        for (index, SeatInput { deck, bot, open, invite }) in self.seats.into_iter().enumerate() {
            let fault =
                |field, message| Err(FieldError::new(format!("/seats/{index}{field}"), message).into());
            let occupant = match (bot, open, invite) {
                (None, false, None) => Occupant::User(creator.clone()),
                (Some(bot), false, None) => Occupant::Bot(bot),
                (None, true, None) => Occupant::Open,
                (None, false, Some(user)) => Occupant::Invited(Username(user.to_ascii_lowercase())),
                _ => return fault("", "A seat has at most one of `bot`, `open` and `invite`."),
            };
            match &occupant {
                Occupant::Open | Occupant::Invited(_) if deck.is_some() => {
                    return fault("/deck", "Whoever takes this seat brings the deck.");
                }
                Occupant::Invited(user) if user == creator => {
                    return fault("/invite", "To take the seat yourself, leave out `invite`.");
                }
                Occupant::Invited(_) if seats.iter().any(|seat| seat.occupant == occupant) => {
                    return fault("/invite", "A user can be invited to only one seat.");
                }
                _ => seats.push(SeatRequest { occupant, deck }),
            }
        }
        let config = requested_config(self.system, self.format, self.options);
        let visibility = self.visibility.unwrap_or_default();
        Ok(TableRequest { config, visibility, seed: self.seed, turn_seconds: self.turn_seconds, seats })
    }
}

fn created(app: &AppState, visible: VisibleGame) -> Result<HttpResponse> {
    let location = HeaderValue::try_from(format!("{PREFIX}/games/{}", visible.game.table.id))
        .map_err(Error::internal)?;
    let mut response = ok(app, visible)?;
    *response.status_mut() = StatusCode::CREATED;
    response.headers_mut().insert(header::LOCATION, location);
    Ok(response)
}

/// Open a table
///
/// A full table starts at once. Each deck is judged by the game's format, whatever its own, and the game
/// keeps the cards as they are when it starts. A system without a rulebook is played at an open table, which
/// has one to six seats and takes no bots.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])), request_body = GameInput,
    params(("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 201, description = "The game.", body = Game),
        (status = 404, description = "`not_found`: a deck does not exist, or the caller may not see it"),
        (status = 409, description = "`quota_exceeded`"),
        (status = 422, description = "`deck_illegal` (with its `verdict`), `format_not_playable`, `unknown_system`, `unknown_format`, `unknown_user`, `not_a_member`, `invalid_field` or `idempotency_key_reused`"),
    ),
)]
#[post("/games")]
async fn create_game(
    app: Data<AppState>,
    caller: Caller,
    _: NoParams,
    request: Result<Idempotent<GameInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::GamesPlay)?;
    let request = request?;
    let key = request.key(user);
    let game = games::create(&app, &caller, request.body.into_request(user)?, key).await?;
    created(&app, game)
}

/// Take a seat
///
/// The seat to which the caller is invited, or else the lowest open one.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])), request_body = JoinInput,
    params(("id" = String, Path), ("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 200, description = "The game, which has started if it is now full.", body = Game),
        (status = 403, description = "`not_a_member` or `missing_scope`"),
        (status = 409, description = "`table_full`, `table_closed`, `already_seated` or `quota_exceeded`"),
        (status = 422, description = "`deck_illegal` (with its `verdict`, if the caller can see the format), `invalid_field` or `idempotency_key_reused`"),
    ),
)]
#[post("/games/{id}/join")]
async fn join_game(
    app: Data<AppState>,
    caller: Caller,
    id: Path<GameId>,
    _: NoParams,
    request: Result<Idempotent<JoinInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::GamesPlay)?;
    let request = request?;
    let key = request.key(user);
    let game = games::join(&app, &caller, &id, request.body.deck, key).await?;
    ok(&app, game)
}

/// Decline an invitation, or leave a waiting table
///
/// A seat that was open opens again. Otherwise the table is called off, with the reason `declined`.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])), params(("id" = String, Path)),
    responses(
        (status = 200, description = "The game.", body = Game),
        (status = 403, description = "`not_your_seat` or `missing_scope`"),
        (status = 409, description = "`game_started` or `table_closed`"),
    ),
)]
#[post("/games/{id}/decline")]
async fn decline_game(
    app: Data<AppState>,
    caller: Caller,
    id: Path<GameId>,
    _: NoParams,
) -> Result<HttpResponse> {
    let game = games::decline(&app, &caller, id.into_inner()).await?;
    ok(&app, game)
}

/// Cancel a table that has not started
///
/// Only its creator may. The game is then finished, with the reason `cancelled`.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])), params(("id" = String, Path)),
    responses(
        (status = 200, description = "The game.", body = Game),
        (status = 409, description = "`game_started` or `table_closed`"),
    ),
)]
#[post("/games/{id}/cancel")]
async fn cancel_game(
    app: Data<AppState>,
    caller: Caller,
    id: Path<GameId>,
    _: NoParams,
) -> Result<HttpResponse> {
    let game = games::cancel(&app, &caller, id.into_inner()).await?;
    ok(&app, game)
}

/// Play a finished game again
///
/// Opens a table with the same terms and seats, and invites the other users. If one of them has asked
/// first, the caller joins that table instead. Without `deck`, the caller brings the same deck as it is now.
/// A deck of a bot, or of another seat of the caller's, that is gone or illegal gives way to a starter deck.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])), request_body = JoinInput,
    params(("id" = String, Path), ("Idempotency-Key" = Option<String>, Header)),
    responses(
        (status = 200, description = "The rematch, at which the caller already has a seat.", body = Game),
        (status = 201, description = "The new game.", body = Game),
        (status = 404, description = "`not_found`: there is no such game, or the caller's deck is gone and `deck` has to name another"),
        (status = 403, description = "`not_your_seat`, `not_a_member` or `missing_scope`"),
        (status = 409, description = "`game_not_finished`, `table_closed` or `quota_exceeded`"),
        (status = 422, description = "`deck_illegal` (with its `verdict`), `unknown_user`, `not_a_member`, `invalid_field` or `idempotency_key_reused`"),
    ),
)]
#[post("/games/{id}/rematch")]
async fn rematch_game(
    app: Data<AppState>,
    caller: Caller,
    id: Path<GameId>,
    _: NoParams,
    request: Result<Idempotent<JoinInput>>,
) -> Result<HttpResponse> {
    let user = caller.require(Scope::GamesPlay)?;
    let request = request?;
    let key = request.key(user);
    let rematch = games::rematch(&app, &caller, &id, request.body.deck, key).await?;
    if rematch.was_seated { ok(&app, rematch.game) } else { created(&app, rematch.game) }
}
