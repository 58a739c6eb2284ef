//! Tables, moves, bots, clocks and simulations.

use std::sync::Arc;

use super::Node;
use crate::store::Database;

pub struct Runtime;

impl Runtime {
    pub fn new(_database: &Database) -> Self {
        Self
    }

    pub fn shut_down(&self) {}
}

pub fn start(_node: &Arc<Node>) {}
