//! Personal tokens and granted apps, which only a password sign-in may see or change.

use super::authentication::caller_of;
use crate::auth::{Caller, GrantKind, PERSONAL_TOKEN_PREFIX, Scopes, Secret};
use crate::error::{Error, Result};
use crate::ids::{GrantId, Username, random_id};
use crate::service::AppState;
use crate::settings::Quota;
use crate::store::Tx;
use crate::store::accounts::{self, Grant};
use crate::time::Timestamp;

const TOKENS: Quota = Quota { of: "personal tokens for each user", most: 100 };

pub(super) fn open(
    tx: &mut Tx,
    user: &Username,
    kind: GrantKind,
    name: &str,
    scopes: Scopes,
    expires_at: Option<Timestamp>,
) -> Result<Grant> {
    let grant = Grant {
        id: GrantId(random_id()),
        user_id: user.clone(),
        kind: kind.name().to_owned(),
        name: name.to_owned(),
        scopes: scopes.to_string(),
        created_at: Timestamp::now(),
        expires_at,
    };
    accounts::insert_grant(tx, &grant).map(|()| grant)
}

/// The token is returned this once; only its hash is kept.
pub async fn create_token(
    app: &AppState,
    caller: Caller,
    name: String,
    scopes: Scopes,
    expires_at: Option<Timestamp>,
) -> Result<(Grant, Secret)> {
    let user = caller.require_password_sign_in()?.clone();
    let quotas = app.settings.rate_limit;
    let created = app.database.write(move |tx| {
        // A sign-in that has just been ended must not leave a token behind.
        accounts::lock_user(tx, &user)?;
        caller_of(tx, &caller.grant)?;
        quotas.check(TOKENS, || Ok(accounts::grants_of(tx, &user, GrantKind::Personal)?.len() as i64))?;
        let grant = open(tx, &user, GrantKind::Personal, &name, scopes, expires_at)?;
        let token = Secret::random(PERSONAL_TOKEN_PREFIX);
        accounts::insert_secret(tx, &token.hash(), &grant.id)?;
        Ok((grant, token))
    });
    created.await
}

/// Oldest first.
pub async fn tokens(app: &AppState, caller: &Caller) -> Result<Vec<Grant>> {
    held(app, caller, GrantKind::Personal).await
}

/// One grant for each app, which stands for all that it has been given: the oldest, widened by the rest.
pub async fn apps(app: &AppState, caller: &Caller) -> Result<Vec<Grant>> {
    let mut apps: Vec<Grant> = Vec::new();
    for grant in held(app, caller, GrantKind::App).await? {
        match apps.iter_mut().find(|app| app.name == grant.name) {
            Some(app) => {
                let held = Scopes::from_stored(&app.scopes);
                let added = Scopes::from_stored(&grant.scopes);
                app.scopes = held.iter().chain(added.iter()).collect::<Scopes>().to_string();
                app.expires_at = app.expires_at.max(grant.expires_at);
            }
            None => apps.push(grant),
        }
    }
    Ok(apps)
}

async fn held(app: &AppState, caller: &Caller, kind: GrantKind) -> Result<Vec<Grant>> {
    let user = caller.require_password_sign_in()?.clone();
    app.database.read(move |connection| accounts::grants_of(connection, &user, kind)).await
}

pub async fn revoke_token(app: &AppState, caller: &Caller, id: GrantId) -> Result<()> {
    let user = caller.require_password_sign_in()?.clone();
    let revoked = app.database.write(move |tx| {
        let is_held = accounts::grants_of(tx, &user, GrantKind::Personal)?.iter().any(|token| token.id == id);
        if is_held && accounts::revoke_grant(tx, &user, &id)? {
            Ok(())
        } else {
            Err(Error::not_found("token"))
        }
    });
    revoked.await
}

/// Ends every grant to the app, on whichever devices it runs.
pub async fn revoke_app(app: &AppState, caller: &Caller, id: GrantId) -> Result<()> {
    let user = caller.require_password_sign_in()?.clone();
    let revoked = app.database.write(move |tx| {
        accounts::lock_user(tx, &user)?;
        let grants = accounts::grants_of(tx, &user, GrantKind::App)?;
        let app = grants.iter().find(|grant| grant.id == id).ok_or_else(|| Error::not_found("app"))?;
        let mut given = grants.iter().filter(|grant| grant.name == app.name);
        given.try_for_each(|grant| accounts::revoke_grant(tx, &user, &grant.id).map(drop))
    });
    revoked.await
}
