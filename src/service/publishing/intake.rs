//! Bounds the room that large uploads take while they arrive, and shares it among users.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::error::{Error, Kind, Result};
use crate::ids::Username;

const RETRY_AFTER: Duration = Duration::from_secs(10);

pub(super) struct Intake {
    capacity: u64,
    /// An upload of this size needs no room, so large ones never keep it out.
    small: usize,
    /// An upload past this is refused unread, so it needs none either.
    largest: usize,
    /// Bytes by user.
    held: Arc<Mutex<HashMap<Username, u64>>>,
}

/// Room for one upload, which is given back when this is dropped.
pub struct Reservation {
    held: Arc<Mutex<HashMap<Username, u64>>>,
    user: Username,
    bytes: u64,
}

impl Intake {
    pub(super) fn new(capacity: u64, small: usize, largest: usize) -> Self {
        Self { capacity, small, largest, held: Arc::default() }
    }

    /// A user may hold as much as then remains free, so one user never takes more than half.
    pub(super) fn reserve(&self, user: &Username, declared_bytes: Option<usize>) -> Result<Reservation> {
        let bytes = match declared_bytes.unwrap_or(self.largest) {
            bytes if bytes <= self.small || bytes > self.largest => 0,
            bytes => bytes as u64,
        };
        let mut held = self.held.lock();
        let own = held.get(user).copied().unwrap_or(0) + bytes;
        let total = held.values().sum::<u64>() + bytes;
        if bytes > 0 && total + own > self.capacity {
            let detail = "The server is taking too many large files. Try again shortly.";
            return Err(Error::new(Kind::Unavailable, "busy", detail).retry_after(RETRY_AFTER));
        }
        held.insert(user.clone(), own);
        Ok(Reservation { held: Arc::clone(&self.held), user: user.clone(), bytes })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut held = self.held.lock();
        if let Some(left) = held.remove(&self.user).map(|own| own - self.bytes).filter(|left| *left > 0) {
            held.insert(self.user.clone(), left);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_user_leaves_room_for_another_and_gets_it_back() {
        let intake = Intake::new(80, 1, 10);
        let reserve = |user: &str, bytes| intake.reserve(&Username(user.to_owned()), Some(bytes));
        let alices: Vec<_> = (0..8).filter_map(|_| reserve("alice", 10).ok()).collect();
        assert_eq!(alices.len(), 4);
        assert!(reserve("alice", 1).is_ok() && reserve("bob", 10).is_ok());
        drop(alices);
        assert!(intake.held.lock().is_empty() && reserve("alice", 10).is_ok());
    }
}
