//! Finding games.

use actix_web::web::Data;
use actix_web::{HttpResponse, get};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::game_json::uncached;
use crate::api::http::{Cursor, Limit, Params, page_of};
use crate::auth::{Scope, Visitor};
use crate::error::Result;
use crate::service::AppState;
use crate::service::games::{self, GameSummary};
use crate::store::games::{Filter, ListScope, Status};

pub fn routes(config: &mut ServiceConfig) {
    config.service(list_games);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListParams {
    /// Only games that the caller has created, sits at or is invited to.
    #[serde(default)]
    mine: bool,
    /// Only tables that wait for the caller to answer an invitation.
    #[serde(default)]
    invited: bool,
    /// Only tables with a seat that anyone may take.
    #[serde(default)]
    open: bool,
    #[param(inline, nullable = false)]
    status: Option<Status>,
    system: Option<String>,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

page_of!(GamePage, GameSummary);

/// Find games
///
/// Public games and the caller's own, newest first. `total` is null.
#[utoipa::path(tag = "games", security((), ("bearer" = ["games:play"])), params(ListParams), responses(
    (status = 200, description = "The games, without their views.", body = GamePage),
))]
#[get("/games")]
async fn list_games(
    app: Data<AppState>,
    visitor: Visitor,
    Params(params): Params<ListParams>,
) -> Result<HttpResponse> {
    let user = visitor.0.as_ref().and_then(|caller| caller.with(Scope::GamesPlay));
    let player = || visitor.signed_in()?.require(Scope::GamesPlay).cloned();
    let shelves = match (params.invited, params.mine) {
        (true, _) => vec![ListScope::Invitations(player()?)],
        (false, true) => vec![ListScope::Own(player()?)],
        (false, false) => user.cloned().map(ListScope::Own).into_iter().chain([ListScope::Public]).collect(),
    };
    let filter = Filter { system: params.system, status: params.status, has_open_seat: params.open };
    let (items, next) =
        games::list(&app, user, shelves, filter, Cursor::key(&params.cursor)?, params.limit.0).await?;
    Ok(uncached().json(GamePage { items, next_cursor: next.as_ref().map(Cursor::after), total: None }))
}
