//! A simulation, and how it is stored.

use quarterdeck_games::bots::Bot;
use quarterdeck_games::simulation::Tally;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::ids::SimulationId;
use crate::service::games::{GameConfig, SeatedDeck};
use crate::store::simulations::SimulationRow;
use crate::store::{from_json, from_name, to_json};
use crate::time::Timestamp;

#[derive(Debug, Clone)]
pub struct Simulation {
    pub id: SimulationId,
    pub status: Status,
    pub plan: Plan,
    pub tally: Tally,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Running,
    Finished,
    Stopped,
    Failed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    #[serde(rename = "contest")]
    pub config: GameConfig,
    pub seats: Vec<BotSeat>,
    pub games: u32,
    pub seed: u64,
    #[serde(default)]
    pub impact: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BotSeat {
    pub bot: Bot,
    pub deck: Option<SeatedDeck>,
}

impl Status {
    pub(super) const UNFINISHED: [&str; 2] = [Self::Queued.name(), Self::Running.name()];

    /// As the status column holds it.
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Finished => "finished",
            Self::Stopped => "stopped",
            Self::Failed => "failed",
        }
    }
}

impl Simulation {
    pub(super) fn from_row(row: SimulationRow) -> Result<Self> {
        Ok(Self {
            id: row.id,
            status: from_name(&row.status)?,
            plan: from_json(&row.plan)?,
            tally: from_json(&row.tally)?,
            created_at: row.created_at,
            updated_at: row.updated_at,
        })
    }

    pub(super) fn to_row(&self) -> Result<SimulationRow> {
        Ok(SimulationRow {
            id: self.id.clone(),
            status: self.status.name().to_owned(),
            played: self.tally.games() as i32,
            plan: to_json(&self.plan)?,
            tally: to_json(&self.tally)?,
            created_at: self.created_at,
            updated_at: self.updated_at,
        })
    }
}
