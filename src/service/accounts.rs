//! Registering, signing in, changing a password and leaving.

use std::net::IpAddr;
use std::sync::Arc;

use super::authentication::suspended;
use super::sessions::{Session, Tokens};
use super::{AppState, games, publishing};
use crate::auth::{Caller, GrantKind, Scopes, Secret, invalid_token, password};
use crate::error::{Error, Kind, Result};
use crate::ids::{DeckId, Username};
use crate::store::accounts::{self, User, codes};
use crate::store::decks::{self, Deck};
use crate::store::{Tx, idempotency};
use crate::time::Timestamp;

/// How many of a deck's revisions an export holds in memory.
const REVISIONS_AT_ONCE: usize = 100;

pub async fn register(app: &AppState, username: Username, password: Secret, from: IpAddr) -> Result<Tokens> {
    app.limits.count_registration(from)?;
    let password_hash = Some(app.hashing.run(move || password::hash(&password)).await?);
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
        sign_in(tx, &user)
    });
    session.await?.into_tokens(app)
}

pub async fn log_in(app: &AppState, username: Username, password: Secret, from: IpAddr) -> Result<Tokens> {
    let proof = Proof::of_credentials(app, username, password, from).await?;
    let session = app.database.write(move |tx| {
        let user = proof.user(tx)?;
        sign_in(tx, &user)
    });
    session.await?.into_tokens(app)
}

fn sign_in(tx: &mut Tx, user: &User) -> Result<Session> {
    Session::open(tx, &user.id, GrantKind::Password, "", Scopes::all())
}

pub async fn profile(app: &AppState, caller: &Caller) -> Result<User> {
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
    let proof = Proof::of_caller(app, &caller, current, "/current_password", from).await?;
    let password_hash = Some(app.hashing.run(move || password::hash(&new)).await?);
    let changed = app.database.write(move |tx| {
        let user = User { password_hash, ..proof.user(tx)? };
        accounts::update_user(tx, &user)?;
        codes::delete_all_of(tx, &user.id)?;
        accounts::revoke_others(tx, &user.id, GrantKind::Password, &caller.grant)
    });
    changed.await
}

/// Deletes all that is the user's alone. The row stays, so that the name is never reissued.
pub async fn delete(app: &AppState, caller: &Caller, password: Secret, from: IpAddr) -> Result<()> {
    let proof = Proof::of_caller(app, caller, password, "/password", from).await?;
    let deleted = app.database.write(move |tx| {
        let user = User { password_hash: None, is_admin: false, ..proof.user(tx)? };
        accounts::update_user(tx, &user)?;
        accounts::revoke_all(tx, &user.id)?;
        idempotency::delete_all_of(tx, &user.id)?;
        games::forget(tx, &user.id)?;
        decks::delete_all_of(tx, &user.id)?;
        // Last, so that the user's own decks keep nothing alive.
        publishing::forget(tx, &user.id)
    });
    deleted.await
}

/// Starts an export, with the ids of the caller's decks.
pub async fn begin_export(app: &AppState, caller: &Caller) -> Result<Vec<DeckId>> {
    let user = caller.require_password_sign_in()?.clone();
    app.limits.count_export(&user)?;
    app.database.read(move |connection| accounts::deck_ids_of(connection, &user)).await
}

/// Some revisions of a deck that [`begin_export`] named, from `newest` down.
pub async fn export_revisions(app: &AppState, deck: DeckId, newest: i32) -> Result<Vec<Deck>> {
    app.database
        .read(move |connection| decks::revisions(connection, &deck, newest, false, REVISIONS_AT_ONCE))
        .await
}

/// A user who has just given the right password.
pub(super) struct Proof {
    checked: User,
    refusal: Error,
}

impl Proof {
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

    async fn of_caller(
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
        app.limits.admit_guess(&username, from)?;
        app.limits.count_password_check(from)?;
        let (limits, lookup) = (Arc::clone(&app.limits), username.clone());
        let user = app.database.read(move |connection| accounts::user(connection, &lookup)).await?;
        let verify = move || {
            // Again, now that the guesses which were queued ahead of this one have been counted.
            limits.admit_guess(&username, from)?;
            let stored = user.as_ref().and_then(|user| user.password_hash.as_deref());
            if let (true, Some(checked)) = (password::verify(&password, stored)?, user) {
                return Ok(Self { checked, refusal });
            }
            limits.count_wrong_guess(&username, from);
            // Without the name, for people type their passwords there.
            tracing::info!(address = %from, "a password was wrong");
            Err(refusal)
        };
        app.hashing.run(verify).await
    }

    /// Locks the account. Checking a password takes long enough for it to be changed meanwhile.
    pub(super) fn user(self, tx: &mut Tx) -> Result<User> {
        let user = accounts::lock_user(tx, &self.checked.id)?;
        let user =
            user.filter(|user| user.password_hash == self.checked.password_hash).ok_or(self.refusal)?;
        if user.is_suspended { Err(suspended()) } else { Ok(user) }
    }
}
