//! Passwords, tokens and scopes. Nothing here touches the database or HTTP.

mod caller;
pub mod oauth;
pub mod password;
mod scope;
mod secret;
mod token;

pub use caller::{Caller, GrantKind, Visitor};
pub use scope::{Scope, Scopes};
pub use secret::Secret;
pub use token::{ACCESS_TOKEN_LIFETIME, PERSONAL_TOKEN_PREFIX, REFRESH_TOKEN_PREFIX, Signer, invalid_token};
