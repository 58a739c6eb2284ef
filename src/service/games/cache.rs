//! What a node keeps in memory for games. All of it can be rebuilt from the database.

use std::sync::Arc;

use quarterdeck_games::engine::Seat;
use quick_cache::sync::Cache;

use super::clocks::Uptime;
use super::game::GameAtVersion;
use super::outages::Outages;
use super::pinned_cards::Pin;
use super::shown_cards::ShownCards;
use super::subscriptions::Subscriptions;
use crate::ids::GameId;
use crate::store::Database;

const CACHED_GAMES: usize = 1024;
/// Pins are read mostly while a page loads.
const CACHED_PINS: usize = 32;

pub struct GameCache {
    /// The newest version that this node has seen of each game.
    pub(super) recent: Cache<GameId, Arc<GameAtVersion>>,
    pub(super) may_hold_fan_cards: Cache<GameId, bool>,
    pub(super) pins: Cache<GameId, Option<Arc<[Pin]>>>,
    pub(super) shown_cards: Cache<(GameId, Option<Seat>), ShownCards>,
    pub(super) subscriptions: Arc<Subscriptions>,
    pub(super) uptime: Uptime,
}

impl GameCache {
    pub fn new(database: &Database) -> Self {
        Self {
            recent: Cache::new(CACHED_GAMES),
            may_hold_fan_cards: Cache::new(CACHED_GAMES),
            pins: Cache::new(CACHED_PINS),
            shown_cards: Cache::new(CACHED_GAMES),
            subscriptions: Subscriptions::new(database),
            uptime: Uptime::default(),
        }
    }

    pub fn outages(&self) -> Arc<Outages> {
        self.uptime.outages()
    }
}
