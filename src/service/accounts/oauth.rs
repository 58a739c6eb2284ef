//! OAuth 2's authorization code grant: consent, redemption, refresh and revocation.

use std::net::IpAddr;
use std::time::Duration;

use super::password_check::PasswordCheck;
use super::sessions::{self, Session, Tokens};
use crate::auth::oauth::{Client, oauth_error};
use crate::auth::{GrantKind, Scopes, Secret};
use crate::error::{Error, Kind, Result};
use crate::ids::Username;
use crate::service::AppState;
use crate::service::quotas::{Quota, Quotas};
use crate::store::accounts::codes::{self, Code};
use crate::store::accounts::{self, Grant};
use crate::time::Timestamp;

const CODE_PREFIX: &str = "qdc_";
const CODE_LIFETIME: Duration = Duration::from_mins(2);
const GRANTS: Quota = Quota { of: "sign-ins to apps for each user; revoke an app first", most: 500 };

/// The parameters that the token request must repeat from the authorization request.
pub struct CodeParameters {
    pub client: Client,
    pub redirect_uri: String,
    pub challenge: String,
}

/// A user's consent, as a code for the app to redeem.
pub async fn authorize(
    app: &AppState,
    CodeParameters { client, redirect_uri, challenge }: CodeParameters,
    scopes: Scopes,
    username: Username,
    password: Secret,
    from: IpAddr,
) -> Result<Secret> {
    let checked = PasswordCheck::of_credentials(app, username, password, from).await?;
    let quotas = Quotas::of(&app.settings);
    let issued = app.database.write(move |tx| {
        let user = checked.lock_user(tx)?;
        quotas.check(GRANTS, || Ok(accounts::grants_of(tx, &user.id, GrantKind::App)?.len() as i64))?;
        let code = Secret::random(CODE_PREFIX);
        let row = Code {
            hash: code.hash(),
            user_id: user.id,
            client_id: client.id(),
            redirect_uri,
            challenge,
            scopes: scopes.to_string(),
            expires_at: Timestamp::now() + CODE_LIFETIME,
            grant_id: None,
        };
        codes::insert(tx, &row).map(|()| code)
    });
    issued.await
}

/// Trades a code for tokens, once. Without the PKCE verifier it can neither be spent nor revoke its grant.
pub async fn redeem(app: &AppState, code: Secret, code_parameters: CodeParameters) -> Result<Tokens> {
    let unknown = || oauth_error("invalid_grant", "The code is unknown or has expired.");
    let redeemed = app.database.write(move |tx| {
        let owner = codes::find(tx, &code.hash())?.ok_or_else(unknown)?.user_id;
        accounts::lock_user(tx, &owner)?.filter(|user| !user.is_suspended).ok_or_else(unknown)?;
        // Read again under the lock, so that of two redemptions the second sees the first.
        let code = codes::find(tx, &code.hash())?.ok_or_else(unknown)?;
        code_parameters.check(&code)?;
        if let Some(grant) = &code.grant_id {
            // Not an error yet, which would roll the revocation back.
            return accounts::revoke_grant(tx, &owner, grant).map(|_| None);
        }
        if code.expires_at <= Timestamp::now() {
            return Err(unknown());
        }
        let session =
            Session::open(tx, &owner, GrantKind::App, &code.client_id, Scopes::from_stored(&code.scopes))?;
        codes::redeem(tx, &code.hash, &session.grant)?;
        Ok(Some(session))
    });
    let reused =
        || oauth_error("invalid_grant", "The code has been used before, so its tokens are now revoked.");
    redeemed.await?.ok_or_else(reused)?.into_tokens(app)
}

impl CodeParameters {
    fn check(&self, code: &Code) -> Result<()> {
        let parts = [
            ("client_id", self.client.id() == code.client_id),
            ("redirect_uri", self.redirect_uri == code.redirect_uri),
            ("code_verifier", self.challenge == code.challenge),
        ];
        match parts.into_iter().find(|(_, is_same)| !is_same) {
            Some((name, _)) => {
                Err(oauth_error("invalid_grant", format!("{name} does not match the authorization request.")))
            }
            None => Ok(()),
        }
    }
}

/// `narrowed` holds for the new access token alone; the grant keeps its scopes.
pub async fn refresh(
    app: &AppState,
    token: Secret,
    client: Option<Client>,
    narrowed: Option<Scopes>,
) -> Result<Tokens> {
    let check_grant = move |grant: &Grant| {
        check_client(grant, client.as_ref())?;
        let granted = Scopes::from_stored(&grant.scopes);
        match narrowed.unwrap_or(granted) {
            asked if asked.within(granted) == asked => Ok(asked),
            _ => Err(oauth_error("invalid_scope", format!("The user granted only: {granted}."))),
        }
    };
    let as_oauth_error = |error: Error| match error.kind {
        Kind::Unauthenticated => oauth_error("invalid_grant", &*error.detail),
        _ => error,
    };
    sessions::rotate(app, token, GrantKind::App, check_grant).await.map_err(as_oauth_error)
}

/// Ends the grant behind an app's refresh or access token. An unknown token is no error (RFC 7009).
pub async fn revoke(app: &AppState, token: Secret, client: Option<Client>) -> Result<()> {
    let signed_for = app.authenticator.signer.verify(&token).ok().map(|(grant, _)| grant);
    let revoked = app.database.write(move |tx| {
        let stored_for = accounts::secret(tx, &token.hash())?.map(|(grant, _)| grant);
        let Some(id) = signed_for.or(stored_for) else { return Ok(()) };
        let Some((grant, _)) = accounts::grant_with_user(tx, &id)? else { return Ok(()) };
        if grant.kind != GrantKind::App.name() {
            return Err(oauth_error("unsupported_token_type", "This token was not issued to an app."));
        }
        check_client(&grant, client.as_ref())?;
        accounts::revoke_grant(tx, &grant.user_id, &grant.id).map(drop)
    });
    revoked.await
}

/// A public client need not name itself here (RFC 6749, 3.2.1), but one that does must be the grant's client.
fn check_client(grant: &Grant, client: Option<&Client>) -> Result<()> {
    match client {
        Some(client) if client.id() != grant.name => {
            Err(oauth_error("invalid_grant", "The token was issued to another client."))
        }
        _ => Ok(()),
    }
}
