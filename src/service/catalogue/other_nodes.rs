//! Read-your-writes across nodes: an edit is answered once every node has it in memory.
//!
//! So the writer waits, and no read has to ask the database whether its copy is current.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::CatalogueCache;
use crate::error::Result;
use crate::ids::random_id;
use crate::store::Change;
use crate::store::catalogue::{Fans, LayerId};

/// A node that takes longer is cut off or overloaded. It catches up later, and the edit is answered without it.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// By the token of each request to catch up, a permit for each node that has answered. The requester owns the
/// entry for as long as it holds a clone.
#[derive(Default)]
pub(super) struct Answers(Mutex<HashMap<String, Arc<Semaphore>>>);

impl Answers {
    fn expect(&self, token: &str) -> Arc<Semaphore> {
        let mut awaited = self.0.lock();
        awaited.retain(|_, answers| Arc::strong_count(answers) > 1);
        Arc::clone(awaited.entry(token.to_owned()).or_insert_with(|| Arc::new(Semaphore::new(0))))
    }

    pub(super) fn count(&self, token: &str) {
        if let Some(answers) = self.0.lock().get(token) {
            answers.add_permits(1);
        }
    }
}

impl CatalogueCache {
    /// Waits until every node serves the layer's newest version. The edit is stored already, so this cannot fail.
    pub async fn await_other_nodes(&self, layer: &LayerId) {
        match tokio::time::timeout(LONGEST_WAIT, self.ask_all_nodes(layer)).await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => tracing::warn!(%error, "other nodes were not asked to catch up"),
            Err(_) => tracing::warn!(system = %layer.system, "a node is slow to catch up"),
        }
    }

    async fn ask_all_nodes(&self, layer: &LayerId) -> Result<()> {
        let nodes = self.database.read(|connection| connection.count_nodes()).await?;
        if nodes <= 1 {
            return Ok(());
        }
        let token = random_id();
        let answers = self.answers.expect(&token);
        self.announce(Change::CatchUp { layer: layer.clone(), token }).await?;
        // This node is one of those that answer.
        drop(answers.acquire_many(nodes as u32).await);
        Ok(())
    }

    pub(super) async fn catch_up_and_answer(self: Arc<Self>, layer: LayerId, token: String) {
        Arc::clone(&self).follow_one(layer.system, Fans::Only(layer.fan.into_iter().collect())).await;
        if let Err(error) = self.announce(Change::CaughtUp { token }).await {
            tracing::warn!(%error, "another node was not told that this one has caught up");
        }
    }

    async fn announce(&self, change: Change) -> Result<()> {
        let announced = self.database.write(move |tx| {
            tx.announce(change);
            Ok(())
        });
        announced.await
    }
}
