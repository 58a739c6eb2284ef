//! Registering, signing in and changing a password.

use super::Node;
use super::authentication::suspended;
use super::sessions::{Session, Tokens};
use crate::auth::{Caller, GrantKind, Scopes, Secret, invalid_token, password};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::store::Tx;
use crate::store::accounts::{self, User};
use crate::time::Timestamp;

pub async fn register(node: &Node, username: Username, password: Secret) -> Result<Tokens> {
    let password_hash = Some(node.hashing.run(move || password::hash(&password)).await?);
    let user = User {
        id: username,
        password_hash,
        is_admin: false,
        is_suspended: false,
        created_at: Timestamp::now(),
    };
    let session = node.database.write(move |tx| {
        if !accounts::insert_user(tx, &user)? {
            return Err(
                Error::field("username_taken", "/username", "This name is taken.").of_kind(Kind::Conflict)
            );
        }
        sign_in(tx, &user.id)
    });
    session.await?.into_tokens(node)
}

pub async fn log_in(node: &Node, username: Username, password: Secret) -> Result<Tokens> {
    let wrong =
        || Error::new(Kind::Unauthenticated, "invalid_credentials", "The username or the password is wrong.");
    let user = user_with_password(node, username, password).await?.ok_or_else(wrong)?;
    if user.is_suspended {
        return Err(suspended());
    }
    let session = node.database.write(move |tx| {
        if is_password_unchanged(tx, &user)? { sign_in(tx, &user.id) } else { Err(wrong()) }
    });
    session.await?.into_tokens(node)
}

pub async fn profile(node: &Node, caller: &Caller) -> Result<User> {
    let username = caller.user.clone();
    node.database
        .read(move |connection| accounts::user(connection, &username))
        .await?
        .ok_or_else(invalid_token)
}

/// Changes the password, and ends every other password sign-in.
pub async fn change_password(node: &Node, caller: Caller, current: Secret, new: Secret) -> Result<()> {
    let username = caller.require_password_sign_in()?.clone();
    let wrong = || {
        Error::field("wrong_password", "/current_password", "The password is wrong.").of_kind(Kind::Forbidden)
    };
    let user = user_with_password(node, username, current).await?.ok_or_else(wrong)?;
    let hash = node.hashing.run(move || password::hash(&new)).await?;
    let changed = node.database.write(move |tx| {
        if !is_password_unchanged(tx, &user)? {
            return Err(wrong());
        }
        accounts::set_password_hash(tx, &user.id, &hash)?;
        accounts::revoke_others(tx, &user.id, GrantKind::Password.name(), &caller.grant)
    });
    changed.await
}

async fn user_with_password(node: &Node, username: Username, password: Secret) -> Result<Option<User>> {
    let user = node.database.read(move |connection| accounts::user(connection, &username)).await?;
    let verify = move || {
        let stored = user.as_ref().and_then(|user| user.password_hash.as_deref());
        Ok(password::verify(&password, stored)?.then_some(user).flatten())
    };
    node.hashing.run(verify).await
}

/// Checking a password takes long enough for it to be changed meanwhile.
fn is_password_unchanged(tx: &mut Tx, checked: &User) -> Result<bool> {
    tx.lock(&format!("password {}", checked.id))?;
    Ok(accounts::user(tx, &checked.id)?.is_some_and(|user| user.password_hash == checked.password_hash))
}

fn sign_in(tx: &mut Tx, user: &Username) -> Result<Session> {
    Session::open(tx, user, GrantKind::Password, "", Scopes::all())
}
