//! The games, simulations and tunings in an account's export.

use serde::Serialize;
use utoipa::ToSchema;

use super::game_json::GameSummary;
use super::simulation_json::Simulation;
use super::tunings::Tuning;
use crate::auth::Caller;
use crate::error::Result;
use crate::ids::GameId;
use crate::service::games::{ChatMessage, account_data};
use crate::service::{AppState, simulations};
use crate::time::Timestamp;

/// A user's games, simulations and tunings, newest first.
#[derive(Serialize, ToSchema)]
pub struct GamesExport {
    games: Vec<GameSummary>,
    /// What the user said at open tables.
    chat: Vec<ExportedChat>,
    simulations: Vec<Simulation>,
    tunings: Vec<Tuning>,
}

#[derive(Serialize, ToSchema)]
struct ExportedChat {
    game: GameId,
    at: Timestamp,
    message: String,
}

impl From<ChatMessage> for ExportedChat {
    fn from(ChatMessage { game, at, text }: ChatMessage) -> Self {
        Self { game, at, message: text }
    }
}

impl GamesExport {
    pub async fn of(app: &AppState, caller: &Caller) -> Result<Self> {
        let (games, chat) = account_data::export_for(app, &caller.user).await?;
        let simulations = simulations::list(app, caller, None, i32::MAX as usize).await?;
        let tunings = simulations::tunings::list(app, caller, None, i32::MAX as usize).await?;
        Ok(Self {
            games: GameSummary::each(app, &games),
            chat: chat.into_iter().map(ExportedChat::from).collect(),
            simulations: simulations.into_iter().map(Simulation::from).collect(),
            tunings: tunings.into_iter().map(Tuning::from).collect(),
        })
    }
}
