//! An asynchronous lock for each key, which takes memory only while it is held or awaited.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard};

pub struct KeyedMutex<K>(parking_lot::Mutex<HashMap<K, Weak<Mutex<()>>>>);

impl<K> Default for KeyedMutex<K> {
    fn default() -> Self {
        Self(parking_lot::Mutex::default())
    }
}

impl<K: Clone + Eq + Hash> KeyedMutex<K> {
    pub async fn lock(&self, key: &K) -> OwnedMutexGuard<()> {
        self.mutex(key).lock_owned().await
    }

    pub fn try_lock(&self, key: &K) -> Option<OwnedMutexGuard<()>> {
        self.mutex(key).try_lock_owned().ok()
    }

    /// The keys that are locked or awaited.
    pub fn keys(&self) -> Vec<K> {
        self.0
            .lock()
            .iter()
            .filter(|(_, mutex)| mutex.strong_count() > 0)
            .map(|(key, _)| key.clone())
            .collect()
    }

    fn mutex(&self, key: &K) -> Arc<Mutex<()>> {
        let mut mutexes = self.0.lock();
        mutexes.get(key).and_then(Weak::upgrade).unwrap_or_else(|| {
            mutexes.retain(|_, mutex| mutex.strong_count() > 0);
            let mutex = Arc::default();
            mutexes.insert(key.clone(), Arc::downgrade(&mutex));
            mutex
        })
    }
}
