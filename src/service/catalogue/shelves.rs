//! The editions in memory, within a budget.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use super::LoadedSystem;
use crate::time::Timestamp;

pub(super) struct Shelves {
    budget: usize,
    by_system: HashMap<String, Shelved>,
    system_by_format: HashMap<String, String>,
}

struct Shelved {
    edition: Arc<LoadedSystem>,
    weight: usize,
    /// In seconds, so that readers seldom write to it.
    last_used: AtomicI64,
}

impl Shelves {
    pub(super) fn new(budget: usize) -> Self {
        Self { budget, by_system: HashMap::new(), system_by_format: HashMap::new() }
    }

    pub(super) fn get(&self, system: &str, now: Timestamp) -> Option<Arc<LoadedSystem>> {
        let (shelved, second) = (self.by_system.get(system)?, now.millis() / 1000);
        if shelved.last_used.load(Ordering::Relaxed) != second {
            shelved.last_used.store(second, Ordering::Relaxed);
        }
        Some(Arc::clone(&shelved.edition))
    }

    pub(super) fn with_format(&self, format: &str, now: Timestamp) -> Option<Arc<LoadedSystem>> {
        self.get(self.system_by_format.get(format)?, now)
    }

    pub(super) fn editions(&self) -> impl Iterator<Item = &Arc<LoadedSystem>> {
        self.by_system.values().map(|shelved| &shelved.edition)
    }

    /// Shelves an edition, and returns those that made way for it, to be dropped outside the lock.
    pub(super) fn put(&mut self, edition: Arc<LoadedSystem>, weight: usize) -> Vec<Arc<LoadedSystem>> {
        let system = edition.row.id.clone();
        let mut displaced = Vec::from_iter(self.remove(&system));
        while self.by_system.values().map(|shelved| shelved.weight).sum::<usize>() + weight > self.budget
            && let Some(idlest) = self.idlest()
        {
            displaced.extend(self.remove(&idlest));
        }
        self.system_by_format.extend(edition.formats().map(|format| (format.id.to_string(), system.clone())));
        let last_used = AtomicI64::new(Timestamp::now().millis() / 1000);
        self.by_system.insert(system, Shelved { edition, weight, last_used });
        displaced
    }

    pub(super) fn remove(&mut self, system: &str) -> Option<Arc<LoadedSystem>> {
        self.system_by_format.retain(|_, holder| holder != system);
        self.by_system.remove(system).map(|shelved| shelved.edition)
    }

    /// Built-in systems always stay.
    fn idlest(&self) -> Option<String> {
        let users_own = self.by_system.iter().filter(|(_, shelved)| shelved.edition.owner().is_some());
        users_own
            .min_by_key(|(_, shelved)| shelved.last_used.load(Ordering::Relaxed))
            .map(|(id, _)| id.clone())
    }
}
