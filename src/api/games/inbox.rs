//! What waits for the caller, and the caller's own events.

use actix_web::web::Data;
use actix_web::{HttpResponse, get};
use serde::Serialize;
use utoipa::ToSchema;

use super::game_json::{GameSummary, uncached};
use crate::api::http::{NoParams, Routes, sse};
use crate::auth::Caller;
use crate::error::Result;
use crate::service::AppState;
use crate::service::games::{self, GameNews, ListedGame, UserFeed};
use crate::time::Timestamp;

pub fn routes(config: &mut Routes) {
    config.service(get_inbox).service(stream_own_events);
}

/// What waits for a user now.
#[derive(Serialize, ToSchema)]
struct Inbox {
    /// The server's time, against which deadlines count.
    now: Timestamp,
    /// Turns and then invitations, each newest game first.
    items: Vec<InboxItem>,
}

#[derive(Serialize, ToSchema)]
struct InboxItem {
    #[serde(rename = "type")]
    kind: InboxItemKind,
    game: GameSummary,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum InboxItemKind {
    Invitation,
    RematchOffer,
    YourTurn,
}

/// Something has happened in one of a user's games.
#[derive(Serialize, ToSchema)]
pub struct UserEvent {
    #[serde(rename = "type")]
    kind: UserEventKind,
    /// The server's time, against which deadlines count.
    now: Timestamp,
    /// As it stands now. Null with `sync`.
    #[schema(required)]
    game: Option<GameSummary>,
}

/// `sync` says that events may have been missed or deadlines moved, and `inbox_changed` that the user has
/// moved or taken a seat.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum UserEventKind {
    Sync,
    Invitation,
    RematchOffer,
    GameStarted,
    YourTurn,
    GameEnded,
    InboxChanged,
}

impl UserEvent {
    fn new(app: &AppState, event: games::UserEvent) -> Self {
        let now = Timestamp::now();
        let games::UserEvent::Game(news, game) = event else {
            return Self { kind: UserEventKind::Sync, now, game: None };
        };
        let kind = match news {
            GameNews::Invited => UserEventKind::Invitation,
            GameNews::RematchOffered => UserEventKind::RematchOffer,
            GameNews::Started => UserEventKind::GameStarted,
            GameNews::TurnBegan => UserEventKind::YourTurn,
            GameNews::Ended => UserEventKind::GameEnded,
            GameNews::SeatTaken | GameNews::TurnEnded => UserEventKind::InboxChanged,
        };
        Self { kind, now, game: Some(GameSummary::of(app, &game)) }
    }
}

/// Read what waits for you
///
/// Your invitations, offers of a rematch, and the games in which it is your turn.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])),
    responses((status = 200, description = "The inbox.", body = Inbox)),
)]
#[get("/me/inbox")]
async fn get_inbox(app: Data<AppState>, caller: Caller, _: NoParams) -> Result<HttpResponse> {
    let inbox = games::inbox(&app, &caller).await?;
    let item = |kind, game: &ListedGame| InboxItem { kind, game: GameSummary::of(&app, game) };
    let turns = inbox.turns.iter().map(|game| item(InboxItemKind::YourTurn, game));
    let invitations = inbox.invitations.iter().map(|game| match game.table.rematch_of {
        Some(_) => item(InboxItemKind::RematchOffer, game),
        None => item(InboxItemKind::Invitation, game),
    });
    Ok(uncached().json(Inbox { now: Timestamp::now(), items: turns.chain(invitations).collect() }))
}

/// Follow your own events
///
/// Server-Sent Events from all of your games. The `data` of each is a `UserEvent`. Nothing is replayed: the
/// first message is `sync`, and after each `sync` you read `/me/inbox`. If the stream ends, connect again.
#[utoipa::path(tag = "games", security(("bearer" = ["games:play"])),
    responses((status = 200, description = "The stream.", content_type = "text/event-stream", body = String)),
)]
#[get("/me/events")]
async fn stream_own_events(app: Data<AppState>, caller: Caller, _: NoParams) -> Result<HttpResponse> {
    let mut feed = UserFeed::open(&app, &caller)?;
    Ok(sse::respond(async move || {
        let next = feed.next(&app).await?;
        next.map(|event| sse::message(None, &UserEvent::new(&app, event))).transpose()
    }))
}
