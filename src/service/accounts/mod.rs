//! Accounts, and every way of acting for one: password sign-ins, personal tokens and OAuth apps.

pub mod authentication;
pub mod deletion;
pub mod export;
pub mod grants;
pub mod oauth;
mod password_check;
pub mod profile;
pub mod sessions;
pub mod sign_in;
