//! Runs one kind of costly work off the request threads, a little at a time.

use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::error::{Error, Kind, Result};

/// How many jobs may wait or run before the next is refused.
const CAPACITY: usize = 256;

/// A lane takes at most half of the cores, so a flood of its work leaves the rest of the service responsive.
pub struct WorkerPool {
    work: &'static str,
    places: Semaphore,
    threads: Arc<Semaphore>,
}

impl WorkerPool {
    /// `work` is a plural noun, for the refusal.
    pub fn new(work: &'static str) -> Self {
        let threads = available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
        Self { work, places: Semaphore::new(CAPACITY), threads: Arc::new(Semaphore::new(threads)) }
    }

    /// How many jobs wait or run.
    pub fn jobs(&self) -> usize {
        CAPACITY - self.places.available_permits()
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let _place = self.places.try_acquire().map_err(|_| {
            let detail = format!("The server has too many {} waiting. Try again shortly.", self.work);
            Error::new(Kind::Unavailable, "busy", detail).retry_after(Duration::from_secs(2))
        })?;
        let thread = Arc::clone(&self.threads).acquire_owned().await.map_err(Error::internal)?;
        let outcome = tokio::task::spawn_blocking(move || {
            let _thread = thread;
            job()
        });
        outcome.await.map_err(Error::internal)?
    }
}
