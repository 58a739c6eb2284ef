//! Access tokens: short-lived JWTs that name a grant.

use std::time::Duration;

use anyhow::ensure;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};

use super::{Scopes, Secret};
use crate::error::{Error, Kind, Result, TokenFault};
use crate::ids::{GrantId, Username, random_id};

pub const ACCESS_TOKEN_LIFETIME: Duration = Duration::from_mins(15);
pub const REFRESH_TOKEN_PREFIX: &str = "qdr_";
pub const PERSONAL_TOKEN_PREFIX: &str = "qdp_";

/// Pinned, so that a token cannot choose how it is checked.
const ALGORITHM: Algorithm = Algorithm::HS256;
const MIN_SECRET_BYTES: usize = 32;

#[derive(Serialize, Deserialize)]
struct Claims {
    sub: Username,
    /// What the token may do is read from its grant, so revoking that ends the token.
    sid: GrantId,
    /// It can only narrow the grant.
    scope: String,
    jti: String,
    iat: u64,
    exp: u64,
}

pub struct Signer {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
}

impl Signer {
    pub fn new(secret: &Secret) -> anyhow::Result<Self> {
        let secret = secret.expose().as_bytes();
        ensure!(
            secret.len() >= MIN_SECRET_BYTES,
            "QUARTERDECK_JWT_SECRET needs at least {MIN_SECRET_BYTES} bytes"
        );
        let mut validation = Validation::new(ALGORITHM);
        validation.leeway = 0;
        Ok(Self {
            encoding: EncodingKey::from_secret(secret)?,
            decoding: DecodingKey::from_secret(secret)?,
            validation,
        })
    }

    pub fn sign(&self, user: &Username, grant: &GrantId, scopes: Scopes) -> Result<Secret> {
        let iat = jsonwebtoken::get_current_timestamp();
        let exp = iat + ACCESS_TOKEN_LIFETIME.as_secs();
        let claims = Claims {
            sub: user.clone(),
            sid: grant.clone(),
            scope: scopes.to_string(),
            jti: random_id(),
            iat,
            exp,
        };
        jsonwebtoken::encode(&Header::new(ALGORITHM), &claims, &self.encoding)
            .map(Secret::from)
            .map_err(Error::internal)
    }

    /// The refresh token that follows `spent`. It is an HMAC of it, so a retried refresh gets the same one
    /// although only hashes are stored. No JWT's signing input has a space, so the two uses cannot be confused.
    pub fn next_refresh_token(&self, spent: &Secret) -> Result<Secret> {
        let message = format!("refresh {}", spent.expose());
        let mac = jsonwebtoken::crypto::sign(message.as_bytes(), &self.encoding, ALGORITHM)
            .map_err(Error::internal)?;
        Ok(format!("{REFRESH_TOKEN_PREFIX}{mac}").into())
    }

    /// The grant that a token names, and the scopes that it was issued for.
    pub fn verify(&self, token: &Secret) -> Result<(GrantId, Scopes)> {
        match jsonwebtoken::decode::<Claims>(token.expose(), &self.decoding, &self.validation) {
            Ok(verified) => Ok((verified.claims.sid, Scopes::from_stored(&verified.claims.scope))),
            Err(error) if *error.kind() == ErrorKind::ExpiredSignature => Err(Error::new(
                Kind::Unauthenticated,
                "token_expired",
                "The access token has expired. Refresh it.",
            )
            .of_token(TokenFault::Invalid)),
            Err(_) => Err(invalid_token()),
        }
    }
}

pub fn invalid_token() -> Error {
    Error::new(
        Kind::Unauthenticated,
        "invalid_token",
        "The token is unknown, has expired or has been revoked.",
    )
    .of_token(TokenFault::Invalid)
}
