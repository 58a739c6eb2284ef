//! The games, simulations and tunings in an account's export.

use serde::Serialize;
use utoipa::ToSchema;

use super::game_json::GameSummary;
use super::simulation_json::Simulation;
use super::tunings::Tuning;
use crate::api::http::JsonStream;
use crate::auth::Caller;
use crate::error::Result;
use crate::ids::GameId;
use crate::service::games::{ChatMessage, ListedGame, account_data};
use crate::service::{AppState, simulations};
use crate::time::Timestamp;

/// A user's games, simulations and tunings, newest first.
#[derive(Serialize, ToSchema)]
pub struct GamesExport {
    simulations: Vec<Simulation>,
    tunings: Vec<Tuning>,
    games: Vec<GameSummary>,
    /// What the user said at open tables.
    chat: Vec<ExportedChat>,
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
    /// With no games or chat, which [`Self::write_lists`] gives.
    pub async fn outline(app: &AppState, caller: &Caller) -> Result<Self> {
        let simulations = simulations::list(app, caller, None, i32::MAX as usize).await?;
        let tunings = simulations::tunings::list(app, caller, None, i32::MAX as usize).await?;
        Ok(Self {
            simulations: simulations.into_iter().map(Simulation::from).collect(),
            tunings: tunings.into_iter().map(Tuning::from).collect(),
            games: Vec::new(),
            chat: Vec::new(),
        })
    }

    pub async fn write_lists(app: &AppState, caller: &Caller, json: &mut JsonStream) -> Result<()> {
        account_data::each_game(app, caller, async |game| json.item(&GameSummary::of(app, &game)).await)
            .await?;
        json.end_list();
        let write_chat = async |game: ListedGame| {
            for message in account_data::messages_of(app, &caller.user, game.table).await? {
                json.item(&ExportedChat::from(message)).await?;
            }
            Ok(())
        };
        account_data::each_game(app, caller, write_chat).await?;
        json.end_list();
        Ok(())
    }
}
