//! Sorts a database's errors into lost races (409), outages (503) and our own bugs (500).

use diesel::result::{DatabaseErrorInformation, DatabaseErrorKind, Error as QueryError};

use crate::error::{Error, Race};

/// SQLSTATE prefixes: a lost connection, a read-only standby, a lack of disk or memory, a lock timeout,
/// a shutdown or cancellation, and an I/O error.
const POSTGRES_OUTAGES: [&str; 6] = ["08", "25006", "53", "55P03", "57", "58"];
const POSTGRES_DEADLOCK: &str = "40P01";

/// Diesel passes on SQLite's message but not its result code. These are the fixed messages of `BUSY`,
/// `FULL`, `IOERR`, `CANTOPEN`, `READONLY`, `NOMEM` and `PROTOCOL`.
const SQLITE_OUTAGES: [&str; 7] = [
    SQLITE_BUSY,
    "database or disk is full",
    "disk I/O error",
    "unable to open database file",
    "attempt to write a readonly database",
    "out of memory",
    "locking protocol",
];
pub(super) const SQLITE_BUSY: &str = "database is locked";

impl From<QueryError> for Error {
    fn from(error: QueryError) -> Self {
        use DatabaseErrorKind::*;
        match &error {
            QueryError::DatabaseError(kind, details) => match kind {
                UniqueViolation => Error::lost_race(Race::UniqueKey),
                ForeignKeyViolation | RestrictViolation => Error::lost_race(Race::ForeignKey),
                SerializationFailure => Error::lost_race(Race::Deadlock),
                ClosedConnection | UnableToSendCommand => Error::unavailable(error),
                _ if details.sqlstate().is_some_and(|state| state.as_str() == POSTGRES_DEADLOCK) => {
                    Error::lost_race(Race::Deadlock)
                }
                _ if is_outage(details.as_ref()) => Error::unavailable(error),
                _ => Error::internal(error),
            },
            // Each of these follows a connection that failed in the middle of a transaction.
            QueryError::BrokenTransactionManager
            | QueryError::TransactionRolledBackByDatabase
            | QueryError::RollbackErrorOnCommit { .. } => Error::unavailable(error),
            _ => Error::internal(error),
        }
    }
}

fn is_outage(details: &dyn DatabaseErrorInformation) -> bool {
    match details.sqlstate() {
        Some(state) => POSTGRES_OUTAGES.iter().any(|prefix| state.as_str().starts_with(prefix)),
        None => SQLITE_OUTAGES.contains(&details.message()),
    }
}

#[cfg(test)]
mod tests {
    use diesel::connection::{Connection, SimpleConnection};
    use diesel::{QueryResult, SqliteConnection};

    use crate::error::{Error, Kind, Race};

    #[test]
    fn sqlite_errors_are_told_apart() -> QueryResult<()> {
        let mut sqlite = SqliteConnection::establish(":memory:").unwrap();
        sqlite.batch_execute(
            "PRAGMA foreign_keys = ON; CREATE TABLE t (id INTEGER PRIMARY KEY, parent REFERENCES t, data);
             INSERT INTO t (id) VALUES (1); PRAGMA max_page_count = 4",
        )?;
        let mut kind_of = |sql| Error::from(sqlite.batch_execute(sql).unwrap_err()).kind;
        assert_eq!(kind_of("SELECT missing FROM t"), Kind::Internal);
        assert_eq!(kind_of("SELEKT 1"), Kind::Internal);
        assert_eq!(kind_of("INSERT INTO t (id) VALUES (1)"), Kind::LostRace(Race::UniqueKey));
        assert_eq!(kind_of("INSERT INTO t (parent) VALUES (9)"), Kind::LostRace(Race::ForeignKey));
        assert_eq!(kind_of("INSERT INTO t (data) VALUES (zeroblob(100000))"), Kind::Unavailable);
        Ok(())
    }
}
