//! Finding games.

use actix_web::web::Data;
use actix_web::{HttpResponse, get};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::game_json::{GameStatus, GameSummary, uncached};
use crate::api::http::{Cursor, Limit, Params, Routes, page_of};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;
use crate::service::games::{self, GameQuery};

pub fn routes(config: &mut Routes) {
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
    status: Option<GameStatus>,
    /// Leaves out the caller's own games that are not public.
    #[param(inline, nullable = false)]
    visibility: Option<ListedVisibility>,
    system: Option<String>,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ListedVisibility {
    Public,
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
    let query = GameQuery {
        is_own: params.mine,
        is_invitation: params.invited,
        is_public: params.visibility.is_some(),
        has_open_seat: params.open,
        status: params.status.map(Into::into),
        system: params.system,
    };
    let (found, next) =
        games::list(&app, &visitor, query, Cursor::key(&params.cursor)?, params.limit.0).await?;
    let items = GameSummary::each(&app, &found);
    Ok(uncached().json(GamePage { items, next_cursor: next.as_ref().map(Cursor::after), total: None }))
}
