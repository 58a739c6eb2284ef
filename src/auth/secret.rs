//! Text that must not reach a log.

use std::fmt;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::ids::random_text;

/// A password, a token or a URL that may hold one. `Debug` hides it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// 260 random bits. The prefix lets people and scanners tell what a leaked one is.
    pub fn random(prefix: &str) -> Self {
        Self(format!("{prefix}{}", random_text(52)))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// What is stored of a token. It is random, so a fast hash is enough.
    pub fn hash(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&self.0))
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("[secret]")
    }
}
