//! A tuning, and how it is stored.

use quarterdeck_games::tuner::{Settings, TuningResult};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::ids::{TuningId, Username};
use crate::service::games::{GameConfig, SeatedDeck};
use crate::service::simulations::model::Status;
use crate::store::tunings::TuningRow;
use crate::store::{from_json, from_name, to_json};
use crate::time::Timestamp;

#[derive(Debug, Clone)]
pub struct Tuning {
    pub id: TuningId,
    pub owner: Username,
    pub status: Status,
    pub plan: TuningPlan,
    pub played: u64,
    pub outcome: Outcome,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TuningPlan {
    pub config: GameConfig,
    pub deck: SeatedDeck,
    pub against: Vec<SeatedDeck>,
    pub settings: Settings,
}

/// A finished tuning has the first, and a failed one the second.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub result: Option<TuningResult>,
    pub failure: Option<String>,
}

impl Tuning {
    pub(super) fn from_row(row: TuningRow) -> Result<Self> {
        Ok(Self {
            id: row.id,
            owner: row.owner_id,
            status: from_name(&row.status)?,
            plan: from_json(&row.plan)?,
            played: row.played as u64,
            outcome: from_json(&row.outcome)?,
            created_at: row.created_at,
            updated_at: row.updated_at,
        })
    }

    pub(super) fn to_row(&self) -> Result<TuningRow> {
        Ok(TuningRow {
            id: self.id.clone(),
            owner_id: self.owner.clone(),
            status: self.status.name().to_owned(),
            played: self.played as i32,
            plan: to_json(&self.plan)?,
            outcome: to_json(&self.outcome)?,
            created_at: self.created_at,
            updated_at: self.updated_at,
        })
    }
}
