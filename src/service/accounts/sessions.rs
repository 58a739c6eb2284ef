//! Grants that are kept alive by rotating refresh tokens.

use std::time::Duration;

use super::authentication::caller_of;
use super::grants;
use crate::auth::{Caller, GrantKind, REFRESH_TOKEN_PREFIX, Scopes, Secret, invalid_token};
use crate::error::Result;
use crate::ids::{GrantId, Username};
use crate::service::AppState;
use crate::store::Tx;
use crate::store::accounts::{self, Grant};
use crate::time::Timestamp;

/// A grant that goes unused for this long ends.
pub const REFRESH_TOKEN_LIFETIME: Duration = Duration::from_hours(30 * 24);
/// A refresh token that comes again this soon is a retry or a second tab, and gets the same next token.
/// Later it counts as stolen, and the grant is revoked (reuse detection).
const REUSE_GRACE: Duration = Duration::from_secs(60);

/// A grant with a new refresh token, not yet committed or signed for.
pub struct Session {
    user: Username,
    pub(super) grant: GrantId,
    scopes: Scopes,
    refresh_token: Secret,
}

pub struct Tokens {
    pub access_token: Secret,
    pub refresh_token: Secret,
    /// What the access token may do.
    pub scopes: Scopes,
}

impl Session {
    pub fn open(tx: &mut Tx, user: &Username, kind: GrantKind, name: &str, scopes: Scopes) -> Result<Self> {
        let expires_at = Some(Timestamp::now() + REFRESH_TOKEN_LIFETIME);
        let grant = grants::create(tx, user, kind, name, scopes, expires_at)?;
        let refresh_token = Secret::random(REFRESH_TOKEN_PREFIX);
        accounts::insert_secret(tx, &refresh_token.hash(), &grant.id)?;
        Ok(Self { user: grant.user_id, grant: grant.id, scopes, refresh_token })
    }

    pub fn into_tokens(self, app: &AppState) -> Result<Tokens> {
        let access_token = app.authenticator.signer.sign(&self.user, &self.grant, self.scopes)?;
        Ok(Tokens { access_token, refresh_token: self.refresh_token, scopes: self.scopes })
    }
}

/// Spends the refresh token of a password sign-in, for a new pair.
pub async fn refresh(app: &AppState, token: Secret) -> Result<Tokens> {
    rotate(app, token, GrantKind::Password, |grant| Ok(Scopes::from_stored(&grant.scopes))).await
}

/// `check_grant` gives the scopes of the new access token. If it refuses, the refresh token stays unspent.
pub(super) async fn rotate(
    app: &AppState,
    token: Secret,
    kind: GrantKind,
    check_grant: impl FnOnce(&Grant) -> Result<Scopes> + Send + 'static,
) -> Result<Tokens> {
    let next = app.authenticator.signer.next_refresh_token(&token)?;
    let rotated = app.database.write(move |tx| {
        let hash = token.hash();
        let (grant, spent_at) = accounts::secret(tx, &hash)?.ok_or_else(invalid_token)?;
        let (caller, grant) = caller_of(tx, &grant)?;
        if spent_at.is_some_and(|spent_at| spent_at + REUSE_GRACE < Timestamp::now()) {
            // Not an error yet, which would roll the revocation back.
            return accounts::revoke_grant(tx, &caller.user, &grant.id).map(|_| None);
        }
        if caller.kind != kind {
            return Ok(None);
        }
        let scopes = check_grant(&grant)?;
        // Lock the grant before its secret, in the order that a revocation does, to avoid a deadlock.
        if !accounts::extend_grant(tx, &grant.id, Timestamp::now() + REFRESH_TOKEN_LIFETIME)? {
            return Err(invalid_token());
        }
        if accounts::spend_secret(tx, &hash)? {
            accounts::insert_secret(tx, &next.hash(), &grant.id)?;
        } else if !matches!(accounts::secret(tx, &next.hash())?, Some((_, None))) {
            // The next token has been spent too, so the first answer was not lost.
            return Err(invalid_token());
        }
        Ok(Some(Session { user: caller.user, grant: grant.id, scopes, refresh_token: next }))
    });
    rotated.await?.ok_or_else(invalid_token)?.into_tokens(app)
}

/// Ends the caller's own grant.
pub async fn end(app: &AppState, caller: Caller) -> Result<()> {
    app.database.write(move |tx| accounts::revoke_grant(tx, &caller.user, &caller.grant).map(drop)).await
}

/// Ends the grant that a refresh or personal token belongs to, if there is one.
pub async fn end_by_token(app: &AppState, token: Secret) -> Result<()> {
    let ended = app.database.write(move |tx| {
        if let Some((grant, _)) = accounts::secret(tx, &token.hash())?
            && let Some((grant, _)) = accounts::grant_with_user(tx, &grant)?
        {
            accounts::revoke_grant(tx, &grant.user_id, &grant.id)?;
        }
        Ok(())
    });
    ended.await
}
