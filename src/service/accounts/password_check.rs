//! Checks a password, off the request threads and within the limits on guessing.

use std::net::IpAddr;
use std::sync::Arc;

use super::authentication::suspended;
use crate::auth::{Caller, Secret, password};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::{AppState, Requester};
use crate::store::Tx;
use crate::store::accounts::{self, User};

/// A user who has just given the right password.
pub(super) struct PasswordCheck {
    checked: User,
    refusal: Error,
}

impl PasswordCheck {
    /// The refusal, its timing and the throttle are the same whether or not the user exists.
    pub(super) async fn of_credentials(
        app: &AppState,
        username: Username,
        password: Secret,
        from: IpAddr,
    ) -> Result<Self> {
        let refusal = Error::new(
            Kind::Unauthenticated,
            "invalid_credentials",
            "The username or the password is wrong.",
        );
        Self::check(app, username, password, from, refusal).await
    }

    pub(super) async fn of_caller(
        app: &AppState,
        caller: &Caller,
        password: Secret,
        field: &str,
        from: IpAddr,
    ) -> Result<Self> {
        let refusal =
            Error::field("wrong_password", field, "The password is wrong.").of_kind(Kind::Forbidden);
        Self::check(app, caller.require_password_sign_in()?.clone(), password, from, refusal).await
    }

    async fn check(
        app: &AppState,
        username: Username,
        password: Secret,
        from: IpAddr,
        refusal: Error,
    ) -> Result<Self> {
        app.limits.check_guess_limits(&username, from)?;
        app.limits.count_password_check(from)?;
        let limits = Arc::clone(&app.limits);
        let lookup = username.clone();
        let user = app.database.read(move |connection| accounts::user(connection, &lookup)).await?;
        let verify = move || {
            // Again, now that the guesses which were queued ahead of this one have been counted.
            limits.check_guess_limits(&username, from)?;
            let stored = user.as_ref().and_then(|user| user.password_hash.as_deref());
            let is_right = password::verify(&password, stored)?;
            if is_right && let Some(checked) = user {
                return Ok(Self { checked, refusal });
            }
            limits.count_wrong_guess(&username, from);
            // The name is not logged, because people sometimes type their password in its place.
            tracing::info!(address = %from, "a password was wrong");
            Err(refusal)
        };
        app.hashing.run(&Requester::at(from), verify).await
    }

    /// Locks the account. It fails if the password was changed while it was being checked.
    pub(super) fn lock_user(self, tx: &mut Tx) -> Result<User> {
        let user = accounts::lock_user(tx, &self.checked.id)?;
        let user =
            user.filter(|user| user.password_hash == self.checked.password_hash).ok_or(self.refusal)?;
        if user.is_suspended { Err(suspended()) } else { Ok(user) }
    }
}
