//! Bot games are played in time slices, so that a long run holds up no other and a node that stops loses one
//! slice.

use std::thread;
use std::time::Duration;

use tokio::sync::oneshot;

use crate::error::{Error, Result};

pub(super) const SLICE: Duration = Duration::from_millis(750);

/// Not one of the runtime's threads: the process waits for those before it exits, and one game can be long.
pub(super) async fn on_own_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, outcome) = oneshot::channel();
    let thread = thread::Builder::new().name("simulation".to_owned());
    thread.spawn(move || drop(sender.send(work()))).map_err(Error::unavailable)?;
    outcome.await.map_err(|_| Error::internal("a game panicked"))?
}
