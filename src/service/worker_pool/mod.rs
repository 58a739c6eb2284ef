//! Runs one kind of costly work off the request threads, shared fairly between those who ask for it.

mod schedule;

use std::net::IpAddr;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Duration;

use parking_lot::Mutex;

use self::schedule::{Schedule, Ticket};
use super::limits::client_network;
use super::preemption::preemptible;
use crate::auth::Visitor;
use crate::error::{Error, Kind, Result};
use crate::ids::Username;

/// Whose share of a pool a task comes out of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Requester {
    User(Username),
    /// Someone who is not signed in.
    Address(IpAddr),
    /// Work of a user's that nobody is waiting for. It does not delay the same user's requests.
    Background(Username),
}

impl Requester {
    pub fn of(visitor: &Visitor, address: IpAddr) -> Self {
        visitor.0.as_ref().map_or_else(|| Self::at(address), |caller| Self::user(&caller.user))
    }

    pub fn user(user: &Username) -> Self {
        Self::User(user.clone())
    }

    pub fn at(address: IpAddr) -> Self {
        Self::Address(client_network(address))
    }
}

/// Half of the cores, which leaves the rest of the service responsive during a flood of one kind of work.
pub(super) fn background_threads() -> usize {
    available_parallelism().map_or(1, |cores| cores.get().div_ceil(2))
}

pub struct WorkerPool {
    /// A plural noun, for the refusal.
    work: &'static str,
    schedule: Arc<Mutex<Schedule>>,
}

/// A task's entry in the schedule. Dropping it, when the task ends or is abandoned, lets the next one start.
struct Entry {
    schedule: Arc<Mutex<Schedule>>,
    ticket: Ticket,
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.schedule.lock().remove(&self.ticket);
    }
}

impl WorkerPool {
    pub fn new(work: &'static str) -> Self {
        Self { work, schedule: Arc::new(Mutex::new(Schedule::new(background_threads()))) }
    }

    /// How many tasks wait or run.
    pub fn tasks(&self) -> usize {
        self.schedule.lock().len()
    }

    /// Runs a task in the requester's turn, or refuses with `busy` if the requester has too many waiting.
    pub async fn run<T: Send + 'static>(
        &self,
        requester: &Requester,
        task: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ticket = self.schedule.lock().add(requester).ok_or_else(|| self.busy())?;
        let entry = Entry { schedule: Arc::clone(&self.schedule), ticket };
        entry.ticket.started().await;
        let outcome = tokio::task::spawn_blocking(move || {
            let _entry = entry;
            preemptible(task)
        });
        outcome.await.map_err(Error::internal)?
    }

    fn busy(&self) -> Error {
        let detail = format!("The server has too many {} waiting. Try again shortly.", self.work);
        Error::new(Kind::Unavailable, "busy", detail).retry_after(Duration::from_secs(2))
    }
}
