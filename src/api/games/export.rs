//! The games, simulations and tunings in an account's export.

use serde::Serialize;
use utoipa::ToSchema;

use super::game_json::GameSummary;
use super::simulation_json::Simulation;
use super::tunings::Tuning;
use crate::auth::Caller;
use crate::error::Result;
use crate::service::games::account_data;
use crate::service::{AppState, simulations};

/// A user's games, simulations and tunings, newest first.
#[derive(Serialize, ToSchema)]
pub struct GamesExport {
    games: Vec<GameSummary>,
    simulations: Vec<Simulation>,
    tunings: Vec<Tuning>,
}

impl GamesExport {
    pub async fn of(app: &AppState, caller: &Caller) -> Result<Self> {
        let games = account_data::export_for(app, &caller.user).await?;
        let simulations = simulations::list(app, caller, None, i32::MAX as usize).await?;
        let tunings = simulations::tunings::list(app, caller, None, i32::MAX as usize).await?;
        Ok(Self {
            games: GameSummary::each(app, &games),
            simulations: simulations.into_iter().map(Simulation::from).collect(),
            tunings: tunings.into_iter().map(Tuning::from).collect(),
        })
    }
}
