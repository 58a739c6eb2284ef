//! Accounts, and every way of acting for one: password sign-ins, personal tokens and OAuth apps.

pub mod authentication;
pub mod deletion;
pub mod export;
pub mod grants;
pub mod oauth;
mod password_check;
pub mod profile;
pub mod sessions;
pub mod sign_in;

use crate::auth::invalid_token;
use crate::error::Result;
use crate::ids::Username;
use crate::store::{Tx, accounts};

/// Refuses a user whose account was deleted while their request was under way, and keeps it from being
/// deleted until the commit. Nothing would erase what was stored afterwards.
pub(super) fn hold_account(tx: &mut Tx, user: &Username) -> Result<()> {
    accounts::lock_user(tx, user)?.map(drop).ok_or_else(invalid_token)
}
