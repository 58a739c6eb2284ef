//! Reads a game as it stands, at once or as a long poll.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use quarterdeck_games::engine::Seat;
use tokio::time::{Instant, timeout_at};

use super::access::GameViewer;
use super::feed::Watcher;
use super::game::{GameAtVersion, current};
use super::step::Status;
use crate::error::Result;
use crate::ids::GameId;
use crate::service::AppState;
use crate::store::games;

/// A game that the caller may see.
pub struct VisibleGame {
    pub game: Arc<GameAtVersion>,
    /// `None` for a spectator.
    pub seat: Option<Seat>,
    /// Its unfinished rematch. Only players are told.
    pub rematch: Option<GameId>,
}

/// How long to hold a request for a game, and for what.
pub struct LongPoll {
    pub timeout: Duration,
    /// Wait for a version after this one, and not for the viewer's turn.
    pub after: Option<i64>,
    /// Where the request is from.
    pub address: IpAddr,
}

pub async fn read(app: &AppState, viewer: &GameViewer, id: &GameId, poll: LongPoll) -> Result<VisibleGame> {
    let is_ready = async |game: &Arc<GameAtVersion>| -> Result<bool> {
        let seat = viewer.current_seat(app, game).await?;
        let can_act = seat.is_some_and(|seat| game.step.progress.to_act.contains(seat));
        let is_reached = poll.after.map_or(can_act, |after| i64::from(game.step.version) > after);
        Ok(is_reached || game.is_finished())
    };
    let mut game = current(app, id).await?;
    if !is_ready(&game).await? && !poll.timeout.is_zero() {
        let mut watcher = Watcher::new(app, id, viewer, poll.address)?;
        let deadline = Instant::now() + poll.timeout;
        loop {
            let newest = watcher.newest(app).await?;
            // The channel may not yet have been told of a step that another node stored.
            if newest.step.version > game.step.version {
                game = newest;
            }
            if is_ready(&game).await? || timeout_at(deadline, watcher.changed(app)).await != Ok(true) {
                break;
            }
        }
    }
    let seat = viewer.current_seat(app, &game).await?;
    let rematch =
        if game.is_finished() && seat.is_some() { unfinished_rematch(app, id).await? } else { None };
    Ok(VisibleGame { game, seat, rematch })
}

/// A game as it stands, with the seat for which the player moves.
pub async fn read_as_player(
    app: &AppState,
    player: &GameViewer,
    id: &GameId,
) -> Result<(Arc<GameAtVersion>, Seat)> {
    let game = current(app, id).await?;
    let seat = player.playing_seat(&game)?;
    Ok((game, seat))
}

pub(super) async fn unfinished_rematch(app: &AppState, id: &GameId) -> Result<Option<GameId>> {
    let id = id.clone();
    app.database.read(move |connection| games::rematch_of(connection, &id, &Status::UNFINISHED)).await
}
