//! Argon2id. Both functions take tens of milliseconds, so they never run on a request thread.

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};

use super::Secret;
use crate::error::{Error, Result};

pub const MIN_LENGTH: usize = 8;
pub const MAX_LENGTH: usize = 1024;

/// One of OWASP's settings. A block this large goes back to the system when freed; a smaller one would
/// stay with the allocator, once for each thread.
const MEMORY_KIB: u32 = 46 * 1024;

pub fn hash(password: &Secret) -> Result<String> {
    let hasher = Argon2::from(Params::new(MEMORY_KIB, 1, 1, None).map_err(Error::internal)?);
    Ok(hasher.hash_password(password.expose().as_bytes()).map_err(Error::internal)?.to_string())
}

/// With no stored hash it does the same work, so that timing does not tell who has an account.
pub fn verify(password: &Secret, stored: Option<&str>) -> Result<bool> {
    let Some(stored) = stored else { return hash(password).map(|_| false) };
    let stored = PasswordHash::new(stored).map_err(Error::internal)?;
    Ok(Argon2::default().verify_password(password.expose().as_bytes(), &stored).is_ok())
}
