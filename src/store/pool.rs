//! The connection pool's manager: it opens connections and finds broken ones.

use std::time::{Duration, Instant};

use diesel::r2d2::{ManageConnection, R2D2Connection};

use super::Connection;
use super::backend::Location;
use crate::error::{Error, Kind, Result};

/// A ping at each checkout would halve PostgreSQL's read rate, so a connection that has just worked gets none.
const SKIP_PING_WITHIN: Duration = Duration::from_millis(200);

pub struct Pooled {
    connection: Connection,
    /// `None` after a failure that may have been the connection's.
    worked_at: Option<Instant>,
}

impl Pooled {
    pub(super) fn run<T>(&mut self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let outcome = work(&mut self.connection);
        self.worked_at =
            (!outcome.as_ref().is_err_and(|error| error.kind == Kind::Unavailable)).then(Instant::now);
        outcome
    }
}

impl ManageConnection for Location {
    type Connection = Pooled;
    type Error = Error;

    fn connect(&self) -> Result<Pooled> {
        Ok(Pooled { connection: self.open()?, worked_at: Some(Instant::now()) })
    }

    fn is_valid(&self, pooled: &mut Pooled) -> Result<()> {
        if pooled.worked_at.is_some_and(|time| time.elapsed() < SKIP_PING_WITHIN) {
            Ok(())
        } else {
            Ok(pooled.connection.ping()?)
        }
    }

    fn has_broken(&self, pooled: &mut Pooled) -> bool {
        std::thread::panicking() || pooled.connection.is_broken()
    }
}
