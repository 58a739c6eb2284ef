//! Reading an account and changing its password.

use std::net::IpAddr;

use super::password_check::PasswordCheck;
use crate::auth::{Caller, GrantKind, Secret, invalid_token, password};
use crate::error::Result;
use crate::service::{AppState, Requester};
use crate::store::accounts::{self, User, codes};

pub async fn read(app: &AppState, caller: &Caller) -> Result<User> {
    let username = caller.user.clone();
    app.database
        .read(move |connection| accounts::user(connection, &username))
        .await?
        .ok_or_else(invalid_token)
}

/// Changes the password, and ends every other password sign-in.
pub async fn change_password(
    app: &AppState,
    caller: Caller,
    current: Secret,
    new: Secret,
    from: IpAddr,
) -> Result<()> {
    let checked = PasswordCheck::of_caller(app, &caller, current, "/current_password", from).await?;
    let password_hash = Some(app.hashing.run(&Requester::at(from), move || password::hash(&new)).await?);
    let changed = app.database.write(move |tx| {
        let user = User { password_hash, ..checked.lock_user(tx)? };
        accounts::update_user(tx, &user)?;
        codes::delete_all_of(tx, &user.id)?;
        accounts::revoke_others(tx, &user.id, GrantKind::Password, &caller.grant)
    });
    changed.await
}
