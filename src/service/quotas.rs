//! Limits on how many things, and how many bytes, one user stores.

use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::settings::{Settings, Switch};
use crate::store::{Connection, stored_bytes};

/// How many of something one user may have.
#[derive(Debug, Clone, Copy)]
pub(super) struct Quota {
    /// A plural noun.
    pub of: &'static str,
    pub most: i64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Quotas {
    are_on: bool,
    mebibytes: u32,
}

impl Quotas {
    pub(super) fn of(settings: &Settings) -> Self {
        Self { are_on: settings.rate_limit == Switch::On, mebibytes: settings.storage_quota }
    }

    /// Refuses one more of something that is at its quota. `held` is asked only while quotas are on.
    pub(super) fn check(self, Quota { of, most }: Quota, held: impl FnOnce() -> Result<i64>) -> Result<()> {
        if self.are_on && held()? >= most {
            return Err(exceeded(format!("The limit is {most} {of}.")));
        }
        Ok(())
    }

    /// Refuses a write by a user who is at the limit, or whom `adding` bytes would take past it.
    pub(super) fn check_storage(
        self,
        connection: &mut Connection,
        user: &Username,
        adding: usize,
    ) -> Result<()> {
        let Self { are_on, mebibytes } = self;
        if are_on && stored_bytes::of(connection, user)? + adding as i64 >= i64::from(mebibytes) << 20 {
            return Err(exceeded(format!(
                "The limit is {mebibytes} MiB stored for each user, art and earlier revisions included. \
                 Delete some art, a deck, a format or a system to make room."
            )));
        }
        Ok(())
    }
}

fn exceeded(detail: String) -> Error {
    Error::new(Kind::Conflict, "quota_exceeded", detail)
}
