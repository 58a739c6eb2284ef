//! Decides which task of a pool starts next: round-robin between requesters, in order of arrival for each.

use std::sync::Arc;

use tokio::sync::Notify;

use super::Requester;

/// How many tasks may wait or run. One requester can hold at most half of them.
const CAPACITY: usize = 512;

/// Identifies a task, and tells it when to start.
#[derive(Clone, Default)]
pub(super) struct Ticket(Arc<Notify>);

impl Ticket {
    pub(super) async fn started(&self) {
        self.0.notified().await;
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

struct Task {
    requester: Requester,
    ticket: Ticket,
}

pub(super) struct Schedule {
    threads: usize,
    running: Vec<Task>,
    /// In the order in which they will start.
    waiting: Vec<Task>,
}

impl Schedule {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, running: Vec::new(), waiting: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.running.len() + self.waiting.len()
    }

    /// `None` if the requester holds as many places as are still free. With this dynamic threshold each
    /// flood leaves room for everyone else.
    pub(super) fn add(&mut self, requester: &Requester) -> Option<Ticket> {
        let held = self.running.iter().chain(&self.waiting).filter(|task| task.requester == *requester);
        if held.count() >= CAPACITY - self.len() {
            return None;
        }
        let ticket = Ticket::default();
        self.waiting.push(Task { requester: requester.clone(), ticket: ticket.clone() });
        self.start_tasks();
        Some(ticket)
    }

    pub(super) fn remove(&mut self, ticket: &Ticket) {
        self.running.retain(|task| !task.ticket.is(ticket));
        self.waiting.retain(|task| !task.ticket.is(ticket));
        self.start_tasks();
    }

    fn start_tasks(&mut self) {
        while let Some(next) = self.waiting.iter().position(|task| self.has_thread_for(&task.requester)) {
            let task = self.waiting.remove(next);
            // The sort is stable, so it only moves this requester's other tasks to the back.
            self.waiting.sort_by_key(|other| other.requester == task.requester);
            task.ticket.0.notify_one();
            self.running.push(task);
        }
    }

    /// One extra thread is kept for a requester with nothing running, so that a short task does not wait
    /// for the end of somebody else's long one.
    fn has_thread_for(&self, requester: &Requester) -> bool {
        let is_idle = || self.running.iter().all(|task| task.requester != *requester);
        self.running.len() < self.threads || (self.running.len() == self.threads && is_idle())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::Username;

    fn user(name: &str) -> Requester {
        Requester::User(Username(name.to_owned()))
    }

    fn is_running(schedule: &Schedule, ticket: &Ticket) -> bool {
        schedule.running.iter().any(|task| task.ticket.is(ticket))
    }

    #[test]
    fn a_flood_is_refused_and_neither_delays_nor_refuses_another_requester() {
        let mut schedule = Schedule::new(2);
        let flood: Vec<_> = std::iter::from_fn(|| schedule.add(&user("mallory"))).collect();
        assert_eq!(flood.len(), 256);
        assert_eq!(schedule.running.len(), 2);

        let other = schedule.add(&user("alice")).unwrap();
        assert!(is_running(&schedule, &other));
        schedule.remove(&other);
        assert_eq!(schedule.running.len(), 2);
    }

    #[test]
    fn requesters_take_turns_however_many_tasks_each_has_waiting() {
        let mut schedule = Schedule::new(1);
        for (name, tasks) in [("a", 50), ("b", 50), ("c", 2), ("d", 2)] {
            (0..tasks).for_each(|_| assert!(schedule.add(&user(name)).is_some()));
        }
        let mut finished = Vec::new();
        while let Some(oldest) = schedule.running.first() {
            assert!(schedule.running.len() <= 2);
            finished.push(oldest.requester.clone());
            schedule.remove(&oldest.ticket.clone());
        }
        assert_eq!(finished.len(), 104);
        // Two tasks were running before `c` and `d` came. Then two rounds serve each of the four twice.
        for name in ["c", "d"] {
            assert_eq!(finished[..10].iter().filter(|done| **done == user(name)).count(), 2);
        }
    }

    #[test]
    fn an_abandoned_task_gives_up_its_place() {
        let mut schedule = Schedule::new(1);
        let [first, abandoned, last] = [(); 3].map(|()| schedule.add(&user("alice")).unwrap());
        schedule.remove(&abandoned);
        assert!(!is_running(&schedule, &last));
        schedule.remove(&first);
        assert!(is_running(&schedule, &last));
    }
}
