//! Personal tokens and granted apps, which only a password sign-in may see or change.

use super::authentication::caller_of;
use crate::auth::{Caller, GrantKind, PERSONAL_TOKEN_PREFIX, Scopes, Secret};
use crate::error::{Error, Result};
use crate::ids::{GrantId, Username, random_id};
use crate::service::AppState;
use crate::service::quotas::{Quota, Quotas};
use crate::store::Tx;
use crate::store::accounts::{self, Grant};
use crate::time::Timestamp;

const TOKENS: Quota = Quota { of: "personal tokens for each user", most: 100 };

/// A personal token or an app's access, without its secret.
pub struct GrantSummary {
    pub id: GrantId,
    /// A personal token's name, or an app's `client_id`.
    pub name: String,
    pub scopes: Scopes,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
}

impl From<Grant> for GrantSummary {
    fn from(Grant { id, name, scopes, created_at, expires_at, .. }: Grant) -> Self {
        Self { id, name, scopes: Scopes::from_stored(&scopes), created_at, expires_at }
    }
}

pub(super) fn create(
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
) -> Result<(GrantSummary, Secret)> {
    let user = caller.require_password_sign_in()?.clone();
    let quotas = Quotas::of(&app.settings);
    let created = app.database.write(move |tx| {
        // A sign-in that has just been ended must not leave a token behind.
        accounts::lock_user(tx, &user)?;
        caller_of(tx, &caller.grant)?;
        quotas.check(TOKENS, || Ok(accounts::grants_of(tx, &user, GrantKind::Personal)?.len() as i64))?;
        let grant = create(tx, &user, GrantKind::Personal, &name, scopes, expires_at)?;
        let token = Secret::random(PERSONAL_TOKEN_PREFIX);
        accounts::insert_secret(tx, &token.hash(), &grant.id)?;
        Ok((grant.into(), token))
    });
    created.await
}

/// Oldest first.
pub async fn tokens(app: &AppState, caller: &Caller) -> Result<Vec<GrantSummary>> {
    list(app, caller, GrantKind::Personal).await
}

/// One entry for each app: its oldest grant, with the scopes of all its grants and the latest expiry.
pub async fn apps(app: &AppState, caller: &Caller) -> Result<Vec<GrantSummary>> {
    let mut apps: Vec<GrantSummary> = Vec::new();
    for grant in list(app, caller, GrantKind::App).await? {
        match apps.iter_mut().find(|app| app.name == grant.name) {
            Some(app) => {
                app.scopes = app.scopes.iter().chain(grant.scopes.iter()).collect();
                app.expires_at = app.expires_at.max(grant.expires_at);
            }
            None => apps.push(grant),
        }
    }
    Ok(apps)
}

async fn list(app: &AppState, caller: &Caller, kind: GrantKind) -> Result<Vec<GrantSummary>> {
    let user = caller.require_password_sign_in()?.clone();
    let grants = app.database.read(move |connection| accounts::grants_of(connection, &user, kind)).await?;
    Ok(grants.into_iter().map(Into::into).collect())
}

pub async fn revoke_token(app: &AppState, caller: &Caller, id: GrantId) -> Result<()> {
    let user = caller.require_password_sign_in()?.clone();
    let revoked = app.database.write(move |tx| {
        let is_own = accounts::grants_of(tx, &user, GrantKind::Personal)?.iter().any(|token| token.id == id);
        if is_own && accounts::revoke_grant(tx, &user, &id)? {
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
