//! A simulation as clients see it.

use quarterdeck_games::bots::Bot;
use quarterdeck_games::simulation::Report;
use serde::Serialize;
use utoipa::ToSchema;

use super::game_json::{GameOptions, SeatDeck};
use crate::ids::SimulationId;
use crate::service::simulations::{self, BotSeat, Plan, Status};
use crate::time::Timestamp;

/// A series of bot games.
#[derive(Serialize, ToSchema)]
pub struct Simulation {
    id: SimulationId,
    status: SimulationStatus,
    system: String,
    #[schema(required)]
    format: Option<String>,
    options: GameOptions,
    seats: Vec<SimulationSeat>,
    /// How many games were asked for.
    games: u32,
    /// How many of them have been played.
    played: u64,
    /// The same seed, decks and cards give the same report.
    seed: u64,
    /// Whether the report has each card's `impact`.
    impact: bool,
    /// Over the games played so far; null before the first.
    #[schema(required)]
    report: Option<Report>,
    created_at: Timestamp,
    updated_at: Timestamp,
}

/// `stopped` is by its owner, and `failed` a fault of the server's. Both keep the games played before.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum SimulationStatus {
    Queued,
    Running,
    Finished,
    Stopped,
    Failed,
}

#[derive(Serialize, ToSchema)]
struct SimulationSeat {
    bot: Bot,
    #[schema(required)]
    deck: Option<SeatDeck>,
}

impl From<simulations::Simulation> for Simulation {
    fn from(simulation: simulations::Simulation) -> Self {
        let Plan { config, seats, games, seed, impact } = simulation.plan;
        let describe =
            |BotSeat { bot, deck }| SimulationSeat { bot, deck: deck.as_ref().map(SeatDeck::from) };
        let played = simulation.tally.games();
        Self {
            id: simulation.id,
            status: match simulation.status {
                Status::Queued => SimulationStatus::Queued,
                Status::Running => SimulationStatus::Running,
                Status::Finished => SimulationStatus::Finished,
                Status::Stopped => SimulationStatus::Stopped,
                Status::Failed => SimulationStatus::Failed,
            },
            system: config.system,
            format: config.format,
            options: GameOptions(config.options),
            seats: seats.into_iter().map(describe).collect(),
            games,
            played,
            seed,
            impact,
            report: (played > 0).then(|| simulation.tally.report()),
            created_at: simulation.created_at,
            updated_at: simulation.updated_at,
        }
    }
}
