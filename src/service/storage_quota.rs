//! The limit on how many bytes one user stores.

use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::settings::{Settings, Switch};
use crate::store::{Connection, stored_bytes};

/// `None` while quotas are off.
#[derive(Debug, Clone, Copy)]
pub(super) struct StorageQuota {
    mebibytes: Option<u32>,
}

impl StorageQuota {
    pub(super) fn of(settings: &Settings) -> Self {
        Self { mebibytes: (settings.rate_limit == Switch::On).then_some(settings.storage_quota) }
    }

    /// Refuses a write by a user who is at the limit, or whom `adding` bytes would take past it.
    pub(super) fn check(self, connection: &mut Connection, user: &Username, adding: usize) -> Result<()> {
        let Some(mebibytes) = self.mebibytes else { return Ok(()) };
        if stored_bytes::of(connection, user)? + adding as i64 >= i64::from(mebibytes) << 20 {
            let detail = format!(
                "The limit is {mebibytes} MiB stored for each user, art and earlier revisions included. \
                 Delete some art, a deck, a format or a system to make room."
            );
            return Err(Error::new(Kind::Conflict, "quota_exceeded", detail));
        }
        Ok(())
    }
}
