//! Registering, and signing in with a password.

use std::net::IpAddr;

use super::password_check::PasswordCheck;
use super::sessions::{Session, Tokens};
use crate::auth::{GrantKind, Scopes, Secret, password};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::{AppState, Requester};
use crate::store::Tx;
use crate::store::accounts::{self, User};
use crate::time::Timestamp;

pub async fn register(app: &AppState, username: Username, password: Secret, from: IpAddr) -> Result<Tokens> {
    app.limits.count_registration(from)?;
    let password_hash = Some(app.hashing.run(&Requester::at(from), move || password::hash(&password)).await?);
    let user = User {
        id: username,
        password_hash,
        is_admin: false,
        is_suspended: false,
        created_at: Timestamp::now(),
    };
    let session = app.database.write(move |tx| {
        if !accounts::insert_user(tx, &user)? {
            return Err(
                Error::field("username_taken", "/username", "This name is taken.").of_kind(Kind::Conflict)
            );
        }
        open_session(tx, &user)
    });
    session.await?.into_tokens(app)
}

pub async fn log_in(app: &AppState, username: Username, password: Secret, from: IpAddr) -> Result<Tokens> {
    let checked = PasswordCheck::of_credentials(app, username, password, from).await?;
    let session = app.database.write(move |tx| {
        let user = checked.lock_user(tx)?;
        open_session(tx, &user)
    });
    session.await?.into_tokens(app)
}

fn open_session(tx: &mut Tx, user: &User) -> Result<Session> {
    Session::open(tx, &user.id, GrantKind::Password, "", Scopes::all())
}
